//! Reads a bitstream into blocks of records.
//!
//! The `llvm-bitcode` crate cannot do this: it refuses the zero-width fields that DXC writes, and allocates whatever
//! a damaged length asks for.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::llvm::bitcode::abbreviation::*;
use crate::llvm::bitcode::{MAGIC, block};

/// How deep blocks nest: the module, a function in it, and that function's constants. Deeper ones are skipped.
const MAX_DEPTH: u32 = 3;

#[derive(Default)]
pub struct Block {
    pub id: u32,
    /// The code of each record, and where its fields lie.
    records: Vec<(u32, Range<u32>)>,
    fields: Vec<u64>,
    pub blocks: Vec<Block>,
}

impl Block {
    /// The code and the fields of each record.
    pub fn records(&self) -> impl Iterator<Item = (u32, &[u64])> {
        self.records.iter().map(|(code, range)| (*code, &self.fields[range.start as usize..range.end as usize]))
    }

    /// The records of all the inner blocks of one kind.
    pub fn inner(&self, id: u32) -> impl Iterator<Item = (u32, &[u64])> {
        self.blocks.iter().filter(move |inner| inner.id == id).flat_map(Block::records)
    }
}

/// Gives the module's block, without the blocks of the kinds in `skipped`.
pub fn read_module(bitcode: &[u8], skipped: &[u32]) -> Option<Block> {
    let mut bits = Bits { bytes: bitcode.strip_prefix(MAGIC)?, position: 0 };
    let is_module = bits.fixed(2) == ENTER_BLOCK.into() && bits.variable(8) == block::MODULE.into();
    let allowance = u32::try_from(bitcode.len().saturating_mul(16)).unwrap_or(u32::MAX);
    is_module.then(|| Reader { bits, skipped, allowance, shared: FxHashMap::default() }.block(block::MODULE, 1))?
}

/// One operand of an abbreviation.
#[derive(Clone, Copy)]
enum Field {
    Literal(u64),
    Fixed(u8),
    Variable(u8),
    /// Its elements are encoded as the next field says.
    Array,
    Char6,
}

/// A place in the stream. Past the end there are zeros, so that only a whole record needs to be checked.
#[derive(Clone, Copy)]
struct Bits<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl Bits<'_> {
    #[inline(always)]
    fn fixed(&mut self, width: u8) -> u64 {
        #[cold]
        fn padded(bytes: &[u8], start: usize) -> u64 {
            bytes.iter().skip(start).rfold(0, |bits, &byte| bits << 8 | u64::from(byte))
        }
        let (start, shift) = (self.position / 8, self.position % 8);
        let word = self.bytes.get(start..start + 8).and_then(<[u8]>::first_chunk);
        self.position += usize::from(width);
        word.map_or_else(|| padded(self.bytes, start), |&word| u64::from_le_bytes(word)) >> shift & ((1 << width) - 1)
    }

    /// Chunks whose highest bit says that another follows. The width is not zero.
    #[inline(always)]
    fn variable(&mut self, width: u8) -> u64 {
        let (goes_on, mut chunk) = (1 << (width - 1), self.fixed(width));
        let (mut value, mut shift) = (chunk & !goes_on, 0u32);
        while chunk & goes_on != 0 {
            (chunk, shift) = (self.fixed(width), shift.saturating_add(u32::from(width - 1)));
            value |= (chunk & !goes_on).unbounded_shl(shift);
        }
        value
    }

    /// LLVM's fields are at most 32 bits wide.
    fn width(&mut self, encoded_width: u8) -> Option<u8> {
        u8::try_from(self.variable(encoded_width)).ok().filter(|&width| width <= 32)
    }

    #[inline(always)]
    fn field(&mut self, field: Field) -> Option<u64> {
        const LETTERS: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
        Some(match field {
            Field::Literal(value) => value,
            Field::Fixed(width) => self.fixed(width),
            Field::Variable(width) => self.variable(width),
            Field::Char6 => LETTERS[self.fixed(6) as usize].into(),
            Field::Array => return None,
        })
    }

    fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    fn left(&self) -> Option<usize> {
        (self.bytes.len() * 8).checked_sub(self.position)
    }

    /// The width of a block's abbreviation ids, and its length in bits.
    fn header(&mut self) -> Option<(u8, usize)> {
        let width = self.width(4)?;
        self.align();
        let length = usize::try_from(self.fixed(32) * 32).ok()?;
        (length <= self.left()?).then_some((width, length))
    }

    fn abbreviation(&mut self) -> Option<Vec<Field>> {
        let count = self.variable(5);
        let field = |_| match self.fixed(1) {
            1 => Some(Field::Literal(self.variable(8))),
            _ => match self.fixed(3) {
                1 => self.width(5).map(Field::Fixed),
                2 => self.width(5).filter(|&width| width > 0).map(Field::Variable),
                3 => Some(Field::Array),
                4 => Some(Field::Char6),
                _ => None,
            },
        };
        (0..count).map(field).collect()
    }
}

struct Reader<'a> {
    bits: Bits<'a>,
    skipped: &'a [u32],
    /// How many more fields may be read. Fields of zero width could otherwise fill the memory.
    allowance: u32,
    /// The abbreviations that every block of a kind starts with.
    shared: FxHashMap<u64, Vec<Vec<Field>>>,
}

impl Reader<'_> {
    fn spend(&mut self, fields: u64) -> Option<()> {
        self.allowance = self.allowance.checked_sub(fields.try_into().ok()?)?;
        Some(())
    }

    fn block(&mut self, id: u32, depth: u32) -> Option<Block> {
        let (width, length) = self.bits.header()?;
        let mut abbreviations = self.shared.get(&id.into()).cloned().unwrap_or_default();
        self.spend(abbreviations.iter().map(|fields| fields.len() as u64 + 1).sum())?;
        let mut block = Block { id, ..Block::default() };
        if id == block::FUNCTION {
            // Most of a module is here, in fields of six bits or more.
            self.spend(length as u64 / 6)?;
            block.fields.reserve(length / 6);
        }
        loop {
            match self.bits.fixed(width) as u32 {
                END_BLOCK => {
                    self.bits.left()?;
                    self.bits.align();
                    return Some(block);
                }
                ENTER_BLOCK => match self.bits.variable(8) as u32 {
                    inner if depth < MAX_DEPTH && !self.skipped.contains(&inner) => {
                        block.blocks.push(self.block(inner, depth + 1)?)
                    }
                    _ => self.bits.position += self.bits.header()?.1,
                },
                // In the info block, the latest record names the kind of block that an abbreviation is for.
                DEFINE if id == block::INFO => {
                    let kind = *block.fields.get(block.records.last()?.1.start as usize)?;
                    self.shared.entry(kind).or_default().push(self.bits.abbreviation()?);
                }
                DEFINE => abbreviations.push(self.bits.abbreviation()?),
                UNABBREVIATED => self.unabbreviated_record(&mut block)?,
                defined => self.record(abbreviations.get((defined - FIRST_DEFINED) as usize)?, &mut block)?,
            }
        }
    }

    fn unabbreviated_record(&mut self, block: &mut Block) -> Option<()> {
        let (mut bits, start) = (self.bits, block.fields.len() as u32);
        let (code, count) = (bits.variable(6) as u32, bits.variable(6));
        self.spend(count)?;
        block.fields.extend((0..count as usize).map(|_| bits.variable(6)));
        block.records.push((code, start..block.fields.len() as u32));
        self.bits = bits;
        Some(())
    }

    fn record(&mut self, fields: &[Field], block: &mut Block) -> Option<()> {
        self.spend(fields.len() as u64)?;
        let (scalars, element) = match *fields {
            [ref scalars @ .., Field::Array, element] => (scalars, Some(element)),
            _ => (fields, None),
        };
        let (mut bits, (&code, scalars)) = (self.bits, scalars.split_first()?);
        let (code, start) = (bits.field(code)? as u32, block.fields.len() as u32);
        for &field in scalars {
            block.fields.push(bits.field(field)?);
        }
        if let Some(element) = element {
            let count = bits.variable(6);
            self.spend(count)?;
            for _ in 0..count {
                block.fields.push(bits.field(element)?);
            }
        }
        block.records.push((code, start..block.fields.len() as u32));
        self.bits = bits;
        Some(())
    }
}
