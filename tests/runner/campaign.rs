//! Tests any number of seeded programs, at the least cost for each: every output is validated and then interpreted,
//! one program in [`MACHINE_SHARE`] runs on the CPU machine after each pass, and one in [`DRIVER_SHARE`] on the driver.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use libtest_mimic::{Completion, Failed, Trial};

use crate::case::{Case, Target};
use crate::generated::programs;
use crate::generated_trials::saved;
use crate::{Checked, execute, interpreter, machine, tools, warm};

/// No multiple of it has several lanes: lavapipe gives all lanes the last wave result of a loop that they left at
/// different turns, in DXC's output too.
const DRIVER_SHARE: u64 = 500;
/// A run on the machine after each pass costs several times what the rest of a program's test does.
const MACHINE_SHARE: u64 = 7;
/// Shrinking one program costs as much as testing a hundred, so a run shrinks only the first few that fail.
const MOST_SHRUNK: u32 = 3;

/// One way to compile and run a program.
#[derive(Clone, Copy)]
struct Variant {
    target: Target,
    level: &'static str,
    seed: u64,
}

impl Variant {
    fn arguments(self, case: &Case) -> Vec<&str> {
        case.configurations[0].split(' ').chain(self.target.flag()).chain([self.level, "-w"]).collect()
    }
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

/// Compiles the jobs of a batch in one process, and says whether that crashed.
pub fn crashes_on(jobs: &str, folder: &Path) -> Checked<bool> {
    let file = folder.join("jobs");
    fs::write(&file, jobs)?;
    let status = compiler()?.args(["-j", "1", "--batch"]).arg(file).stderr(Stdio::null()).status()?;
    Ok(!matches!(status.code(), Some(0 | 1)))
}

fn test(seed: u64) -> Checked<Completion> {
    let (folder, mut jobs, mut builds) = (tempfile::tempdir()?, String::new(), Vec::new());
    for (target, text) in Target::BOTH.into_iter().zip(programs::write(seed)) {
        let (source, case) =
            (folder.path().join(target.name()), Rc::new(Case::parse("program.hlsl", text.as_bytes())?));
        fs::write(&source, text)?;
        for level in ["-O3", "-Od"] {
            let (variant, object) = (Variant { target, level, seed }, source.with_extension(level));
            jobs += &format!("{} -Fo {} {}\n", variant.arguments(&case).join(" "), object.display(), source.display());
            builds.push((variant, case.clone(), object));
        }
    }
    crashes_on(&jobs, folder.path())?;
    let mut completion = Completion::Completed;
    for (variant, case, object) in builds {
        let checked = check_object(&case, variant, &object).map_err(|fault| report(variant, fault))?;
        if !matches!(checked, Completion::Completed) {
            completion = checked;
        }
    }
    Ok(completion)
}

fn report(variant @ Variant { target, level, seed }: Variant, fault: Failed) -> Failed {
    static FAILURES: AtomicU32 = AtomicU32::new(0);
    let mut text = programs::write(seed)[target as usize].clone();
    // A batch has kept the compiler's own message to itself.
    let mut fault = check(&text, variant).err().unwrap_or(fault);
    if FAILURES.fetch_add(1, Ordering::Relaxed) < MOST_SHRUNK {
        text = programs::shrink(seed, target, |text| {
            let alike = check(text, variant).err().filter(|other| are_alike(&fault, other));
            alike.map(|other| fault = other).is_some()
        });
    }
    saved(&format!("programs/{seed}"), target, &text, &format!("at {level}: {}", fault.message().unwrap_or("")))
}

/// Keeps shrinking from drifting to a fault of another kind: each kind's message has its own first word.
fn are_alike(first: &Failed, second: &Failed) -> bool {
    let [first, second] = [first, second].map(|fault| fault.message().and_then(|text| text.split(' ').next()));
    first == second
}

fn check(text: &str, variant: Variant) -> Checked<Completion> {
    let (case, folder) = (Case::parse("program.hlsl", text.as_bytes())?, tempfile::tempdir()?);
    let [source, object] = [&case.path, "object"].map(|name| folder.path().join(name));
    fs::write(&source, text)?;
    tools::run(compiler()?.args(variant.arguments(&case)).arg("-Fo").args([&object, &source]))?;
    check_object(&case, variant, &object)
}

/// A valid output that gives the right values, but that the translator fails on, is counted as ignored.
fn check_object(case: &Case, variant @ Variant { target, seed, .. }: Variant, object: &Path) -> Checked<Completion> {
    let (bytes, arguments) = (fs::read(object)?, variant.arguments(case));
    execute::check_with(case, |bound| match target {
        Target::Dxil => interpreter::dxil::run(&warm::list_dxil(object)?, bound),
        Target::Spirv => {
            warm::validate(target, object, &arguments).and_then(|()| interpreter::spirv::run(&bytes, bound))
        }
    })?;
    if seed.is_multiple_of(MACHINE_SHARE) && variant.level == "-O3" {
        machine::check(case, &arguments)?;
    }
    if seed.is_multiple_of(DRIVER_SHARE)
        && let Err(fault) = execute::check(case, target, &bytes)
    {
        if target == Target::Dxil && !execute::is_translatable(&bytes)? {
            return Ok(Completion::ignored_with("the translator makes no valid SPIR-V of it"));
        }
        return Err(format!("only on the driver: {}", fault.message().unwrap_or("")).into());
    }
    Ok(Completion::Completed)
}
