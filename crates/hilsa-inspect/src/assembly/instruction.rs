//! Prints one instruction from its record, and works out the type of its result.

use std::fmt::{self, Display, Write, from_fn};

use hilsa_base::text::list;

use super::attributes::Place;
use super::{Needed, Printed, Printer, alignment, calling_convention};
use crate::bitcode::{Record, Type, TypeId, Value, signed};

pub(super) mod code {
    pub const BINARY: u64 = 2;
    pub const CAST: u64 = 3;
    pub const EXTRACT_ELEMENT: u64 = 6;
    pub const INSERT_ELEMENT: u64 = 7;
    pub const SHUFFLE: u64 = 8;
    pub const RETURN: u64 = 10;
    pub const BRANCH: u64 = 11;
    pub const SWITCH: u64 = 12;
    pub const UNREACHABLE: u64 = 15;
    pub const PHI: u64 = 16;
    pub const ALLOCA: u64 = 19;
    pub const LOAD: u64 = 20;
    pub const EXTRACT_VALUE: u64 = 26;
    pub const INSERT_VALUE: u64 = 27;
    pub const COMPARE: u64 = 28;
    pub const SELECT: u64 = 29;
    pub const CALL: u64 = 34;
    pub const FENCE: u64 = 36;
    pub const ATOMIC: u64 = 38;
    pub const ELEMENT_POINTER: u64 = 43;
    pub const STORE: u64 = 44;
    pub const COMPARE_EXCHANGE: u64 = 46;
}

const FLOAT_CONDITIONS: &str = "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true";
const INTEGER_CONDITIONS: &str = "eq ne ugt uge ult ule sgt sge slt sle";
const FIRST_INTEGER_CONDITION: u64 = 32;
const ATOMICS: &str = "xchg add sub and nand or xor max min umax umin";
const ORDERINGS: &str = "notatomic unordered monotonic acquire release acq_rel seq_cst";

fn keyword(keywords: &'static str, number: u64) -> Printed<&'static str> {
    keywords.split(' ').nth(number as usize).needed()
}

pub(super) fn binary_name(number: u64, is_float: bool) -> Printed<&'static str> {
    const ON_INTEGERS: &str = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor";
    keyword(if is_float { "fadd fsub fmul fdiv fdiv frem frem" } else { ON_INTEGERS }, number)
}

pub(super) fn cast_name(number: u64) -> Printed<&'static str> {
    keyword("trunc zext sext fptoui fptosi uitofp sitofp fptrunc fpext ptrtoint inttoptr bitcast addrspacecast", number)
}

/// The words for the bits of an arithmetic instruction's flags, each after a space.
fn flags(instruction: &str, bits: u64) -> impl Display {
    let words = match instruction {
        "add" | "sub" | "mul" | "shl" => "nuw nsw",
        _ if !instruction.starts_with('f') => "exact",
        _ if bits & 1 != 0 => "fast",
        _ => "fast nnan ninf nsz arcp",
    };
    from_fn(move |f| {
        let mut chosen = words.split(' ').enumerate().filter(|(bit, _)| bits >> bit & 1 != 0);
        chosen.try_for_each(|(_, word)| write!(f, " {word}"))
    })
}

fn word_if(word: &str, field: u64) -> &str {
    if field == 0 { "" } else { word }
}

#[derive(Clone, Copy)]
struct Operand {
    id: u64,
    ty: TypeId,
}

/// What is left of an instruction's record.
struct Fields<'r> {
    rest: &'r [u64],
    /// The id that the result has, or would have. Most operands count back from it.
    own: u64,
}

impl Fields<'_> {
    fn number(&mut self) -> Printed<u64> {
        self.rest.split_off_first().copied().needed()
    }

    /// An operand whose type the instruction implies.
    fn of(&mut self, ty: TypeId) -> Printed<Operand> {
        Ok(Operand { id: (self.own as u32).wrapping_sub(self.number()? as u32).into(), ty })
    }

    /// An operand whose type follows it, if it is defined later.
    fn operand(&mut self, printer: &Printer) -> Printed<Operand> {
        let id = self.of(0)?.id;
        Ok(Operand { id, ty: if id < self.own { printer.type_of(id)? } else { self.number()? } })
    }
}

impl Printer<'_> {
    fn typed(&self, operand: Operand) -> impl Display {
        from_fn(move |f| write!(f, "{} {}", self.ty(operand.ty), self.value(operand.id)))
    }

    fn block(&self, index: u64) -> impl Display {
        from_fn(move |f| write!(f, "%{}", self.block_names.get(index as usize).needed()?))
    }

    /// Gives the type of the result, whose id is `own`, if there is one.
    pub(super) fn instruction(&mut self, out: &mut dyn Write, record: &Record, own: u64) -> Printed<Option<TypeId>> {
        use code::*;
        let (code, fields) = (record.0, Fields { rest: &record.1, own });
        match code {
            CALL => self.call(out, fields),
            PHI => self.phi(out, fields).map(Some),
            RETURN | BRANCH | SWITCH | UNREACHABLE => self.terminator(out, code, fields).map(|()| None),
            ALLOCA => self.alloca(out, fields).map(Some),
            ELEMENT_POINTER => self.element_pointer(out, fields).map(Some),
            FENCE => write!(out, "fence {}", keyword(ORDERINGS, *fields.rest.first().needed()?)?).map(|()| None),
            LOAD | STORE | ATOMIC | COMPARE_EXCHANGE => self.access(out, code, fields),
            BINARY | COMPARE | CAST | SELECT => self.arithmetic(out, code, fields).map(Some),
            _ => self.composite(out, code, fields).map(Some),
        }
    }

    fn arithmetic(&self, out: &mut dyn Write, code: u64, mut fields: Fields) -> Printed<TypeId> {
        let first = fields.operand(self)?;
        if code == code::CAST {
            let (ty, name) = (fields.number()?, cast_name(fields.number()?)?);
            return write!(out, "{name} {} to {}", self.typed(first), self.ty(ty)).map(|()| ty);
        }
        let second = fields.of(first.ty)?;
        if code == code::SELECT {
            let operands = [fields.operand(self)?, first, second].map(|operand| self.typed(operand));
            return write!(out, "select {}", list(operands.iter())).map(|()| first.ty);
        }
        let (operation, bits, is_float) = (fields.number()?, fields.number().unwrap_or(0), self.is_float(first.ty));
        let (left, right) = (self.typed(first), self.value(second.id));
        if code == code::BINARY {
            let name = binary_name(operation, is_float)?;
            return write!(out, "{name}{} {left}, {right}", flags(name, bits)).map(|()| first.ty);
        }
        let (name, condition) = match operation.checked_sub(FIRST_INTEGER_CONDITION) {
            Some(number) => ("icmp", keyword(INTEGER_CONDITIONS, number)?),
            None => ("fcmp", keyword(FLOAT_CONDITIONS, operation)?),
        };
        write!(out, "{name}{} {condition} {left}, {right}", flags(name, bits))?;
        let truth = self.type_id(Type::Integer(1))?;
        if let &Type::Vector(lanes, _) = self.module.ty(first.ty) {
            self.type_id(Type::Vector(lanes, truth))
        } else {
            Ok(truth)
        }
    }

    fn composite(&self, out: &mut dyn Write, code: u64, mut fields: Fields) -> Printed<TypeId> {
        let whole = fields.operand(self)?;
        let element = self.part(whole.ty, 0);
        let (name, operands, ty) = match code {
            code::EXTRACT_ELEMENT => ("extractelement", vec![fields.operand(self)?], element?),
            code::INSERT_ELEMENT => ("insertelement", vec![fields.of(element?)?, fields.operand(self)?], whole.ty),
            code::SHUFFLE => {
                let (other, mask) = (fields.of(whole.ty)?, fields.operand(self)?);
                let &Type::Vector(lanes, _) = self.module.ty(mask.ty) else { return Err(fmt::Error) };
                ("shufflevector", vec![other, mask], self.type_id(Type::Vector(lanes, element?))?)
            }
            code::EXTRACT_VALUE => {
                ("extractvalue", Vec::new(), fields.rest.iter().try_fold(whole.ty, |ty, &index| self.part(ty, index))?)
            }
            code::INSERT_VALUE => ("insertvalue", vec![fields.operand(self)?], whole.ty),
            _ => return Err(fmt::Error),
        };
        write!(out, "{name} {}", self.typed(whole))?;
        operands.into_iter().try_for_each(|operand| write!(out, ", {}", self.typed(operand)))?;
        fields.rest.iter().try_for_each(|index| write!(out, ", {index}"))?;
        Ok(ty)
    }

    fn phi(&self, out: &mut dyn Write, mut fields: Fields) -> Printed<TypeId> {
        let (ty, own) = (fields.number()?, fields.own);
        let incoming = |&[distance, block]: &[u64; 2]| {
            from_fn(move |f| write!(f, "[ {}, {} ]", self.value(own.wrapping_sub(signed(distance))), self.block(block)))
        };
        write!(out, "phi {} {}", self.ty(ty), list(fields.rest.as_chunks().0.iter().map(incoming))).map(|()| ty)
    }

    fn terminator(&self, out: &mut dyn Write, code: u64, mut fields: Fields) -> Printed {
        match (code, fields.rest) {
            (code::RETURN, []) => write!(out, "ret void"),
            (code::RETURN, _) => write!(out, "ret {}", self.typed(fields.operand(self)?)),
            (code::BRANCH, &[target]) => write!(out, "br label {}", self.block(target)),
            (code::BRANCH, _) => {
                let (yes, no) = (self.block(fields.number()?), self.block(fields.number()?));
                write!(out, "br i1 {}, label {yes}, label {no}", self.value(fields.of(0)?.id))
            }
            (code::SWITCH, _) => {
                let ty = fields.number()?;
                writeln!(out, "switch {}, label {} [", self.typed(fields.of(ty)?), self.block(fields.number()?))?;
                for &[id, target] in fields.rest.as_chunks().0 {
                    writeln!(out, "    {}, label {}", self.typed(Operand { id, ty }), self.block(target))?;
                }
                write!(out, "  ]")
            }
            _ => write!(out, "unreachable"),
        }
    }

    fn alloca(&self, out: &mut dyn Write, fields: Fields) -> Printed<TypeId> {
        let &[element, ty, id, aligned] = fields.rest else { return Err(fmt::Error) };
        write!(out, "alloca {}", self.ty(element))?;
        if self.definition(id).map(Value::integer) != Some(1) {
            write!(out, ", {}", self.typed(Operand { id, ty }))?;
        }
        write!(out, "{}", alignment(", ", aligned))?;
        self.type_id(Type::Pointer(element, 0))
    }

    fn element_pointer(&self, out: &mut dyn Write, mut fields: Fields) -> Printed<TypeId> {
        let (bounds, whole, base) = (word_if("inbounds ", fields.number()?), fields.number()?, fields.operand(self)?);
        let &Type::Pointer(_, space) = self.module.ty(base.ty) else { return Err(fmt::Error) };
        write!(out, "getelementptr {bounds}{}, {}", self.ty(whole), self.typed(base))?;
        // The first index steps through the pointer, as the others do through arrays.
        let mut ty = base.ty;
        while !fields.rest.is_empty() {
            let index = fields.operand(self)?;
            write!(out, ", {}", self.typed(index))?;
            ty = self.part(ty, self.definition(index.id).map_or(0, Value::integer))?;
        }
        self.type_id(Type::Pointer(if ty == base.ty { whole } else { ty }, space))
    }

    fn access(&self, out: &mut dyn Write, code: u64, mut fields: Fields) -> Printed<Option<TypeId>> {
        let pointer = fields.operand(self)?;
        let (place, ty) = (self.typed(pointer), self.part(pointer.ty, 0)?);
        if code == code::LOAD {
            let &[_, aligned, volatile] = fields.rest else { return Err(fmt::Error) };
            write!(out, "load {}{}, {place}{}", word_if("volatile ", volatile), self.ty(ty), alignment(", ", aligned))?;
            return Ok(Some(ty));
        }
        let value = self.typed(if code == code::ATOMIC { fields.of(ty)? } else { fields.operand(self)? });
        let replacement = if code == code::COMPARE_EXCHANGE { Some(self.typed(fields.of(ty)?)) } else { None };
        match (code, fields.rest, replacement) {
            (code::STORE, &[aligned, volatile], _) => {
                write!(out, "store {}{value}, {place}{}", word_if("volatile ", volatile), alignment(", ", aligned))?;
                Ok(None)
            }
            (code::ATOMIC, &[operation, _, order, _], _) => {
                write!(
                    out,
                    "atomicrmw {} {place}, {value} {}",
                    keyword(ATOMICS, operation)?,
                    keyword(ORDERINGS, order)?
                )?;
                Ok(Some(ty))
            }
            (_, &[_, success, _, failure, _], Some(replacement)) => {
                let (success, failure) = (keyword(ORDERINGS, success)?, keyword(ORDERINGS, failure)?);
                write!(out, "cmpxchg {place}, {value}, {replacement} {success} {failure}")?;
                self.type_id(Type::Struct(String::new(), vec![ty, self.type_id(Type::Integer(1))?])).map(Some)
            }
            _ => Err(fmt::Error),
        }
    }

    fn call(&mut self, out: &mut dyn Write, mut fields: Fields) -> Printed<Option<TypeId>> {
        let (set, manner) = (fields.number()?, fields.number()?);
        let ((result, parameters), callee) = (self.signature(fields.number()?)?, fields.operand(self)?);
        write!(out, "{}call {}", word_if("tail ", manner & 1), calling_convention(manner >> 1 & 0x3ff))?;
        write!(out, "{}{} {}(", self.attributes.at(set, Place::Result), self.ty(result), self.value(callee.id))?;
        for (index, &ty) in parameters.iter().enumerate() {
            let (id, separator) = (fields.of(ty)?.id, word_if(", ", index as u64));
            write!(out, "{separator}{}{} ", self.ty(ty), self.attributes.at(set, Place::Parameter(index)))?;
            if *self.module.ty(ty) == Type::Metadata {
                self.nodes.number(self.module, id + 1);
                write!(out, "{}", self.metadata(id + 1))?;
            } else {
                write!(out, "{}", self.value(id))?;
            }
        }
        write!(out, "){}", self.attributes.at(set, Place::Function))?;
        Ok((*self.module.ty(result) != Type::Void).then_some(result))
    }
}
