//! The instructions that `vk::ext_instruction` spells out.

use hilsa_ir::{Type, Value};
use rspirv::grammar::{GLSL_STD_450_INSTRUCTION_TABLE, INSTRUCTION_TABLE, LogicalOperand, OperandKind};
use spirv::Op as Sp;

use super::{GLSL_SET, Writer};
use crate::module::{Emitter, Word};
use crate::words::{Id, Words, take_text};

impl Writer<'_, '_> {
    pub(super) fn inline(&mut self, ty: Type, opcode: u32, literals: u16, (operands, set): (&[Value], &[Value])) -> Id {
        let (extended, set) = (!set.is_empty(), take_text(&mut &self.text(set)[..]));
        let (mut words, mut given) = (Words::new(), Vec::new());
        if extended {
            words.extend([self.module.import(&set), opcode]);
        } else if let Some(op) = Sp::from_u32(opcode) {
            self.require_if_subgroup(op);
        }
        let start = words.len();
        for (index, &operand) in (0..).zip(operands) {
            let word = if literals.unbounded_shr(index) & 1 == 0 { Word::Id } else { Word::Literal };
            match (word, self.context.as_scalar(operand)) {
                (Word::Id, _) => words.push(self.value(operand)),
                (Word::Literal, Some((scalar, bits))) => words.extend(Emitter::literal(scalar, bits)),
                (Word::Literal, None) => words.push(self.module.error("a vk::ext_literal argument must be a constant")),
            }
            given.resize(words.len() - start, word);
        }
        if !extended || set == GLSL_SET {
            self.check_inline(ty, opcode, extended, &given);
        }
        let opcode = if extended { Sp::ExtInst as u32 } else { opcode };
        let head = [self.module.ty(ty), self.module.fresh()];
        self.code.add_joined(opcode, if ty == Type::VOID && !extended { &[] } else { &head }, &words);
        head[1]
    }

    fn check_inline(&mut self, ty: Type, opcode: u32, extended: bool, given: &[Word]) {
        let has = |operands: &[LogicalOperand], kind| operands.iter().any(|operand| operand.kind == kind);
        let (name, expected, has_value) = if extended {
            // Unlike the core, this set no longer grows.
            let Some(row) = GLSL_STD_450_INSTRUCTION_TABLE.lookup_opcode(opcode) else {
                return self.module.refuse_inline("GLSL.std.450", &format!("has no instruction {opcode}"));
            };
            (row.opname.to_owned(), row.operands, true)
        } else {
            let Some(row) = INSTRUCTION_TABLE.lookup_opcode(opcode) else { return };
            (format!("Op{}", row.opname), row.operands, has(row.operands, OperandKind::IdResultType))
        };
        match (has_value, ty == Type::VOID) {
            (true, true) => self.module.refuse_inline(&name, "has a result, so its function cannot be void"),
            (false, false) => self.module.refuse_inline(&name, "has no value, so its function must be void"),
            _ => self.module.check_operands(&name, expected, given),
        }
    }
}
