//! What a shader is run on: buffers, samplers, where each is bound, and how many groups there are.

mod buffers;
mod files;
mod numbers;
mod read;
mod results;
mod spelling;
mod yaml;

use std::io;

use hilsa_base::Stage;
use hilsa_cpu::texture::{Channel, Sampler};
use hilsa_ir::ResourceKind;

pub(crate) use self::results::Check;
use crate::{Error, Number};

/// The most bytes in all of a pipeline's buffers together.
pub(crate) const MOST_BYTES: usize = hilsa_cpu::MOST_BYTES as usize;
/// Direct3D's limit for a texture.
pub(crate) const LONGEST_SIDE: u32 = 16384;
/// The most descriptors in an array or a heap, which is Direct3D's limit for a heap.
pub(crate) const MOST_DESCRIPTORS: u32 = 1_000_000;

/// The resources and the size of a run. The default has no resources, and one thread group.
#[derive(Clone, Debug, Default)]
pub struct Pipeline {
    pub(crate) entry: Option<String>,
    pub(crate) stage: Option<Stage>,
    pub(crate) buffers: Vec<Data>,
    pub(crate) samplers: Vec<(String, Sampler)>,
    /// With none, each resource of the shader is given the buffer or sampler of its name.
    pub(crate) sets: Option<Vec<Vec<Resource>>>,
    pub(crate) root_arguments: Vec<RootArgument>,
    pub(crate) push_constants: Option<Vec<u8>>,
    pub(crate) specializations: Vec<(u32, u64)>,
    pub(crate) groups: Option<[u32; 3]>,
    pub(crate) screen: Option<[u32; 2]>,
    pub(crate) checks: Vec<Check>,
}

/// The contents of one resource, or of each element of an array of them.
#[derive(Clone, Debug)]
pub(crate) struct Data {
    pub name: String,
    pub channel: Channel,
    /// Whether its numbers are shown in hexadecimal.
    pub is_hex: bool,
    /// `None` leaves them to the shader's declaration.
    pub channels: Option<u8>,
    pub extent: Option<Extent>,
    /// They have one length.
    pub elements: Vec<Vec<u8>>,
}

/// The size of a texture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub sides: [u32; 3],
    pub mips: u32,
    pub layers: u32,
}

impl Extent {
    pub fn flat(width: u32, height: u32) -> Extent {
        Extent { sides: [width, height, 1], mips: 1, layers: 1 }
    }
}

/// An entry of a descriptor set.
#[derive(Clone, Debug)]
pub(crate) struct Resource {
    pub name: String,
    pub kind: ResourceKind,
    /// An index of [`Pipeline::buffers`].
    pub buffer: Option<usize>,
    pub sampler: Option<Sampler>,
    pub has_counter: bool,
    /// The space, and the first register.
    pub register: Option<(u32, u32)>,
    /// Vulkan's, in the set that lists it.
    pub binding: Option<u32>,
    pub heap_index: Option<u32>,
}

impl Resource {
    pub fn unbound(name: &str, kind: ResourceKind, buffer: Option<usize>, sampler: Option<Sampler>) -> Resource {
        let name = name.to_owned();
        Resource { name, kind, buffer, sampler, has_counter: false, register: None, binding: None, heap_index: None }
    }
}

/// What one parameter of the root signature is given.
#[derive(Clone, Debug)]
pub(crate) enum RootArgument {
    /// The next descriptor set.
    Table,
    /// A root descriptor, or root constants.
    Resource(Resource),
}

impl Pipeline {
    /// Reads a file in the format of LLVM's offload test suite. `path` names it in errors. `load` is asked for the
    /// bytes of each `File`, by a path that is joined to the folder of `path`.
    pub fn parse(path: &str, text: &str, mut load: impl FnMut(&str) -> io::Result<Vec<u8>>) -> Result<Pipeline, Error> {
        Ok(read::pipeline(yaml::File::parse(path, text)?.root(), &mut load)?)
    }

    /// Gives these numbers to the buffer of that name. Unless a pipeline file has `DescriptorSets`, a buffer is bound
    /// to the shader's resource of the same name. Uniforms outside any `cbuffer` are in `$Globals`.
    #[must_use]
    pub fn with_buffer<T: Number>(mut self, name: &str, numbers: &[T]) -> Pipeline {
        let (channel, elements) = (T::CHANNEL, vec![T::to_bytes(numbers)]);
        match self.buffers.iter_mut().find(|data| data.name == name) {
            Some(data) => (data.channel, data.elements) = (channel, elements),
            None => {
                let name = name.to_owned();
                self.buffers.push(Data { name, channel, is_hex: false, channels: None, extent: None, elements });
            }
        }
        self
    }

    /// Dispatches so many thread groups of a compute shader.
    #[must_use]
    pub fn with_groups(mut self, groups: [u32; 3]) -> Pipeline {
        self.groups = Some(groups);
        self
    }

    /// Draws a pixel shader over a screen of that size.
    #[must_use]
    pub fn with_screen(mut self, width: u32, height: u32) -> Pipeline {
        self.screen = Some([width, height]);
        self
    }

    /// The entry point that the file names.
    pub fn entry(&self) -> Option<&str> {
        self.entry.as_deref()
    }

    /// Whether the file's shader is a pixel shader.
    pub fn is_for_pixels(&self) -> bool {
        self.stage == Some(Stage::Pixel)
    }

    /// How many descriptors a resource takes.
    pub(crate) fn length_of(&self, resource: &Resource) -> usize {
        resource.buffer.map_or(1, |index| self.buffers[index].elements.len())
    }
}
