//! Ray-tracing pipelines and ray queries.

use hilsa_ir::{Hit, Op, RayValue, TypeKind, Value};
use smallvec::SmallVec;

use super::Generator;
use super::operations::Argument::{self, All, Byte, Word};
use super::operations::{self as dx, Opcode};
use crate::llvm::Type;

fn stage_value(value: RayValue) -> Option<Opcode> {
    Some(match value {
        RayValue::DispatchIndex => dx::DISPATCH_INDEX,
        RayValue::DispatchDimensions => dx::DISPATCH_DIMENSIONS,
        RayValue::WorldOrigin => dx::WORLD_ORIGIN,
        RayValue::WorldDirection => dx::WORLD_DIRECTION,
        RayValue::ObjectOrigin => dx::OBJECT_ORIGIN,
        RayValue::ObjectDirection => dx::OBJECT_DIRECTION,
        RayValue::TMin => dx::RAY_T_MIN,
        RayValue::T => dx::RAY_T,
        RayValue::Flags => dx::RAY_FLAGS,
        RayValue::InstanceIndex => dx::INSTANCE_INDEX,
        RayValue::InstanceId => dx::INSTANCE_ID,
        RayValue::GeometryIndex => dx::GEOMETRY_INDEX,
        RayValue::PrimitiveIndex => dx::PRIMITIVE_INDEX,
        RayValue::HitKind => dx::HIT_KIND,
        RayValue::ObjectToWorld => dx::OBJECT_TO_WORLD,
        RayValue::WorldToObject => dx::WORLD_TO_OBJECT,
        _ => return None,
    })
}

fn query_value(value: RayValue, hit: Hit) -> Option<Opcode> {
    let [candidate, committed] = match value {
        RayValue::WorldOrigin => [dx::QUERY_ORIGIN; 2],
        RayValue::WorldDirection => [dx::QUERY_DIRECTION; 2],
        RayValue::TMin => [dx::QUERY_T_MIN; 2],
        RayValue::Flags => [dx::QUERY_FLAGS; 2],
        RayValue::ProceduralNonOpaque => [dx::CANDIDATE_NON_OPAQUE; 2],
        RayValue::ObjectOrigin => [dx::CANDIDATE_ORIGIN, dx::COMMITTED_ORIGIN],
        RayValue::ObjectDirection => [dx::CANDIDATE_DIRECTION, dx::COMMITTED_DIRECTION],
        RayValue::T => [dx::CANDIDATE_T, dx::COMMITTED_T],
        RayValue::InstanceIndex => [dx::CANDIDATE_INSTANCE_INDEX, dx::COMMITTED_INSTANCE_INDEX],
        RayValue::InstanceId => [dx::CANDIDATE_INSTANCE_ID, dx::COMMITTED_INSTANCE_ID],
        RayValue::InstanceContribution => [dx::CANDIDATE_CONTRIBUTION, dx::COMMITTED_CONTRIBUTION],
        RayValue::GeometryIndex => [dx::CANDIDATE_GEOMETRY, dx::COMMITTED_GEOMETRY],
        RayValue::PrimitiveIndex => [dx::CANDIDATE_PRIMITIVE, dx::COMMITTED_PRIMITIVE],
        RayValue::ObjectToWorld => [dx::CANDIDATE_OBJECT_TO_WORLD, dx::COMMITTED_OBJECT_TO_WORLD],
        RayValue::WorldToObject => [dx::CANDIDATE_WORLD_TO_OBJECT, dx::COMMITTED_WORLD_TO_OBJECT],
        RayValue::Status => [dx::CANDIDATE_TYPE, dx::COMMITTED_STATUS],
        RayValue::Barycentrics => [dx::CANDIDATE_BARYCENTRICS, dx::COMMITTED_BARYCENTRICS],
        RayValue::FrontFace => [dx::CANDIDATE_FRONT_FACE, dx::COMMITTED_FRONT_FACE],
        RayValue::DispatchIndex | RayValue::DispatchDimensions | RayValue::HitKind => return None,
    };
    Some(if hit == Hit::Candidate { candidate } else { committed })
}

fn every_lane(operands: &[Value]) -> SmallVec<[Argument; 12]> {
    operands.iter().copied().map(All).collect()
}

impl Generator<'_> {
    /// Translates `op` if it has to do with rays.
    pub(super) fn ray(&mut self, op: Op, operands: &[Value]) -> bool {
        let opcode = match op {
            Op::TraceRay => return self.call_with_payload(dx::TRACE_RAY, operands),
            Op::CallShader => return self.call_with_payload(dx::CALL_SHADER, operands),
            Op::ReportHit => return self.call_with_payload(dx::REPORT_HIT, operands),
            Op::RayValue(value) if let Some(opcode) = stage_value(value) => opcode,
            Op::QueryValue(value, hit) if let Some(opcode) = query_value(value, hit) => opcode,
            Op::IgnoreHit => dx::IGNORE_HIT,
            Op::AcceptHitAndEndSearch => dx::ACCEPT_HIT,
            Op::NewQuery if let TypeKind::RayQuery(flags) = self.context.types.kind(self.inst.ty) => {
                let query = self.call(dx::NEW_QUERY, Type::I32, &[Word(flags)]);
                self.define(query);
                return true;
            }
            Op::QueryTrace => dx::QUERY_TRACE,
            Op::QueryProceed => dx::QUERY_PROCEED,
            Op::QueryAbort => dx::QUERY_ABORT,
            Op::QueryCommitTriangle => dx::QUERY_COMMIT_TRIANGLE,
            Op::QueryCommitProcedural => dx::QUERY_COMMIT_PROCEDURAL,
            _ => return false,
        };
        self.call_for_each_lane(opcode, operands);
        if matches!(op, Op::IgnoreHit | Op::AcceptHitAndEndSearch) {
            self.unreachable();
        }
        true
    }

    /// A vector takes one call for each column, and a matrix one for each row and column.
    fn call_for_each_lane(&mut self, opcode: Opcode, operands: &[Value]) {
        let (ty, scalar) = (self.inst.ty, self.scalar_type());
        if !ty.is_vector() && !ty.is_matrix() {
            let value = self.call(opcode, scalar, &every_lane(operands));
            return self.define(value);
        }
        self.define_lanes(|this, lane| {
            let mut arguments = every_lane(operands);
            let columns = u32::from(ty.lanes());
            arguments.extend(ty.is_matrix().then_some(Word(lane / columns)));
            arguments.push(Byte((lane % columns) as u8));
            this.call(opcode, scalar, &arguments)
        });
    }

    /// Calls an operation that is overloaded on its last operand, a pointer to a struct. Always gives true.
    pub(super) fn call_with_payload(&mut self, opcode: Opcode, operands: &[Value]) -> bool {
        let payload = self.scalar(operands[operands.len() - 1]);
        let value = self.call_overload(opcode, self.type_of(payload), self.scalar_type(), &every_lane(operands));
        self.define(value);
        true
    }
}
