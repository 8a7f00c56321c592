//! Records the profile that guides the release's optimisation, from the project's own shaders.

use std::path::{Path, PathBuf};

use xshell::{Shell, cmd};

use super::BUILDS;
use crate::shaders::{self, Shader};
use crate::{Outcome, bench, tools};

/// How often each realistic shader is compiled, so that together they outweigh the tests.
const ROUNDS: u32 = 20;

pub fn profile(shell: &Shell, hilsa: &Path) -> Outcome<PathBuf> {
    let scratch = shell.create_temp_dir()?;
    let (scratch, counts) = (scratch.path(), scratch.path().join("counts"));
    let _counts = shell.push_env("LLVM_PROFILE_FILE", counts.join("%m.profraw"));

    for job in jobs(&shaders::realistic(shell)?) {
        for _ in 0..ROUNDS {
            let arguments = job.split_whitespace();
            cmd!(shell, "{hilsa} {arguments...} -no-warnings -Fo {scratch}/out").quiet().run()?;
        }
    }

    // The tests reach every feature, so that none is taken for cold code. Only the reports of errors should be.
    let mut tests = shaders::tests(shell)?;
    tests.retain(|test| test.comments("error").chain(test.comments("text")).next().is_none());
    let outputs = scratch.display();
    let line = |(number, job)| format!("{job} -no-warnings -Fo \"{outputs}/test-{number}\"\n");
    let batch: String = jobs(&tests).enumerate().map(line).collect();
    shell.write_file(scratch.join("batch"), batch + &bench::batch::tree(&outputs.to_string()))?;
    // Threads would race for the counters.
    cmd!(shell, "{hilsa} --batch {scratch}/batch -j 1").run()?;

    run_shaders(shell, hilsa, &outputs.to_string())?;

    let (profdata, profile) = (llvm_profdata(shell)?, shell.current_dir().join(BUILDS).join("hilsa.profdata"));
    cmd!(shell, "{profdata} merge --output {profile} {counts}").run()?;
    Ok(profile)
}

/// Code that never ran is built for size, and the machine's loops would then not be vectorised.
fn run_shaders(shell: &Shell, hilsa: &Path, folder: &str) -> Outcome {
    bench::cpu::write_input(shell, folder)?;
    for (name, _, [_, writes]) in bench::cpu::SHADERS {
        let pipeline = bench::cpu::write_pipeline(shell, folder, writes, "128,1,1")?;
        for flag in [Some("--unchecked"), None] {
            cmd!(shell, "{hilsa} run {flag...} --jobs 1 --pipeline {pipeline} --save {folder} benches/cpu/{name}.hlsl")
                .run()?;
        }
    }
    Ok(())
}

/// The arguments and the source of every run.
fn jobs(shaders: &[Shader]) -> impl Iterator<Item = String> {
    shaders.iter().flat_map(|shader| shader.all_runs().map(|arguments| format!("{arguments} {}", shader.path)))
}

/// It reads only the counts of its own version of LLVM, so that must be rustc's.
fn llvm_profdata(shell: &Shell) -> Outcome<PathBuf> {
    let rustc = cmd!(shell, "rustc --version --verbose").read()?;
    let version = rustc.split_once("LLVM version: ").and_then(|(_, version)| version.split('.').next());
    let version = version.ok_or("rustc does not name its LLVM")?;
    let prefix = tools::install_conda(shell, &format!("llvm-{version}"), &[&format!("llvm-tools={version}")])?;
    Ok(prefix.join("bin/llvm-profdata"))
}
