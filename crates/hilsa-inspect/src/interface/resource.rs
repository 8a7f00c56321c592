//! The records of `dx.resources`.

use hilsa_base::config::RegisterClass;

use crate::bitcode::{Module, Node, TypeId};

/// DXIL's kinds of resource. Those below the typed buffer are textures.
pub mod kind {
    pub const MULTISAMPLED: [u32; 2] = [3, 8];
    pub const TYPED_BUFFER: u32 = 10;
    pub const RAW_BUFFER: u32 = 11;
    pub const STRUCTURED_BUFFER: u32 = 12;
    pub const CONSTANT_BUFFER: u32 = 13;
    pub const SAMPLER: u32 = 14;
    pub const TEXTURE_BUFFER: u32 = 15;
    pub const ACCELERATION_STRUCTURE: u32 = 16;
}

pub struct Resource<'m> {
    pub class: RegisterClass,
    pub id: u32,
    /// The struct that stands for it, or an array of those.
    pub ty: TypeId,
    pub name: &'m str,
    /// All ones where a library leaves it to the linker, and likewise `first`.
    pub space: u32,
    pub first: u32,
    /// All ones for an unbounded array.
    pub count: u32,
    pub kind: u32,
    /// Of a constant buffer, or of a structured buffer's element.
    pub size: u32,
    /// The component type of a texel.
    pub component: u32,
    pub samples: u32,
    pub has_counter: bool,
    pub is_comparison: bool,
}

impl<'m> Resource<'m> {
    /// Constant buffers, samplers, then read-only and writable views.
    pub fn all(module: &'m Module) -> Vec<Resource<'m>> {
        use RegisterClass::*;
        let list =
            |class| module.first("dx.resources").at(class as usize).items().map(move |it| Resource::read(class, it));
        [ConstantBuffer, Sampler, ShaderResource, UnorderedAccess].into_iter().flat_map(list).collect()
    }

    fn read(class: RegisterClass, record: Node<'m>) -> Resource<'m> {
        const COMPONENT: u32 = 0;
        const STRIDE: u32 = 1;
        let [id, space, first, count, own] = [0, 3, 4, 5, 6].map(|field| record.at(field).number());
        let is_writable = class == RegisterClass::UnorderedAccess;
        let extras = record.at(if is_writable { 10 } else { 8 });
        let (kind, size) = match class {
            RegisterClass::ConstantBuffer => (kind::CONSTANT_BUFFER, own),
            RegisterClass::Sampler => (kind::SAMPLER, 0),
            _ => (own, extras.tagged(STRIDE).number()),
        };
        Resource {
            class,
            id,
            ty: record.at(1).ty(),
            name: record.at(2).text(),
            space,
            first,
            count,
            kind,
            size,
            component: extras.tagged(COMPONENT).number(),
            samples: if is_writable { 0 } else { record.at(7).number() },
            has_counter: is_writable && record.at(8).number() != 0,
            is_comparison: class == RegisterClass::Sampler && own == 1,
        }
    }
}
