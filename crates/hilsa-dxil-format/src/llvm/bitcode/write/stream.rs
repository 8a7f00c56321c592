//! Writes a bitstream: nested blocks of records, each a list of numbers. No record is abbreviated.

use crate::llvm::bitcode::MAGIC;
use crate::llvm::bitcode::abbreviation::{END_BLOCK, ENTER_BLOCK, UNABBREVIATED};

/// The bits of an abbreviation id, in every block.
const ID_WIDTH: u32 = 2;

pub struct Stream {
    bytes: Vec<u8>,
    pending: Bits,
    /// Where each open block keeps its length.
    open_blocks: Vec<usize>,
}

/// Fewer than 64 bits that are not among the bytes yet. A record is written with a copy, which stays in registers.
#[derive(Clone, Copy, Default)]
struct Bits {
    value: u64,
    width: u32,
}

impl Bits {
    /// `width` is under 64.
    #[inline(always)]
    fn fixed(mut self, bytes: &mut Vec<u8>, value: u64, width: u32) -> Bits {
        self.value |= value << self.width;
        self.width += width;
        if self.width >= u64::BITS {
            bytes.extend_from_slice(&self.value.to_le_bytes());
            self.width -= u64::BITS;
            self.value = value >> (width - self.width);
        }
        self
    }

    /// Variable bit rate (VBR): chunks of `width` bits, whose top bit says that another follows.
    #[inline(never)]
    fn variable(mut self, bytes: &mut Vec<u8>, mut number: u64, width: u32) -> Bits {
        let more = 1 << (width - 1);
        while number >= more {
            self = self.fixed(bytes, number & (more - 1) | more, width);
            number >>= width - 1;
        }
        self.fixed(bytes, number, width)
    }

    /// VBR with chunks of six bits. Nearly every field takes one or two chunks, unpredictably, so that has no branch.
    #[inline(always)]
    fn field(self, bytes: &mut Vec<u8>, number: u64) -> Bits {
        if number >= SHORT_FIELDS.len() as u64 {
            return self.variable(bytes, number, 6);
        }
        let Bits { value, width } = Bits::default().with_short_field(number as usize);
        self.fixed(bytes, value, width)
    }

    /// There must be room for twelve more bits.
    #[inline(always)]
    fn with_short_field(self, number: usize) -> Bits {
        let entry = SHORT_FIELDS[number];
        Bits { value: self.value | u64::from(entry & 0xfff) << self.width, width: self.width + u32::from(entry >> 12) }
    }
}

/// For each number of one or two chunks, the chunks, and above them their width.
static SHORT_FIELDS: [u16; 1 << 10] = {
    let (mut table, mut number) = ([0; 1 << 10], 0);
    while number < 1 << 10 {
        table[number as usize] =
            if number < 32 { 6 << 12 | number } else { 12 << 12 | number >> 5 << 6 | 32 | number & 31 };
        number += 1;
    }
    table
};

impl Stream {
    pub fn new(capacity: usize) -> Stream {
        let mut bytes = Vec::with_capacity(capacity);
        bytes.extend_from_slice(MAGIC);
        Stream { bytes, pending: Bits::default(), open_blocks: Vec::new() }
    }

    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }

    /// Ends the bits with `last`, and pads them to whole words of 32.
    fn align(&mut self, last: Bits) {
        self.bytes.extend_from_slice(&last.value.to_le_bytes()[..last.width.div_ceil(32) as usize * 4]);
        self.pending = Bits::default();
    }

    pub fn enter(&mut self, block: u32) {
        let bytes = &mut self.bytes;
        let bits = self.pending.fixed(bytes, ENTER_BLOCK.into(), ID_WIDTH);
        let bits = bits.variable(bytes, block.into(), 8).variable(bytes, ID_WIDTH.into(), 4);
        self.align(bits);
        self.open_blocks.push(self.bytes.len());
        self.bytes.extend_from_slice(&[0; 4]);
    }

    pub fn leave(&mut self) {
        let bits = self.pending.fixed(&mut self.bytes, END_BLOCK.into(), ID_WIDTH);
        self.align(bits);
        let start = self.open_blocks.pop().expect("a block is open");
        let words = (self.bytes.len() - start) as u32 / 4 - 1;
        self.bytes[start..start + 4].copy_from_slice(&words.to_le_bytes());
    }

    /// A block with the records that `write` makes of each item, or no block if there are no items.
    pub fn optional_block<I: IntoIterator>(&mut self, block: u32, items: I, mut write: impl FnMut(&mut Self, I::Item)) {
        let mut items = items.into_iter().peekable();
        if items.peek().is_some() {
            self.enter(block);
            items.for_each(|item| write(self, item));
            self.leave();
        }
    }

    pub fn record(&mut self, code: u32, fields: &[u64]) {
        self.begin_record(code, fields, 0);
    }

    /// Writes a record as far as its `first` fields. So many others must follow.
    fn begin_record(&mut self, code: u32, first: &[u64], others: usize) {
        let bytes = &mut self.bytes;
        let bits = self.pending.fixed(bytes, UNABBREVIATED.into(), ID_WIDTH);
        let bits = bits.field(bytes, code.into()).field(bytes, (first.len() + others) as u64);
        self.pending = first.iter().fold(bits, |bits, &field| bits.field(bytes, field));
    }

    /// A record of `first`, then `rest`.
    pub fn record_with(&mut self, code: u32, first: &[u64], rest: impl ExactSizeIterator<Item = u64>) {
        self.begin_record(code, first, rest.len());
        self.pending = rest.fold(self.pending, |bits, field| bits.field(&mut self.bytes, field));
    }

    /// A record of `first`, then the bytes of `text`.
    #[inline(never)]
    pub fn text(&mut self, code: u32, first: &[u64], text: &str) {
        self.begin_record(code, first, text.len());
        // Names are most of a small module, so their bytes go as many at a time as fit in a word.
        let (groups, rest) = text.as_bytes().as_chunks::<5>();
        let mut append = |bits: Bits, group: &[u8]| {
            let Bits { value, width } =
                group.iter().fold(Bits::default(), |it, &byte| it.with_short_field(byte.into()));
            bits.fixed(&mut self.bytes, value, width)
        };
        let bits = groups.iter().fold(self.pending, |bits, group| append(bits, group));
        self.pending = append(bits, rest);
    }
}
