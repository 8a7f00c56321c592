//! Internal to hilsa: the lexer, preprocessor and parser.
//!
//! The parser pulls tokens from the preprocessor in small batches, so a whole translation unit is never held as tokens.

pub mod ast;
mod lexer;
pub mod limits;
mod literal;
mod lookalikes;
pub mod lookup;
mod parser;
mod preprocessor;
pub mod root_signature;
mod token;

pub use bumpalo::Bump;
use hilsa_base::{Config, Diagnostics, FileId, Names, SourceMap, Span};
pub use lexer::lexemes::{Lexeme, lexemes};
pub use parser::{FrozenParser, Parser};
pub use preprocessor::{FrozenPreprocessor, MacroRole, Preprocessor, Sight, Sighting, Upcoming, WarningPragmas};

/// The text of a file.
pub type Text = std::sync::Arc<str>;

/// Where included files come from. The preprocessor does the search, and asks for each path at most once.
pub trait IncludeSource {
    /// The text of the file at `path`, `None` if there is no such file, or why it cannot be read.
    /// The path has forward slashes and no `.`, and has `..` only at its start.
    fn load(&mut self, path: &str) -> Result<Option<Text>, String>;

    /// The path of a file that differs from `path` only in letter case.
    fn find_in_other_case(&mut self, _path: &str) -> Option<String> {
        None
    }

    /// What a folder points to, if it is a symbolic link that `..` does not lead back from.
    fn link_target(&self, _folder: &str) -> Option<String> {
        None
    }

    /// Whether two paths, whose files have the same text, name one file.
    fn is_same_file(&self, _first: &str, _second: &str) -> bool {
        false
    }
}

/// What the front end reads and adds to.
pub struct Context<'c> {
    pub config: &'c Config,
    pub includes: &'c mut dyn IncludeSource,
    pub sources: &'c mut SourceMap,
    pub names: &'c mut Names,
    pub diagnostics: &'c mut Diagnostics,
}

/// What preprocessing yields besides tokens.
#[derive(Clone, Debug, Default)]
pub struct Directives {
    /// The expansion of the configured root-signature macro, if that is defined, and the place of its name.
    pub root_signature: Option<(String, Span)>,
    /// Likewise for `-binding-table-define`.
    pub binding_table: Option<(String, Span)>,
    /// Each included file once, in the order of first inclusion.
    pub included: Vec<FileId>,
    pub warnings: WarningPragmas,
    /// Only if the compile is observed.
    pub sightings: Vec<Sighting>,
    /// An error, such as a missing include, ended the reading early. Further checks would only mislead.
    pub halted: bool,
}
