//! Functions, and the flat list of instructions that is a function's body.

use cranelift_entity::entity_impl;
use hilsa_base::Span;
use hilsa_base::config::Denormals;

use super::{Linkage, Metadata, Module, Type, Value};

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

#[derive(Clone, Copy)]
pub(super) enum Attribute {
    /// Its number in bitcode.
    Known(u64),
    /// A key, and a value or nothing.
    Text(&'static str, &'static str),
}

const ATTRIBUTES: [(Attributes, Attribute); 9] = [
    (Attributes::NO_DUPLICATE, Attribute::Known(12)),
    (Attributes::NO_INLINE, Attribute::Known(14)),
    (Attributes::NO_RETURN, Attribute::Known(17)),
    (Attributes::NO_UNWIND, Attribute::Known(18)),
    (Attributes::READ_NONE, Attribute::Known(20)),
    (Attributes::READ_ONLY, Attribute::Known(21)),
    (Attributes::PRESERVE_DENORMALS, Attribute::Text("fp32-denorm-mode", "preserve")),
    (Attributes::FLUSH_DENORMALS, Attribute::Text("fp32-denorm-mode", "ftz")),
    (Attributes::WAVES_INCLUDE_HELPER_LANES, Attribute::Text("waveops-include-helper-lanes", "")),
];

impl Attributes {
    pub(super) fn each(self) -> impl Iterator<Item = Attribute> {
        ATTRIBUTES.iter().filter(move |row| self.contains(row.0)).map(|row| row.1)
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
    Precise = 14,
    FlowHints,
    Loop,
    NonUniform,
}

impl Attachment {
    /// In the order of the kinds, after those whose numbers LLVM fixes.
    pub(super) const NAMES: [&str; 18] = [
        "dbg",
        "tbaa",
        "prof",
        "fpmath",
        "range",
        "tbaa.struct",
        "invariant.load",
        "alias.scope",
        "noalias",
        "nontemporal",
        "llvm.mem.parallel_loop_access",
        "nonnull",
        "dereferenceable",
        "dereferenceable_or_null",
        "dx.precise",
        "dx.controlflow.hints",
        "llvm.loop",
        "dx.nonuniform",
    ];
}

#[derive(Clone, Copy, PartialEq)]
pub struct Instruction {
    pub operation: Operation,
    /// Void where there is no result.
    pub ty: Type,
    pub span: Span,
    first_operand: u32,
    operand_count: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Location {
    pub line: u32,
    pub column: u32,
    pub scope: Metadata,
}

/// Instructions in order. Each terminator ends a block, and the next begins at once.
#[derive(Default)]
pub struct Body {
    /// Given to each new instruction.
    pub span: Span,
    /// Where each instruction comes from. Empty without debug information.
    pub locations: Vec<Location>,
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

    pub fn attach(&mut self, instruction: Value, kind: Attachment, node: Metadata) {
        self.attachments.push((position(instruction) as u32, kind, node));
    }

    pub fn operation(&self, instruction: Value) -> Operation {
        self.instructions[position(instruction)].operation
    }

    /// The type of any value but a block, given the function's parameters.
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
