//! What SPIR-V's arithmetic means, and so DXIL's. Where its specification leaves a result undefined, so does this.

use spirv::{GlslStd450Op as Glsl, Op};

use super::Lane;

/// One lane of an operand, in each of the ways that an instruction may read it.
#[derive(Clone, Copy, Default)]
pub struct Number {
    u: u64,
    s: i64,
    f: f32,
    bits: u32,
}

/// The result may have bits beyond its width.
pub type Rule = fn([Number; 4]) -> Lane;

pub const SATURATE: Rule = |[a, ..]| float(a.f.clamp(0.0, 1.0));
pub const INTEGER_MAD: Rule = |[a, b, c, _]| Some(a.u.wrapping_mul(b.u).wrapping_add(c.u));

impl Number {
    /// Each operand comes with its bits, as `width` is the result's.
    pub fn apply(rule: Rule, width: u32, operands: impl Iterator<Item = (Lane, u32)>) -> Lane {
        let mut numbers = [Number::default(); 4];
        for (number, (lane, bits)) in numbers.iter_mut().zip(operands) {
            let u = lane?;
            *number = Number { u, s: (u << (64 - bits)) as i64 >> (64 - bits), f: f32::from_bits(u as u32), bits };
        }
        Some(rule(numbers)? & u64::MAX >> (64 - width))
    }
}

fn float(number: f32) -> Lane {
    Some(number.to_bits().into())
}

fn signed(number: i64) -> Lane {
    Some(number as u64)
}

fn truth(holds: bool) -> Lane {
    Some(holds.into())
}

pub fn core(op: Op) -> Option<Rule> {
    Some(match op {
        Op::IAdd => |[a, b, ..]| Some(a.u.wrapping_add(b.u)),
        Op::ISub => |[a, b, ..]| Some(a.u.wrapping_sub(b.u)),
        Op::IMul => |[a, b, ..]| Some(a.u.wrapping_mul(b.u)),
        Op::UDiv => |[a, b, ..]| a.u.checked_div(b.u),
        Op::UMod => |[a, b, ..]| a.u.checked_rem(b.u),
        Op::SDiv => |[a, b, ..]| signed(a.s.checked_div(b.s)?),
        Op::SRem => |[a, b, ..]| signed(a.s.checked_rem(b.s)?),
        Op::SNegate => |[a, ..]| Some(a.u.wrapping_neg()),
        Op::BitwiseAnd | Op::LogicalAnd => |[a, b, ..]| Some(a.u & b.u),
        Op::BitwiseOr | Op::LogicalOr => |[a, b, ..]| Some(a.u | b.u),
        Op::BitwiseXor => |[a, b, ..]| Some(a.u ^ b.u),
        Op::Not | Op::LogicalNot => |[a, ..]| Some(!a.u),
        Op::ShiftLeftLogical => |[a, b, ..]| (b.u < a.bits.into()).then(|| a.u << b.u),
        Op::ShiftRightLogical => |[a, b, ..]| (b.u < a.bits.into()).then(|| a.u >> b.u),
        Op::ShiftRightArithmetic => |[a, b, ..]| (b.u < a.bits.into()).then(|| (a.s >> b.u) as u64),
        Op::BitFieldUExtract => |[a, b, c, _]| Some(a.u >> b.u & ((1 << c.u) - 1)),
        Op::BitFieldSExtract => |[a, b, c, _]| signed(a.s << (64 - b.u - c.u) >> (64 - c.u)),
        Op::BitFieldInsert => |[a, b, c, d]| Some(a.u ^ (a.u ^ b.u << c.u) & ((1 << d.u) - 1) << c.u),
        Op::IEqual | Op::LogicalEqual => |[a, b, ..]| truth(a.u == b.u),
        Op::INotEqual | Op::LogicalNotEqual => |[a, b, ..]| truth(a.u != b.u),
        Op::ULessThan => |[a, b, ..]| truth(a.u < b.u),
        Op::ULessThanEqual => |[a, b, ..]| truth(a.u <= b.u),
        Op::UGreaterThan => |[a, b, ..]| truth(a.u > b.u),
        Op::UGreaterThanEqual => |[a, b, ..]| truth(a.u >= b.u),
        Op::SLessThan => |[a, b, ..]| truth(a.s < b.s),
        Op::SLessThanEqual => |[a, b, ..]| truth(a.s <= b.s),
        Op::FOrdEqual => |[a, b, ..]| truth(a.f == b.f),
        Op::FUnordNotEqual => |[a, b, ..]| truth(a.f != b.f),
        Op::FOrdLessThan => |[a, b, ..]| truth(a.f < b.f),
        Op::FOrdLessThanEqual => |[a, b, ..]| truth(a.f <= b.f),
        Op::FAdd => |[a, b, ..]| float(a.f + b.f),
        Op::FSub => |[a, b, ..]| float(a.f - b.f),
        Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => |[a, b, ..]| float(a.f * b.f),
        Op::FDiv => |[a, b, ..]| float(a.f / b.f),
        Op::FNegate => |[a, ..]| float(-a.f),
        Op::UConvert | Op::Bitcast => |[a, ..]| Some(a.u),
        Op::SConvert => |[a, ..]| signed(a.s),
        Op::ConvertUToF => |[a, ..]| float(a.u as f32),
        Op::ConvertSToF => |[a, ..]| float(a.s as f32),
        Op::ConvertFToU => |[a, ..]| (a.f > -1.0).then_some(a.f as u64),
        Op::ConvertFToS => |[a, ..]| signed(a.f as i64),
        _ => return None,
    })
}

pub fn extended(op: Glsl) -> Option<Rule> {
    Some(match op {
        Glsl::UMin => |[a, b, ..]| Some(a.u.min(b.u)),
        Glsl::UMax => |[a, b, ..]| Some(a.u.max(b.u)),
        Glsl::SMin => |[a, b, ..]| signed(a.s.min(b.s)),
        Glsl::SMax => |[a, b, ..]| signed(a.s.max(b.s)),
        Glsl::SAbs => |[a, ..]| signed(a.s.wrapping_abs()),
        Glsl::FMin | Glsl::NMin => |[a, b, ..]| float(a.f.min(b.f)),
        Glsl::FMax | Glsl::NMax => |[a, b, ..]| float(a.f.max(b.f)),
        Glsl::FClamp | Glsl::NClamp => |[a, b, c, _]| float((b.f <= c.f).then(|| a.f.clamp(b.f, c.f))?),
        Glsl::FAbs => |[a, ..]| float(a.f.abs()),
        Glsl::Floor => |[a, ..]| float(a.f.floor()),
        Glsl::Ceil => |[a, ..]| float(a.f.ceil()),
        Glsl::Trunc => |[a, ..]| float(a.f.trunc()),
        Glsl::Fract => |[a, ..]| float(a.f - a.f.floor()),
        Glsl::Step => |[a, b, ..]| float((b.f >= a.f).into()),
        Glsl::Fma => |[a, b, c, _]| float(a.f.mul_add(b.f, c.f)),
        Glsl::FMix => |[a, b, c, _]| float(a.f * (1.0 - c.f) + b.f * c.f),
        _ => return None,
    })
}

/// From the word in memory and the operand, to the word that replaces it.
pub fn atomic(op: Op) -> Option<fn(u32, u32) -> u32> {
    Some(match op {
        Op::AtomicIAdd => u32::wrapping_add,
        Op::AtomicISub => u32::wrapping_sub,
        Op::AtomicUMax => u32::max,
        Op::AtomicXor => |old, new| old ^ new,
        Op::AtomicExchange => |_, new| new,
        _ => return None,
    })
}

/// The product of matrices that lie column by column, where the first has `inner` columns.
pub fn product(a: &[Lane], b: &[Lane], inner: usize) -> Vec<Lane> {
    let (rows, number) = (a.len() / inner, |lane: Lane| Some(f32::from_bits(lane? as u32)));
    let element = |index: usize| {
        let term = |step| Some(number(a[step * rows + index % rows])? * number(b[index / rows * inner + step])?);
        float((0..inner).map(term).sum::<Option<f32>>()?)
    };
    (0..rows * b.len() / inner).map(element).collect()
}
