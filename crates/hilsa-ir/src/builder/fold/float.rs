//! Folds of floating-point arithmetic: those that are exact, and those that only fast math allows.

use crate::{Builder, Op, Type, Value};

pub(super) fn fold(builder: &mut Builder, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
    if matches!(*operands, [a, b] if is_plain(builder, a, b)) {
        return None;
    }
    // A rule may absorb the instruction that computes an operand. If that is `precise`, the result must be too.
    let is_precise_step = |operand: &Value| {
        let step = operand.as_inst().map(|id| builder.body()[id]);
        step.is_some_and(|step| step.precise && matches!(step.op, Op::Add | Op::Sub | Op::Mul | Op::Div))
    };
    let own = builder.precise;
    builder.precise |= operands.iter().any(is_precise_step);
    let folded = by_rule(builder, op, ty, operands);
    builder.precise = own;
    folded
}

fn by_rule(builder: &mut Builder, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
    match *operands {
        [x] => unary(builder, op, ty, x),
        [a, b] => exact(builder, op, a, b).or_else(|| builder.is_fast().then(|| fast(builder, op, ty, a, b))?),
        [a, b, c] if builder.is_fast() => fast_ternary(builder, op, a, b, c),
        _ => None,
    }
}

/// Whether no rule for two operands can apply, which is the usual case.
#[inline(always)]
pub(super) fn is_plain(builder: &Builder, a: Value, b: Value) -> bool {
    let is_plain = |value: Value| value.as_inst().is_some_and(|id| !matches!(builder.body()[id].op, Op::Neg));
    a != b && is_plain(a) && is_plain(b)
}

fn unary(builder: &mut Builder, op: Op, ty: Type, x: Value) -> Option<Value> {
    let rounds = |op| matches!(op, Op::Floor | Op::Ceil | Op::Trunc | Op::Round);
    match (op, builder.definition(x)?) {
        (Op::Neg, (Op::Neg, &[original])) => Some(original),
        (Op::UnpackHalf, (Op::And, &[word, mask])) if builder.splat_bits(mask) == Some(0xffff) => {
            Some(builder.emit(op, ty, &[word]))
        }
        (Op::Neg, (Op::Sub, &[a, b])) if builder.is_fast() => Some(builder.sub(b, a)),
        (Op::Neg, (Op::Mul, &[a, factor])) if factor.is_constant() => {
            let negated = builder.neg(factor);
            Some(builder.mul(a, negated))
        }
        (Op::Abs, (Op::Neg, &[original])) => Some(builder.apply(op, &[original])),
        (Op::Abs, (Op::Abs | Op::Saturate, _)) | (Op::Saturate, (Op::Saturate, _)) => Some(x),
        (_, (inner, _)) if rounds(op) && rounds(inner) => Some(x),
        (_, (Op::Convert, &[whole])) if rounds(op) && !builder.ty(whole).scalar().is_float() => Some(x),
        _ => None,
    }
}

fn exact(builder: &mut Builder, op: Op, a: Value, b: Value) -> Option<Value> {
    let number = builder.splat_number(b);
    match (op, builder.unary(Op::Neg, a), builder.unary(Op::Neg, b)) {
        (Op::Min | Op::Max, ..) if a == b => Some(a),
        (Op::Add, ..) if number.is_some_and(|number| number == 0.0 && number.is_sign_negative()) => Some(a),
        (Op::Mul | Op::Div, ..) if number == Some(1.0) => Some(a),
        (Op::Mul | Op::Div, ..) if number == Some(-1.0) => Some(builder.neg(a)),
        (Op::Sub, ..) if b.is_constant() => {
            let negated = builder.neg(b);
            Some(builder.add(a, negated))
        }
        (Op::Add, _, Some(y)) => Some(builder.sub(a, y)),
        (Op::Add, Some(x), _) => Some(builder.sub(b, x)),
        (Op::Sub, _, Some(y)) => Some(builder.add(a, y)),
        (Op::Mul | Op::Div, Some(x), y) if y.is_some() || b.is_constant() => {
            let y = builder.neg(b);
            Some(builder.apply(op, &[x, y]))
        }
        _ => None,
    }
}

fn fast(builder: &mut Builder, op: Op, ty: Type, a: Value, b: Value) -> Option<Value> {
    match (op, builder.splat_number(a), builder.splat_number(b)) {
        (Op::Add, _, Some(0.0)) | (Op::Div, Some(0.0), _) | (Op::Pow, _, Some(1.0)) => Some(a),
        (Op::Mul, _, Some(0.0)) => Some(b),
        (Op::Add | Op::Mul | Op::Div, _, Some(number)) if number.is_nan() => Some(b),
        (Op::Sub, Some(0.0), _) => Some(builder.neg(b)),
        (Op::Sub, ..) if a == b => Some(builder.context.zero(ty)),
        (Op::Pow, _, Some(2.0)) => Some(builder.mul(a, a)),
        (Op::Div, ..) if b.is_constant() => {
            let one = builder.context.number(ty, 1.0);
            let inverse = builder.div(one, b);
            is_normal(builder, inverse).then(|| builder.mul(a, inverse))
        }
        (Op::Add | Op::Mul, ..) if b.is_constant() => merge_constants(builder, op, a, b),
        (Op::Sub, ..) if a.is_constant() => {
            let (x, first) = builder.with_constant(Op::Add, b)?;
            let merged = builder.sub(a, first);
            Some(builder.sub(merged, x))
        }
        _ => None,
    }
}

/// `(x * 2) * 3` is `x * 6`, and so on.
fn merge_constants(builder: &mut Builder, op: Op, value: Value, constant: Value) -> Option<Value> {
    let inverse = if op == Op::Add { Op::Sub } else { Op::Div };
    let (inner, &[a, b]) = builder.definition(value)? else { return None };
    let first = [(op, b), (inverse, a)].into_iter().find(|&(op, side)| op == inner && side.is_constant())?.1;
    let merged = builder.apply(op, &[first, constant]);
    let operands = if inner == op { [a, merged] } else { [merged, b] };
    (op == Op::Add || is_normal(builder, merged)).then(|| builder.apply(inner, &operands))
}

/// Whether no lane of a constant has overflowed or lost precision to underflow.
fn is_normal(builder: &Builder, constant: Value) -> bool {
    let ty = builder.ty(constant);
    let range = ty.scalar().normal_range();
    (0..ty.lanes().into())
        .all(|lane| range.contains(&ty.scalar().decode(builder.constant_lane(constant, lane).1).abs()))
}

fn fast_ternary(builder: &mut Builder, op: Op, a: Value, b: Value, c: Value) -> Option<Value> {
    match (op, builder.splat_number(b), builder.splat_number(c)) {
        // Any other `mad` stays whole, so that it rounds alike in every shader.
        (Op::Mad, Some(0.0), _) => Some(c),
        (Op::Lerp, _, amount) if a == b || amount == Some(0.0) => Some(a),
        (Op::Lerp, _, Some(1.0)) => Some(b),
        _ => None,
    }
}

/// A dot product is a multiplication if, in every lane but one, either side is zero.
pub(super) fn dot(builder: &mut Builder, a: Value, b: Value) -> Option<Value> {
    let ty = builder.ty(a);
    let is_zero = |vector: Value, lane: u32| match builder.definition(vector) {
        Some((Op::Construct, lanes)) => builder.splat_number(lanes[lane as usize]) == Some(0.0),
        Some(_) => false,
        None => ty.scalar().decode(builder.constant_lane(vector, lane).1) == 0.0,
    };
    let mut lanes = (0..ty.lanes().into()).filter(|&lane| !is_zero(a, lane) && !is_zero(b, lane));
    let only = lanes.next().unwrap_or(0);
    if lanes.next().is_some() || !builder.is_fast() {
        return None;
    }
    let sides = [a, b].map(|side| builder.extract(side, only));
    Some(builder.apply(Op::Mul, &sides))
}
