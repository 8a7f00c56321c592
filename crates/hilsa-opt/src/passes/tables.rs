//! Moves arrays that are filled with constants into globals, so that no invocation fills them.
//!
//! ```text
//! a = variable
//! store (access a, 0), 3               table = constant [3, 5]
//! store (access a, 1), 5       =>      load (access table, i)
//! load (access a, i)
//! ```
//!
//! An entry point's array that starts as a constant and then changes becomes a static with that first value.

use hilsa_base::Span;
use hilsa_ir::{Body, Constant, Context, Folding, Global, GlobalKind, InstId, Linkage, Op, Type, Value, Values};
use rustc_hash::FxHashMap;

use crate::analysis::{Flow, Local, Locals};
use crate::rewrite::{Concerns, rewrite_where};

/// The address of the table that holds each constant.
#[derive(Default)]
pub(super) struct Tables(FxHashMap<Value, Value>);

/// The global that stands for a variable, and the last of the stores that it makes needless.
type Hoisted = (Value, InstId);

impl Tables {
    pub fn can_hold(context: &Context, ty: Type) -> bool {
        !ty.is_numeric() && context.types.flatten_arrays(ty).0.is_numeric()
    }

    pub fn address(&mut self, context: &mut Context, contents: Value, span: Span) -> Value {
        *self.0.entry(contents).or_insert_with(|| add_global(context, GlobalKind::Constant, contents, span))
    }

    pub fn hoist(&mut self, context: &mut Context, body: &Body, locals: &Locals, linkage: Linkage) -> Option<Body> {
        locals.all.iter().find(|local| Tables::can_hold(context, local.ty))?;
        let flow = Flow::new(body);
        // PIX shows no array that lies in a global.
        let makes_statics = linkage == Linkage::Entry && !context.debug.keeps_variables;
        let hoist = |local: &Local| {
            if local.escapes || !local.is_read || !Tables::can_hold(context, local.ty) {
                return None;
            }
            match contents(context, body, &flow, local) {
                Some(contents) => Some((self.address(context, contents, body[local.id].span), local.last_store)),
                None => makes_statics.then(|| as_static(context, body, &flow, local))?,
            }
        };
        let hoisted: Vec<Option<Hoisted>> = locals.all.iter().map(hoist).collect();
        hoisted.iter().flatten().next()?;
        let of = |pointer: Value| locals.index(pointer).and_then(|index| hoisted[index]);
        let concerns = Concerns::naming(body, |pointer| of(pointer).is_some());
        Some(rewrite_where(context, body, Folding::Exact, &concerns, |copier, builder, id| {
            match (body[id].op, of(id.into())) {
                (Op::Variable, Some((address, _))) => copier.replace(id, address),
                (Op::Store, _) if of(body.operands(id)[0]).is_some_and(|(_, last)| id <= last) => {}
                _ => copier.copy(builder, id),
            }
        }))
    }
}

fn add_global(context: &mut Context, kind: fn(Value) -> GlobalKind, contents: Value, span: Span) -> Value {
    let ty = context.constant_type(contents.as_constant().expect("a table holds constants"));
    let name = format!("table.{}", context.globals.len());
    let global = context.globals.push(Global { name, ty, kind: kind(contents), span });
    context.address(global)
}

fn as_static(context: &mut Context, body: &Body, flow: &Flow, local: &Local) -> Option<Hoisted> {
    let store = flow.stores(local.id).last().filter(|&store| flow.parent(store).is_none())?;
    let &[pointer, first] = body.operands(store) else { return None };
    let is_filled = pointer == local.id.into() && first.is_constant() && !context.is_undefined(first);
    is_filled.then(|| (add_global(context, GlobalKind::Static, first, body[local.id].span), store))
}

/// The constant that a variable holds wherever it has been written, if there is one.
fn contents(context: &mut Context, body: &Body, flow: &Flow, local: &Local) -> Option<Value> {
    let mut stores = Vec::new();
    for store in flow.stores(local.id) {
        let &[pointer, value] = body.operands(store) else { return None };
        let indices = body.path(context, pointer).indices;
        let path: Vec<u32> = indices.iter().map(|&index| context.as_index(index)).collect::<Option<_>>()?;
        stores.push((path, value.as_constant().map(|_| value)?, store));
    }
    stores.reverse();
    // If the stores lie in one arm and come before every read, a later one may overwrite an earlier one.
    let is_straight =
        local.is_final && stores.iter().all(|&(.., store)| flow.parent(store) == flow.parent(local.last_store));
    let stores: Vec<_> = stores.iter().map(|(path, value, _)| (&path[..], *value)).collect();
    merge(context, local.ty, &stores, is_straight)
}

/// The constant that stores at these paths build. Unless `last_wins`, they must not disagree.
fn merge(context: &mut Context, ty: Type, stores: &[(&[u32], Value)], last_wins: bool) -> Option<Value> {
    let Some(&(_, last)) = stores.last() else { return Some(context.zero(ty)) };
    if stores.iter().all(|&(path, value)| path.is_empty() && (last_wins || value == last)) {
        return Some(last);
    }
    let mut parts = vec![Vec::new(); context.types.count(ty).filter(|&count| count <= 1 << 16)? as usize];
    for &(path, value) in stores {
        match path.split_first() {
            Some((&index, rest)) => parts.get_mut(index as usize)?.push((rest, value)),
            None => {
                for (index, part) in (0..).zip(&mut parts) {
                    part.push((path, context.constant_element(value.as_constant()?, index)));
                }
            }
        }
    }
    let element = context.types.element(ty, 0);
    let parts: Values = parts.iter().map(|part| merge(context, element, part, last_wins)).collect::<Option<_>>()?;
    Some(context.intern(ty, Constant::Composite(parts)))
}
