//! The `hilsa` command.

mod arguments;
mod batch;
mod files;
mod formats;
mod heap;
mod job;
mod reflection;
mod spare_core;
mod terminal;

use std::process::ExitCode;

use hilsa::command::Command;

use crate::job::{Failure, Status};

fn main() -> ExitCode {
    let status = job::guard(run).unwrap_or_else(|failure| {
        terminal::say(&failure.message);
        failure.status
    });
    ExitCode::from(status as u8)
}

fn run() -> Result<Status, Failure> {
    let arguments: Result<Vec<_>, _> = std::env::args_os().skip(1).map(|argument| argument.into_string()).collect();
    let arguments = arguments.map_err(|bad| Failure::refuse(format!("'{}' is not valid Unicode", bad.display())))?;
    match arguments::parse(arguments)? {
        Command::Compile(mut job) => {
            job.use_spare_core(spare_core::setup);
            heap::make_room(&job.input);
            let compile = |source: &_| hilsa::compile(&job.input, source, &job.options, &mut files::Once);
            let report = job::run(&job, job::read(&job.input), compile);
            terminal::say(&report.messages.concat());
            Ok(report.status)
        }
        Command::Batch { file, threads } => batch::run(&file, threads),
        Command::List { object, listing } => job::list(&object, &listing).map(|()| Status::Success),
        Command::Print(text) => job::write("-", text.as_bytes()).map(|()| Status::Success),
    }
}
