//! Reassociates products of vectors and scalars, so that the scalars are multiplied once and not in every lane.
//!
//! ```text
//! v * a * w / b              =>      (v * w) * (a / b)
//! dot(normalize(v), w)       =>      dot(v, w) * rsqrt(dot(v, v))
//! normalize(normalize(v))    =>      normalize(v)
//! ```
//!
//! A step of a product that has another use stays, so how a product rounds depends on the code around it. Two shaders
//! that compute a position alike must get the same bits, so what leads to a position is left alone, as is what is
//! `precise`. So are 16-bit floats, whose order is often chosen to keep them from overflowing.

use hilsa_ir::interface::SystemValue;
use hilsa_ir::{Body, Builder, Context, Copier, Effect, Folding, Inst, InstId, Op, Root, Scalar, Type, Value, Values};

use crate::analysis::{Demand, Flow, PerInst, Uses};
use crate::rewrite::{Concerns, rewrite_where};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Copied,
    /// A step of a product, which is taken apart with the step that uses it.
    Inner,
    /// The last step of a product that is regrouped.
    Last,
    /// It normalises a unit vector.
    Needless,
}

pub(super) fn run(context: &mut Context, body: &Body) -> Option<Body> {
    let roles = roles(context, body)?;
    let concerns = Concerns::matching(body, |id, _| roles[id] != Role::Copied);
    Some(rewrite_where(context, body, Folding::Exact, &concerns, |copier, builder, id| match roles[id] {
        Role::Copied => copier.copy(builder, id),
        Role::Inner => {}
        Role::Last => {
            copier.locate(builder, id);
            copier.replace(id, regroup(copier, builder, &roles, id));
        }
        Role::Needless => copier.replace(id, copier.operands(id)[0]),
    }))
}

/// `None` if all would be copied.
fn roles(context: &Context, body: &Body) -> Option<PerInst<Role>> {
    let (uses, mut roles) = (Uses::new(body), PerInst::new(body, Role::Copied));
    // How many scalar factors each step has, with its inner steps.
    let (mut scalars, mut steps) = (PerInst::new(body, 0u8), Vec::new());
    // A product stays within straight-line code, so that no work moves into a loop.
    let mut first = InstId::from_u32(0);
    for (id, inst) in body.insts() {
        if inst.op.effect() == Effect::Structure {
            first = id;
        } else if let Some(factors) = factors(context, body, id) {
            scalars[id] = (inst.op == Op::Normalize && body.unary(inst.op, body.operands(id)[0]).is_none()).into();
            for &factor in factors {
                if is_splat(context, body, factor) {
                    scalars[id] = scalars[id].saturating_add(1);
                } else if let Some(inner) = uses.sole(factor).filter(|&inner| inner > first && scalars[inner] > 0) {
                    (roles[inner], scalars[id]) = (Role::Inner, scalars[id].saturating_add(scalars[inner]));
                }
            }
            steps.push(id);
        }
    }
    let gain = |id: InstId| match body[id].op {
        Op::Normalize => (scalars[id] == 0).then_some(Role::Needless),
        Op::Dot => (scalars[id] >= 1).then_some(Role::Last),
        _ => (scalars[id] >= 2).then_some(Role::Last),
    };
    steps.iter().find_map(|&id| gain(id))?;
    let (positions, mut has_work) = (positions(context, body), false);
    for &id in steps.iter().rev() {
        match gain(id).filter(|_| !positions.as_ref().is_some_and(|positions| positions.includes(id))) {
            _ if roles[id] == Role::Inner => {}
            Some(role) => (roles[id], has_work) = (role, true),
            None => body.operands(id).iter().filter_map(|it| uses.sole(*it)).for_each(|it| roles[it] = Role::Copied),
        }
    }
    has_work.then_some(roles)
}

/// The operands in which a product goes on, if an instruction is a step of one.
fn factors<'a>(context: &Context, body: &'a Body, id: InstId) -> Option<&'a [Value]> {
    let (inst, operands) = (&body[id], body.operands(id));
    let factors = match inst.op {
        Op::Mul | Op::Neg => operands,
        Op::Div if is_splat(context, body, operands[1]) => operands,
        Op::Dot if !operands.iter().any(|&side| is_splat(context, body, side)) => operands,
        Op::Normalize => &[],
        _ => return None,
    };
    (inst.ty.scalar() == Scalar::F32 && !inst.precise && body.ty(context, operands[0]).is_vector()).then_some(factors)
}

fn is_splat(context: &Context, body: &Body, vector: Value) -> bool {
    body.splatted(vector).is_some() || context.as_splat(vector).is_some()
}

/// What the positions that a body writes are computed from, if it writes any.
fn positions(context: &Context, body: &Body) -> Option<Demand> {
    let is_position = |pointer| {
        let Root::Global(global) = body.root(context, pointer) else { return false };
        context.globals[global].kind.stage_variable().is_some_and(|it| it.system_value == Some(SystemValue::Position))
    };
    let stores_position = |id, inst: &Inst| inst.op == Op::Store && is_position(body.operands(id)[0]);
    body.insts()
        .any(|(id, inst)| stores_position(id, inst))
        .then(|| Demand::of(body, &Flow::new(body), stores_position))
}

fn regroup(copier: &Copier, builder: &mut Builder, roles: &PerInst<Role>, last: InstId) -> Value {
    let mut product = Product { copier, roles, last, scalars: Values::new(), divisors: Values::new() };
    let ty = copier.source[last].ty;
    let unscaled = if let Some((Op::Dot, &[a, b])) = copier.source.definition(last.into()) {
        let sides = [a, b].map(|side| product.take_apart(builder, side));
        builder.emit(Op::Dot, ty, &sides)
    } else {
        product.take_apart(builder, last.into())
    };
    let numerator = multiply(builder, Type::F32, product.scalars);
    let scale = product.divisors.into_iter().rev().fold(numerator, |scale, divisor| builder.div(scale, divisor));
    let scale = builder.splat(ty, scale);
    builder.mul(unscaled, scale)
}

/// A product that is being taken apart, with its scalars so far as values of the new body.
struct Product<'a> {
    copier: &'a Copier<'a>,
    roles: &'a PerInst<Role>,
    last: InstId,
    scalars: Values,
    divisors: Values,
}

impl Product<'_> {
    /// Collects the scalar factors of a vector, and gives the product of the rest.
    fn take_apart(&mut self, builder: &mut Builder, vector: Value) -> Value {
        let (copier, body) = (self.copier, self.copier.source);
        let (mut pending, mut vectors) = (Values::from_elem(vector, 1), Values::new());
        while let Some(factor) = pending.pop() {
            let is_step = factor.as_inst().is_some_and(|id| id == self.last || self.roles[id] == Role::Inner);
            match body.definition(factor).filter(|_| is_step) {
                Some((Op::Normalize, &[x])) => {
                    let square = builder.emit(Op::Dot, Type::F32, &[copier.value(x); 2]);
                    self.scalars.push(builder.apply(Op::Rsqrt, &[square]));
                    vectors.push(copier.value(x));
                }
                Some((Op::Div, &[x, divisor])) => {
                    self.divisors.push(builder.extract(copier.value(divisor), 0));
                    pending.push(x);
                }
                Some((Op::Neg, &[x])) => {
                    self.scalars.push(builder.context.number(Type::F32, -1.0));
                    pending.push(x);
                }
                Some((_, factors)) => pending.extend_from_slice(factors),
                None if is_splat(builder.context, body, factor) => {
                    self.scalars.push(builder.extract(copier.value(factor), 0));
                }
                None => vectors.push(copier.value(factor)),
            }
        }
        multiply(builder, body.ty(builder.context, vector), vectors)
    }
}

/// Earlier values are multiplied first, since they are the likelier to be shared, or invariant in a loop.
fn multiply(builder: &mut Builder, ty: Type, mut factors: Values) -> Value {
    factors.sort_by_key(|factor| (factor.is_constant(), factor.as_inst()));
    factors.into_iter().fold(builder.context.number(ty, 1.0), |product, factor| builder.mul(product, factor))
}
