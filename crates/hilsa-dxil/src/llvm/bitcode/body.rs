//! Writes a function's instructions. An operand is the distance back to its definition, which only a phi may precede.

use smallvec::SmallVec;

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
struct Encoder<'a> {
    writer: &'a Writer<'a>,
    body: &'a Body,
    parameters: &'a [Type],
    /// The number that each instruction's result has, or would have.
    numbers: &'a [u32],
}

impl Writer<'_> {
    pub(super) fn body(&mut self, function_type: Type, body: &Body, constants: &[u32]) {
        let parameters = self.module.signature(function_type).1;
        let first_constant = self.numbering.module_values() + parameters.len();
        self.numbering.number_constants(constants, first_constant);
        let mut next = (first_constant + constants.len()) as u32;
        let number = |instruction: &Instruction| {
            let own = next;
            next += u32::from(instruction.ty != Type::VOID);
            own
        };
        let numbers: Vec<u32> = body.instructions.iter().map(number).collect();

        self.stream.enter(block::FUNCTION);
        self.stream.record(code::BLOCK_COUNT, &[body.block_count.into()]);
        self.constants(constants);
        let mut fields = Vec::with_capacity(32);
        let mut locations = body.locations.iter();
        for (instruction, &number) in body.instructions.iter().zip(&numbers) {
            fields.clear();
            let encoder = Encoder { writer: self, body, parameters, numbers: &numbers };
            let code = encoder.encode(instruction, number.into(), &mut fields);
            self.stream.record(code, &fields);
            if let Some(&Location { line, column, scope }) = locations.next() {
                self.stream.record(code::LOCATION, &[line.into(), column.into(), self.numbering.node(scope), 0]);
            }
        }
        self.attachments(body);
        self.stream.leave();
    }

    /// One record for each instruction that has any, in the order of the instructions.
    fn attachments(&mut self, body: &Body) {
        if body.attachments.is_empty() {
            return;
        }
        let mut attachments = body.attachments.clone();
        attachments.sort_by_key(|&(instruction, kind, _)| (instruction, kind as u8));
        self.stream.enter(block::ATTACHMENTS);
        for run in attachments.chunk_by(|a, b| a.0 == b.0) {
            let pairs = run.iter().flat_map(|&(_, kind, node)| [kind as u64, self.numbering.node(node) - 1]);
            let fields: SmallVec<[_; 5]> = [run[0].0.into()].into_iter().chain(pairs).collect();
            self.stream.record(code::ATTACHMENT, &fields);
        }
        self.stream.leave();
    }
}

impl Encoder<'_> {
    fn absolute(&self, value: Value) -> u64 {
        match value {
            Value::Instruction(index) => self.numbers[index as usize].into(),
            Value::Block(label) => label.as_u32().into(),
            _ => self.writer.numbering.value(value),
        }
    }

    fn type_of(&self, value: Value) -> Type {
        self.body.type_of(self.writer.module, self.parameters, value)
    }

    /// Fills in the fields of an instruction whose number is `own`, and gives the code of its record.
    fn encode(&self, instruction: &Instruction, own: u64, fields: &mut Vec<u64>) -> u32 {
        let (module, type_number) = (self.writer.module, |ty| self.writer.numbering.ty(ty));
        let (operands, ty) = (self.body.operands(instruction), type_number(instruction.ty));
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
                plain(code::CALL, &[0, CALL_HAS_EXPLICIT_TYPE, type_number(function_type)], &[])
            }
            Operation::ElementPointer => plain(
                code::ELEMENT_POINTER,
                &[IN_BOUNDS, type_number(module.pointee(self.type_of(operands[0])).0)],
                &[],
            ),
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
                    type_number(module.pointee(instruction.ty).0),
                    type_number(Type::I32),
                    self.absolute(operands[0]),
                    flags,
                ]);
                code::ALLOCA
            }
            Operation::Switch => {
                fields.extend([type_number(self.type_of(operands[0])), relative(&operands[0])]);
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
