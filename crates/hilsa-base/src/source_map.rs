//! The source map: turns an address into a file, line and column, with its chains of includes and macros.
//!
//! Each inclusion of a file and each expansion of a macro takes a run of addresses. A token of a macro's body gets an
//! address in the expansion's run; a token of an argument keeps the address that it had. So an error in an argument is
//! reported where the argument is written, and one in a body where the macro is used, as Clang does.
//!
//! The trees of a checked prefix hold the addresses of the compile that made it. A compile that continues from it
//! keeps the prefix's expansions, reads its own files, and *forwards* each old address in a file to the same text in
//! its own. So paths, lines and chains of includes are always those of the compile at hand.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use cranelift_entity::{PrimaryMap, entity_impl};

use crate::{Span, Symbol};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileId(u32);
entity_impl!(FileId, "file");

#[derive(Clone, Debug)]
pub struct SourceFile {
    pub path: String,
    pub text: Arc<str>,
    /// The offset of each line, worked out when a location is first asked for.
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    /// The index of the line that holds an offset, and the offset at which that line starts.
    fn line_of(&self, offset: u32) -> (u32, u32) {
        let starts = self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
                .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
            [0].into_iter().chain(ends.map(|at| at as u32 + 1)).collect()
        });
        let index = starts.partition_point(|&start| start <= offset) - 1;
        (index as u32, starts[index])
    }
}

#[derive(Clone, Copy, Debug)]
enum Origin {
    Inclusion {
        file: FileId,
        directive: Span,
    },
    Expansion {
        name: Symbol,
        body: u32,
        call: Span,
    },
    /// An inclusion in the compile that made a prefix.
    Forwarded,
}

#[derive(Clone, Copy, Debug)]
struct Run {
    start: u32,
    origin: Origin,
}

/// A `#line` directive: the line after the one at `address` is numbered `line`.
#[derive(Clone, Debug)]
struct LineMark {
    address: u32,
    line: u32,
    path: Option<String>,
}

/// A place in a file, as shown to the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'m> {
    /// The file's path, or the one that `#line` gave.
    pub path: &'m str,
    /// From one, honouring `#line`.
    pub line: u32,
    /// From one, in bytes.
    pub column: u32,
    /// The text of the line, without its ending.
    pub line_text: &'m str,
    /// How many bytes of `line_text` the span covers, from `column` on. It may be zero.
    pub width: u32,
}

/// Some bytes of a file, whatever `#line` says.
#[derive(Clone, Debug)]
pub struct Extent<'m> {
    pub file: &'m SourceFile,
    pub range: Range<usize>,
}

impl<'m> Extent<'m> {
    pub fn text(&self) -> &'m str {
        &self.file.text[self.range.clone()]
    }
}

/// One step from a macro's use towards the token in question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MacroStep {
    pub name: Symbol,
    /// The place in the macro's definition.
    pub span: Span,
}

/// The text that macro calls take up in files, as sorted spans that do not overlap.
pub struct MacroCalls<'m> {
    calls: Vec<Span>,
    sources: &'m SourceMap,
}

impl MacroCalls<'_> {
    pub fn contain(&self, span: Span) -> bool {
        let span = self.sources.follow_forwards(span);
        let started = &self.calls[..self.calls.partition_point(|call| call.start <= span.start)];
        started.last().is_some_and(|call| span.start < call.end)
    }
}

/// The names of the in-memory files that define the predefined macros and those of `-D`.
pub const BUILT_IN_PATH: &str = "<built-in>";
pub const COMMAND_LINE_PATH: &str = "<command line>";

/// The addresses that a prefix has used.
#[derive(Clone, Debug, Default)]
pub struct FrozenSourceMap {
    /// The runs of each compile in the chain. None is empty.
    layers: Vec<Arc<[Run]>>,
    last_address: u32,
}

impl FrozenSourceMap {
    /// A map with no files, whose addresses count on from these.
    pub fn resume(&self) -> SourceMap {
        SourceMap { frozen: self.layers.clone(), last_address: self.last_address, ..SourceMap::default() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    files: PrimaryMap<FileId, SourceFile>,
    frozen: Vec<Arc<[Run]>>,
    runs: Vec<Run>,
    /// The highest address given out.
    last_address: u32,
    /// By the first old address of a range: its last, and the new address of its first.
    forwards: BTreeMap<u32, (u32, u32)>,
    /// In order of address.
    line_marks: Vec<LineMark>,
}

impl SourceMap {
    pub fn add_file(&mut self, path: String, text: Arc<str>) -> FileId {
        self.files.push(SourceFile { path, text, line_starts: OnceLock::new() })
    }

    pub fn file(&self, file: FileId) -> &SourceFile {
        &self.files[file]
    }

    /// The main file and those that it includes, in the order in which they were first read.
    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.values().filter(|file| ![BUILT_IN_PATH, COMMAND_LINE_PATH].contains(&file.path.as_str()))
    }

    /// Gives addresses to one inclusion of a file and returns the first, or `None` when they have run out.
    /// `directive` is [`Span::NONE`] for a file that nothing includes.
    pub fn add_inclusion(&mut self, file: FileId, directive: Span) -> Option<u32> {
        let length = u32::try_from(self.files[file].text.len()).ok()?;
        self.add_run(length, Origin::Inclusion { file, directive })
    }

    /// Gives addresses to one expansion of the macro whose definition has `body`, as [`Self::add_inclusion`] does.
    pub fn add_expansion(&mut self, name: Symbol, body: Span, call: Span) -> Option<u32> {
        self.add_run(body.end - body.start, Origin::Expansion { name, body: body.start, call })
    }

    fn add_run(&mut self, length: u32, origin: Origin) -> Option<u32> {
        let start = self.last_address.checked_add(1)?;
        self.last_address = start.checked_add(length)?;
        self.runs.push(Run { start, origin });
        Some(start)
    }

    /// Records a `#line` directive that ends at `address`.
    pub fn add_line_mark(&mut self, address: u32, line: u32, path: Option<String>) {
        let path = path.or_else(|| self.line_mark(address)?.path.clone());
        let index = self.line_marks.partition_point(|mark| mark.address <= address);
        self.line_marks.insert(index, LineMark { address, line, path });
    }

    pub fn freeze(mut self) -> FrozenSourceMap {
        for run in self.runs.iter_mut().filter(|run| matches!(run.origin, Origin::Inclusion { .. })) {
            run.origin = Origin::Forwarded;
        }
        self.frozen.extend((!self.runs.is_empty()).then(|| self.runs.into()));
        FrozenSourceMap { layers: self.frozen, last_address: self.last_address }
    }

    /// Says that the text which a prefix has at `old` is at `new` in this compile.
    pub fn forward(&mut self, old: Span, new: u32) {
        self.forwards.insert(old.start, (old.end, new));
    }

    /// Where a prefix's address in a file has been forwarded to.
    pub fn forwarded(&self, address: u32) -> Option<u32> {
        let (start, &(end, new)) = self.forwards.range(..=address).next_back()?;
        (address <= end).then(|| new + (address - start))
    }

    fn follow_forwards(&self, span: Span) -> Span {
        Span::new(self.forwarded(span.start).unwrap_or(span.start), self.forwarded(span.end).unwrap_or(span.end))
    }

    fn layers(&self) -> impl Iterator<Item = &[Run]> {
        [&self.runs[..]].into_iter().chain(self.frozen.iter().rev().map(|layer| &layer[..]))
    }

    fn run(&self, address: u32) -> Option<Run> {
        let runs = self.layers().find(|runs| runs.first().is_some_and(|first| first.start <= address))?;
        Some(runs[runs.partition_point(|run| run.start <= address) - 1])
    }

    fn line_mark(&self, address: u32) -> Option<&LineMark> {
        let index = self.line_marks.partition_point(|mark| mark.address < address).checked_sub(1)?;
        let run = self.run(address)?;
        Some(&self.line_marks[index]).filter(|mark| mark.address >= run.start)
    }

    /// The use of the macro from whose body an address comes.
    fn call_of(&self, address: u32) -> Option<Span> {
        match self.run(address)?.origin {
            Origin::Expansion { call, .. } => Some(call),
            Origin::Inclusion { .. } | Origin::Forwarded => None,
        }
    }

    /// Whether a span starts in the body of a macro.
    pub fn is_from_macro(&self, span: Span) -> bool {
        self.call_of(span.start).is_some()
    }

    pub fn macro_calls(&self) -> MacroCalls<'_> {
        let calls = self.layers().flatten().filter_map(|run| self.call_of(run.start));
        let mut calls: Vec<_> = calls.map(|call| self.file_span(call)).collect();
        calls.sort_unstable();
        calls.dedup_by(|inner, outer| {
            let overlaps = inner.start < outer.end;
            outer.end = if overlaps { outer.end.max(inner.end) } else { outer.end };
            overlaps
        });
        MacroCalls { calls, sources: self }
    }

    /// Moves both ends of a span out of macro expansions, to the macros' uses in a file.
    pub fn file_span(&self, mut span: Span) -> Span {
        while let Some(call) = self.call_of(span.start) {
            span.start = call.start;
        }
        while let Some(call) = self.call_of(span.end) {
            span.end = call.end;
        }
        self.follow_forwards(span)
    }

    /// Where a diagnostic at `span` is reported.
    pub fn locate(&self, span: Span) -> Option<Location<'_>> {
        let span = self.file_span(span);
        let run = self.run(span.start)?;
        let Origin::Inclusion { file, .. } = run.origin else { return None };
        let file = &self.files[file];
        let offset = file.text.floor_char_boundary((span.start - run.start) as usize) as u32;
        let (line_index, line_start) = file.line_of(offset);
        let rest = &file.text[line_start as usize..];
        let line_text = &rest[..memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len())];
        let before = (offset - line_start).min(line_text.len() as u32);
        let marked = &line_text[before as usize..];
        let width = marked.floor_char_boundary(span.end.saturating_sub(span.start) as usize) as u32;
        let mut location = Location { path: &file.path, line: line_index + 1, column: before + 1, line_text, width };
        if let Some(mark) = self.line_mark(span.start) {
            let lines_after = line_index - file.line_of(mark.address - run.start).0;
            location.line = mark.line.saturating_add(lines_after.saturating_sub(1));
            location.path = mark.path.as_deref().unwrap_or(location.path);
        }
        Some(location)
    }

    /// The `#include` directives that lead to a span, outermost first.
    pub fn include_chain(&self, mut span: Span) -> Vec<Span> {
        let mut chain = Vec::new();
        while let Some(Run { origin: Origin::Inclusion { directive, .. }, .. }) = self.run(self.file_span(span).start)
            && !directive.is_none()
        {
            chain.push(directive);
            span = directive;
        }
        chain.reverse();
        chain
    }

    /// The macros through which the start of a span was expanded, outermost first.
    pub fn macro_chain(&self, mut span: Span) -> Vec<MacroStep> {
        let mut chain = Vec::new();
        while let Some(Run { start, origin: Origin::Expansion { name, body, call } }) = self.run(span.start) {
            let ends_here = span.end >= span.start && self.run(span.end).is_some_and(|run| run.start == start);
            let end = if ends_here { span.end } else { span.start };
            chain.push(MacroStep { name, span: Span::new(span.start - start + body, end - start + body) });
            span = call;
        }
        chain.reverse();
        chain
    }

    /// A key that sorts spans in the order in which the preprocessor met them.
    pub fn reading_order(&self, span: Span) -> Vec<u32> {
        self.include_chain(span).into_iter().chain([span]).map(|step| self.file_span(step).start).collect()
    }

    /// The bytes at which a diagnostic at `span` is reported.
    pub fn extent(&self, span: Span) -> Option<Extent<'_>> {
        self.spelling(self.file_span(span))
    }

    /// Where the first token of a span is written, which may be in a macro's definition. It is empty if the span ends
    /// in another file or expansion.
    pub fn spelling(&self, span: Span) -> Option<Extent<'_>> {
        let span = self.follow_forwards(span);
        let run = self.run(span.start)?;
        let ends_here = span.end >= span.start && self.run(span.end).is_some_and(|last| last.start == run.start);
        let [start, end] = [span.start, if ends_here { span.end } else { span.start }].map(|at| at - run.start);
        match run.origin {
            Origin::Inclusion { file, .. } => {
                let file = &self.files[file];
                let [start, end] = [start, end].map(|offset| file.text.floor_char_boundary(offset as usize));
                Some(Extent { file, range: start..end })
            }
            Origin::Expansion { body, .. } => self.spelling(Span::new(body + start, body + end)),
            Origin::Forwarded => None,
        }
    }

    /// The reverse of [`Self::spelling`]: all the addresses whose text is written in a file, as sorted spans that
    /// include their ends, each with the offset of its start.
    pub fn addresses_of(&self, path: &str) -> Vec<(Span, u32)> {
        let offset_of = |known: &[(Span, u32)], address: u32| {
            let &(span, offset) = known[..known.partition_point(|it| it.0.start <= address)].last()?;
            (address <= span.end).then(|| offset + (address - span.start))
        };
        let inclusion = |run: &Run| match run.origin {
            Origin::Inclusion { file, .. } if self.files[file].path == path => {
                Some((Span::new(run.start, run.start + self.files[file].text.len() as u32), 0))
            }
            _ => None,
        };
        let own: Vec<_> = self.runs.iter().filter_map(inclusion).collect();
        let forwards = self.forwards.iter();
        let mut all: Vec<_> =
            forwards.filter_map(|(&start, &(end, new))| Some((Span::new(start, end), offset_of(&own, new)?))).collect();
        all.extend(own);
        let (mut expansions, mut end) = (Vec::new(), self.last_address);
        for run in self.layers().flat_map(|runs| runs.iter().rev()) {
            if let Origin::Expansion { body, .. } = run.origin {
                expansions.extend(offset_of(&all, body).map(|offset| (Span::new(run.start, end), offset)));
            }
            end = run.start - 1;
        }
        all.extend(expansions);
        all.sort_unstable();
        all
    }

    /// The text at a span that lies within one file or one macro's body.
    pub fn text(&self, span: Span) -> Option<&str> {
        let span = self.follow_forwards(span);
        let run = self.run(span.start)?;
        let (start, end) = (span.start - run.start, span.end.checked_sub(run.start)?);
        match run.origin {
            Origin::Inclusion { file, .. } => self.files[file].text.get(start as usize..end as usize),
            Origin::Expansion { body, .. } => self.text(Span::new(body + start, body.checked_add(end)?)),
            Origin::Forwarded => None,
        }
    }
}
