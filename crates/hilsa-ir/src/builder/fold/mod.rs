//! Folding: what the builder tries before it appends an instruction.
//!
//! A rule looks only at the definitions of its operands, where constants stand on the right. It never makes more
//! instructions than it replaces, nor a composite operation, nor vector arithmetic from scalars, so what a back end
//! has legalised stays legal.

mod compare;
mod composite;
mod convert;
mod evaluate;
mod float;
mod integer;
mod select;

use super::expand;
use crate::{Builder, Constant, Effect, Op, Scalar, Type, Value, Values};

/// A value that can stand for the instruction, perhaps after emitting simpler ones.
/// The commonest cases, in which there is nothing to fold, are told here without a call.
#[inline(always)]
pub(super) fn fold(builder: &mut Builder, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
    match (op, operands) {
        (Op::Access | Op::Store | Op::Variable | Op::Element, _) => None,
        (Op::Extract(index), &[whole]) => composite::extract(builder, ty, whole, index),
        (Op::Add | Op::Sub | Op::Mul | Op::Div, &[a, b])
            if ty.scalar().is_float() && float::is_plain(builder, a, b) =>
        {
            None
        }
        _ => by_rule(builder, op, ty, operands),
    }
}

#[inline(never)]
fn by_rule(builder: &mut Builder, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
    match (op, operands) {
        (Op::Construct, _) => composite::construct(builder, ty, operands),
        (Op::Load, &[pointer]) => composite::load(builder, pointer),
        (Op::ExtractAt, &[whole, index]) if index.is_constant() => {
            let index = builder.context.as_index(index).filter(|&index| index < builder.ty(whole).lanes().into());
            Some(builder.extract(whole, index.unwrap_or(0)))
        }
        (Op::Select, &[condition, if_true, if_false]) => select::fold(builder, ty, condition, if_true, if_false),
        (Op::Precise | Op::NonUniform, &[x]) => (x.is_constant() || builder.unary(op, x).is_some()).then_some(x),
        (Op::Discard, &[Value::FALSE]) => Some(Value::ABSENT),
        _ if op.is_lanewise() => lanewise(builder, op, ty, operands),
        _ if op.effect() != Effect::Pure || operands.is_empty() => None,
        _ if operands.iter().all(|operand| operand.is_constant()) => {
            expand::expand(builder, op, ty, operands).or_else(|| evaluate::whole(builder, op, operands))
        }
        (Op::Dot, &[a, b]) => float::dot(builder, a, b),
        (Op::Transpose, &[x]) => builder.unary(op, x),
        _ => None,
    }
}

#[inline(never)]
fn lanewise(builder: &mut Builder, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
    if operands.iter().any(|operand| operand.is_constant()) {
        if operands.iter().all(|operand| operand.is_constant()) {
            return evaluate::lanes(builder, op, ty, operands).or_else(|| expand::expand(builder, op, ty, operands));
        }
        // DXIL forbids arithmetic on undefined values, and zero is as good a choice as any.
        if let Some(index) = operands.iter().position(|&operand| builder.context.is_undefined(operand)) {
            let mut defined = Values::from_slice(operands);
            defined[index] = builder.number_like(operands[index], 0.0);
            return Some(builder.emit(op, ty, &defined));
        }
    }
    let folded = match (op, operands) {
        (Op::Eq | Op::Ne | Op::Lt | Op::Le, &[a, b]) => compare::fold(builder, op, ty, a, b),
        (Op::Convert, &[x]) => convert::by_value(builder, ty, x).or_else(|| integer::narrow(builder, ty, x)),
        (Op::Bitcast, &[x]) => convert::by_bits(builder, ty, x),
        _ if ty.scalar().is_float() => float::fold(builder, op, ty, operands),
        _ => integer::fold(builder, op, ty, operands),
    };
    folded.or_else(|| select::distribute(builder, op, ty, operands))
}

/// The patterns that rules match.
impl Builder<'_> {
    /// The operand of `value`, if `op` defines it.
    #[inline(always)]
    pub fn unary(&self, op: Op, value: Value) -> Option<Value> {
        self.body().unary(op, value)
    }

    /// The operands of `value`, if `op` defines it.
    #[inline(always)]
    pub fn binary(&self, op: Op, value: Value) -> Option<(Value, Value)> {
        let first = self.unary(op, value)?;
        Some((first, self.body().operands(value.as_inst()?)[1]))
    }

    /// The operands of `value`, if `op` defines it and the second is a constant.
    fn with_constant(&self, op: Op, value: Value) -> Option<(Value, Value)> {
        self.binary(op, value).filter(|(_, constant)| constant.is_constant())
    }

    /// The bits that a constant has in every lane.
    fn splat_bits(&self, value: Value) -> Option<u64> {
        self.context.as_splat(value).map(|(_, bits)| bits)
    }

    /// The number that a constant has in every lane.
    fn splat_number(&self, value: Value) -> Option<f64> {
        self.context.as_splat(value).map(|(scalar, bits)| scalar.decode(bits))
    }

    /// One lane of a constant scalar or vector, where undefined is zero.
    fn constant_lane(&self, constant: Value, lane: u32) -> (Scalar, u64) {
        let bits = match self.context.constant(constant) {
            Some(Constant::Composite(lanes)) => self.context.as_bits(lanes[lane as usize]),
            _ => self.context.as_bits(constant),
        };
        (self.ty(constant).scalar(), bits.unwrap_or(0))
    }
}
