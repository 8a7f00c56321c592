//! Splits vector arithmetic into scalars, for a target that has no other.
//!
//! ```text
//! c = add a, b        =>      x = add (extract a, 0), (extract b, 0)
//!                             y = add (extract a, 1), (extract b, 1)
//!                             c = construct x, y
//! ```
//!
//! Users of `c` see through the `construct`, which mostly dies.

use hilsa_ir::{Body, Builder, Context, Copier, FloatMode, Op, Shape, Type, Value, Values};

use crate::pieces::{self, Leaves};

pub(crate) fn run(context: &mut Context, body: &Body) -> Body {
    let mut builder = Builder::with_capacity(context, FloatMode::Fast, 3 * body.len());
    let mut copier = Copier::new(body);
    for (id, inst) in body.insts() {
        match lane_operands(inst.op) {
            Some(split) if inst.ty.is_vector() => {
                copier.locate(&mut builder, id);
                let value = by_lane(&mut builder, inst.op, inst.ty, &copier.operands(id), split);
                copier.replace(id, value);
            }
            _ => pieces::copy(&mut copier, &mut builder, id, &Leaves(|ty: Type| !ty.is_numeric() || ty.is_scalar())),
        }
    }
    builder.finish()
}

/// How many of a lane-wise operation's first operands have lanes.
fn lane_operands(op: Op) -> Option<usize> {
    match op.shape() {
        Shape::Same(count) | Shape::Lanes(count) => Some(count.into()),
        Shape::FirstLanes(_) => Some(1),
        Shape::Fixed(_) | Shape::Variadic => None,
    }
}

fn by_lane(builder: &mut Builder, op: Op, ty: Type, operands: &[Value], split: usize) -> Value {
    builder.build(ty, |builder, lane| {
        let mut lanes = Values::from_slice(operands);
        for operand in &mut lanes[..split] {
            *operand = builder.extract(*operand, lane);
        }
        builder.emit(op, Type::of(ty.scalar()), &lanes)
    })
}
