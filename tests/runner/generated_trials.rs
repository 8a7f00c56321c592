//! Runs the generated tests. One that fails is saved under `target/generated`, as a file that the runner can take.

use std::fs;
use std::ops::Range;

use libtest_mimic::{Failed, Trial};

use crate::case::{Case, Target};
use crate::generated::{self, Recipe, programs};
use crate::{Checked, run};

/// The programs that every run tests.
const QUICK_SEEDS: Range<u64> = 0..16;

pub fn all() -> Vec<Trial> {
    let mut trials = Vec::new();
    for Recipe { name, only, write } in generated::matrices() {
        trials.extend(Target::BOTH.into_iter().filter(|&target| only.is_none_or(|only| only == target)).map(
            |target| {
                let write = write.clone();
                trial(&name, target, move |path| check(path, &write(), target))
            },
        ));
    }
    let chosen = std::env::var("HILSA_SEEDS").ok().map(|seeds| parse_range(&seeds).expect("HILSA_SEEDS is A..B"));
    let shrinks = chosen.is_some();
    for seed in chosen.unwrap_or(QUICK_SEEDS) {
        trials.extend(Target::BOTH.map(|target| {
            trial(&format!("programs/{seed}"), target, move |path| {
                let mut text = programs::write(seed);
                if shrinks {
                    let Err(first) = outcome(path, &text, target) else { return Ok(()) };
                    text = programs::shrink(seed, |text| {
                        outcome(path, text, target).is_err_and(|fault| are_alike(&first, &fault))
                    });
                }
                check(path, &text, target)
            })
        }));
    }
    trials
}

fn parse_range(text: &str) -> Option<Range<u64>> {
    let (start, end) = text.split_once("..")?;
    Some(start.parse().ok()?..end.parse().ok()?)
}

/// Keeps shrinking from drifting between a wrong value and a fault of another kind.
fn are_alike(first: &Failed, second: &Failed) -> bool {
    let is_wrong_value = |fault: &Failed| fault.message().is_some_and(|text| text.contains(" wrong in "));
    is_wrong_value(first) == is_wrong_value(second)
}

fn trial(name: &str, target: Target, test: impl FnOnce(&str) -> Checked + Send + 'static) -> Trial {
    let path = format!("target/generated/{}.{}.hlsl", name.replace('/', "-"), target.name());
    Trial::test(format!("generated/{name}:{}", target.name()), move || test(&path))
}

fn outcome(path: &str, text: &str, target: Target) -> Checked {
    run(&Case::parse(path, text.as_bytes())?, target)
}

fn check(path: &str, text: &str, target: Target) -> Checked {
    let Err(fault) = outcome(path, text, target) else { return Ok(()) };
    fs::create_dir_all("target/generated")?;
    fs::write(path, text)?;
    Err(format!("{path} {}", fault.message().unwrap_or("")).into())
}
