//! Reads Microsoft's disassembly. An instruction's types are dropped, bar the width of each operand.

use std::collections::HashMap;

use super::{MOST_LANES, Value};
use crate::Checked;
use crate::interpreter::Lane;

#[derive(Clone, Copy)]
pub enum Operand {
    /// A value or a block, by its number.
    Local(usize),
    Constant(Lane),
    Vector(Value),
}

impl Operand {
    fn constant(self) -> Lane {
        if let Operand::Constant(lane) = self { lane } else { None }
    }
}

#[derive(Default)]
pub struct Instruction<'t> {
    pub text: &'t str,
    pub result: usize,
    /// The opcode, and then any flags, predicate or kind of update.
    pub words: Vec<&'t str>,
    /// Each with its bits.
    pub operands: Vec<(Operand, u32)>,
    /// Of the last scalar type named.
    pub bits: u32,
    /// Of the last array type named, or one.
    pub length: usize,
    /// The lanes of the last vector type named, or one.
    pub width: usize,
}

#[derive(Default)]
pub struct Listing<'t> {
    pub code: Vec<Instruction<'t>>,
    /// Where each block starts in the code.
    pub blocks: HashMap<usize, usize>,
    /// The scalars of each global.
    pub globals: Vec<Vec<Lane>>,
    names: HashMap<&'t str, usize>,
    /// By register, the bytes in an element of each typed or structured buffer.
    pub strides: HashMap<u32, u64>,
    pub threads: usize,
}

/// A pointer holds the number of its variable above this many bits of index.
pub const INDEX_BITS: u32 = 32;
const TYPED_BUFFER: &str = "i32 10";
const STRUCTURED_BUFFER: &str = "i32 12";

impl<'t> Listing<'t> {
    pub fn read(text: &'t str) -> Checked<Listing<'t>> {
        let counts = text.rsplit_once("i32 4, !").ok_or("the shader has no thread counts")?.1;
        let counts = format!("\n!{} = !{{i32 ", counts.split([',', '}']).next().unwrap_or(counts));
        let counts = text.split_once(&counts).ok_or("the thread counts are missing")?.1;
        let mut listing =
            Listing { threads: counts.split(',').next().unwrap_or(counts).parse()?, ..Listing::default() };
        for line in text.lines() {
            if let Some(label) = line.strip_prefix("; <label>:") {
                listing.blocks.insert(label.split(' ').next().unwrap_or(label).parse()?, listing.code.len());
            } else if let Some((name, rest)) = line.split_once(" = ").filter(|_| line.starts_with('@')) {
                let Instruction { operands, length, width, .. } = listing.instruction(rest)?;
                listing.names.insert(name, listing.globals.len());
                listing.globals.push(operands.iter().cycle().take(length * width).map(|it| it.0.constant()).collect());
            } else if line.starts_with("    ") {
                let case = listing.instruction(line)?;
                listing.code.last_mut().ok_or("a case has no switch")?.operands.extend(case.operands);
            } else if line.starts_with("  ") && line != "  ]" && !line.contains("@llvm.dbg.") {
                let (result, rest) = line.split_once(" = ").unwrap_or(("  %0", line));
                listing.code.push(Instruction {
                    text: line,
                    result: result[3..].parse()?,
                    ..listing.instruction(rest)?
                });
            } else if let Some((_, fields)) = line.split_once("\", ").filter(|_| line.contains("* undef, !\"")) {
                listing.resource(text, fields)?;
            }
        }
        Ok(listing)
    }

    /// `fields` are those of its metadata that follow its name.
    fn resource(&mut self, text: &str, fields: &str) -> Checked {
        let fields: Vec<_> = fields.trim_end_matches('}').split(", ").collect();
        let stride = match fields[..] {
            [_, _, _, TYPED_BUFFER, _, _, ..] => 16,
            [_, _, _, STRUCTURED_BUFFER, _, .., tags] => {
                let rest = text.split_once(&format!("\n{tags} = !{{i32 1, i32 ")).ok_or("a buffer has no stride")?.1;
                rest.split([',', '}']).next().unwrap_or(rest).parse()?
            }
            _ => return Ok(()),
        };
        self.strides.insert(fields[1].trim_start_matches("i32 ").parse()?, stride);
        Ok(())
    }

    fn instruction(&self, text: &'t str) -> Checked<Instruction<'t>> {
        let text = text.split([';', '!']).next().unwrap_or(text);
        let text = text
            .split_inclusive('>')
            .flat_map(|part| [part.trim_end_matches('>'), if part.ends_with('>') { ">" } else { "" }]);
        let mut tokens = text
            .flat_map(|part| part.split([' ', ',', '(', ')', '[', ']', '{', '}', '*']))
            .filter(|token| !token.is_empty())
            .peekable();
        let mut read = Instruction { bits: 32, length: 1, width: 1, ..Instruction::default() };
        let (mut is_float, mut address, mut vector) = (false, None, None);
        while let Some(mut token) = tokens.next() {
            if let Some(inside) = token.strip_prefix('<') {
                if tokens.next_if_eq(&"x").is_some() {
                    read.width = inside.parse()?;
                    continue;
                }
                (token, vector) = (inside, Some(read.operands.len()));
            }
            let operand = match token {
                ">" => {
                    let Some(start) = vector.take() else { continue };
                    let mut lanes = read.operands.drain(start..).map(|operand| operand.0.constant());
                    Operand::Vector(std::array::from_fn(|_| lanes.next().flatten()))
                }
                _ if token.starts_with("%dx.types.ResRet.v") => {
                    read.width = token.split(char::is_alphabetic).rev().nth(1).unwrap_or(token).parse()?;
                    continue;
                }
                _ if token.starts_with("%dx.") || token.starts_with("@dx.op.") => continue,
                "addrspace" | "align" if tokens.next().is_some() => continue,
                "i1" | "i8" | "i32" | "i64" | "float" => {
                    (is_float, read.bits) = (token == "float", token[1..].parse().unwrap_or(32));
                    continue;
                }
                _ if tokens.next_if_eq(&"x").is_some() => {
                    read.length = token.parse()?;
                    continue;
                }
                "getelementptr" if !read.words.is_empty() => {
                    address = Some(read.operands.len());
                    continue;
                }
                "undef" => Operand::Constant(None),
                "true" | "false" | "zeroinitializer" => Operand::Constant(Some((token == "true").into())),
                _ if token.starts_with('%') => Operand::Local(token[1..].parse()?),
                _ if token.starts_with('@') => Operand::Constant(Some((self.names[token] as u64) << INDEX_BITS)),
                _ if token.starts_with(char::is_lowercase) => {
                    read.words.push(token);
                    continue;
                }
                _ if is_float => Operand::Constant(Some((float(token)? as f32).to_bits().into())),
                _ => Operand::Constant(Some(token.parse::<i64>()? as u64 & u64::MAX >> (64 - read.bits))),
            };
            read.operands.push((operand, read.bits));
            // A constant address is a global, a zero and an index.
            if let Some(start) = address
                && let [(Operand::Constant(Some(global)), _), _, (Operand::Constant(Some(index)), _)] =
                    read.operands[start..]
            {
                read.operands.truncate(start);
                read.operands.push((Operand::Constant(Some(global + index * read.width as u64)), 64));
                address = None;
            }
        }
        if read.width > MOST_LANES { Err(format!("a vector has over {MOST_LANES} lanes").into()) } else { Ok(read) }
    }
}

fn float(text: &str) -> Checked<f64> {
    Ok(match text.strip_prefix("0x") {
        Some(digits) => f64::from_bits(u64::from_str_radix(digits, 16)?),
        None => text.parse()?,
    })
}
