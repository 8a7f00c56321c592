//! The signatures of built-ins as text, for diagnostics, editors and `docs/intrinsics.md`.

use std::fmt::{self, Display, Formatter};

use super::receivers::Receiver;
use super::row::Builtin;
use super::signature::{Element, Form, Length, ObjectPattern, Passing, Pattern, Slot};
use crate::types::{Numeric, Resource, Shape};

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

    /// The signature, with what a method's object decides filled in.
    pub fn prototype(&self, object: Option<Resource>) -> Prototype {
        let shown = |pattern: Pattern| object.map_or(pattern, |resource| pattern.on(resource));
        let slots = self.signature.slots.iter().filter(|slot| slot.applies_to(object));
        let slots = slots.map(|&slot| Slot { pattern: shown(slot.pattern), ..slot }).collect();
        Prototype { name: self.name, result: shown(self.signature.result), slots }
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
        self.prototype(None).fmt(f)
    }
}

pub struct Prototype {
    name: &'static str,
    result: Pattern,
    slots: Vec<Slot>,
}

impl Prototype {
    /// The result and the name.
    pub fn callee(&self) -> String {
        format!("{} {}", self.result, self.name)
    }

    pub fn parameters(&self) -> impl Iterator<Item = String> {
        self.slots.iter().map(Slot::to_string)
    }

    pub fn parameter_names(&self) -> impl Iterator<Item = &'static str> {
        self.slots.iter().take_while(|slot| slot.pattern != Pattern::Rest).map(|slot| slot.name)
    }
}

impl Display for Prototype {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}({})", self.callee(), Vec::from_iter(self.parameters()).join(", "))
    }
}

impl Pattern {
    /// The same in the terms of one resource, as far as it holds numbers.
    fn on(self, resource: Resource) -> Pattern {
        let contents = resource.element.ty.as_numeric();
        let (element, form) = match (self, contents) {
            (Pattern::Contents, Some(Numeric { shape, .. })) => match shape {
                Shape::Scalar => (Element::Texel, Form::Scalar),
                Shape::Vector(length) => (Element::Texel, Form::Vector(length)),
                Shape::Matrix { rows, columns } => (Element::Texel, Form::Matrix(rows, columns)),
            },
            (Pattern::Numeric(element, Form::Length(length)), _) => match length.of(resource.kind()) {
                1 => (element, Form::Scalar),
                length => (element, Form::Vector(length.into())),
            },
            (Pattern::Numeric(element, form), _) => (element, form),
            _ => return self,
        };
        let texel = contents.filter(|_| element == Element::Texel).map(|numeric| Element::Fixed(numeric.scalar));
        Pattern::Numeric(texel.unwrap_or(element), form)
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
