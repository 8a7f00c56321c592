//! The signatures of built-ins as text, for diagnostics and for `docs/intrinsics.md`.

use std::fmt::{self, Display, Formatter};

use super::receivers::Receiver;
use super::row::Builtin;
use super::signature::{Element, Form, Length, ObjectPattern, Passing, Pattern, Slot};

/// How to read the signatures, as Markdown.
pub const NOTATION: &str = "\
`T` is one element type and `<>` one shape (scalar, vector or matrix), which the arguments choose together. `<N>` is \
any vector and `<R,C>` any matrix. In a texture's methods, `<D>` has a component for each dimension and `<D+A>` one \
more if the texture is an array; a parameter that the texture has no use for, such as a cube's offset, is left out. \
`Element` is the object's template argument, `Texel` its scalar, and `U` the call's template argument. A call may end \
before a parameter in square brackets.";

impl Builtin {
    /// The objects that have it, if it is a method.
    pub fn receivers(&self) -> Option<&'static str> {
        match self.receiver {
            Receiver::None => None,
            Receiver::Resource { description, .. } => Some(description),
            Receiver::RayQuery => Some("RayQuery"),
            Receiver::HitObject | Receiver::HitObjectVariable => Some("dx::HitObject"),
            Receiver::Stream => Some("PointStream, LineStream and TriangleStream"),
        }
    }

    /// Each parameter as the signature shows it.
    pub fn parameters(&self) -> impl Iterator<Item = String> {
        self.signature.slots.iter().map(Slot::to_string)
    }

    /// The names of the parameters, up to the first that some objects leave out.
    pub fn leading_names(&self) -> impl Iterator<Item = &'static str> {
        let is_certain = |slot: &&Slot| {
            !matches!(
                slot.pattern,
                Pattern::Rest | Pattern::Numeric(_, Form::Length(Length::Offset | Length::Extent(1..)))
            )
        };
        self.signature.slots.iter().take_while(is_certain).map(|slot| slot.name)
    }

    /// What `T` may be, if the signature has one.
    pub fn element_types(&self) -> Option<&'static str> {
        let deduces = |slot: &Slot| matches!(slot.pattern, Pattern::Numeric(Element::Deduced, _));
        self.signature.slots.iter().any(deduces).then(|| self.scalars.description())
    }
}

/// The signature.
impl Display for Builtin {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let slots: Vec<_> = self.parameters().collect();
        write!(f, "{} {}({})", self.signature.result, self.name, slots.join(", "))
    }
}

impl Display for Slot {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let passing = match self.passing {
            Passing::In => "",
            Passing::Out => "out ",
            Passing::InOut | Passing::Reference => "inout ",
        };
        match self.pattern {
            Pattern::Rest => self.pattern.fmt(f),
            _ if self.is_optional => write!(f, "[{passing}{} {}]", self.pattern, self.name),
            _ => write!(f, "{passing}{} {}", self.pattern, self.name),
        }
    }
}

impl Display for Pattern {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match *self {
            Pattern::Numeric(element, form) => return numeric(f, element, form),
            Pattern::Void => "void",
            Pattern::Contents => "Element",
            Pattern::Templated => "U",
            Pattern::Object(ObjectPattern::Sampler) => "SamplerState",
            Pattern::Object(ObjectPattern::ComparisonSampler) => "SamplerComparisonState",
            Pattern::Object(ObjectPattern::AnySampler) | Pattern::LastArgument => "sampler",
            Pattern::Object(ObjectPattern::AccelerationStructure) => "RaytracingAccelerationStructure",
            Pattern::Object(ObjectPattern::UnorderedAccessView) => "UAV",
            Pattern::Object(ObjectPattern::SampledTexture) => "Texture",
            Pattern::Struct => "struct",
            Pattern::RayDesc => "RayDesc",
            Pattern::RayQuery => "RayQuery",
            Pattern::HitObject => "HitObject",
            Pattern::String => "string",
            Pattern::Rest => "...",
        })
    }
}

fn numeric(f: &mut Formatter, element: Element, form: Form) -> fmt::Result {
    f.write_str(match element {
        Element::Fixed(scalar) => scalar.name(),
        Element::Unsigned => "uint",
        Element::Deduced | Element::NonDeduced => "T",
        Element::Texel => "Texel",
    })?;
    f.write_str(match form {
        Form::Vector(length) => return write!(f, "{length}"),
        Form::Matrix(rows, columns) => return write!(f, "{rows}x{columns}"),
        Form::Scalar | Form::Length(Length::Extent(_)) => "",
        Form::Shared => "<>",
        Form::SharedVector => "<N>",
        Form::SharedMatrix => "<R,C>",
        Form::Square => "<N,N>",
        Form::Transposed => "<C,R>",
        Form::Product => "<...>",
        Form::Length(Length::Dimensions | Length::Offset) => "<D>",
        Form::Length(Length::Coordinate) => "<D+A>",
        Form::Length(Length::CoordinateAndLevel) => "<D+A+1>",
    })
}
