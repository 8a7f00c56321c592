//! The arithmetic that takes more than one instruction, or a choice among several.

use cranelift_entity::EntityRef;
use hilsa_ir::{InstId, Op, Scalar, Type, Value};
use spirv::{Decoration, GlslStd450Op as Gl, Op as Sp};

use super::Writer;
use crate::words::{Id, Words};

impl Writer<'_, '_> {
    /// Keeps drivers from fusing an instruction that is `precise`. A `mad` must round alike in every shader, whatever
    /// lies around it, so it always counts as precise.
    pub(super) fn forbid_contraction(&mut self, id: InstId) {
        use Op::*;
        let inst = &self.body[id];
        let may_contract = || matches!(inst.op, Add | Sub | Mul | Div | Rem | Dot | Lerp | MatrixProduct);
        if (inst.op == Mad || inst.precise && may_contract()) && inst.ty.scalar().is_float() {
            self.module.decorate(self.ids[id.index()], Decoration::NoContraction, &[]);
        }
    }

    pub(super) fn saturate(&mut self, ty: Type, x: Value) -> Id {
        let operands = [self.value(x), self.module.number(ty, 0.0), self.module.number(ty, 1.0)];
        self.glsl(Gl::FClamp, ty, &operands)
    }

    pub(super) fn float_sign(&mut self, ty: Type, x: Value) -> Id {
        let operand = self.value(x);
        let sign = self.glsl(Gl::FSign, self.ty(x), &[operand]);
        self.op(Sp::ConvertFToS, ty, &[sign])
    }

    /// Whether a `Convert` is between integers of one size.
    pub(super) fn changes_only_sign(&self, id: InstId) -> bool {
        let (from, to) = (self.ty(self.body.operands(id)[0]).scalar(), self.body[id].ty.scalar());
        from.is_integer() && to.is_integer() && from.bytes() == to.bytes()
    }

    /// An integer operand of an instruction that ignores signedness, so that a change of sign can be skipped.
    pub(super) fn signless(&mut self, value: Value) -> Id {
        match value.as_inst() {
            Some(id) if self.body[id].op == Op::Convert && self.changes_only_sign(id) => {
                self.value(self.body.operands(id)[0])
            }
            _ => self.value(value),
        }
    }

    pub(super) fn convert(&mut self, value: Value, ty: Type) -> Id {
        let source = self.ty(value);
        let (from, to) = (source.scalar().full_precision(), ty.scalar().full_precision());
        let op = match (from.is_float(), to.is_float()) {
            _ if from == to => return self.value(value),
            _ if from == Scalar::Bool => {
                let condition = self.value(value);
                return self.zero_or_one(condition, ty);
            }
            _ if to == Scalar::Bool => {
                let operands = [self.signless(value), self.module.number(source, 0.0)];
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
        let operand = self.signless(value);
        self.op(op, ty, &[operand])
    }

    pub(super) fn zero_or_one(&mut self, condition: Id, ty: Type) -> Id {
        let operands = [condition, self.module.number(ty, 1.0), self.module.number(ty, 0.0)];
        self.op(Sp::Select, ty, &operands)
    }

    /// The scalar in every lane of a deferred vector.
    fn splatted(&self, vector: Value) -> Option<Value> {
        let (Op::Construct, lanes) = self.deferred(vector)? else { return None };
        lanes.iter().all(|&lane| lane == lanes[0]).then_some(lanes[0])
    }

    /// The vector and scalar of a product of floats, if one of its factors is a splat.
    pub(super) fn vector_and_scalar(&self, a: Value, b: Value) -> Option<[Value; 2]> {
        let scaled = |vector, splat| Some([vector, self.splatted(splat)?]);
        self.ty(a).scalar().is_float().then(|| scaled(a, b).or_else(|| scaled(b, a))).flatten()
    }

    pub(super) fn select(&mut self, ty: Type, condition: Value, if_true: Value, if_false: Value) -> Id {
        let (if_true, if_false) = (self.value(if_true), self.value(if_false));
        if self.module.dialect.version >= 4 || !ty.is_numeric() {
            let condition = self.value(self.splatted(condition).unwrap_or(condition));
            return self.op(Sp::Select, ty, &[condition, if_true, if_false]);
        }
        let mut lanes = self.value(condition);
        if self.ty(condition).lanes() != ty.lanes() {
            let bools = Type::vector(Scalar::Bool, ty.lanes());
            lanes = self.op(Sp::CompositeConstruct, bools, &Words::from_elem(lanes, ty.lanes().into()));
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
    pub(super) fn matrix_product(&mut self, ty: Type, a: Value, b: Value) -> Id {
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
