//! Writes a function's instructions. Most operands are written as the distance back to their definitions.

use smallvec::SmallVec;

use super::Writer;
use crate::llvm::bitcode::{block, encode_signed, function_code, metadata_code, states_type, symbol_code};
use crate::llvm::{Body, CallSite, Instruction, Location, MathFlags, Operation, Type, Value};

const CALL_HAS_EXPLICIT_TYPE: u64 = 1 << 15;
const ALLOCA_HAS_EXPLICIT_TYPE: u64 = 1 << 6;
const NOT_VOLATILE: u64 = 0;
const NOT_WEAK: u64 = 0;
const ACROSS_THREADS: u64 = 1;

/// Turns a body's operands into fields.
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
        let numbers = &body.instructions.iter().map(number).collect::<Vec<_>>();

        self.stream.enter(block::FUNCTION);
        self.stream.record(function_code::BLOCK_COUNT, &[body.block_count.into()]);
        self.constants(constants);
        self.stream.optional_block(block::METADATA, self.numbering.local_metadata(body), |stream, value| {
            let ty = self.numbering.ty(body.type_of(self.module, parameters, value));
            stream.record(metadata_code::VALUE, &[ty, self.numbering.local_value(value, numbers)]);
        });
        let mut fields = Vec::with_capacity(32);
        for ((instruction, &number), position) in body.instructions.iter().zip(numbers).zip(0..) {
            fields.clear();
            let code = Encoder { writer: self, body, parameters, numbers }.encode(instruction, number, &mut fields);
            self.stream.record(code, &fields);
            if let Some(Location { line, column, scope, inlined_at }) = body.location(position) {
                let [scope, inlined_at] = [scope, inlined_at].map(|node| self.numbering.node(node));
                self.stream.record(function_code::LOCATION, &[line.into(), column.into(), scope, inlined_at]);
            }
        }
        self.stream.optional_block(block::SYMBOLS, &body.names, |stream, &(value, ref name)| {
            let code = if let Value::Block(_) = value { symbol_code::BLOCK } else { symbol_code::VALUE };
            stream.text(code, &[self.numbering.local_value(value, numbers)], name);
        });
        self.stream.optional_block(block::ATTACHMENTS, body.attachments.chunk_by(|a, b| a.0 == b.0), |stream, run| {
            let pairs = run.iter().flat_map(|&(_, kind, node)| [kind.0.into(), self.numbering.node(node) - 1]);
            let fields: SmallVec<[_; 5]> = [run[0].0.into()].into_iter().chain(pairs).collect();
            stream.record(metadata_code::ATTACHMENT, &fields);
        });
        self.stream.leave();
    }
}

impl Encoder<'_> {
    fn absolute(&self, value: Value) -> u64 {
        self.writer.numbering.local_value(value, self.numbers)
    }

    fn type_of(&self, value: Value) -> Type {
        self.body.type_of(self.writer.module, self.parameters, value)
    }

    /// As the instruction whose number is `own` names it.
    fn relative(&self, value: Value, own: u32) -> u64 {
        match value {
            Value::Block(_) | Value::Index(_) => self.absolute(value),
            _ => own.wrapping_sub(self.absolute(value) as u32).into(),
        }
    }

    fn encode_operands(&self, code: u32, operands: &[Value], own: u32, fields: &mut Vec<u64>) {
        for (index, &operand) in operands.iter().enumerate() {
            let Value::Instruction(position) = operand else {
                fields.push(self.relative(operand, own));
                continue;
            };
            let number = self.numbers[position as usize];
            fields.push(own.wrapping_sub(number).into());
            if number >= own && states_type(code, index) {
                fields.push(self.writer.numbering.ty(self.type_of(operand)));
            }
        }
    }

    /// Fills in the fields of an instruction whose number is `own`, and gives the code of its record.
    fn encode(&self, instruction: &Instruction, own: u32, fields: &mut Vec<u64>) -> u32 {
        use function_code::*;
        let (module, type_number) = (self.writer.module, |ty| self.writer.numbering.ty(ty));
        let (operands, ty) = (self.body.operands(instruction), type_number(instruction.ty));
        // Most records have the operands in order, between other fields.
        let mut record = |code, before: &[u64], after: &[u64]| {
            before.iter().for_each(|&field| fields.push(field));
            self.encode_operands(code, operands, own, fields);
            after.iter().for_each(|&field| fields.push(field));
            code
        };
        let length = |flags| if flags == MathFlags::NONE { 1 } else { 2 };
        let pointee = |pointer| type_number(module.pointee(pointer).0);
        match instruction.operation {
            Operation::Binary(kind, flags) => record(BINARY, &[], &[kind as u64, flags.0.into()][..length(flags)]),
            Operation::Compare(test, flags) => record(COMPARE, &[], &[test as u64, flags.0.into()][..length(flags)]),
            Operation::Cast(cast) => record(CAST, &[], &[ty, cast as u64]),
            Operation::Select => record(SELECT, &[], &[]),
            Operation::ExtractValue => record(EXTRACT_VALUE, &[], &[]),
            Operation::InsertValue => record(INSERT_VALUE, &[], &[]),
            Operation::ExtractElement => record(EXTRACT_ELEMENT, &[], &[]),
            Operation::InsertElement => record(INSERT_ELEMENT, &[], &[]),
            Operation::ShuffleVector => record(SHUFFLE_VECTOR, &[], &[]),
            Operation::Call(CallSite { attributes, convention, is_tail }) => {
                let Value::Function(callee) = operands[0] else { panic!("{:?} is not a function", operands[0]) };
                let flags = CALL_HAS_EXPLICIT_TYPE | (convention as u64) << 1 | u64::from(is_tail);
                record(CALL, &[attributes.0.into(), flags, type_number(module.functions[callee].ty)], &[])
            }
            Operation::GetElementPtr(bounds) => record(GEP, &[bounds as u64, pointee(self.type_of(operands[0]))], &[]),
            Operation::Load(access) => record(LOAD, &[], &[ty, access.alignment.0.into(), access.is_volatile.into()]),
            Operation::Store(access) => record(STORE, &[], &[access.alignment.0.into(), access.is_volatile.into()]),
            Operation::Atomic(kind, order) => {
                record(ATOMIC, &[], &[kind as u64, NOT_VOLATILE, order as u64, ACROSS_THREADS])
            }
            Operation::CompareExchange(success, failure) => {
                record(COMPARE_EXCHANGE, &[], &[NOT_VOLATILE, success as u64, ACROSS_THREADS, failure as u64, NOT_WEAK])
            }
            Operation::Fence(order) => record(FENCE, &[], &[order as u64, ACROSS_THREADS]),
            Operation::Branch => record(BRANCH, &[], &[]),
            Operation::Return => record(RETURN, &[], &[]),
            Operation::Unreachable => UNREACHABLE,
            Operation::Alloca(alignment) => {
                let (count, flags) = (operands[0], u64::from(alignment.0) | ALLOCA_HAS_EXPLICIT_TYPE);
                fields.extend([pointee(instruction.ty), type_number(self.type_of(count)), self.absolute(count), flags]);
                ALLOCA
            }
            Operation::Switch => {
                fields.extend([type_number(self.type_of(operands[0])), self.relative(operands[0], own)]);
                fields.extend(operands[1..].iter().map(|&value| self.absolute(value)));
                SWITCH
            }
            Operation::Phi => {
                fields.push(ty);
                for &[value, block] in operands.as_chunks().0 {
                    fields.extend([encode_signed(i64::from(own) - self.absolute(value) as i64), self.absolute(block)]);
                }
                PHI
            }
        }
    }
}
