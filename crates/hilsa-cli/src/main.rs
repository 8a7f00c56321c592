//! The `hilsa` command.

mod arguments;
mod batch;
mod claims;
mod failure;
mod files;
mod formats;
mod heap;
mod job;
mod objects;
mod reflection;
#[cfg(feature = "run")]
mod running;
mod subcommands;
mod terminal;

use std::process::ExitCode;

use hilsa::command::{Command, Job};

use crate::claims::{Claim, Claims};
use crate::failure::{Failure, Status};

fn main() -> ExitCode {
    let status = failure::guard(run).unwrap_or_else(|failure| {
        terminal::say(&failure.message);
        failure.status
    });
    ExitCode::from(status as u8)
}

fn run() -> Result<Status, Failure> {
    let arguments: Result<Vec<_>, _> = std::env::args_os().skip(1).map(|argument| argument.into_string()).collect();
    let arguments = arguments.map_err(|bad| Failure::refuse(format!("'{}' is not valid Unicode", bad.display())))?;
    if let Some(run) = subcommands::find(&arguments) {
        return run(&arguments[1..]);
    }
    let command = arguments::parse(&arguments)?;
    let mut claims = Claims::default();
    arguments::response_files(&arguments).try_for_each(|path| claims.add(Claim::source(path, None)))?;
    match command {
        Command::Compile(job) => Ok(compile(&job, claims)),
        Command::Batch(batch) => batch::run(&batch, claims),
        Command::Edit(job) => objects::edit(*job, claims),
        Command::Link(job) => objects::link(*job, claims),
        Command::Recompile(command) => objects::recompile(&command, claims),
        Command::Explain(code) => job::explain(&code).map(|()| Status::Success),
        Command::Print(text) => job::write("-", text.as_bytes()).map(|()| Status::Success),
    }
}

/// A job that has the process to itself.
fn compile(job: &Job, claims: Claims) -> Status {
    heap::make_room(&job.input);
    let mut disk = files::RecordingFileSystem::default();
    let report =
        job::run(job, job::read(&job.input), |source| hilsa::compile(&job.input, source, &job.options, &mut disk));
    // A claim costs a system call and there may be hundreds of headers, so they are claimed only if an output exists
    // already and looks like text.
    if !disk.headers.is_empty() && !report.may_replace_header() {
        disk.headers.clear();
    }
    report.deliver(job.inputs().chain(disk.headers.iter().map(String::as_str)), claims)
}
