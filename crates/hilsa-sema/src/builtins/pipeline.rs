//! Intrinsics that deal with the graphics pipeline: derivatives, interpolation, `clip`, mesh outputs and streams.

use hilsa_base::{Error, Stage, error};
use hilsa_ir::Axis::{X as AcrossX, Y as AcrossY};
use hilsa_ir::{Axis, Builder, GlobalKind, Granularity, InterpolateAt, Op, Root, Type, Value};

use super::call::Call;
use super::linear::any;
use super::receivers::Receiver;
use super::row::Action::{self, Checked, Expand, Lanes, Whole};
use super::row::{Builtin, Rows, Special, function, plain, rows};
use super::signature::ScalarSet::{Any, Float, Numeric};
use super::signature::*;
use super::values::{is_below, spill};
use crate::types::Scalar;

const fn derivative(name: &'static str, axis: Axis, granularity: Granularity) -> Builtin {
    function(name, Float, UNARY, Lanes(Op::Derivative(axis, granularity))).with_derivatives()
}

const fn evaluation(name: &'static str, slots: &'static [Slot], action: Action) -> Builtin {
    function(name, Numeric, returns(T, slots), action).only(Stage::Pixel)
}

const fn interpolate(at: InterpolateAt) -> Action {
    Lanes(Op::Interpolate(at))
}

const ATTRIBUTE: Slot = input("attribute", T);
const OFFSET: Slot = input("offset", vector(Scalar::Int, 2));
const VERTEX: Slot = input("vertex", UINT);
const OUTPUT_COUNTS: Signature = returns(VOID, &[input("vertices", UINT), input("primitives", UINT)]);
const DISPATCH: Signature =
    returns(VOID, &[input("x", UINT), input("y", UINT), input("z", UINT), input("payload", Pattern::Struct)]);
const PRINT: Signature = returns(VOID, &[input("format", Pattern::String), input("values", Pattern::Rest).optional()]);
const UNSUPPORTED: Action = Checked(|_, call| Err(error::unsupported_intrinsic(call.name)));

pub(super) const FUNCTIONS: Rows = rows![
    /// How much a value changes from one pixel to the next on its right.
    derivative("ddx", AcrossX, Granularity::Any),
    /// How much a value changes from one pixel to the next below it.
    derivative("ddy", AcrossY, Granularity::Any),
    /// The horizontal change of a value, which may be measured once for a whole quad.
    derivative("ddx_coarse", AcrossX, Granularity::Coarse),
    /// The vertical change of a value, which may be measured once for a whole quad.
    derivative("ddy_coarse", AcrossY, Granularity::Coarse),
    /// The horizontal change of a value, measured in this pixel's own row of its quad.
    derivative("ddx_fine", AcrossX, Granularity::Fine),
    /// The vertical change of a value, measured in this pixel's own column of its quad.
    derivative("ddy_fine", AcrossY, Granularity::Fine),
    /// `abs(ddx(x)) + abs(ddy(x))`: about how much a value changes across one pixel.
    function("fwidth", Float, UNARY, Expand(filter_width)).with_derivatives(),
    /// Discards the pixel if any component is negative.
    plain("clip", returns(VOID, &[input("x", shaped(Scalar::Float))]), Expand(clip)).only(Stage::Pixel),
    /// Whether this pixel runs only to give its neighbours their derivatives.
    plain("IsHelperLane", returns(BOOL, &[]), Whole(Op::IsHelperLane)),
    /// Interpolates an input at a point within the covered part of the pixel.
    evaluation("EvaluateAttributeCentroid", &[ATTRIBUTE], Expand(evaluate_at_centroid)),
    /// Interpolates an input at one of the pixel's samples.
    evaluation("EvaluateAttributeAtSample", &[ATTRIBUTE, input("sample", UINT)], interpolate(InterpolateAt::Sample)),
    /// Interpolates an input at an offset from the pixel's centre, in sixteenths of a pixel.
    evaluation("EvaluateAttributeSnapped", &[ATTRIBUTE, OFFSET], interpolate(InterpolateAt::Offset)),
    /// The value that a `nointerpolation` input has at one vertex of the primitive.
    function("GetAttributeAtVertex", Any, returns(T, &[ATTRIBUTE, VERTEX]), interpolate(InterpolateAt::Vertex))
        .only(Stage::Pixel)
        .since(1),
    /// How many samples each pixel of the render target has.
    plain(
        "GetRenderTargetSampleCount",
        returns(UINT, &[]),
        Checked(|b, call| query_render_target(b, call, Op::SampleCount, &[Value::ABSENT])),
    )
    .only(Stage::Pixel),
    /// Where one sample of the render target lies, from the pixel's centre.
    plain(
        "GetRenderTargetSamplePosition",
        returns(vector(Scalar::Float, 2), &[input("sample", INT)]),
        Checked(|b, call| query_render_target(b, call, Op::SamplePosition, &[Value::ABSENT, call[0]])),
    )
    .only(Stage::Pixel),
    /// Marks an index into an array of resources as one that may differ between the lanes of a wave.
    function("NonUniformResourceIndex", Any, returns(T, &[input("index", T)]), Lanes(Op::NonUniform)),
    /// Whether the access that gave a status touched only mapped tiles.
    plain("CheckAccessFullyMapped", returns(BOOL, &[input("status", UNSIGNED)]), Whole(Op::IsMapped)),
    /// Says how many vertices and primitives the group makes, before any is written.
    plain("SetMeshOutputCounts", OUTPUT_COUNTS, Whole(Op::SetMeshOutputCounts)).only(Stage::Mesh).since(5),
    /// Launches groups of the mesh shader, and gives them a payload.
    plain("DispatchMesh", DISPATCH, Expand(dispatch_mesh)).only(Stage::Amplification).since(5),
    /// Prints formatted text, on the targets that can.
    plain("printf", PRINT, Action::Special(Special::Print)),
    /// Ended a draw in FXC's debugger, and is not supported.
    plain("abort", COMMAND, UNSUPPORTED),
    /// Marked a line in FXC's listings, and is not supported.
    plain("source_mark", COMMAND, UNSUPPORTED),
];

const fn stream_method(name: &'static str, signature: Signature, special: Special) -> Builtin {
    plain(name, signature, Action::Special(special)).on(Receiver::Stream).only(Stage::Geometry)
}

pub(super) const METHODS: Rows = rows![
    /// Adds a vertex to the strip that the geometry shader is making.
    stream_method("Append", returns(VOID, &[input("vertex", Pattern::Contents)]), Special::StreamAppend),
    /// Ends the strip, so that the next vertex starts another.
    stream_method("RestartStrip", COMMAND, Special::StreamRestart),
];

fn evaluate_at_centroid(builder: &mut Builder, call: &Call) -> Value {
    builder.apply(Op::Interpolate(InterpolateAt::Centroid), &[call[0], Value::ABSENT])
}

fn filter_width(builder: &mut Builder, call: &Call) -> Value {
    let [across, down] = [AcrossX, AcrossY].map(|axis| {
        let change = builder.apply(Op::Derivative(axis, Granularity::Any), &[call[0]]);
        builder.apply(Op::Abs, &[change])
    });
    builder.add(across, down)
}

fn query_render_target(builder: &mut Builder, call: &Call, op: Op, operands: &[Value]) -> Result<Value, Error> {
    if call.config.rules.language.lacks_render_target_queries {
        return Err(error::render_target_query(call.name));
    }
    Ok(builder.emit(op, call.result, operands))
}

fn clip(builder: &mut Builder, call: &Call) -> Value {
    let negative = is_below(builder, call[0], 0.0);
    let condition = any(builder, negative);
    builder.emit(Op::Discard, Type::VOID, &[condition])
}

/// A `groupshared` payload is passed by its own address, not as a copy, since the whole group fills it together.
fn dispatch_mesh(builder: &mut Builder, call: &Call) -> Value {
    let is_shared = |pointer| match builder.body().root(builder.context, pointer) {
        Root::Global(global) => matches!(builder.context.globals[global].kind, GlobalKind::GroupShared),
        _ => false,
    };
    let payload = match builder.definition(call[3]) {
        Some((Op::Load, &[pointer])) if is_shared(pointer) => pointer,
        _ => spill(builder, call[3]),
    };
    builder.emit(Op::DispatchMesh, Type::VOID, &[call[0], call[1], call[2], payload])
}
