//! LLVM's bitstream, read into blocks of records.
//!
//! The `llvm-bitcode` crate refuses the fields of no bits that DXC writes, and allocates what a damaged length asks.

use rustc_hash::FxHashMap;

const MODULE_BLOCK: u64 = 8;
const INFORMATION_BLOCK: u64 = 0;
/// The module, a function in it, and that function's constants.
const DEEPEST: u32 = 3;

/// A code and its operands.
pub type Record = (u64, Vec<u64>);

#[derive(Default)]
pub struct Block {
    pub id: u64,
    pub records: Vec<Record>,
    pub blocks: Vec<Block>,
}

/// Gives the module's block, without the blocks of the kinds in `skipped`.
pub fn read_module(bitcode: &[u8], skipped: &[u64]) -> Option<Block> {
    let bytes = bitcode.strip_prefix(b"BC\xc0\xde")?;
    let mut reader =
        Reader { bytes, position: 0, skipped, allowance: bytes.len() as u64 * 16, shared: FxHashMap::default() };
    (reader.fixed(2)? == ENTER && reader.variable(8)? == MODULE_BLOCK).then(|| reader.block(MODULE_BLOCK, 1))?
}

const END: u64 = 0;
const ENTER: u64 = 1;
const DEFINE: u64 = 2;
const UNABBREVIATED: u64 = 3;

/// One operand of an abbreviation.
#[derive(Clone, Copy)]
enum Field {
    Literal(u64),
    Fixed(u64),
    Variable(u64),
    /// Of the field that follows.
    Array,
    Letter,
}

struct Reader<'a> {
    bytes: &'a [u8],
    /// In bits.
    position: usize,
    skipped: &'a [u64],
    /// How many more fields may be read. Those of no bits could otherwise fill the memory.
    allowance: u64,
    /// The abbreviations that every block of a kind starts with.
    shared: FxHashMap<u64, Vec<Vec<Field>>>,
}

impl Reader<'_> {
    fn fixed(&mut self, width: u64) -> Option<u64> {
        let (start, width) = (self.position, width.min(64) as usize);
        self.position = start.checked_add(width)?;
        let bytes = self.bytes.get(start / 8..self.position.div_ceil(8))?;
        let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte));
        Some((bits >> (start % 8) & ((1 << width) - 1)) as u64)
    }

    fn variable(&mut self, width: u64) -> Option<u64> {
        let (mut value, mut shift) = (0, 0);
        loop {
            value |= self.fixed(width.checked_sub(1)?)?.checked_shl(shift)?;
            shift += width.min(64) as u32 - 1;
            if self.fixed(1)? == 0 {
                return Some(value);
            }
        }
    }

    fn spend(&mut self, fields: usize) -> Option<()> {
        self.allowance = self.allowance.checked_sub(fields as u64)?;
        Some(())
    }

    fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    /// The width of a block's abbreviation ids, and its length in words.
    fn header(&mut self) -> Option<(u64, usize)> {
        let width = self.variable(4)?;
        self.align();
        Some((width, self.fixed(32)? as usize))
    }

    fn block(&mut self, id: u64, depth: u32) -> Option<Block> {
        let (width, _) = self.header()?;
        let mut abbreviations = self.shared.get(&id).cloned().unwrap_or_default();
        self.spend(abbreviations.iter().map(|fields| fields.len() + 1).sum())?;
        let mut block = Block { id, ..Block::default() };
        loop {
            match self.fixed(width)? {
                END => {
                    self.align();
                    return Some(block);
                }
                ENTER => match self.variable(8)? {
                    inner if depth < DEEPEST && !self.skipped.contains(&inner) => {
                        block.blocks.push(self.block(inner, depth + 1)?)
                    }
                    _ => {
                        let (_, words) = self.header()?;
                        self.position = words.checked_mul(32)?.checked_add(self.position)?;
                    }
                },
                // There, the latest record names the kind of block that an abbreviation is for.
                DEFINE if id == INFORMATION_BLOCK => {
                    let abbreviation = self.abbreviation()?;
                    self.shared.entry(*block.records.last()?.1.first()?).or_default().push(abbreviation);
                }
                DEFINE => abbreviations.push(self.abbreviation()?),
                UNABBREVIATED => {
                    block.records.push(self.record(&[Field::Variable(6), Field::Array, Field::Variable(6)])?);
                }
                abbreviation => block.records.push(self.record(abbreviations.get(abbreviation as usize - 4)?)?),
            }
        }
    }

    fn abbreviation(&mut self) -> Option<Vec<Field>> {
        let count = self.variable(5)?;
        let field = |_| match self.fixed(1)? {
            1 => self.variable(8).map(Field::Literal),
            _ => match self.fixed(3)? {
                1 => self.variable(5).map(Field::Fixed),
                2 => self.variable(5).map(Field::Variable),
                3 => Some(Field::Array),
                4 => Some(Field::Letter),
                _ => None,
            },
        };
        (0..count).map(field).collect()
    }

    fn record(&mut self, fields: &[Field]) -> Option<Record> {
        let (scalars, element) = match *fields {
            [ref scalars @ .., Field::Array, element] => (scalars, Some(element)),
            _ => (fields, None),
        };
        let (&code, scalars) = scalars.split_first()?;
        let code = self.field(code)?;
        let mut operands = scalars.iter().map(|&field| self.field(field)).collect::<Option<Vec<_>>>()?;
        if let Some(element) = element {
            for _ in 0..self.variable(6)? {
                operands.push(self.field(element)?);
            }
        }
        Some((code, operands))
    }

    fn field(&mut self, field: Field) -> Option<u64> {
        const LETTERS: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
        self.spend(1)?;
        match field {
            Field::Literal(value) => Some(value),
            Field::Fixed(width) => self.fixed(width),
            Field::Variable(width) => self.variable(width),
            Field::Letter => Some(LETTERS[self.fixed(6)? as usize].into()),
            Field::Array => None,
        }
    }
}
