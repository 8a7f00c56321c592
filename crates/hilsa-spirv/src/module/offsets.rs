//! Where Vulkan lets the fields of a buffer lie, on a device with no more features than the layout needs.
//!
//! <https://docs.vulkan.org/spec/latest/chapters/interfaces.html#interfaces-resources-layout>

use hilsa_base::config::MatrixOrder;
use hilsa_base::{Diagnostics, Span, error};
use hilsa_ir::layout::{ROW, Rule};
use hilsa_ir::{Field, Type, TypeKind, Types};

/// Reports the offsets that the source gives, and that Vulkan does not allow. `is_trusting` is `-Vd`, which assumes
/// that the device allows more than the layout does.
pub fn check(
    types: &Types,
    rule: Rule,
    fields: &[Field],
    offsets: &[u32],
    is_trusting: bool,
    diagnostics: &mut Diagnostics,
) {
    if fields.iter().all(|field| field.offset.is_none()) {
        return;
    }
    let strictest = if is_trusting && !rule.packs_rows() { Rule::Structured } else { rule };
    let (mut end, mut before) = (0, "");
    for index in by_offset(offsets) {
        let (field, offset) = (&fields[index], offsets[index]);
        let (name, alignment) = (&field.name, Rule::Structured.layout(types, field.ty, field.order).alignment);
        if offset % alignment != 0 {
            diagnostics.error(field.span, error::spirv_misaligned_offset(name, alignment));
        } else if offset < end {
            diagnostics.error(field.span, error::fields_overlap(name, before));
        } else if !is_trusting && !is_aligned(types, rule, field, offset) {
            diagnostics.error(field.span, error::spirv_offset_needs_scalar_layout(name, offset));
            diagnostics.note(Span::NONE, "-fvk-use-scalar-layout chooses that layout, and -Vd only skips this check");
        }
        let size = strictest.layout(types, field.ty, field.order).size;
        (end, before) = (end, before).max((offset.saturating_add(size), name));
    }
}

fn by_offset(offsets: &[u32]) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..offsets.len()).collect();
    indices.sort_by_key(|&index| offsets[index]);
    indices
}

fn is_aligned(types: &Types, rule: Rule, field: &Field, offset: u32) -> bool {
    let layout = rule.layout(types, field.ty, field.order);
    match rule {
        Rule::ConstantBuffer | Rule::OrderedConstantBuffer | Rule::Structured => true,
        Rule::RelaxedStd140 | Rule::RelaxedStd430 if layout.is_vector => !layout.straddles_rows(offset),
        _ => offset.is_multiple_of(layout.alignment),
    }
}

/// The fields that a layout of DXC's puts where Vulkan allows them only if they are [split](super::Storage::Split).
pub fn fields_to_split(types: &Types, rule: Rule, fields: &[Field], offsets: &[u32]) -> Vec<u32> {
    let indices = match rule {
        Rule::OrderedConstantBuffer => {
            let shares_row = |pair: &&[usize]| {
                let Field { ty, order, .. } = fields[pair[0]];
                let size = rule.layout(types, ty, order).size.saturating_add(final_padding(types, rule, ty, order));
                offsets[pair[1]] - offsets[pair[0]] < size
            };
            by_offset(offsets).windows(2).filter(shares_row).map(|pair| pair[0]).collect()
        }
        Rule::RelaxedStd430 => {
            let straddles = |&index: &usize| straddles(types, rule, &fields[index], 1u16.rotate_left(offsets[index]));
            (0..fields.len()).filter(straddles).collect()
        }
        _ => Vec::new(),
    };
    indices.into_iter().map(|index: usize| index as u32).collect()
}

/// The padding after the last row of a `row_major` matrix. Direct3D packs the next field into it, but Vulkan counts it
/// as part of the matrix.
fn final_padding(types: &Types, rule: Rule, ty: Type, order: MatrixOrder) -> u32 {
    let leaf = types.flatten_arrays(ty).0;
    if leaf.is_native_matrix() && order == MatrixOrder::RowMajor {
        return rule.layout(types, leaf, order).stride - u32::from(leaf.lanes()) * leaf.scalar().bytes();
    }
    let last = types.as_struct(leaf).and_then(|inner| inner.fields.last());
    last.map_or(0, |last| final_padding(types, rule, last.ty, last.order))
}

/// Whether a vector in some struct within a field crosses rows. `starts` has a bit for each byte of a row at which the
/// field may start.
fn straddles(types: &Types, rule: Rule, field: &Field, mut starts: u16) -> bool {
    let mut ty = field.ty;
    while let TypeKind::Array(element, length) = types.kind(ty) {
        let (first, stride) = (starts, rule.layout(types, ty, field.order).stride % ROW);
        starts = (0..length.unwrap_or(1).min(ROW)).fold(0, |all, index| all | first.rotate_left(index * stride));
        ty = element;
    }
    // A struct that always starts a row has been checked when its own type was declared.
    let Some(definition) = types.as_struct(ty).filter(|_| starts > 1) else { return false };
    definition.fields.iter().zip(rule.offsets(types, &definition.fields)).any(|(inner, offset)| {
        let (layout, starts) = (rule.layout(types, inner.ty, inner.order), starts.rotate_left(offset));
        (0..ROW).any(|at| starts >> at & 1 != 0 && layout.straddles_rows(at)) || straddles(types, rule, inner, starts)
    })
}
