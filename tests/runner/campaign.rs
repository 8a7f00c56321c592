//! Tests any number of seeded programs, at the least cost for each: every output is validated and then interpreted,
//! and one program in [`DRIVER_SHARE`] also runs on the driver.

use std::fs;
use std::ops::Range;
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};

use libtest_mimic::{Completion, Failed, Trial};

use crate::case::{Case, Target};
use crate::generated::programs;
use crate::generated_trials::saved;
use crate::{Checked, execute, interpreter, tools, warm};

const DRIVER_SHARE: u64 = 200;
/// Shrinking one program costs as much as testing a hundred, so a run shrinks only the first few that fail.
const MOST_SHRUNK: u32 = 3;

/// One way to compile and run a program.
#[derive(Clone, Copy)]
struct Variant {
    target: Target,
    level: &'static str,
    uses_driver: bool,
}

/// The seeds that a variable of the environment asks for, as `A..B`.
pub fn seeds(variable: &str) -> Option<Range<u64>> {
    let text = std::env::var(variable).ok()?;
    let range = text.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    Some(range.expect("seeds are given as A..B"))
}

/// The compiler under test.
pub fn compiler() -> Checked<Command> {
    Ok(Command::new(std::env::var_os("HILSA").ok_or("HILSA must name the compiler")?))
}

pub fn trials(seeds: Range<u64>) -> Vec<Trial> {
    seeds.map(|seed| Trial::ignorable_test(format!("programs/{seed}"), move || test(seed))).collect()
}

fn test(seed: u64) -> Checked<Completion> {
    let (text, uses_driver) = (programs::write(seed), seed.is_multiple_of(DRIVER_SHARE));
    let variants = ["-O3", "-Od"].map(|level| Target::BOTH.map(|target| Variant { target, level, uses_driver }));
    let mut completion = Completion::Completed;
    for &variant in variants.as_flattened() {
        let checked = check(&text, variant).map_err(|fault| report(seed, variant, fault))?;
        if !matches!(checked, Completion::Completed) {
            completion = checked;
        }
    }
    Ok(completion)
}

fn report(seed: u64, variant: Variant, mut fault: Failed) -> Failed {
    static FAILURES: AtomicU32 = AtomicU32::new(0);
    let mut text = programs::write(seed);
    if FAILURES.fetch_add(1, Ordering::Relaxed) < MOST_SHRUNK {
        text = programs::shrink(seed, |text| {
            let alike = check(text, variant).err().filter(|other| are_alike(&fault, other));
            alike.map(|other| fault = other).is_some()
        });
    }
    let fault = format!("at {}: {}", variant.level, fault.message().unwrap_or(""));
    saved(&format!("programs/{seed}"), variant.target, &text, &fault)
}

/// Keeps shrinking from drifting to a fault of another kind: each kind's message has its own first word.
fn are_alike(first: &Failed, second: &Failed) -> bool {
    let [first, second] = [first, second].map(|fault| fault.message().and_then(|text| text.split(' ').next()));
    first == second
}

/// A valid output that gives the right values, but that the translator fails on, is counted as ignored.
fn check(text: &str, Variant { target, level, uses_driver }: Variant) -> Checked<Completion> {
    let (case, folder) = (Case::parse("program.hlsl", text.as_bytes())?, tempfile::tempdir()?);
    let [source, object] = [&case.path, "object"].map(|name| folder.path().join(name));
    fs::write(&source, text)?;
    let arguments: Vec<_> = case.configurations[0].split(' ').chain(target.flag()).chain([level]).collect();
    tools::run(compiler()?.args(&arguments).arg("-Fo").args([&object, &source]))?;
    let bytes = fs::read(&object)?;
    execute::check_with(&case, |bound| match target {
        Target::Dxil => interpreter::dxil::run(&warm::list_dxil(&object)?, bound),
        Target::Spirv => {
            warm::validate(target, &object, &arguments).and_then(|()| interpreter::spirv::run(&bytes, bound))
        }
    })?;
    if uses_driver && let Err(fault) = execute::check(&case, target, &bytes) {
        if target == Target::Dxil && !execute::is_translatable(&bytes)? {
            return Ok(Completion::ignored_with("the translator makes no valid SPIR-V of it"));
        }
        return Err(format!("only on the driver: {}", fault.message().unwrap_or("")).into());
    }
    Ok(Completion::Completed)
}
