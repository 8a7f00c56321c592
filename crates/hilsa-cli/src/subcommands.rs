//! What the command does beside compiling: `hilsa WORD ARGUMENTS`.

use std::path::Path;

use hilsa::command::Command;

use crate::arguments;
use crate::failure::{Failure, Status};

/// Is given the arguments after the word.
type Run = fn(&[String]) -> Result<Status, Failure>;

const SUBCOMMANDS: &[(&str, Run)] = &[
    #[cfg(feature = "lsp")]
    ("lsp", lsp),
    #[cfg(feature = "run")]
    ("run", crate::running::run),
    #[cfg(feature = "run")]
    ("test", crate::running::test),
    #[cfg(feature = "run")]
    ("dap", crate::running::dap),
];

/// A source may have any name, so a line that is a whole compile of a file called by the word stays one.
pub fn find(arguments: &[String]) -> Option<Run> {
    let &(_, run) = SUBCOMMANDS.iter().find(|(word, _)| arguments.first().is_some_and(|first| first == word))?;
    let is_compile = || !matches!(arguments::parse(arguments), Err(_) | Ok(Command::Print(_)));
    (!Path::new(&arguments[0]).is_file() || !is_compile()).then_some(run)
}

#[cfg(feature = "lsp")]
fn lsp(arguments: &[String]) -> Result<Status, Failure> {
    if let Ok(Command::Print(text)) = Command::parse(arguments) {
        return crate::job::write("-", text.as_bytes()).map(|()| Status::Success);
    }
    // Editors pass `--stdio` to servers that have other transports too.
    let flags = arguments.iter().filter(|argument| *argument != "--stdio").cloned().collect();
    hilsa_lsp::serve(flags).map(|()| Status::Success).map_err(Failure::refuse)
}
