//! LLVM's types.

use super::Module;

/// A position in the module's table of types. Equal ids are equal types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(pub(super) u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    Integer(u8),
    Half,
    Float,
    Double,
    /// No value has this type or the next, but readers look for them in the table.
    Metadata,
    Label,
    Pointer(Type, AddressSpace),
    Array(Type, u32),
    Vector(Type, u32),
    /// The name is unique, or empty.
    Struct(String, Vec<Type>),
    /// The result, then the parameters.
    Function(Vec<Type>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressSpace {
    Default = 0,
    GroupShared = 3,
}

/// In the order of the constants of [`Type`].
pub(super) const PREDEFINED: [TypeKind; 11] = {
    use TypeKind::*;
    [Void, Integer(1), Integer(8), Integer(16), Integer(32), Integer(64), Half, Float, Double, Metadata, Label]
};

impl Type {
    pub const VOID: Type = Type(0);
    pub const I1: Type = Type(1);
    pub const I8: Type = Type(2);
    pub const I16: Type = Type(3);
    pub const I32: Type = Type(4);
    pub const I64: Type = Type(5);
    pub const HALF: Type = Type(6);
    pub const FLOAT: Type = Type(7);
    pub const DOUBLE: Type = Type(8);
    pub(super) const METADATA: Type = Type(9);
    pub(super) const LABEL: Type = Type(10);

    pub(super) fn is_integer(self) -> bool {
        matches!(self, Type::I1 | Type::I8 | Type::I16 | Type::I32 | Type::I64)
    }

    /// The type in which DXIL computes with a scalar: a `bool` has one bit, and minimum precision has sixteen.
    pub fn of(scalar: hilsa_ir::Scalar) -> Type {
        use hilsa_ir::Scalar::*;
        match scalar {
            Bool => Type::I1,
            I16 | U16 | MinI16 | MinU16 => Type::I16,
            I32 | U32 => Type::I32,
            I64 | U64 => Type::I64,
            F16 | MinF16 => Type::HALF,
            F32 => Type::FLOAT,
            F64 => Type::DOUBLE,
        }
    }
}

impl Module {
    fn intern_type(&mut self, kind: TypeKind) -> Type {
        Type(self.types.insert_full(kind).0 as u32)
    }

    pub fn kind(&self, ty: Type) -> &TypeKind {
        &self.types[ty.0 as usize]
    }

    pub fn pointer(&mut self, pointee: Type, space: AddressSpace) -> Type {
        self.intern_type(TypeKind::Pointer(pointee, space))
    }

    pub fn array(&mut self, element: Type, length: u32) -> Type {
        self.intern_type(TypeKind::Array(element, length))
    }

    pub fn vector(&mut self, element: Type, lanes: u32) -> Type {
        self.intern_type(TypeKind::Vector(element, lanes))
    }

    /// Where another struct has the name, this one's gets a number.
    pub fn structure(&mut self, name: impl Into<String>, fields: &[Type]) -> Type {
        let mut name = name.into();
        let stem = name.len();
        for number in 0u32.. {
            match self.named_structs.get(&name) {
                Some(&ty) if matches!(self.kind(ty), TypeKind::Struct(_, known) if known == fields) => return ty,
                Some(_) => name = format!("{}.{number}", &name[..stem]),
                None => break,
            }
        }
        let ty = self.intern_type(TypeKind::Struct(name.clone(), fields.to_vec()));
        self.named_structs.extend((!name.is_empty()).then_some((name, ty)));
        ty
    }

    pub fn function_type(&mut self, result: Type, parameters: impl IntoIterator<Item = Type>) -> Type {
        self.intern_type(TypeKind::Function(std::iter::once(result).chain(parameters).collect()))
    }

    /// `%dx.types.Handle`.
    pub fn handle_type(&mut self) -> Type {
        let bytes = self.pointer(Type::I8, AddressSpace::Default);
        self.structure("dx.types.Handle", &[bytes])
    }

    /// The bytes from one value of the type to the next in an array.
    pub fn size_of(&self, ty: Type) -> u32 {
        self.layout(ty).0
    }

    /// The size and the alignment. Unlike LLVM's, a vector is aligned only as its scalars are.
    fn layout(&self, ty: Type) -> (u32, u32) {
        match self.kind(ty) {
            TypeKind::Integer(16) | TypeKind::Half if self.native_16bit_types => (2, 2),
            TypeKind::Integer(64) | TypeKind::Double => (8, 8),
            &(TypeKind::Array(element, count) | TypeKind::Vector(element, count)) => {
                let (size, alignment) = self.layout(element);
                (size.saturating_mul(count), alignment)
            }
            TypeKind::Struct(_, fields) => {
                let align = |size: u32, alignment| size.checked_next_multiple_of(alignment).unwrap_or(u32::MAX);
                let (size, alignment) = fields.iter().map(|&field| self.layout(field)).fold((0, 1), |whole, field| {
                    (align(whole.0, field.1).saturating_add(field.0), field.1.max(whole.1))
                });
                (align(size, alignment), alignment)
            }
            _ => (4, 4),
        }
    }

    /// The result and the parameters of a function type.
    pub fn signature(&self, function: Type) -> (Type, &[Type]) {
        let TypeKind::Function(types) = self.kind(function) else { panic!("{function:?} is not a function") };
        (types[0], &types[1..])
    }

    /// What a pointer type points to, and where.
    pub fn pointee(&self, pointer: Type) -> (Type, AddressSpace) {
        let TypeKind::Pointer(pointee, space) = *self.kind(pointer) else { panic!("{pointer:?} is not a pointer") };
        (pointee, space)
    }
}
