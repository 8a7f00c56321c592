//! The attributes in brackets, and the annotations after a colon, of one declaration or statement.

mod annotation;
mod arguments;
mod hint;
mod register;
mod table;

use hilsa_base::{Reported, Warning, error};
use hilsa_ir::{ResourceAccess, ResourceShape};
use hilsa_syntax::ast;
use smallvec::SmallVec;

use self::table::Form;
use super::Checked;
use super::body::Body;
use super::modifiers::Subject;
use super::unit::Unit;
use crate::observer;
use crate::tree::{Attribute, AttributeKind as Kind, Attributes};
use crate::types::{Shape, TypeId};

pub struct AttributeChecker<'u, 'a> {
    unit: &'u mut Unit<'a>,
    body: &'u mut Body<'a>,
    subject: Subject,
    /// The type of what is declared, or `void`.
    ty: TypeId,
}

impl<'a> Unit<'a> {
    pub fn attributes<'u>(
        &'u mut self,
        body: &'u mut Body<'a>,
        subject: Subject,
        ty: TypeId,
    ) -> AttributeChecker<'u, 'a> {
        AttributeChecker { unit: self, body, subject, ty }
    }
}

/// Those that are written with `vk::`, or else all the others.
pub fn attribute_names(is_vulkan: bool) -> impl Iterator<Item = &'static str> {
    let (table, hints) = if is_vulkan { (table::VULKAN, &[][..]) } else { (table::HLSL, &hint::HINTS[..]) };
    hints.iter().map(|row| row.0).chain(table.iter().map(|row| row.0))
}

fn contradicts(first: Kind, second: Kind) -> bool {
    match (first, second) {
        (Kind::Shader(first), Kind::Shader(second)) => first != second,
        (Kind::WaveSize { min, max, preferred }, Kind::WaveSize { min: least, max: most, preferred: best }) => {
            (min, max, preferred) != (least, most, best)
        }
        _ => false,
    }
}

impl<'a> AttributeChecker<'_, 'a> {
    /// Those with errors are left out of the result.
    #[inline]
    pub fn check(&mut self, written: &[ast::Attribute<'a>], annotations: &[ast::Annotation<'a>]) -> Attributes<'a> {
        if written.is_empty() && annotations.is_empty() {
            Attributes::default()
        } else {
            self.all(written, annotations)
        }
    }

    fn all(&mut self, written: &[ast::Attribute<'a>], annotations: &[ast::Annotation<'a>]) -> Attributes<'a> {
        let mut attributes = SmallVec::<[Attribute; 4]>::new();
        for attribute in written {
            let Ok(Some(kind)) = self.begin(attribute).and_then(|()| self.attribute(attribute)) else { continue };
            if let Some(earlier) = attributes.iter().find(|earlier| contradicts(earlier.kind, kind)) {
                self.unit.error(earlier.span, error::conflicting_attributes(self.unit.quote(attribute.name.symbol)));
            }
            attributes.push(Attribute { span: attribute.name.span, kind });
        }
        self.annotations(annotations, &mut attributes);
        attributes.extend(self.registers(annotations));
        attributes.extend(self.payload_access(annotations));
        Attributes(self.unit.slice(&attributes))
    }

    /// Observes an attribute's name. It fails for one with a syntax error, which is not applied.
    fn begin(&mut self, written: &ast::Attribute<'a>) -> Checked<()> {
        self.unit.lookup(self.body).observe_built_in(written.name.span, observer::Kind::Attribute, TypeId::VOID);
        if written.is_recovered {
            return self.unit.expressions(self.body).check_after_error(written.arguments, Reported);
        }
        Ok(())
    }

    fn ignore(&self, written: &ast::Attribute<'a>, warning: Warning, reason: &str) {
        let message = format!("the attribute {} is ignored: {reason}", self.unit.quote(written.name.symbol));
        self.unit.report().warn(warning, written.name.span, message);
    }

    /// `None` for an attribute that is ignored.
    fn attribute(&mut self, written: &ast::Attribute<'a>) -> Checked<Option<Kind<'a>>> {
        let (name, subject) = (written.name, self.subject);
        match table::find(written, &self.unit.names) {
            None if hint::find(written, &self.unit.names).is_some() => {
                self.ignore(written, Warning::AttributeStatement, "it is for statements")
            }
            None => self.ignore(written, Warning::UnknownAttributes, "it means nothing here"),
            Some((_, Form::Bare(Kind::Test))) if !self.unit.settings.rules.language.has_assertions => {
                self.ignore(written, Warning::UnknownAttributes, "it is for 'hilsa test'")
            }
            Some(_) if written.namespace.is_some() && !self.unit.settings.is_vulkan_dialect() => {
                self.ignore(written, Warning::IgnoredAttributes, "it is for Vulkan")
            }
            Some((subjects, form)) if subjects.contains(subject) => {
                let kind = self.kind(form, written)?;
                let is_typed = self.ty != TypeId::ERROR && !Subject::BUFFER.contains(subject);
                return match kind.filter(|_| is_typed).and_then(|kind| self.needed_type(kind)) {
                    Some(it) => {
                        self.unit.fail(name.span, error::attribute_on_wrong_type(self.unit.quote(name.symbol), it))
                    }
                    None => Ok(kind),
                };
            }
            Some((_, Form::Bare(Kind::NoInline | Kind::RayPayload))) => {
                self.ignore(written, Warning::IgnoredAttributes, &format!("it does not apply to a {}", subject.name()))
            }
            Some(_) => {
                return self
                    .unit
                    .fail(name.span, error::misplaced_attribute(self.unit.quote(name.symbol), subject.name()));
            }
        }
        Ok(None)
    }

    /// The types that an attribute is for, if the declaration's is none of them.
    fn needed_type(&self, kind: Kind<'a>) -> Option<&'static str> {
        use ResourceShape::*;
        let (types, ty) = (self.unit.types(), self.ty);
        let resource = types.as_resource(types.innermost(ty)).map(|resource| resource.kind());
        let shape = resource.map(|kind| kind.shape);
        let (fits, needed) = match kind {
            Kind::PushConstant | Kind::ShaderRecordExt | Kind::ShaderRecordNv => {
                (types.as_struct(ty).is_some() || types.buffer_contents(ty).is_some(), "structs and constant buffers")
            }
            Kind::ConstantId(_) => (types.arithmetic(ty).is_some_and(|it| it.shape == Shape::Scalar), "scalars"),
            Kind::CounterBinding(_) => (
                resource.is_some_and(|kind| kind.shape == StructuredBuffer && kind.access != ResourceAccess::Read),
                "structured buffers that can be written",
            ),
            Kind::InputAttachmentIndex(_) => (matches!(shape, Some(SubpassInput | SubpassInputMs)), "subpass inputs"),
            Kind::CombinedImageSampler => (
                shape.is_some_and(|it| it.is_typed() && it != TypedBuffer || matches!(it, Sampler | ComparisonSampler)),
                "textures and samplers",
            ),
            Kind::ImageFormat(_) => (shape.is_some_and(ResourceShape::is_typed), "textures and typed buffers"),
            _ => return None,
        };
        (!fits).then_some(needed)
    }
}
