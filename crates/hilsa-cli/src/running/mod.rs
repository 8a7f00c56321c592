//! `hilsa run`, `hilsa test` and `hilsa dap`: the files that they read, and how they report.

mod flags;
mod run;
mod test;

use std::fs::File;
use std::io::{self, BufReader, Read};

use hilsa::command::{DiagnosticsFormat, Job};
use hilsa::{Diagnostic, FileSystem};
use hilsa_dap::{Debuggee, Launch};
use hilsa_run::{Error, Pipeline, Suite};

use self::flags::Flags;
pub use self::run::run;
pub use self::test::test;
use crate::claims::{Claim, Claims};
use crate::failure::{Failure, Status};
use crate::{arguments, formats, job};

/// A little more than a pipeline takes, so that an endless file gets its error.
const LONGEST_DATA_FILE: u64 = (1 << 30) + (1 << 20);

/// What a command reads before it compiles.
struct Inputs {
    flags: Flags,
    pipeline: Pipeline,
    /// One for each source.
    jobs: Vec<Job>,
    /// Every file that has been read, so that no output replaces one.
    claims: Claims,
}

impl Inputs {
    fn read(flags: Flags, arguments: &[String]) -> Result<Inputs, Failure> {
        let mut paths: Vec<_> =
            arguments::response_files(arguments).map(str::to_owned).chain(flags.pipeline.clone()).collect();
        let load = |path: &str| {
            paths.push(path.to_owned());
            let mut bytes = Vec::new();
            File::open(path)?.take(LONGEST_DATA_FILE).read_to_end(&mut bytes).map(|_| bytes)
        };
        let pipeline = match &flags.pipeline {
            Some(path) => Pipeline::parse(path, job::read(path)?.text(), load)
                .map_err(|it| failure(&it, DiagnosticsFormat::Clang))?,
            None => Pipeline::default(),
        };
        let is_drawn = flags.image.is_some() || flags.size.is_some() || pipeline.is_for_pixels();
        let (profile, entry) = (if is_drawn { "ps_6_8" } else { "cs_6_8" }, pipeline.entry().unwrap_or("main"));
        // The user's flags come later, and so override these. A header is a natural place for tests.
        let defaults = ["-T", profile, "-E", entry, "-Wno-pragma-once-outside-header"];
        let words: Vec<_> = defaults.map(str::to_owned).into_iter().chain(flags.rest.iter().cloned()).collect();
        let mut jobs = Job::parse_each(&words).map_err(Failure::refuse)?;
        if jobs.is_empty() {
            return Err(Failure::refuse("no input file; '--help' shows the usage"));
        }
        jobs.iter_mut().try_for_each(job::attach_files)?;
        paths.extend(jobs.iter().flat_map(Job::inputs).map(str::to_owned));
        let mut inputs = Inputs { flags, pipeline, jobs, claims: Claims::default() };
        claim_sources(&mut inputs.claims, &paths)?;
        Ok(inputs)
    }

    fn only_job(&self) -> Result<&Job, Failure> {
        match &self.jobs[..] {
            [first, second, ..] => {
                Err(Failure::refuse(format!("more than one input file: '{}' and '{}'", first.input, second.input)))
            }
            jobs => Ok(&jobs[0]),
        }
    }
}

fn claim_sources(claims: &mut Claims, paths: &[String]) -> Result<(), Failure> {
    paths.iter().try_for_each(|path| claims.add(Claim::source(path, None)))
}

/// Writes none of the files if one would replace a source, or another of them.
fn write_all(claims: &mut Claims, files: &[(String, &[u8])]) -> Result<(), Failure> {
    files.iter().try_for_each(|(path, _)| claims.add(Claim::output(path, None)))?;
    files.iter().try_for_each(|(path, bytes)| job::write(path, bytes))
}

fn print(text: &str) -> Result<(), Failure> {
    job::write("-", text.as_bytes())
}

fn render(diagnostics: &[Diagnostic], format: DiagnosticsFormat) -> String {
    diagnostics.iter().map(|diagnostic| formats::diagnostic(diagnostic, format)).collect()
}

fn failure(error: &Error, format: DiagnosticsFormat) -> Failure {
    let message = match error {
        Error::Compile(hilsa::Error::Rejected(diagnostics)) => render(diagnostics, format),
        Error::Compile(fault) => return Failure::internal(fault),
        Error::Fault(fault) => formats::diagnostic(&fault.diagnostic, format),
        other => format!("{other}\n"),
    };
    Failure { status: Status::BadInput, message }
}

/// `hilsa dap`.
pub fn dap(arguments: &[String]) -> Result<Status, Failure> {
    match arguments {
        [] => hilsa_dap::serve(BufReader::new(io::stdin()), &mut io::stdout(), &|it| {
            launch(it).map_err(|it| plain(&it.message))
        }),
        [only] if only == "--help" => print("Usage: hilsa dap\n\nA debug adapter, on standard input and output.\n")?,
        _ => return Err(Failure::refuse("'hilsa dap' takes no arguments; its client gives them with 'launch'")),
    }
    Ok(Status::Success)
}

fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

fn launch(Launch { arguments, test, directory }: Launch) -> Result<Debuggee, Failure> {
    if let Some(path) = directory {
        std::env::set_current_dir(&path).map_err(|error| Failure::refuse(format!("cannot enter '{path}': {error}")))?;
    }
    let is_standard_stream = |word: &String| word == "-" || word.starts_with("--") && word.ends_with("=-");
    if arguments::expand(&arguments)?.iter().any(is_standard_stream) {
        return Err(Failure::refuse(
            "'-' cannot be used in the debugger, whose messages take standard input and output",
        ));
    }
    let grammar = if test.is_some() { flags::TEST } else { flags::RUN };
    let mut inputs = Inputs::read(grammar.parse(&arguments)?, &arguments)?;
    let shader = match test {
        None => run::compile(&mut inputs)?,
        Some(name) => {
            let job = inputs.only_job()?;
            let suite = Suite::compile(&job.input, &job::read(&job.input)?, &job.options, &mut FileSystem);
            suite.and_then(|suite| suite.into_shader(&name)).map_err(|error| failure(&error, job.outputs.format))?
        }
    };
    let (pipeline, settings) = (std::mem::take(&mut inputs.pipeline), inputs.flags.settings.clone());
    let finish = move |result| {
        let mut output = String::new();
        let failure = run::conclude(&mut inputs, result, &mut output).err();
        let (errors, status) = failure.map_or((String::new(), Status::Success), |it| (plain(&it.message), it.status));
        hilsa_dap::Ending { output, errors, status: status as u8 }
    };
    Ok(Debuggee { shader, pipeline, settings, finish: Box::new(finish) })
}
