//! The preprocessor's part of a checked prefix: what it consulted, what it changed, and how a later job passes over it.
//!
//! A prefix is a list of *segments*. A segment is a stretch of one file that starts at a token, and runs to the end of
//! the file, or to the first directive that reaches outside it: an `#include`, a `#pragma`, a `#line`, or a branch of a
//! conditional that was open before. Between segments there are only comments and directives.
//!
//! A job that continues from a prefix runs those directives itself. So it makes its own include searches, and may have
//! its own comments, `#define`s and `-D`s. At each token that it comes to, the next segment must *hold*: the text must
//! be the same, and so must every macro that the segment consulted. Then the job applies the segment's changes and
//! jumps to its end, without lexing it.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use hilsa_base::{Diagnostics, Span, Symbol};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Preprocessor;
use super::conditionals::Conditional;
use super::macros::{Definitions, MacroId};
use crate::lexer::Lexer;
use crate::token::{Flags, Kind, Token};
use crate::{Context, Text, limits};

#[derive(Clone, Default)]
pub struct FrozenPreprocessor {
    pub(super) segments: Vec<Arc<Segment>>,
    pub(super) definitions: Definitions,
    /// Those within the segments, the parser's included.
    pub(super) warnings: Diagnostics,
}

pub(super) struct Segment {
    pub file: Lexer,
    /// The address of the first token, in the compile that recorded it.
    pub start: u32,
    pub matrix_order: Flags,
    pub legacy_macro_expansion: bool,
    /// The names that it looked up, and that were not macros when it started.
    pub absent: Vec<Symbol>,
    pub events: Vec<Event>,
    /// Where top-level declarations end in it.
    pub boundaries: Vec<Checkpoint>,
    pub end: Checkpoint,
}

pub(super) enum Event {
    /// It looked up a macro from outside it, which was defined with this text.
    Consulted(Symbol, MacroId, Box<str>),
    /// `#define`, or with `None` `#undef`.
    Changed(Symbol, Option<MacroId>),
    /// `__LINE__` or the like expanded to this.
    Computed(Token, Symbol),
    HasInclude {
        name: String,
        is_angled: bool,
        was_found: bool,
    },
    PragmaOperator(Span, Vec<Token>),
}

/// A place in a segment at which no macro is being expanded, and the state there.
#[derive(Clone, Default)]
pub(super) struct Checkpoint {
    /// How many bytes, absent names, events and expanded tokens the segment has had.
    pub length: u32,
    pub absent: usize,
    pub events: usize,
    pub expanded_tokens: usize,
    pub starts_line: bool,
    /// Those that the segment has opened.
    pub conditionals: Vec<Conditional>,
}

impl Segment {
    pub fn span(&self, end: &Checkpoint) -> Span {
        Span::new(self.start, self.start + end.length)
    }
}

impl FrozenPreprocessor {
    /// How many boundaries between declarations it has passed.
    pub fn length(&self) -> usize {
        self.segments.iter().map(|segment| segment.boundaries.len()).sum()
    }

    /// The bytes of text that lie between the boundaries at two lengths.
    pub fn bytes_of_text(&self, lengths: Range<usize>) -> usize {
        let bytes_before = |mut length: usize| {
            let mut bytes = 0;
            for Segment { boundaries, end, .. } in self.segments.iter().map(Arc::as_ref) {
                if length <= boundaries.len() {
                    return bytes + boundaries[..length].last().map_or(0, |last| last.length as usize);
                }
                (length, bytes) = (length - boundaries.len(), bytes + end.length as usize);
            }
            bytes
        };
        bytes_before(lengths.end).saturating_sub(bytes_before(lengths.start))
    }

    /// Roughly what it holds beyond `parent`. Its segments keep their whole files alive.
    pub fn bytes_of_memory(&self, parent: &FrozenPreprocessor) -> usize {
        let own = &self.segments[parent.segments.len()..];
        let files: FxHashMap<_, _> = own.iter().map(|it| (it.file.text().as_ptr(), it.file.text().len())).collect();
        let records = |it: &Segment| size_of_val(&*it.absent) + size_of_val(&*it.events) + size_of_val(&*it.boundaries);
        files.values().sum::<usize>() + own.iter().map(|segment| 2 * records(segment)).sum::<usize>()
    }

    /// A preprocessor for a main file, at the end of this prefix. The names and the source map of `context` must
    /// continue from the prefix's. If the prefix does not hold for the job, fails with the length that does.
    pub fn resume<'c>(&self, path: &str, text: Text, context: Context<'c>) -> Result<Preprocessor<'c>, usize> {
        let (mut preprocessor, mut passed) = (Preprocessor::start(path, text, context, self.definitions.clone()), 0);
        for segment in &self.segments {
            preprocessor.pass_over(segment).map_err(|held| passed + held)?;
            passed += segment.boundaries.len();
        }
        preprocessor.context.diagnostics.append(self.warnings.clone());
        Ok(preprocessor)
    }
}

/// The place that a job has come to, by which the prefixes that may hold from there are found.
#[derive(Clone, Copy)]
pub struct Upcoming {
    /// A hash of the first few lines from the next token on.
    pub text: u64,
    pub is_in_main_file: bool,
    /// How many bytes of the open files are still to be read.
    pub unread: usize,
}

const UPCOMING_BYTES: u32 = 128;

impl Preprocessor<'_> {
    /// Runs directives up to the next token, and leaves that to be read. `None` at the end of the input.
    pub fn upcoming(&mut self) -> Option<Upcoming> {
        let token = self.next_unexpanded();
        self.pending.push(token);
        (token.kind != Kind::End).then(|| Upcoming {
            text: FxBuildHasher.hash_one(self.lexer.excerpt(token.span.start, UPCOMING_BYTES)),
            is_in_main_file: self.open_files.len() == 1,
            unread: self.unread(),
        })
    }

    /// Runs directives up to the next token, and passes over the segment that must start there. Fails with how many of
    /// the segment's boundaries hold.
    fn pass_over(&mut self, segment: &Segment) -> Result<(), usize> {
        let start = self.next_unexpanded().span.start;
        if self.context.diagnostics.check().is_err()
            || self.matrix_order != segment.matrix_order
            || self.context.config.legacy_macro_expansion != segment.legacy_macro_expansion
        {
            return Err(0);
        }
        let absent = segment.absent.iter().take_while(|&&name| !self.macros.is_defined(name)).count();
        let agrees = |at: &&Checkpoint| {
            at.absent <= absent
                && self.expanded_tokens + at.expanded_tokens <= limits::EXPANDED_TOKENS
                && self.lexer.excerpt(start, at.length) == segment.file.excerpt(segment.start, at.length)
        };
        let agreeing = || &segment.boundaries[..segment.boundaries.partition_point(|at| agrees(&at))];
        let reach = Some(&segment.end).filter(agrees).or_else(|| agreeing().last()).ok_or(0usize)?;

        self.context.sources.forward(segment.span(reach), start);
        let events = segment.events[..reach.events].iter().take_while(|event| self.replay(event)).count();
        if !std::ptr::eq(reach, &segment.end) || events < reach.events {
            return Err(segment.boundaries.partition_point(|at| at.length <= reach.length && at.events <= events));
        }
        self.expanded_tokens += reach.expanded_tokens;
        self.conditionals.extend_from_slice(&reach.conditionals);
        self.lexer.jump(start + reach.length, reach.starts_line);
        Ok(())
    }

    /// False if the event has another outcome in this job.
    fn replay(&mut self, event: &Event) -> bool {
        match *event {
            Event::Consulted(name, old, ref text) => {
                self.macros.id(name).is_some_and(|new| new == old || self.forward_definition(old, new, text))
            }
            Event::Changed(name, definition) => {
                self.set_macro(name, definition);
                true
            }
            Event::Computed(name, value) => self.computed_value(name).is_some_and(|token| token.symbol == value),
            Event::HasInclude { ref name, is_angled, was_found } => {
                self.search(name, is_angled, Span::NONE).is_ok_and(|file| file.is_some() == was_found)
            }
            Event::PragmaOperator(span, ref tokens) => self.pragma(span, tokens).is_ok(),
        }
    }

    /// Makes the prefix's expansions of `old` point at this job's definition `new`, if that has the same text.
    fn forward_definition(&mut self, old: MacroId, new: MacroId, text: &str) -> bool {
        let (old, new) = (self.macros[old].span(), self.macros[new].span());
        let sources = &mut *self.context.sources;
        let target = sources.forwarded(new.start).unwrap_or(new.start);
        if let Some(earlier) = sources.forwarded(old.start) {
            return earlier == target;
        }
        sources.forward(old, target);
        sources.text(new) == Some(text)
    }
}
