//! Loops over lanes for the commonest arithmetic, which the compiler turns into vector instructions.
//!
//! [`Op::evaluate`] says what an operation means, and computes whatever has no kernel. A kernel gives the same bits, and a
//! test holds it to that. There are two liberties. `Mad` is not fused, which its meaning allows. And a NaN may be any NaN, as
//! hosts differ in those; where its bits could be seen, the machine replaces it.

mod estimates;

use hilsa_ir::{Op, Scalar};

use crate::registers::{Plane, Register};

/// Takes the output, the inputs, and a bit for each chunk to compute.
pub type Kernel = fn(&mut Plane, Register, &[Register], u32);

/// One lane of a lane-wise operation of the IR.
#[derive(Clone, Copy)]
pub struct Arithmetic {
    pub op: Op,
    pub from: Scalar,
    pub to: Scalar,
    /// It is a product of floats with a literal zero, which compilers take to be zero.
    pub is_zero: bool,
}

/// A type that a word can stand for.
trait Lane {
    fn from_word(word: u32) -> Self;
    fn into_word(self) -> u32;
}

macro_rules! lanes {
    ($($ty:ty: |$word:ident| $from:expr, |$lane:ident| $into:expr;)*) => {$(
        impl Lane for $ty {
            #[inline(always)]
            fn from_word($word: u32) -> $ty {
                $from
            }

            #[inline(always)]
            fn into_word(self) -> u32 {
                let $lane = self;
                $into
            }
        }
    )*};
}

lanes! {
    bool: |word| word != 0, |lane| lane.into();
    u32: |word| word, |lane| lane;
    i32: |word| word.cast_signed(), |lane| lane.cast_unsigned();
    f32: |word| f32::from_bits(word), |lane| lane.to_bits();
}

macro_rules! kernel {
    (|$($operand:ident),*: $ty:ty| $result:expr) => {
        |plane, output, inputs, chunks| {
            plane.map(output, inputs, chunks, |[$($operand),*]| {
                $(let $operand = <$ty>::from_word($operand);)*
                Lane::into_word($result)
            })
        }
    };
}

/// The only one that the evaluator gives.
pub const NAN: u32 = 0x7fc0_0000;

pub const SELECT: Kernel = kernel!(|condition, a, b: u32| {
    let takes_first = u32::from(condition != 0).wrapping_neg();
    a & takes_first | b & !takes_first
});

#[inline(always)]
pub fn is_subnormal(word: u32) -> bool {
    (word << 1).wrapping_sub(1) < (f32::MIN_POSITIVE.to_bits() << 1) - 1
}

#[inline(always)]
pub fn flushed(word: u32) -> u32 {
    if word & f32::INFINITY.to_bits() == 0 { word & 1 << 31 } else { word }
}

pub fn find(Arithmetic { op, from, to, .. }: Arithmetic) -> Option<Kernel> {
    use Scalar::{Bool, F32, I32, U32};
    Some(match (op, from, to) {
        (Op::Convert, I32 | U32, Bool) => kernel!(|a: u32| a != 0),
        (Op::Convert, F32, Bool) => kernel!(|a: f32| a != 0.0),
        (Op::Convert, I32 | Bool, F32) => kernel!(|a: i32| a as f32),
        (Op::Convert, U32, F32) => kernel!(|a: u32| a as f32),
        (Op::Convert, F32, I32) => kernel!(|a: f32| a as i32),
        (Op::Convert, F32, U32) => kernel!(|a: f32| a as u32),
        (_, F32, F32 | Bool) => return float(op).or_else(|| estimate(op)),
        (Op::Not, Bool, _) => kernel!(|a: u32| a ^ 1),
        (Op::And | Op::Or | Op::Xor | Op::Eq | Op::Ne, Bool, _) | (_, U32, _) => return unsigned(op),
        (_, I32, _) => return signed(op).or_else(|| unsigned(op)),
        _ => return None,
    })
}

fn float(op: Op) -> Option<Kernel> {
    Some(match op {
        Op::Add => kernel!(|a, b: f32| a + b),
        Op::Sub => kernel!(|a, b: f32| a - b),
        Op::Mul => kernel!(|a, b: f32| a * b),
        Op::Div => kernel!(|a, b: f32| a / b),
        Op::Mad => kernel!(|a, b, c: f32| a * b + c),
        Op::Rem => kernel!(|a, b: f32| a - b * trunc(a / b)),
        Op::Neg => kernel!(|a: u32| a ^ 1 << 31),
        Op::Abs => kernel!(|a: u32| a & !(1 << 31)),
        Op::Eq => kernel!(|a, b: f32| a == b),
        Op::Ne => kernel!(|a, b: f32| a != b),
        Op::Lt => kernel!(|a, b: f32| a < b),
        Op::Le => kernel!(|a, b: f32| a <= b),
        Op::Min => kernel!(|a, b: f32| if b.is_nan() | (a < b) { a } else { b }),
        Op::Max => kernel!(|a, b: f32| if a.is_nan() | (a < b) { b } else { a }),
        Op::Saturate => kernel!(|a: f32| {
            let raised = if a > 0.0 { a } else { 0.0 };
            if raised < 1.0 { raised } else { 1.0 }
        }),
        Op::Floor => kernel!(|a: f32| floor(a)),
        Op::Ceil => kernel!(|a: f32| -floor(-a)),
        Op::Trunc => kernel!(|a: f32| trunc(a)),
        Op::Round => kernel!(|a: f32| round(a)),
        Op::Frac => kernel!(|a: f32| a - floor(a)),
        Op::Sqrt => kernel!(|a: f32| a.sqrt()),
        Op::Rsqrt => kernel!(|a: f32| (1.0 / f64::from(a).sqrt()) as f32),
        _ => return None,
    })
}

/// The kernels that give a NaN wherever they cannot be sure.
fn estimate(op: Op) -> Option<Kernel> {
    Some(match op {
        Op::Exp => kernel!(|a: f32| estimates::exp(a)),
        Op::Exp2 => kernel!(|a: f32| estimates::exp2(a)),
        Op::Log => kernel!(|a: f32| estimates::log(a)),
        Op::Log2 => kernel!(|a: f32| estimates::log2(a)),
        Op::Sin => kernel!(|a: f32| estimates::sin(a)),
        Op::Cos => kernel!(|a: f32| estimates::cos(a)),
        _ => return None,
    })
}

impl Arithmetic {
    /// Whether its operands are floats of which it sees only the values, so that one NaN is as good as another.
    pub fn reads_floats(self) -> bool {
        self.from == Scalar::F32 && !matches!(self.op, Op::Neg | Op::Abs)
    }

    /// Whether the NaNs and subnormals of its kernel must be put right. `is_seen` if their bits may matter.
    pub fn needs_revising(self, is_seen: bool) -> bool {
        self.reads_floats() && self.to == Scalar::F32 && (is_seen || self.is_estimated())
    }

    pub fn is_estimated(self) -> bool {
        estimate(self.op).is_some()
    }
}

/// SSE2 cannot round a vector, but a sum of this size has no room for a fraction.
#[inline(always)]
fn round(number: f32) -> f32 {
    const WHOLE: f32 = (1 << (f32::MANTISSA_DIGITS - 1)) as f32;
    if number.abs() < WHOLE { (number.abs() + WHOLE - WHOLE).copysign(number) } else { number }
}

#[inline(always)]
fn floor(number: f32) -> f32 {
    let nearest = round(number);
    nearest - if nearest > number { 1.0 } else { 0.0 }
}

#[inline(always)]
fn trunc(number: f32) -> f32 {
    floor(number.abs()).copysign(number)
}

/// The operations in which the sign matters.
fn signed(op: Op) -> Option<Kernel> {
    Some(match op {
        Op::Div => kernel!(|a, b: i32| if b == 0 { -1 } else { a.wrapping_div(b) }),
        Op::Rem => kernel!(|a, b: i32| if b == 0 { -1 } else { a.wrapping_rem(b) }),
        Op::Shr => kernel!(|a, b: i32| a.wrapping_shr(b.cast_unsigned())),
        Op::Lt => kernel!(|a, b: i32| a < b),
        Op::Le => kernel!(|a, b: i32| a <= b),
        Op::Abs => kernel!(|a: i32| a.wrapping_abs()),
        Op::Min => kernel!(|a, b: i32| a.min(b)),
        Op::Max => kernel!(|a, b: i32| a.max(b)),
        _ => return None,
    })
}

fn unsigned(op: Op) -> Option<Kernel> {
    Some(match op {
        Op::Add => kernel!(|a, b: u32| a.wrapping_add(b)),
        Op::Sub => kernel!(|a, b: u32| a.wrapping_sub(b)),
        Op::Mul => kernel!(|a, b: u32| a.wrapping_mul(b)),
        Op::Mad => kernel!(|a, b, c: u32| a.wrapping_mul(b).wrapping_add(c)),
        Op::Div => kernel!(|a, b: u32| a.checked_div(b).unwrap_or(u32::MAX)),
        Op::Rem => kernel!(|a, b: u32| a.checked_rem(b).unwrap_or(u32::MAX)),
        Op::Neg => kernel!(|a: u32| a.wrapping_neg()),
        Op::And => kernel!(|a, b: u32| a & b),
        Op::Or => kernel!(|a, b: u32| a | b),
        Op::Xor => kernel!(|a, b: u32| a ^ b),
        Op::Not => kernel!(|a: u32| !a),
        Op::Shl => kernel!(|a, b: u32| a.wrapping_shl(b)),
        Op::Shr => kernel!(|a, b: u32| a.wrapping_shr(b)),
        Op::Eq => kernel!(|a, b: u32| a == b),
        Op::Ne => kernel!(|a, b: u32| a != b),
        Op::Lt => kernel!(|a, b: u32| a < b),
        Op::Le => kernel!(|a, b: u32| a <= b),
        Op::Min => kernel!(|a, b: u32| a.min(b)),
        Op::Max => kernel!(|a, b: u32| a.max(b)),
        Op::CountBits => kernel!(|a: u32| a.count_ones()),
        _ => return None,
    })
}
