//! Reading a command line, with the files that it takes arguments and options from.

use hilsa::command::{self, Command};

use crate::failure::Failure;
use crate::job;

/// The files that hold some of the arguments.
pub fn response_files(arguments: &[String]) -> impl Iterator<Item = &str> {
    arguments.iter().filter_map(|argument| argument.strip_prefix('@'))
}

/// Replaces each `@FILE` with the arguments in that file.
pub fn expand(arguments: &[String]) -> Result<Vec<String>, Failure> {
    let mut expanded = Vec::with_capacity(arguments.len());
    for argument in arguments {
        let Some(path) = argument.strip_prefix('@') else {
            expanded.push(argument.clone());
            continue;
        };
        expanded.extend(command::response_words(path, job::read(path)?.text()).map_err(Failure::refuse)?);
    }
    Ok(expanded)
}

/// Reads a command line, and the files that go into the options of a compile.
pub fn parse(arguments: &[String]) -> Result<Command, Failure> {
    let mut command = Command::parse(expand(arguments)?).map_err(Failure::refuse)?;
    if let Command::Compile(job) = &mut command {
        job::attach_files(job)?;
    }
    Ok(command)
}
