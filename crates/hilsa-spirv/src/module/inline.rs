//! Inline SPIR-V: what it attaches to declarations, and how far it is held to the grammar.
//!
//! Inline SPIR-V is there to reach what the compiler does not know, so a number that the grammar lacks passes as
//! written. The grammar says nothing of types.
//!
//! <https://github.com/microsoft/DirectXShaderCompiler/blob/main/docs/SPIR-V.rst#inline-spir-v-hlsl-version-of-gl_ext_spirv_intrinsics>

use hilsa_base::{Error, error};
use hilsa_ir::Global;
use spirv::{Capability, Op, StorageClass};

use super::{Emitter, Variable, insert};
use crate::grammar::{Entry, Kind, Operand, Quantifier};
use crate::words::{Id, Words, text_words};

/// As in DXC, it brings its extension along. Any other capability is declared just as it is written.
const ADDRESSES: Capability = Capability::PhysicalStorageBufferAddresses;

/// What one word of an operand is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Word {
    Id,
    Literal,
}

impl<'a> Emitter<'a> {
    pub(super) fn decorate_inline(&mut self, target: Id, decorations: &'a [hilsa_ir::Decoration]) {
        use hilsa_ir::Decoration::*;
        for decoration in decorations {
            let (op, kind, operands): (Op, u32, Words) = match decoration {
                Literals(kind, words) => (Op::Decorate, *kind, words[..].into()),
                Ids(kind, values) => (Op::DecorateId, *kind, values.iter().map(|&id| self.constant(id)).collect()),
                Strings(kind, texts) => {
                    self.require_for_text(*kind);
                    (Op::DecorateString, *kind, texts.iter().flat_map(|text| text_words(text)).collect())
                }
                Capability(capability) if is_for_numbers(*capability) => continue,
                Capability(capability) if *capability == ADDRESSES as u32 => {
                    self.require(ADDRESSES);
                    continue;
                }
                Capability(capability) => {
                    self.add_capability(*capability);
                    continue;
                }
                Extension(name) => {
                    insert(&mut self.extensions, name);
                    continue;
                }
                StorageClass(_) => continue,
            };
            self.check_enumerant(Kind::Decoration.entry(kind), op == Op::DecorateId, &operands);
            self.sections.annotations.add_joined(op as u32, &[target, kind], &operands);
        }
    }

    /// A static variable that `vk::ext_storage_class` puts somewhere else.
    pub(super) fn inline_variable(
        &mut self,
        global: &Global,
        class: u32,
        decorations: &'a [hilsa_ir::Decoration],
    ) -> Variable {
        let class = StorageClass::from_u32(class).unwrap_or_else(|| {
            self.error(error::spirv_unknown_storage_class(class));
            StorageClass::Private
        });
        let variable = self.plain_variable(class, global.ty, None);
        self.name(variable.id, &global.name);
        self.decorate_inline(variable.id, decorations);
        variable
    }

    pub(super) fn add_inline_mode(&mut self, entry: Id, mode: &hilsa_ir::interface::InlineMode) {
        let operand = |&value| {
            if mode.takes_ids { self.constant(value) } else { self.context.as_bits(value).unwrap_or(0) as u32 }
        };
        let operands: Words = mode.operands.iter().map(operand).collect();
        let op = if mode.takes_ids { Op::ExecutionModeId } else { Op::ExecutionMode };
        if !self.modes.iter().any(|&known| known as u32 == mode.number) {
            self.check_enumerant(Kind::ExecutionMode.entry(mode.number), mode.takes_ids, &operands);
            self.sections.execution_modes.add_joined(op as u32, &[entry, mode.number], &operands);
        }
    }

    fn check_enumerant(&mut self, enumerant: Option<&Entry>, takes_ids: bool, operands: &[u32]) {
        let given = vec![if takes_ids { Word::Id } else { Word::Literal }; operands.len()];
        self.report_inline(enumerant.map_or(Ok(()), |enumerant| check_operands(enumerant, &given)));
    }

    /// `-Vd` lets inline SPIR-V depart from the grammar.
    pub fn report_inline(&mut self, checked: Result<(), Error>) {
        if let (Err(fault), false) = (checked, self.options().is_trusting) {
            self.error(fault);
        }
    }
}

/// Whether a capability is one that a numeric type requires when it is declared, and that is otherwise needless.
fn is_for_numbers(capability: u32) -> bool {
    use Capability::*;
    matches!(Capability::from_u32(capability), Some(Float16 | Float64 | Int16 | Int64))
}

/// Checks the count and kinds of operands against the grammar, as far as the first whose length depends on its value.
pub fn check_operands(entry: &Entry, given: &[Word]) -> Result<(), Error> {
    use Kind::*;
    let (name, mut given) = (entry.name(), (1..).zip(given));
    for &Operand(kind, quantifier) in entry.operands().iter().filter(|it| !matches!(it.0, IdResultType | IdResult)) {
        let is_id = matches!(kind, IdRef | IdScope | IdMemorySemantics | PairIdRefIdRef | PairIdRefLiteralInteger);
        match given.next() {
            None if quantifier == Quantifier::One => return Err(error::spirv_too_few_operands(name)),
            None => return Ok(()),
            Some((position, Word::Literal)) if is_id => return Err(error::spirv_operand_must_be_id(name, position)),
            Some((position, Word::Id)) if !is_id => return Err(error::spirv_operand_must_be_literal(name, position)),
            Some(_) => {}
        }
        let is_one_word = matches!(kind, IdRef | IdScope | IdMemorySemantics | LiteralInteger | GroupOperation);
        if !is_one_word || quantifier == Quantifier::ZeroOrMore {
            return Ok(());
        }
    }
    given.next().map_or(Ok(()), |(position, _)| Err(error::spirv_too_many_operands(name, position)))
}
