//! `dx.resources`: a list of records for each class of resource.

use hilsa_base::config::RegisterClass;
use hilsa_ir::{ResourceAccess, ResourceShape};

use super::Item::{self, Bool, I32, Node, Text};
use super::{ResourceNames, Writer, list, node, tagged};
use crate::llvm::Metadata;
use crate::resources::{Resource, element_bytes, kind_number, texel_type};

const TEXEL_TYPE: u32 = 0;
const STRIDE: u32 = 1;
const FEEDBACK_TYPE: u32 = 2;
const ATOMIC_64: u32 = 3;

impl Writer<'_> {
    /// Null where there are none.
    pub(super) fn resources(&mut self) -> Metadata {
        let resources = &self.shader.interface.resources;
        let lists = RegisterClass::ALL.map(|class| {
            let records: Vec<_> = resources.of_class(class).map(|resource| self.resource(resource)).collect();
            list(self.module, &records)
        });
        if lists == [Metadata::NULL; 4] { Metadata::NULL } else { self.module.metadata_node(&lists) }
    }

    fn resource(&mut self, resource: &Resource) -> Metadata {
        let (context, ty) = (&self.shader.module.context, resource.ty);
        let (shape, bytes) = (ty.kind.shape, element_bytes(&context.types, ty));
        let common = [
            I32(resource.id),
            Item::Value(self.referents.symbols[resource.global]),
            Text(if self.names == ResourceNames::Kept { &context.globals[resource.global].name } else { "" }),
            I32(resource.space),
            I32(resource.first),
            I32(resource.count.unwrap_or(u32::MAX)),
        ];
        let kind = I32(kind_number(shape));
        let ordered = ty.kind.access == ResourceAccess::RasterizerOrdered;
        let own: &[Item] = match resource.class {
            RegisterClass::ShaderResource => &[kind, I32(ty.samples.into())],
            RegisterClass::UnorderedAccess => {
                &[kind, Bool(resource.coherent), Bool(resource.has_counter), Bool(ordered)]
            }
            RegisterClass::ConstantBuffer => &[I32(bytes)],
            RegisterClass::Sampler => &[I32((shape == ResourceShape::ComparisonSampler).into())],
        };
        let extras = [
            texel_type(ty).map(|texel| (TEXEL_TYPE, I32(texel.into()))),
            (shape == ResourceShape::StructuredBuffer).then_some((STRIDE, I32(bytes))),
            shape.is_feedback().then_some((FEEDBACK_TYPE, I32(ty.samples.into()))),
            resource.has_64bit_atomics.then_some((ATOMIC_64, I32(1))),
        ];
        let extras = Node(tagged(self.module, extras));
        node(self.module, common.into_iter().chain(own.iter().copied()).chain([extras]))
    }
}
