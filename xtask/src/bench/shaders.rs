//! Whole-process time on each example and on the benchmark's own shaders.

use std::path::PathBuf;

use xshell::Shell;

use super::{DXC, HILSA, SCRATCH, TARGETS, seconds};
use crate::Outcome;

const ROUNDS: u32 = 10;

pub struct Shader {
    file: String,
    /// With the output and the file.
    pub arguments: String,
}

/// Those that compile for the target that `flag` chooses.
pub fn all(shell: &Shell, flag: &str) -> Outcome<Vec<Shader>> {
    among(shell, [shell.read_dir("examples")?, shell.read_dir("benches")?].concat(), flag)
}

/// The tests that compile for that target.
pub fn of_tests(shell: &Shell, flag: &str) -> Outcome<Vec<Shader>> {
    let folders = shell.read_dir("tests/cases")?.into_iter().map(|folder| shell.read_dir(folder));
    let mut shaders = among(shell, folders.collect::<Result<Vec<_>, _>>()?.concat(), flag)?;
    shaders.retain(|shader| seconds(shell, &format!("{HILSA} {}", shader.arguments), 1).is_ok());
    Ok(shaders)
}

fn among(shell: &Shell, mut files: Vec<PathBuf>, flag: &str) -> Outcome<Vec<Shader>> {
    files.retain(|file| file.extension().is_some_and(|ending| ending == "hlsl"));
    let mut shaders = Vec::new();
    for file in files {
        let text = String::from_utf8_lossy(&shell.read_binary_file(&file)?).into_owned();
        let directive = |name: &str| text.lines().find_map(|line| line.strip_prefix(name));
        if directive("//@ only:").is_none_or(|only| only.contains("spirv") != flag.is_empty()) {
            let arguments = directive("//@ args:").unwrap_or("-T cs_6_0");
            let file = file.strip_prefix(shell.current_dir())?.display().to_string();
            shaders.push(Shader { arguments: format!("{arguments} {flag} -Fo {SCRATCH}/out {file}"), file });
        }
    }
    Ok(shaders)
}

pub fn run(shell: &Shell) -> Outcome {
    println!("\n| shader | target | hilsa, ms | DXC, ms | speed-up |\n| --- | --- | --: | --: | --: |");
    for (target, flag) in TARGETS {
        let mut logarithms = Vec::new();
        for Shader { file, arguments } in all(shell, flag)? {
            let time = |compiler| seconds(shell, &format!("{compiler} {arguments}"), ROUNDS);
            let (ours, theirs) = (time(HILSA)?, time(DXC)?);
            println!("| {file} | {target} | {:.2} | {:.1} | {:.1} |", 1e3 * ours, 1e3 * theirs, theirs / ours);
            logarithms.push((theirs / ours).ln());
        }
        let mean = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();
        println!("| geometric mean | {target} | | | {mean:.1} |");
    }
    Ok(())
}
