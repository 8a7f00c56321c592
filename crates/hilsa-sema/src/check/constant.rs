//! Arithmetic on constants. An expression is folded as it is built, so a constant expression is one that has come
//! out as [`ExprKind::Constant`](crate::tree::ExprKind::Constant).

use std::cmp::Ordering;

use crate::tree::{BinaryOp, Constant, UnaryOp};
use crate::types::{Scalar, ScalarClass};

impl Constant {
    pub(super) fn is_true(self) -> bool {
        match self {
            Constant::Int(value) => value != 0,
            Constant::Float(value) => value != 0.0,
        }
    }

    pub(super) fn as_int(self) -> Option<i64> {
        if let Constant::Int(value) = self { Some(value) } else { None }
    }

    /// Wraps or rounds to `scalar`, which is of the same kind.
    pub(super) fn fitted(self, scalar: Scalar) -> Constant {
        match self {
            Constant::Int(value) => {
                let spare = 64 - stored_bits(scalar);
                let high = value << spare;
                Constant::Int(if scalar.is_unsigned() { (high as u64 >> spare) as i64 } else { high >> spare })
            }
            Constant::Float(value) => Constant::Float(match stored_bits(scalar) {
                16 => half::f16::from_f64(value).to_f64(),
                32 => f64::from(value as f32),
                _ => value,
            }),
        }
    }

    pub(super) fn converted(self, from: Scalar, to: Scalar) -> Constant {
        let converted = match (self, to.class()) {
            (_, ScalarClass::Bool) => Constant::Int(self.is_true().into()),
            (Constant::Int(value), ScalarClass::Float) if from.is_unsigned() => Constant::Float(value as u64 as f64),
            (Constant::Int(value), ScalarClass::Float) => Constant::Float(value as f64),
            (Constant::Float(value), ScalarClass::Signed) => {
                let largest = i64::MAX >> (64 - stored_bits(to));
                Constant::Int((value as i64).clamp(!largest, largest))
            }
            (Constant::Float(value), ScalarClass::Unsigned) => {
                Constant::Int((value as u64).min(u64::MAX >> (64 - stored_bits(to))) as i64)
            }
            _ => self,
        };
        converted.fitted(to)
    }

    pub(super) fn unary(self, op: UnaryOp, scalar: Scalar) -> Constant {
        match (op, self) {
            (UnaryOp::Not, _) => Constant::Int((!self.is_true()).into()),
            (UnaryOp::Complement, Constant::Int(value)) => Constant::Int(!value).fitted(scalar),
            (_, Constant::Int(value)) => Constant::Int(value.wrapping_neg()).fitted(scalar),
            (_, Constant::Float(value)) => Constant::Float(-value),
        }
    }

    /// `None` for an integer division by zero.
    pub(super) fn binary(self, op: BinaryOp, other: Constant, scalar: Scalar) -> Option<Constant> {
        let result = match (self, other) {
            _ if op.is_comparison() => return Some(Constant::Int(holds(op, self.compare(other, scalar)).into())),
            (Constant::Int(left), Constant::Int(right)) => Constant::Int(integer_arithmetic(op, left, right, scalar)?),
            (Constant::Float(left), Constant::Float(right)) => Constant::Float(match op {
                BinaryOp::Add => left + right,
                BinaryOp::Subtract => left - right,
                BinaryOp::Multiply => left * right,
                BinaryOp::Divide => left / right,
                _ => left % right,
            }),
            _ => return None,
        };
        Some(result.fitted(scalar))
    }

    pub(super) fn compare(self, other: Constant, scalar: Scalar) -> Option<Ordering> {
        match (self, other) {
            (Constant::Int(left), Constant::Int(right)) if scalar.is_unsigned() => {
                Some((left as u64).cmp(&(right as u64)))
            }
            (Constant::Int(left), Constant::Int(right)) => Some(left.cmp(&right)),
            (Constant::Float(left), Constant::Float(right)) => left.partial_cmp(&right),
            _ => None,
        }
    }
}

/// Literals are computed in 64 bits, and minimum precision in 32.
fn stored_bits(scalar: Scalar) -> u32 {
    if scalar.is_literal() { 64 } else { scalar.size() * 8 }
}

fn holds(op: BinaryOp, ordering: Option<Ordering>) -> bool {
    let Some(ordering) = ordering else { return op == BinaryOp::NotEqual };
    match op {
        BinaryOp::Less => ordering.is_lt(),
        BinaryOp::LessEqual => ordering.is_le(),
        BinaryOp::Greater => ordering.is_gt(),
        BinaryOp::GreaterEqual => ordering.is_ge(),
        BinaryOp::Equal => ordering.is_eq(),
        _ => ordering.is_ne(),
    }
}

fn integer_arithmetic(op: BinaryOp, left: i64, right: i64, scalar: Scalar) -> Option<i64> {
    let count = right as u32 & (stored_bits(scalar) - 1);
    Some(match op {
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Subtract => left.wrapping_sub(right),
        BinaryOp::Multiply => left.wrapping_mul(right),
        BinaryOp::Divide | BinaryOp::Remainder if right == 0 => return None,
        BinaryOp::Divide if scalar.is_unsigned() => (left as u64 / right as u64) as i64,
        BinaryOp::Divide => left.wrapping_div(right),
        BinaryOp::Remainder if scalar.is_unsigned() => (left as u64 % right as u64) as i64,
        BinaryOp::Remainder => left.wrapping_rem(right),
        BinaryOp::ShiftLeft => left << count,
        BinaryOp::ShiftRight if scalar.is_unsigned() => (left as u64 >> count) as i64,
        BinaryOp::ShiftRight => left >> count,
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        _ => left ^ right,
    })
}
