//! A module's table of types.

use super::stream::Record;
use super::{Module, text};

pub type TypeId = u64;

/// A type's parts come before it, so none holds itself.
#[derive(PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    /// Its bits.
    Integer(u32),
    Float(u32),
    Vector(u32, TypeId),
    Array(u32, TypeId),
    /// The name may be empty.
    Struct(String, Vec<TypeId>),
    Opaque(String),
    /// With its address space.
    Pointer(TypeId, u64),
    /// The result, then the parameters.
    Function(Vec<TypeId>),
    Label,
    Metadata,
}

/// How deep types may lie within each other, which bounds every recursion over them.
const DEEPEST: u32 = 160;

pub(super) fn read(records: Vec<Record>) -> Option<Vec<Type>> {
    const COUNT: u64 = 1;
    const VOID: u64 = 2;
    const FLOAT: u64 = 3;
    const DOUBLE: u64 = 4;
    const LABEL: u64 = 5;
    const OPAQUE: u64 = 6;
    const INTEGER: u64 = 7;
    const POINTER: u64 = 8;
    const HALF: u64 = 10;
    const ARRAY: u64 = 11;
    const VECTOR: u64 = 12;
    const METADATA: u64 = 16;
    const ANONYMOUS_STRUCT: u64 = 18;
    const STRUCT_NAME: u64 = 19;
    const NAMED_STRUCT: u64 = 20;
    const FUNCTION: u64 = 21;
    let (mut types, mut depths, mut name) = (Vec::new(), Vec::new(), String::new());
    for (code, operands) in records {
        let ty = match (code, &operands[..]) {
            (COUNT, _) => continue,
            (STRUCT_NAME, letters) => {
                name = text(letters);
                continue;
            }
            (VOID, _) => Type::Void,
            (HALF, _) => Type::Float(16),
            (FLOAT, _) => Type::Float(32),
            (DOUBLE, _) => Type::Float(64),
            (INTEGER, &[bits @ 1..=64]) => Type::Integer(bits as u32),
            (POINTER, &[pointee, space]) => Type::Pointer(pointee, space),
            (ARRAY, &[length, element]) => Type::Array(length as u32, element),
            (VECTOR, &[length, element]) => Type::Vector(length as u32, element),
            (ANONYMOUS_STRUCT | NAMED_STRUCT, [_, fields @ ..]) => {
                Type::Struct(std::mem::take(&mut name), fields.to_vec())
            }
            (OPAQUE, _) => Type::Opaque(std::mem::take(&mut name)),
            (FUNCTION, [_, types @ ..]) if !types.is_empty() => Type::Function(types.to_vec()),
            (LABEL, _) => Type::Label,
            (METADATA, _) => Type::Metadata,
            _ => return None,
        };
        let deepest = ty.parts().iter().try_fold(0, |most: u32, &part| Some(most.max(*depths.get(part as usize)?)));
        depths.push(deepest.filter(|&depth| depth < DEEPEST)? + 1);
        types.push(ty);
    }
    Some(types)
}

impl Type {
    pub(crate) fn parts(&self) -> &[TypeId] {
        match self {
            Type::Vector(_, part) | Type::Array(_, part) | Type::Pointer(part, _) => std::slice::from_ref(part),
            Type::Struct(_, parts) | Type::Function(parts) => parts,
            _ => &[],
        }
    }
}

impl Module {
    /// `Void` for one that is not there.
    pub fn ty(&self, id: TypeId) -> &Type {
        self.types.get(id as usize).unwrap_or(&Type::Void)
    }

    /// What lies under every level of array, and how many levels there are.
    pub fn innermost(&self, mut id: TypeId) -> (TypeId, usize) {
        let mut levels = 0;
        while let &Type::Array(_, element) = self.ty(id) {
            (id, levels) = (element, levels + 1);
        }
        (id, levels)
    }

    pub fn fields(&self, id: TypeId) -> &[TypeId] {
        if let Type::Struct(_, fields) = self.ty(id) { fields } else { &[] }
    }
}
