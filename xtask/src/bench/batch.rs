//! The rate over a tree of permutations: `--batch` against a process of DXC for each.

use xshell::{Shell, cmd};

use super::{DXC, HILSA, SCRATCH, megabytes, seconds};
use crate::Outcome;

pub const SWITCHES: [&str; 10] = [
    "TWO_SIDED",
    "PARALLAX",
    "VERTEX_COLOR",
    "CUTOUT",
    "NORMAL_MAP",
    "DECALS",
    "CLEAR_COAT",
    "SHADOWS",
    "EMISSIVE",
    "FOG",
];
pub const PERMUTATIONS: u32 = 1 << SWITCHES.len();
const ROUNDS: u32 = 3;

/// One line of arguments, in which `value` gives each switch's value and `name` its part of the output's name.
fn line(folder: &str, value: impl Fn(usize) -> String, name: impl Fn(usize) -> String) -> String {
    let defines: String =
        SWITCHES.iter().enumerate().map(|(at, switch)| format!("-D{switch}={} ", value(at))).collect();
    let output: String = (0..SWITCHES.len()).map(name).collect();
    format!("-T ps_6_0 {defines}-Fo \"{folder}/{output}.dxil\" benches/material.hlsl\n")
}

/// The line of a batch that writes every permutation to `folder`.
pub fn tree(folder: &str) -> String {
    line(folder, |_| "{0,1}".to_owned(), |at| format!("{{{}}}", SWITCHES[at]))
}

pub fn run(shell: &Shell) -> Outcome {
    let folder = format!("{SCRATCH}/tree");
    let spelled_out = (0..PERMUTATIONS).map(|bits| {
        let bit = |at: usize| (bits >> at & 1).to_string();
        line(&folder, bit, bit)
    });
    let permuted = tree(&folder);
    shell.write_file(format!("{SCRATCH}/each.txt"), spelled_out.collect::<String>())?;
    shell.write_file(format!("{SCRATCH}/tree.txt"), &permuted)?;
    let copies = (0..10).map(|copy| permuted.replace(".dxil", &format!("-{copy}.dxil")));
    shell.write_file(format!("{SCRATCH}/trees.txt"), copies.collect::<String>())?;
    let rate = |command: &str, rounds| {
        (0..rounds).try_fold(0f64, |best, _| -> Outcome<f64> {
            shell.remove_path(&folder)?;
            shell.create_dir(&folder)?;
            Ok(best.max(f64::from(PERMUTATIONS) / seconds(shell, command, 1)?))
        })
    };
    let batch = |file: &str, threads: u32| format!("{HILSA} --batch {SCRATCH}/{file} -j {threads}");
    let theirs = rate(&format!("xargs -P2 -L1 -a {SCRATCH}/each.txt {DXC}"), 1)?;
    let ours = [rate(&batch("tree.txt", 1), ROUNDS)?, rate(&batch("tree.txt", 2), ROUNDS)?];
    println!("\n| {PERMUTATIONS} permutations | shaders a second | against DXC | against one thread |");
    println!("| --- | --: | --: | --: |\n| `xargs -P2` over DXC | {theirs:.0} | 1.0 | |");
    for (threads, rate) in (1..).zip(ours) {
        println!("| `hilsa --batch -j {threads}` | {rate:.0} | {:.1} | {:.2} |", rate / theirs, rate / ours[0]);
    }
    let summary = cmd!(shell, "{HILSA} --batch {SCRATCH}/tree.txt").read_stderr()?;
    let distinct = summary.split_once(" distinct").and_then(|(before, _)| before.rsplit(' ').next());
    println!("\nOf the {PERMUTATIONS}, {} are distinct.", distinct.ok_or("the summary counts no distinct jobs")?);
    let (one, ten) = (megabytes(shell, &batch("tree.txt", 2))?, megabytes(shell, &batch("trees.txt", 2))?);
    println!("Peak memory on two threads is {one:.0} MB, and {ten:.0} MB for ten times the jobs.");
    Ok(())
}
