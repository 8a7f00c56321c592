//! The signatures of built-ins, as patterns for the types of their parameters and results.
//!
//! A signature is generic over at most one scalar type, `T`, and one shape (scalar, vector or matrix), called the shared
//! shape. Both are deduced from all the arguments together, as in DXC's table of intrinsics:
//! <https://github.com/microsoft/DirectXShaderCompiler/blob/main/utils/hct/gen_intrin_main.txt>.

use hilsa_ir::{ResourceKind, ResourceShape};

use crate::types::{Resource, Scalar, TypeId};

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

/// A formal parameter. A call may leave some out, so arguments and slots do not always pair up by position.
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
    /// By address, with no copy in or out, as the destination of an atomic operation is.
    Reference,
}

/// What overload resolution knows of an argument.
#[derive(Clone, Copy, Debug)]
pub struct ArgumentType {
    pub ty: TypeId,
    /// Whether it is an lvalue that can be written.
    pub is_place: bool,
    /// The value of a constant integer.
    pub constant: Option<i64>,
    /// The least and the greatest value of an integer literal, which choose its width and sign.
    pub literal_ends: [i64; 2],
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

    /// False if the method's object has no use for it, so that calls leave it out.
    pub(super) fn applies_to(&self, object: Option<Resource>) -> bool {
        object.is_none_or(|resource| match self.pattern {
            Pattern::Numeric(_, Form::Length(length)) => length.of(resource.kind()) != 0,
            Pattern::Object(pattern) => !(pattern.is_sampler() && resource.has_own_sampler()),
            _ => true,
        })
    }

    pub(super) const fn optional(self) -> Slot {
        Slot { is_optional: true, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pattern {
    Void,
    Numeric(Element, Form),
    /// The object's element type, as in `Texture2D<Element>`.
    Contents,
    /// The template argument; without one, the argument's own type, or `uint` for a result.
    Templated,
    /// The type of the last argument.
    LastArgument,
    Object(ObjectPattern),
    /// Any struct of the user's that holds only numbers, and no long vector: a payload, or a hit's attributes.
    Struct,
    RayDesc,
    RayQuery,
    HitObject,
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
    /// `T`, whose deduction this argument takes part in.
    Deduced,
    /// `T`, as it is deduced from the other arguments.
    NonDeduced,
    /// The scalar of the object's texels.
    Texel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Scalar,
    Vector(u16),
    Matrix(u16, u16),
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
    /// A vector whose length depends on the kind of the method's object.
    Length(Length),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Length {
    /// One for each dimension of the texture, not counting the array layer.
    Dimensions,
    Coordinate,
    CoordinateAndLevel,
    Offset,
    /// One output of `GetDimensions`: a scalar if the object has this axis, and otherwise left out.
    Extent(u8),
}

impl Length {
    /// The number of components. Zero means that this kind of object has no such parameter.
    pub(super) fn of(self, kind: ResourceKind) -> u8 {
        match self {
            Length::Dimensions => kind.shape.dimensions(),
            Length::Coordinate => kind.shape.coordinates(),
            Length::CoordinateAndLevel => kind.shape.coordinates() + 1,
            Length::Offset if kind.shape.is_cube() || kind.is_writable() => 0,
            Length::Offset => kind.shape.dimensions(),
            Length::Extent(axis) => u8::from(axis < kind.shape.extents()),
        }
    }
}

/// The scalar types that `T` may be. Other types convert to a set's [`fallback`](Self::fallback), and the sets named
/// `Only…` have none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ScalarSet {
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

impl ScalarSet {
    pub(super) fn contains(self, scalar: Scalar) -> bool {
        use Scalar::*;
        match self {
            ScalarSet::Any => true,
            ScalarSet::Numeric => scalar != Bool,
            ScalarSet::AnyFloat => scalar.is_float(),
            ScalarSet::Float => scalar.is_float() && scalar != Double,
            ScalarSet::Integer => matches!(scalar, Int16 | Uint16 | Int | Uint | Int64 | Uint64),
            ScalarSet::Integer32 => matches!(scalar, Int | Uint),
            ScalarSet::Integer64 => matches!(scalar, Int64 | Uint64),
            ScalarSet::Integer16Or32 => matches!(scalar, Int16 | Uint16 | Int | Uint),
            ScalarSet::OnlySigned16Or32 => matches!(scalar, Int16 | Int),
            ScalarSet::OnlyUnsigned => matches!(scalar, Uint | Uint64),
            ScalarSet::OnlyDouble => scalar == Double,
            ScalarSet::Only16Bit => matches!(scalar, Int16 | Uint16 | Float16),
            ScalarSet::Only32Bit => matches!(scalar, Int | Uint | Half | Float),
            ScalarSet::OnlyFloat32 => matches!(scalar, Half | Float),
            ScalarSet::OnlyAtomic => matches!(scalar, Int | Uint | Int64 | Uint64),
        }
    }

    /// The type that an argument outside the set converts to, or `None` if such an argument is an error.
    pub(super) fn fallback(self) -> Option<Scalar> {
        match self {
            ScalarSet::Any | ScalarSet::Numeric | ScalarSet::AnyFloat | ScalarSet::Float => Some(Scalar::Float),
            ScalarSet::Integer | ScalarSet::Integer32 | ScalarSet::Integer16Or32 => Some(Scalar::Int),
            ScalarSet::Integer64 => Some(Scalar::Int64),
            _ => None,
        }
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            ScalarSet::Any => "any scalar type",
            ScalarSet::Numeric => "any integer or floating-point type",
            ScalarSet::AnyFloat => "any floating-point type",
            ScalarSet::Float => "any floating-point type but double",
            ScalarSet::Integer => "an integer of 16, 32 or 64 bits",
            ScalarSet::Integer32 => "int or uint",
            ScalarSet::Integer64 => "int64_t or uint64_t",
            ScalarSet::Integer16Or32 => "an integer of 16 or 32 bits",
            ScalarSet::OnlySigned16Or32 => "int16_t or int",
            ScalarSet::OnlyUnsigned => "uint or uint64_t",
            ScalarSet::OnlyDouble => "double",
            ScalarSet::Only16Bit => "a 16-bit type",
            ScalarSet::Only32Bit => "float, int or uint",
            ScalarSet::OnlyFloat32 => "float",
            ScalarSet::OnlyAtomic => "an integer of 32 or 64 bits",
        }
    }
}

pub(super) const fn scalar(scalar: Scalar) -> Pattern {
    Pattern::Numeric(Element::Fixed(scalar), Form::Scalar)
}

pub(super) const fn vector(scalar: Scalar, length: u16) -> Pattern {
    Pattern::Numeric(Element::Fixed(scalar), Form::Vector(length))
}

/// `scalar` in the shared shape.
pub(super) const fn shaped(scalar: Scalar) -> Pattern {
    Pattern::Numeric(Element::Fixed(scalar), Form::Shared)
}

pub(super) const fn sized(scalar: Scalar, length: Length) -> Pattern {
    Pattern::Numeric(Element::Fixed(scalar), Form::Length(length))
}

pub(super) const fn deduced(form: Form) -> Pattern {
    Pattern::Numeric(Element::Deduced, form)
}

pub(super) const VOID: Pattern = Pattern::Void;
pub(super) const BOOL: Pattern = scalar(Scalar::Bool);
pub(super) const INT: Pattern = scalar(Scalar::Int);
pub(super) const UINT: Pattern = scalar(Scalar::Uint);
pub(super) const FLOAT: Pattern = scalar(Scalar::Float);
pub(super) const UNSIGNED: Pattern = Pattern::Numeric(Element::Unsigned, Form::Scalar);
/// `T`, in the shared shape.
pub(super) const T: Pattern = deduced(Form::Shared);

pub(super) const X: Slot = input("x", T);
pub(super) const STATUS: Slot = output("status", UNSIGNED).optional();

pub(super) const COMMAND: Signature = returns(VOID, &[]);
pub(super) const UNARY: Signature = returns(T, &[X]);
pub(super) const BINARY: Signature = returns(T, &[X, input("y", T)]);
pub(super) const TEST: Signature = returns(shaped(Scalar::Bool), &[X]);
