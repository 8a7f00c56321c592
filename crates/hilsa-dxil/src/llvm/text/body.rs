//! Prints a function's instructions. Arguments, blocks and results share one run of numbers.

use std::fmt::{self, Display, Formatter, from_fn};

use cranelift_entity::EntityRef;

use super::{Printer, list};
use crate::llvm::{
    Atomic, Attachment, Binary, Body, Cast, FastMath, Instruction, Location, Operation, Predicate, Type, Value,
};

struct BodyPrinter<'a> {
    printer: &'a Printer<'a>,
    body: &'a Body,
    parameters: &'a [Type],
    results: Vec<u32>,
    blocks: Vec<u32>,
}

fn ends_block(instruction: &Instruction) -> bool {
    matches!(instruction.operation, Operation::Branch | Operation::Switch | Operation::Return | Operation::Unreachable)
}

fn binary_name(kind: Binary, is_float: bool) -> &'static str {
    let (integer, float) = match kind {
        Binary::Add => ("add", "fadd"),
        Binary::Sub => ("sub", "fsub"),
        Binary::Mul => ("mul", "fmul"),
        Binary::SignedDiv => ("sdiv", "fdiv"),
        Binary::SignedRem => ("srem", "frem"),
        Binary::UnsignedDiv => return "udiv",
        Binary::UnsignedRem => return "urem",
        Binary::ShiftLeft => return "shl",
        Binary::LogicalShiftRight => return "lshr",
        Binary::ArithmeticShiftRight => return "ashr",
        Binary::And => return "and",
        Binary::Or => return "or",
        Binary::Xor => return "xor",
    };
    if is_float { float } else { integer }
}

/// The instruction and its condition.
fn comparison_name(predicate: Predicate) -> (&'static str, &'static str) {
    match predicate {
        Predicate::OrderedEqual => ("fcmp", "oeq"),
        Predicate::OrderedLess => ("fcmp", "olt"),
        Predicate::OrderedLessOrEqual => ("fcmp", "ole"),
        Predicate::UnorderedNotEqual => ("fcmp", "une"),
        Predicate::Equal => ("icmp", "eq"),
        Predicate::NotEqual => ("icmp", "ne"),
        Predicate::UnsignedLess => ("icmp", "ult"),
        Predicate::UnsignedLessOrEqual => ("icmp", "ule"),
        Predicate::SignedLess => ("icmp", "slt"),
        Predicate::SignedLessOrEqual => ("icmp", "sle"),
    }
}

fn cast_name(cast: Cast) -> &'static str {
    match cast {
        Cast::Truncate => "trunc",
        Cast::ZeroExtend => "zext",
        Cast::SignExtend => "sext",
        Cast::FloatToUnsigned => "fptoui",
        Cast::FloatToSigned => "fptosi",
        Cast::UnsignedToFloat => "uitofp",
        Cast::SignedToFloat => "sitofp",
        Cast::FloatTruncate => "fptrunc",
        Cast::FloatExtend => "fpext",
        Cast::Bits => "bitcast",
    }
}

fn atomic_name(atomic: Atomic) -> &'static str {
    match atomic {
        Atomic::Exchange => "xchg",
        Atomic::Add => "add",
        Atomic::And => "and",
        Atomic::Or => "or",
        Atomic::Xor => "xor",
        Atomic::SignedMax => "max",
        Atomic::SignedMin => "min",
        Atomic::UnsignedMax => "umax",
        Atomic::UnsignedMin => "umin",
    }
}

fn flags(fast: FastMath) -> &'static str {
    if fast == FastMath::On { " fast" } else { "" }
}

impl Printer<'_> {
    pub(super) fn body(&self, f: &mut Formatter, body: &Body, parameters: &[Type]) -> fmt::Result {
        let entry = parameters.len() as u32;
        let (mut results, mut blocks, mut next) = (Vec::new(), vec![entry], entry + 1);
        for instruction in &body.instructions {
            results.push(next);
            blocks.extend(ends_block(instruction).then_some(next));
            next += u32::from(instruction.ty != Type::VOID || ends_block(instruction));
        }
        let printer = BodyPrinter { printer: self, body, parameters, results, blocks };
        let mut attachments = body.attachments.clone();
        attachments.sort_by_key(|attachment| attachment.0);
        let mut attachments = attachments.into_iter().peekable();

        writeln!(f, " {{")?;
        for (index, instruction) in body.instructions.iter().enumerate() {
            let number = printer.results[index];
            if instruction.ty == Type::VOID {
                f.write_str("  ")?
            } else {
                write!(f, "  %{number} = ")?
            }
            printer.instruction(f, instruction)?;
            while let Some((_, kind, node)) = attachments.next_if(|attachment| attachment.0 as usize == index) {
                write!(f, ", !{} {}", Attachment::NAMES[kind as usize], self.metadata(node))?;
            }
            if let Some(&Location { line, column, scope }) = body.locations.get(index) {
                write!(f, ", !dbg !DILocation(line: {line}, column: {column}, scope: {})", self.metadata(scope))?;
            }
            writeln!(f)?;
            if ends_block(instruction) && index + 1 != body.instructions.len() {
                writeln!(f, "\n; <label>:{number}")?;
            }
        }
        f.write_str("}")
    }
}

impl BodyPrinter<'_> {
    fn value(&self, value: Value) -> impl Display {
        from_fn(move |f| match value {
            Value::Instruction(index) => write!(f, "%{}", self.results[index as usize]),
            Value::Argument(index) => write!(f, "%{index}"),
            Value::Block(label) => write!(f, "%{}", self.blocks[label.index()]),
            _ => self.printer.write_value(f, value),
        })
    }

    fn type_of(&self, value: Value) -> Type {
        self.body.type_of(self.printer.module, self.parameters, value)
    }

    fn typed(&self, values: &[Value]) -> impl Display {
        list(values.iter().map(move |&value| {
            from_fn(move |f| match value {
                Value::Block(_) => write!(f, "label {}", self.value(value)),
                _ => write!(f, "{} {}", self.printer.ty(self.type_of(value)), self.value(value)),
            })
        }))
    }

    fn instruction(&self, f: &mut Formatter, instruction: &Instruction) -> fmt::Result {
        let (printer, operands) = (self.printer, self.body.operands(instruction));
        let (ty, all) = (printer.ty(instruction.ty), self.typed(operands));
        let pair = from_fn(|f| write!(f, "{}, {}", self.typed(&operands[..1]), self.value(operands[1])));
        let pointee = |pointer| printer.ty(printer.module.pointee(pointer).0);
        match instruction.operation {
            Operation::Binary(kind, fast) => {
                let is_float = matches!(instruction.ty, Type::HALF | Type::FLOAT | Type::DOUBLE);
                write!(f, "{}{} {pair}", binary_name(kind, is_float), flags(fast))
            }
            Operation::Compare(predicate, fast) => {
                let (keyword, condition) = comparison_name(predicate);
                write!(f, "{keyword}{} {condition} {pair}", flags(fast))
            }
            Operation::Cast(cast) => write!(f, "{} {all} to {ty}", cast_name(cast)),
            Operation::Select => write!(f, "select {}, {}", self.typed(&operands[2..]), self.typed(&operands[..2])),
            Operation::ExtractValue(index) => write!(f, "extractvalue {all}, {index}"),
            Operation::ExtractElement => write!(f, "extractelement {all}"),
            Operation::InsertElement => write!(f, "insertelement {all}"),
            Operation::Phi => {
                let incoming = |pair: &[Value]| format!("[ {}, {} ]", self.value(pair[0]), self.value(pair[1]));
                write!(f, "phi {ty} {}", list(operands.chunks(2).map(incoming)))
            }
            Operation::Call => write!(f, "call {ty} {}({})", self.value(operands[0]), self.typed(&operands[1..])),
            Operation::Alloca { alignment } => write!(f, "alloca {}, align {alignment}", pointee(instruction.ty)),
            Operation::ElementPointer => {
                write!(f, "getelementptr inbounds {}, {all}", pointee(self.type_of(operands[0])))
            }
            Operation::Load { alignment } => write!(f, "load {ty}, {all}, align {alignment}"),
            Operation::Store { alignment } => {
                write!(f, "store {}, {}, align {alignment}", self.typed(&operands[1..]), self.typed(&operands[..1]))
            }
            Operation::Atomic(kind) => write!(f, "atomicrmw {} {all} seq_cst", atomic_name(kind)),
            Operation::CompareExchange => write!(f, "cmpxchg {all} seq_cst seq_cst"),
            Operation::Branch if operands.len() == 1 => write!(f, "br {all}"),
            Operation::Branch => write!(f, "br {}, {}", self.typed(&operands[2..]), self.typed(&operands[..2])),
            Operation::Switch => {
                writeln!(f, "switch {} [", self.typed(&operands[..2]))?;
                operands[2..].chunks(2).try_for_each(|case| writeln!(f, "    {}", self.typed(case)))?;
                f.write_str("  ]")
            }
            Operation::Return if operands.is_empty() => f.write_str("ret void"),
            Operation::Return => write!(f, "ret {all}"),
            Operation::Unreachable => f.write_str("unreachable"),
        }
    }
}
