//! Traces every handle to one resource, since neither target can choose between handles as it runs.
//!
//! ```text
//! a = load (access textures, i)
//! b = load (access textures, j)      =>      h = load (access textures, (select c, i, j))
//! h = select c, a, b
//! ```

use hilsa_base::Diagnostics;
use hilsa_base::config::Target;
use hilsa_ir::{Body, Builder, Context, Copier, FloatMode, GlobalId, GlobalKind, InstId, Op, Root, Scalar, Type};
use hilsa_ir::{TypeKind, Types, Value, Values};
use rustc_hash::FxHashMap;

use super::leaves::is_out_of_range;
use crate::analysis::Flow;
use crate::pieces::{self, Pieces};
use crate::rewrite::rewrite;

/// What the handles that meet have in common. They differ at most in their indices.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Global {
        global: GlobalId,
        rank: usize,
    },
    Heap {
        coherent: bool,
    },
    /// A ray query, or a function's argument.
    Itself(InstId),
}

#[derive(Clone, Copy)]
struct Resolved {
    origin: Origin,
    is_non_uniform: bool,
}

/// Whether a value of this type must be known as the shader compiles. DXIL's ray queries are plain numbers.
pub(super) fn is_opaque(types: &Types, ty: Type, target: Target) -> bool {
    !ty.is_numeric()
        && match types.kind(ty) {
            TypeKind::Resource(_) => true,
            TypeKind::RayQuery(_) => target == Target::Spirv,
            _ => false,
        }
}

fn is_junction(op: Op) -> bool {
    matches!(op, Op::Select | Op::Result(_) | Op::Parameter(_))
}

pub(super) fn run(context: &mut Context, body: &Body, target: Target, diagnostics: &mut Diagnostics) -> Option<Body> {
    let is_handle = |ty| is_opaque(&context.types, ty, target);
    let holds_handles = |pointer| {
        context
            .types
            .pointee(pointer)
            .is_some_and(|ty| context.types.resource(context.types.flatten_arrays(ty).0).is_some())
    };
    let mut junctions = Vec::new();
    for (id, inst) in body.insts() {
        let is_unset = |&operand: &Value| {
            operand.is_constant() && context.is_undefined(operand) && is_handle(body.ty(context, operand))
        };
        if is_junction(inst.op) {
            junctions.extend(is_handle(inst.ty).then_some(id));
        } else if inst.op == Op::Load && is_handle(inst.ty) && origin(context, body, id).is_none() {
            diagnostics.error(inst.span, "this resource cannot be traced to one that is declared");
        } else if inst.op == Op::Access && holds_handles(inst.ty) && is_out_of_range(context, body, id) {
            diagnostics.error(inst.span, "this index is past the end of the array of resources");
        } else if inst.op == Op::Store
            && is_handle(body.ty(context, body.operands(id)[1]))
            && !is_through_parameter(context, body, id)
        {
            diagnostics.error(inst.span, "a resource cannot be kept in this memory");
        } else if !matches!(inst.op, Op::Open(_) | Op::Exit(_) | Op::Repeat(_))
            && body.operands(id).iter().any(is_unset)
        {
            diagnostics.error(inst.span, "this uses a resource variable that was never given a resource");
        }
    }
    if junctions.is_empty() || diagnostics.check().is_err() {
        return None;
    }
    let resolved = match resolve(context, body, &junctions) {
        Ok(resolved) => Indices(resolved),
        Err(junction) => {
            let mut users = junction.until(body.next_id()).filter(|&id| body.operands(id).contains(&junction.into()));
            let choice = body.owner(junction).map_or(junction, |(region, _)| body[region].start);
            let message = "this chooses one of several resources, which only an index into one array can do";
            diagnostics.error(body[choice].span, message);
            if let Some(user) = users.next() {
                diagnostics.note(body[user].span, "the resource is used here");
            }
            return None;
        }
    };
    Some(rewrite(context, body, FloatMode::Exact, |copier, builder, id| {
        if body[id].op == Op::Select && !resolved.0.contains_key(&id) {
            return copier.copy(builder, id);
        }
        pieces::copy(copier, builder, id, &resolved);
    }))
}

fn is_through_parameter(context: &Context, body: &Body, store: InstId) -> bool {
    matches!(body.root(context, body.operands(store)[0]), Root::Other(_))
}

/// Of a handle that no junction defines.
fn origin(context: &Context, body: &Body, handle: InstId) -> Option<Origin> {
    match body[handle].op {
        Op::HeapHandle(coherent) => Some(Origin::Heap { coherent }),
        Op::Load => {
            let path = body.path(context, body.operands(handle)[0]);
            match path.root {
                Root::Global(global) if matches!(context.globals[global].kind, GlobalKind::Resource(_)) => {
                    Some(Origin::Global { global, rank: path.indices.len() })
                }
                Root::Other(_) => Some(Origin::Itself(handle)),
                _ => None,
            }
        }
        _ => Some(Origin::Itself(handle)),
    }
}

/// Spreads each origin forwards through the junctions. The error is a junction that two reach, or none.
fn resolve(context: &Context, body: &Body, junctions: &[InstId]) -> Result<FxHashMap<InstId, Resolved>, InstId> {
    let flow = Flow::new(body);
    let mut users = FxHashMap::<InstId, Vec<InstId>>::default();
    let mut pending = Vec::new();
    for &junction in junctions {
        let selected = body.operands(junction).iter().skip(1).copied();
        for handle in selected.chain(flow.incoming(body, junction)).filter_map(Value::as_inst) {
            if is_junction(body[handle].op) {
                users.entry(handle).or_default().push(junction);
            } else {
                let origin = origin(context, body, handle).ok_or(junction)?;
                pending.push((junction, Resolved { origin, is_non_uniform: is_non_uniform(body, handle, 6) }));
            }
        }
    }
    let mut resolved = FxHashMap::<InstId, Resolved>::default();
    while let Some((junction, new)) = pending.pop() {
        let leaves_scope = |handle| body.owner(junction).is_some_and(|(region, _)| handle > body[region].start);
        match (resolved.get(&junction), new.origin) {
            (Some(old), origin) if old.origin != origin => return Err(junction),
            (_, Origin::Itself(handle)) if leaves_scope(handle) => return Err(junction),
            (Some(old), _) if old.is_non_uniform >= new.is_non_uniform => continue,
            _ => drop(resolved.insert(junction, new)),
        }
        pending.extend(users.get(&junction).into_iter().flatten().map(|&user| (user, new)));
    }
    junctions.iter().find(|junction| !resolved.contains_key(junction)).map_or(Ok(resolved), |&unset| Err(unset))
}

fn is_non_uniform(body: &Body, id: InstId, depth: u32) -> bool {
    let mut operands = body.operands(id).iter().filter_map(|operand| operand.as_inst());
    body[id].op == Op::NonUniform || depth > 0 && operands.any(|operand| is_non_uniform(body, operand, depth - 1))
}

/// Carries a handle as its indices.
struct Indices(FxHashMap<InstId, Resolved>);

impl Origin {
    fn rank(self) -> usize {
        match self {
            Origin::Global { rank, .. } => rank,
            Origin::Heap { .. } => 1,
            Origin::Itself(_) => 0,
        }
    }
}

impl Pieces for Indices {
    fn split(&self, builder: &mut Builder, junction: InstId, value: Value, pieces: &mut Values) {
        let Some(Resolved { origin, .. }) = self.0.get(&junction) else { return pieces.push(value) };
        let indices = match (origin, builder.definition(value)) {
            (Origin::Global { .. }, Some((_, &[pointer]))) => builder.body().path(builder.context, pointer).indices,
            (Origin::Heap { .. }, Some((_, index))) => index.into(),
            _ => Values::from_elem(builder.context.undefined(Type::U32), origin.rank()),
        };
        pieces.extend(indices.into_iter().map(|index| builder.convert(index, Scalar::U32)));
    }

    fn join(&self, builder: &mut Builder, copier: &Copier, junction: InstId, pieces: &mut &[Value]) -> Value {
        let resolved = self.0.get(&junction);
        let taken =
            pieces.split_off(..resolved.map_or(1, |resolved| resolved.origin.rank())).expect("each index has a piece");
        let Some(&Resolved { origin, is_non_uniform }) = resolved else { return taken[0] };
        let mark = |&index: &Value| if is_non_uniform { builder.apply(Op::NonUniform, &[index]) } else { index };
        let indices: Values = taken.iter().map(mark).collect();
        match origin {
            Origin::Global { global, .. } => {
                let array = builder.context.address(global);
                let pointer = indices.iter().fold(array, |array, &index| builder.access(array, index));
                builder.load(pointer)
            }
            Origin::Heap { coherent } => builder.emit(Op::HeapHandle(coherent), copier.source[junction].ty, &indices),
            Origin::Itself(handle) => copier.value(handle.into()),
        }
    }
}
