//! What follows a colon in a declaration: semantics, registers, offsets and payload access.

use hilsa_base::config::RegisterClass;
use hilsa_base::{Span, Stage, Stages};
use hilsa_ir::ResourceShape;
use hilsa_syntax::ast::{self, AnnotationKind};

use super::modifiers::Subject;
use crate::check::{Checked, Checker};
use crate::tree::{Attribute, AttributeKind};
use crate::types::{Numeric, Shape, TypeId};

const CALLER: Stage = Stage::RayGeneration;

impl<'a> Checker<'a, '_> {
    pub(super) fn annotations(
        &mut self,
        written: &[ast::Annotation<'a>],
        subject: Subject,
        ty: TypeId,
        attributes: &mut impl Extend<Attribute<'a>>,
    ) {
        for &ast::Annotation { kind, span } in written {
            let kind = match kind {
                AnnotationKind::Semantic(_) if subject == Subject::LOCAL => {
                    self.fail(span, "a local variable takes no semantic")
                }
                AnnotationKind::Semantic(name) => Ok(AttributeKind::Semantic(name.symbol)),
                AnnotationKind::PackOffset { register, component } => {
                    self.pack_offset(register, component, subject, ty, span)
                }
                AnnotationKind::Register(_) | AnnotationKind::PayloadAccess { .. } => continue,
            };
            attributes.extend(kind.map(|kind| Attribute { span, kind }));
        }
        attributes.extend(self.registers(written, subject, ty));
        attributes.extend(self.payload_access(written, subject));
    }

    fn pack_offset(
        &mut self,
        register: u32,
        component: u32,
        subject: Subject,
        ty: TypeId,
        span: Span,
    ) -> Checked<AttributeKind<'a>> {
        if subject != Subject::GLOBAL || self.buffer.is_none() {
            return self.fail(span, "'packoffset' is only for the members of a constant buffer");
        }
        let fits = match self.program.types.arithmetic(ty) {
            Some(Numeric { shape: Shape::Matrix { .. }, .. }) | None => component == 0,
            Some(Numeric { shape, .. }) => component + u32::from(shape.components()) <= 4,
        };
        if !fits {
            return self.fail(span, format!("{} cannot start at this component of a register", self.show(ty)));
        }
        Ok(AttributeKind::PackOffset(register.saturating_mul(16).saturating_add(component * 4)))
    }

    /// The letters that a declaration's register may have, the usual one first. Empty where any is accepted.
    fn register_letters(&self, subject: Subject, ty: TypeId) -> &'static str {
        let element = self.program.types.innermost(ty);
        let kind = self.program.types.as_resource(element).map(|resource| resource.kind());
        match kind.map(|kind| (kind.class(), kind.shape)) {
            None if subject == Subject::CBUFFER => "b",
            None if subject == Subject::TBUFFER => "t",
            None if element.as_numeric().is_some() => "cbi",
            None => "",
            Some((RegisterClass::UnorderedAccess, _)) => "u",
            Some((RegisterClass::ConstantBuffer, _)) => "b",
            Some((RegisterClass::Sampler, _)) => "st",
            Some((
                _,
                ResourceShape::SubpassInput | ResourceShape::SubpassInputMs | ResourceShape::AccelerationStructure,
            )) => "tusb",
            Some((_, shape)) if shape.is_typed() && shape != ResourceShape::TypedBuffer => "ts",
            Some(_) => "t",
        }
    }

    /// The registers that apply to this profile, the most fitting first.
    fn registers(&mut self, written: &[ast::Annotation<'a>], subject: Subject, ty: TypeId) -> Vec<Attribute<'a>> {
        let mut registers = Vec::<(ast::Register, Span)>::new();
        for &ast::Annotation { kind, span } in written {
            let AnnotationKind::Register(register) = kind else { continue };
            if self.check_register(register, &registers, subject, ty, span).is_ok() {
                registers.push((register, span));
            }
        }
        let prefix = self.config.profile.stage.profile_prefix().unwrap_or_default();
        registers.retain(|(register, _)| {
            register.profile.is_none_or(|profile| self.names[profile.symbol].starts_with(prefix))
        });
        registers.sort_by_key(|(register, _)| {
            let rank = register.slot.and_then(|(letter, _)| self.register_letters(subject, ty).find(letter));
            (register.slot.is_none(), rank, register.profile.is_none())
        });
        let any_space = registers.iter().find_map(|(register, _)| register.space.filter(|_| register.slot.is_none()));
        let attribute = |(register, span): (ast::Register, Span)| {
            let kind = match register.slot {
                Some(('c', number)) => AttributeKind::ConstantRegister(number.saturating_mul(16)),
                Some(_) if self.program.types.innermost(ty).as_numeric().is_some() => return None,
                Some((letter, number)) => AttributeKind::Register {
                    slot: Some((RegisterClass::from_letter(letter)?, number)),
                    space: register.space.or(any_space),
                },
                None => AttributeKind::Register { slot: None, space: register.space },
            };
            Some(Attribute { span, kind })
        };
        registers.into_iter().filter_map(attribute).collect()
    }

    fn check_register(
        &mut self,
        register: ast::Register,
        earlier: &[(ast::Register, Span)],
        subject: Subject,
        ty: TypeId,
        span: Span,
    ) -> Checked<()> {
        if register.profile.is_some() && Subject::BUFFER.contains(subject) {
            return self.fail(span, "the register of a constant buffer cannot depend on the profile");
        }
        let Some((letter, number)) = register.slot else { return Ok(()) };
        let letters = self.register_letters(subject, ty);
        if !letters.is_empty() && !letters.contains(letter) {
            return self.fail(span, format!("this needs a '{}' register, not a '{letter}' one", &letters[..1]));
        }
        let clashes = |(other, _): &(ast::Register, Span)| {
            let same_profile =
                other.profile.zip(register.profile).is_none_or(|(first, second)| first.symbol == second.symbol);
            same_profile && other.slot.is_some_and(|slot| slot.0 == letter && slot.1 != number)
        };
        if earlier.iter().any(clashes) { self.fail(span, "this contradicts an earlier 'register'") } else { Ok(()) }
    }

    fn payload_access(&mut self, written: &[ast::Annotation<'a>], subject: Subject) -> Option<Attribute<'a>> {
        let (mut read, mut write, mut place) = (None, None, None);
        for &ast::Annotation { kind, span } in written {
            let AnnotationKind::PayloadAccess { writes, stages } = kind else { continue };
            let stages =
                stages.iter().map(|stage| Stages::of(&[Stage::from_name(&self.names[stage.symbol]).unwrap_or(CALLER)]));
            let stages = stages.fold(Stages::of(&[]), Stages::union);
            if subject != Subject::FIELD {
                self.error(span, "'read' and 'write' are only for the fields of a ray payload");
            } else if (if writes { &mut write } else { &mut read }).replace(stages).is_some() {
                self.error(span, "this field already has such an access qualifier");
            }
            place = Some(span);
        }
        let (span, read, write) = (place?, read.unwrap_or(Stages::of(&[])), write.unwrap_or(Stages::of(&[])));
        // The caller runs before and after the other stages, and any-hit shaders before the last two.
        let precedes = |first, second| matches!((first, second), (CALLER | Stage::AnyHit, _) | (_, CALLER));
        if let Some(stage) = read.iter().find(|&reader| !write.iter().any(|writer| precedes(writer, reader))) {
            self.error(span, format!("no stage writes this field before {} reads it", payload_stage(stage)));
        }
        if let Some(stage) = write.iter().find(|&writer| !read.iter().any(|reader| precedes(writer, reader))) {
            self.error(span, format!("no stage reads this field after {} writes it", payload_stage(stage)));
        }
        Some(Attribute { span, kind: AttributeKind::PayloadAccess { read, write } })
    }
}

fn payload_stage(stage: Stage) -> &'static str {
    if stage == CALLER { "caller" } else { stage.name() }
}
