//! Ray-tracing pipelines, ray queries and hit objects.
//!
//! <https://microsoft.github.io/DirectX-Specs/d3d/Raytracing.html#hlsl>

use hilsa_base::error;
use hilsa_dxil_format::opcode::Opcode;
use hilsa_ir::{Hit, HitOp, Op, RayValue, TypeKind};

use super::Generator;
use super::operations::Argument::{Byte, Word};

pub fn system_value(value: RayValue) -> Option<Opcode> {
    Some(match value {
        RayValue::DispatchIndex => Opcode::DispatchRaysIndex,
        RayValue::DispatchDimensions => Opcode::DispatchRaysDimensions,
        RayValue::WorldOrigin => Opcode::WorldRayOrigin,
        RayValue::WorldDirection => Opcode::WorldRayDirection,
        RayValue::ObjectOrigin => Opcode::ObjectRayOrigin,
        RayValue::ObjectDirection => Opcode::ObjectRayDirection,
        RayValue::TMin => Opcode::RayTMin,
        RayValue::T => Opcode::RayTCurrent,
        RayValue::Flags => Opcode::RayFlags,
        RayValue::InstanceIndex => Opcode::InstanceIndex,
        RayValue::InstanceId => Opcode::InstanceID,
        RayValue::GeometryIndex => Opcode::GeometryIndex,
        RayValue::PrimitiveIndex => Opcode::PrimitiveIndex,
        RayValue::HitKind => Opcode::HitKind,
        RayValue::ObjectToWorld => Opcode::ObjectToWorld,
        RayValue::WorldToObject => Opcode::WorldToObject,
        RayValue::InstanceContribution | RayValue::Status | RayValue::Barycentrics => return None,
        RayValue::FrontFace | RayValue::ProceduralNonOpaque => return None,
    })
}

pub fn query_value(value: RayValue, hit: Hit) -> Option<Opcode> {
    use Opcode::*;
    let [candidate, committed] = match value {
        RayValue::WorldOrigin => [RayQueryWorldRayOrigin; 2],
        RayValue::WorldDirection => [RayQueryWorldRayDirection; 2],
        RayValue::TMin => [RayQueryRayTMin; 2],
        RayValue::Flags => [RayQueryRayFlags; 2],
        RayValue::ProceduralNonOpaque => [RayQueryCandidateProceduralPrimitiveNonOpaque; 2],
        RayValue::ObjectOrigin => [RayQueryCandidateObjectRayOrigin, RayQueryCommittedObjectRayOrigin],
        RayValue::ObjectDirection => [RayQueryCandidateObjectRayDirection, RayQueryCommittedObjectRayDirection],
        RayValue::T => [RayQueryCandidateTriangleRayT, RayQueryCommittedRayT],
        RayValue::InstanceIndex => [RayQueryCandidateInstanceIndex, RayQueryCommittedInstanceIndex],
        RayValue::InstanceId => [RayQueryCandidateInstanceID, RayQueryCommittedInstanceID],
        RayValue::InstanceContribution => {
            [RayQueryCandidateInstanceContributionToHitGroupIndex, RayQueryCommittedInstanceContributionToHitGroupIndex]
        }
        RayValue::GeometryIndex => [RayQueryCandidateGeometryIndex, RayQueryCommittedGeometryIndex],
        RayValue::PrimitiveIndex => [RayQueryCandidatePrimitiveIndex, RayQueryCommittedPrimitiveIndex],
        RayValue::ObjectToWorld => [RayQueryCandidateObjectToWorld3x4, RayQueryCommittedObjectToWorld3x4],
        RayValue::WorldToObject => [RayQueryCandidateWorldToObject3x4, RayQueryCommittedWorldToObject3x4],
        RayValue::Status => [RayQueryCandidateType, RayQueryCommittedStatus],
        RayValue::Barycentrics => [RayQueryCandidateTriangleBarycentrics, RayQueryCommittedTriangleBarycentrics],
        RayValue::FrontFace => [RayQueryCandidateTriangleFrontFace, RayQueryCommittedTriangleFrontFace],
        RayValue::DispatchIndex | RayValue::DispatchDimensions | RayValue::HitKind => return None,
    };
    Some(if hit == Hit::Candidate { candidate } else { committed })
}

fn hit_value(value: RayValue) -> Option<Opcode> {
    Some(match value {
        RayValue::WorldOrigin => Opcode::HitObjectWorldRayOrigin,
        RayValue::WorldDirection => Opcode::HitObjectWorldRayDirection,
        RayValue::ObjectOrigin => Opcode::HitObjectObjectRayOrigin,
        RayValue::ObjectDirection => Opcode::HitObjectObjectRayDirection,
        RayValue::TMin => Opcode::HitObjectRayTMin,
        RayValue::T => Opcode::HitObjectRayTCurrent,
        RayValue::Flags => Opcode::HitObjectRayFlags,
        RayValue::InstanceIndex => Opcode::HitObjectInstanceIndex,
        RayValue::InstanceId => Opcode::HitObjectInstanceID,
        RayValue::GeometryIndex => Opcode::HitObjectGeometryIndex,
        RayValue::PrimitiveIndex => Opcode::HitObjectPrimitiveIndex,
        RayValue::HitKind => Opcode::HitObjectHitKind,
        RayValue::ObjectToWorld => Opcode::HitObjectObjectToWorld3x4,
        RayValue::WorldToObject => Opcode::HitObjectWorldToObject3x4,
        _ => return None,
    })
}

impl Generator<'_> {
    pub(super) fn end_hit(&mut self, opcode: Opcode) {
        self.direct(opcode);
        self.unreachable();
    }

    pub(super) fn new_query(&mut self) {
        let TypeKind::RayQuery(flags) = self.context.types.kind(self.inst.ty) else { return self.unsupported() };
        match flags.query {
            0 => self.define_call(Opcode::AllocateRayQuery, &[Word(flags.ray)]),
            _ => self.define_call(Opcode::AllocateRayQuery2, &[Word(flags.ray), Word(flags.query)]),
        }
    }

    pub(super) fn hit_operation(&mut self, op: HitOp) {
        use Opcode::*;
        match op {
            HitOp::Trace => self.call_with_payload(HitObjectTraceRay),
            HitOp::FromQuery if self.operands.len() == 1 => self.direct(HitObjectFromRayQuery),
            HitOp::FromQuery => self.call_with_payload(HitObjectFromRayQueryWithAttrs),
            HitOp::Miss => self.direct(HitObjectMakeMiss),
            HitOp::Nop => self.direct(HitObjectMakeNop),
            HitOp::Invoke => self.call_with_payload(HitObjectInvoke),
            HitOp::Reorder => self.direct(MaybeReorderThread),
            HitOp::IsHit => self.direct(HitObjectIsHit),
            HitOp::IsMiss => self.direct(HitObjectIsMiss),
            HitOp::IsNop => self.direct(HitObjectIsNop),
            HitOp::Value(value) => self.ray_value(hit_value(value)),
            HitOp::Attributes => self.call_with_payload(HitObjectAttributes),
            HitOp::TableIndex => self.direct(HitObjectShaderTableIndex),
            HitOp::WithTableIndex => self.direct(HitObjectSetShaderTableIndex),
            HitOp::RootConstant => {
                if self.context.as_index(self.operands[1]).is_some_and(|offset| offset % 4 != 0) {
                    self.error(error::dxil_misaligned_root_constant());
                }
                self.direct(HitObjectLoadLocalRootTableConstant)
            }
        }
    }

    /// A vector takes one call for each column, and a matrix one for each row and column.
    pub(super) fn ray_value(&mut self, opcode: Option<Opcode>) {
        let (ty, Some(opcode)) = (self.inst.ty, opcode) else { return self.unsupported() };
        if ty.is_scalar() {
            return self.direct(opcode);
        }
        self.define_lanes(|this, lane| {
            let (mut arguments, columns) = (this.all_lanes(), u32::from(ty.lanes()));
            arguments.extend(ty.is_matrix().then_some(Word(lane / columns)));
            // Only the operations of hit objects take the column as a word.
            let is_of_hit = matches!(this.inst.op, Op::HitObject(_));
            arguments.push(if is_of_hit { Word(lane % columns) } else { Byte((lane % columns) as u8) });
            this.call(opcode, this.result, &arguments)
        });
    }

    /// Calls an operation that is overloaded on its last operand, a pointer to a struct.
    pub(super) fn call_with_payload(&mut self, opcode: Opcode) {
        let payload = self.scalar(self.operands[self.operands.len() - 1]);
        let value = self.call_overload(opcode, self.type_of(payload), self.result, &self.all_lanes());
        self.define(value);
    }
}
