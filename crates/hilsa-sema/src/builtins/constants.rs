//! The named constants that every shader sees.

use hilsa_ir::{BarrierMemory, BarrierSemantics, QueryFlags};

use super::Namespace;
use crate::types::TypeId;

/// The type and value of a built-in constant.
pub fn constant(name: &str, namespace: Namespace) -> Option<(TypeId, i64)> {
    let value = match namespace {
        Namespace::Global => global(name)?,
        Namespace::Vulkan => constant_names(namespace).position(|scope| scope == name)? as i64,
        Namespace::Dx | Namespace::HitObject | Namespace::Cpu => return None,
    };
    Some((TypeId::UINT, value))
}

/// The names of a namespace's constants.
pub fn constant_names(namespace: Namespace) -> impl Iterator<Item = &'static str> {
    match namespace {
        Namespace::Global => GLOBAL_NAMES,
        Namespace::Vulkan => VULKAN_SCOPES,
        Namespace::Dx | Namespace::HitObject | Namespace::Cpu => "",
    }
    .split_whitespace()
}

macro_rules! global_constants {
    ($($($name:literal)|+ => $value:expr,)*) => {
        const GLOBAL_NAMES: &str = concat!($($($name, " ",)+)*);

        fn global(name: &str) -> Option<i64> {
            Some(match name {
                $($($name)|+ => $value,)*
                _ => return None,
            })
        }
    };
}

global_constants! {
    "RAY_FLAG_NONE" => 0,
    "RAY_FLAG_FORCE_OPAQUE" => 0x1,
    "RAY_FLAG_FORCE_NON_OPAQUE" => 0x2,
    "RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH" => 0x4,
    "RAY_FLAG_SKIP_CLOSEST_HIT_SHADER" => 0x8,
    "RAY_FLAG_CULL_BACK_FACING_TRIANGLES" => 0x10,
    "RAY_FLAG_CULL_FRONT_FACING_TRIANGLES" => 0x20,
    "RAY_FLAG_CULL_OPAQUE" => 0x40,
    "RAY_FLAG_CULL_NON_OPAQUE" => 0x80,
    "RAY_FLAG_SKIP_TRIANGLES" => 0x100,
    "RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES" => 0x200,
    "RAY_FLAG_FORCE_OMM_2_STATE" => QueryFlags::FORCE_TWO_STATES.into(),
    "RAYQUERY_FLAG_NONE" => 0,
    "RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS" => QueryFlags::ALLOW_MICROMAPS.into(),

    "COMMITTED_NOTHING" => 0,
    "COMMITTED_TRIANGLE_HIT" => 1,
    "COMMITTED_PROCEDURAL_PRIMITIVE_HIT" => 2,
    "CANDIDATE_NON_OPAQUE_TRIANGLE" => 0,
    "CANDIDATE_PROCEDURAL_PRIMITIVE" => 1,

    "HIT_KIND_NONE" => 0,
    "HIT_KIND_TRIANGLE_FRONT_FACE" => 0xfe,
    "HIT_KIND_TRIANGLE_BACK_FACE" => 0xff,

    // Direct3D misspells "definitions", and also knows the first two in the plural.
    "STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS"
    | "STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS" => 0x1,
    "STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS"
    | "STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS" => 0x2,
    "STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS" => 0x4,
    "RAYTRACING_PIPELINE_FLAG_NONE" => 0,
    "RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES" => 0x100,
    "RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES" => 0x200,
    "RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS" => 0x400,

    "SAMPLER_FEEDBACK_MIN_MIP" => 0,
    "SAMPLER_FEEDBACK_MIP_REGION_USED" => 1,

    "UAV_MEMORY" => BarrierMemory::UNORDERED_ACCESS.bits().into(),
    "GROUP_SHARED_MEMORY" => BarrierMemory::GROUP_SHARED.bits().into(),
    "NODE_INPUT_MEMORY" => BarrierMemory::NODE_INPUT.bits().into(),
    "NODE_OUTPUT_MEMORY" => BarrierMemory::NODE_OUTPUT.bits().into(),
    "ALL_MEMORY" => BarrierMemory::all().bits().into(),
    "GROUP_SYNC" => BarrierSemantics::GROUP_SYNC.bits().into(),
    "GROUP_SCOPE" => BarrierSemantics::GROUP_SCOPE.bits().into(),
    "DEVICE_SCOPE" => BarrierSemantics::DEVICE_SCOPE.bits().into(),
    "REORDER_SCOPE" => BarrierSemantics::REORDER_SCOPE.bits().into(),
}

/// In the order of their values.
const VULKAN_SCOPES: &str =
    "CrossDeviceScope DeviceScope WorkgroupScope SubgroupScope InvocationScope QueueFamilyScope";
