//! Scalars, vectors and matrices, and the element type that two of them combine to.

use std::fmt;

use hilsa_ir as ir;

/// HLSL's scalar types. Several are stored alike, but each is a type of its own to overload resolution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    /// An integer literal with no suffix. A finished tree has no value of this type.
    LiteralInt,
    /// A floating-point literal with no suffix. A finished tree has no value of this type.
    LiteralFloat,
    /// Stored as `Min16Int`.
    Min12Int,
    Min16Int,
    Min16Uint,
    Int16,
    Uint16,
    Int,
    Uint,
    Int64,
    Uint64,
    /// Stored as `Uint`.
    Int8x4Packed,
    /// Stored as `Uint`.
    Uint8x4Packed,
    /// Stored as `Min16Float`.
    Min10Float,
    Min16Float,
    /// `float16_t`, which `half` names when 16-bit types are enabled. Minimum precision is then stored in 16 bits too.
    Float16,
    /// `half` without 16-bit types: stored as `Float`.
    Half,
    Float,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarClass {
    Bool,
    Signed,
    Unsigned,
    Float,
}

/// Each scalar with its name, its class and its guaranteed precision in bits.
const SCALARS: [(Scalar, &str, ScalarClass, u8); 20] = [
    (Scalar::Bool, "bool", ScalarClass::Bool, 0),
    (Scalar::LiteralInt, "literal int", ScalarClass::Signed, 0),
    (Scalar::LiteralFloat, "literal float", ScalarClass::Float, 0),
    (Scalar::Min12Int, "min12int", ScalarClass::Signed, 12),
    (Scalar::Min16Int, "min16int", ScalarClass::Signed, 16),
    (Scalar::Min16Uint, "min16uint", ScalarClass::Unsigned, 16),
    (Scalar::Int16, "int16_t", ScalarClass::Signed, 16),
    (Scalar::Uint16, "uint16_t", ScalarClass::Unsigned, 16),
    (Scalar::Int, "int", ScalarClass::Signed, 32),
    (Scalar::Uint, "uint", ScalarClass::Unsigned, 32),
    (Scalar::Int64, "int64_t", ScalarClass::Signed, 64),
    (Scalar::Uint64, "uint64_t", ScalarClass::Unsigned, 64),
    (Scalar::Int8x4Packed, "int8_t4_packed", ScalarClass::Unsigned, 32),
    (Scalar::Uint8x4Packed, "uint8_t4_packed", ScalarClass::Unsigned, 32),
    (Scalar::Min10Float, "min10float", ScalarClass::Float, 10),
    (Scalar::Min16Float, "min16float", ScalarClass::Float, 16),
    (Scalar::Float16, "half", ScalarClass::Float, 16),
    (Scalar::Half, "half", ScalarClass::Float, 32),
    (Scalar::Float, "float", ScalarClass::Float, 32),
    (Scalar::Double, "double", ScalarClass::Float, 64),
];

impl Scalar {
    pub(super) const COUNT: u32 = SCALARS.len() as u32;

    pub(super) const fn from_index(index: u32) -> Scalar {
        SCALARS[index as usize].0
    }

    #[cfg(test)]
    pub(crate) fn all() -> impl Iterator<Item = Scalar> {
        SCALARS.iter().map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        SCALARS[self as usize].1
    }

    pub fn class(self) -> ScalarClass {
        SCALARS[self as usize].2
    }

    /// The guaranteed precision, which ranks types in conversions. It is zero for `bool` and for literals.
    pub fn rank_bits(self) -> u8 {
        SCALARS[self as usize].3
    }

    /// What `sizeof` gives.
    pub fn size(self) -> u32 {
        match self {
            Scalar::Int16 | Scalar::Uint16 | Scalar::Float16 => 2,
            Scalar::Int64 | Scalar::Uint64 | Scalar::Double => 8,
            _ => 4,
        }
    }

    pub fn is_float(self) -> bool {
        self.class() == ScalarClass::Float
    }

    /// Signed or unsigned, and not `bool`.
    pub fn is_integer(self) -> bool {
        matches!(self.class(), ScalarClass::Signed | ScalarClass::Unsigned)
    }

    pub fn is_unsigned(self) -> bool {
        self.class() == ScalarClass::Unsigned
    }

    pub fn is_literal(self) -> bool {
        matches!(self, Scalar::LiteralInt | Scalar::LiteralFloat)
    }

    pub fn is_min_precision(self) -> bool {
        use Scalar::*;
        matches!(self, Min12Int | Min16Int | Min16Uint | Min10Float | Min16Float)
    }

    /// The default type of a literal. Any other type is returned as it is.
    pub fn concrete(self) -> Scalar {
        match self {
            Scalar::LiteralInt => Scalar::Int,
            Scalar::LiteralFloat => Scalar::Float,
            other => other,
        }
    }

    /// The usual arithmetic conversions: the type in which an operation on the two is computed.
    #[inline]
    pub fn combine(self, other: Scalar) -> Scalar {
        if self == other { self } else { self.combine_unlike(other) }
    }

    fn combine_unlike(self, other: Scalar) -> Scalar {
        if self.is_literal() && other.is_literal() {
            return Scalar::LiteralFloat;
        }
        match (self.is_float(), other.is_float()) {
            (true, false) if self == Scalar::Half && other.rank_bits() != 0 => Scalar::Float,
            (true, false) => self.concrete(),
            (false, true) => other.combine(self),
            // Floating-point types are declared from the least precise to the most.
            (true, true) if self.min(other) == Scalar::LiteralFloat => self.max(other),
            (true, true) if self.max(other) == Scalar::Half => Scalar::Float,
            (true, true) => self.max(other),
            (false, false) => self.combine_integers(other),
        }
    }

    /// The type in which the IR holds it. Literals are computed in 64 bits.
    pub fn stored(self, native_16bit_types: bool) -> ir::Scalar {
        use Scalar::*;
        match self {
            Bool => ir::Scalar::Bool,
            Min12Int | Min16Int if !native_16bit_types => ir::Scalar::MinI16,
            Min16Uint if !native_16bit_types => ir::Scalar::MinU16,
            Min10Float | Min16Float if !native_16bit_types => ir::Scalar::MinF16,
            Min12Int | Min16Int | Int16 => ir::Scalar::I16,
            Min16Uint | Uint16 => ir::Scalar::U16,
            Min10Float | Min16Float | Float16 => ir::Scalar::F16,
            Int => ir::Scalar::I32,
            Uint | Int8x4Packed | Uint8x4Packed => ir::Scalar::U32,
            Half | Float => ir::Scalar::F32,
            LiteralInt | Int64 => ir::Scalar::I64,
            Uint64 => ir::Scalar::U64,
            LiteralFloat | Double => ir::Scalar::F64,
        }
    }

    fn combine_integers(self, other: Scalar) -> Scalar {
        let is_flexible = |scalar: Scalar| scalar.is_min_precision() || scalar.rank_bits() == 0;
        let min_precision = is_flexible(self) && is_flexible(other);
        match (self.rank_bits().max(other.rank_bits()), self.is_unsigned() || other.is_unsigned()) {
            (12, _) => Scalar::Min12Int,
            (16, false) if min_precision => Scalar::Min16Int,
            (16, true) if min_precision => Scalar::Min16Uint,
            (16, false) => Scalar::Int16,
            (16, true) => Scalar::Uint16,
            (64, false) => Scalar::Int64,
            (64, true) => Scalar::Uint64,
            (_, false) => Scalar::Int,
            (_, true) => Scalar::Uint,
        }
    }
}

/// `float`, `float1` and `float1x1` are three different shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    Vector(u16),
    Matrix { rows: u16, columns: u16 },
}

impl Shape {
    pub fn is_long_vector(self) -> bool {
        matches!(self, Shape::Vector(length) if length > hilsa_ir::Type::SHORT_LANES)
    }

    /// The most rows, and the most columns, of a matrix.
    pub const MAX_MATRIX_DIMENSION: u16 = 4;

    /// A scalar for one component, else a vector.
    pub const fn with_length(length: u16) -> Shape {
        if length == 1 { Shape::Scalar } else { Shape::Vector(length) }
    }

    /// Rows and columns. A vector is one row.
    pub const fn dimensions(self) -> (u16, u16) {
        match self {
            Shape::Scalar => (1, 1),
            Shape::Vector(length) => (1, length),
            Shape::Matrix { rows, columns } => (rows, columns),
        }
    }

    pub const fn components(self) -> u16 {
        let (rows, columns) = self.dimensions();
        rows * columns
    }

    /// Whether a value of this shape converts implicitly to `target`: by splatting, truncating or reshaping.
    pub fn converts_to(self, target: Shape) -> bool {
        let (from, to) = (self.components(), target.components());
        let is_line = |shape: Shape| matches!(shape.dimensions(), (1, _) | (_, 1));
        match (self, target) {
            _ if from == 1 || to == 1 => true,
            (Shape::Matrix { rows, columns }, Shape::Matrix { rows: kept_rows, columns: kept_columns }) => {
                kept_rows <= rows && kept_columns <= columns
            }
            _ => from == to || (to < from && is_line(self) && is_line(target)),
        }
    }

    /// The shape in which an operation on the two is computed.
    pub fn combine(self, other: Shape) -> Option<Shape> {
        if self == other || other == Shape::Scalar {
            return Some(self);
        }
        let (larger, smaller) = if self.components() >= other.components() { (self, other) } else { (other, self) };
        if smaller.converts_to(larger) { Some(larger) } else { larger.converts_to(smaller).then_some(smaller) }
    }
}

/// A scalar, vector or matrix type. It is aligned so that copying it takes one load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(8))]
pub struct Numeric {
    pub scalar: Scalar,
    pub shape: Shape,
}

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.scalar.name();
        match self.shape {
            Shape::Scalar => f.write_str(name),
            Shape::Vector(length) => write!(f, "{name}{length}"),
            Shape::Matrix { rows, columns } => write!(f, "{name}{rows}x{columns}"),
        }
    }
}
