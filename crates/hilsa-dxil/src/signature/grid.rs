//! The registers of a signature as they fill, and the rules for which elements may share one.

use std::ops::Range;

use hilsa_ir::interface::Interpretation;

use super::element::{Element, InterpolationMode, Start};

const COLUMNS: u32 = 4;
/// A row is tied to the one above or below when an element spans both, and so may be indexed.
const TIED_ABOVE: u8 = 1;
const TIED_BELOW: u8 = 2;

/// What packing needs to know of an element.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub rows: u32,
    pub columns: u32,
    pub interpretation: Interpretation,
    /// Elements share a row only if they agree on these: the interpolation, and whether scalars have 16 bits.
    pub format: (InterpolationMode, bool),
}

impl Block {
    pub fn of(element: &Element) -> Block {
        let format = (element.interpolation, element.scalar.bytes() == 2);
        Block { rows: element.rows(), columns: element.columns, interpretation: element.interpretation, format }
    }

    /// Within a row, ranks never fall from left to right.
    fn rank(self) -> u8 {
        match self.interpretation {
            Interpretation::Arbitrary => 0,
            Interpretation::Generated => 2,
            _ => 1,
        }
    }

    fn ties(self, row: u32) -> u8 {
        (if row > 0 { TIED_ABOVE } else { 0 }) | (if row + 1 < self.rows { TIED_BELOW } else { 0 })
    }

    fn forbids_indexing(self) -> bool {
        matches!(self.interpretation, Interpretation::SystemValue | Interpretation::Generated)
    }
}

#[derive(Clone, Copy, Default)]
struct Row {
    /// The rank of each occupied column.
    ranks: [Option<u8>; COLUMNS as usize],
    format: Option<(InterpolationMode, bool)>,
    ties: u8,
    /// Whether it holds something that lets no more ties be added.
    ties_are_final: bool,
}

impl Row {
    fn admits(&self, block: Block, ties: u8, column: u32) -> bool {
        let merged = self.ties | ties;
        let ties_clash = block.forbids_indexing() && self.ties != 0
            || self.ties_are_final && merged != self.ties
            || block.interpretation == Interpretation::TessFactor && merged != ties;
        let in_order = (0..).zip(self.ranks).all(|(place, rank)| match rank {
            None => true,
            Some(rank) if place < column => rank <= block.rank(),
            Some(rank) => place >= column + block.columns && rank >= block.rank(),
        });
        !ties_clash && in_order && self.format.is_none_or(|format| format == block.format)
    }
}

#[derive(Clone)]
pub(super) struct Grid(Vec<Row>);

impl Grid {
    pub fn new(rows: u32) -> Grid {
        Grid(vec![Row::default(); rows as usize])
    }

    /// The first place, within `rows` and from `first_column` on, where a block fits.
    pub fn find(&self, block: Block, rows: Range<u32>, first_column: u32) -> Option<Start> {
        let last_row = rows.end.min(self.0.len() as u32).checked_sub(block.rows)?;
        let columns = first_column..=COLUMNS.checked_sub(block.columns)?;
        let mut starts =
            (rows.start..=last_row).flat_map(|row| columns.clone().map(move |column| Start { row, column }));
        starts.find(|start| {
            (0..block.rows).all(|row| self.0[(start.row + row) as usize].admits(block, block.ties(row), start.column))
        })
    }

    pub fn occupy(&mut self, block: Block, start: Start) {
        for offset in 0..block.rows {
            let row = &mut self.0[(start.row + offset) as usize];
            row.ranks[start.column as usize..][..block.columns as usize].fill(Some(block.rank()));
            row.format = Some(block.format);
            row.ties |= block.ties(offset);
            row.ties_are_final |= block.forbids_indexing() || block.interpretation == Interpretation::TessFactor;
        }
    }

    pub fn place(&mut self, block: Block, rows: Range<u32>, first_column: u32) -> Option<Start> {
        self.find(block, rows, first_column).inspect(|&start| self.occupy(block, start))
    }
}
