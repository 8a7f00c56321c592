//! A module as assembly text, in the syntax that `spirv-as` reads.

mod grammar;

use std::fmt::Write;

use hilsa_ir::Scalar;
use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{GlslStd450Op, Op};

use self::grammar::{Operand, Shape};
use crate::words::{Id, take_text};

const HEADER_WORDS: usize = 5;
/// The column before which results are written.
const INDENT: usize = 15;
/// A name is made of its type's, and is written at each use.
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
    /// For each numeric type, and each value of one.
    scalars: FxHashMap<Id, Scalar>,
    glsl_set: Option<Id>,
}

impl Lister {
    fn learn(&mut self, opcode: u32, operands: &[u32]) {
        let Some(op) = Op::from_u32(opcode) else { return };
        if let (Shape::Value, &[ty, id, ..]) = (grammar::of(op).0, operands)
            && let Some(&scalar) = self.scalars.get(&ty)
        {
            self.scalars.insert(id, scalar);
        }
        let name_of = |id: Id| self.names.get(&id).cloned().unwrap_or_else(|| id.to_string());
        let (id, name) = match (op, operands) {
            (Op::ExtInstImport, &[id, ref text @ ..]) if take_text(&mut &text[..]) == "GLSL.std.450" => {
                self.glsl_set = Some(id);
                (id, "glsl".to_owned())
            }
            (Op::Name, &[id, ref text @ ..]) => (id, take_text(&mut &text[..])),
            (Op::Decorate, &[id, kind, number]) if kind == spirv::Decoration::BuiltIn as u32 => {
                (id, spirv::BuiltIn::from_u32(number).map(|built_in| format!("{built_in:?}")).unwrap_or_default())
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
            number if !number.is_finite() => beyond_finite(scalar, bits),
            number if scalar == Scalar::F32 => format!("{:?}", number as f32),
            number => format!("{number:?}"),
        }
    }

    fn line(&self, text: &mut String, opcode: u32, mut words: &[u32]) {
        let Some(op) = Op::from_u32(opcode) else {
            let raw: String = words.iter().map(|word| format!(" !{word}")).collect();
            let _ = writeln!(text, "{:INDENT$}!{}{raw}", "", (words.len() as u32 + 1) << 16 | opcode);
            return;
        };
        let (shape, pattern) = grammar::of(op);
        let ty = if shape == Shape::Value { words.split_off_first().copied() } else { None };
        let result = if shape == Shape::Statement { None } else { words.split_off_first().copied() };
        let mut parts: Vec<String> = ty.map(|ty| self.id(ty)).into_iter().collect();
        let first = words.first().copied().unwrap_or(0);
        let repeated = &pattern[pattern.len() - if matches!(op, Op::Switch) { 2 } else { 1 }..];
        for &operand in pattern.iter().chain(repeated.iter().cycle()) {
            if words.is_empty() {
                break;
            }
            parts.push(self.operand(operand, ty.filter(|_| op != Op::ExtInst).unwrap_or(first), &mut words));
        }
        let result = result.map(|result| format!("{} = ", self.id(result))).unwrap_or_default();
        let _ = write!(text, "{result:>INDENT$}Op{}", grammar::oldest_name(format!("{op:?}")));
        parts.iter().for_each(|part| text.extend([" ", part]));
        text.push('\n');
    }

    /// Takes an operand from the front of `words`. `subject` is the id that says how a number is read.
    fn operand(&self, operand: Operand, subject: Id, words: &mut &[u32]) -> String {
        match operand {
            Operand::Text => format!("\"{}\"", take_text(words).replace('\\', "\\\\").replace('"', "\\\"")),
            Operand::Number => self.number(subject, words),
            _ => {
                let word = words.split_off_first().copied().unwrap_or(0);
                match operand {
                    Operand::Id => self.id(word),
                    Operand::Named(name) => name(word).map_or_else(|| format!("!{word}"), grammar::oldest_name),
                    Operand::Raw => format!("!{word}"),
                    Operand::Extended => {
                        match GlslStd450Op::from_u32(word).filter(|_| self.glsl_set == Some(subject)) {
                            Some(op) => format!("{op:?}"),
                            None => word.to_string(),
                        }
                    }
                    Operand::Decoration => {
                        let (name, arguments) = grammar::decoration(word);
                        let given = arguments
                            .iter()
                            .map_while(|&next| (!words.is_empty()).then(|| self.operand(next, 0, words)));
                        [name].into_iter().chain(given).collect::<Vec<_>>().join(" ")
                    }
                    _ => word.to_string(),
                }
            }
        }
    }
}

/// An infinity or NaN, which the assembler reads as a hexadecimal float with an exponent one past the greatest.
fn beyond_finite(scalar: Scalar, bits: u64) -> String {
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
