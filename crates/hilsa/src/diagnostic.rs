//! Diagnostics as a caller sees them, with places in files, and their text.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstyle::{AnsiColor, Style};

use crate::ErrorCode;

/// An error or a warning. It displays as `FILE:LINE:COLUMN: error: … [H0401]`, then the source line and the notes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// A warning that `-WX` made an error is an error here.
    pub severity: Severity,
    /// An error's code, which keeps its meaning between releases. A warning has a name instead.
    pub code: Option<ErrorCode>,
    /// A warning's name, as in `-Wno-NAME`.
    pub name: Option<&'static str>,
    /// What is wrong. The wording may change between releases.
    pub message: String,
    /// `None` for what concerns no one place, such as a missing entry point.
    pub location: Option<Location>,
    /// The `#include` lines that lead to the place, outermost first.
    pub included_from: Vec<Location>,
    /// The macros that were expanded to reach the place, then anything else that explains it.
    pub notes: Vec<Note>,
}

/// Whether a diagnostic makes the compile fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The compile goes on.
    Warning,
    /// The compile fails.
    Error,
}

impl Display for Severity {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind().word)
    }
}

/// More about a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// What it adds.
    pub message: String,
    /// The place that it speaks of.
    pub location: Option<Location>,
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file's path, or the one that `#line` gave.
    pub path: String,
    /// Counted from one.
    pub line: u32,
    /// Counted from one, in characters.
    pub column: u32,
    /// The line, or as much of a long one as is worth showing.
    excerpt: String,
    /// The bytes of `excerpt` that the place covers.
    marked: Range<usize>,
    /// The file that holds it and its bytes there, whatever `#line` says.
    extent: (String, Range<usize>),
}

/// How many bytes of a line are kept on each side of a place. Generated shaders can be one very long line.
const EXCERPT_REACH: usize = 200;

impl Location {
    pub(crate) fn new(place: hilsa_base::Location<'_>, extent: hilsa_base::Extent<'_>) -> Location {
        let (text, start) = (place.line_text, place.column as usize - 1);
        let first = text.floor_char_boundary(start.saturating_sub(EXCERPT_REACH));
        let last = text.floor_char_boundary(start + EXCERPT_REACH);
        Location {
            path: place.path.to_owned(),
            line: place.line,
            column: text[..start].chars().count() as u32 + 1,
            excerpt: text[first..last].to_owned(),
            marked: start - first..(start + place.width as usize).min(last) - first,
            extent: (extent.file.path.clone(), extent.range),
        }
    }

    #[doc(hidden)]
    pub fn extent(&self) -> (&str, Range<usize>) {
        (&self.extent.0, self.extent.1.clone())
    }
}

impl Display for Location {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.path, self.line, self.column)
    }
}

impl Diagnostic {
    /// The message, and after it the error's code or the warning's flag in brackets.
    pub fn headline(&self) -> String {
        match (self.code, self.name) {
            (Some(code), _) => format!("{} [{code}]", self.message),
            (None, Some(name)) => format!("{} [-W{name}]", self.message),
            (None, None) => self.message.clone(),
        }
    }

    /// The same text as `Display` gives, with ANSI colours.
    pub fn colored(&self) -> impl Display {
        fmt::from_fn(|f| self.write(f, Palette::Colored))
    }

    fn write(&self, f: &mut Formatter<'_>, palette: Palette) -> fmt::Result {
        for directive in &self.included_from {
            writeln!(f, "In file included from {}:{}:", directive.path, directive.line)?;
        }
        self.severity.kind().write(f, palette, self.location.as_ref(), &self.headline())?;
        self.notes.iter().try_for_each(|note| {
            writeln!(f)?;
            NOTE.write(f, palette, note.location.as_ref(), &note.message)
        })
    }
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write(f, Palette::Plain)
    }
}

impl std::error::Error for Diagnostic {}

#[derive(Clone, Copy)]
enum Palette {
    Plain,
    Colored,
}

struct Kind {
    word: &'static str,
    color: AnsiColor,
    level: Level<'static>,
}

const ERROR: Kind = Kind { word: "error", color: AnsiColor::BrightRed, level: Level::ERROR };
const WARNING: Kind = Kind { word: "warning", color: AnsiColor::Yellow, level: Level::WARNING };
const NOTE: Kind = Kind { word: "note", color: AnsiColor::BrightGreen, level: Level::NOTE };

impl Severity {
    fn kind(self) -> Kind {
        if self == Severity::Error { ERROR } else { WARNING }
    }
}

impl Kind {
    fn write(self, f: &mut Formatter<'_>, palette: Palette, place: Option<&Location>, message: &str) -> fmt::Result {
        let (bold, tint, renderer) = match palette {
            Palette::Plain => (Style::new(), Style::new(), Renderer::plain()),
            Palette::Colored => (Style::new().bold(), self.color.on_default().bold(), Renderer::styled()),
        };
        if let Some(place) = place {
            write!(f, "{bold}{place}:{bold:#} ")?;
        }
        write!(f, "{tint}{}:{tint:#} {bold}{message}{bold:#}", self.word)?;
        let Some(place) = place else { return Ok(()) };
        let mark = AnnotationKind::Primary.span(place.marked.clone());
        let snippet = Snippet::source(&place.excerpt).line_start(place.line as usize).annotation(mark);
        write!(f, "\n{}", renderer.render(&[Group::with_level(self.level).element(snippet)]))
    }
}
