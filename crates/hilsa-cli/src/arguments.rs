//! Reading a command line, with the files that it takes arguments and options from.

use hilsa::command::{self, Command};

use crate::failure::Failure;
use crate::job;

/// The files that hold some of the arguments.
pub fn response_files(arguments: &[String]) -> impl Iterator<Item = &str> {
    arguments.iter().filter_map(|argument| argument.strip_prefix('@'))
}

/// Reads a command line, in which `@FILE` stands for the arguments in that file, and the files that go into the
/// options of a compile.
pub fn parse(arguments: &[String]) -> Result<Command, Failure> {
    let mut expanded = Vec::with_capacity(arguments.len());
    for argument in arguments {
        let Some(path) = argument.strip_prefix('@') else {
            expanded.push(argument.clone());
            continue;
        };
        expanded.extend(command::response_words(path, job::read(path)?.text()).map_err(Failure::refuse)?);
    }
    let mut command = Command::parse(expanded).map_err(Failure::refuse)?;
    if let Command::Compile(job) = &mut command {
        job::attach_files(job)?;
    }
    Ok(command)
}
