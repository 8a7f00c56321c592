//! Shader execution reordering: `dx::HitObject` and `dx::MaybeReorderThread`.
//!
//! <https://github.com/microsoft/hlsl-specs/blob/main/proposals/0027-shader-execution-reordering.md>

use hilsa_base::Stage;
use hilsa_ir::RayValue::{self, *};
use hilsa_ir::{Builder, HitOp, Op, Type, TypeKind, Value};

use super::call::Call;
use super::rays::{FLAGS, MISS_INDEX, PAYLOAD, RAY, TRACE, TRACING, TRANSPOSED, getter, transposed, with_ray};
use super::receivers::Receiver;
use super::row::Action::{self, Expand, Whole};
use super::row::{Builtin, Rows, plain, rows};
use super::signature::{BOOL, Pattern, Signature, Slot, UINT, VOID, input, output, returns};
use super::values::spill;

const OBJECT: Pattern = Pattern::HitObject;
const HIT: Slot = input("hit", OBJECT);
const HINT: Slot = input("hint", UINT);
const HINT_BITS: Slot = input("hint_bits", UINT);
const QUERY: Slot = input("query", Pattern::RayQuery);
const PROCEDURAL: Signature = returns(OBJECT, &[QUERY, input("kind", UINT), input("attributes", Pattern::Struct)]);

const fn reordering(slots: &'static [Slot]) -> Builtin {
    plain("MaybeReorderThread", returns(VOID, slots), Expand(reorder)).only(Stage::RayGeneration).since(9)
}

pub(super) const FUNCTIONS: Rows = rows![
    /// Lets the GPU regroup threads so that those with similar hits or hints run together.
    reordering(&[HIT]),
    reordering(&[HINT, HINT_BITS]),
    reordering(&[HIT, HINT, HINT_BITS]),
];

const fn operation(op: HitOp) -> Action {
    Whole(Op::HitObject(op))
}

const fn static_method(name: &'static str, signature: Signature, action: Action) -> Builtin {
    plain(name, signature, action).within(TRACING).since(9)
}

pub(super) const STATIC_METHODS: Rows = rows![
    /// Traces a ray and records its hit or miss, without running the closest-hit or miss shader.
    static_method(
        "TraceRay",
        returns(OBJECT, TRACE.slots),
        Expand(|b, call| with_ray(b, call, Op::HitObject(HitOp::Trace))),
    ),
    /// Makes a hit object from the committed hit of a ray query.
    static_method("FromRayQuery", returns(OBJECT, &[QUERY]), operation(HitOp::FromQuery)),
    static_method("FromRayQuery", PROCEDURAL, Expand(from_procedural_query)),
    /// Makes a hit object that says that a ray has missed.
    static_method(
        "MakeMiss",
        returns(OBJECT, &[FLAGS, MISS_INDEX, RAY]),
        Expand(|b, call| with_ray(b, call, Op::HitObject(HitOp::Miss))),
    ),
    /// Makes a hit object that is neither a hit nor a miss.
    static_method("MakeNop", returns(OBJECT, &[]), operation(HitOp::Nop)),
    /// Runs the closest-hit or miss shader of a hit object.
    static_method("Invoke", returns(VOID, &[HIT, PAYLOAD]), operation(HitOp::Invoke)),
];

const fn method(name: &'static str, signature: Signature, action: Action) -> Builtin {
    static_method(name, signature, action).on(Receiver::HitObject)
}

const fn value(name: &'static str, value: RayValue) -> Builtin {
    method(name, getter(value), operation(HitOp::Value(value)))
}

pub(super) const METHODS: Rows = rows![
    /// Whether it records a hit.
    method("IsHit", returns(BOOL, &[]), operation(HitOp::IsHit)),
    /// Whether it records a miss.
    method("IsMiss", returns(BOOL, &[]), operation(HitOp::IsMiss)),
    /// Whether it records neither a hit nor a miss.
    method("IsNop", returns(BOOL, &[]), operation(HitOp::IsNop)),
    /// The flags that the ray was traced with.
    value("GetRayFlags", Flags),
    /// The distance along the ray at which it starts.
    value("GetRayTMin", TMin),
    /// The distance along the ray of the hit, or of its end if it missed.
    value("GetRayTCurrent", T),
    /// The ray's origin in world space.
    value("GetWorldRayOrigin", WorldOrigin),
    /// The ray's direction in world space.
    value("GetWorldRayDirection", WorldDirection),
    /// The ray's origin in the space of the instance that was hit.
    value("GetObjectRayOrigin", ObjectOrigin),
    /// The ray's direction in the space of the instance that was hit.
    value("GetObjectRayDirection", ObjectDirection),
    /// The transform from the instance's space to world space, for column vectors.
    value("GetObjectToWorld3x4", ObjectToWorld),
    /// The transform from world space to the instance's space, for column vectors.
    value("GetWorldToObject3x4", WorldToObject),
    /// The transform from the instance's space to world space, for row vectors.
    method("GetObjectToWorld4x3", TRANSPOSED, Expand(|b, call| transform(b, call, ObjectToWorld))),
    /// The transform from world space to the instance's space, for row vectors.
    method("GetWorldToObject4x3", TRANSPOSED, Expand(|b, call| transform(b, call, WorldToObject))),
    /// The position of the instance in the top-level acceleration structure.
    value("GetInstanceIndex", InstanceIndex),
    /// The number that the application gave the instance.
    value("GetInstanceID", InstanceId),
    /// The position of the geometry in its bottom-level acceleration structure.
    value("GetGeometryIndex", GeometryIndex),
    /// The position of the primitive in its geometry.
    value("GetPrimitiveIndex", PrimitiveIndex),
    /// The side of the triangle that was hit, or the kind that the intersection shader reported.
    value("GetHitKind", HitKind),
    /// Gives the attributes of the hit, such as a triangle's barycentrics.
    method("GetAttributes", returns(VOID, &[output("attributes", Pattern::Struct)]), operation(HitOp::Attributes)),
    /// The index of its record in the table of hit groups or of miss shaders.
    method("GetShaderTableIndex", returns(UINT, &[]), operation(HitOp::TableIndex)),
    /// Chooses its record in the table of hit groups or of miss shaders.
    method("SetShaderTableIndex", returns(VOID, &[input("index", UINT)]), Expand(set_table_index))
        .on(Receiver::HitObjectVariable),
    /// Reads the word at a byte offset in the local root arguments of its shader record.
    method("LoadLocalRootTableConstant", returns(UINT, &[input("offset", UINT)]), operation(HitOp::RootConstant)),
];

/// No hit stands for an empty one, and no hint for one of no bits.
fn reorder(builder: &mut Builder, call: &Call) -> Value {
    let (ty, zero) = (builder.context.types.intern(TypeKind::HitObject), builder.context.uint(0));
    let hit = call.find(HIT).unwrap_or_else(|| builder.emit(Op::HitObject(HitOp::Nop), ty, &[]));
    let [hint, bits] = [HINT, HINT_BITS].map(|slot| call.find(slot).unwrap_or(zero));
    builder.emit(Op::HitObject(HitOp::Reorder), Type::VOID, &[hit, hint, bits])
}

fn from_procedural_query(builder: &mut Builder, call: &Call) -> Value {
    let attributes = spill(builder, call[2]);
    builder.emit(Op::HitObject(HitOp::FromQuery), call.result, &[call[0], call[1], attributes])
}

fn transform(builder: &mut Builder, call: &Call, value: RayValue) -> Value {
    transposed(builder, Op::HitObject(HitOp::Value(value)), &[call.object])
}

fn set_table_index(builder: &mut Builder, call: &Call) -> Value {
    let before = builder.load(call.object);
    let after = builder.apply(Op::HitObject(HitOp::WithTableIndex), &[before, call[0]]);
    builder.store(call.object, after);
    Value::ABSENT
}
