//! Transcendental functions of a `float`, with no branch and no table, so that they can be computed a vector at a time.
//!
//! Each is a Taylor series in `f64`. Where its error could change the rounding to `f32`, or the argument is out of its
//! range, it gives a NaN, and the evaluator is asked instead. So the bits are always the evaluator's. This is Ziv's method,
//! from "Fast evaluation of elementary mathematical functions with correctly rounded last bit" (1991).

use std::f64::consts::{FRAC_1_PI, FRAC_1_SQRT_2, LN_2, LOG2_E};

/// A bound on the relative error of each series.
const ERROR: f64 = 1.0 / (1u64 << 38) as f64;
/// A sum with this has no room for a fraction, and has the nearest integer in its low bits.
const WHOLE: f64 = (3u64 << 51) as f64;
const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;

#[inline(always)]
fn rounded(estimate: f64, is_in_range: bool) -> f32 {
    let (low, high) = ((estimate * (1.0 - ERROR)) as f32, (estimate * (1.0 + ERROR)) as f32);
    if is_in_range & (low == high) { low } else { f32::NAN }
}

/// The sum of the first `N` terms. `ratio` gives each coefficient over the one before it, and the first is one.
#[inline(always)]
fn series<const N: usize>(x: f64, ratio: impl Fn(f64) -> f64) -> f64 {
    let mut coefficients = [1.0; N];
    for term in 1..N {
        coefficients[term] = coefficients[term - 1] * ratio(term as f64);
    }
    let mut sum = coefficients[N - 1];
    for term in (0..N - 1).rev() {
        sum = sum * x + coefficients[term];
    }
    sum
}

#[inline(always)]
fn power_of_two(exponent: f64) -> f32 {
    let shifted = exponent + WHOLE;
    let scale = f64::from_bits(1f64.to_bits().wrapping_add(shifted.to_bits() << FRACTION_BITS));
    rounded(scale * series::<11>(exponent - (shifted - WHOLE), |n| LN_2 / n), true)
}

#[inline(always)]
pub fn exp2(x: f32) -> f32 {
    power_of_two(within(x, 256.0).into())
}

#[inline(always)]
pub fn exp(x: f32) -> f32 {
    power_of_two(f64::from(within(x, 128.0)) * LOG2_E)
}

/// A NaN stays one.
#[inline(always)]
fn within(x: f32, limit: f32) -> f32 {
    let raised = if x < -limit { -limit } else { x };
    if raised > limit { limit } else { raised }
}

/// The logarithm to base two, times a factor.
#[inline(always)]
fn logarithm(x: f32, factor: f64) -> f32 {
    // With a fraction within a factor of √2 of one, the two parts of the sum cannot cancel.
    let (shift, least) = (f32::MANTISSA_DIGITS - 1, (FRAC_1_SQRT_2 as f32).to_bits());
    let exponent = x.to_bits().wrapping_sub(least).cast_signed() >> shift;
    let fraction = f64::from(f32::from_bits(x.to_bits().wrapping_sub(exponent.cast_unsigned() << shift)));
    let ratio = (fraction - 1.0) / (fraction + 1.0);
    let atanh = ratio * series::<8>(ratio * ratio, |n| (2.0 * n - 1.0) / (2.0 * n + 1.0));
    let result =
        rounded((f64::from(exponent) + 2.0 * LOG2_E * atanh) * factor, (f32::MIN_POSITIVE..=f32::MAX).contains(&x));
    if x == 0.0 { f32::NEG_INFINITY } else { result }
}

#[inline(always)]
pub fn log2(x: f32) -> f32 {
    logarithm(x, 1.0)
}

#[inline(always)]
pub fn log(x: f32) -> f32 {
    logarithm(x, LN_2)
}

/// The sine of x plus so many half turns.
#[inline(always)]
fn sine(x: f32, phase: f64) -> f32 {
    // The first part of π has 31 bits, so that its product with the count of half turns is exact.
    const PI: [f64; 2] = [1686629713.0 / (1 << 29) as f64, 1.2154201013012384e-10];
    let shifted = f64::from(x) * FRAC_1_PI + phase + WHOLE;
    let half_turns = shifted - WHOLE - phase;
    let angle = f64::from(x) - half_turns * PI[0] - half_turns * PI[1];
    let sine = angle * series::<9>(angle * angle, |n| -1.0 / (2.0 * n * (2.0 * n + 1.0)));
    rounded(f64::from_bits(sine.to_bits() ^ shifted.to_bits() << 63), x.abs() < (1 << 20) as f32)
}

#[inline(always)]
pub fn sin(x: f32) -> f32 {
    sine(x, 0.0)
}

#[inline(always)]
pub fn cos(x: f32) -> f32 {
    sine(x, 0.5)
}
