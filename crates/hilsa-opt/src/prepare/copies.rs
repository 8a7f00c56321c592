//! Reads the original, in place of a variable that is only a copy of something unchanging.
//!
//! ```text
//! a = variable
//! store a, (load lights)       =>     load (access lights, i)
//! load (access a, i)
//! ```
//!
//! Arrays pass by value, so without this a function that indexes its parameter would copy the whole array first.

use hilsa_ir::{Body, Context, Copier, FloatMode, InstId, Op, Value};
use smallvec::SmallVec;

use super::tables::Tables;
use crate::analysis::{Local, Locals};
use crate::rewrite::rewrite;

enum Original {
    Table(Value),
    /// A pointer of the source, and the fields or elements to take from it.
    Memory(Value, SmallVec<[u32; 2]>),
}

pub(super) fn run(context: &mut Context, body: &Body, tables: &mut Tables) -> Option<Body> {
    let locals = Locals::new(context, body)?;
    let originals: Vec<_> = locals.all.iter().map(|local| original(context, body, &locals, local)).collect();
    originals.iter().flatten().next()?;
    let of = |pointer: Value| locals.index(pointer).and_then(|index| originals[index].as_ref());
    Some(rewrite(context, body, FloatMode::Exact, |copier: &mut Copier, builder, id| {
        match (body[id].op, body.operands(id)) {
            (Op::Variable, _) if of(id.into()).is_some() => {
                if let Some(&Original::Table(contents)) = of(id.into()) {
                    copier.replace(id, tables.address(builder.context, contents, body[id].span));
                }
            }
            (Op::Store, &[variable, _]) if of(variable).is_some() => {
                if let (Some(Original::Memory(base, path)), Some(variable)) = (of(variable), variable.as_inst()) {
                    copier.locate(builder, id);
                    let pointer = path.iter().fold(copier.value(*base), |whole, &index| builder.field(whole, index));
                    copier.replace(variable, pointer);
                }
            }
            _ => copier.copy(builder, id),
        }
    }))
}

fn original(context: &Context, body: &Body, locals: &Locals, local: &Local) -> Option<Original> {
    let store = local.definition(body)?;
    let mut value = body.operands(store)[1];
    if value.is_constant() {
        return Tables::can_hold(context, local.ty).then_some(Original::Table(value));
    }
    if local.first_use != store || local.last_use > body.end_of_arm(store) {
        return None;
    }
    let mut path = SmallVec::new();
    while let Some((Op::Extract(index), &[whole])) = body.definition(value) {
        path.insert(0, index);
        value = whole;
    }
    let (Op::Load, &[pointer]) = body.definition(value)? else { return None };
    let load: InstId = value.as_inst()?;
    // The copy is made again before any use that follows a write to the original.
    let is_settled = |original: &Local| !original.escapes && original.last_store < load;
    let is_unchanging = body.is_read_only(context, pointer) || locals.get(pointer).is_some_and(is_settled);
    is_unchanging.then_some(Original::Memory(pointer, path))
}
