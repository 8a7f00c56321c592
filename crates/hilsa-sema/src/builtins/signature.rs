//! Patterns for the types of parameters and results.
//!
//! A signature has at most one element type, `T`, and one shape, which its arguments choose together.

use hilsa_ir::{ResourceKind, ResourceShape};

use crate::types::Scalar;

#[derive(Clone, Copy, Debug)]
pub(super) struct Signature {
    pub result: Pattern,
    pub slots: &'static [Slot],
}

pub(super) const fn returns(result: Pattern, slots: &'static [Slot]) -> Signature {
    Signature { result, slots }
}

/// The most slots that a signature has.
pub(super) const MOST_SLOTS: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub name: &'static str,
    pub pattern: Pattern,
    pub passing: Passing,
    /// Whether a call may end before it.
    pub is_optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    In,
    Out,
    InOut,
    /// The place itself, with no copy.
    Reference,
}

pub(super) const fn input(name: &'static str, pattern: Pattern) -> Slot {
    Slot { name, pattern, passing: Passing::In, is_optional: false }
}

pub(super) const fn output(name: &'static str, pattern: Pattern) -> Slot {
    input(name, pattern).passed(Passing::Out)
}

impl Slot {
    pub(super) const fn passed(self, passing: Passing) -> Slot {
        Slot { passing, ..self }
    }

    pub(super) const fn optional(self) -> Slot {
        Slot { is_optional: true, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pattern {
    Void,
    Numeric(Element, Form),
    /// The element of the object: a texel, a record or a vertex.
    Contents,
    /// The template argument; without one, the argument's own type, or `uint` for a result.
    Templated,
    /// The type of the last argument.
    LastArgument,
    Object(ObjectPattern),
    /// Any struct of the user's that holds only numbers.
    Struct,
    RayDesc,
    String,
    /// Any number of further arguments.
    Rest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ObjectPattern {
    Sampler,
    ComparisonSampler,
    AnySampler,
    AccelerationStructure,
    UnorderedAccessView,
    /// A texture with the dimensions of the feedback texture.
    SampledTexture,
}

impl ObjectPattern {
    pub(super) fn is_sampler(self) -> bool {
        matches!(self, ObjectPattern::Sampler | ObjectPattern::ComparisonSampler | ObjectPattern::AnySampler)
    }

    pub(super) fn accepts(self, argument: ResourceKind, object: Option<ResourceKind>) -> bool {
        match self {
            ObjectPattern::Sampler => argument.shape == ResourceShape::Sampler,
            ObjectPattern::ComparisonSampler => argument.shape == ResourceShape::ComparisonSampler,
            ObjectPattern::AnySampler => argument.shape.is_sampler(),
            ObjectPattern::AccelerationStructure => argument.shape == ResourceShape::AccelerationStructure,
            ObjectPattern::UnorderedAccessView => argument.is_writable(),
            ObjectPattern::SampledTexture => {
                let is_arrayed = object.is_some_and(|object| object.shape.is_arrayed());
                let shape = if is_arrayed { ResourceShape::Texture2DArray } else { ResourceShape::Texture2D };
                argument.shape == shape && !argument.is_writable()
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Element {
    /// Any number converts to it.
    Fixed(Scalar),
    /// A `uint`, to which only a wider unsigned type or a literal converts.
    Unsigned,
    /// `T`, which this argument helps to choose.
    Chosen,
    /// `T`, as the other arguments choose it.
    Following,
    /// The scalar of the object's texels.
    Texel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Scalar,
    Vector(u8),
    Matrix(u8, u8),
    /// The shared shape, whatever it is.
    Shared,
    /// The shared shape, which is a vector or a scalar.
    SharedVector,
    /// The shared shape, which is a matrix.
    SharedMatrix,
    /// The largest square in the shared shape, which is a matrix.
    Square,
    Transposed,
    /// An operand or the result of `mul`.
    Product,
    /// A vector whose length follows from the object.
    Measure(Measure),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Measure {
    /// Without the array layer.
    Dimensions,
    Coordinate,
    CoordinateAndLevel,
    Offset,
    /// One, if the object's size has more than so many components.
    Extent(u8),
}

impl Measure {
    /// Zero where the object's methods lack the parameter.
    pub(super) fn of(self, kind: ResourceKind) -> u8 {
        match self {
            Measure::Dimensions => kind.shape.dimensions(),
            Measure::Coordinate => kind.shape.coordinates(),
            Measure::CoordinateAndLevel => kind.shape.coordinates() + 1,
            Measure::Offset if kind.shape.is_cube() || kind.is_writable() => 0,
            Measure::Offset => kind.shape.dimensions(),
            Measure::Extent(axis) => u8::from(axis < kind.shape.extents()),
        }
    }
}

/// The element types that `T` may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    Any,
    Numeric,
    AnyFloat,
    /// Every float but `double`.
    Float,
    Integer,
    Integer32,
    Integer64,
    Integer16Or32,
    OnlySigned16Or32,
    OnlyUnsigned,
    OnlyDouble,
    Only16Bit,
    Only32Bit,
    OnlyFloat32,
    /// The integers that have atomic operations.
    OnlyAtomic,
}

impl Family {
    pub(super) fn contains(self, scalar: Scalar) -> bool {
        use Scalar::*;
        match self {
            Family::Any => true,
            Family::Numeric => scalar != Bool,
            Family::AnyFloat => scalar.is_float(),
            Family::Float => scalar.is_float() && scalar != Double,
            Family::Integer => matches!(scalar, Int16 | Uint16 | Int | Uint | Int64 | Uint64),
            Family::Integer32 => matches!(scalar, Int | Uint),
            Family::Integer64 => matches!(scalar, Int64 | Uint64),
            Family::Integer16Or32 => matches!(scalar, Int16 | Uint16 | Int | Uint),
            Family::OnlySigned16Or32 => matches!(scalar, Int16 | Int),
            Family::OnlyUnsigned => matches!(scalar, Uint | Uint64),
            Family::OnlyDouble => scalar == Double,
            Family::Only16Bit => matches!(scalar, Int16 | Uint16 | Float16),
            Family::Only32Bit => matches!(scalar, Int | Uint | Half | Float),
            Family::OnlyFloat32 => matches!(scalar, Half | Float),
            Family::OnlyAtomic => matches!(scalar, Int | Uint | Int64 | Uint64),
        }
    }

    /// What a type outside the family converts to, if it may.
    pub(super) fn fallback(self) -> Option<Scalar> {
        match self {
            Family::Any | Family::Numeric | Family::AnyFloat | Family::Float => Some(Scalar::Float),
            Family::Integer | Family::Integer32 | Family::Integer16Or32 => Some(Scalar::Int),
            Family::Integer64 => Some(Scalar::Int64),
            _ => None,
        }
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Family::Any => "any scalar type",
            Family::Numeric => "any integer or floating-point type",
            Family::AnyFloat => "any floating-point type",
            Family::Float => "any floating-point type but double",
            Family::Integer => "an integer of 16, 32 or 64 bits",
            Family::Integer32 => "int or uint",
            Family::Integer64 => "int64_t or uint64_t",
            Family::Integer16Or32 => "an integer of 16 or 32 bits",
            Family::OnlySigned16Or32 => "int16_t or int",
            Family::OnlyUnsigned => "uint or uint64_t",
            Family::OnlyDouble => "double",
            Family::Only16Bit => "a 16-bit type",
            Family::Only32Bit => "float, int or uint",
            Family::OnlyFloat32 => "float",
            Family::OnlyAtomic => "an integer of 32 or 64 bits",
        }
    }
}

pub(super) const fn scalar(scalar: Scalar) -> Pattern {
    Pattern::Numeric(Element::Fixed(scalar), Form::Scalar)
}

pub(super) const fn vector(scalar: Scalar, length: u8) -> Pattern {
    Pattern::Numeric(Element::Fixed(scalar), Form::Vector(length))
}

/// `scalar` in the shared shape.
pub(super) const fn shaped(scalar: Scalar) -> Pattern {
    Pattern::Numeric(Element::Fixed(scalar), Form::Shared)
}

pub(super) const fn measured(scalar: Scalar, measure: Measure) -> Pattern {
    Pattern::Numeric(Element::Fixed(scalar), Form::Measure(measure))
}

pub(super) const fn chosen(form: Form) -> Pattern {
    Pattern::Numeric(Element::Chosen, form)
}

pub(super) const VOID: Pattern = Pattern::Void;
pub(super) const BOOL: Pattern = scalar(Scalar::Bool);
pub(super) const INT: Pattern = scalar(Scalar::Int);
pub(super) const UINT: Pattern = scalar(Scalar::Uint);
pub(super) const FLOAT: Pattern = scalar(Scalar::Float);
pub(super) const UNSIGNED: Pattern = Pattern::Numeric(Element::Unsigned, Form::Scalar);
/// `T`, in the shared shape.
pub(super) const T: Pattern = chosen(Form::Shared);

pub(super) const X: Slot = input("x", T);
pub(super) const STATUS: Slot = output("status", UNSIGNED).optional();

pub(super) const COMMAND: Signature = returns(VOID, &[]);
pub(super) const UNARY: Signature = returns(T, &[X]);
pub(super) const BINARY: Signature = returns(T, &[X, input("y", T)]);
pub(super) const TEST: Signature = returns(shaped(Scalar::Bool), &[X]);
