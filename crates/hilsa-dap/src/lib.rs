//! Internal to hilsa: the [debug adapter](https://microsoft.github.io/debug-adapter-protocol/specification).
//!
//! The shader runs on the adapter's own thread, which answers requests between statements. The debugger's threads are
//! those of the group that is running, and they stop and go together. What a value or an expression means is left to
//! `hilsa_run::debug`.

mod breakpoints;
mod client;
mod inspect;
mod session;
mod stepping;

use std::io::{BufRead, Write};

use hilsa_run::{Error, Pipeline, Run, Settings, Shader};

use crate::client::Client;
use crate::session::Session;

/// The arguments of the request `launch`.
pub struct Launch {
    /// Those of `hilsa run`, or of `hilsa test` if a test is named.
    pub arguments: Vec<String>,
    pub test: Option<String>,
    pub directory: Option<String>,
}

pub struct Debuggee {
    pub shader: Shader,
    pub pipeline: Pipeline,
    pub settings: Settings,
    /// Does what the command does after a run, and gives what that would print.
    pub finish: Box<dyn FnOnce(Result<Run, Error>) -> Ending>,
}

pub struct Ending {
    pub output: String,
    pub errors: String,
    pub status: u8,
}

/// Serves one session, until the client disconnects.
pub fn serve(
    input: impl BufRead + Send + 'static,
    output: &mut dyn Write,
    load: &dyn Fn(Launch) -> Result<Debuggee, String>,
) {
    Session::new(Client::new(input, output)).serve(load);
}
