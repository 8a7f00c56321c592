//! Writes a function's instructions. An operand is the distance back to its definition, which only a phi may precede.

use super::stream::signed;
use super::{Writer, alignment_field, block};
use crate::llvm::{Body, FastMath, Instruction, Location, Operation, Type, Value};

mod code {
    pub const BLOCK_COUNT: u32 = 1;
    pub const BINARY: u32 = 2;
    pub const CAST: u32 = 3;
    pub const EXTRACT_ELEMENT: u32 = 6;
    pub const INSERT_ELEMENT: u32 = 7;
    pub const RETURN: u32 = 10;
    pub const BRANCH: u32 = 11;
    pub const SWITCH: u32 = 12;
    pub const UNREACHABLE: u32 = 15;
    pub const PHI: u32 = 16;
    pub const ALLOCA: u32 = 19;
    pub const LOAD: u32 = 20;
    pub const EXTRACT_VALUE: u32 = 26;
    pub const COMPARE: u32 = 28;
    pub const SELECT: u32 = 29;
    pub const CALL: u32 = 34;
    pub const LOCATION: u32 = 35;
    pub const ATOMIC: u32 = 38;
    pub const ELEMENT_POINTER: u32 = 43;
    pub const STORE: u32 = 44;
    pub const COMPARE_EXCHANGE: u32 = 46;

    pub const ATTACHMENT: u32 = 11;
}

const ALL_FAST_MATH_FLAGS: u64 = 31;
const CALL_HAS_EXPLICIT_TYPE: u64 = 1 << 15;
const ALLOCA_HAS_EXPLICIT_TYPE: u64 = 1 << 6;
const IN_BOUNDS: u64 = 1;
const NOT_VOLATILE: u64 = 0;
const SEQUENTIALLY_CONSISTENT: u64 = 6;
const ACROSS_THREADS: u64 = 1;

/// What turns a body's operands into fields.
struct Numbering<'a> {
    writer: &'a Writer<'a>,
    body: &'a Body,
    parameters: &'a [Type],
    /// The number that each instruction's result has, or would have.
    numbers: &'a [u32],
}

impl Writer<'_> {
    pub(super) fn body(&mut self, function_type: Type, body: &Body) {
        let parameters = self.module.signature(function_type).1;
        let mut next = self.number(Value::Argument(parameters.len() as u32)) as u32;
        let number = |instruction: &Instruction| {
            let own = next;
            next += u32::from(instruction.ty != Type::VOID);
            own
        };
        let numbers: Vec<u32> = body.instructions.iter().map(number).collect();

        self.stream.enter(block::FUNCTION);
        self.stream.record(code::BLOCK_COUNT, &[body.block_count.into()]);
        let mut fields = Vec::with_capacity(32);
        let mut locations = body.locations.iter();
        for (instruction, &number) in body.instructions.iter().zip(&numbers) {
            fields.clear();
            let numbering = Numbering { writer: self, body, parameters, numbers: &numbers };
            let code = numbering.encode(instruction, number.into(), &mut fields);
            self.stream.record(code, &fields);
            if let Some(&Location { line, column, scope }) = locations.next() {
                self.stream.record(code::LOCATION, &[line, column, scope.0, 0].map(u64::from));
            }
        }
        if !body.attachments.is_empty() {
            self.stream.enter(block::ATTACHMENTS);
            for &(instruction, kind, node) in &body.attachments {
                self.stream.record(code::ATTACHMENT, &[instruction.into(), kind as u64, (node.0 - 1).into()]);
            }
            self.stream.leave();
        }
        self.stream.leave();
    }
}

impl Numbering<'_> {
    fn absolute(&self, value: Value) -> u64 {
        match value {
            Value::Instruction(index) => self.numbers[index as usize].into(),
            Value::Block(label) => label.as_u32().into(),
            _ => self.writer.number(value),
        }
    }

    fn type_of(&self, value: Value) -> Type {
        self.body.type_of(self.writer.module, self.parameters, value)
    }

    /// Fills in the fields of an instruction whose number is `own`, and gives the code of its record.
    fn encode(&self, instruction: &Instruction, own: u64, fields: &mut Vec<u64>) -> u32 {
        let module = self.writer.module;
        let (operands, ty) = (self.body.operands(instruction), u64::from(instruction.ty));
        let relative = |&value: &Value| match value {
            Value::Block(_) => self.absolute(value),
            _ => own - self.absolute(value),
        };
        let mut plain = |code, before: &[u64], after: &[u64]| {
            fields.extend_from_slice(before);
            fields.extend(operands.iter().map(relative));
            fields.extend_from_slice(after);
            code
        };
        let length = |fast| if fast == FastMath::On { 2 } else { 1 };
        match instruction.operation {
            Operation::Binary(kind, fast) => {
                plain(code::BINARY, &[], &[kind as u64, ALL_FAST_MATH_FLAGS][..length(fast)])
            }
            Operation::Compare(predicate, fast) => {
                plain(code::COMPARE, &[], &[predicate as u64, ALL_FAST_MATH_FLAGS][..length(fast)])
            }
            Operation::Cast(cast) => plain(code::CAST, &[], &[ty, cast as u64]),
            Operation::Select => plain(code::SELECT, &[], &[]),
            Operation::ExtractValue(index) => plain(code::EXTRACT_VALUE, &[], &[index.into()]),
            Operation::ExtractElement => plain(code::EXTRACT_ELEMENT, &[], &[]),
            Operation::InsertElement => plain(code::INSERT_ELEMENT, &[], &[]),
            Operation::Call => {
                let function_type = match operands[0] {
                    Value::Function(id) => module.functions[id].ty,
                    other => panic!("{other:?} is not a function"),
                };
                plain(code::CALL, &[0, CALL_HAS_EXPLICIT_TYPE, function_type.into()], &[])
            }
            Operation::ElementPointer => {
                plain(code::ELEMENT_POINTER, &[IN_BOUNDS, module.pointee(self.type_of(operands[0])).0.into()], &[])
            }
            Operation::Load { alignment } => {
                plain(code::LOAD, &[], &[ty, alignment_field(alignment.into()), NOT_VOLATILE])
            }
            Operation::Store { alignment } => {
                plain(code::STORE, &[], &[alignment_field(alignment.into()), NOT_VOLATILE])
            }
            Operation::Atomic(kind) => {
                plain(code::ATOMIC, &[], &[kind as u64, NOT_VOLATILE, SEQUENTIALLY_CONSISTENT, ACROSS_THREADS])
            }
            Operation::CompareExchange => {
                let (order, is_weak) = (SEQUENTIALLY_CONSISTENT, 0);
                plain(code::COMPARE_EXCHANGE, &[], &[NOT_VOLATILE, order, ACROSS_THREADS, order, is_weak])
            }
            Operation::Branch => plain(code::BRANCH, &[], &[]),
            Operation::Return => plain(code::RETURN, &[], &[]),
            Operation::Unreachable => code::UNREACHABLE,
            Operation::Alloca { alignment } => {
                let flags = alignment_field(alignment.into()) | ALLOCA_HAS_EXPLICIT_TYPE;
                fields.extend([
                    module.pointee(instruction.ty).0.into(),
                    Type::I32.into(),
                    self.absolute(operands[0]),
                    flags,
                ]);
                code::ALLOCA
            }
            Operation::Switch => {
                fields.extend([self.type_of(operands[0]).into(), relative(&operands[0])]);
                fields.extend(operands[1..].iter().map(|&value| self.absolute(value)));
                code::SWITCH
            }
            Operation::Phi => {
                fields.push(ty);
                for pair in operands.chunks(2) {
                    fields.extend([signed(own as i64 - self.absolute(pair[0]) as i64), self.absolute(pair[1])]);
                }
                code::PHI
            }
        }
    }
}
