//! The `Process…TessFactors` functions, which clamp and round tessellation factors to suit a hull shader's partitioning.

use hilsa_base::{Error, Stage, error};
use hilsa_ir::interface::Partitioning;
use hilsa_ir::{Builder, Op, Scalar, Type, Value};

use super::call::Call;
use super::row::Action::{self, Checked};
use super::row::{Builtin, Rows, plain, rows};
use super::signature::*;
use super::values::{is_below, with_number};
use crate::types::Scalar::Float;

macro_rules! patch {
    ($edges:expr, $scale:expr, $inside:expr) => {
        returns(
            VOID,
            &[
                input("raw_edges", $edges),
                input("inside_scale", $scale),
                output("rounded_edges", $edges),
                output("rounded_inside", $inside),
                output("unrounded_inside", $inside),
            ],
        )
    };
}

const ONE: Pattern = vector(Float, 1);
const TRIANGLE: Signature = patch!(vector(Float, 3), ONE, ONE);
const QUAD: Signature = patch!(vector(Float, 4), ONE, vector(Float, 2));
const QUAD_BY_AXIS: Signature = patch!(vector(Float, 4), vector(Float, 2), vector(Float, 2));
const ISOLINE: Signature = returns(
    VOID,
    &[input("raw_detail", ONE), input("raw_density", ONE), output("detail", ONE), output("density", ONE)],
);

const AVERAGE: Action = Checked(|b, call| process_patch(b, call, Op::Add));
const GREATEST: Action = Checked(|b, call| process_patch(b, call, Op::Max));
const LEAST: Action = Checked(|b, call| process_patch(b, call, Op::Min));

const fn helper(name: &'static str, signature: Signature, action: Action) -> Builtin {
    plain(name, signature, action).only(Stage::Hull)
}

pub(super) const FUNCTIONS: Rows = rows![
    /// Rounds the detail and the density of isolines as the partitioning asks.
    helper("ProcessIsolineTessFactors", ISOLINE, Checked(process_isoline)),
    /// Rounds a triangle's edge factors, and makes its inside factor from their scaled average.
    helper("ProcessTriTessFactorsAvg", TRIANGLE, AVERAGE),
    /// Rounds a triangle's edge factors, and makes its inside factor from their scaled maximum.
    helper("ProcessTriTessFactorsMax", TRIANGLE, GREATEST),
    /// Rounds a triangle's edge factors, and makes its inside factor from their scaled minimum.
    helper("ProcessTriTessFactorsMin", TRIANGLE, LEAST),
    /// Rounds a quad's edge factors, and makes both inside factors from the scaled average of all four.
    helper("ProcessQuadTessFactorsAvg", QUAD, AVERAGE),
    /// Rounds a quad's edge factors, and makes both inside factors from the scaled maximum of all four.
    helper("ProcessQuadTessFactorsMax", QUAD, GREATEST),
    /// Rounds a quad's edge factors, and makes both inside factors from the scaled minimum of all four.
    helper("ProcessQuadTessFactorsMin", QUAD, LEAST),
    /// Rounds a quad's edge factors, and makes each inside factor from the scaled average of two opposite ones.
    helper("Process2DQuadTessFactorsAvg", QUAD_BY_AXIS, AVERAGE),
    /// Rounds a quad's edge factors, and makes each inside factor from the scaled maximum of two opposite ones.
    helper("Process2DQuadTessFactorsMax", QUAD_BY_AXIS, GREATEST),
    /// Rounds a quad's edge factors, and makes each inside factor from the scaled minimum of two opposite ones.
    helper("Process2DQuadTessFactorsMin", QUAD_BY_AXIS, LEAST),
];

/// With `fractional_odd` partitioning, the inside of a patch changes abruptly when its factor falls below this.
const SMALLEST_SMOOTH: f64 = 3.0;

fn partitioning(call: &Call) -> Result<Partitioning, Error> {
    call.partitioning.ok_or_else(|| error::tessellation_helper_outside_hull(call.name))
}

/// A NaN becomes `least`.
fn clamp(builder: &mut Builder, value: Value, least: f64, greatest: f64) -> Value {
    let raised = with_number(builder, Op::Max, value, least);
    with_number(builder, Op::Min, raised, greatest)
}

fn limit(builder: &mut Builder, partitioning: Partitioning, factors: Value) -> Value {
    match partitioning {
        Partitioning::FractionalOdd => clamp(builder, factors, 1.0, 63.0),
        Partitioning::FractionalEven => clamp(builder, factors, 2.0, 64.0),
        Partitioning::Integer | Partitioning::PowerOfTwo => clamp(builder, factors, 1.0, 64.0),
    }
}

fn round_up(builder: &mut Builder, partitioning: Partitioning, factors: Value) -> Value {
    const MANTISSA: u32 = 0x007f_ffff;
    match partitioning {
        Partitioning::FractionalOdd | Partitioning::FractionalEven => factors,
        Partitioning::Integer => builder.apply(Op::Ceil, &[factors]),
        Partitioning::PowerOfTwo => {
            let bits = builder.bitcast(factors, Scalar::U32);
            let carried = with_number(builder, Op::Add, bits, MANTISSA.into());
            let power = with_number(builder, Op::And, carried, (!MANTISSA).into());
            builder.bitcast(power, Scalar::F32)
        }
    }
}

fn store_rounded(builder: &mut Builder, partitioning: Partitioning, raw: Value, pointer: Value) {
    let limited = limit(builder, partitioning, raw);
    let rounded = round_up(builder, partitioning, limited);
    builder.store(pointer, rounded);
}

fn process_isoline(builder: &mut Builder, call: &Call) -> Result<Value, Error> {
    store_rounded(builder, partitioning(call)?, call[0], call[2]);
    store_rounded(builder, partitioning(call)?, call[1], call[3]);
    Ok(Value::ABSENT)
}

/// Divides the edges evenly among the components of `ty`, and reduces each group with `op`. `Op::Add` averages.
fn summarize(builder: &mut Builder, op: Op, edges: &[Value], ty: Type) -> Value {
    let share = edges.len() / usize::from(ty.lanes());
    builder.build(ty, |builder, axis| {
        let total = builder.reduce(op, &edges[axis as usize * share..][..share]);
        if op == Op::Add { with_number(builder, Op::Mul, total, 1.0 / share as f64) } else { total }
    })
}

/// Replaces each inside factor that is below [`SMALLEST_SMOOTH`] with `substitute`, capped at that value.
fn smooth(builder: &mut Builder, inside: Value, substitute: Value) -> Value {
    let is_small = is_below(builder, inside, SMALLEST_SMOOTH);
    let substitute = with_number(builder, Op::Min, substitute, SMALLEST_SMOOTH);
    builder.select(is_small, substitute, inside)
}

fn process_patch(builder: &mut Builder, call: &Call, summary: Op) -> Result<Value, Error> {
    let (partitioning, ty) = (partitioning(call)?, builder.ty(call[1]));
    store_rounded(builder, partitioning, call[0], call[2]);

    let edges = with_number(builder, Op::Max, call[0], 1.0);
    let edges = builder.parts(edges);
    let (unscaled, scale) = (summarize(builder, summary, &edges, ty), clamp(builder, call[1], 0.0, 1.0));
    let scaled = builder.mul(unscaled, scale);
    let mut inside = limit(builder, partitioning, scaled);
    if partitioning == Partitioning::FractionalOdd {
        let unscaled = summarize(builder, if summary == Op::Max { Op::Max } else { Op::Add }, &edges, ty);
        inside = smooth(builder, inside, unscaled);
        if ty.is_vector() {
            let axes = builder.parts(inside);
            let greater = builder.reduce(Op::Max, &axes);
            let greater = builder.splat(ty, greater);
            inside = smooth(builder, inside, greater);
        }
    }
    if ty.is_scalar() {
        inside = builder.splat(builder.pointee(call[4]), inside);
    }
    let rounded = round_up(builder, partitioning, inside);
    builder.store(call[3], rounded);
    builder.store(call[4], inside);
    Ok(Value::ABSENT)
}
