//! Mathematical functions, which apply to each component separately.

use std::f64::consts::{LOG10_2, PI};

use hilsa_base::config::HlslVersion;
use hilsa_base::{Error, error};
use hilsa_ir::{Builder, FloatClass, Op, Value};

use super::call::Call;
use super::row::Action::{Checked, Expand, Lanes, Whole};
use super::row::{Rows, function, plain, rows};
use super::signature::ScalarSet::{Any, AnyFloat, Float, Numeric, OnlyDouble};
use super::signature::*;
use super::values::{is_below, with_number};
use crate::types::Scalar;

const TERNARY: Signature = returns(T, &[X, input("y", T), input("z", T)]);
const LOGICAL: Signature =
    returns(shaped(Scalar::Bool), &[input("x", shaped(Scalar::Bool)), input("y", shaped(Scalar::Bool))]);
const FLOATS: Pattern = shaped(Scalar::Float);
const ONE: Pattern = deduced(Form::Scalar);
const SAMPLER: Pattern = Pattern::Object(ObjectPattern::AnySampler);

pub(super) const FUNCTIONS: Rows = rows![
    /// The magnitude of a number, without its sign.
    function("abs", Numeric, UNARY, Expand(abs)),
    /// The lesser of two numbers.
    function("min", Numeric, BINARY, Lanes(Op::Min)),
    /// The greater of two numbers.
    function("max", Numeric, BINARY, Lanes(Op::Max)),
    /// The nearest number to `x` in the range from `min` to `max`.
    function("clamp", Numeric, returns(T, &[X, input("min", T), input("max", T)]), Lanes(Op::Clamp)),
    /// The nearest number to `x` from 0 to 1, and 0 for a NaN.
    function("saturate", AnyFloat, UNARY, Lanes(Op::Saturate)),
    /// -1 for a negative number, 1 for a positive one, and otherwise 0.
    function("sign", Numeric, returns(shaped(Scalar::Int), &[X]), Expand(sign)),
    /// `x * y + z`, which the GPU may round once or twice.
    function("mad", Numeric, TERNARY, Lanes(Op::Mad)),
    /// `x * y + z` for doubles, rounded only once.
    function("fma", OnlyDouble, TERNARY, Lanes(Op::Fma)),
    /// The reciprocal, `1 / x`.
    function("rcp", AnyFloat, UNARY, Expand(reciprocal)),
    /// The point that is `s` of the way from `x` to `y`, with no clamping.
    function("lerp", Float, returns(T, &[X, input("y", T), input("s", T)]), Lanes(Op::Lerp)),
    /// 1 where `x` is at least `edge`, and otherwise 0.
    function("step", Float, returns(T, &[input("edge", T), X]), Lanes(Op::Step)),
    /// 0 up to `min` and 1 from `max` on, joined by a cubic curve that is flat at both ends.
    function("smoothstep", Float, returns(T, &[input("min", T), input("max", T), X]), Lanes(Op::SmoothStep)),
    /// The nearest whole number that is not greater.
    function("floor", Float, UNARY, Lanes(Op::Floor)),
    /// The nearest whole number that is not less.
    function("ceil", Float, UNARY, Lanes(Op::Ceil)),
    /// The nearest whole number towards zero.
    function("trunc", Float, UNARY, Lanes(Op::Trunc)),
    /// The nearest whole number, and the even one at a tie.
    function("round", Float, UNARY, Lanes(Op::Round)),
    /// `x - floor(x)`, which is never negative.
    function("frac", Float, UNARY, Lanes(Op::Frac)),
    /// The remainder of `x / y`, with the sign of `x`.
    function("fmod", Float, BINARY, Lanes(Op::Rem)),
    /// The fraction of a number, with its whole part as an output; both have its sign.
    function("modf", Float, returns(T, &[X, output("whole", T)]), Expand(modf)),
    /// The mantissa of a number, from one half up to one, with its power of two as an output.
    plain("frexp", returns(FLOATS, &[input("x", FLOATS), output("exponent", FLOATS)]), Expand(frexp)),
    /// `x` times two to the power of `exponent`.
    function("ldexp", Float, returns(T, &[X, input("exponent", T)]), Expand(ldexp)),
    /// The square root, which is NaN for a negative number.
    function("sqrt", Float, UNARY, Lanes(Op::Sqrt)),
    /// The reciprocal of the square root.
    function("rsqrt", Float, UNARY, Lanes(Op::Rsqrt)),
    /// `x` to the power of `y`, which is not defined for a negative `x`.
    function("pow", Float, BINARY, Expand(power)),
    /// e to the power of `x`.
    function("exp", Float, UNARY, Lanes(Op::Exp)),
    /// Two to the power of `x`.
    function("exp2", Float, UNARY, Lanes(Op::Exp2)),
    /// The natural logarithm.
    function("log", Float, UNARY, Lanes(Op::Log)),
    /// The logarithm to base two.
    function("log2", Float, UNARY, Lanes(Op::Log2)),
    /// The logarithm to base ten.
    function("log10", Float, UNARY, Expand(log10)),
    /// The sine of an angle in radians.
    function("sin", Float, UNARY, Lanes(Op::Sin)),
    /// The cosine of an angle in radians.
    function("cos", Float, UNARY, Lanes(Op::Cos)),
    /// The tangent of an angle in radians.
    function("tan", Float, UNARY, Lanes(Op::Tan)),
    /// Gives both the sine and the cosine of an angle in radians.
    function("sincos", Float, returns(VOID, &[X, output("sine", T), output("cosine", T)]), Expand(sincos)),
    /// The angle from -π/2 to π/2 whose sine is `x`.
    function("asin", Float, UNARY, Lanes(Op::Asin)),
    /// The angle from 0 to π whose cosine is `x`.
    function("acos", Float, UNARY, Lanes(Op::Acos)),
    /// The angle from -π/2 to π/2 whose tangent is `x`.
    function("atan", Float, UNARY, Lanes(Op::Atan)),
    /// The angle, from -π to π, between the x axis and the point `(x, y)`.
    function("atan2", Float, returns(T, &[input("y", T), X]), Lanes(Op::Atan2)),
    /// The hyperbolic sine.
    function("sinh", Float, UNARY, Lanes(Op::Sinh)),
    /// The hyperbolic cosine.
    function("cosh", Float, UNARY, Lanes(Op::Cosh)),
    /// The hyperbolic tangent.
    function("tanh", Float, UNARY, Lanes(Op::Tanh)),
    /// Converts an angle from radians to degrees.
    function("degrees", Float, UNARY, Expand(|b, call| with_number(b, Op::Mul, call[0], 180.0 / PI))),
    /// Converts an angle from degrees to radians.
    function("radians", Float, UNARY, Expand(|b, call| with_number(b, Op::Mul, call[0], PI / 180.0))),
    /// Whether a float is not a number.
    function("isnan", AnyFloat, TEST, Expand(|b, call| is_class(b, call[0], FloatClass::NAN))),
    /// Whether a float is infinite, of either sign.
    function("isinf", AnyFloat, TEST, Expand(|b, call| is_class(b, call[0], FloatClass::INFINITE))),
    /// Whether a float is neither infinite nor NaN.
    function("isfinite", AnyFloat, TEST, Expand(|b, call| is_class(b, call[0], FloatClass::FINITE))),
    /// Whether a float is finite, and neither zero nor denormal.
    function("isnormal", AnyFloat, TEST, Expand(|b, call| is_class(b, call[0], FloatClass::NORMAL))),
    /// Whether a float is in one of the classes that a constant mask names.
    function("__builtin_isfpclass", AnyFloat, returns(TEST.result, &[X, input("mask", INT)]), Checked(is_in_mask)),
    /// Whether both hold, for each component; both sides are always evaluated.
    plain("and", LOGICAL, Lanes(Op::And)),
    /// Whether either holds, for each component; both sides are always evaluated.
    plain("or", LOGICAL, Lanes(Op::Or)),
    /// `x` where the condition holds and `y` elsewhere; both are always evaluated.
    function("select", Any, returns(T, &[input("condition", TEST.result), X, input("y", T)]), Lanes(Op::Select)),
    plain(
        "select",
        returns(Pattern::LastArgument, &[input("condition", BOOL), input("x", SAMPLER), input("y", SAMPLER)]),
        Whole(Op::Select),
    ),
    /// The terms of Blinn-Phong lighting, as `(ambient, diffuse, specular, 1)`.
    function(
        "lit",
        Float,
        returns(deduced(Form::Vector(4)), &[input("n_dot_l", ONE), input("n_dot_h", ONE), input("exponent", ONE)]),
        Expand(lit),
    ),
    /// The greater of two unsigned integers.
    plain("__builtin_dx_umax_i32", returns(UINT, &[input("x", UINT), input("y", UINT)]), Whole(Op::Max)),
    /// The lesser of two unsigned integers.
    plain("__builtin_dx_umin_i32", returns(UINT, &[input("x", UINT), input("y", UINT)]), Whole(Op::Min)),
];

fn abs(builder: &mut Builder, call: &Call) -> Value {
    if call.result.scalar().is_unsigned() { call[0] } else { builder.apply(Op::Abs, &[call[0]]) }
}

fn sign(builder: &mut Builder, call: &Call) -> Value {
    if !builder.ty(call[0]).scalar().is_unsigned() {
        return builder.lanewise(Op::Sign, call.result, &[call[0]]);
    }
    let is_positive = builder.convert(call[0], hilsa_ir::Scalar::Bool);
    builder.convert(is_positive, call.result.scalar())
}

fn reciprocal(builder: &mut Builder, call: &Call) -> Value {
    let one = builder.number_like(call[0], 1.0);
    builder.div(one, call[0])
}

/// HLSL 2016 follows FXC, which multiplies out a small whole power, so that a negative base gives a number.
fn power(builder: &mut Builder, call: &Call) -> Value {
    let (base, ty) = (call[0], builder.ty(call[0]));
    let exponent = builder.context.as_splat(call[1]).map(|(scalar, bits)| scalar.decode(bits));
    let whole = exponent.filter(|&exponent| exponent.fract() == 0.0 && call.config.version == HlslVersion::V2016);
    let Some(exponent) = whole.filter(|&exponent| is_worth_multiplying(exponent, ty)) else {
        return builder.apply(Op::Pow, &[base, call[1]]);
    };
    let (one, mut square, mut rest) = (builder.number_like(base, 1.0), base, exponent.abs() as u32);
    let mut product = one;
    while rest != 0 {
        if rest & 1 != 0 {
            product = builder.mul(product, square);
        }
        (square, rest) = (builder.mul(square, square), rest >> 1);
    }
    if exponent < 0.0 { builder.div(one, product) } else { product }
}

/// FXC's rule: no more multiplications than the logarithm and exponential of each lane would cost.
fn is_worth_multiplying(exponent: f64, ty: hilsa_ir::Type) -> bool {
    let (magnitude, lanes) = (exponent.abs() as u32, u32::from(ty.lanes() * ty.rows().max(1)));
    let multiplications = magnitude.checked_ilog2().map_or(0, |squarings| squarings + magnitude.count_ones() - 1);
    multiplications <= 1 + if exponent < 0.0 { lanes } else { 2 * lanes }
}

fn modf(builder: &mut Builder, call: &Call) -> Value {
    let whole = builder.apply(Op::Trunc, &[call[0]]);
    builder.store(call[1], whole);
    builder.sub(call[0], whole)
}

/// The mantissa lies from one half up to one, and zero gives two zeros. Vulkan's keeps the sign; Direct3D's has none.
fn frexp(builder: &mut Builder, call: &Call) -> Value {
    const SIGN: u32 = 0x8000_0000;
    const EXPONENT: u32 = 0x7f80_0000;
    const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;
    let half = f64::from(0.5f32.to_bits());
    let bits = builder.bitcast(call[0], hilsa_ir::Scalar::I32);
    let zero = builder.number_like(call[0], 0.0);
    let is_zero = builder.eq(call[0], zero);

    let exponent = with_number(builder, Op::And, bits, EXPONENT.into());
    let exponent = with_number(builder, Op::Sub, exponent, half);
    let exponent = with_number(builder, Op::Shr, exponent, MANTISSA_BITS.into());
    let exponent = builder.convert(exponent, hilsa_ir::Scalar::F32);
    let exponent = builder.select(is_zero, zero, exponent);
    builder.store(call[1], exponent);

    let dropped = if call.config.rules.language.frexp_drops_sign { SIGN | EXPONENT } else { EXPONENT };
    let mantissa = with_number(builder, Op::And, bits, (!dropped).into());
    let mantissa = with_number(builder, Op::Or, mantissa, half);
    let mantissa = builder.bitcast(mantissa, hilsa_ir::Scalar::F32);
    builder.select(is_zero, zero, mantissa)
}

fn ldexp(builder: &mut Builder, call: &Call) -> Value {
    let scale = builder.apply(Op::Exp2, &[call[1]]);
    builder.mul(call[0], scale)
}

fn log10(builder: &mut Builder, call: &Call) -> Value {
    let log2 = builder.apply(Op::Log2, &[call[0]]);
    with_number(builder, Op::Mul, log2, LOG10_2)
}

fn sincos(builder: &mut Builder, call: &Call) -> Value {
    for (op, pointer) in [(Op::Sin, call[1]), (Op::Cos, call[2])] {
        let value = builder.apply(op, &[call[0]]);
        builder.store(pointer, value);
    }
    Value::ABSENT
}

fn is_class(builder: &mut Builder, x: Value, classes: FloatClass) -> Value {
    let x = builder.convert(x, builder.ty(x).scalar().full_precision());
    builder.test(Op::IsClass(classes), &[x])
}

fn is_in_mask(builder: &mut Builder, call: &Call) -> Result<Value, Error> {
    let mask = builder.context.as_index(call[1]).and_then(|mask| FloatClass::from_bits(mask.try_into().ok()?));
    Ok(is_class(builder, call[0], mask.ok_or_else(error::invalid_float_class_mask)?))
}

/// Gives `(ambient, diffuse, specular, 1)`, the terms of Blinn-Phong lighting.
fn lit(builder: &mut Builder, call: &Call) -> Value {
    let [zero, one] = [0.0, 1.0].map(|number| builder.number_like(call[0], number));
    let [is_unlit, faces_away] = [call[0], call[1]].map(|cosine| is_below(builder, cosine, 0.0));
    let diffuse = builder.select(is_unlit, zero, call[0]);
    let is_dull = builder.or(is_unlit, faces_away);
    let highlight = builder.apply(Op::Pow, &[call[1], call[2]]);
    let specular = builder.select(is_dull, zero, highlight);
    builder.vector(&[one, diffuse, specular, one])
}
