//! The shared library's rate over the tree of permutations, as an engine's threads call it.

use xshell::{Shell, cmd};

use super::batch::{PERMUTATIONS, SWITCHES};
use super::seconds;
use crate::Outcome;

const CLIENT: &str = "target/tools/threads";

pub fn run(shell: &Shell) -> Outcome {
    cmd!(shell, "cargo build --release --locked --package hilsa-dxcapi").run()?;
    let rate = |preload: &str, threads: u32, rounds| -> Outcome<f64> {
        let command =
            format!("env LD_PRELOAD={preload} {CLIENT} {threads} benches/material.hlsl {}", SWITCHES.join(" "));
        Ok(f64::from(PERMUTATIONS) / seconds(shell, &command, rounds)?)
    };
    let hilsa = |threads| rate("target/release/libdxcompiler.so", threads, 5);
    let (theirs, ours) = (rate("", 2, 1)?, [hilsa(1)?, hilsa(2)?]);
    println!("\n| {PERMUTATIONS} permutations | shaders a second | against DXC | against one thread |");
    println!("| --- | --: | --: | --: |\n| DXC's library, 2 threads | {theirs:.0} | 1.0 | |");
    for (threads, rate) in ["1 thread", "2 threads"].into_iter().zip(ours) {
        println!("| hilsa's library, {threads} | {rate:.0} | {:.1} | {:.2} |", rate / theirs, rate / ours[0]);
    }
    Ok(())
}
