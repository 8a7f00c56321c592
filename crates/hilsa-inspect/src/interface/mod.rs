//! What a module's metadata says of its resources, and of the fields in its buffers.

mod annotations;
mod resource;

pub use self::annotations::{Annotations, Field, Packing, Shape};
pub use self::resource::{Resource, kind};
use crate::bitcode::Module;

pub const NATIVE_16_BIT_TYPES: u64 = 1 << 23;

/// The bits of the entry point's flags.
pub fn shader_flags(module: &Module) -> u64 {
    module.first("dx.entryPoints").at(4).tagged(0).wide_number()
}
