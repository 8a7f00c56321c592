//! Inline SPIR-V: what it attaches to declarations, and how far it is held to the grammar.
//!
//! Its purpose is to reach what the compiler does not know, so a number that the grammar lacks passes as written.
//! The grammar says nothing of types.

use hilsa_ir::Global;
use rspirv::dr::Operand;
use rspirv::grammar::{LogicalOperand, OperandKind, OperandQuantifier};
use spirv::{Capability, Decoration, ExecutionMode, Op, StorageClass};

use super::{Emitter, Variable};
use crate::words::{Id, Words, text_words};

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
                    (Op::DecorateString, *kind, texts.iter().flat_map(|text| text_words(text)).collect())
                }
                Capability(capability) if is_for_numbers(*capability) => continue,
                Capability(capability) => {
                    self.add_capability(*capability);
                    continue;
                }
                Extension(name) => {
                    self.add_extension(name);
                    continue;
                }
                StorageClass(_) => continue,
            };
            self.check_enumerant(Decoration::from_u32(kind).map(Operand::Decoration), op == Op::DecorateId, &operands);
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
            self.error(format!("SPIR-V has no storage class {class}"));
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
            let known = ExecutionMode::from_u32(mode.number).map(Operand::ExecutionMode);
            self.check_enumerant(known, mode.takes_ids, &operands);
            self.sections.execution_modes.add_joined(op as u32, &[entry, mode.number], &operands);
        }
    }

    fn check_enumerant(&mut self, enumerant: Option<Operand>, takes_ids: bool, operands: &[u32]) {
        let Some(enumerant) = enumerant else { return };
        let given = vec![if takes_ids { Word::Id } else { Word::Literal }; operands.len()];
        self.check_operands(&enumerant.to_string(), &enumerant.additional_operands(), &given);
    }

    pub fn check_operands(&mut self, name: &str, expected: &[LogicalOperand], given: &[Word]) {
        if let Err(fault) = fit(expected, given) {
            self.refuse_inline(name, &fault);
        }
    }

    pub fn refuse_inline(&mut self, name: &str, fault: &str) {
        if !self.options().is_trusting {
            self.error(format!("in SPIR-V, {name} {fault}"));
        }
    }
}

/// Whether a capability is one that a numeric type requires when it is declared, and that is otherwise needless.
fn is_for_numbers(capability: u32) -> bool {
    use Capability::*;
    matches!(Capability::from_u32(capability), Some(Float16 | Float64 | Int16 | Int64))
}

/// Follows the grammar as far as the first operand whose length depends on its value.
fn fit(expected: &[LogicalOperand], given: &[Word]) -> Result<(), String> {
    use OperandKind::*;
    let mut given = (1..).zip(given);
    for operand in expected.iter().filter(|operand| !matches!(operand.kind, IdResultType | IdResult)) {
        let Some((position, &word)) = given.next() else {
            let is_needed = operand.quantifier == OperandQuantifier::One;
            return if is_needed { Err("takes more operands".to_owned()) } else { Ok(()) };
        };
        let is_id =
            matches!(operand.kind, IdRef | IdScope | IdMemorySemantics | PairIdRefIdRef | PairIdRefLiteralInteger);
        if is_id != (word == Word::Id) {
            return Err(format!("takes {} as operand {position}", if is_id { "an id" } else { "a literal" }));
        }
        let is_one_word = matches!(operand.kind, IdRef | IdScope | IdMemorySemantics | LiteralInteger | GroupOperation);
        if !is_one_word || operand.quantifier == OperandQuantifier::ZeroOrMore {
            return Ok(());
        }
    }
    given.next().map_or(Ok(()), |(position, _)| Err(format!("has no operand {position}")))
}
