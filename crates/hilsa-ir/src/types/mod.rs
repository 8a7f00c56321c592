//! Interned types. The id of a scalar, vector or matrix encodes its shape, so those need no table.

pub mod layout;
mod resource;
mod scalar;

use std::cell::RefCell;

use cranelift_entity::PrimaryMap;
use hilsa_base::config::MatrixOrder;
use hilsa_base::{Span, Stages};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use self::layout::{Layout, Rule};
pub use self::resource::{Normalization, ResourceAccess, ResourceKind, ResourceShape};
pub use self::scalar::Scalar;
use crate::{InlineTypeId, StructId, Value};

/// Equal ids are equal types.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    Scalar(Scalar),
    /// Two or more lanes: HLSL's `float1` is a scalar here.
    Vector(Scalar, u16),
    /// Rows, then columns, one to four of each. Its elements are its rows, whatever its order in memory.
    Matrix(Scalar, u16, u16),
    /// Only an array of resources may lack a length.
    Array(Type, Option<u32>),
    Struct(StructId),
    /// A pointer has no address space: that follows from its [`Root`](crate::Root).
    Pointer(Type),
    /// A handle.
    Resource(ResourceType),
    /// A handle to a ray query.
    RayQuery(QueryFlags),
    /// A `dx::HitObject`, which is a value of a size that only the driver knows.
    HitObject,
    /// A type that inline SPIR-V defines, or an [address](Types::is_address). Nothing can be done with its values but
    /// move them.
    Inline(InlineTypeId),
}

/// The template arguments of a `RayQuery`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct QueryFlags {
    /// Added to the flags of every ray.
    pub ray: u32,
    pub query: u32,
}

impl QueryFlags {
    /// A flag of a ray.
    pub const FORCE_TWO_STATES: u32 = 0x400;
    /// A flag of a query.
    pub const ALLOW_MICROMAPS: u32 = 1;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResourceType {
    pub kind: ResourceKind,
    /// A scalar or vector for a typed resource, a struct for a cbuffer or tbuffer, anything for a structured buffer,
    /// and otherwise void.
    pub element: Type,
    /// Of a structured buffer whose element is a matrix, or an array of them.
    pub order: MatrixOrder,
    /// Whether a structured buffer's element is declared as a vector of one, which only reflection tells from a scalar.
    pub is_vector: bool,
    pub normalization: Normalization,
    /// The declared count of a multisampled texture, or a feedback texture's type: 0 for `MIN_MIP`, else 1.
    pub samples: u8,
}

impl ResourceType {
    pub fn new(kind: ResourceKind, element: Type) -> ResourceType {
        ResourceType {
            kind,
            element,
            order: MatrixOrder::default(),
            is_vector: false,
            normalization: Normalization::None,
            samples: 0,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct InlineType {
    /// Zero for a `vk::ext_type` that nothing has defined.
    pub opcode: u32,
    pub operands: Vec<InlineOperand>,
    pub size: u32,
    pub alignment: u32,
}

impl InlineType {
    /// A `vk::BufferPointer`.
    pub fn address(pointee: Type) -> InlineType {
        InlineType { opcode: 0, operands: vec![InlineOperand::Pointee(pointee)], size: 8, alignment: 8 }
    }

    pub fn pointee(&self) -> Option<Type> {
        if let [InlineOperand::Pointee(pointee)] = self.operands[..] { Some(pointee) } else { None }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum InlineOperand {
    Type(Type),
    /// What an address points to, which may hold that address in turn.
    Pointee(Type),
    Constant(Value),
    Word(u32),
}

/// A base class is a first field, and a run of bit-fields is one integer field.
#[derive(Clone, Debug)]
pub struct Struct {
    pub name: String,
    pub fields: Vec<Field>,
}

impl Struct {
    /// Its name without namespaces or a template's arguments.
    pub fn bare_name(&self) -> &str {
        let mut depth = 0;
        let is_separator = |letter| {
            depth += i32::from(letter == '>') - i32::from(letter == '<');
            letter == ':' && depth == 0
        };
        let last = self.name.rsplit(is_separator).next().unwrap_or(&self.name);
        last.split('<').next().unwrap_or(last)
    }
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    /// Of a matrix, or an array of them.
    pub order: MatrixOrder,
    /// In bytes, from `packoffset`, `register(c…)` or `vk::offset`.
    pub offset: Option<u32>,
    /// Whether it starts a row of Direct3D's cbuffers even where it would fit in the one before.
    pub starts_row: bool,
    pub spelling: Spelling,
    pub span: Span,
}

/// What a declaration says beyond its type here, for reflection and metadata to report.
#[derive(Clone, Debug, Default)]
pub struct Spelling {
    /// Whether its scalars are declared as vectors of one lane.
    pub is_vector: bool,
    pub normalization: Normalization,
    /// The names and widths of the bit-fields that it holds, from the lowest bits.
    pub bit_fields: Vec<(String, u8)>,
    /// The stages that read it and those that write it, in a ray payload. The caller is `Stage::RayGeneration`.
    pub payload_access: Option<(Stages, Stages)>,
}

impl Field {
    pub fn new(name: impl Into<String>, ty: Type) -> Field {
        let (order, spelling) = Default::default();
        Field { name: name.into(), ty, order, offset: None, starts_row: false, spelling, span: Span::NONE }
    }
}

/// A numeric id is `scalar << 24 | rows << 16 | columns - 1`, where a scalar or vector has zero rows.
const NUMERIC_IDS: u32 = (Scalar::ALL.len() as u32) << 24;
const SHAPE_BITS: u32 = (1 << 24) - 1;
const FIRST_INTERNED: u32 = NUMERIC_IDS + 1;

impl Type {
    /// The most rows, and the most columns, of a matrix.
    pub const MATRIX_SIDE: u16 = 4;
    /// The most lanes of a vector that is not [long](Self::is_long_vector).
    pub const SHORT_LANES: u16 = 4;

    pub const VOID: Type = Type(NUMERIC_IDS);
    pub const BOOL: Type = Type::of(Scalar::Bool);
    pub const I32: Type = Type::of(Scalar::I32);
    pub const U32: Type = Type::of(Scalar::U32);
    pub const U64: Type = Type::of(Scalar::U64);
    pub const F16: Type = Type::of(Scalar::F16);
    pub const F32: Type = Type::of(Scalar::F32);
    pub const F64: Type = Type::of(Scalar::F64);

    pub const fn of(scalar: Scalar) -> Type {
        Type::vector(scalar, 1)
    }

    /// One lane gives the scalar.
    pub const fn vector(scalar: Scalar, lanes: u16) -> Type {
        Type::matrix(scalar, 0, lanes)
    }

    pub const fn matrix(scalar: Scalar, rows: u16, columns: u16) -> Type {
        debug_assert!(columns >= 1 && (rows == 0 || rows <= Type::MATRIX_SIDE && columns <= Type::MATRIX_SIDE));
        Type((scalar as u32) << 24 | (rows as u32) << 16 | (columns as u32 - 1))
    }

    pub const fn is_numeric(self) -> bool {
        self.0 < NUMERIC_IDS
    }

    pub const fn is_scalar(self) -> bool {
        self.is_numeric() && self.0 & SHAPE_BITS == 0
    }

    pub const fn is_vector(self) -> bool {
        self.is_numeric() && self.rows() == 0 && self.lanes() > 1
    }

    /// A vector of more than four lanes, as shader model 6.9 has. DXIL computes with it whole, and SPIR-V by lanes.
    pub const fn is_long_vector(self) -> bool {
        self.is_numeric() && self.lanes() > Type::SHORT_LANES
    }

    pub const fn is_matrix(self) -> bool {
        self.is_numeric() && self.rows() != 0
    }

    /// A matrix of floats, at least two by two: the only kind that SPIR-V has, and that stays a value after the
    /// optimiser has split aggregates.
    pub const fn is_native_matrix(self) -> bool {
        self.is_numeric() && self.rows() > 1 && self.lanes() > 1 && self.scalar().is_float()
    }

    /// The scalar of a numeric type.
    pub const fn scalar(self) -> Scalar {
        Scalar::ALL[(self.0 >> 24) as usize]
    }

    /// The lanes of a scalar or vector, or the columns of a matrix.
    pub const fn lanes(self) -> u16 {
        (self.0 as u16).wrapping_add(1)
    }

    /// The rows of a matrix. A scalar or vector has none.
    pub const fn rows(self) -> u16 {
        (self.0 >> 16) as u8 as u16
    }

    /// How many scalars a numeric type holds.
    pub const fn components(self) -> u16 {
        if self.rows() == 0 { self.lanes() } else { self.rows() * self.lanes() }
    }

    /// The same numeric shape, of another scalar.
    pub const fn with_scalar(self, scalar: Scalar) -> Type {
        Type((scalar as u32) << 24 | self.0 & SHAPE_BITS)
    }
}

impl std::fmt::Debug for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Type::VOID => f.write_str("void"),
            ty if ty.is_matrix() => write!(f, "{}{}x{}", ty.scalar().name(), ty.rows(), ty.lanes()),
            ty if ty.is_vector() => write!(f, "{}{}", ty.scalar().name(), ty.lanes()),
            ty if ty.is_scalar() => f.write_str(ty.scalar().name()),
            Type(id) => write!(f, "type{}", id - FIRST_INTERNED),
        }
    }
}

pub struct Types {
    pub(crate) interned: IndexSet<TypeKind, FxBuildHasher>,
    pub structs: PrimaryMap<StructId, Struct>,
    pub inline: PrimaryMap<InlineTypeId, InlineType>,
    /// A cache, which stays valid because a struct never changes.
    pub(crate) layouts: RefCell<FxHashMap<(StructId, Rule), Layout>>,
}

impl Default for Types {
    /// With room for the types of a small shader, since to grow the table hashes them all again.
    fn default() -> Types {
        let (structs, inline, layouts) = Default::default();
        Types { interned: IndexSet::with_capacity_and_hasher(28, FxBuildHasher), structs, inline, layouts }
    }
}

impl Types {
    pub fn intern(&mut self, kind: TypeKind) -> Type {
        match kind {
            TypeKind::Void => Type::VOID,
            TypeKind::Scalar(scalar) => Type::of(scalar),
            TypeKind::Vector(scalar, lanes) => Type::vector(scalar, lanes),
            TypeKind::Matrix(scalar, rows, columns) => Type::matrix(scalar, rows, columns),
            _ => Type(FIRST_INTERNED + self.interned.insert_full(kind).0 as u32),
        }
    }

    pub fn pointer(&mut self, pointee: Type) -> Type {
        self.intern(TypeKind::Pointer(pointee))
    }

    pub fn array(&mut self, element: Type, length: u32) -> Type {
        self.intern(TypeKind::Array(element, Some(length)))
    }

    /// A new type, distinct from every other struct.
    pub fn add_struct(&mut self, definition: Struct) -> Type {
        let id = self.structs.push(definition);
        self.intern(TypeKind::Struct(id))
    }

    pub fn kind(&self, ty: Type) -> TypeKind {
        match ty {
            Type(id) if id >= FIRST_INTERNED => self.interned[(id - FIRST_INTERNED) as usize],
            Type::VOID => TypeKind::Void,
            _ if ty.is_matrix() => TypeKind::Matrix(ty.scalar(), ty.rows(), ty.lanes()),
            _ if ty.is_vector() => TypeKind::Vector(ty.scalar(), ty.lanes()),
            _ => TypeKind::Scalar(ty.scalar()),
        }
    }

    pub fn pointee(&self, ty: Type) -> Option<Type> {
        if let TypeKind::Pointer(pointee) = self.kind(ty) { Some(pointee) } else { None }
    }

    /// Whether it is a `vk::BufferPointer`, which has no constants but the undefined one.
    pub fn is_address(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Inline(id) if self.inline[id].pointee().is_some())
    }

    pub fn holds_addresses(&self, ty: Type) -> bool {
        !self.inline.is_empty() && self.holds(ty, &|leaf| self.is_address(leaf))
    }

    pub fn resource(&self, ty: Type) -> Option<ResourceType> {
        if let TypeKind::Resource(resource) = self.kind(ty) { Some(resource) } else { None }
    }

    pub fn as_struct(&self, ty: Type) -> Option<&Struct> {
        if let TypeKind::Struct(id) = self.kind(ty) { Some(&self.structs[id]) } else { None }
    }

    /// The lanes, rows, elements or fields of a composite. `None` for other types, and for an unbounded array.
    pub fn count(&self, ty: Type) -> Option<u32> {
        match self.kind(ty) {
            TypeKind::Vector(_, count) | TypeKind::Matrix(_, count, _) => Some(count.into()),
            TypeKind::Array(_, length) => length,
            TypeKind::Struct(id) => Some(self.structs[id].fields.len() as u32),
            _ => None,
        }
    }

    /// The type of a composite's lane, row, element or field. Only a struct reads `index`.
    pub fn element(&self, composite: Type, index: u32) -> Type {
        match self.kind(composite) {
            TypeKind::Vector(scalar, _) => Type::of(scalar),
            TypeKind::Matrix(scalar, _, columns) => Type::vector(scalar, columns),
            TypeKind::Array(element, _) => element,
            TypeKind::Struct(id) => self.structs[id].fields[index as usize].ty,
            other => panic!("{other:?} has no elements"),
        }
    }

    /// Whether `test` is true of anything that lies beneath the arrays and structs of `ty`.
    pub fn holds(&self, ty: Type, test: &impl Fn(Type) -> bool) -> bool {
        let leaf = self.flatten_arrays(ty).0;
        match self.as_struct(leaf) {
            Some(definition) => definition.fields.iter().any(|field| self.holds(field.ty, test)),
            None => test(leaf),
        }
    }

    /// The element beneath every level of array, and how many of them there are: `None` if a level is unbounded.
    pub fn flatten_arrays(&self, mut ty: Type) -> (Type, Option<u32>) {
        let mut total = Some(1u32);
        while let TypeKind::Array(element, length) = self.kind(ty) {
            total = total.zip(length).map(|(total, length)| total.saturating_mul(length));
            ty = element;
        }
        (ty, total)
    }
}
