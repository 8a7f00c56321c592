//! Instruction selection: what each operation of the IR becomes in DXIL.
//!
//! The match has no wildcard, so a new operation does not build until it has an arm here, or a place among those that
//! the legaliser [expands](crate::legalize::expanded).

use hilsa_base::error;
use hilsa_dxil_format::opcode::Opcode as Dx;
use hilsa_ir::{Axis, DxilOp, FloatClass, Granularity, Op, Reduction, Scalar, TextureOperands};

use super::operations::Argument::{All, Byte, One, Padded, Word};
use super::operations::Results;
use super::{Generator, rays};
use crate::legalize::expanded;
use crate::llvm::{self, Binary, Predicate, Type};

/// A bit for each lane of a wave.
const MASK: Results = Results::Four(Type::I32);

/// DXIL's number for a reduction, which is its position among those that an opcode has.
fn number(reduction: Reduction, among: &[Reduction]) -> Option<u8> {
    among.iter().position(|&other| other == reduction).map(|position| position as u8)
}

fn by_kind<T>(scalar: Scalar, float: T, signed: T, unsigned: T) -> T {
    match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    }
}

impl Generator<'_> {
    /// Translates the current instruction, and defines its value.
    #[deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
    pub(super) fn translate_instruction(&mut self) {
        use Predicate::*;
        use Reduction::{And, Max, Min, Or, Product, Sum, Xor};
        let (ty, operands) = (self.inst.ty, self.operands);
        let scalar = self.operand_scalar().unwrap_or(Scalar::U32);
        let is_unsigned = u8::from(scalar.is_unsigned());
        let is_long = || self.ty(operands[0]).is_long_vector();
        let texture = || TextureOperands::from_slice(operands);
        match self.inst.op {
            Op::Open(region) => self.open(region, operands),
            Op::Else(_) | Op::Case(_) => self.next_arm(operands),
            Op::End(region) => self.end(region),
            // A region's bracket has defined its results or parameters, and the first block has the variables.
            Op::Result(_) | Op::Parameter(_) | Op::Variable | Op::Nop => {}
            Op::Exit(region) => self.exit(region, operands),
            Op::Repeat(_) => self.repeat(operands),
            Op::Return => self.ret(operands[0]),
            Op::Argument(index) => self.define_unpacked(llvm::Value::Argument(index)),
            Op::Call(callee) => self.call_function(callee, operands),

            Op::Construct if ty.is_long_vector() => self.construct_long_vector(operands),
            Op::Extract(index) if is_long() => {
                let index = self.llvm.i32(index);
                self.extract_from_long_vector(operands[0], index);
            }
            Op::ExtractAt if is_long() => {
                let index = self.scalar(operands[1]);
                self.extract_from_long_vector(operands[0], index);
            }
            Op::Alias | Op::Precise | Op::NonUniform | Op::Construct => self.define_as(operands),
            Op::Extract(index) => self.define_part(operands[0], index),
            Op::Select => self.select(operands[0], operands[1], operands[2]),

            Op::Add => self.binary(Binary::Add, scalar),
            Op::Sub => self.binary(Binary::Sub, scalar),
            Op::Mul => self.binary(Binary::Mul, scalar),
            // The validator refuses a constant zero divisor, so this is what Direct3D would give at run time.
            Op::Div | Op::Rem if !scalar.is_float() && self.is_zero(operands[1]) => self.define_all_ones(),
            Op::Div => self.binary(by_kind(scalar, Binary::SignedDiv, Binary::SignedDiv, Binary::UnsignedDiv), scalar),
            Op::Rem => self.binary(by_kind(scalar, Binary::SignedRem, Binary::SignedRem, Binary::UnsignedRem), scalar),
            Op::Neg => self.negate(operands[0], scalar),
            Op::And => self.binary(Binary::And, scalar),
            Op::Or => self.binary(Binary::Or, scalar),
            Op::Xor => self.binary(Binary::Xor, scalar),
            Op::Not => self.not(operands[0]),
            Op::Shl => self.binary(Binary::ShiftLeft, scalar),
            Op::Shr if scalar.is_signed() => self.binary(Binary::ArithmeticShiftRight, scalar),
            Op::Shr => self.binary(Binary::LogicalShiftRight, scalar),
            Op::Eq => self.compare(by_kind(scalar, OrderedEqual, Equal, Equal), scalar),
            Op::Ne => self.compare(by_kind(scalar, UnorderedNotEqual, NotEqual, NotEqual), scalar),
            Op::Lt => self.compare(by_kind(scalar, OrderedLess, SignedLess, UnsignedLess), scalar),
            Op::Le => self.compare(by_kind(scalar, OrderedLessOrEqual, SignedLessOrEqual, UnsignedLessOrEqual), scalar),
            Op::Convert => self.define_converted(operands[0], scalar),
            Op::Bitcast => self.bitcast(operands[0], scalar),

            Op::Abs => self.direct(Dx::FAbs),
            Op::Min => self.direct(by_kind(scalar, Dx::FMin, Dx::IMin, Dx::UMin)),
            Op::Max => self.direct(by_kind(scalar, Dx::FMax, Dx::IMax, Dx::UMax)),
            Op::Saturate => self.direct(Dx::Saturate),
            Op::Mad => self.direct(by_kind(scalar, Dx::FMad, Dx::IMad, Dx::UMad)),
            Op::Fma => self.direct(Dx::Fma),
            Op::Floor => self.direct(Dx::RoundNi),
            Op::Ceil => self.direct(Dx::RoundPi),
            Op::Trunc => self.direct(Dx::RoundZ),
            Op::Round => self.direct(Dx::RoundNe),
            Op::Frac => self.direct(Dx::Frc),
            Op::Sqrt => self.direct(Dx::Sqrt),
            Op::Rsqrt => self.direct(Dx::Rsqrt),
            Op::Exp2 => self.direct(Dx::Exp),
            Op::Log2 => self.direct(Dx::Log),
            Op::Sin => self.direct(Dx::Sin),
            Op::Cos => self.direct(Dx::Cos),
            Op::Tan => self.direct(Dx::Tan),
            Op::Asin => self.direct(Dx::Asin),
            Op::Acos => self.direct(Dx::Acos),
            Op::Atan => self.direct(Dx::Atan),
            Op::Sinh => self.direct(Dx::Hsin),
            Op::Cosh => self.direct(Dx::Hcos),
            Op::Tanh => self.direct(Dx::Htan),
            Op::IsClass(FloatClass::NAN) => self.direct(Dx::IsNaN),
            Op::IsClass(FloatClass::INFINITE) => self.direct(Dx::IsInf),
            Op::IsClass(FloatClass::FINITE) => self.direct(Dx::IsFinite),
            Op::IsClass(FloatClass::NORMAL) => self.direct(Dx::IsNormal),
            Op::Any if is_long() => self.direct(Dx::VectorReduceOr),
            Op::All if is_long() => self.direct(Dx::VectorReduceAnd),
            Op::Dot if is_long() => self.direct(Dx::FDot),
            Op::Dot if self.width(operands[0]) == 2 => self.direct(Dx::Dot2),
            Op::Dot if self.width(operands[0]) == 3 => self.direct(Dx::Dot3),
            Op::Dot if self.width(operands[0]) == 4 => self.direct(Dx::Dot4),

            Op::CountBits => self.direct(Dx::Countbits),
            Op::ReverseBits => self.direct(Dx::Bfrev),
            Op::FirstBitLow => self.direct(Dx::FirstbitLo),
            Op::FirstBitHigh => self.first_bit_high(operands[0], scalar),
            Op::PackHalf => self.direct(Dx::LegacyF32ToF16),
            Op::UnpackHalf => self.direct(Dx::LegacyF16ToF32),
            Op::MakeDouble => self.define_call(Dx::MakeDouble, &[One(operands[0]), One(operands[1])]),
            Op::SplitDouble => self.call_for_lanes(Dx::SplitDouble, Results::SplitDouble, &[One(operands[0])]),
            Op::Pack4x8(mode) => self.define_overload(Dx::Pack4x8, &[Byte(mode as u8), All(operands[0])]),
            Op::Unpack4x8 => {
                let arguments = [Byte(ty.scalar().is_signed().into()), One(operands[0])];
                self.call_for_lanes(Dx::Unpack4x8, Results::Four(self.result), &arguments);
            }
            Op::Dot4Add => {
                let opcode = if ty.scalar().is_signed() { Dx::Dot4AddI8Packed } else { Dx::Dot4AddU8Packed };
                self.define_call(opcode, &[One(operands[2]), One(operands[0]), One(operands[1])]);
            }
            Op::Dot2Add => self.define_call(Dx::Dot2AddHalf, &[One(operands[2]), All(operands[0]), All(operands[1])]),
            Op::Msad => self.direct(Dx::Msad),

            Op::Access => self.access(),
            Op::Load if self.context.types.resource(ty).is_some() => self.bound_handle(),
            Op::Load => self.load(operands[0]),
            Op::Store => self.store(operands[0], operands[1]),
            Op::Atomic(operation) => self.shared_atomic(Some(operation), operands[0], &operands[1..]),
            Op::CompareExchange => self.shared_atomic(None, operands[0], &operands[1..]),
            Op::Barrier(mode) => self.define_call(Dx::Barrier, &[Word(mode.bits().into())]),
            Op::ScopedBarrier => self.scoped_barrier(),

            Op::HeapHandle(coherence, _) => self.heap_handle(operands[0], coherence),
            Op::Sample(lod) => self.sample(lod, texture()),
            Op::Gather(channel) => self.gather(Some(channel), texture()),
            Op::GatherRaw => self.gather(None, texture()),
            Op::Fetch => self.fetch(texture()),
            Op::QueryLod(clamped) => self.query_lod(clamped, texture()),
            Op::WriteFeedback(lod) => self.write_feedback(lod, texture(), operands[8]),
            Op::StoreTexel => self.store_texel(operands[0], operands[1], operands[2], operands[3]),
            Op::Status => self.status(operands[0]),
            Op::IsMapped => self.define_converted(operands[0], Scalar::U32),
            Op::Size => self.size(operands[0], operands[1]),
            Op::SampleCount => self.define_call(Dx::RenderTargetGetSampleCount, &[]),
            Op::SamplePosition => self.sample_position(operands[0], operands[1]),
            Op::UpdateCounter(step) => self.update_counter(operands[0], step),
            Op::Dxil(DxilOp::ConstantRow) => self.constant_row(operands[0], operands[1]),
            Op::Dxil(DxilOp::BufferLoad) => self.buffer_load(operands),
            Op::Dxil(DxilOp::BufferStore) => self.buffer_store(operands),
            Op::Dxil(DxilOp::BufferAtomic(operation)) => self.buffer_atomic(Some(operation), operands),
            Op::Dxil(DxilOp::BufferCompareExchange) => self.buffer_atomic(None, operands),

            Op::Dxil(DxilOp::LoadInput) => self.load_input(operands),
            Op::Dxil(DxilOp::Evaluate(at)) => self.evaluate(at, operands),
            Op::Dxil(DxilOp::StoreOutput) => self.store_output(operands),
            Op::Dxil(DxilOp::Coverage) => self.direct(Dx::Coverage),
            Op::Derivative(..) if operands[0].is_constant() => self.define_zero(),
            Op::Derivative(Axis::X, Granularity::Fine) => self.direct(Dx::DerivFineX),
            Op::Derivative(Axis::Y, Granularity::Fine) => self.direct(Dx::DerivFineY),
            Op::Derivative(Axis::X, _) => self.direct(Dx::DerivCoarseX),
            Op::Derivative(Axis::Y, _) => self.direct(Dx::DerivCoarseY),
            Op::Discard => self.direct(Dx::Discard),
            Op::IsHelperLane => self.direct(Dx::IsHelperLane),

            Op::WaveLaneIndex => self.direct(Dx::WaveGetLaneIndex),
            Op::WaveLaneCount => self.direct(Dx::WaveGetLaneCount),
            Op::WaveIsFirstLane => self.direct(Dx::WaveIsFirstLane),
            Op::WaveAnyTrue => self.direct(Dx::WaveAnyTrue),
            Op::WaveAllTrue => self.direct(Dx::WaveAllTrue),
            Op::WaveAllEqual => self.direct(Dx::WaveActiveAllEqual),
            Op::WaveBallot => self.call_for_lanes(Dx::WaveActiveBallot, MASK, &[One(operands[0])]),
            Op::WaveCountBits => self.direct(Dx::WaveAllBitCount),
            Op::WavePrefixCountBits => self.direct(Dx::WavePrefixBitCount),
            Op::WaveReadLaneAt => self.direct(Dx::WaveReadLaneAt),
            Op::WaveReadLaneFirst => self.direct(Dx::WaveReadLaneFirst),
            Op::WaveReduce(kind) if let Some(kind) = number(kind, &[And, Or, Xor]) => {
                self.direct_with(Dx::WaveActiveBit, &[kind]);
            }
            Op::WaveReduce(kind) if let Some(kind) = number(kind, &[Sum, Product, Min, Max]) => {
                self.direct_with(Dx::WaveActiveOp, &[kind, is_unsigned]);
            }
            Op::WavePrefix(kind) if let Some(kind) = number(kind, &[Sum, Product]) => {
                self.direct_with(Dx::WavePrefixOp, &[kind, is_unsigned]);
            }
            Op::WaveMultiPrefix(kind) if let Some(kind) = number(kind, &[Sum, And, Or, Xor, Product]) => {
                self.direct_with(Dx::WaveMultiPrefixOp, &[kind, is_unsigned]);
            }
            Op::WaveReduce(_) | Op::WavePrefix(_) | Op::WaveMultiPrefix(_) => self.unsupported(),
            Op::WaveMatch => self.call_for_lanes(Dx::WaveMatch, MASK, &[One(operands[0])]),
            Op::WaveMultiPrefixCountBits => self.direct(Dx::WaveMultiPrefixBitCount),
            Op::QuadReadLaneAt => self.direct(Dx::QuadReadLaneAt),
            Op::QuadSwap(direction) => self.direct_with(Dx::QuadOp, &[direction as u8]),
            Op::QuadAny => self.direct_with(Dx::QuadVote, &[0]),
            Op::QuadAll => self.direct_with(Dx::QuadVote, &[1]),

            Op::EmitVertex(stream) => self.direct_with(Dx::EmitStream, &[stream]),
            Op::CutStream(stream) => self.direct_with(Dx::CutStream, &[stream]),
            Op::SetMeshOutputCounts => self.direct(Dx::SetMeshOutputCounts),
            Op::Dxil(DxilOp::StoreIndices) => {
                self.define_call(Dx::EmitIndices, &[One(operands[1]), Padded(operands[2], 3, Type::I32)]);
            }
            Op::DispatchMesh => self.dispatch_mesh(operands[3]),

            Op::TraceRay => self.call_with_payload(Dx::TraceRay),
            Op::CallShader => self.call_with_payload(Dx::CallShader),
            Op::ReportHit => self.call_with_payload(Dx::ReportHit),
            Op::IgnoreHit => self.end_hit(Dx::IgnoreHit),
            Op::AcceptHitAndEndSearch => self.end_hit(Dx::AcceptHitAndEndSearch),
            Op::RayValue(value) => self.ray_value(rays::system_value(value)),
            Op::NewQuery => self.new_query(),
            Op::QueryTrace => self.direct(Dx::RayQueryTraceRayInline),
            Op::QueryProceed => self.direct(Dx::RayQueryProceed),
            Op::QueryAbort => self.direct(Dx::RayQueryAbort),
            Op::QueryCommitTriangle => self.direct(Dx::RayQueryCommitNonOpaqueTriangleHit),
            Op::QueryCommitProcedural => self.direct(Dx::RayQueryCommitProceduralPrimitiveHit),
            Op::QueryValue(value, hit) => self.ray_value(rays::query_value(value, hit)),
            Op::HitObject(op) => self.hit_operation(op),

            // The legaliser leaves none of these.
            expanded!() | Op::IsClass(_) | Op::Dot | Op::Any | Op::All | Op::ExtractAt => self.unsupported(),
            Op::Element | Op::MipLevels | Op::Interpolate(_) => self.unsupported(),
            Op::Print(_) | Op::Assert | Op::Spirv(_) => self.unsupported(),
        }
    }

    pub(super) fn unsupported(&mut self) {
        self.error(error::dxil_unsupported_operation());
        self.define_zero();
    }

    /// The scalar type of the first operand, if that is a number. Most operations are overloaded on it.
    pub(super) fn operand_scalar(&self) -> Option<Scalar> {
        self.operands.first().map(|&first| self.ty(first)).filter(|ty| ty.is_numeric()).map(|ty| ty.scalar())
    }
}
