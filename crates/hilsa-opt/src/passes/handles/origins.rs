//! Which resources each phi of handles can hold, and how a handle passes through a phi as integers.

use hilsa_ir::{Body, Builder, Context, Copier, GlobalId, GlobalKind, InstId, Op, Root, Scalar, Type, Value, Values};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::is_phi;
use crate::analysis::{Flow, Uniformity, Variation};
use crate::pieces::Pieces;

/// The most resources that one phi may choose among. Each is a branch at every use.
pub(super) const MOST_ORIGINS: usize = 64;

/// Where a handle comes from. Handles with one origin differ at most in their indices.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Global {
        global: GlobalId,
        rank: usize,
    },
    Heap {
        /// The operation that makes the handle.
        op: Op,
    },
    /// A ray query, or a function's argument.
    Itself(InstId),
}

impl Origin {
    /// The origin of a handle that is not a phi.
    pub fn of(context: &Context, body: &Body, handle: InstId) -> Option<Origin> {
        match body[handle].op {
            op @ Op::HeapHandle(..) => Some(Origin::Heap { op }),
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

    fn rank(self) -> usize {
        match self {
            Origin::Global { rank, .. } => rank,
            Origin::Heap { .. } => 1,
            Origin::Itself(_) => 0,
        }
    }

    /// The indices of a handle of the new body, if it has this origin.
    fn indices(self, builder: &Builder, copier: &Copier, handle: Value) -> Option<Values> {
        let (body, id) = (builder.body(), handle.as_inst()?);
        match self {
            Origin::Itself(source) => (copier.value(source.into()) == handle).then(Values::new),
            _ if Origin::of(builder.context, body, id) != Some(self) => None,
            Origin::Global { .. } => Some(body.path(builder.context, body.operands(id)[0]).indices),
            Origin::Heap { .. } => Some(body.operands(id).into()),
        }
    }

    fn handle(self, builder: &mut Builder, copier: &Copier, ty: Type, indices: &[Value]) -> Value {
        match self {
            Origin::Global { global, .. } => {
                let array = builder.context.address(global);
                let pointer = builder.access_chain(array, indices);
                builder.load(pointer)
            }
            Origin::Heap { op } => builder.emit(op, ty, indices),
            Origin::Itself(handle) => copier.value(handle.into()),
        }
    }
}

pub(super) struct Choice {
    pub origins: SmallVec<[Origin; 1]>,
    /// Whether lanes may come out of it with different resources.
    pub is_non_uniform: bool,
    /// Whether some path brings no resource at all.
    pub may_be_unset: bool,
}

/// For each phi of handles.
pub(super) struct Choices(pub FxHashMap<InstId, Choice>);

impl Choices {
    /// Propagates origins forwards. Fails with a phi that has no origin, too many, or one that is out of scope after
    /// it.
    pub fn new(
        context: &Context,
        body: &Body,
        flow: &Flow,
        phis: &[InstId],
        uniformity: &Uniformity,
    ) -> Result<Choices, InstId> {
        let mut users = FxHashMap::<InstId, Vec<InstId>>::default();
        let mut pending = Vec::new();
        for &phi in phis {
            for handle in options(body, flow, phi) {
                if is_phi(body[handle].op) {
                    users.entry(handle).or_default().push(phi);
                } else {
                    pending.push((phi, Origin::of(context, body, handle).ok_or(phi)?));
                }
            }
        }
        let mut choices = FxHashMap::<InstId, Choice>::default();
        while let Some((phi, origin)) = pending.pop() {
            let is_non_uniform = uniformity.of(phi.into()) > Variation::Uniform;
            let new = || Choice { is_non_uniform, may_be_unset: false, origins: SmallVec::new() };
            let origins = &mut choices.entry(phi).or_insert_with(new).origins;
            if origins.contains(&origin) {
                continue;
            }
            let leaves_scope = |handle| body.owner(phi).is_some_and(|(region, _)| handle > body[region].start);
            if origins.len() == MOST_ORIGINS || matches!(origin, Origin::Itself(handle) if leaves_scope(handle)) {
                return Err(phi);
            }
            origins.push(origin);
            pending.extend(users.get(&phi).into_iter().flatten().map(|&user| (user, origin)));
        }
        if let Some(&unset) = phis.iter().find(|phi| !choices.contains_key(phi)) {
            return Err(unset);
        }
        let takes_undefined = |&phi: &InstId| flow.incoming(body, phi).any(Value::is_constant);
        let mut pending: Vec<_> = phis.iter().copied().filter(takes_undefined).collect();
        while let Some(phi) = pending.pop() {
            let choice = choices.get_mut(&phi).expect("every phi has an origin");
            if !std::mem::replace(&mut choice.may_be_unset, true) {
                pending.extend(users.get(&phi).into_iter().flatten());
            }
        }
        Ok(Choices(choices))
    }

    /// The phi that `value` is, or points into, if it does not always hold the same resource or array.
    pub fn dynamic(&self, context: &Context, body: &Body, value: Value) -> Option<InstId> {
        let phi = handle_of(context, body, value).as_inst()?;
        self.0.get(&phi).is_some_and(Choice::is_dynamic).then_some(phi)
    }
}

/// The handles that meet at a phi.
pub(super) fn options<'a>(body: &'a Body, flow: &'a Flow, phi: InstId) -> impl Iterator<Item = InstId> + 'a {
    let selected = body.operands(phi).iter().skip(1).copied();
    selected.chain(flow.incoming(body, phi)).filter_map(Value::as_inst)
}

/// The resource that `value` points into, or else `value`.
pub(super) fn handle_of(context: &Context, body: &Body, value: Value) -> Value {
    if let Root::Element { handle, .. } = body.root(context, value) { handle } else { value }
}

impl Choice {
    pub fn is_dynamic(&self) -> bool {
        self.origins.len() > 1 || self.may_be_unset
    }

    /// The position of a handle's origin, and then the indices for each origin. Those of the other origins are zero.
    fn numbers(&self, builder: &mut Builder, copier: &Copier, handle: Value) -> Values {
        if let Some((Op::Select, &[condition, first, second])) = builder.definition(handle) {
            let [first, second] = [first, second].map(|side| self.numbers(builder, copier, side));
            return first.into_iter().zip(second).map(|(a, b)| builder.select(condition, a, b)).collect();
        }
        let undefined = builder.context.undefined(Type::U32);
        let filler = if handle.is_constant() { undefined } else { builder.context.uint(0) };
        let mut numbers = Values::from_slice(&[undefined]);
        for (position, origin) in (0..).zip(&self.origins) {
            match origin.indices(builder, copier, handle) {
                Some(indices) => {
                    numbers[0] = builder.context.uint(position);
                    numbers.extend(indices.into_iter().map(|index| builder.convert(index, Scalar::U32)));
                }
                None => numbers.extend(std::iter::repeat_n(filler, origin.rank())),
            }
        }
        numbers
    }
}

/// A handle comes out of a phi as a chain of selects, with one handle for each origin.
impl Pieces for Choices {
    fn split(&self, builder: &mut Builder, copier: &Copier, phi: InstId, value: Value, pieces: &mut Values) {
        match self.0.get(&phi) {
            Some(choice) => pieces.extend(choice.numbers(builder, copier, value)),
            None => pieces.push(value),
        }
    }

    fn join(&self, builder: &mut Builder, copier: &Copier, phi: InstId, pieces: &mut &[Value]) -> Value {
        let first = *pieces.split_off_first().expect("a phi has a piece");
        let Some(choice) = self.0.get(&phi) else { return first };
        let handle = |origin: &Origin| {
            let indices = pieces.split_off(..origin.rank()).expect("each index has a piece");
            let mark = |&index| if choice.is_non_uniform { builder.apply(Op::NonUniform, &[index]) } else { index };
            let indices: Values = indices.iter().map(mark).collect();
            origin.handle(builder, copier, copier.source[phi].ty, &indices)
        };
        let handles: Values = choice.origins.iter().map(handle).collect();
        builder.choose(first, &handles)
    }
}
