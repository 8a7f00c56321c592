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
    if let Some((path, _hash)) = symbol.rsplit_once("17h").filter(|_| symbol.starts_with("_ZN")) {
        return format!("{path}17h*");
    }
    let mut parts = symbol.split("Cs");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |pattern, part| format!("{pattern}Cs*{}", part.trim_start_matches(char::is_alphanumeric)))
}
