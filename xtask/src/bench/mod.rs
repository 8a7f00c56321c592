//! `cargo xtask bench`: hilsa beside DXC in one run, as Markdown tables. `docs/performance.md` gives the method.

pub mod batch;
pub mod chart;
pub mod cpu;
mod editor;
mod growth;
mod library;
mod linking;
mod shaders;

use std::process::{Command, Stdio};
use std::time::Instant;

use xshell::{Shell, cmd};

use crate::{Outcome, dist, tools};

/// A copy, as users run. The file that a linker has just written starts at another speed.
const HILSA: &str = "target/bench/bin/hilsa";
const DXC: &str = "target/tools/dxc";
const SCRATCH: &str = "target/bench";

type Part = fn(&Shell) -> Outcome;

const PARTS: &[(&str, Part)] = &[
    ("shaders", shaders::run),
    ("growth", growth::run),
    ("batch", batch::run),
    ("library", library::run),
    ("linking", linking::run),
    ("cpu", cpu::run),
];

pub fn run(shell: &Shell, arguments: &[String]) -> Outcome {
    let (is_dist, wanted) = match arguments {
        [first, rest @ ..] if first == "--dist" => (true, rest),
        _ => (false, arguments),
    };
    // What follows `editor` is a project for it.
    let (is_all, editor) = (wanted.is_empty(), wanted.iter().position(|name| name == "editor"));
    let (wanted, project) = editor.map_or((wanted, &[][..]), |at| (&wanted[..at], &wanted[at + 1..]));
    if let Some(unknown) = wanted.iter().find(|name| PARTS.iter().all(|part| part.0 != *name)) {
        return Err(format!("there is no benchmark called '{unknown}'").into());
    }
    tools::install_packages(shell, &["time"])?;
    tools::install_dxc(shell)?;
    let built = if is_dist {
        format!("{}/bin/hilsa", dist::folder())
    } else {
        cmd!(shell, "cargo build --release --locked --package hilsa-cli").run()?;
        "target/release/hilsa".to_owned()
    };
    cmd!(shell, "install -D {built} {HILSA}").run()?;
    let mut parts = PARTS.iter().filter(|part| is_all || wanted.iter().any(|name| name == part.0));
    parts.try_for_each(|part| part.1(shell))?;
    if is_all || editor.is_some() { editor::run(shell, project) } else { Ok(()) }
}

/// The seconds of a whole process by the clock, at best in so many rounds.
fn seconds(shell: &Shell, command: &str, rounds: u32) -> Outcome<f64> {
    let words: Vec<_> = command.split_whitespace().collect();
    let mut process = Command::new(words[0]);
    process.args(&words[1..]).current_dir(shell.current_dir()).stderr(Stdio::null());
    (0..rounds).try_fold(f64::INFINITY, |best, _| {
        let started = Instant::now();
        if process.status()?.success() { Ok(best.min(started.elapsed().as_secs_f64())) } else { Err(command.into()) }
    })
}

/// A process's peak memory, in megabytes.
fn megabytes(shell: &Shell, command: &str) -> Outcome<f64> {
    let words = command.split_whitespace();
    let report = cmd!(shell, "time --format %M {words...}").read_stderr()?;
    Ok(report.lines().last().unwrap_or_default().parse::<f64>()? / 1e3)
}
