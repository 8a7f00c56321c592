//! `cargo xtask order`: lists the functions that the benchmarks' shaders run, which the linker then keeps together.

use std::collections::BTreeMap;

use xshell::{Shell, cmd};

use super::{HILSA, SCRATCH, TARGETS, build, shaders};
use crate::Outcome;

const LIST: &str = "crates/hilsa-cli/hot_functions.txt";

pub fn run(shell: &Shell) -> Outcome {
    build(shell)?;
    let profile = format!("{SCRATCH}/callgrind.out");
    let mut used_by = BTreeMap::<String, [bool; TARGETS.len()]>::new();
    for (target, (_, flag)) in TARGETS.into_iter().enumerate() {
        for shader in shaders::all(shell, flag)? {
            let arguments = shader.arguments.split_whitespace();
            let callgrind = ["--quiet", "--tool=callgrind", "--demangle=no", "--compress-strings=no"];
            cmd!(shell, "valgrind {callgrind...} --callgrind-out-file={profile} {HILSA} {arguments...}").run()?;
            for name in shell.read_file(&profile)?.lines().filter_map(|line| line.strip_prefix("fn=")) {
                // The others are levels of recursion, and code with no name.
                if !name.contains(['\'', '(']) && !name.starts_with("0x") {
                    used_by.entry(without_hashes(name)).or_default()[target] = true;
                }
            }
        }
    }
    let mut functions: Vec<_> = used_by.into_iter().collect();
    functions.sort_by_key(|&(_, targets)| std::cmp::Reverse(targets));
    Ok(shell.write_file(LIST, functions.into_iter().map(|(name, _)| name + "\n").collect::<String>())?)
}

/// A symbol with `*` for the parts that change from build to build, in either of Rust's manglings.
fn without_hashes(symbol: &str) -> String {
    match symbol.rsplit_once("17h") {
        Some((path, _hash)) if symbol.starts_with("_ZN") => format!("{path}17h*"),
        _ if symbol.starts_with("_R") => {
            // A crate's hash follows `Cs`, and the number of a copy follows a dot.
            let name = symbol.split_once('.').map_or(symbol, |(name, _copy)| name);
            let parts = name.split("Cs").enumerate();
            let parts =
                parts.map(|(at, part)| part.trim_start_matches(|letter: char| at > 0 && letter.is_alphanumeric()));
            parts.collect::<Vec<_>>().join("Cs*") + "*"
        }
        _ => symbol.to_owned(),
    }
}
