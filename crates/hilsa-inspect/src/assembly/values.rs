//! Prints types, and values as operands.

use std::fmt::{self, Display, Formatter, from_fn};

use hilsa_base::text::list;

use super::instruction::{binary_name, cast_name};
use super::{Needed, Printed, Printer, escaped, name};
use crate::bitcode::{INTEGER_CONSTANT, Record, Type, TypeId, Value, signed};

const NULL: u64 = 2;
const UNDEFINED: u64 = 3;
const FLOAT: u64 = 6;
const AGGREGATE: u64 = 7;
const STRING: u64 = 8;
const TERMINATED_STRING: u64 = 9;
const BINARY: u64 = 10;
const CAST: u64 = 11;
const ELEMENT_POINTER: u64 = 12;
const ELEMENT_POINTER_IN_BOUNDS: u64 = 20;
const DATA: u64 = 22;

/// How deep constants may lie within each other. In a damaged module one may hold itself.
const DEEPEST: u32 = 160;

impl<'m> Printer<'m> {
    pub(super) fn ty(&self, ty: TypeId) -> impl Display {
        from_fn(move |f| self.write_type(f, ty))
    }

    fn types(&self, types: &[TypeId]) -> impl Display {
        list(types.iter().map(|&ty| self.ty(ty)))
    }

    pub(super) fn fields(&self, types: &[TypeId]) -> impl Display {
        from_fn(move |f| if types.is_empty() { f.write_str("{}") } else { write!(f, "{{ {} }}", self.types(types)) })
    }

    fn write_type(&self, f: &mut Formatter, ty: TypeId) -> Printed {
        match self.module.types.get(ty as usize).needed()? {
            Type::Void => f.write_str("void"),
            Type::Integer(width) => write!(f, "i{width}"),
            Type::Float(16) => f.write_str("half"),
            Type::Float(32) => f.write_str("float"),
            Type::Float(_) => f.write_str("double"),
            &Type::Pointer(pointee, 0) => write!(f, "{}*", self.ty(pointee)),
            &Type::Pointer(pointee, space) => write!(f, "{} addrspace({space})*", self.ty(pointee)),
            &Type::Array(length, element) => write!(f, "[{length} x {}]", self.ty(element)),
            &Type::Vector(lanes, element) => write!(f, "<{lanes} x {}>", self.ty(element)),
            Type::Struct(own, fields) if own.is_empty() => self.fields(fields).fmt(f),
            Type::Struct(own, _) | Type::Opaque(own) => write!(f, "%{}", name(own)),
            Type::Function(types) => write!(f, "{} ({})", self.ty(types[0]), self.types(&types[1..])),
            Type::Label => f.write_str("label"),
            Type::Metadata => f.write_str("metadata"),
        }
    }

    /// The table holds every type that the module has a value of.
    pub(super) fn type_id(&self, ty: Type) -> Printed<TypeId> {
        self.type_ids.get(&ty).copied().needed()
    }

    /// The result and the parameters of a function type.
    pub(super) fn signature(&self, ty: TypeId) -> Printed<(TypeId, &'m [TypeId])> {
        if let Type::Function(types) = self.module.ty(ty) { Ok((types[0], &types[1..])) } else { Err(fmt::Error) }
    }

    /// The type of a field or an element.
    pub(super) fn part(&self, whole: TypeId, index: u64) -> Printed<TypeId> {
        let whole = self.module.ty(whole);
        whole.parts().get(if let Type::Struct(..) = whole { index as usize } else { 0 }).copied().needed()
    }

    pub(super) fn definition(&self, id: u64) -> Option<&Value> {
        let globals = &self.module.values;
        globals.get(id as usize).or_else(|| self.locals.get(id as usize - globals.len()))
    }

    pub(super) fn type_of(&self, id: u64) -> Printed<TypeId> {
        match self.definition(id).needed()? {
            Value::Global(fields) => {
                self.type_id(Type::Pointer(*fields.first().needed()?, fields.get(1).needed()? >> 2))
            }
            Value::Function(fields) => self.type_id(Type::Pointer(*fields.first().needed()?, 0)),
            &Value::Constant(ty, _) | &Value::Local(ty) => Ok(ty),
        }
    }

    pub(super) fn value(&self, id: u64) -> impl Display {
        from_fn(move |f| self.write_value(f, id, 0))
    }

    fn write_value(&self, f: &mut Formatter, id: u64, depth: u32) -> Printed {
        match self.definition(id) {
            Some(Value::Constant(..)) if depth == DEEPEST => Err(fmt::Error),
            Some(Value::Constant(ty, record)) => self.write_constant(f, *ty, record, depth + 1),
            _ => f.write_str(self.value_names.get(id as usize).needed()?),
        }
    }

    fn write_constant(&self, f: &mut Formatter, ty: TypeId, (code, fields): &Record, depth: u32) -> Printed {
        let kind = self.module.ty(ty);
        let typed = |&id: &u64| {
            from_fn(move |f| {
                write!(f, "{} ", self.ty(self.type_of(id)?))?;
                self.write_value(f, id, depth)
            })
        };
        let (open, close) = match kind {
            Type::Array(..) => ("[", "]"),
            Type::Vector(..) => ("<", ">"),
            _ => ("{ ", " }"),
        };
        match (*code, &fields[..]) {
            (UNDEFINED, _) => f.write_str("undef"),
            (NULL, _) => scalar(f, kind, 0),
            (INTEGER_CONSTANT, &[field]) => scalar(f, kind, signed(field)),
            (FLOAT, &[bits]) => scalar(f, kind, bits),
            (AGGREGATE, parts) => write!(f, "{open}{}{close}", list(parts.iter().map(typed))),
            (STRING | TERMINATED_STRING, letters) => {
                let end = (*code == TERMINATED_STRING).then_some(0);
                write!(f, "c\"{}\"", escaped(letters.iter().map(|&letter| letter as u8).chain(end)))
            }
            (DATA, elements) => {
                let element = self.part(ty, 0)?;
                let typed = |&bits| {
                    from_fn(move |f| {
                        write!(f, "{} ", self.ty(element))?;
                        scalar(f, self.module.ty(element), bits)
                    })
                };
                write!(f, "{open}{}{close}", list(elements.iter().map(typed)))
            }
            (BINARY, [operation, left, right, ..]) => {
                write!(f, "{} ({}, {})", binary_name(*operation, self.is_float(ty))?, typed(left), typed(right))
            }
            (CAST, [operation, _, value]) => {
                write!(f, "{} ({} to {})", cast_name(*operation)?, typed(value), self.ty(ty))
            }
            (ELEMENT_POINTER | ELEMENT_POINTER_IN_BOUNDS, [whole, types_and_values @ ..]) => {
                let operands = list(types_and_values.iter().skip(1).step_by(2).map(typed));
                let bounds = if *code == ELEMENT_POINTER { "" } else { "inbounds " };
                write!(f, "getelementptr {bounds}({}, {operands})", self.ty(*whole))
            }
            _ => Err(fmt::Error),
        }
    }

    /// Or a vector of floats.
    pub(super) fn is_float(&self, ty: TypeId) -> bool {
        matches!(self.module.ty(self.part(ty, 0).unwrap_or(ty)), Type::Float(_))
    }
}

/// Any other type has only the constant whose bits are zero.
fn scalar(f: &mut Formatter, ty: &Type, bits: u64) -> Printed {
    match *ty {
        Type::Integer(1) => write!(f, "{}", bits != 0),
        Type::Integer(width) => write!(f, "{}", (bits << (64 - width)).cast_signed() >> (64 - width)),
        Type::Float(16) => write!(f, "0xH{bits:04X}"),
        Type::Float(32) => float(f, f32::from_bits(bits as u32).into()),
        Type::Float(_) => float(f, f64::from_bits(bits)),
        Type::Pointer(..) => f.write_str("null"),
        _ => f.write_str("zeroinitializer"),
    }
}

/// In decimal if six places keep the number exactly, and else by its bits.
fn float(f: &mut Formatter, number: f64) -> Printed {
    let decimal = format!("{number:.6e}");
    match decimal.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) if decimal.parse() == Ok(number) => write!(f, "{digits}e{power:+03}"),
        _ => write!(f, "0x{:X}", number.to_bits()),
    }
}
