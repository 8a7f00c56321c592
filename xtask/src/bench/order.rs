//! `cargo xtask order`: lists the functions that ordinary compiles run, which the linker then keeps together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use xshell::{Shell, cmd};

use super::{HILSA, SCRATCH, TARGETS, build, shaders};
use crate::Outcome;

const LIST: &str = "crates/hilsa-cli/hot_functions.txt";

/// A function that fewer of a target's compiles run than one in so many is left with the rest.
const RAREST: usize = 40;

pub fn run(shell: &Shell) -> Outcome {
    build(shell)?;
    let profile = format!("{SCRATCH}/callgrind.out");
    let callgrind = ["--quiet", "--tool=callgrind", "--demangle=no", "--compress-strings=no"];
    let (mut uses, mut compiles) = (BTreeMap::<String, [usize; TARGETS.len()]>::new(), 0);
    for (target, (_, flag)) in TARGETS.into_iter().enumerate() {
        // The benchmarks are more like real shaders than the tests are.
        let samples = [(shaders::all(shell, flag)?, 8), (shaders::of_tests(shell, flag)?, 1)];
        compiles = samples.iter().map(|(shaders, weight)| shaders.len() * weight).sum();
        for (shader, weight) in samples.iter().flat_map(|(all, weight)| all.iter().map(move |one| (one, weight))) {
            let arguments = shader.arguments.split_whitespace();
            let command = cmd!(shell, "valgrind {callgrind...} --callgrind-out-file={profile} {HILSA} {arguments...}");
            command.quiet().ignore_stderr().run()?;
            for name in functions(&shell.read_file(&profile)?) {
                uses.entry(name).or_default()[target] += weight;
            }
        }
    }
    let is_used = |count: usize| count * RAREST >= compiles;
    let mut hot: Vec<_> = uses.into_iter().filter(|(_, counts)| counts.iter().copied().any(is_used)).collect();
    // Each target's own functions lie on one side of the shared ones. Within each group, the commonest come first.
    hot.sort_by_key(|&(_, [dxil, spirv])| (i8::from(is_used(spirv)) - i8::from(is_used(dxil)), Reverse(dxil + spirv)));
    Ok(shell.write_file(LIST, hot.into_iter().map(|(name, _)| name + "\n").collect::<String>())?)
}

fn functions(profile: &str) -> BTreeSet<String> {
    let names = profile.lines().filter_map(|line| line.strip_prefix("fn="));
    // The others are levels of recursion, and code with no name.
    names.filter(|name| !name.contains(['\'', '(']) && !name.starts_with("0x")).map(without_hashes).collect()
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
