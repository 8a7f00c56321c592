//! `cargo xtask TASK`: the project's chores.

mod bazel;
mod bench;
mod dist;
mod fuzz;
mod packaging;
mod platforms;
mod shaders;
mod tools;
mod vscode;

use std::path::Path;
use std::process::ExitCode;

use xshell::{Shell, cmd};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const VERSION: &str = env!("CARGO_PKG_VERSION");

const USAGE: &str = "usage: cargo xtask TASK
  test [FILTER]   install the test tools that are missing, and run the tests
  tools           only install them
  programs A..B   test the seeded programs from A up to B, and shrink those that fail
  mutants A..B    validate whatever compiles among the seeded mutants from A up to B
  fuzz TARGET S   fuzz for S seconds: arguments, preprocessor, parser, root-signature, compile or link
  bench [PART]    time shaders, growth, batch, library, linking, cpu, or every part; with --dist first, the last dist
  bench editor [FOLDER [FLAGS]]
                  the latency and memory of the language server, on a project of shaders
  chart FILE      draw docs/speed.svg from measurements, as docs/performance.md says
  examples        build and run the examples in Rust
  platforms [P]   check for macos or windows, run as wasm or under wine, or all four
  installs        install from a git URL and from the packaged crates, and try each
  dist            make the release for Linux: static, optimised with a profile, and laid out as DXC's
  vscode          make only its extension for VS Code, as target/hilsa.vsix
  bazel           test the rules for Bazel, with remote execution and a remote cache on this machine
  lint            check the formatting, and run clippy, buildifier, Biome and tsc with warnings denied";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    run(&arguments).map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(arguments: &[String]) -> Outcome {
    let shell = Shell::new()?;
    shell.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).parent().ok_or("xtask lies in the workspace")?);
    match arguments.split_first().map(|(task, rest)| (task.as_str(), rest)) {
        Some(("test", filter)) => {
            tools::install(&shell)?;
            Ok(cmd!(shell, "cargo test --locked --no-fail-fast -- {filter...}").run()?)
        }
        Some(("programs", [seeds])) => campaign(&shell, "HILSA_PROGRAMS", seeds),
        Some(("mutants", [seeds])) => campaign(&shell, "HILSA_MUTANTS", seeds),
        Some(("fuzz", [target, seconds])) => fuzz::run(&shell, target, seconds),
        Some(("tools", [])) => tools::install(&shell),
        Some(("bench", parts)) => bench::run(&shell, parts),
        Some(("chart", [file])) => bench::chart::run(&shell, file),
        Some(("examples", [])) => packaging::examples(&shell),
        Some(("platforms", names)) => platforms::run(&shell, names),
        Some(("installs", [])) => packaging::installs(&shell),
        Some(("dist", [])) => dist::run(&shell),
        Some(("vscode", [])) => vscode::package(&shell, Path::new("target")),
        Some(("bazel", [])) => bazel::run(&shell),
        Some(("lint", [])) => lint(&shell),
        _ => Err(USAGE.into()),
    }
}

/// `variable` tells the test runner which campaign the seeds are for.
fn campaign(shell: &Shell, variable: &str, seeds: &str) -> Outcome {
    tools::install(shell)?;
    if shell.var_os("HILSA").is_none() {
        cmd!(shell, "cargo build --release --locked --package hilsa-cli").run()?;
        shell.set_var("HILSA", "target/release/hilsa");
    }
    let optimized =
        ["opt-level=2", "debug-assertions=false"].map(|key| format!("--config=profile.test.package.hilsa-tests.{key}"));
    Ok(cmd!(shell, "cargo test --locked {optimized...} --test cases -- --format terse").env(variable, seeds).run()?)
}

fn lint(shell: &Shell) -> Outcome {
    cmd!(shell, "cargo fmt --all --check").run()?;
    cmd!(shell, "cargo clippy --locked --workspace --all-targets -- -D warnings").run()?;
    fuzz::lint(shell)?;
    bazel::lint(shell)?;
    vscode::lint(shell)?;
    tools::lint(shell)
}

/// Puts a copy of `folder` inside `parent`.
fn copy_folder(shell: &Shell, folder: &str, parent: &Path) -> Outcome {
    shell.create_dir(parent)?;
    Ok(cmd!(shell, "cp -R {folder} {parent}").quiet().run()?)
}
