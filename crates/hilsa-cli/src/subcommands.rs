//! What the command does beside compiling: `hilsa WORD ARGUMENTS`.

use hilsa::command::Command;

use crate::arguments;
use crate::failure::{Failure, Status};

/// Is given the arguments after the word.
type Run = fn(&[String]) -> Result<Status, Failure>;

const SUBCOMMANDS: &[(&str, Run)] = &[];

/// A source may have any name, so a line that is a whole compile of a file called by the word stays one.
pub fn find(arguments: &[String]) -> Option<Run> {
    let &(_, run) = SUBCOMMANDS.iter().find(|(word, _)| arguments.first().is_some_and(|first| first == word))?;
    matches!(arguments::parse(arguments), Err(_) | Ok(Command::Print(_))).then_some(run)
}
