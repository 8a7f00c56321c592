//! Ray-tracing pipelines and ray queries.
//!
//! <https://github.com/microsoft/DirectXShaderCompiler/blob/main/docs/SPIR-V.rst#raytracing-mapping-to-spir-v>

use hilsa_base::{Stage, error};
use hilsa_ir::{Hit, RayValue, Type, Value};
use spirv::{BuiltIn, Capability, Op as Sp, RayFlags, RayQueryIntersection, StorageClass};

use super::Writer;
use crate::words::{Id, Words};

impl Writer<'_, '_> {
    pub(super) fn trace_ray(&mut self, operands: &[Value]) {
        self.require_for_ray_flags(operands[1]);
        let op = if self.module.dialect.nvidia_rays { Sp::TraceNV } else { Sp::TraceRayKHR };
        self.run_shader(op, StorageClass::RayPayloadKHR, operands);
    }

    pub(super) fn trace_hit_object(&mut self, operands: &[Value]) {
        self.require_for_ray_flags(operands[2]);
        self.run_shader(Sp::HitObjectTraceRayEXT, StorageClass::RayPayloadKHR, operands);
    }

    pub(super) fn invoke_hit_object(&mut self, operands: &[Value]) {
        self.run_shader(Sp::HitObjectExecuteShaderEXT, StorageClass::RayPayloadKHR, operands);
    }

    pub(super) fn hit_attributes(&mut self, hit: Value, target: Value) {
        let (ty, hit, target) = (self.pointee(target), self.value(hit), self.value(target));
        let (attributes, _) = self.module.outgoing_variable(StorageClass::HitObjectAttributeEXT, ty);
        self.code.add(Sp::HitObjectGetAttributesEXT, &[hit, attributes.id]);
        self.copy(ty, target, attributes.id);
    }

    pub(super) fn call_shader(&mut self, operands: &[Value]) {
        let op = if self.module.dialect.nvidia_rays { Sp::ExecuteCallableNV } else { Sp::ExecuteCallableKHR };
        self.run_shader(op, StorageClass::CallableDataKHR, operands);
    }

    pub(super) fn report_hit(&mut self, operands: &[Value]) -> Id {
        self.copy_to_outgoing(StorageClass::HitAttributeKHR, operands[2]);
        self.apply(Sp::ReportIntersectionKHR, Type::BOOL, &operands[..2])
    }

    pub(super) fn ray_value(&mut self, ty: Type, value: RayValue) -> Option<Id> {
        if value == RayValue::HitKind && self.module.stage == Stage::Intersection {
            self.module.error(error::spirv_hit_kind_in_intersection());
        }
        let built_in = built_in(value, self.module.dialect.nvidia_rays)?;
        Some(self.transposed_if_matrix(ty, |writer, ty| writer.load_built_in(built_in, ty)))
    }

    pub(super) fn require_for_ray_flags(&mut self, flags: Value) {
        let flags = RayFlags::from_bits_retain(self.context.as_index(flags).unwrap_or(0));
        if flags.contains(RayFlags::FORCE_OPACITY_MICROMAP2_STATE_EXT) {
            self.module.require(Capability::RayTracingOpacityMicromapEXT);
        }
        if flags.intersects(RayFlags::SKIP_TRIANGLES_KHR | RayFlags::SKIP_AAB_BS_KHR)
            && !self.module.dialect.nvidia_rays
        {
            self.module.require(Capability::RayTraversalPrimitiveCullingKHR);
        }
    }

    /// Runs another shader, which may change the payload that the last operand points to.
    fn run_shader(&mut self, op: Sp, class: StorageClass, operands: &[Value]) {
        let (&payload, others) = operands.split_last().expect("there is a payload");
        let (mut words, (variable, location)) = (self.values(others), self.copy_to_outgoing(class, payload));
        words.push(if self.module.dialect.nvidia_rays { self.module.uint(location) } else { variable });
        self.code.add(op, &words);
        let (ty, payload) = (self.pointee(payload), self.value(payload));
        self.copy(ty, payload, variable);
    }

    pub(super) fn end_hit(&mut self, khronos: Sp, nvidia: Sp) {
        if !self.module.dialect.nvidia_rays {
            return self.terminate(khronos, &[]);
        }
        self.code.add(nvidia, &[]);
        self.terminate(Sp::Return, &[]);
    }

    /// Vulkan's transforms are the transposes of HLSL's `float3x4`s.
    fn transposed_if_matrix(&mut self, ty: Type, read: impl FnOnce(&mut Self, Type) -> Id) -> Id {
        if !ty.is_matrix() {
            return read(self, ty);
        }
        let transform = read(self, Type::matrix(ty.scalar(), ty.lanes(), ty.rows()));
        self.op(Sp::Transpose, ty, &[transform])
    }

    pub(super) fn query_value(&mut self, ty: Type, value: RayValue, hit: Hit, query: Value) -> Option<Id> {
        let (op, is_of_hit) = query_opcode(value)?;
        let mut operands = Words::from_slice(&[self.value(query)]);
        let intersection = match hit {
            Hit::Candidate => RayQueryIntersection::RayQueryCandidateIntersectionKHR,
            Hit::Committed => RayQueryIntersection::RayQueryCommittedIntersectionKHR,
        };
        operands.extend(is_of_hit.then(|| self.module.uint(intersection as u32)));
        let result = self.transposed_if_matrix(ty, |writer, ty| writer.op(op, ty, &operands));
        Some(if value == RayValue::ProceduralNonOpaque { self.op(Sp::LogicalNot, ty, &[result]) } else { result })
    }
}

fn built_in(value: RayValue, is_nvidia: bool) -> Option<BuiltIn> {
    Some(match value {
        RayValue::DispatchIndex => BuiltIn::LaunchIdKHR,
        RayValue::DispatchDimensions => BuiltIn::LaunchSizeKHR,
        RayValue::WorldOrigin => BuiltIn::WorldRayOriginKHR,
        RayValue::WorldDirection => BuiltIn::WorldRayDirectionKHR,
        RayValue::ObjectOrigin => BuiltIn::ObjectRayOriginKHR,
        RayValue::ObjectDirection => BuiltIn::ObjectRayDirectionKHR,
        RayValue::TMin => BuiltIn::RayTminKHR,
        RayValue::T => BuiltIn::RayTmaxKHR,
        RayValue::Flags => BuiltIn::IncomingRayFlagsKHR,
        RayValue::InstanceIndex => BuiltIn::InstanceId,
        RayValue::InstanceId => BuiltIn::InstanceCustomIndexKHR,
        RayValue::GeometryIndex if !is_nvidia => BuiltIn::RayGeometryIndexKHR,
        RayValue::PrimitiveIndex => BuiltIn::PrimitiveId,
        RayValue::HitKind => BuiltIn::HitKindKHR,
        RayValue::ObjectToWorld => BuiltIn::ObjectToWorldKHR,
        RayValue::WorldToObject => BuiltIn::WorldToObjectKHR,
        RayValue::GeometryIndex | RayValue::InstanceContribution | RayValue::Status => return None,
        RayValue::Barycentrics | RayValue::FrontFace | RayValue::ProceduralNonOpaque => return None,
    })
}

/// The instruction, and whether it takes an operand for the candidate or the committed hit.
fn query_opcode(value: RayValue) -> Option<(Sp, bool)> {
    Some(match value {
        RayValue::WorldOrigin => (Sp::RayQueryGetWorldRayOriginKHR, false),
        RayValue::WorldDirection => (Sp::RayQueryGetWorldRayDirectionKHR, false),
        RayValue::TMin => (Sp::RayQueryGetRayTMinKHR, false),
        RayValue::Flags => (Sp::RayQueryGetRayFlagsKHR, false),
        RayValue::ProceduralNonOpaque => (Sp::RayQueryGetIntersectionCandidateAABBOpaqueKHR, false),
        RayValue::ObjectOrigin => (Sp::RayQueryGetIntersectionObjectRayOriginKHR, true),
        RayValue::ObjectDirection => (Sp::RayQueryGetIntersectionObjectRayDirectionKHR, true),
        RayValue::T => (Sp::RayQueryGetIntersectionTKHR, true),
        RayValue::InstanceIndex => (Sp::RayQueryGetIntersectionInstanceIdKHR, true),
        RayValue::InstanceId => (Sp::RayQueryGetIntersectionInstanceCustomIndexKHR, true),
        RayValue::InstanceContribution => (Sp::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR, true),
        RayValue::GeometryIndex => (Sp::RayQueryGetIntersectionGeometryIndexKHR, true),
        RayValue::PrimitiveIndex => (Sp::RayQueryGetIntersectionPrimitiveIndexKHR, true),
        RayValue::ObjectToWorld => (Sp::RayQueryGetIntersectionObjectToWorldKHR, true),
        RayValue::WorldToObject => (Sp::RayQueryGetIntersectionWorldToObjectKHR, true),
        RayValue::Status => (Sp::RayQueryGetIntersectionTypeKHR, true),
        RayValue::Barycentrics => (Sp::RayQueryGetIntersectionBarycentricsKHR, true),
        RayValue::FrontFace => (Sp::RayQueryGetIntersectionFrontFaceKHR, true),
        RayValue::DispatchIndex | RayValue::DispatchDimensions | RayValue::HitKind => return None,
    })
}
