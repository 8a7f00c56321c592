//! A function's body: a flat list of instructions.

use cranelift_entity::entity_impl;
use hilsa_base::Span;

use super::{Attachment, CallSite, FunctionId, Metadata, Module, Operation, Type, Value};

/// A basic block, by its position among the blocks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Label(u32);
entity_impl!(Label, "label");

#[derive(Clone, Copy, PartialEq)]
pub struct Instruction {
    pub operation: Operation,
    /// Void where there is no result.
    pub ty: Type,
    pub span: Span,
    first_operand: u32,
    operand_count: u32,
}

/// A `DILocation`. An instruction that has none has a null scope.
#[derive(Clone, Copy, Default)]
pub struct Location {
    pub line: u32,
    pub column: u32,
    pub scope: Metadata,
    pub inlined_at: Metadata,
}

/// Instructions in order. Each terminator ends a block, and the next instruction begins one.
#[derive(Default)]
pub struct Body {
    /// Given to each new instruction.
    pub span: Span,
    /// By the position of the instruction. Empty without debug information.
    pub locations: Vec<Location>,
    /// For the arguments, blocks and instructions that have names.
    pub names: Vec<(Value, String)>,
    /// Sorted by the position of the instruction that each is attached to.
    pub(super) attachments: Vec<(u32, Attachment, Metadata)>,
    pub(super) instructions: Vec<Instruction>,
    operands: Vec<Value>,
    pub(super) block_count: u32,
}

impl Body {
    /// With room for `count` instructions.
    pub fn with_capacity(count: usize) -> Body {
        Body { instructions: Vec::with_capacity(count), operands: Vec::with_capacity(4 * count), ..Body::default() }
    }

    /// Begins a block, at the start of the body or after a terminator.
    pub fn begin_block(&mut self) -> Label {
        self.block_count += 1;
        Label(self.block_count - 1)
    }

    pub fn push(&mut self, operation: Operation, ty: Type, operands: &[Value]) -> Value {
        let (first_operand, operand_count) = (self.operands.len() as u32, operands.len() as u32);
        self.operands.extend_from_slice(operands);
        self.instructions.push(Instruction { operation, ty, span: self.span, first_operand, operand_count });
        Value::Instruction(self.instructions.len() as u32 - 1)
    }

    /// Gives an instruction other operands, as a loop's phi needs once its last predecessor is known.
    pub fn set_operands(&mut self, instruction: Value, operands: &[Value]) {
        let instruction = &mut self.instructions[position(instruction)];
        (instruction.first_operand, instruction.operand_count) = (self.operands.len() as u32, operands.len() as u32);
        self.operands.extend_from_slice(operands);
    }

    pub fn set_operand(&mut self, instruction: Value, index: usize, operand: Value) {
        self.operands[self.instructions[position(instruction)].first_operand as usize + index] = operand;
    }

    /// Removes `instruction` if it is the latest and an unconditional branch, so that its block goes on.
    pub fn take_back_jump(&mut self, instruction: Value) -> bool {
        let is_latest = position(instruction) + 1 == self.instructions.len();
        self.instructions
            .pop_if(|last| is_latest && last.operation == Operation::Branch && last.operand_count == 1)
            .is_some()
    }

    /// Adds a call with no result, and no operands yet, before the instruction at each of the sorted `positions`. Gives
    /// what each value of the body has become. The instructions must have their locations.
    pub fn insert_calls<'p>(&mut self, positions: &'p [u32]) -> impl Fn(Value) -> Value + use<'p> {
        let moved = |old: u32| old + positions.partition_point(|&position| position <= old) as u32;
        let renumber =
            move |value| if let Value::Instruction(old) = value { Value::Instruction(moved(old)) } else { value };
        let operation = Operation::Call(CallSite::default());
        let call = Instruction { operation, ty: Type::VOID, span: Span::NONE, first_operand: 0, operand_count: 0 };
        let located = std::mem::take(&mut self.instructions).into_iter().zip(std::mem::take(&mut self.locations));
        for (old, (instruction, location)) in (0..).zip(located) {
            self.instructions.resize(moved(old) as usize, call);
            self.instructions.push(instruction);
            self.locations.resize(self.instructions.len(), location);
        }
        self.operands.iter_mut().for_each(|operand| *operand = renumber(*operand));
        self.attachments.iter_mut().for_each(|(position, ..)| *position = moved(*position));
        self.names.iter_mut().for_each(|(value, _)| *value = renumber(*value));
        renumber
    }

    pub fn attach(&mut self, instruction: Value, kind: Attachment, node: Metadata) {
        let position = position(instruction) as u32;
        self.attachments.insert(self.attachments.partition_point(|other| other.0 <= position), (position, kind, node));
    }

    pub fn attachments(&self, position: u32) -> impl Iterator<Item = (Attachment, Metadata)> {
        let from_here = &self.attachments[self.attachments.partition_point(|other| other.0 < position)..];
        from_here.iter().take_while(move |it| it.0 == position).map(|&(_, kind, node)| (kind, node))
    }

    pub fn location(&self, position: u32) -> Option<Location> {
        self.locations.get(position as usize).copied().filter(|location| location.scope != Metadata::NULL)
    }

    pub fn metadata_arguments(&self, instruction: &Instruction) -> impl Iterator<Item = Metadata> {
        let operands = self.operands(instruction).iter();
        operands.filter_map(|&operand| if let Value::Metadata(node) = operand { Some(node) } else { None })
    }

    pub fn definition(&self, value: Value) -> Option<&Instruction> {
        if let Value::Instruction(position) = value { self.instructions.get(position as usize) } else { None }
    }

    /// The function of each call.
    pub fn callees(&self) -> impl Iterator<Item = FunctionId> {
        self.instructions.iter().filter_map(|instruction| self.callee(instruction))
    }

    pub fn callee(&self, instruction: &Instruction) -> Option<FunctionId> {
        let Operation::Call(_) = instruction.operation else { return None };
        if let Value::Function(callee) = self.operands(instruction)[0] { Some(callee) } else { None }
    }

    pub fn operation(&self, instruction: Value) -> Operation {
        self.instructions[position(instruction)].operation
    }

    /// The type of any value, given the function's parameters.
    pub fn type_of(&self, module: &Module, parameters: &[Type], value: Value) -> Type {
        match value {
            Value::Instruction(index) => self.instructions[index as usize].ty,
            Value::Argument(index) => parameters[index as usize],
            _ => module.type_of(value),
        }
    }

    pub fn has_same_code(&self, other: &Body) -> bool {
        self.instructions == other.instructions && self.operands == other.operands
    }

    pub fn instructions(&self) -> &[Instruction] {
        &self.instructions
    }

    pub fn operands(&self, instruction: &Instruction) -> &[Value] {
        &self.operands[instruction.first_operand as usize..][..instruction.operand_count as usize]
    }
}

fn position(instruction: Value) -> usize {
    let Value::Instruction(position) = instruction else { panic!("{instruction:?} is not an instruction") };
    position as usize
}
