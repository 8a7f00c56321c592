//! Functions, and the flat list of instructions that is a function's body.

use cranelift_entity::entity_impl;
use hilsa_base::config::Denormals;

use super::{Linkage, Metadata, Type, Value};

pub struct Function {
    pub name: String,
    pub ty: Type,
    pub(super) pointer: Type,
    pub attributes: Attributes,
    pub linkage: Linkage,
    /// A declaration has none.
    pub body: Option<Body>,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Attributes: u16 {
        const NO_UNWIND = 1;
        const READ_NONE = 1 << 1;
        const READ_ONLY = 1 << 2;
        const NO_DUPLICATE = 1 << 3;
        const NO_RETURN = 1 << 4;
        const NO_INLINE = 1 << 5;
        const PRESERVE_DENORMALS = 1 << 6;
        const FLUSH_DENORMALS = 1 << 7;
        const WAVES_INCLUDE_HELPER_LANES = 1 << 8;
    }
}

impl From<Denormals> for Attributes {
    fn from(denormals: Denormals) -> Attributes {
        match denormals {
            Denormals::Any => Attributes::empty(),
            Denormals::Preserve => Attributes::PRESERVE_DENORMALS,
            Denormals::FlushToZero => Attributes::FLUSH_DENORMALS,
        }
    }
}

/// A basic block, by its position among the blocks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Label(u32);
entity_impl!(Label, "label");

/// Each with its operands. The discriminants of the enums inside are the bitcode's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// `(a, b)`.
    Binary(Binary, FastMath),
    /// `(a, b)`.
    Compare(Predicate, FastMath),
    /// `(value)`.
    Cast(Cast),
    /// `(if true, if false, condition)`.
    Select,
    /// `(aggregate)`.
    ExtractValue(u8),
    /// `(vector, index)`.
    ExtractElement,
    /// `(vector, element, index)`.
    InsertElement,
    /// `(value, block)` for each predecessor.
    Phi,
    /// `(function, arguments…)`.
    Call,
    /// `(count)`.
    Alloca {
        alignment: u8,
    },
    /// `(pointer, indices…)`.
    ElementPointer,
    /// `(pointer)`.
    Load {
        alignment: u8,
    },
    /// `(pointer, value)`.
    Store {
        alignment: u8,
    },
    /// `(pointer, value)`.
    Atomic(Atomic),
    /// `(pointer, expected, value)`.
    CompareExchange,
    /// `(block)`, or `(if true, if false, condition)`.
    Branch,
    /// `(selector, default)`, then `(constant, block)` for each case.
    Switch,
    /// `()` or `(value)`.
    Return,
    Unreachable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FastMath {
    Off,
    On,
}

/// On floats, `Add`, `Sub`, `Mul`, `SignedDiv` and `SignedRem` are `fadd` and its kin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    UnsignedDiv,
    SignedDiv,
    UnsignedRem,
    SignedRem,
    ShiftLeft,
    LogicalShiftRight,
    ArithmeticShiftRight,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Predicate {
    OrderedEqual = 1,
    OrderedLess = 4,
    OrderedLessOrEqual = 5,
    UnorderedNotEqual = 14,
    Equal = 32,
    NotEqual = 33,
    UnsignedLess = 36,
    UnsignedLessOrEqual = 37,
    SignedLess = 40,
    SignedLessOrEqual = 41,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cast {
    Truncate,
    ZeroExtend,
    SignExtend,
    FloatToUnsigned,
    FloatToSigned,
    UnsignedToFloat,
    SignedToFloat,
    FloatTruncate,
    FloatExtend,
    Bits = 11,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    Exchange = 0,
    Add = 1,
    And = 3,
    Or = 5,
    Xor = 6,
    SignedMax = 7,
    SignedMin = 8,
    UnsignedMax = 9,
    UnsignedMin = 10,
}

/// The kinds of metadata that an instruction can carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attachment {
    Precise,
    FlowHints,
    Loop,
    NonUniform,
}

#[derive(Clone, Copy)]
pub struct Instruction {
    pub operation: Operation,
    /// Void where there is no result.
    pub ty: Type,
    first_operand: u32,
    operand_count: u32,
}

/// Instructions in order. Each terminator ends a block, and the next begins at once.
#[derive(Default)]
pub struct Body {
    pub(super) instructions: Vec<Instruction>,
    operands: Vec<Value>,
    pub(super) block_count: u32,

    pub(super) attachments: Vec<(u32, Attachment, Metadata)>,
}

impl Body {
    /// With room for so many instructions.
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
        self.instructions.push(Instruction { operation, ty, first_operand, operand_count });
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

    pub fn attach(&mut self, instruction: Value, kind: Attachment, node: Metadata) {
        self.attachments.push((position(instruction) as u32, kind, node));
    }

    pub fn operation(&self, instruction: Value) -> Operation {
        self.instructions[position(instruction)].operation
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
