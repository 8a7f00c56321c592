//! Makes a mesh payload that is a field of a group-shared struct a global of its own, which is how drivers expect it.

use hilsa_ir::{Body, Context, Global, GlobalKind, InstId, Op, Root};

pub fn separate(context: &mut Context, body: &mut Body) {
    let Some(dispatch) = body.ids().rfind(|&id| body[id].op == Op::DispatchMesh) else { return };
    let mut path = body.path(context, body.operands(dispatch)[3]);
    let Root::Global(global) = path.root else { return };
    let (mut ty, mut depth) = (context.globals[global].ty, 0);
    while let Some(field) = path.indices.get(depth).and_then(|&index| context.as_index(index))
        && context.types.as_struct(ty).is_some()
    {
        (ty, depth) = (context.types.element(ty, field), depth + 1);
    }
    if depth == 0 || !matches!(context.globals[global].kind, GlobalKind::GroupShared) {
        return;
    }
    path.indices.truncate(depth);
    let positions = |indices: &[_]| indices.iter().map(|&index| context.as_index(index)).collect::<Vec<_>>();
    let wanted = positions(&path.indices);
    let is_field = |id: InstId| {
        body[id].op == Op::Access && {
            let other = body.path(context, id.into());
            other.root == path.root && positions(&other.indices) == wanted
        }
    };
    let fields: Vec<bool> = body.ids().map(is_field).collect();

    let payload = context.globals.push(Global { ty, ..context.globals[global].clone() });
    let address = context.address(payload);
    for id in body.ids() {
        for operand in body.operands_mut(id) {
            if operand.as_inst().is_some_and(|pointer| fields[pointer.as_u32() as usize]) {
                *operand = address;
            }
        }
    }
}
