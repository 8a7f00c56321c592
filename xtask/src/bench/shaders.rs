//! Whole-process time on each example and on the benchmark's own shaders.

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
    let mut files = [shell.read_dir("examples")?, shell.read_dir("benches")?].concat();
    files.retain(|file| file.extension().is_some_and(|ending| ending == "hlsl"));
    let mut shaders = Vec::new();
    for file in files {
        let text = shell.read_file(&file)?;
        let directive = |name: &str| text.lines().find_map(|line| line.strip_prefix(name));
        if directive("//@ only:").is_none_or(|only| only.contains("spirv") != flag.is_empty()) {
            let arguments = directive("//@ args:").ok_or("a shader names its arguments")?;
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
