//! Arithmetic: the table of operations that are one instruction, and the few that are not.

use hilsa_ir::{Axis, FloatClass, Granularity, InstId, Op, Scalar, SpirvOp, Type, Value};
use spirv::{Capability, Decoration, GlslStd450Op as Gl, Op as Sp};

use super::Writer;
use crate::words::{Id, Words};

#[derive(Clone, Copy)]
enum Spelling {
    Core(Sp),
    /// An integer instruction that takes operands of either sign.
    Bits(Sp),
    Glsl(Gl),
}

/// The instruction for an operation whose first operand is made of `scalar`.
fn spelling(op: Op, scalar: Scalar) -> Option<Spelling> {
    use Spelling::*;
    let by_sign = |signed, unsigned| if scalar.is_signed() { signed } else { unsigned };
    let by_kind = |float, integer| if scalar.is_float() { float } else { integer };
    let by_truth = |logical, other| if scalar == Scalar::Bool { Core(logical) } else { other };
    Some(match op {
        Op::Add => by_kind(Core(Sp::FAdd), Bits(Sp::IAdd)),
        Op::Sub => by_kind(Core(Sp::FSub), Bits(Sp::ISub)),
        Op::Mul => by_kind(Core(Sp::FMul), Bits(Sp::IMul)),
        Op::Div => by_kind(Core(Sp::FDiv), by_sign(Bits(Sp::SDiv), Core(Sp::UDiv))),
        Op::Rem => by_kind(Core(Sp::FRem), by_sign(Bits(Sp::SRem), Core(Sp::UMod))),
        Op::Neg => by_kind(Core(Sp::FNegate), Bits(Sp::SNegate)),
        Op::And => by_truth(Sp::LogicalAnd, Bits(Sp::BitwiseAnd)),
        Op::Or => by_truth(Sp::LogicalOr, Bits(Sp::BitwiseOr)),
        Op::Xor => by_truth(Sp::LogicalNotEqual, Bits(Sp::BitwiseXor)),
        Op::Not => by_truth(Sp::LogicalNot, Bits(Sp::Not)),
        Op::Shl => Bits(Sp::ShiftLeftLogical),
        Op::Shr => by_sign(Bits(Sp::ShiftRightArithmetic), Bits(Sp::ShiftRightLogical)),
        Op::Eq => by_truth(Sp::LogicalEqual, by_kind(Core(Sp::FOrdEqual), Bits(Sp::IEqual))),
        Op::Ne => by_truth(Sp::LogicalNotEqual, by_kind(Core(Sp::FUnordNotEqual), Bits(Sp::INotEqual))),
        Op::Lt => by_kind(Core(Sp::FOrdLessThan), by_sign(Bits(Sp::SLessThan), Bits(Sp::ULessThan))),
        Op::Le => by_kind(Core(Sp::FOrdLessThanEqual), by_sign(Bits(Sp::SLessThanEqual), Bits(Sp::ULessThanEqual))),
        Op::Bitcast | Op::SplitDouble | Op::Spirv(SpirvOp::Reinterpret) => Core(Sp::Bitcast),

        Op::Abs => by_kind(Glsl(Gl::FAbs), Glsl(Gl::SAbs)),
        Op::Min => by_kind(Glsl(Gl::NMin), by_sign(Glsl(Gl::SMin), Glsl(Gl::UMin))),
        Op::Max => by_kind(Glsl(Gl::NMax), by_sign(Glsl(Gl::SMax), Glsl(Gl::UMax))),
        Op::Clamp => by_kind(Glsl(Gl::FClamp), by_sign(Glsl(Gl::SClamp), Glsl(Gl::UClamp))),
        Op::Sign if !scalar.is_float() => Glsl(Gl::SSign),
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
        Op::Transpose => Core(Sp::Transpose),
        Op::Determinant => Glsl(Gl::Determinant),
        Op::ExtractAt => Core(Sp::VectorExtractDynamic),

        Op::CountBits => Bits(Sp::BitCount),
        Op::ReverseBits => Core(Sp::BitReverse),
        Op::FirstBitLow => Glsl(Gl::FindILsb),
        Op::FirstBitHigh => by_sign(Glsl(Gl::FindSMsb), Glsl(Gl::FindUMsb)),
        Op::Spirv(SpirvOp::PackHalves) => Glsl(Gl::PackHalf2x16),
        Op::Spirv(SpirvOp::UnpackHalves) => Glsl(Gl::UnpackHalf2x16),

        Op::Derivative(Axis::X, Granularity::Any) => Core(Sp::DPdx),
        Op::Derivative(Axis::Y, Granularity::Any) => Core(Sp::DPdy),
        Op::Derivative(Axis::X, Granularity::Coarse) => Core(Sp::DPdxCoarse),
        Op::Derivative(Axis::Y, Granularity::Coarse) => Core(Sp::DPdyCoarse),
        Op::Derivative(Axis::X, Granularity::Fine) => Core(Sp::DPdxFine),
        Op::Derivative(Axis::Y, Granularity::Fine) => Core(Sp::DPdyFine),
        _ => return None,
    })
}

impl Writer<'_, '_> {
    pub(super) fn arithmetic(&mut self, id: InstId) -> Option<Id> {
        let (inst, operands) = (&self.body[id], self.body.operands(id));
        let ty = inst.ty;
        let result = match (inst.op, operands) {
            (Op::Construct, _) => self.construct(ty, operands),
            (Op::Extract(index), &[composite]) => self.extract(ty, composite, index),
            (Op::Select, &[condition, if_true, if_false]) => self.select(ty, condition, if_true, if_false),
            (Op::Convert, &[x]) => self.convert(x, ty),
            (Op::MatrixProduct, &[a, b]) => self.matrix_product(ty, a, b),
            (Op::Mul, &[a, b]) if let Some(operands) = self.scaling(a, b) => {
                self.apply(Sp::VectorTimesScalar, ty, &operands)
            }
            (Op::Saturate, &[x]) => {
                let operands = [self.value(x), self.module.number(ty, 0.0), self.module.number(ty, 1.0)];
                self.glsl(Gl::FClamp, ty, &operands)
            }
            (Op::Sign, &[x]) if self.ty(x).scalar().is_float() => {
                let operand = self.value(x);
                let sign = self.glsl(Gl::FSign, self.ty(x), &[operand]);
                self.op(Sp::ConvertFToS, ty, &[sign])
            }
            (op, &[first, ..]) if self.ty(first).is_numeric() => {
                self.spell(spelling(op, self.ty(first).scalar())?, ty, operands)
            }
            _ => return None,
        };
        match inst.op {
            // `mad` must round alike in every shader, whatever lies around it.
            Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Rem | Op::Mad | Op::Dot | Op::Lerp | Op::MatrixProduct
                if (inst.precise || inst.op == Op::Mad) && ty.scalar().is_float() =>
            {
                self.module.decorate(result, Decoration::NoContraction, &[]);
            }
            Op::Derivative(_, granularity) => {
                self.require_derivatives();
                if granularity != Granularity::Any {
                    self.module.require(Capability::DerivativeControl);
                }
            }
            _ => {}
        }
        Some(result)
    }

    fn spell(&mut self, spelling: Spelling, ty: Type, operands: &[Value]) -> Id {
        match spelling {
            Spelling::Core(op) => self.apply(op, ty, operands),
            Spelling::Bits(op) => {
                let operands: Words = operands.iter().map(|&operand| self.bits(operand)).collect();
                self.op(op, ty, &operands)
            }
            Spelling::Glsl(op) => {
                let operands = self.values(operands);
                self.glsl(op, ty, &operands)
            }
        }
    }

    /// Whether a `Convert` is between integers of one size.
    pub(super) fn changes_only_sign(&self, id: InstId) -> bool {
        let (from, to) = (self.ty(self.body.operands(id)[0]).scalar(), self.body[id].ty.scalar());
        from.is_integer() && to.is_integer() && from.bytes() == to.bytes()
    }

    /// An integer operand, for an instruction to which its type's sign is nothing.
    pub(super) fn bits(&mut self, value: Value) -> Id {
        match value.as_inst() {
            Some(id) if self.body[id].op == Op::Convert && self.changes_only_sign(id) => {
                self.value(self.body.operands(id)[0])
            }
            _ => self.value(value),
        }
    }

    fn convert(&mut self, value: Value, ty: Type) -> Id {
        let source = self.ty(value);
        let (from, to) = (source.scalar().full_precision(), ty.scalar().full_precision());
        let op = match (from.is_float(), to.is_float()) {
            _ if from == to => return self.value(value),
            _ if from == Scalar::Bool => {
                let condition = self.value(value);
                return self.zero_or_one(condition, ty);
            }
            _ if to == Scalar::Bool => {
                let operands = [self.bits(value), self.module.number(source, 0.0)];
                return self.op(if from.is_float() { Sp::FUnordNotEqual } else { Sp::INotEqual }, ty, &operands);
            }
            (true, true) => Sp::FConvert,
            (true, false) if to.is_signed() => Sp::ConvertFToS,
            (true, false) => Sp::ConvertFToU,
            (false, true) if from.is_signed() => Sp::ConvertSToF,
            (false, true) => Sp::ConvertUToF,
            _ if from.bytes() == to.bytes() => return self.apply(Sp::Bitcast, ty, &[value]),
            _ if from.is_signed() || from.bytes() > to.bytes() => Sp::SConvert,
            _ if to.is_signed() => {
                // The result of `OpUConvert` must be unsigned.
                let wide = self.apply(Sp::UConvert, ty.with_scalar(to.to_unsigned()), &[value]);
                return self.op(Sp::Bitcast, ty, &[wide]);
            }
            _ => Sp::UConvert,
        };
        let operand = self.bits(value);
        self.op(op, ty, &[operand])
    }

    pub(super) fn zero_or_one(&mut self, condition: Id, ty: Type) -> Id {
        let operands = [condition, self.module.number(ty, 1.0), self.module.number(ty, 0.0)];
        self.op(Sp::Select, ty, &operands)
    }

    /// The scalar in every lane of a vector that has not been written.
    fn splatted(&self, vector: Value) -> Option<Value> {
        let (Op::Construct, lanes) = self.deferred(vector)? else { return None };
        lanes.iter().all(|&lane| lane == lanes[0]).then_some(lanes[0])
    }

    /// The vector and scalar of a product of floats, if one factor is a splat.
    fn scaling(&self, a: Value, b: Value) -> Option<[Value; 2]> {
        let scaled = |vector, splat| Some([vector, self.splatted(splat)?]);
        self.ty(a).scalar().is_float().then(|| scaled(a, b).or_else(|| scaled(b, a))).flatten()
    }

    fn select(&mut self, ty: Type, condition: Value, if_true: Value, if_false: Value) -> Id {
        let (if_true, if_false) = (self.value(if_true), self.value(if_false));
        if self.module.dialect.version >= 4 {
            let condition = self.value(self.splatted(condition).unwrap_or(condition));
            return self.op(Sp::Select, ty, &[condition, if_true, if_false]);
        }
        let mut lanes = self.value(condition);
        if self.ty(condition).lanes() != ty.lanes() {
            let bools = Type::vector(Scalar::Bool, ty.lanes());
            lanes = self.op(Sp::CompositeConstruct, bools, &[lanes; 4][..ty.lanes().into()]);
        }
        if !ty.is_matrix() {
            return self.op(Sp::Select, ty, &[lanes, if_true, if_false]);
        }
        let row_type = self.context.types.element(ty, 0);
        let row = |row: u32| {
            let [a, b] = [if_true, if_false].map(|matrix| self.op(Sp::CompositeExtract, row_type, &[matrix, row]));
            self.op(Sp::Select, row_type, &[lanes, a, b])
        };
        let rows: Words = (0..ty.rows().into()).map(row).collect();
        self.op(Sp::CompositeConstruct, ty, &rows)
    }

    /// SPIR-V holds the transposes of HLSL's matrices, so the factors change places.
    fn matrix_product(&mut self, ty: Type, a: Value, b: Value) -> Id {
        let (op, operands) = match (self.ty(a), self.ty(b)) {
            (_, right) if right.is_scalar() => (Sp::MatrixTimesScalar, [a, b]),
            (left, _) if left.is_scalar() => (Sp::MatrixTimesScalar, [b, a]),
            (_, right) if right.is_vector() => (Sp::VectorTimesMatrix, [b, a]),
            (left, _) if left.is_vector() => (Sp::MatrixTimesVector, [b, a]),
            _ => (Sp::MatrixTimesMatrix, [b, a]),
        };
        self.apply(op, ty, &operands)
    }
}
