//! Device memory, and the drafts through which it is written.
//!
//! While batches run, nothing changes the buffers, so any number of cores may read them. A machine copies each page that
//! it touches through a writable view into a [`Draft`] of its own, and notes the cells that it read and wrote. Drafts are
//! then committed in order. Those notes show whether one was made from bytes that an earlier one has since changed.

pub mod races;

use std::ops::Range;

use rustc_hash::FxHashMap;

use self::races::{Cell, History};

/// The cells of a page: one for each bit of a `u64`.
const PAGE: usize = 64;
/// The bytes of the largest cell.
pub const COARSEST: usize = 16;

pub struct Buffer<'a> {
    pub bytes: &'a mut [u8],
    /// The logarithm of a cell's bytes. No store is of only part of a cell.
    grain: u32,
    /// By page, for finding races.
    history: Vec<Option<Box<[History; PAGE]>>>,
}

impl Buffer<'_> {
    pub fn new(bytes: &mut [u8], cell_bytes: usize) -> Buffer<'_> {
        Buffer { bytes, grain: cell_bytes.ilog2(), history: Vec::new() }
    }

    fn page_bytes(&self) -> usize {
        PAGE << self.grain
    }

    fn pages(&self) -> usize {
        self.bytes.len().div_ceil(self.page_bytes())
    }

    /// The bytes of some cells, of which the last may be cut short.
    fn extent(&self, cells: Range<usize>) -> Range<usize> {
        cells.start << self.grain..(cells.end << self.grain).min(self.bytes.len())
    }

    pub fn commit(&mut self, pages: &Pages) {
        if !pages.cells.is_empty() {
            self.history.resize(self.pages(), None);
        }
        for (slot, &(page, marks)) in pages.marks.iter().enumerate() {
            let mut written = marks.written;
            while written != 0 {
                let first = written.trailing_zeros();
                let end = first + (written >> first).trailing_ones();
                let run = self.extent(page * PAGE + first as usize..page * PAGE + end as usize);
                let source = &pages.bytes[(slot * PAGE + first as usize) << self.grain..][..run.len()];
                self.bytes[run].copy_from_slice(source);
                written &= u64::MAX.unbounded_shl(end);
            }
            if let Some(cells) = pages.cells.as_chunks::<PAGE>().0.get(slot) {
                let history = self.history[page].get_or_insert_with(|| Box::new([History::default(); PAGE]));
                let touched = (0..PAGE).filter(|cell| marks.touched >> cell & 1 != 0);
                touched.for_each(|cell| history[cell].add(&cells[cell]));
            }
        }
    }

    /// The bytes as they would be if `draft` were committed.
    pub fn with(&self, draft: &Draft) -> Vec<u8> {
        let mut bytes = self.bytes.to_vec();
        Buffer { bytes: &mut bytes, grain: self.grain, history: Vec::new() }.commit(&draft.pages);
        bytes
    }
}

/// A bit for each cell of a page.
#[derive(Clone, Copy, Default)]
struct Marks {
    touched: u64,
    written: u64,
}

/// Copies of pages of one buffer, each in a slot.
#[derive(Default)]
pub struct Pages {
    /// With the page's number.
    marks: Vec<(usize, Marks)>,
    bytes: Vec<u8>,
    /// Empty unless races are looked for.
    cells: Vec<Cell>,
}

#[derive(Default)]
pub struct Draft {
    /// For each page, its slot plus one, or zero.
    slots: Vec<u32>,
    pages: Pages,
}

/// Some bytes of a draft, and the cells that they lie in.
pub struct Piece<'a> {
    pub bytes: &'a mut [u8],
    pub cells: &'a mut [Cell],
}

impl Draft {
    /// `None` past the buffer's end. The length is a power of two, and the offset a multiple of it.
    #[inline(always)]
    pub fn piece(&mut self, buffer: &Buffer, offset: usize, length: usize, intent: Intent) -> Option<Piece<'_>> {
        if offset + length > buffer.bytes.len() {
            return None;
        }
        let (cell, count) = (offset >> buffer.grain, (length >> buffer.grain).max(1));
        let slot = match self.slots.get(cell / PAGE) {
            Some(&slot) if slot != 0 => slot as usize - 1,
            _ => self.add_page(buffer, cell / PAGE, intent.finds_races),
        };
        let (marks, bits) = (&mut self.pages.marks[slot].1, ((1 << count) - 1) << (cell % PAGE));
        marks.touched |= bits;
        marks.written |= if intent.writes { bits } else { 0 };
        let bytes =
            &mut self.pages.bytes[slot * buffer.page_bytes() + (offset & (buffer.page_bytes() - 1))..][..length];
        let cells =
            if intent.finds_races { &mut self.pages.cells[slot * PAGE + cell % PAGE..][..count] } else { &mut [] };
        Some(Piece { bytes, cells })
    }

    #[cold]
    fn add_page(&mut self, buffer: &Buffer, page: usize, finds_races: bool) -> usize {
        let Pages { marks, bytes, cells } = &mut self.pages;
        marks.push((page, Marks::default()));
        bytes.extend_from_slice(&buffer.bytes[buffer.extent(page * PAGE..(page + 1) * PAGE)]);
        bytes.resize(marks.len() * buffer.page_bytes(), 0);
        if finds_races {
            if let Some(Some(history)) = buffer.history.get(page) {
                cells.extend(history.iter().map(|it| it.resume()));
            }
            cells.resize(marks.len() * PAGE, Cell::default());
        }
        self.slots.resize(buffer.pages(), 0);
        self.slots[page] = marks.len() as u32;
        marks.len() - 1
    }

    /// Leaves the draft empty.
    pub fn take(&mut self) -> Option<Pages> {
        self.pages.marks.iter().for_each(|&(page, _)| self.slots[page] = 0);
        (!self.pages.marks.is_empty()).then(|| std::mem::take(&mut self.pages))
    }
}

#[derive(Clone, Copy)]
pub struct Intent {
    pub writes: bool,
    pub finds_races: bool,
}

/// The cells that have been committed since some drafts were made, by buffer and page.
#[derive(Default)]
pub struct Committed(FxHashMap<(usize, usize), Marks>);

impl Committed {
    /// Whether the pages might have come out otherwise, had they been drafted afterwards.
    pub fn affects(&self, buffer: usize, pages: &Pages) -> bool {
        pages.marks.iter().any(|&(page, later)| {
            let earlier = self.0.get(&(buffer, page)).copied().unwrap_or_default();
            earlier.written & later.touched | earlier.touched & later.written != 0
        })
    }

    pub fn add(&mut self, buffer: usize, pages: &Pages) {
        for &(page, later) in &pages.marks {
            let marks = self.0.entry((buffer, page)).or_default();
            *marks = Marks { touched: marks.touched | later.touched, written: marks.written | later.written };
        }
    }
}
