//! HLSL's types, interned. The id of a scalar, vector or matrix spells the type itself, so those need no interning.

mod display;
mod numeric;
mod object;
mod record;

use cranelift_entity::PrimaryMap;
use hilsa_base::config::MatrixOrder;
use hilsa_base::{Names, Symbol};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

pub use display::TypeDisplay;
pub use hilsa_syntax::ast::{BuiltinType, Modifiers};
pub use numeric::{Numeric, Scalar, ScalarClass, Shape};
pub use object::{Object, Resource, SpirvOperand, SpirvType, resource_kind};
pub(crate) use record::Extent;
pub use record::{BitRange, Enum, EnumId, Field, Struct, StructId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(u32);

const SHAPE_BITS: u32 = 5;
const NUMERIC_END: u32 = Scalar::COUNT << SHAPE_BITS;
const FIRST_INTERNED: u32 = NUMERIC_END + 3;

/// The type that each numeric id spells: one load is quicker than decoding it.
static NUMERICS: [Numeric; NUMERIC_END as usize] = {
    let mut table = [Numeric { scalar: Scalar::Bool, shape: Shape::Scalar }; NUMERIC_END as usize];
    let mut id = 0;
    while id < NUMERIC_END {
        let shape = Shape::from_index(id % (1 << SHAPE_BITS));
        table[id as usize] = Numeric { scalar: Scalar::from_index(id >> SHAPE_BITS), shape };
        id += 1;
    }
    table
};

impl TypeId {
    pub const VOID: TypeId = TypeId(NUMERIC_END);
    pub const STRING: TypeId = TypeId(NUMERIC_END + 1);
    /// Stands where an error has been reported. None is left in a program that passed.
    pub const ERROR: TypeId = TypeId(NUMERIC_END + 2);
    pub const BOOL: TypeId = TypeId::scalar(Scalar::Bool);
    pub const INT: TypeId = TypeId::scalar(Scalar::Int);
    pub const UINT: TypeId = TypeId::scalar(Scalar::Uint);
    pub const FLOAT: TypeId = TypeId::scalar(Scalar::Float);

    pub const fn numeric(scalar: Scalar, shape: Shape) -> TypeId {
        TypeId((scalar as u32) << SHAPE_BITS | shape.index())
    }

    pub const fn scalar(scalar: Scalar) -> TypeId {
        TypeId::numeric(scalar, Shape::Scalar)
    }

    pub const fn vector(scalar: Scalar, length: u8) -> TypeId {
        TypeId::numeric(scalar, Shape::Vector(length))
    }

    pub const fn matrix(scalar: Scalar, rows: u8, columns: u8) -> TypeId {
        TypeId::numeric(scalar, Shape::Matrix { rows, columns })
    }

    /// An enum is not numeric here; [`Types::arithmetic`] sees through it.
    #[inline]
    pub const fn as_numeric(self) -> Option<Numeric> {
        if self.0 < NUMERIC_END { Some(NUMERICS[self.0 as usize]) } else { None }
    }

    pub fn is_matrix(self) -> bool {
        matches!(self.as_numeric(), Some(Numeric { shape: Shape::Matrix { .. }, .. }))
    }

    pub fn is_literal(self) -> bool {
        self.as_numeric().is_some_and(|numeric| numeric.scalar.is_literal())
    }

    /// This type with `int` or `float` for a literal's element type.
    pub fn concrete(self) -> TypeId {
        self.as_numeric().map_or(self, |numeric| TypeId::numeric(numeric.scalar.concrete(), numeric.shape))
    }

    /// Dense, for side tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl From<Numeric> for TypeId {
    fn from(numeric: Numeric) -> TypeId {
        TypeId::numeric(numeric.scalar, numeric.shape)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type<'a> {
    Void,
    String,
    Error,
    Numeric(Numeric),
    /// The length is `None` for an unbounded array of resources.
    Array(TypeId, Option<u32>),
    Struct(StructId),
    Enum(EnumId),
    Object(Object<'a>),
}

pub const ORIENTATION: Modifiers = Modifiers::ROW_MAJOR.union(Modifiers::COLUMN_MAJOR);
pub const NORMALIZATION: Modifiers = Modifiers::SNORM.union(Modifiers::UNORM);

pub fn matrix_order(modifiers: Modifiers) -> MatrixOrder {
    if modifiers.contains(Modifiers::ROW_MAJOR) { MatrixOrder::RowMajor } else { MatrixOrder::ColumnMajor }
}

/// A type with the modifiers that a `typedef` or a template argument carries along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Qualified {
    pub ty: TypeId,
    pub modifiers: Modifiers,
}

impl From<TypeId> for Qualified {
    fn from(ty: TypeId) -> Qualified {
        Qualified { ty, modifiers: Modifiers::empty() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TemplateArgument {
    Type(Qualified),
    Value(i64),
    Template(TemplateName),
}

/// A template that is itself an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TemplateName {
    /// With the checker's number for it.
    Declared(Symbol, u32),
    Builtin(BuiltinType),
}

impl TemplateName {
    pub fn text(self, names: &Names) -> &str {
        match self {
            TemplateName::Declared(name, _) => &names[name],
            TemplateName::Builtin(builtin) => builtin.name(),
        }
    }
}

/// What a declaration lies in, outermost first.
pub type Path<'a> = &'a [PathSegment];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PathSegment {
    Namespace(Symbol),
    Struct(StructId),
}

#[derive(Debug, Default)]
pub struct Types<'a> {
    interned: IndexSet<Type<'a>, FxBuildHasher>,
    pub structs: PrimaryMap<StructId, Struct<'a>>,
    pub enums: PrimaryMap<EnumId, Enum<'a>>,
}

impl<'a> Types<'a> {
    pub fn intern(&mut self, ty: Type<'a>) -> TypeId {
        match ty {
            Type::Void => TypeId::VOID,
            Type::String => TypeId::STRING,
            Type::Error | Type::Array(TypeId::ERROR, _) => TypeId::ERROR,
            Type::Numeric(numeric) => numeric.into(),
            _ => TypeId(FIRST_INTERNED + self.interned.insert_full(ty).0 as u32),
        }
    }

    /// The id of an object type that has been interned.
    pub(crate) fn find_object(&self, object: Object<'a>) -> Option<TypeId> {
        Some(TypeId(FIRST_INTERNED + self.interned.get_index_of(&Type::Object(object))? as u32))
    }

    #[inline]
    pub fn get(&self, id: TypeId) -> Type<'a> {
        match (id, id.as_numeric()) {
            (_, Some(numeric)) => Type::Numeric(numeric),
            (TypeId::VOID, _) => Type::Void,
            (TypeId::STRING, _) => Type::String,
            (TypeId::ERROR, _) => Type::Error,
            _ => self.interned[(id.0 - FIRST_INTERNED) as usize],
        }
    }

    /// A numeric type, or the type that underlies an enum.
    #[inline]
    pub fn arithmetic(&self, id: TypeId) -> Option<Numeric> {
        id.as_numeric().or_else(|| self.underlying(id))
    }

    fn underlying(&self, id: TypeId) -> Option<Numeric> {
        match self.get(id) {
            Type::Enum(id) => Some(Numeric { scalar: self.enums[id].underlying, shape: Shape::Scalar }),
            _ => None,
        }
    }

    pub fn as_struct(&self, id: TypeId) -> Option<StructId> {
        if let Type::Struct(id) = self.get(id) { Some(id) } else { None }
    }

    pub fn as_object(&self, id: TypeId) -> Option<Object<'a>> {
        if let Type::Object(object) = self.get(id) { Some(object) } else { None }
    }

    pub fn as_resource(&self, id: TypeId) -> Option<Resource> {
        if let Type::Object(Object::Resource(resource)) = self.get(id) { Some(resource) } else { None }
    }

    pub fn is_aggregate(&self, id: TypeId) -> bool {
        matches!(self.get(id), Type::Array(..) | Type::Struct(_))
    }

    /// What is left under every level of array.
    pub fn innermost(&self, mut id: TypeId) -> TypeId {
        while let Type::Array(element, _) = self.get(id) {
            id = element;
        }
        id
    }

    /// How many scalars and objects a value holds.
    #[inline]
    pub fn leaf_count(&self, id: TypeId) -> u64 {
        id.as_numeric().map_or_else(|| self.other_leaf_count(id), |numeric| numeric.shape.components().into())
    }

    fn other_leaf_count(&self, id: TypeId) -> u64 {
        match self.get(id) {
            Type::Void => 0,
            Type::Array(element, length) => self.leaf_count(element).saturating_mul(length.unwrap_or(0).into()),
            Type::Struct(id) => self.structs[id].leaf_count,
            _ => 1,
        }
    }

    pub(crate) fn extent(&self, id: TypeId) -> Extent {
        match self.get(id) {
            Type::Array(element, length) => {
                let Extent { depth, elements, fields } = self.extent(element);
                Extent { depth: depth + 1, elements: elements.saturating_mul(length.unwrap_or(1).into()), fields }
            }
            Type::Struct(id) => Extent { elements: self.structs[id].extent.elements.max(1), ..self.structs[id].extent },
            _ => Extent { depth: 0, elements: self.leaf_count(id), fields: 0 },
        }
    }

    /// How many names spell a template's argument.
    pub(crate) fn name_parts(&self, argument: TemplateArgument) -> usize {
        let TemplateArgument::Type(Qualified { ty, .. }) = argument else { return 1 };
        let held = |&outer: &TypeId| Some(self.innermost(self.as_object(outer)?.held()?));
        let parts = |ty| 1 + self.as_struct(ty).map_or(0, |id| self.structs[id].argument_parts);
        std::iter::successors(Some(self.innermost(ty)), held).map(parts).sum()
    }

    /// Calls `visit` with the type of each scalar, enum and object in a value, in order.
    pub fn for_each_leaf(&self, id: TypeId, visit: &mut impl FnMut(TypeId)) {
        match self.get(id) {
            Type::Void => {}
            Type::Numeric(numeric) => {
                (0..numeric.shape.components()).for_each(|_| visit(TypeId::scalar(numeric.scalar)))
            }
            Type::Array(element, length) => (0..length.unwrap_or(0)).for_each(|_| self.for_each_leaf(element, visit)),
            Type::Struct(id) => {
                self.structs[id].fields.iter().for_each(|field| self.for_each_leaf(field.variable.ty, visit))
            }
            _ => visit(id),
        }
    }

    /// Whether a value holds an object anywhere. A buffer pointer counts as data.
    pub fn holds_objects(&self, id: TypeId) -> bool {
        match self.get(self.innermost(id)) {
            Type::Struct(id) => self.structs[id].holds_objects,
            Type::Object(object) => {
                !matches!(object, Object::BufferPointer { .. } | Object::Spirv(_) | Object::ExtType(_))
            }
            _ => false,
        }
    }

    pub(crate) fn holds_bit_fields(&self, id: TypeId) -> bool {
        self.as_struct(self.innermost(id)).is_some_and(|id| self.structs[id].holds_bit_fields)
    }
}
