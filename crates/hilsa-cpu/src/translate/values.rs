//! How values are cut into words, and the registers of constants.

use hilsa_base::Span;
use hilsa_ir::{Constant, Scalar, Type, TypeKind, Types, Value};

use super::{Facts, MOST_REGISTERS, Translator};
use crate::Fault;
use crate::program::{Origin, OriginId, Words, words};
use crate::registers::{Datum, Register, Word};

impl Translator<'_> {
    /// How many words a value of a type has. The count saturates.
    pub(super) fn size(&mut self, ty: Type) -> u32 {
        if ty.is_numeric() {
            return u32::from(ty.components()) * words(ty.scalar()) as u32;
        }
        if let Some(&known) = self.sizes.get(&ty) {
            return known;
        }
        let size = match self.context.types.kind(ty) {
            TypeKind::Void => 0,
            TypeKind::Array(element, length) => self.size(element).saturating_mul(length.unwrap_or(0)),
            TypeKind::Struct(id) => self.offset_of(ty, self.context.types.structs[id].fields.len() as u32),
            _ => 1,
        };
        *self.sizes.entry(ty).or_insert(size)
    }

    /// Likewise, for a value that is about to be given registers.
    pub(super) fn checked_size(&mut self, ty: Type) -> Result<usize, Fault> {
        let size = self.size(ty);
        Fault::limit(self.site.span, u64::from(size) + self.facts.len() as u64, MOST_REGISTERS, "words of values")?;
        Ok(size as usize)
    }

    /// How many words come before a lane, row, element or field.
    pub(super) fn offset_of(&mut self, whole: Type, index: u32) -> u32 {
        let is_struct = self.context.types.as_struct(whole).is_some();
        let mut size_of = |index| self.size(self.context.types.element(whole, index));
        match is_struct {
            true => (0..index).map(size_of).fold(0, u32::saturating_add),
            false => size_of(0).saturating_mul(index),
        }
    }

    pub(super) fn word(&mut self, word: Word) -> Register {
        *self
            .constants
            .entry(word)
            .or_insert_with(|| self.facts.push(Facts { constant: Some(word), ..Facts::default() }))
    }

    pub(super) fn uint(&mut self, value: u32) -> Register {
        self.word(Word { value, ..Word::default() })
    }

    pub(super) fn as_uint(&self, register: Register) -> Option<u32> {
        self.facts[register].constant.filter(|word| word.unknown == 0).map(|word| word.value)
    }

    pub(super) fn origin(&mut self, name: Option<String>, span: Span) -> OriginId {
        self.program.origins.push(Origin::Variable { name, span })
    }

    /// The words of a value that has not been given.
    pub(super) fn undefined(&mut self, ty: Type, origin: OriginId) -> Result<Vec<Word>, Fault> {
        let mut masks = Vec::with_capacity(self.checked_size(ty)?);
        meaningful_bits(&self.context.types, ty, u64::MAX, &mut masks);
        let undefined = |unknown| Word { value: 0, unknown, origin: origin.in_lane(0) };
        Ok(masks.into_iter().map(|mask| if self.options.checks { undefined(mask) } else { Word::default() }).collect())
    }

    pub(super) fn undefined_words(&mut self, ty: Type, origin: OriginId) -> Result<Words, Fault> {
        Ok(self.undefined(ty, origin)?.into_iter().map(|word| self.word(word)).collect())
    }

    pub(super) fn constant_words(&mut self, value: Value) -> Result<Words, Fault> {
        let mut all = Vec::new();
        self.flatten(value, &mut all)?;
        Ok(all.into_iter().map(|word| self.word(word)).collect())
    }

    /// Appends the words of a constant.
    pub(super) fn flatten(&mut self, value: Value, all: &mut Vec<Word>) -> Result<(), Fault> {
        let Some(id) = value.present().and_then(Value::as_constant) else { return Ok(()) };
        let ty = self.context.constant_type(id);
        match self.context.constant(value).cloned() {
            Some(Constant::Bits(bits)) => {
                all.extend((0..words(ty.scalar())).map(|index| Datum::from(bits).word(index)))
            }
            Some(Constant::Composite(parts)) => parts.into_iter().try_for_each(|part| self.flatten(part, all))?,
            Some(Constant::Zero) => all.resize(all.len() + self.checked_size(ty)?, Word::default()),
            Some(Constant::Undefined | Constant::Global(_)) | None => {
                let origin = self.origin(None, self.site.span);
                all.extend(self.undefined(ty, origin)?);
            }
        }
        Ok(())
    }
}

/// Appends, for each word, the bits that a program can give a value to. Those between bit-fields are not among them.
fn meaningful_bits(types: &Types, ty: Type, bits: u64, masks: &mut Vec<u32>) {
    if let Some(definition) = types.as_struct(ty) {
        for field in &definition.fields {
            let (mut named, mut offset) = (0, 0);
            for (name, width) in &field.spelling.bit_fields {
                let own = (!u64::MAX.unbounded_shl((*width).into())).unbounded_shl(offset);
                // One with no name goes by that of its type.
                let is_padding = Scalar::ALL.iter().any(|scalar| scalar.name() == name);
                (named, offset) = (if is_padding { named } else { named | own }, offset + u32::from(*width));
            }
            meaningful_bits(types, field.ty, if offset == 0 { u64::MAX } else { named }, masks);
        }
    } else if let Some(count) = types.count(ty) {
        (0..count).for_each(|index| meaningful_bits(types, types.element(ty, index), bits, masks));
    } else if ty.is_scalar() {
        masks.extend((0..words(ty.scalar())).map(|word| ((bits & ty.scalar().mask()) >> (32 * word)) as u32));
    } else if !matches!(types.kind(ty), TypeKind::Void | TypeKind::Array(..)) {
        masks.push(u32::MAX);
    }
}
