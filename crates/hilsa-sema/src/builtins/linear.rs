//! Functions of whole vectors and matrices.

use hilsa_base::config::Target;
use hilsa_ir::{Builder, Op, Scalar, Type, Value, Values};

use super::emit::{Call, reduce};
use super::row::Action::{Checked, Expand, Whole};
use super::row::{Builtin, function};
use super::signature::Family::{Any, Float, Numeric};
use super::signature::*;

const ONE: Pattern = chosen(Form::Scalar);
const VECTOR: Pattern = chosen(Form::SharedVector);
const THREE: Pattern = chosen(Form::Vector(3));
const FOUR: Pattern = chosen(Form::Vector(4));
const FACTOR: Pattern = chosen(Form::Product);
const INCIDENT: Slot = input("incident", VECTOR);
const NORMAL: Slot = input("normal", VECTOR);
const MEASURE_OF_TWO: Signature = returns(ONE, &[input("x", VECTOR), input("y", VECTOR)]);

pub(super) const FUNCTIONS: &[Builtin] = &[
    function("mul", Numeric, returns(FACTOR, &[input("x", FACTOR), input("y", FACTOR)]), Expand(multiply)),
    function("dot", Numeric, MEASURE_OF_TWO, Checked(checked_dot)),
    function("cross", Float, returns(THREE, &[input("x", THREE), input("y", THREE)]), Whole(Op::Cross)),
    function("length", Float, returns(ONE, &[input("x", VECTOR)]), Expand(length)),
    function("distance", Float, MEASURE_OF_TWO, Expand(distance)),
    function("normalize", Float, returns(VECTOR, &[input("x", VECTOR)]), Whole(Op::Normalize)),
    function("reflect", Float, returns(VECTOR, &[INCIDENT, NORMAL]), Whole(Op::Reflect)),
    function("refract", Float, returns(VECTOR, &[INCIDENT, NORMAL, input("ratio", ONE)]), Whole(Op::Refract)),
    function(
        "faceforward",
        Float,
        returns(VECTOR, &[NORMAL, INCIDENT, input("reference", VECTOR)]),
        Whole(Op::FaceForward),
    ),
    function("dst", Numeric, returns(FOUR, &[input("x", FOUR), input("y", FOUR)]), Expand(distance_vector)),
    function("any", Any, returns(BOOL, &[X]), Expand(|b, call| any(b, call[0]))),
    function("all", Any, returns(BOOL, &[X]), Expand(|b, call| quantify(b, Op::All, Op::And, call[0]))),
    function(
        "transpose",
        Any,
        returns(chosen(Form::Transposed), &[input("x", chosen(Form::SharedMatrix))]),
        Expand(|b, call| transpose(b, call[0])),
    ),
    function("determinant", Float, returns(ONE, &[input("x", chosen(Form::Square))]), Expand(determinant)),
];

fn multiply(builder: &mut Builder, call: &Call) -> Value {
    let (left, right, result) = (call[0], call[1], call.result);
    let (left_type, right_type) = (builder.ty(left), builder.ty(right));
    let is_native = |ty: Type| ty.is_native_matrix() || !ty.is_matrix();
    match (left_type.is_matrix(), right_type.is_matrix()) {
        (true, _) | (_, true) if is_native(left_type) && is_native(right_type) => {
            builder.emit(Op::MatrixProduct, result, &[left, right])
        }
        _ if left_type.is_scalar() && right_type == result => scale(builder, right, left),
        _ if right_type.is_scalar() && left_type == result => scale(builder, left, right),
        (false, false) => dot(builder, left, right),
        (false, true) => combine_rows(builder, left, right),
        (true, is_by_matrix) => builder.build(result, |builder, row| {
            let row = builder.extract(left, row);
            if is_by_matrix { combine_rows(builder, row, right) } else { dot(builder, row, right) }
        }),
    }
}

fn scale(builder: &mut Builder, value: Value, factor: Value) -> Value {
    let factor = builder.splat(builder.ty(value), factor);
    builder.mul(value, factor)
}

/// The sum of the rows of a matrix, or of the lanes of a vector, each times its weight.
fn combine_rows(builder: &mut Builder, weights: Value, rows: Value) -> Value {
    let (weights, rows) = (builder.parts(weights), builder.parts(rows));
    let first = scale(builder, rows[0], weights[0]);
    weights.into_iter().zip(rows).skip(1).fold(first, |sum, (weight, row)| {
        let weight = builder.splat(builder.ty(row), weight);
        builder.apply(Op::Mad, &[weight, row, sum])
    })
}

fn dot(builder: &mut Builder, left: Value, right: Value) -> Value {
    match builder.ty(left) {
        ty if ty.is_scalar() || ty.scalar() == Scalar::F64 => combine_rows(builder, left, right),
        ty => builder.emit(Op::Dot, Type::of(ty.scalar()), &[left, right]),
    }
}

fn checked_dot(builder: &mut Builder, call: &Call) -> Result<Value, String> {
    if call.result == Type::F64 && builder.ty(call[0]).is_vector() && call.config.target == Target::Dxil {
        return Err("has no form for vectors of double in DXIL; 'mul' gives the same sum".to_owned());
    }
    Ok(dot(builder, call[0], call[1]))
}

fn length(builder: &mut Builder, call: &Call) -> Value {
    let op = if builder.ty(call[0]).is_scalar() { Op::Abs } else { Op::Length };
    builder.emit(op, call.result, &[call[0]])
}

fn distance(builder: &mut Builder, call: &Call) -> Value {
    if builder.ty(call[0]).is_vector() {
        return builder.emit(Op::Distance, call.result, &[call[0], call[1]]);
    }
    let difference = builder.sub(call[0], call[1]);
    builder.apply(Op::Abs, &[difference])
}

fn distance_vector(builder: &mut Builder, call: &Call) -> Value {
    let (left, right) = (builder.parts(call[0]), builder.parts(call[1]));
    let one = builder.number_like(left[0], 1.0);
    let product = builder.mul(left[1], right[1]);
    builder.vector(&[one, product, left[2], right[3]])
}

/// Whether any element of a scalar, vector or matrix is not zero.
pub(super) fn any(builder: &mut Builder, value: Value) -> Value {
    quantify(builder, Op::Any, Op::Or, value)
}

fn quantify(builder: &mut Builder, across_lanes: Op, across_rows: Op, value: Value) -> Value {
    let mut truths = builder.convert(value, Scalar::Bool);
    if builder.ty(truths).is_matrix() {
        let rows: Values = builder.parts(truths);
        truths = reduce(builder, across_rows, &rows);
    }
    if builder.ty(truths).is_scalar() { truths } else { builder.emit(across_lanes, Type::BOOL, &[truths]) }
}

pub(super) fn transpose(builder: &mut Builder, matrix: Value) -> Value {
    let ty = builder.ty(matrix);
    let transposed = Type::matrix(ty.scalar(), ty.lanes(), ty.rows());
    if ty.is_native_matrix() {
        return builder.emit(Op::Transpose, transposed, &[matrix]);
    }
    let rows = builder.parts(matrix);
    builder.build(transposed, |builder, column| {
        let lanes: Values = rows.iter().map(|&row| builder.extract(row, column)).collect();
        builder.vector(&lanes)
    })
}

fn determinant(builder: &mut Builder, call: &Call) -> Value {
    let op = if builder.ty(call[0]).is_native_matrix() { Op::Determinant } else { Op::Extract(0) };
    builder.emit(op, call.result, &[call[0]])
}
