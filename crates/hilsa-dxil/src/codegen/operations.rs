//! Calls to DXIL's operations. Each function is declared at its first call, with the types of that call's arguments.
//!
//! <https://github.com/microsoft/DirectXShaderCompiler/blob/main/docs/DXIL.rst#operations-via-external-functions>

use std::borrow::Cow;

use hilsa_base::error;
use hilsa_dxil_format::opcode::{Opcode, OpcodeInfo};
use hilsa_ir::Value;
use smallvec::SmallVec;

use super::Generator;
use crate::llvm::{self, Attachment, Attribute, AttributeKind, CallSite, Operation, Type, TypeKind};
use crate::scalars::llvm_scalar;

/// One or more arguments of an operation.
#[derive(Clone, Copy)]
pub enum Argument {
    /// A scalar, handle or pointer.
    One(Value),
    /// Every lane of a scalar or vector.
    All(Value),
    /// A fixed number of arguments of this type: the lanes of the value, which may be absent, and then `undef`s.
    Padded(Value, u8, Type),
    Llvm(llvm::Value),
    Bool(bool),
    Byte(u8),
    Word(u32),
}

pub type Arguments = SmallVec<[Argument; 12]>;

impl Generator<'_> {
    /// Translates the current instruction to a call with every lane of its operands, in order.
    pub(super) fn direct(&mut self, opcode: Opcode) {
        self.direct_with(opcode, &[]);
    }

    /// As [`direct`](Self::direct), with constant `i8`s after the operands.
    pub(super) fn direct_with(&mut self, opcode: Opcode, bytes: &[u8]) {
        let mut arguments = self.all_lanes();
        arguments.extend(bytes.iter().copied().map(Argument::Byte));
        self.define_overload(opcode, &arguments);
    }

    pub(super) fn all_lanes(&self) -> Arguments {
        self.operands.iter().copied().map(Argument::All).collect()
    }

    /// Translates the current instruction to a call that is overloaded on its first operand, if that is a number.
    pub(super) fn define_overload(&mut self, opcode: Opcode, arguments: &[Argument]) {
        let first = self.operands.first().map(|&first| self.ty(first)).filter(|ty| ty.is_numeric());
        let overload = first.map_or(self.result, |ty| self.lane_type(ty));
        let value = self.call_overload(opcode, overload, self.result, arguments);
        self.define(value);
    }

    /// Translates the current instruction to a call that is overloaded on its result, if at all.
    pub(super) fn define_call(&mut self, opcode: Opcode, arguments: &[Argument]) {
        let value = self.call(opcode, self.result, arguments);
        self.define(value);
    }

    /// Calls an operation whose result has the type of its overload, or that has no overloads.
    pub(super) fn call(&mut self, opcode: Opcode, result: Type, arguments: &[Argument]) -> llvm::Value {
        self.call_overload(opcode, result, result, arguments)
    }

    pub(super) fn call_overload(
        &mut self,
        opcode: Opcode,
        overload: Type,
        result: Type,
        arguments: &[Argument],
    ) -> llvm::Value {
        let info = opcode.info();
        let overload = if info.overloads == [Type::VOID] { Type::VOID } else { overload };
        let scalar = self.element_type(overload);
        if !info.overloads.is_empty() && !info.overloads.contains(&scalar) {
            let name =
                [(Type::DOUBLE, "doubles"), (Type::I64, "64-bit integers")].into_iter().find(|row| row.0 == scalar);
            self.error(error::dxil_unsupported_overload(name.map_or("values of this type", |row| row.1)));
        }
        // The first operand is a placeholder for the callee, which can be declared only once the arguments are known.
        let number = self.llvm.i32(opcode as u32);
        let mut operands = SmallVec::<[llvm::Value; 24]>::from_elem(number, 2);
        for &argument in arguments {
            match argument {
                Argument::One(value) => operands.push(self.scalar(value)),
                Argument::All(value) => operands.extend((0..self.width(value)).map(|lane| self.lane(value, lane))),
                Argument::Padded(value, count, ty) => {
                    let given = self.width(value).min(count.into());
                    operands.extend((0..given).map(|lane| self.lane(value, lane)));
                    operands.extend((given..count.into()).map(|_| self.llvm.undefined(ty)));
                }
                Argument::Llvm(value) => operands.push(value),
                Argument::Bool(truth) => operands.push(self.llvm.i1(truth)),
                Argument::Byte(number) => operands.push(self.llvm.i8(number)),
                Argument::Word(number) => operands.push(self.llvm.i32(number)),
            }
        }
        operands[0] = match self.shared.operations.get(&(info.class, overload)) {
            Some(&function) => function,
            None => self.declare(info, overload, result, &operands[1..]),
        };
        let call = self.emit(Operation::Call(CallSite::default()), result, &operands);
        if self.inst.precise && self.can_be_precise(result, &operands) {
            self.mark(call, Attachment::PRECISE);
        }
        call
    }

    /// Attaches a flag to an instruction, as a metadata node that holds 1.
    pub(super) fn mark(&mut self, instruction: llvm::Value, kind: Attachment) {
        let one = self.llvm.metadata_i32(1);
        let node = self.llvm.metadata_node(&[one]);
        self.code.attach(instruction, kind, node);
    }

    /// `dx.precise` matters only for floats, and the validator refuses it with minimum precision. vkd3d crashes on it
    /// on a call with no result.
    fn can_be_precise(&self, result: Type, operands: &[llvm::Value]) -> bool {
        let types =
            || operands.iter().map(|&operand| self.type_of(operand)).chain([result]).map(|ty| self.element_type(ty));
        let has_min_precision =
            !self.config.native_16bit_types && types().any(|ty| matches!(ty, Type::HALF | Type::I16));
        result != Type::VOID
            && types().any(|ty| matches!(ty, Type::HALF | Type::FLOAT | Type::DOUBLE))
            && !has_min_precision
    }

    fn declare(&mut self, info: &OpcodeInfo, overload: Type, result: Type, arguments: &[llvm::Value]) -> llvm::Value {
        let name = match overload {
            Type::VOID => ["dx.op.", info.class_name].concat(),
            _ => ["dx.op.", info.class_name, ".", &overload_name(self.llvm, overload)].concat(),
        };
        let parameters: SmallVec<[_; 20]> = arguments.iter().map(|&argument| self.type_of(argument)).collect();
        let ty = self.llvm.function_type(result, parameters);
        let keywords = info.attribute.into_iter().chain([AttributeKind::NoUnwind]);
        let attributes = self.llvm.attributes.of_function(keywords.map(Attribute::Keyword));
        let function = self.llvm.declare_function(name, ty, attributes);
        self.shared.operations.insert((info.class, overload), llvm::Value::Function(function));
        llvm::Value::Function(function)
    }

    /// The struct in which an operation gives several results.
    fn results_type(&mut self, results: Results) -> Type {
        if let Some(&ty) = self.shared.results.get(&results) {
            return ty;
        }
        let name_of = |scalar| overload_name(self.llvm, scalar);
        let (name, fields) = match results {
            Results::Vector(vector) => (format!("ResRet.{}", name_of(vector)), vec![vector, Type::I32]),
            Results::Texel(scalar) => {
                (format!("ResRet.{}", name_of(scalar)), vec![scalar, scalar, scalar, scalar, Type::I32])
            }
            Results::Row(scalar, 8) => (format!("CBufRet.{}.8", name_of(scalar)), vec![scalar; 8]),
            Results::Row(scalar, count) => (format!("CBufRet.{}", name_of(scalar)), vec![scalar; count as usize]),
            Results::Four(scalar) => (format!("four{}", name_of(scalar)), vec![scalar; 4]),
            Results::Dimensions => ("Dimensions".to_owned(), vec![Type::I32; 4]),
            Results::SamplePosition => ("SamplePos".to_owned(), vec![Type::FLOAT; 2]),
            Results::SplitDouble => ("splitdouble".to_owned(), vec![Type::I32; 2]),
        };
        let ty = self.llvm.structure(["dx.types.", &name].concat(), &fields);
        self.shared.results.insert(results, ty);
        ty
    }

    /// Calls an operation that gives a struct, and takes from it the lanes that are used.
    pub(super) fn call_for_lanes(&mut self, opcode: Opcode, results: Results, arguments: &[Argument]) {
        let is_by_operand = matches!(opcode, Opcode::SplitDouble | Opcode::WaveMatch);
        let overload = self.operand_scalar().filter(|_| is_by_operand).map_or(self.result, llvm_scalar);
        let ty = self.results_type(results);
        let whole = self.call_overload(opcode, overload, ty, arguments);
        self.define_fields(whole);
    }
}

/// The structs in which operations return several results, with the type of their scalars.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Results {
    /// Four scalars and a status.
    Texel(Type),
    /// A long vector and a status.
    Vector(Type),
    /// As many scalars as fill a cbuffer's row.
    Row(Type, u32),
    Four(Type),
    Dimensions,
    SamplePosition,
    SplitDouble,
}

fn overload_name(llvm: &llvm::Module, ty: Type) -> Cow<'_, str> {
    match llvm.kind(ty) {
        TypeKind::Integer(32) => "i32".into(),
        TypeKind::Integer(width) => format!("i{width}").into(),
        TypeKind::Half => "f16".into(),
        TypeKind::Float => "f32".into(),
        TypeKind::Double => "f64".into(),
        &TypeKind::Vector(element, lanes) => format!("v{lanes}{}", overload_name(llvm, element)).into(),
        &TypeKind::Pointer(pointee, _) => overload_name(llvm, pointee),
        TypeKind::Struct(name, _) => name.into(),
        _ => "".into(),
    }
}
