//! Between byte offsets and the protocol's lines and columns. A line ends in LF, CR LF or CR.

use std::ops::Range;

use gen_lsp_types::{self as lsp, Position};
use hilsa::Source;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// What a column counts.
#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Utf8,
    Utf16,
}

impl Encoding {
    pub fn width(self, letter: char) -> usize {
        match self {
            Encoding::Utf8 => letter.len_utf8(),
            Encoding::Utf16 => letter.len_utf16(),
        }
    }
}

/// A file as an editor has it.
#[derive(Clone)]
pub struct Text {
    pub source: Source,
    /// Most editors hide a byte-order mark. One that sends it counts it in the first line, though no offset does.
    has_mark: bool,
}

impl Text {
    pub fn sent(text: &str) -> Text {
        Text { source: text.into(), has_mark: text.starts_with(BYTE_ORDER_MARK) }
    }

    pub fn on_disk(source: Source) -> Text {
        Text { source, has_mark: false }
    }

    pub fn edited(&self, range: lsp::Range, new: &str, encoding: Encoding) -> Text {
        let mut whole = String::from_iter(self.has_mark.then_some(BYTE_ORDER_MARK));
        let (mark, lines) = (whole.len(), Lines::new(self.clone(), encoding));
        let offset = |position| if position == Position::default() { 0 } else { mark + lines.offset(position) };
        whole.push_str(self.source.text());
        whole.replace_range(offset(range.start.min(range.end))..offset(range.end.max(range.start)), new);
        Text::sent(&whole)
    }
}

pub struct Lines {
    text: Text,
    encoding: Encoding,
    starts: Vec<usize>,
    /// The end of each character that has more bytes than columns, and how many more there have been so far.
    surplus: Vec<(usize, usize)>,
}

impl Lines {
    pub fn new(text: Text, encoding: Encoding) -> Lines {
        let (whole, mut surplus) = (text.source.text(), Vec::new());
        let ends = memchr::memchr2_iter(b'\n', b'\r', whole.as_bytes()).filter(|&at| !whole[at..].starts_with("\r\n"));
        let starts = std::iter::once(0).chain(ends.map(|at| at + 1)).collect();
        for (at, letter) in if whole.is_ascii() { "" } else { whole }.char_indices() {
            if let more @ 1.. = letter.len_utf8() - encoding.width(letter) {
                surplus.push((at + letter.len_utf8(), surplus.last().map_or(0, |&(_, sum)| sum) + more));
            }
        }
        Lines { text, encoding, starts, surplus }
    }

    pub fn text(&self) -> &str {
        self.text.source.text()
    }

    /// A position past the end of its line or of the text is at that end, and one inside a character is before it.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text().len() };
        let mut column = self.indent(position.line as usize);
        let is_at = |letter| {
            column += self.encoding.width(letter);
            column > position.character as usize || letter == '\n' || letter == '\r'
        };
        self.text()[start..].find(is_at).map_or(self.text().len(), |length| start + length)
    }

    pub fn offsets(&self, range: lsp::Range) -> Range<usize> {
        self.offset(range.start)..self.offset(range.end.max(range.start))
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text().floor_char_boundary(offset);
        let line = self.line(offset);
        let column = self.indent(line) + self.units_before(offset) - self.units_before(self.starts[line]);
        Position::new(line as u32, column as u32)
    }

    pub fn range(&self, range: &Range<usize>) -> lsp::Range {
        lsp::Range::new(self.position(range.start), self.position(range.end))
    }

    /// The part of `range` in each of its lines, without the line's end.
    pub fn split(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let parts = (self.line(range.start)..=self.line(range.end)).map(move |line| {
            range.start.max(self.starts[line])..range.end.min(self.offset(Position::new(line as u32, u32::MAX)))
        });
        parts.filter(|part| !part.is_empty())
    }

    /// Whether the line has bytes before `offset` that were not UTF-8, of which an editor may make other columns.
    pub fn is_uncertain(&self, offset: usize) -> bool {
        self.text().get(self.starts[self.line(offset)]..offset).is_none_or(|before| before.contains('\u{fffd}'))
    }

    fn line(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    fn indent(&self, line: usize) -> usize {
        if line == 0 && self.text.has_mark { self.encoding.width(BYTE_ORDER_MARK) } else { 0 }
    }

    fn units_before(&self, offset: usize) -> usize {
        let passed = &self.surplus[..self.surplus.partition_point(|&(end, _)| end <= offset)];
        offset - passed.last().map_or(0, |&(_, sum)| sum)
    }
}
