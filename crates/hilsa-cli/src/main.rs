//! The `hilsa` command: arguments, the terminal and exit statuses.

mod files;

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use hilsa::{Command, Diagnostic, Error, Job};

/// The exit statuses of failure.
#[derive(Clone, Copy)]
enum Failure {
    BadInput = 1,
    /// `EX_SOFTWARE`.
    OurFault = 70,
}

fn main() -> ExitCode {
    run().map_or_else(|failure| ExitCode::from(failure as u8), |()| ExitCode::SUCCESS)
}

fn run() -> Result<(), Failure> {
    let arguments: Result<Vec<_>, _> = std::env::args_os().skip(1).map(|argument| argument.into_string()).collect();
    let arguments = arguments.map_err(|argument| refuse(format!("'{}' is not valid Unicode", argument.display())))?;
    match Command::parse(arguments).map_err(refuse)? {
        Command::Compile(job) => compile(&job),
        Command::Print(text) => write("-", text.as_bytes()),
        other => Err(our_fault(format!("no way to carry out {other:?}"))),
    }
}

fn compile(job: &Job) -> Result<(), Failure> {
    let source = files::read(&job.input).map_err(|error| refuse(format!("cannot read '{}': {error}", job.input)))?;
    match hilsa::compile(&job.input, &source, &job.options, &mut files::Disk) {
        Ok(output) => {
            show(&output.warnings);
            let Some(path) = &job.output else { return Ok(()) };
            if let Some(read) = files::find_same(path, std::iter::once(&job.input).chain(&output.included)) {
                return Err(refuse(format!("the output '{path}' would replace the source '{read}'")));
            }
            write(path, &output.object)
        }
        Err(Error::Rejected(diagnostics)) => {
            show(&diagnostics);
            Err(Failure::BadInput)
        }
        Err(fault) => Err(our_fault(fault)),
    }
}

fn write(path: &str, bytes: &[u8]) -> Result<(), Failure> {
    files::write(path, bytes).map_err(|error| refuse(format!("cannot write '{path}': {error}")))
}

fn show(diagnostics: &[Diagnostic]) {
    if !diagnostics.is_empty() {
        say(&diagnostics.iter().map(|diagnostic| format!("{}\n", diagnostic.colored())).collect::<String>());
    }
}

fn refuse(reason: impl Display) -> Failure {
    say(&format!("hilsa: error: {reason}\n"));
    Failure::BadInput
}

fn our_fault(fault: impl Display) -> Failure {
    say(&format!(
        "hilsa: {fault}\nThis is a fault in hilsa. Please report it, with the arguments and the output of -P.\n"
    ));
    Failure::OurFault
}

/// Writes to standard error, in colour only if that is a terminal. If it is closed, there is no one to tell.
fn say(text: &str) {
    let mut stream = anstream::AutoStream::new(Vec::new(), anstream::AutoStream::choice(&std::io::stderr()));
    let _ = stream.write_all(text.as_bytes()).and_then(|()| std::io::stderr().write_all(&stream.into_inner()));
}
