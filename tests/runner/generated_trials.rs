//! Runs the generated tests. One that fails is saved under `target/generated`, as a file that the runner can take.

use std::fs;
use std::ops::Range;

use libtest_mimic::{Failed, Trial};

use crate::case::{Case, Target};
use crate::generated::{self, Recipe, programs};
use crate::{Checked, debug_information, run};

const FOLDER: &str = "target/generated";
/// The programs that every run tests.
const QUICK_SEEDS: Range<u64> = 0..16;
/// Those that the debuggers step through as well.
const STEPPED_SEEDS: Range<u64> = 0..8;

pub fn all() -> Vec<Trial> {
    let programs = QUICK_SEEDS.flat_map(|seed| {
        Target::BOTH.map(|target| {
            let write = move || programs::write(seed)[target as usize].clone();
            Recipe { only: Some(target), ..generated::recipe(format!("programs/{seed}"), write) }
        })
    });
    let mut trials = Vec::new();
    for Recipe { name, only, write } in generated::matrices().chain(programs) {
        for target in Target::BOTH.into_iter().filter(|&target| only.is_none_or(|only| only == target)) {
            let (name, write) = (name.clone(), write.clone());
            trials.push(Trial::test(format!("generated/{name}:{}", target.name()), move || {
                check(&name, &write(), target)
            }));
        }
    }
    trials.extend(STEPPED_SEEDS.map(|seed| {
        Trial::test(format!("generated/debuggers/{seed}"), move || {
            debug_information::compare_debuggers(&programs::write(seed))
        })
    }));
    trials
}

fn check(name: &str, text: &str, target: Target) -> Checked {
    let mut case = Case::parse(&path(name, target), text.as_bytes())?;
    // These loop over every operation once for each result, which takes an unoptimised machine minutes.
    case.needs_device |= name.starts_with("operations/");
    let outcome = run(&case, target);
    outcome.map_err(|fault| saved(name, target, text, fault.message().unwrap_or("")))
}

fn path(name: &str, target: Target) -> String {
    format!("{FOLDER}/{}.{}.hlsl", name.replace('/', "-"), target.name())
}

/// Saves a test that has failed, and gives its fault with the file's name.
pub fn saved(name: &str, target: Target, text: &str, fault: &str) -> Failed {
    let path = path(name, target);
    match fs::create_dir_all(FOLDER).and_then(|()| fs::write(&path, text)) {
        Ok(()) => format!("{path} {fault}").into(),
        Err(error) => format!("{fault}\ncannot save {path}: {error}").into(),
    }
}
