//! Validators that stay running, one of each for a thread, since they take longer to start than to check a shader.

use std::cell::Cell;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Stdio};
use std::thread::LocalKey;

use crate::case::Target;
use crate::{Checked, tools};

thread_local! {
    static DXIL: Cell<Option<Child>> = const { Cell::new(None) };
    static SPIRV: Cell<Option<Child>> = const { Cell::new(None) };
}

pub fn validate(target: Target, object: &Path, arguments: &[&str]) -> Checked {
    let (path, (environment, layout)) = (object.display(), tools::spirv_rules(arguments));
    match target {
        Target::Dxil => ask(&DXIL, "dxil_check", &format!("validate {path}")),
        Target::Spirv => ask(&SPIRV, "spirv_check", &format!("{environment} {} {path}", layout.unwrap_or("-"))),
    }
    .map(drop)
}

/// Microsoft's disassembly of a container that is valid.
pub fn list_dxil(object: &Path) -> Checked<String> {
    ask(&DXIL, "dxil_check", &format!("list {}", object.display()))
}

/// An answer is some text, a byte that is `+` for success, and a zero.
fn ask(running: &'static LocalKey<Cell<Option<Child>>>, tool: &str, request: &str) -> Checked<String> {
    let start = || tools::own(tool).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let mut validator = running.take().map_or_else(start, Ok).map_err(|error| format!("{tool}: {error}"))?;
    validator.stdin.as_mut().ok_or("it has no input")?.write_all(format!("{request}\n").as_bytes())?;
    let mut answer = Vec::new();
    BufReader::new(validator.stdout.as_mut().ok_or("it has no output")?).read_until(0, &mut answer)?;
    let [text @ .., verdict, 0] = &answer[..] else { return Err(format!("{tool}: {}", validator.wait()?).into()) };
    running.set(Some(validator));
    let text = String::from_utf8_lossy(text).into_owned();
    if *verdict == b'+' { Ok(text) } else { Err(text.into()) }
}
