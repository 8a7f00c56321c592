//! Runs every HLSL file under `tests/cases` and `examples` as a test for each target.
//! `docs/testing.md` describes the comments through which a file says what it expects.

mod assembly;
mod campaign;
mod case;
mod corpus;
mod debug_information;
mod diagnostics;
mod execute;
#[path = "../generated/mod.rs"]
mod generated;
mod generated_trials;
#[path = "../interpreter/mod.rs"]
mod interpreter;
mod ir_text;
mod linking;
mod machine;
#[path = "../mutants/mod.rs"]
mod mutants;
mod mutation;
mod numbers;
mod passes;
mod tools;
mod warm;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use hilsa::{Error, FileSystem, NoIncludes, Options, Output, Source};
use libtest_mimic::{Arguments, Failed, Trial};

use crate::case::{Case, Listing, Target};

type Checked<T = ()> = Result<T, Failed>;

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the tests lie in the workspace");
    std::env::set_current_dir(root).expect("the workspace exists");
    if let Some(seeds) = campaign::seeds("HILSA_PROGRAMS") {
        return libtest_mimic::run(&Arguments::from_args(), campaign::trials(seeds)).exit_code();
    }
    if let Some(seeds) = campaign::seeds("HILSA_MUTANTS") {
        return mutation::run(seeds);
    }
    let trials = shader_files().flat_map(|path| {
        let name = path.with_extension("").to_string_lossy().replace("tests/cases/", "");
        match Case::read(&path) {
            Ok(case) => {
                let trial = |&target: &Target| {
                    let case = case.clone();
                    Trial::test(format!("{name}:{}", target.name()), move || run(&case, target))
                };
                case.targets.iter().map(trial).collect()
            }
            Err(fault) => vec![Trial::test(name, || Err(fault))],
        }
    });
    let trials =
        trials.chain(generated_trials::all()).chain(passes::trials()).chain(linking::trials()).chain(corpus::trials());
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

fn files(folder: &str, extension: &str) -> impl Iterator<Item = PathBuf> {
    let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let paths = files.map(|file| file.expect("the folder is readable").into_path());
    paths.filter(move |path| path.extension().is_some_and(|ending| ending == extension))
}

fn shader_files() -> impl Iterator<Item = PathBuf> {
    files("tests/cases", "hlsl").chain(files("examples", "hlsl"))
}

fn run(case: &Case, target: Target) -> Checked {
    case.configurations.iter().try_for_each(|configuration| {
        let arguments: Vec<_> = configuration.split_whitespace().chain(target.flag()).collect();
        let outcome = check(case, target, &arguments);
        outcome.map_err(|failure| format!("with {}: {}", arguments.join(" "), failure.message().unwrap_or("")).into())
    })
}

fn check(case: &Case, target: Target, arguments: &[&str]) -> Checked {
    let output = match compile(case, arguments)? {
        Ok(output) => output,
        Err(Error::Rejected(found)) => return diagnostics::compare(case, target, &found),
        Err(fault) => return Err(fault.into()),
    };
    diagnostics::compare(case, target, &output.warnings)?;
    if arguments.contains(&"-P") {
        return case.check_listing(Listing::Text, &String::from_utf8(output.object)?);
    }
    let disassembly = tools::validate(target, &output.object, arguments)?;
    case.check_listing(Listing::Target(target), &disassembly)?;
    if target == Target::Dxil {
        assembly::compare(&output.listing, &disassembly)?;
    }
    if case.has_listing(Listing::Ir) || case.snapshot {
        let ir = String::from_utf8(compile(case, &[arguments, &["--emit", "ir"]].concat())??.object)?;
        case.check_listing(Listing::Ir, &ir)?;
        if case.snapshot {
            let snapshot = std::path::absolute(&case.path)?.with_extension(format!("{}.ir", target.name()));
            expect_test::expect_file![snapshot].assert_eq(&ir);
        }
    }
    if compile(case, arguments)??.object != output.object {
        return Err("a second compile gave other bytes".into());
    }
    round_trip(case, arguments, &output.object)?;
    ir_text::check(case, target, arguments, &output.object)?;
    debug_information::check(case, target, arguments, &output)?;
    if compile(case, &[arguments, &["--ir-detail", "variables"]].concat())??.object != output.object {
        return Err("debug records change the code".into());
    }
    let unfolded = compile(case, &[arguments, &["--ir-detail", "source"]].concat())??.object;
    if !case.has_outputs() {
        return Ok(());
    }
    machine::check(case, arguments)?;
    execute::check(case, target, &output.object)?;
    let unoptimized = compile(case, &[arguments, &["-Od"]].concat())??.object;
    for (how, object) in [("at -Od", unoptimized), ("from unfolded IR", unfolded)] {
        if object != output.object {
            tools::validate(target, &object, arguments)
                .and_then(|_| execute::check(case, target, &object))
                .map_err(|failure| format!("{how}: {}", failure.message().unwrap_or("")))?;
        }
    }
    Ok(())
}

/// Without debug information, the text of `-P` must compile to the bytes that the source does.
fn round_trip(case: &Case, arguments: &[&str], object: &[u8]) -> Checked {
    if arguments.iter().any(|argument| ["-Zi", "-Zs", "-fspv-debug"].iter().any(|flag| argument.starts_with(flag))) {
        return Ok(());
    }
    let text = Source::decode(&compile(case, &[arguments, &["-P"]].concat())??.object);
    if hilsa::compile("text.i", &text, &Options::parse(arguments)?, &mut NoIncludes)?.object != object {
        return Err("the text of -P compiles to other bytes".into());
    }
    Ok(())
}

fn compile(case: &Case, arguments: &[&str]) -> Checked<Result<Output, Error>> {
    Ok(hilsa::compile(&case.path, &case.source, &Options::parse(arguments)?.with_listing(), &mut FileSystem))
}
