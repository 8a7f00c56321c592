//! What Direct3D 12 requires of the resources that a shader uses, on their own and against its root signature.

use hilsa_base::root_signature::RootSignature;
use hilsa_base::{Diagnostics, Stage};
use hilsa_ir::layout::{Aliases, Rule};
use hilsa_ir::{Context, GlobalKind, Normalization, ResourceAccess, ResourceShape, Type};

use super::{GLOBALS, Resource, Resources, element_bytes, texel_components};

const LARGEST_CONSTANT_BUFFER: u32 = 65536;
const LARGEST_STRIDE: u32 = 2048;
const LARGEST_TEXEL: u32 = 16;

pub(super) fn check(context: &Context, resource: &Resource, stage: Stage, diagnostics: &mut Diagnostics) {
    let (ty, bytes) = (resource.ty, element_bytes(&context.types, resource.ty));
    let texel = Some(ty.element).filter(|element| ty.kind.shape.is_typed() && element.is_numeric());
    let is_narrow = |texel: Type| texel.scalar().bytes() == 2 || texel.scalar().is_min_precision();
    let fault = match (ty.kind.shape, texel.map(|texel| texel.scalar().bytes())) {
        (ResourceShape::ConstantBuffer, _) if bytes > LARGEST_CONSTANT_BUFFER => {
            format!("takes {bytes} bytes, and a constant buffer holds at most {LARGEST_CONSTANT_BUFFER}")
        }
        (ResourceShape::StructuredBuffer, _) if bytes > LARGEST_STRIDE => {
            format!("has elements of {bytes} bytes, and a structured buffer's have at most {LARGEST_STRIDE}")
        }
        (_, Some(scalar)) if scalar * u32::from(texel_components(ty)) > LARGEST_TEXEL => {
            format!("has texels of more than {LARGEST_TEXEL} bytes")
        }
        _ if ty.normalization != Normalization::None && texel.is_some_and(is_narrow) => {
            "can be unorm or snorm only with 32-bit floats".to_owned()
        }
        _ if ty.kind.access == ResourceAccess::RasterizerOrdered && !matches!(stage, Stage::Pixel | Stage::Library) => {
            "is rasterizer-ordered, so only a pixel shader can use it".to_owned()
        }
        _ if resource.has_counter && resource.coherent => "has a counter, so it cannot be globallycoherent".to_owned(),
        _ if resource.is_bound() && resource.count.is_some_and(|count| resource.first.checked_add(count).is_none()) => {
            "runs past the last register".to_owned()
        }
        _ => return,
    };
    let global = &context.globals[resource.global];
    diagnostics.error(global.span, format!("'{}' {fault}", global.name));
}

/// `packoffset` must keep a block's members apart, whether or not the block is used. As in DXC, a member's padding
/// does not count.
pub(super) fn check_offsets(context: &Context, resource: &Resource, diagnostics: &mut Diagnostics) {
    let global = &context.globals[resource.global];
    if matches!(&global.kind, GlobalKind::Resource(binding) if binding.is_block) && global.name != GLOBALS {
        // A structured buffer's sizes leave out the padding of rows, but may add some before wide scalars.
        let (block, mut in_rows) = (resource.ty.element, Diagnostics::default());
        Rule::ConstantBuffer.check_overlaps(&context.types, block, Aliases::Allowed, &mut in_rows);
        if in_rows.check().is_err() {
            Rule::Structured.check_overlaps(&context.types, block, Aliases::Allowed, diagnostics);
        }
    }
}

impl Resources {
    /// Reports each resource that the root signature does not give to the stage.
    pub fn check_against(
        &self,
        context: &Context,
        signature: &RootSignature,
        stage: Stage,
        diagnostics: &mut Diagnostics,
    ) {
        let mut grants = signature.grants();
        grants.retain(|grant| grant.visibility.is_none_or(|only| only == stage));
        for resource in self.iter() {
            // An unbounded array needs only its first register.
            let last = resource.count.map_or(resource.first, |_| resource.last());
            let grant = grants.iter().find(|grant| {
                let given = grant.registers;
                (given.class, given.space) == (resource.class, resource.space)
                    && given.first <= resource.first
                    && last <= given.last()
            });
            let shape = resource.ty.kind.shape;
            let needs_view = shape.is_typed() || shape == ResourceShape::TextureBuffer || resource.has_counter;
            let fault = match grant {
                _ if signature.denies(stage) => {
                    format!("is out of reach, as the root signature denies {stage} shaders access")
                }
                None => format!("is not wholly in any range that the root signature gives to {stage} shaders"),
                Some(grant) if grant.is_root_descriptor && needs_view => {
                    "has a format or a counter, so the root signature must hold it in a descriptor table".to_owned()
                }
                Some(_) => continue,
            };
            let global = &context.globals[resource.global];
            let place = format!("{}{}, space{}", resource.class.letter(), resource.first, resource.space);
            diagnostics.error(global.span, format!("'{}' ({place}) {fault}", global.name));
            diagnostics.note(signature.span, "the root signature is here");
        }
    }
}
