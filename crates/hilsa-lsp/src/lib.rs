//! `hilsa lsp`: the language server. What it knows of HLSL comes from `hilsa-analysis`.
//!
//! | module | its job |
//! | --- | --- |
//! | `project` | files, settings and the graph of includes: which compiles there are |
//! | `session` | which of those compiles each file is seen in |
//! | `protocol` | positions, URIs, capabilities, and answers in the protocol's types |
//! | `server` | the order in which things are done, and a handler for each message |

mod project;
mod protocol;
mod server;
mod session;

use std::io::{self, BufReader};

/// Serves an editor on standard input and output, until it says to exit. `arguments` are DXC's, for every file.
pub fn serve(arguments: Vec<String>) -> io::Result<()> {
    let serve = || server::run(BufReader::new(io::stdin()), Box::new(io::stdout()), arguments);
    server::spawn(serve)?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
