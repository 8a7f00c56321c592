//! Resource handles. Each is traced back from its load to a descriptor variable and an index.

use hilsa_base::error;
use hilsa_ir::{Coherence, GlobalId, Op, ResourceShape, ResourceType, Root, Type, Value};
use spirv::{Capability, Decoration, Op as Sp};

use super::Writer;
use crate::module::{Descriptor, Source, View};
use crate::words::Id;

#[derive(Clone, Copy)]
pub struct Handle {
    pub source: Source,
    /// The index into an array of descriptors, or into a heap.
    pub index: Option<Id>,
    pub is_non_uniform: bool,
}

impl Writer<'_, '_> {
    pub(super) fn resource(&self, handle: Value) -> ResourceType {
        self.body.resource(self.context, handle)
    }

    pub(super) fn source(&mut self, handle: Value) -> Source {
        let resource = self.resource(handle);
        let source = match self.body.definition(handle) {
            Some((Op::HeapHandle(coherence, names_samplers), _)) => {
                Some(Source::Heap { resource, coherent: coherence != Coherence::Group, names_samplers })
            }
            Some((Op::Load, &[pointer])) if let Root::Global(global) = self.body.root(self.context, pointer) => {
                let is_flattened = self.module.flattens_resources && !pointer.is_constant();
                if is_flattened { Some(self.flattened(global, pointer)) } else { Some(Source::Global(global)) }
            }
            _ => None,
        };
        source.unwrap_or_else(|| {
            self.module.error(error::spirv_unknown_resource());
            Source::Heap { resource, coherent: false, names_samplers: false }
        })
    }

    /// The element of an array of resources that constant indices name. An unbounded array stays whole.
    fn flattened(&mut self, global: GlobalId, pointer: Value) -> Source {
        let (mut ty, mut flat) = (self.context.globals[global].ty, 0u32);
        for index in self.body.path(self.context, pointer).indices {
            let Some(length) = self.context.types.count(ty) else { return Source::Global(global) };
            let Some(index) = self.context.as_index(index) else {
                self.module.error(error::spirv_flattened_array_too_large());
                return Source::Global(global);
            };
            flat = flat.wrapping_mul(length).wrapping_add(index);
            ty = self.context.types.element(ty, 0);
        }
        Source::Element(global, flat)
    }

    pub(super) fn handle(&mut self, handle: Value) -> Handle {
        let source = self.source(handle);
        let index = match (source, self.body.definition(handle)) {
            (_, Some((Op::HeapHandle(..), &[index]))) => Some(self.index(index)),
            (Source::Global(global), Some((_, &[pointer]))) => {
                self.flat_index(self.context.globals[global].ty, pointer)
            }
            _ => None,
        };
        let is_non_uniform = index.is_some() && self.analysis.is_non_uniform(handle);
        if is_non_uniform {
            // Its extension comes with `ShaderNonUniform`, which the decoration requires.
            self.module.add_capability(non_uniform_capability(self.resource(handle)) as u32);
        }
        Handle { source, index, is_non_uniform }
    }

    /// The index that a pointer has in a `ty`, whose nested arrays are declared as one.
    fn flat_index(&mut self, mut ty: Type, pointer: Value) -> Option<Id> {
        let mut flat = None;
        for index in self.body.path(self.context, pointer).indices {
            let (index, length) = (self.index(index), self.context.types.count(ty).unwrap_or(0));
            flat = Some(flat.map_or(index, |outer| {
                let length = self.module.uint(length);
                let first = self.op(Sp::IMul, Type::U32, &[outer, length]);
                self.op(Sp::IAdd, Type::U32, &[first, index])
            }));
            ty = self.context.types.element(ty, 0);
        }
        flat
    }

    /// A pointer to the descriptor itself.
    pub(super) fn descriptor_pointer(&mut self, handle: Value) -> (Descriptor, Id) {
        let Handle { source, index, is_non_uniform } = self.handle(handle);
        let descriptor = self.module.descriptor(source, View::Declared);
        let Some(index) = index else { return (descriptor, descriptor.variable.id) };
        let ty = self.module.pointer_type(descriptor.variable.class, descriptor.ty);
        let pointer = self.typed(Sp::AccessChain, ty, &[descriptor.variable.id, index]);
        (descriptor, self.mark_non_uniform(pointer, is_non_uniform))
    }

    /// The image, sampler, sampled image or acceleration structure.
    pub(super) fn load_handle(&mut self, handle: Value) -> Id {
        let (descriptor, pointer) = self.descriptor_pointer(handle);
        let loaded = self.typed(Sp::Load, descriptor.ty, &[pointer]);
        self.mark_non_uniform(loaded, self.analysis.is_non_uniform(handle))
    }

    pub(super) fn non_uniform_copy(&mut self, ty: Type, index: &[Value]) -> Id {
        let copy = self.apply(Sp::CopyObject, ty, index);
        self.mark_non_uniform(copy, true)
    }

    pub(super) fn mark_non_uniform(&mut self, id: Id, is_non_uniform: bool) -> Id {
        if is_non_uniform {
            self.module.require(Capability::ShaderNonUniform);
            self.module.decorate(id, Decoration::NonUniform, &[]);
        }
        id
    }
}

fn non_uniform_capability(resource: ResourceType) -> Capability {
    use ResourceShape::*;
    match (resource.kind.shape, resource.kind.is_writable()) {
        (AccelerationStructure, _) => Capability::ShaderNonUniform,
        (ConstantBuffer, _) => Capability::UniformBufferArrayNonUniformIndexing,
        (RawBuffer | StructuredBuffer | TextureBuffer, _) => Capability::StorageBufferArrayNonUniformIndexing,
        (SubpassInput | SubpassInputMs, _) => Capability::InputAttachmentArrayNonUniformIndexing,
        (TypedBuffer, false) => Capability::UniformTexelBufferArrayNonUniformIndexing,
        (TypedBuffer, true) => Capability::StorageTexelBufferArrayNonUniformIndexing,
        (_, false) => Capability::SampledImageArrayNonUniformIndexing,
        (_, true) => Capability::StorageImageArrayNonUniformIndexing,
    }
}
