//! Under `-pack-optimized`, an array or matrix that passes between stages is a variable for each element or row, as in
//! DXC, so that other variables can lie beside those.

use hilsa_base::config::FlowHint;
use hilsa_ir::interface::EntryPoint;
use hilsa_ir::{Builder, Context, Decoration, Global, GlobalId, Path, Scalar, Type, Value, Values};

use super::built_ins::{variable, variable_mut};
use super::relocation::{Relocation, Relocations, scalar_count};

const COMPONENT: u32 = spirv::Decoration::Component as u32;

/// The type of an element or row, unless `ty` is declared as one scalar or vector.
fn piece_type(context: &Context, ty: Type) -> Option<Type> {
    let leaf = context.types.flatten_arrays(ty).0;
    let has_rows = leaf.rows() > 1 && leaf.lanes() > 1;
    if has_rows { Some(context.types.element(leaf, 0)) } else { (leaf != ty).then_some(leaf) }
}

pub fn by_location(context: &mut Context, entry: &mut EntryPoint, relocations: &mut Relocations) {
    for globals in [&mut entry.inputs, &mut entry.outputs] {
        for whole in std::mem::take(globals) {
            let pieces = split(context, whole);
            globals.extend(pieces.as_deref().unwrap_or(&[whole]));
            pieces.into_iter().for_each(|pieces| relocations.add(whole, Relocation::Split(pieces)));
        }
    }
}

fn split(context: &mut Context, whole: GlobalId) -> Option<Vec<GlobalId>> {
    let declared = variable(context, whole);
    let first = declared.vulkan.location.filter(|_| declared.vulkan.builtin_number.is_none())?;
    let (inner, outer_length) = (declared.inner_type(&context.types, context.globals[whole].ty), declared.outer_length);
    let piece = piece_type(context, inner)?;
    let scalars = scalar_count(context, piece);
    let locations = (scalars * piece.scalar().bytes().max(4)).div_ceil(16);
    let ty = outer_length.map_or(piece, |length| context.types.array(piece, length));
    let count = scalar_count(context, inner) / scalars;
    let declare = |index: u32| {
        let global = context.globals.push(Global { ty, ..context.globals[whole].clone() });
        let placement = &mut variable_mut(context, global).vulkan;
        placement.location = Some(first.saturating_add(index * locations));
        let has_component = placement.decorations.iter().any(|it| matches!(it, Decoration::Literals(COMPONENT, _)));
        placement
            .decorations
            .extend((!has_component && locations == 1).then(|| Decoration::Literals(COMPONENT, vec![0])));
        global
    };
    Some((0..count).map(declare).collect())
}

/// Does `act`, which gives a `result`, to the piece that a path leads into. The path must reach at least a row.
pub fn in_piece(
    builder: &mut Builder,
    pieces: &[GlobalId],
    path: &Path,
    result: Type,
    act: impl Fn(&mut Builder, Value) -> Value,
) -> Value {
    let has_outer = variable(builder.context, pieces[0]).outer_length.is_some();
    let (mut ty, mut number, mut within) = (builder.pointee(path.base), builder.context.uint(0), Values::new());
    for (level, &index) in path.indices.iter().enumerate() {
        if has_outer && level == 0 || piece_type(builder.context, ty).is_none() {
            within.push(index);
        } else {
            let count = builder.context.uint(builder.context.types.count(ty).unwrap_or(0));
            let (before, index) = (builder.mul(number, count), builder.convert(index, Scalar::U32));
            number = builder.add(before, index);
        }
        ty = builder.context.types.element(ty, 0);
    }
    let act_on = |builder: &mut Builder, piece| {
        let whole = builder.context.address(piece);
        let pointer = within.iter().fold(whole, |pointer, &index| builder.access(pointer, index));
        act(builder, pointer)
    };
    if let Some(&piece) = builder.context.as_index(number).and_then(|number| pieces.get(number as usize)) {
        return act_on(builder, piece);
    }
    let region = builder.open_switch(number, FlowHint::None);
    for (number, &piece) in (0..).zip(pieces) {
        let label = builder.context.uint(number);
        builder.case(&[label]);
        if builder.is_reachable() {
            let value = act_on(builder, piece);
            builder.exit(region, value.present().as_slice());
        }
    }
    let outside = builder.context.undefined(result);
    builder.case(&[]);
    builder.exit(region, outside.present().as_slice());
    builder.close().first().copied().unwrap_or(outside)
}
