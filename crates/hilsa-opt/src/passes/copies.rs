//! Copy propagation through memory: a variable that is only a copy of unchanging memory is read from the original.
//!
//! ```text
//! a = variable
//! store a, (load lights)       =>     load (access lights, i)
//! load (access a, i)
//! ```
//!
//! Arrays pass by value, so without this a function that indexes its parameter would copy the whole array first.

use hilsa_ir::{Body, Builder, Context, Copier, Folding, Op, Value, Values};

use super::tables::Tables;
use crate::analysis::{Local, Locals};
use crate::rewrite::{Concerns, rewrite_where};

/// A pointer of the source, and the fields or elements to take from it.
struct Original {
    pointer: Value,
    path: Values,
}

pub(super) fn run(context: &mut Context, body: &Body, locals: &Locals, tables: &mut Tables) -> Option<Body> {
    let originals: Vec<_> = locals.all.iter().map(|local| original(context, body, locals, local, tables)).collect();
    originals.iter().flatten().next()?;
    let original_of = |pointer: Value| locals.index(pointer).and_then(|index| originals[index].as_ref());
    let redirect = |copier: &Copier, builder: &mut Builder, mut pointer: Value| {
        let mut inwards = Values::new();
        while let Some(original) = original_of(pointer) {
            inwards.extend(original.path.iter().chain(&body.path(builder.context, pointer).indices).rev().copied());
            pointer = original.pointer;
        }
        inwards.iter().rev().fold(copier.value(pointer), |whole, &index| builder.access(whole, copier.value(index)))
    };
    let concerns = Concerns::naming(body, |pointer| original_of(pointer).is_some());
    Some(rewrite_where(context, body, Folding::Exact, &concerns, |copier, builder, id| {
        match (body[id].op, body.operands(id)) {
            (Op::Access | Op::Store, &[pointer, _]) if original_of(pointer).is_some() => {}
            (Op::Load, &[pointer]) if original_of(pointer).is_some() => {
                copier.locate(builder, id);
                let pointer = redirect(copier, builder, pointer);
                copier.replace(id, builder.load(pointer));
            }
            _ => copier.copy(builder, id),
        }
    }))
}

fn original(
    context: &mut Context,
    body: &Body,
    locals: &Locals,
    local: &Local,
    tables: &mut Tables,
) -> Option<Original> {
    let &[filled, mut value] = body.operands(local.last_store) else { return None };
    let mut path = Values::new();
    if local.escapes || local.is_out_of_range || filled != local.id.into() {
        return None;
    }
    if value.is_constant() && (local.stores == 1 || local.is_final) && Tables::can_hold(context, local.ty) {
        return Some(Original { pointer: tables.address(context, value, body[local.id].span), path });
    }
    while let Some((Op::Extract(index), &[whole])) = body.definition(value) {
        path.insert(0, context.uint(index));
        value = whole;
    }
    let (pointer, load) = (body.unary(Op::Load, value)?, value.as_inst()?);
    // If the original is last written before the copy is made, then even in a loop no use sees a stale copy.
    let is_settled = |original: &Local| !original.escapes && original.last_store < load;
    let is_unchanging = body.is_read_only(context, pointer) || locals.get(pointer).is_some_and(is_settled);
    (local.is_final && is_unchanging).then_some(Original { pointer, path })
}
