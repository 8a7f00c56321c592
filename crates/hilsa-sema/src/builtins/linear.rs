//! Functions of whole vectors and matrices.

use hilsa_base::{Error, error};
use hilsa_ir::expand::expand;
use hilsa_ir::{Builder, Op, Scalar, Type, Value, Values};

use super::call::Call;
use super::row::Action::{Checked, Expand, Whole};
use super::row::{Rows, function, rows};
use super::signature::ScalarSet::{Any, Float, Numeric};
use super::signature::*;

const ONE: Pattern = deduced(Form::Scalar);
const VECTOR: Pattern = deduced(Form::SharedVector);
const THREE: Pattern = deduced(Form::Vector(3));
const FOUR: Pattern = deduced(Form::Vector(4));
const FACTOR: Pattern = deduced(Form::Product);
const INCIDENT: Slot = input("incident", VECTOR);
const NORMAL: Slot = input("normal", VECTOR);
const REFERENCE: Slot = input("reference", VECTOR);
const TRANSPOSE: Signature = returns(deduced(Form::Transposed), &[input("x", deduced(Form::SharedMatrix))]);
const DETERMINANT: Signature = returns(ONE, &[input("x", deduced(Form::Square))]);
const SCALAR_OF_TWO: Signature = returns(ONE, &[input("x", VECTOR), input("y", VECTOR)]);

pub(super) const FUNCTIONS: Rows = rows![
    /// The product of linear algebra, in which a vector is a row on the left and a column on the right.
    function("mul", Numeric, returns(FACTOR, &[input("x", FACTOR), input("y", FACTOR)]), Expand(multiply)),
    /// The sum of the products of two vectors' components.
    function("dot", Numeric, SCALAR_OF_TWO, Checked(checked_dot)),
    /// The vector at right angles to two others, as long as the area that they span.
    function("cross", Float, returns(THREE, &[input("x", THREE), input("y", THREE)]), Whole(Op::Cross)),
    /// The Euclidean length of a vector.
    function("length", Float, returns(ONE, &[input("x", VECTOR)]), Expand(|b, call| whole(b, call, Op::Length))),
    /// The Euclidean distance between two points.
    function("distance", Float, SCALAR_OF_TWO, Expand(|b, call| whole(b, call, Op::Distance))),
    /// The vector of length one in the same direction, which a zero vector does not have.
    function("normalize", Float, returns(VECTOR, &[input("x", VECTOR)]), Whole(Op::Normalize)),
    /// The direction in which an incident ray leaves a mirror with a unit normal.
    function("reflect", Float, returns(VECTOR, &[INCIDENT, NORMAL]), Whole(Op::Reflect)),
    /// The direction of a ray through a surface, given the ratio of refractive indices; zero if all is reflected.
    function("refract", Float, returns(VECTOR, &[INCIDENT, NORMAL, input("ratio", ONE)]), Whole(Op::Refract)),
    /// The normal if the incident ray points against the reference, and otherwise its opposite.
    function("faceforward", Float, returns(VECTOR, &[NORMAL, INCIDENT, REFERENCE]), Whole(Op::FaceForward)),
    /// The distance vector of fixed-function lighting: `(1, x.y * y.y, x.z, y.w)`.
    function("dst", Numeric, returns(FOUR, &[input("x", FOUR), input("y", FOUR)]), Expand(distance_vector)),
    /// Whether any component is nonzero.
    function("any", Any, returns(BOOL, &[X]), Expand(|b, call| any(b, call[0]))),
    /// Whether every component is nonzero.
    function("all", Any, returns(BOOL, &[X]), Expand(|b, call| reduce_booleans(b, Op::All, Op::And, call[0]))),
    /// The matrix whose rows are this one's columns.
    function("transpose", Any, TRANSPOSE, Expand(|b, call| whole(b, call, Op::Transpose))),
    /// The determinant of a square matrix.
    function("determinant", Float, DETERMINANT, Expand(|b, call| whole(b, call, Op::Determinant))),
];

fn whole(builder: &mut Builder, call: &Call, op: Op) -> Value {
    apply_whole(builder, op, call.result, &call.arguments[..call.slots.len()])
}

/// Emits `op` as one instruction if the IR allows it for these types, and otherwise expands it into simpler ones.
fn apply_whole(builder: &mut Builder, op: Op, ty: Type, operands: &[Value]) -> Value {
    let types = || operands.iter().map(|&operand| builder.ty(operand));
    let is_native = match op {
        Op::Dot => types().all(|ty| ty.is_vector() && ty.scalar() != Scalar::F64),
        Op::Length | Op::Distance => types().all(Type::is_vector),
        _ => types().any(Type::is_matrix) && types().all(|ty| ty.is_native_matrix() || !ty.is_matrix()),
    };
    let expansion = if is_native { None } else { expand(builder, op, ty, operands) };
    expansion.unwrap_or_else(|| builder.emit(op, ty, operands))
}

fn multiply(builder: &mut Builder, call: &Call) -> Value {
    let mut factors = [call[0], call[1]];
    let types = factors.map(|factor| builder.ty(factor));
    if types.iter().all(|ty| ty.is_vector()) {
        return apply_whole(builder, Op::Dot, call.result, &factors);
    }
    // The IR has no vectors of length one, so such a factor is a scalar. The other factor is then a matrix with one row
    // or column, and the product is that row or column scaled.
    if !call.result.is_matrix()
        && types.iter().any(|ty| ty.is_scalar())
        && let Some(matrix) = types.iter().position(|ty| ty.is_matrix())
    {
        let components = builder.leaves(factors[matrix]);
        factors[matrix] = builder.vector(&components);
    }
    apply_whole(builder, Op::MatrixProduct, call.result, &factors)
}

fn checked_dot(builder: &mut Builder, call: &Call) -> Result<Value, Error> {
    if call.result == Type::F64 && builder.ty(call[0]).is_vector() && call.config.rules.language.lacks_double_dot {
        return Err(error::double_dot());
    }
    Ok(whole(builder, call, Op::Dot))
}

fn distance_vector(builder: &mut Builder, call: &Call) -> Value {
    let (left, right) = (builder.parts(call[0]), builder.parts(call[1]));
    let one = builder.number_like(left[0], 1.0);
    let product = builder.mul(left[1], right[1]);
    builder.vector(&[one, product, left[2], right[3]])
}

/// Whether any element of a scalar, vector or matrix is not zero.
pub(super) fn any(builder: &mut Builder, value: Value) -> Value {
    reduce_booleans(builder, Op::Any, Op::Or, value)
}

fn reduce_booleans(builder: &mut Builder, across_lanes: Op, across_rows: Op, value: Value) -> Value {
    let mut truths = builder.convert(value, Scalar::Bool);
    if builder.ty(truths).is_matrix() {
        let rows: Values = builder.parts(truths);
        truths = builder.reduce(across_rows, &rows);
    }
    if builder.ty(truths).is_scalar() { truths } else { builder.emit(across_lanes, Type::BOOL, &[truths]) }
}
