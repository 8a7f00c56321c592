//! What a shader is run on: buffers of bytes, and the descriptors through which it sees them.

use hilsa_ir::GlobalId;
use rustc_hash::FxHashMap;

use crate::texture::{Sampler, Texture};

#[derive(Clone, Default)]
pub struct Resources {
    /// The memory of every buffer and texture. A run changes the bytes, and never their number.
    pub buffers: Vec<Vec<u8>>,
    /// The descriptors of each resource of the module, and of its push constants: one, or one for each element of an
    /// array, whose last index runs fastest. To use one that is missing is a fault.
    pub bound: FxHashMap<GlobalId, Vec<Option<Descriptor>>>,
    pub resource_heap: Vec<Option<Descriptor>>,
    pub sampler_heap: Vec<Option<Descriptor>>,
    /// The 2D texture for each `SV_Target` of a pixel shader. An output with none is dropped.
    pub targets: Vec<Option<Descriptor>>,
    /// The bits of specialisation constants, by id. The others keep their defaults.
    pub specializations: FxHashMap<u32, u64>,
}

/// `buffer` and `counter` are indices of [`Resources::buffers`].
#[derive(Clone)]
pub enum Descriptor {
    /// A raw, structured or constant buffer. Its counter is the first four bytes of another buffer.
    Buffer {
        buffer: usize,
        counter: Option<usize>,
    },
    /// A texture or a typed buffer. Vulkan's combined textures have a sampler of their own.
    Texture {
        buffer: usize,
        texture: Texture,
        sampler: Option<Sampler>,
    },
    Sampler(Sampler),
}
