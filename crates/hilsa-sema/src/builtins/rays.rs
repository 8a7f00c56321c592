//! The intrinsics of ray-tracing pipelines, and the methods of `RayQuery`.
//!
//! <https://microsoft.github.io/DirectX-Specs/d3d/Raytracing.html#hlsl>

use hilsa_base::Stage::{AnyHit, Callable, ClosestHit, Intersection, Miss, RayGeneration};
use hilsa_base::Stages;
use hilsa_ir::Hit::{Candidate, Committed};
use hilsa_ir::RayValue::{self, *};
use hilsa_ir::{Builder, Hit, Op, Type, Value, Values};

use super::call::Call;
use super::receivers::Receiver;
use super::row::Action::{self, Expand, Whole};
use super::row::{Builtin, Rows, plain, rows};
use super::signature::{
    BOOL, COMMAND, Element, FLOAT, Form, ObjectPattern, Passing, Pattern, Signature, Slot, UINT, VOID, input, returns,
    vector,
};
use super::values::spill;
use crate::types::Scalar;

const WITH_HIT: Stages = Stages::of(&[Intersection, AnyHit, ClosestHit]);
const WITH_RAY: Stages = WITH_HIT.union(Stages::of(&[Miss]));
/// The stages that can trace a ray.
pub const TRACING: Stages = Stages::of(&[RayGeneration, ClosestHit, Miss]);
const CALLING: Stages = TRACING.union(Stages::of(&[Callable]));

const SCENE: Slot = input("scene", Pattern::Object(ObjectPattern::AccelerationStructure));
pub(super) const FLAGS: Slot = input("flags", UINT);
const MASK: Slot = input("mask", UINT);
pub(super) const RAY: Slot = input("ray", Pattern::RayDesc);
pub(super) const PAYLOAD: Slot = input("payload", Pattern::Struct).passed(Passing::InOut);
const GROUP_OFFSET: Slot = input("hit_group_offset", UINT);
const GROUP_STRIDE: Slot = input("hit_group_stride", UINT);
pub(super) const MISS_INDEX: Slot = input("miss_index", UINT);
pub(super) const TRACE: Signature =
    returns(VOID, &[SCENE, FLAGS, MASK, GROUP_OFFSET, GROUP_STRIDE, MISS_INDEX, RAY, PAYLOAD]);
const REPORT: Signature =
    returns(BOOL, &[input("t", FLOAT), input("kind", UINT), input("attributes", Pattern::Struct)]);
pub(super) const TRANSPOSED: Signature =
    returns(Pattern::Numeric(Element::Fixed(Scalar::Float), Form::Matrix(4, 3)), &[]);

pub(super) const fn getter(value: RayValue) -> Signature {
    let result = match value {
        DispatchIndex | DispatchDimensions => vector(Scalar::Uint, 3),
        WorldOrigin | WorldDirection | ObjectOrigin | ObjectDirection => vector(Scalar::Float, 3),
        TMin | T => FLOAT,
        ObjectToWorld | WorldToObject => Pattern::Numeric(Element::Fixed(Scalar::Float), Form::Matrix(3, 4)),
        Barycentrics => vector(Scalar::Float, 2),
        FrontFace | ProceduralNonOpaque => BOOL,
        _ => UINT,
    };
    returns(result, &[])
}

const fn pipeline(name: &'static str, stages: Stages, signature: Signature, action: Action) -> Builtin {
    plain(name, signature, action).within(stages).since(3)
}

const fn system_value(name: &'static str, stages: Stages, value: RayValue) -> Builtin {
    pipeline(name, stages, getter(value), Whole(Op::RayValue(value)))
}

pub(super) const FUNCTIONS: Rows = rows![
    /// Sends a ray through a scene, and runs the shaders of what it meets with a payload.
    pipeline("TraceRay", TRACING, TRACE, Expand(|b, call| with_ray(b, call, Op::TraceRay))),
    /// Runs the callable shader at an index of its table.
    pipeline("CallShader", CALLING, returns(VOID, &[input("index", UINT), PAYLOAD]), Whole(Op::CallShader)),
    /// Offers a hit at a distance along the ray, and tells whether it was accepted.
    pipeline("ReportHit", Stages::of(&[Intersection]), REPORT, Expand(report_hit)),
    /// Rejects this hit and ends the any-hit shader, while the search goes on.
    pipeline("IgnoreHit", Stages::of(&[AnyHit]), COMMAND, Whole(Op::IgnoreHit)),
    /// Takes this hit as the closest, and ends both the any-hit shader and the search.
    pipeline("AcceptHitAndEndSearch", Stages::of(&[AnyHit]), COMMAND, Whole(Op::AcceptHitAndEndSearch)),
    /// The position of this thread in the dispatch.
    system_value("DispatchRaysIndex", Stages::RAY_TRACING, DispatchIndex),
    /// The width, height and depth of the dispatch.
    system_value("DispatchRaysDimensions", Stages::RAY_TRACING, DispatchDimensions),
    /// The ray's origin in world space.
    system_value("WorldRayOrigin", WITH_RAY, WorldOrigin),
    /// The ray's direction in world space.
    system_value("WorldRayDirection", WITH_RAY, WorldDirection),
    /// The distance along the ray at which it starts.
    system_value("RayTMin", WITH_RAY, TMin),
    /// The distance along the ray of the hit at hand, or else of its present end.
    system_value("RayTCurrent", WITH_RAY, T),
    /// The flags that the ray was traced with.
    system_value("RayFlags", WITH_RAY, Flags),
    /// The ray's origin in the space of the instance.
    system_value("ObjectRayOrigin", WITH_HIT, ObjectOrigin),
    /// The ray's direction in the space of the instance.
    system_value("ObjectRayDirection", WITH_HIT, ObjectDirection),
    /// The position of the instance in the top-level acceleration structure.
    system_value("InstanceIndex", WITH_HIT, InstanceIndex),
    /// The number that the application gave the instance.
    system_value("InstanceID", WITH_HIT, InstanceId),
    /// The position of the geometry in its bottom-level acceleration structure.
    system_value("GeometryIndex", WITH_HIT, GeometryIndex).since(5),
    /// The position of the primitive in its geometry.
    system_value("PrimitiveIndex", WITH_HIT, PrimitiveIndex),
    /// The side of the triangle that was hit, or the kind that the intersection shader reported.
    system_value("HitKind", WITH_HIT, HitKind),
    /// The same as `ObjectToWorld3x4`.
    system_value("ObjectToWorld", WITH_HIT, ObjectToWorld),
    /// The transform from the instance's space to world space, for column vectors.
    system_value("ObjectToWorld3x4", WITH_HIT, ObjectToWorld),
    /// The same as `WorldToObject3x4`.
    system_value("WorldToObject", WITH_HIT, WorldToObject),
    /// The transform from world space to the instance's space, for column vectors.
    system_value("WorldToObject3x4", WITH_HIT, WorldToObject),
    /// The transform from the instance's space to world space, for row vectors.
    pipeline("ObjectToWorld4x3", WITH_HIT, TRANSPOSED, Expand(|b, _| transposed(b, Op::RayValue(ObjectToWorld), &[]))),
    /// The transform from world space to the instance's space, for row vectors.
    pipeline("WorldToObject4x3", WITH_HIT, TRANSPOSED, Expand(|b, _| transposed(b, Op::RayValue(WorldToObject), &[]))),
];

const fn query(name: &'static str, signature: Signature, action: Action) -> Builtin {
    plain(name, signature, action).on(Receiver::RayQuery).since(5)
}

const fn query_value(name: &'static str, hit: Hit, value: RayValue) -> Builtin {
    query(name, getter(value), Whole(Op::QueryValue(value, hit)))
}

macro_rules! query_transposed {
    ($name:literal, $hit:ident, $value:ident) => {
        query($name, TRANSPOSED, Expand(|b, call| transposed(b, Op::QueryValue($value, $hit), &[call.object])))
    };
}

pub(super) const METHODS: Rows = rows![
    /// Starts a search along a ray, which `Proceed` carries out.
    query(
        "TraceRayInline",
        returns(VOID, &[SCENE, FLAGS, MASK, RAY]),
        Expand(|b, call| with_ray(b, call, Op::QueryTrace)),
    ),
    /// Searches on, and tells whether it has stopped at a candidate that the shader must judge.
    query("Proceed", returns(BOOL, &[]), Whole(Op::QueryProceed)),
    /// Ends the search, and keeps the hit that is committed so far.
    query("Abort", COMMAND, Whole(Op::QueryAbort)),
    /// Accepts the candidate triangle as the closest hit so far.
    query("CommitNonOpaqueTriangleHit", COMMAND, Whole(Op::QueryCommitTriangle)),
    /// Accepts the candidate procedural primitive as hit at a distance along the ray.
    query("CommitProceduralPrimitiveHit", returns(VOID, &[input("t", FLOAT)]), Whole(Op::QueryCommitProcedural)),
    /// The flags of the search: the template's and the call's together.
    query_value("RayFlags", Candidate, Flags),
    /// The distance along the ray at which it starts.
    query_value("RayTMin", Candidate, TMin),
    /// The ray's origin in world space.
    query_value("WorldRayOrigin", Candidate, WorldOrigin),
    /// The ray's direction in world space.
    query_value("WorldRayDirection", Candidate, WorldDirection),
    /// Whether the candidate is a triangle that is not opaque, or a procedural primitive.
    query_value("CandidateType", Candidate, Status),
    /// Whether the candidate procedural primitive is not opaque.
    query_value("CandidateProceduralPrimitiveNonOpaque", Candidate, ProceduralNonOpaque),
    /// The distance along the ray of the candidate triangle.
    query_value("CandidateTriangleRayT", Candidate, T),
    /// The weights of the candidate triangle's second and third vertices at the hit.
    query_value("CandidateTriangleBarycentrics", Candidate, Barycentrics),
    /// Whether the ray meets the candidate triangle from the front.
    query_value("CandidateTriangleFrontFace", Candidate, FrontFace),
    /// The position of the candidate's instance in the top-level acceleration structure.
    query_value("CandidateInstanceIndex", Candidate, InstanceIndex),
    /// The number that the application gave the candidate's instance.
    query_value("CandidateInstanceID", Candidate, InstanceId),
    /// The offset in the table of hit groups that the candidate's instance has.
    query_value("CandidateInstanceContributionToHitGroupIndex", Candidate, InstanceContribution),
    /// The position of the candidate's geometry in its bottom-level acceleration structure.
    query_value("CandidateGeometryIndex", Candidate, GeometryIndex),
    /// The position of the candidate in its geometry.
    query_value("CandidatePrimitiveIndex", Candidate, PrimitiveIndex),
    /// The ray's origin in the space of the candidate's instance.
    query_value("CandidateObjectRayOrigin", Candidate, ObjectOrigin),
    /// The ray's direction in the space of the candidate's instance.
    query_value("CandidateObjectRayDirection", Candidate, ObjectDirection),
    /// The transform from the candidate's instance to world space, for column vectors.
    query_value("CandidateObjectToWorld3x4", Candidate, ObjectToWorld),
    /// The transform from world space to the candidate's instance, for column vectors.
    query_value("CandidateWorldToObject3x4", Candidate, WorldToObject),
    /// The transform from the candidate's instance to world space, for row vectors.
    query_transposed!("CandidateObjectToWorld4x3", Candidate, ObjectToWorld),
    /// The transform from world space to the candidate's instance, for row vectors.
    query_transposed!("CandidateWorldToObject4x3", Candidate, WorldToObject),
    /// Whether the closest hit so far is a triangle, a procedural primitive or nothing.
    query_value("CommittedStatus", Committed, Status),
    /// The distance along the ray of the committed hit.
    query_value("CommittedRayT", Committed, T),
    /// The weights of the committed triangle's second and third vertices at the hit.
    query_value("CommittedTriangleBarycentrics", Committed, Barycentrics),
    /// Whether the ray meets the committed triangle from the front.
    query_value("CommittedTriangleFrontFace", Committed, FrontFace),
    /// The position of the committed instance in the top-level acceleration structure.
    query_value("CommittedInstanceIndex", Committed, InstanceIndex),
    /// The number that the application gave the committed instance.
    query_value("CommittedInstanceID", Committed, InstanceId),
    /// The offset in the table of hit groups that the committed instance has.
    query_value("CommittedInstanceContributionToHitGroupIndex", Committed, InstanceContribution),
    /// The position of the committed geometry in its bottom-level acceleration structure.
    query_value("CommittedGeometryIndex", Committed, GeometryIndex),
    /// The position of the committed primitive in its geometry.
    query_value("CommittedPrimitiveIndex", Committed, PrimitiveIndex),
    /// The ray's origin in the space of the committed instance.
    query_value("CommittedObjectRayOrigin", Committed, ObjectOrigin),
    /// The ray's direction in the space of the committed instance.
    query_value("CommittedObjectRayDirection", Committed, ObjectDirection),
    /// The transform from the committed instance to world space, for column vectors.
    query_value("CommittedObjectToWorld3x4", Committed, ObjectToWorld),
    /// The transform from world space to the committed instance, for column vectors.
    query_value("CommittedWorldToObject3x4", Committed, WorldToObject),
    /// The transform from the committed instance to world space, for row vectors.
    query_transposed!("CommittedObjectToWorld4x3", Committed, ObjectToWorld),
    /// The transform from world space to the committed instance, for row vectors.
    query_transposed!("CommittedWorldToObject4x3", Committed, WorldToObject),
];

/// One instruction on the object and the arguments, with the `RayDesc` among them taken apart.
pub(super) fn with_ray(builder: &mut Builder, call: &Call, op: Op) -> Value {
    let mut operands: Values = call.object.present().into_iter().collect();
    for (slot, &argument) in call.slots.iter().zip(&call.arguments) {
        match slot.pattern {
            Pattern::RayDesc => operands.extend(builder.parts(argument)),
            _ => operands.push(argument),
        }
    }
    builder.emit(op, call.result, &operands)
}

fn report_hit(builder: &mut Builder, call: &Call) -> Value {
    let attributes = spill(builder, call[2]);
    builder.emit(Op::ReportHit, Type::BOOL, &[call[0], call[1], attributes])
}

pub(super) fn transposed(builder: &mut Builder, op: Op, operands: &[Value]) -> Value {
    let transform = builder.emit(op, Type::matrix(hilsa_ir::Scalar::F32, 3, 4), operands);
    builder.emit(Op::Transpose, Type::matrix(hilsa_ir::Scalar::F32, 4, 3), &[transform])
}
