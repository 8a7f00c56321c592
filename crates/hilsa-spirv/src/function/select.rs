//! Instruction selection: what each operation of the IR becomes in SPIR-V.
//!
//! The match has no wildcard, so a new operation does not build until it has an arm here, or a place among those that
//! the legaliser [expands](crate::legalize::expanded).

use cranelift_entity::EntityRef;
use hilsa_base::error;
use hilsa_ir::{BarrierFlags, FloatClass, HitOp, InstId, Op, Scalar, SpirvOp, TextureOperands, Type, Value};
use spirv::{BuiltIn, GlslStd450Op as Gl, GroupOperation, Op as Sp};

use super::Writer;
use crate::legalize::expanded;
use crate::words::{Id, Words};

/// One instruction on the operation's own operands, or else the result of code that an arm has written.
#[derive(Clone, Copy)]
enum Selected {
    Core(Sp),
    /// An integer instruction that takes operands of either signedness.
    Signless(Sp),
    Glsl(Gl),
    /// An instruction whose first operand is the scope of a subgroup.
    Subgroup(Sp),
    /// An instruction with no result.
    Statement(Sp),
    Written(Id),
    /// An error at the source line.
    Unsupported,
}

impl Writer<'_, '_> {
    /// Writes an instruction, and records the id of any result.
    #[deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
    pub(super) fn write(&mut self, id: InstId) {
        use Selected::*;
        let (op, ty, operands) = (self.body[id].op, self.body[id].ty, self.body.operands(id));
        let first = operands.first().map(|&first| self.ty(first)).filter(|ty| ty.is_numeric());
        let scalar = first.map_or(Scalar::U32, Type::scalar);
        let by_sign = |signed, unsigned| if scalar.is_signed() { signed } else { unsigned };
        let by_kind = |float, integer| if scalar.is_float() { float } else { integer };
        let logical = |on_bools, other| if scalar == Scalar::Bool { Core(on_bools) } else { other };
        let texture = || TextureOperands::from_slice(operands);
        let selected = match op {
            Op::Open(region) => return self.open(region),
            Op::Else(region) | Op::Case(region) => return self.next_arm(region, id),
            Op::End(region) => return self.close(region),
            // These have been given their ids by the bracket before them.
            Op::Result(_) | Op::Parameter(_) => return,
            Op::Exit(region) => return self.exit(region, id),
            Op::Repeat(_) => return self.repeat(None),
            Op::Return => return self.ret(operands[0]),
            Op::Argument(index) => Written(self.arguments[index as usize]),
            Op::Call(callee) => Written(self.call(ty, callee, operands)),
            Op::NonUniform => Written(self.non_uniform_copy(ty, operands)),

            Op::Construct => Written(self.construct(ty, operands)),
            Op::Extract(index) => Written(self.extract(ty, operands[0], index)),
            Op::ExtractAt => Core(Sp::VectorExtractDynamic),
            Op::Select => Written(self.select(ty, operands[0], operands[1], operands[2])),

            Op::Add => by_kind(Core(Sp::FAdd), Signless(Sp::IAdd)),
            Op::Sub => by_kind(Core(Sp::FSub), Signless(Sp::ISub)),
            Op::Mul if let Some(factors) = self.vector_and_scalar(operands[0], operands[1]) => {
                Written(self.apply(Sp::VectorTimesScalar, ty, &factors))
            }
            Op::Mul => by_kind(Core(Sp::FMul), Signless(Sp::IMul)),
            Op::Div => by_kind(Core(Sp::FDiv), by_sign(Signless(Sp::SDiv), Core(Sp::UDiv))),
            Op::Rem => by_kind(Core(Sp::FRem), by_sign(Signless(Sp::SRem), Core(Sp::UMod))),
            Op::Neg => by_kind(Core(Sp::FNegate), Signless(Sp::SNegate)),
            Op::And => logical(Sp::LogicalAnd, Signless(Sp::BitwiseAnd)),
            Op::Or => logical(Sp::LogicalOr, Signless(Sp::BitwiseOr)),
            Op::Xor => logical(Sp::LogicalNotEqual, Signless(Sp::BitwiseXor)),
            Op::Not => logical(Sp::LogicalNot, Signless(Sp::Not)),
            Op::Shl => Signless(Sp::ShiftLeftLogical),
            Op::Shr => Signless(if scalar.is_signed() { Sp::ShiftRightArithmetic } else { Sp::ShiftRightLogical }),
            Op::Eq => logical(Sp::LogicalEqual, by_kind(Core(Sp::FOrdEqual), Signless(Sp::IEqual))),
            Op::Ne => logical(Sp::LogicalNotEqual, by_kind(Core(Sp::FUnordNotEqual), Signless(Sp::INotEqual))),
            Op::Lt => by_kind(Core(Sp::FOrdLessThan), by_sign(Signless(Sp::SLessThan), Signless(Sp::ULessThan))),
            Op::Le if scalar.is_float() => Core(Sp::FOrdLessThanEqual),
            Op::Le => by_sign(Signless(Sp::SLessThanEqual), Signless(Sp::ULessThanEqual)),
            Op::Convert => Written(self.convert(operands[0], ty)),
            Op::Bitcast | Op::SplitDouble => Core(Sp::Bitcast),
            Op::Spirv(SpirvOp::Reinterpret) => Written(self.reinterpret(ty, operands[0])),

            Op::Abs => by_kind(Glsl(Gl::FAbs), Glsl(Gl::SAbs)),
            Op::Min => by_kind(Glsl(Gl::NMin), by_sign(Glsl(Gl::SMin), Glsl(Gl::UMin))),
            Op::Max => by_kind(Glsl(Gl::NMax), by_sign(Glsl(Gl::SMax), Glsl(Gl::UMax))),
            Op::Clamp => by_kind(Glsl(Gl::FClamp), by_sign(Glsl(Gl::SClamp), Glsl(Gl::UClamp))),
            Op::Saturate => Written(self.saturate(ty, operands[0])),
            Op::Sign if scalar.is_float() => Written(self.float_sign(ty, operands[0])),
            Op::Sign => Glsl(Gl::SSign),
            Op::Mad | Op::Fma => Glsl(Gl::Fma),
            Op::Floor => Glsl(Gl::Floor),
            Op::Ceil => Glsl(Gl::Ceil),
            Op::Trunc => Glsl(Gl::Trunc),
            Op::Round => Glsl(Gl::RoundEven),
            Op::Frac => Glsl(Gl::Fract),
            Op::Sqrt => Glsl(Gl::Sqrt),
            Op::Rsqrt => Glsl(Gl::InverseSqrt),
            Op::Exp => Glsl(Gl::Exp),
            Op::Exp2 => Glsl(Gl::Exp2),
            Op::Log => Glsl(Gl::Log),
            Op::Log2 => Glsl(Gl::Log2),
            Op::Pow => Glsl(Gl::Pow),
            Op::Sin => Glsl(Gl::Sin),
            Op::Cos => Glsl(Gl::Cos),
            Op::Tan => Glsl(Gl::Tan),
            Op::Asin => Glsl(Gl::Asin),
            Op::Acos => Glsl(Gl::Acos),
            Op::Atan => Glsl(Gl::Atan),
            Op::Atan2 => Glsl(Gl::Atan2),
            Op::Sinh => Glsl(Gl::Sinh),
            Op::Cosh => Glsl(Gl::Cosh),
            Op::Tanh => Glsl(Gl::Tanh),
            Op::Lerp => Glsl(Gl::FMix),
            Op::Step => Glsl(Gl::Step),
            Op::SmoothStep => Glsl(Gl::SmoothStep),
            Op::IsClass(FloatClass::NAN) => Core(Sp::IsNan),
            Op::IsClass(FloatClass::INFINITE) => Core(Sp::IsInf),

            Op::Dot => Core(Sp::Dot),
            Op::Cross => Glsl(Gl::Cross),
            Op::Length => Glsl(Gl::Length),
            Op::Distance => Glsl(Gl::Distance),
            Op::Normalize => Glsl(Gl::Normalize),
            Op::Reflect => Glsl(Gl::Reflect),
            Op::Refract => Glsl(Gl::Refract),
            Op::FaceForward => Glsl(Gl::FaceForward),
            Op::Any => Core(Sp::Any),
            Op::All => Core(Sp::All),
            Op::MatrixProduct => Written(self.matrix_product(ty, operands[0], operands[1])),
            Op::Transpose => Core(Sp::Transpose),
            Op::Determinant => Glsl(Gl::Determinant),

            Op::CountBits => Signless(Sp::BitCount),
            Op::ReverseBits => Core(Sp::BitReverse),
            Op::FirstBitLow => Glsl(Gl::FindILsb),
            Op::FirstBitHigh => by_sign(Glsl(Gl::FindSMsb), Glsl(Gl::FindUMsb)),
            Op::Spirv(SpirvOp::PackHalves) => Glsl(Gl::PackHalf2x16),
            Op::Spirv(SpirvOp::UnpackHalves) => Glsl(Gl::UnpackHalf2x16),

            Op::Variable => Written(self.variable(id.into())),
            Op::Element if self.resource(operands[0]).kind.shape.is_typed() => {
                Written(self.texel_pointer(operands[0], operands[1]))
            }
            Op::Access | Op::Element | Op::Spirv(SpirvOp::Word) => Written(self.pointer(id.into())),
            Op::Spirv(SpirvOp::BufferAddress { .. }) => Written(self.buffer_address(id.into(), operands[0])),
            Op::Load if self.context.types.resource(ty).is_none() => Written(self.load(ty, operands[0])),
            Op::Load | Op::HeapHandle(..) => Written(self.load_handle(id.into())),
            Op::Store => return self.store(operands[0], operands[1]),
            Op::Spirv(SpirvOp::Copy) => {
                let (target, source) = (self.value(operands[0]), self.value(operands[1]));
                return self.copy(self.pointee(operands[1]), target, source);
            }
            Op::Atomic(operation) => Written(self.read_modify_write(operation, ty, operands[0], operands[1])),
            Op::CompareExchange => {
                Written(self.atomic(Sp::AtomicCompareExchange, ty, operands[0], &[operands[2], operands[1]]))
            }
            Op::Barrier(mode) => return self.barrier(mode.into()),
            Op::ScopedBarrier => match BarrierFlags::of(self.context, self.body, id, self.module.stage) {
                Ok(flags) => return self.barrier(flags),
                Err(fault) => return self.module.error(fault),
            },

            Op::Sample(lod) => Written(self.sample(id, lod, texture())),
            Op::Gather(channel) => Written(self.gather(id, channel, texture())),
            Op::Fetch => Written(self.fetch(id, texture())),
            Op::QueryLod(clamped) => Written(self.query_lod(clamped, texture())),
            Op::StoreTexel => return self.store_texel(operands[0], operands[1], operands[2], operands[3]),
            Op::Status if let Some(&result) = self.sparse_results.get(&operands[0]) => {
                Written(self.op(Sp::CompositeExtract, ty, &[result, 0]))
            }
            Op::IsMapped => Written(self.is_mapped(operands)),
            Op::Size => Written(self.size(ty, operands[0], operands[1])),
            Op::MipLevels => Written(self.query(Sp::ImageQueryLevels, ty, operands[0], None)),
            Op::SampleCount if operands[0] != Value::ABSENT => {
                Written(self.query(Sp::ImageQuerySamples, ty, operands[0], None))
            }
            Op::UpdateCounter(step) => Written(self.update_counter(ty, operands[0], step)),
            // Vulkan has neither the status of a buffer's read nor questions about the render target.
            Op::Status | Op::SampleCount | Op::SamplePosition | Op::GatherRaw | Op::WriteFeedback(_) => Unsupported,

            Op::Derivative(axis, granularity) => Written(self.derivative(ty, axis, granularity, operands)),
            Op::Interpolate(at) => self.interpolate(ty, at, operands).map_or(Unsupported, Written),
            Op::Discard => return self.discard(id),
            Op::IsHelperLane => Written(self.is_helper_lane()),

            Op::WaveLaneIndex => Written(self.load_built_in(BuiltIn::SubgroupLocalInvocationId, ty)),
            Op::WaveLaneCount => Written(self.load_built_in(BuiltIn::SubgroupSize, ty)),
            Op::WaveIsFirstLane => Subgroup(Sp::GroupNonUniformElect),
            Op::WaveAnyTrue => Subgroup(Sp::GroupNonUniformAny),
            Op::WaveAllTrue => Subgroup(Sp::GroupNonUniformAll),
            Op::WaveAllEqual => Subgroup(Sp::GroupNonUniformAllEqual),
            Op::WaveBallot => Subgroup(Sp::GroupNonUniformBallot),
            Op::WaveCountBits => Written(self.count_bits(GroupOperation::Reduce, operands[0])),
            Op::WavePrefixCountBits => Written(self.count_bits(GroupOperation::ExclusiveScan, operands[0])),
            Op::WaveReadLaneAt => Subgroup(Sp::GroupNonUniformShuffle),
            Op::WaveReadLaneFirst => Subgroup(Sp::GroupNonUniformBroadcastFirst),
            Op::WaveReduce(reduction) => Written(self.reduce(id, reduction, GroupOperation::Reduce)),
            Op::WavePrefix(reduction) => Written(self.reduce(id, reduction, GroupOperation::ExclusiveScan)),
            Op::WaveMatch => {
                self.require_partitions();
                Core(Sp::GroupNonUniformPartitionEXT)
            }
            Op::WaveMultiPrefix(reduction) => {
                self.require_partitions();
                Written(self.reduce(id, reduction, GroupOperation::PartitionedExclusiveScanEXT))
            }
            Op::QuadReadLaneAt => Subgroup(Sp::GroupNonUniformQuadBroadcast),
            Op::QuadSwap(direction) => Written(self.quad_swap(ty, direction, operands[0])),

            Op::EmitVertex(stream) => return self.on_stream(stream, Sp::EmitVertex, Sp::EmitStreamVertex),
            Op::CutStream(stream) => return self.on_stream(stream, Sp::EndPrimitive, Sp::EndStreamPrimitive),
            Op::SetMeshOutputCounts => Statement(Sp::SetMeshOutputsEXT),
            Op::DispatchMesh => return self.dispatch_mesh(id),

            Op::TraceRay => return self.trace_ray(operands),
            Op::CallShader => return self.call_shader(operands),
            Op::ReportHit => Written(self.report_hit(operands)),
            Op::IgnoreHit => return self.end_hit(Sp::IgnoreIntersectionKHR, Sp::IgnoreIntersectionNV),
            Op::AcceptHitAndEndSearch => return self.end_hit(Sp::TerminateRayKHR, Sp::TerminateRayNV),
            Op::RayValue(value) => self.ray_value(ty, value).map_or(Unsupported, Written),
            Op::NewQuery => Written(self.local_variable(ty)),
            Op::QueryTrace => {
                self.require_for_ray_flags(operands[2]);
                Statement(Sp::RayQueryInitializeKHR)
            }
            Op::QueryProceed => Core(Sp::RayQueryProceedKHR),
            Op::QueryAbort => Statement(Sp::RayQueryTerminateKHR),
            Op::QueryCommitTriangle => Statement(Sp::RayQueryConfirmIntersectionKHR),
            Op::QueryCommitProcedural => Statement(Sp::RayQueryGenerateIntersectionKHR),
            Op::QueryValue(value, hit) => self.query_value(ty, value, hit, operands[0]).map_or(Unsupported, Written),
            Op::HitObject(HitOp::Trace) => return self.trace_hit_object(operands),
            Op::HitObject(HitOp::Invoke) => return self.invoke_hit_object(operands),
            Op::HitObject(HitOp::Attributes) => return self.hit_attributes(operands[0], operands[1]),
            Op::Assert => Unsupported,

            Op::Spirv(SpirvOp::ReadClock) => Written(self.read_clock(ty, operands)),
            Op::Print(arguments) => Written(self.print(operands.split_at(arguments.into()))),
            Op::Spirv(SpirvOp::Inline { opcode, literals, set_words }) => {
                let operands_and_set = operands.split_at(operands.len() - usize::from(set_words));
                Written(self.inline(ty, opcode.into(), literals, operands_and_set))
            }

            // The legaliser leaves none of these.
            expanded!() | Op::IsClass(_) | Op::PackHalf | Op::UnpackHalf | Op::MakeDouble => Unsupported,
            Op::WaveMultiPrefixCountBits | Op::QuadAny | Op::QuadAll | Op::HitObject(_) => Unsupported,
            // Nor does the optimiser pass on any of these.
            Op::Nop | Op::Alias | Op::Precise | Op::Dxil(_) => Unsupported,
        };
        self.ids[id.index()] = self.write_selected(selected, ty, operands);
        self.forbid_contraction(id);
    }

    fn write_selected(&mut self, selected: Selected, ty: Type, operands: &[Value]) -> Id {
        match selected {
            Selected::Core(op) => self.apply(op, ty, operands),
            Selected::Signless(op) => {
                let operands: Words = operands.iter().map(|&operand| self.signless(operand)).collect();
                self.op(op, ty, &operands)
            }
            Selected::Glsl(op) => {
                let operands = self.values(operands);
                self.glsl(op, ty, &operands)
            }
            Selected::Subgroup(op) => {
                let operands = self.values(operands);
                self.subgroup(op, ty, &operands)
            }
            Selected::Statement(op) => {
                let operands = self.values(operands);
                self.code.add(op, &operands);
                0
            }
            Selected::Written(id) => id,
            Selected::Unsupported => self.module.error_id(error::spirv_unsupported_operation()),
        }
    }
}
