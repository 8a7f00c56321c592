//! HLSL's types, interned. The id of a scalar, vector or matrix encodes the type itself, so those need no interning.

mod display;
mod numeric;
mod object;
mod record;

use hilsa_base::config::MatrixOrder;
use hilsa_base::layered::{LayeredSet, LayeredTable};
use hilsa_base::{Names, Symbol};
use hilsa_ir::{Coherence, ResourceShape};
use smallvec::SmallVec;

pub use display::TypeDisplay;
pub use hilsa_syntax::ast::{BuiltinType, Modifiers};
pub use numeric::{Numeric, Scalar, ScalarClass, Shape};
pub use object::{Object, Resource, SpirvOperand, SpirvType, resource_kind};
pub(crate) use record::Extent;
pub use record::{BitRange, Enum, Field, Struct, Variable};

pub use crate::ids::{EnumId, StructId, TemplateId};

/// A numeric type's id is the number of its shape, followed by that of its scalar in the low bits. The shapes are
/// numbered: the scalar, each matrix, and then each length of vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(u32);

const SCALAR_BITS: u32 = Scalar::COUNT.next_power_of_two().ilog2();
const MATRIX_SIDE: u32 = Shape::MAX_MATRIX_DIMENSION as u32;
const MATRIX_SHAPES: u32 = MATRIX_SIDE * MATRIX_SIDE;
const NUMERIC_END: u32 = (1 + MATRIX_SHAPES + u16::MAX as u32) << SCALAR_BITS;
const FIRST_INTERNED: u32 = NUMERIC_END + 3;

/// The types of the lowest ids, which are the common ones: one load is quicker than decoding.
static DECODED: [Numeric; 768] = {
    let (mut table, mut id) = ([TypeId::BOOL.decode(); _], 0);
    while id < table.len() {
        if id as u32 % (1 << SCALAR_BITS) < Scalar::COUNT {
            table[id] = TypeId(id as u32).decode();
        }
        id += 1;
    }
    table
};

impl TypeId {
    pub const VOID: TypeId = TypeId(NUMERIC_END);
    pub const STRING: TypeId = TypeId(NUMERIC_END + 1);
    /// The type of something with a reported error. It appears only in programs with errors.
    pub const ERROR: TypeId = TypeId(NUMERIC_END + 2);
    pub const BOOL: TypeId = TypeId::scalar(Scalar::Bool);
    pub const INT: TypeId = TypeId::scalar(Scalar::Int);
    pub const UINT: TypeId = TypeId::scalar(Scalar::Uint);
    pub const FLOAT: TypeId = TypeId::scalar(Scalar::Float);

    pub const fn numeric(scalar: Scalar, shape: Shape) -> TypeId {
        let shape = match shape {
            Shape::Scalar => 0,
            Shape::Matrix { rows, columns } => (rows as u32 - 1) * MATRIX_SIDE + columns as u32,
            Shape::Vector(length) => MATRIX_SHAPES + length as u32,
        };
        TypeId(shape << SCALAR_BITS | scalar as u32)
    }

    #[cold]
    const fn decode(self) -> Numeric {
        let shape = match (self.0 >> SCALAR_BITS).checked_sub(1) {
            None => Shape::Scalar,
            Some(matrix @ ..MATRIX_SHAPES) => {
                Shape::Matrix { rows: (matrix / MATRIX_SIDE + 1) as u16, columns: (matrix % MATRIX_SIDE + 1) as u16 }
            }
            Some(vector) => Shape::Vector((vector + 1 - MATRIX_SHAPES) as u16),
        };
        Numeric { scalar: Scalar::from_index(self.0 % (1 << SCALAR_BITS)), shape }
    }

    pub const fn scalar(scalar: Scalar) -> TypeId {
        TypeId::numeric(scalar, Shape::Scalar)
    }

    pub const fn vector(scalar: Scalar, length: u16) -> TypeId {
        TypeId::numeric(scalar, Shape::Vector(length))
    }

    pub const fn matrix(scalar: Scalar, rows: u16, columns: u16) -> TypeId {
        TypeId::numeric(scalar, Shape::Matrix { rows, columns })
    }

    /// An enum is not numeric here; [`Types::arithmetic`] sees through it.
    #[inline]
    pub const fn as_numeric(self) -> Option<Numeric> {
        if (self.0 as usize) < DECODED.len() {
            Some(DECODED[self.0 as usize])
        } else if self.is_numeric() {
            Some(self.decode())
        } else {
            None
        }
    }

    #[inline]
    pub const fn is_numeric(self) -> bool {
        self.0 < NUMERIC_END
    }

    /// The type as a scalar, unless it is anything else, be it a vector of one component.
    #[inline]
    pub fn as_scalar(self) -> Option<Scalar> {
        (self.0 < Scalar::COUNT).then(|| Scalar::from_index(self.0))
    }

    pub fn is_matrix(self) -> bool {
        (1..=MATRIX_SHAPES).contains(&(self.0 >> SCALAR_BITS))
    }

    /// A numeric type with other elements.
    #[inline]
    pub(crate) fn with_scalar(self, scalar: Scalar) -> TypeId {
        TypeId(self.0 >> SCALAR_BITS << SCALAR_BITS | scalar as u32)
    }

    pub fn is_long_vector(self) -> bool {
        self.as_numeric().is_some_and(|numeric| numeric.shape.is_long_vector())
    }

    pub fn is_literal(self) -> bool {
        let has = |scalar| self.with_scalar(scalar) == self;
        (has(Scalar::LiteralInt) || has(Scalar::LiteralFloat)) && self.is_numeric()
    }

    /// This type with `int` or `float` for a literal's element type.
    pub fn concrete(self) -> TypeId {
        self.as_numeric().map_or(self, |numeric| TypeId::numeric(numeric.scalar.concrete(), numeric.shape))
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

/// `globallycoherent` implies `reordercoherent`.
pub fn coherence(modifiers: Modifiers) -> Coherence {
    match modifiers & Modifiers::COHERENCE {
        Modifiers::REORDERCOHERENT => Coherence::Reorder,
        none if none.is_empty() => Coherence::Group,
        _ => Coherence::Device,
    }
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
    Declared(Symbol, TemplateId),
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

/// The namespaces and structs around a declaration, outermost first.
pub type Path<'a> = &'a [PathSegment];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PathSegment {
    Namespace(Symbol),
    Struct(StructId),
}

#[derive(Clone, Debug, Default)]
pub struct Types<'a> {
    interned: LayeredSet<Type<'a>>,
    pub structs: LayeredTable<StructId, Struct<'a>>,
    pub enums: LayeredTable<EnumId, Enum<'a>>,
}

impl<'a> Types<'a> {
    pub(crate) fn freeze(&mut self) {
        self.interned.freeze();
        self.structs.freeze();
        self.enums.freeze();
    }

    pub fn intern(&mut self, ty: Type<'a>) -> TypeId {
        match ty {
            Type::Void => TypeId::VOID,
            Type::String => TypeId::STRING,
            Type::Error | Type::Array(TypeId::ERROR, _) => TypeId::ERROR,
            Type::Numeric(numeric) => numeric.into(),
            _ => TypeId(FIRST_INTERNED + self.interned.insert(ty) as u32),
        }
    }

    /// The id of an object type that has been interned.
    pub(crate) fn find_object(&self, object: Object<'a>) -> Option<TypeId> {
        Some(TypeId(FIRST_INTERNED + self.interned.index_of(&Type::Object(object))? as u32))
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

    /// An array, a struct, an enum or an object. Asking for one of those is quicker with this than with [`Self::get`].
    #[inline]
    fn compound(&self, id: TypeId) -> Option<&Type<'a>> {
        Some(&self.interned[id.0.checked_sub(FIRST_INTERNED)? as usize])
    }

    /// A numeric type, or the type that underlies an enum.
    #[inline]
    pub fn arithmetic(&self, id: TypeId) -> Option<Numeric> {
        if id.is_numeric() { id.as_numeric() } else { self.underlying(id) }
    }

    #[inline(never)]
    fn underlying(&self, id: TypeId) -> Option<Numeric> {
        Some(Numeric { scalar: self.as_enum(id)?.underlying, shape: Shape::Scalar })
    }

    /// The scalar of a `bool`, an integer or an enum.
    pub(crate) fn integral(&self, id: TypeId) -> Option<Scalar> {
        self.arithmetic(id).filter(|it| it.shape == Shape::Scalar && !it.scalar.is_float()).map(|it| it.scalar)
    }

    pub fn as_enum(&self, id: TypeId) -> Option<&Enum<'a>> {
        if let Type::Enum(id) = *self.compound(id)? { Some(&self.enums[id]) } else { None }
    }

    pub(crate) fn is_scoped_enum(&self, id: TypeId) -> bool {
        self.as_enum(id).is_some_and(|it| it.is_scoped)
    }

    pub fn as_struct(&self, id: TypeId) -> Option<StructId> {
        if let Type::Struct(id) = *self.compound(id)? { Some(id) } else { None }
    }

    pub fn as_object(&self, id: TypeId) -> Option<Object<'a>> {
        if let Type::Object(object) = *self.compound(id)? { Some(object) } else { None }
    }

    pub fn as_resource(&self, id: TypeId) -> Option<Resource> {
        if let Type::Object(Object::Resource(resource)) = *self.compound(id)? { Some(resource) } else { None }
    }

    /// The `T` of a `ConstantBuffer<T>` or a `TextureBuffer<T>`.
    pub(crate) fn buffer_contents(&self, id: TypeId) -> Option<TypeId> {
        let resource = self.as_resource(id)?;
        matches!(resource.kind().shape, ResourceShape::ConstantBuffer | ResourceShape::TextureBuffer)
            .then_some(resource.element.ty)
    }

    pub fn is_aggregate(&self, id: TypeId) -> bool {
        matches!(self.compound(id), Some(Type::Array(..) | Type::Struct(_)))
    }

    /// The element type under every level of array.
    pub fn innermost(&self, mut id: TypeId) -> TypeId {
        while let Some(&Type::Array(element, _)) = self.compound(id) {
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

    /// How many names it takes to spell a template argument in full.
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

    pub(crate) fn leaf_types(&self, wholes: &[TypeId]) -> SmallVec<[TypeId; 16]> {
        let mut leaves = SmallVec::new();
        wholes.iter().for_each(|&whole| self.for_each_leaf(whole, &mut |leaf| leaves.push(leaf)));
        leaves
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

    /// Whether `test` is true of anything beneath the arrays and structs of a type.
    pub(crate) fn holds(&self, id: TypeId, test: &impl Fn(TypeId) -> bool) -> bool {
        let leaf = self.innermost(id);
        test(leaf) || self.fields(leaf).iter().any(|field| self.holds(field.variable.ty, test))
    }

    /// Gives a matrix, or an array of them, the orientation `order` if it has none.
    pub(crate) fn oriented(&self, mut qualified: Qualified, order: MatrixOrder) -> Qualified {
        if !qualified.modifiers.intersects(ORIENTATION) && self.innermost(qualified.ty).is_matrix() {
            qualified.modifiers |= match order {
                MatrixOrder::RowMajor => Modifiers::ROW_MAJOR,
                MatrixOrder::ColumnMajor => Modifiers::COLUMN_MAJOR,
            };
        }
        qualified
    }

    pub(crate) fn holds_bit_fields(&self, id: TypeId) -> bool {
        self.as_struct(self.innermost(id)).is_some_and(|id| self.structs[id].holds_bit_fields)
    }
}
