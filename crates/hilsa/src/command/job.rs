//! What a command line asks for.

use std::num::NonZeroUsize;
use std::time::Duration;

use hilsa_dxil_format::container::PartKind;

use crate::Options;
use crate::options::Product;

#[derive(Clone, Debug)]
pub enum Command {
    Compile(Box<Job>),
    Batch(Batch),
    /// List or edit an object that is already compiled.
    Edit(Box<ObjectJob>),
    Recompile(Recompile),
    Link(Box<Job>),
    /// Print this text: the help, or the version.
    Print(String),
    /// Print the explanation of the error with this code.
    Explain(String),
}

/// `--batch`: the jobs in a file.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub file: String,
    /// `-j`. `None` is one for each core.
    pub threads: Option<NonZeroUsize>,
    /// `--watch`.
    pub watches: bool,
    /// `--list-unused-defines`.
    pub lists_unused_defines: bool,
    /// `--quiet`.
    pub is_quiet: bool,
}

/// One file to compile, and where the results go.
#[derive(Clone, Debug)]
pub struct Job {
    pub input: String,
    pub options: Options,
    pub outputs: Outputs,
    /// Whether `input` is a list of libraries.
    pub(super) is_link: bool,
    pub(super) attachments: Attachments,
    /// The root signature of `-verifyrootsignature`, as a part, once it has been read.
    pub(super) verified: Option<Vec<u8>>,
}

impl Job {
    /// The files that the arguments name to be read.
    pub fn inputs(&self) -> impl Iterator<Item = &str> {
        self.main_inputs().chain(self.attachments.files())
    }

    /// The source, or each library that is to be linked.
    pub fn main_inputs(&self) -> impl Iterator<Item = &str> {
        self.input.split(|letter| self.is_link && letter == ';').filter(|path| !path.is_empty())
    }

    /// `-P`.
    pub fn only_preprocesses(&self) -> bool {
        self.options.product == Product::Preprocessed
    }
}

/// `-dumpbin`: a job whose input is already compiled.
#[derive(Clone, Debug)]
pub struct ObjectJob {
    pub job: Job,
    pub(super) stripped: Vec<PartKind>,
}

/// A command line with `-recompile`. It becomes a job once its input has been read.
#[derive(Clone, Debug)]
pub struct Recompile {
    pub input: String,
    pub(super) arguments: Vec<String>,
}

/// The paths of the files that a job reads, beside its input and the headers.
#[derive(Clone, Debug, Default)]
pub struct Attachments {
    /// `-setrootsignature`.
    pub root_signature: Option<String>,
    /// `-setprivate`.
    pub private_data: Option<String>,
    /// `-import-binding-table`.
    pub binding_table: Option<String>,
    /// `-verifyrootsignature`.
    pub verified: Option<String>,
}

impl Attachments {
    pub fn files(&self) -> impl Iterator<Item = &str> {
        let paths = [&self.root_signature, &self.private_data, &self.binding_table, &self.verified];
        paths.into_iter().flatten().map(String::as_str)
    }
}

/// Each file may be `-`, which is standard output.
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    /// `-Fo`.
    pub object: Option<String>,
    /// `-Fc`, or standard output where no other output is named.
    pub listing: Option<String>,
    /// `--reflect`.
    pub reflection: Option<String>,
    /// `-Fh`.
    pub header: Option<String>,
    /// `-Vn`, or else `g_` and the entry point's name.
    pub header_variable: String,
    /// `-Fre`.
    pub reflection_data: Option<String>,
    /// `-Frs`.
    pub root_signature: Option<String>,
    /// `-Fsh`.
    pub hash: Option<String>,
    /// `-Fd`: a file, or a folder with a slash at its end.
    pub pdb: Option<String>,
    /// `-getprivate`.
    pub private_data: Option<String>,
    /// `-M`, `-MD` and `-MF`.
    pub depfile: Option<String>,
    /// `-Fe`.
    pub diagnostics: Option<String>,
    pub format: DiagnosticsFormat,
    /// `-H`.
    pub lists_includes: bool,
    /// `--time-passes`.
    pub shows_times: bool,
    /// `-ftime-trace`.
    pub time_trace: Option<String>,
}

impl Outputs {
    /// Builds preprocess with the arguments of the compile, so the outputs that only a compile has are dropped.
    pub(super) fn only_preprocess(&mut self, file: Option<String>) {
        self.object = file.or(self.object.take());
        (self.listing, self.private_data, self.reflection_data, self.root_signature, self.hash, self.pdb) =
            Default::default();
    }

    /// The files that hold what the compile makes, and so are the targets of the depfile's rule.
    pub fn products(&self) -> impl Iterator<Item = &str> {
        let named =
            [&self.object, &self.listing, &self.reflection, &self.header].into_iter().flatten().map(String::as_str);
        named.chain(self.sidecars().filter(|path| !is_folder(path)))
    }

    /// The outputs that only DXIL has.
    pub(super) fn sidecars(&self) -> impl Iterator<Item = &str> {
        [&self.reflection_data, &self.root_signature, &self.hash, &self.pdb, &self.private_data]
            .into_iter()
            .flatten()
            .map(String::as_str)
    }

    /// Where the debug information goes, given the name that the compile gave it.
    pub fn pdb_path(&self, name: &str) -> Option<String> {
        self.pdb.as_ref().map(|path| if is_folder(path) { format!("{path}{name}") } else { path.clone() })
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.products()
            .chain([&self.depfile, &self.diagnostics, &self.time_trace].into_iter().flatten().map(String::as_str))
    }
}

/// The steps of a compile in Chrome's [trace format], one after another within an event for the whole.
///
/// [trace format]: https://perfetto.dev/docs/getting-started/other-formats#chrome-json-format
pub fn time_trace(steps: &[(&str, Duration)]) -> String {
    let event = |name: &str, start: Duration, end: Duration| {
        let (start, length) = (start.as_micros(), end.as_micros() - start.as_micros());
        format!(r#"{{"pid":1,"tid":0,"ph":"X","ts":{start},"dur":{length},"name":"{name}"}}"#)
    };
    let (mut events, mut end) = (Vec::new(), Duration::ZERO);
    for &(name, time) in steps {
        events.push(event(name, end, end + time));
        end += time;
    }
    events.push(event("Compile", Duration::ZERO, end));
    format!("{{\"traceEvents\":[\n{}\n]}}\n", events.join(",\n"))
}

pub(super) fn is_folder(path: &str) -> bool {
    path.ends_with(['/', '\\'])
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DiagnosticsFormat {
    #[default]
    Clang,
    Msvc,
    Json,
}
