//! A module as assembly text, in the syntax that `spirv-as` reads.
//!
//! A word that the grammar does not explain is written as `!N`, which the assembler takes as it is. See
//! <https://github.com/KhronosGroup/SPIRV-Tools/blob/main/docs/syntax.md>.

use std::fmt::Write;

use hilsa_ir::Scalar;
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;

use crate::grammar::{Kind, Operand, Quantifier};
use crate::words::{DEBUG_SET, GLSL_SET, Id, take_text};

const HEADER_WORDS: usize = 5;
/// The column before which results are written.
const INDENT: usize = 15;
/// Names are cut to this length, since one may contain others and is repeated at each use.
const LONGEST_NAME: usize = 128;

/// Lists a module, unless its words do not divide into a header and instructions.
pub fn listing(module: &[u8]) -> Option<String> {
    let words: Vec<u32> = module.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let (header, code) = words.split_at_checked(HEADER_WORDS).filter(|_| words[0] == spirv::MAGIC_NUMBER)?;
    let instructions = instructions(code)?;
    let mut lister = Lister::default();
    instructions.iter().for_each(|&(opcode, operands)| lister.learn(opcode, operands));
    let (version, generator, bound) = (header[1] >> 8 & 0xff, header[2], header[3]);
    let mut text =
        format!("; SPIR-V\n; Version: 1.{version}\n; Generator: {generator:#x}\n; Bound: {bound}\n; Schema: 0\n");
    instructions.iter().for_each(|&(opcode, operands)| lister.line(&mut text, opcode, operands));
    Some(text)
}

fn instructions(mut code: &[u32]) -> Option<Vec<(u32, &[u32])>> {
    let mut instructions = Vec::new();
    while let Some(&first) = code.first() {
        instructions.push((first & 0xffff, code.split_off(..(first >> 16) as usize)?.get(1..)?));
    }
    Some(instructions)
}

#[derive(Default)]
struct Lister {
    names: FxHashMap<Id, String>,
    taken: FxHashSet<String>,
    /// The scalar of each numeric type, and of each value of such a type.
    scalars: FxHashMap<Id, Scalar>,
    /// The imported sets whose instructions have names.
    sets: FxHashMap<Id, Kind>,
}

impl Lister {
    /// Notes the name and the scalar type that an instruction gives to an id.
    fn learn(&mut self, opcode: u32, operands: &[u32]) {
        let Some(op) = Op::from_u32(opcode) else { return };
        if let &[ty, id, ..] = operands
            && Kind::Opcode.entry(opcode).is_some_and(|entry| entry.has_result_type())
            && let Some(&scalar) = self.scalars.get(&ty)
        {
            self.scalars.insert(id, scalar);
        }
        let name_of = |id: Id| self.names.get(&id).cloned().unwrap_or_else(|| id.to_string());
        let (id, name) = match (op, operands) {
            (Op::ExtInstImport, &[id, ref text @ ..]) => {
                let (kind, name) = match take_text(&mut &text[..]).as_str() {
                    GLSL_SET => (Kind::GlslOpcode, "glsl"),
                    DEBUG_SET => (Kind::DebugOpcode, "debug"),
                    _ => return,
                };
                self.sets.insert(id, kind);
                (id, name.to_owned())
            }
            (Op::Name, &[id, ref text @ ..]) => (id, take_text(&mut &text[..])),
            (Op::Decorate, &[id, kind, number]) if kind == spirv::Decoration::BuiltIn as u32 => {
                (id, Kind::BuiltIn.name(number).to_owned())
            }
            (Op::TypeVoid, &[id]) => (id, "void".to_owned()),
            (Op::TypeBool, &[id]) => (id, "bool".to_owned()),
            (Op::TypeInt | Op::TypeFloat, &[id, bits, ref sign @ ..]) => {
                let is_it = |scalar: &Scalar| {
                    scalar.bits() == bits
                        && scalar.is_float() == (op == Op::TypeFloat)
                        && scalar.is_signed() == (sign == [1])
                };
                let Some(scalar) = Scalar::ALL.into_iter().find(is_it) else { return };
                self.scalars.insert(id, scalar);
                (id, scalar.name().to_owned())
            }
            (Op::TypeVector, &[id, lane, count]) => (id, format!("v{count}{}", name_of(lane))),
            (Op::TypeMatrix, &[id, column, count]) => (id, format!("mat{count}{}", name_of(column))),
            (Op::ConstantTrue, &[_, id]) => (id, "true".to_owned()),
            (Op::ConstantFalse, &[_, id]) => (id, "false".to_owned()),
            (Op::Constant, &[ty, id, ref words @ ..]) => {
                (id, format!("{}_{}", name_of(ty), self.number(ty, &mut &words[..]).replace('-', "n")))
            }
            _ => return,
        };
        self.name(id, &name);
    }

    fn name(&mut self, id: Id, name: &str) {
        if name.is_empty() || self.names.contains_key(&id) {
            return;
        }
        let letters = name.chars().take(LONGEST_NAME);
        let mut name: String =
            letters.map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' }).collect();
        while name.starts_with(|first: char| first.is_ascii_digit()) || !self.taken.insert(name.clone()) {
            name = format!("_{name}_{id}");
        }
        self.names.insert(id, name);
    }

    fn id(&self, id: Id) -> String {
        self.names.get(&id).map_or_else(|| format!("%{id}"), |name| format!("%{name}"))
    }

    /// Takes a number from the front of `words`. `like` is its type, or a value of that type.
    fn number(&self, like: Id, words: &mut &[u32]) -> String {
        let scalar = self.scalars.get(&like).copied().unwrap_or(Scalar::U32);
        let own = words.split_off(..scalar.bytes().div_ceil(4) as usize).unwrap_or_else(|| std::mem::take(words));
        let bits = own.iter().rev().fold(0, |bits, &word| bits << 32 | u64::from(word)) & scalar.mask();
        match scalar.decode(bits) {
            _ if !scalar.is_float() => scalar.extend(bits).to_string(),
            number if !number.is_finite() => non_finite(scalar, bits),
            number if scalar == Scalar::F32 => format!("{:?}", number as f32),
            number => format!("{number:?}"),
        }
    }

    fn line(&self, text: &mut String, opcode: u32, words: &[u32]) {
        let mut line = Line { lister: self, words, subject: 0, result: String::new(), text: String::new() };
        match Kind::Opcode.entry(opcode) {
            Some(entry) => {
                line.text = oldest_name(entry.name());
                line.operands(entry.operands());
            }
            None => line.text = format!("!{}", (words.len() as u32 + 1) << 16 | opcode),
        }
        // Inline SPIR-V may name a decoration or mode that the grammar lacks, whose operands the opcode describes.
        while let Some(&word) = line.words.first() {
            match Op::from_u32(opcode) {
                Some(Op::Decorate | Op::ExecutionMode) => line.operand(Kind::LiteralInteger),
                Some(Op::DecorateId | Op::ExecutionModeId) => line.operand(Kind::IdRef),
                Some(Op::DecorateString) => line.operand(Kind::LiteralString),
                _ => line.push_word(format!("!{word}")),
            }
        }
        let _ = writeln!(text, "{:>INDENT$}{}", line.result, line.text);
    }
}

/// An instruction that is being listed.
struct Line<'a> {
    lister: &'a Lister,
    /// The words that are still to be listed.
    words: &'a [u32],
    /// The id that says how to read a later literal: a constant's type, a switch's selector or an instruction set.
    subject: Id,
    result: String,
    text: String,
}

impl Line<'_> {
    fn operands(&mut self, operands: &[Operand]) {
        for &Operand(kind, quantifier) in operands {
            self.operand(kind);
            while quantifier == Quantifier::ZeroOrMore && !self.words.is_empty() {
                self.operand(kind);
            }
        }
    }

    fn operand(&mut self, kind: Kind) {
        let (lister, Some(&word)) = (self.lister, self.words.first()) else { return };
        match kind {
            Kind::IdResult => (self.result, self.words) = (format!("{} = ", lister.id(word)), &self.words[1..]),
            Kind::IdResultType | Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics => {
                if self.subject == 0 || lister.sets.contains_key(&word) {
                    self.subject = word;
                }
                self.push_word(lister.id(word));
            }
            Kind::LiteralExtInstInteger if let Some(&set) = lister.sets.get(&self.subject) => self.enumerant(set, word),
            Kind::LiteralInteger | Kind::LiteralExtInstInteger => self.push_word(word.to_string()),
            Kind::LiteralContextDependentNumber => {
                self.text += &format!(" {}", lister.number(self.subject, &mut self.words))
            }
            Kind::LiteralString => {
                self.text += &format!(" \"{}\"", take_text(&mut self.words).replace('\\', "\\\\").replace('"', "\\\""));
            }
            Kind::PairLiteralIntegerIdRef => self.pair(Kind::LiteralContextDependentNumber, Kind::IdRef),
            Kind::PairIdRefLiteralInteger => self.pair(Kind::IdRef, Kind::LiteralInteger),
            Kind::PairIdRefIdRef => self.pair(Kind::IdRef, Kind::IdRef),
            _ => self.enumerant(kind, word),
        }
    }

    fn pair(&mut self, first: Kind, second: Kind) {
        self.operand(first);
        self.operand(second);
    }

    /// Lists an enumerant or a mask, and the operands that it brings.
    fn enumerant(&mut self, kind: Kind, word: u32) {
        let bits = (0..u32::BITS).map(|bit| word & 1 << bit).filter(|&bit| bit != 0);
        let numbers = if kind.is_mask() && word != 0 { bits.collect() } else { vec![word] };
        let Some(entries) = numbers.into_iter().map(|number| kind.entry(number)).collect::<Option<Vec<_>>>() else {
            return self.push_word(format!("!{word}"));
        };
        self.push_word(entries.iter().map(|entry| oldest_name(entry.name())).collect::<Vec<_>>().join("|"));
        entries.iter().for_each(|entry| self.operands(entry.operands()));
    }

    /// Lists the next word as `text`.
    fn push_word(&mut self, text: String) {
        self.words = &self.words[1..];
        self.text.extend([" ", &text]);
    }
}

/// What began as NVIDIA's extension keeps that name, since older assemblers know no other.
fn oldest_name(name: &str) -> String {
    let was_nvidias = name.contains("DerivativeGroup") || name.contains("Partition");
    if was_nvidias { name.replace("KHR", "NV").replace("EXT", "NV") } else { name.to_owned() }
}

/// An infinity or NaN, which the assembler reads as a hexadecimal float with an exponent one past the greatest.
fn non_finite(scalar: Scalar, bits: u64) -> String {
    let (fraction_bits, exponent): (u32, u32) = match scalar {
        Scalar::F16 => (10, 16),
        Scalar::F64 => (52, 1024),
        _ => (23, 128),
    };
    let sign = if bits >> (scalar.bits() - 1) == 1 { "-" } else { "" };
    let digits = fraction_bits.div_ceil(4);
    let fraction = (bits & ((1 << fraction_bits) - 1)) << (4 * digits - fraction_bits);
    format!("{sign}0x1.{fraction:0width$x}p+{exponent}", width = digits as usize)
}
