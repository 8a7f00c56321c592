//! What a command line asks for.

use std::num::NonZeroUsize;

use crate::Options;

#[derive(Clone, Debug)]
pub enum Command {
    Compile(Box<Job>),
    /// Compile the jobs in a file, on so many threads or else on every core.
    Batch {
        file: String,
        threads: Option<NonZeroUsize>,
    },
    /// Print this text: the help, or the version.
    Print(String),
}

/// One file to compile, and where the results go.
#[derive(Clone, Debug)]
pub struct Job {
    pub input: String,
    pub options: Options,
    pub outputs: Outputs,
}

/// Each file may be `-`, which is standard output.
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    /// `-Fo`.
    pub object: Option<String>,
    /// `-Fc`, or standard output where no other output is named.
    pub listing: Option<String>,
    /// `-Fh`.
    pub header: Option<String>,
    /// `-Vn`, or else `g_` and the entry point's name.
    pub header_variable: String,
    /// `-M`, `-MD` and `-MF`.
    pub depfile: Option<String>,
    /// `-Fe`.
    pub diagnostics: Option<String>,
    pub format: DiagnosticsFormat,
    /// `-H`.
    pub lists_includes: bool,
}

impl Outputs {
    /// The files that hold what the compile makes, and so are the targets of the depfile's rule.
    pub fn products(&self) -> impl Iterator<Item = &str> {
        [&self.object, &self.listing, &self.header].into_iter().flatten().map(String::as_str)
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.products().chain([&self.depfile, &self.diagnostics].into_iter().flatten().map(String::as_str))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DiagnosticsFormat {
    #[default]
    Clang,
    Msvc,
    Json,
}
