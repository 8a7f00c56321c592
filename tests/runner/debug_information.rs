//! Holds the output with debug information to being valid. Optimised, it has the same code as without. At `-Od` it has
//! the same interface and results, and a debugger sees in it what the test's comments say.

use std::collections::HashMap;

use hilsa::{FileSystem, Options, Output};

use crate::case::{Case, Sight, Target};
use crate::interpreter::{self, Stop};
use crate::{Checked, assembly, compile, execute, tools};

const LINES: &[&str] = &["-Zi", "-Qembed_debug"];
const VULKAN: &[&str] = &["-fspv-debug=vulkan-with-source"];

pub fn check(case: &Case, target: Target, arguments: &[&str], plain: &Output) -> Checked {
    let options = Options::parse(arguments)?;
    // The debuggers' instructions need an extension, which a test may have ruled out.
    let has_extensions = !arguments.iter().any(|argument| argument.starts_with("-fspv-extension"));
    let for_debuggers = if target == Target::Spirv && has_extensions { VULKAN } else { LINES };
    let in_context =
        |flags: &[&str], failure: libtest_mimic::Failed| format!("with {flags:?}: {}", failure.message().unwrap_or(""));
    for flags in [LINES].into_iter().chain((for_debuggers != LINES).then_some(for_debuggers)) {
        if options.config().optimize {
            check_optimized(case, target, &[arguments, flags].concat(), plain)
                .map_err(|failure| in_context(flags, failure))?;
        }
    }
    Ok(check_stepped(case, target, arguments, for_debuggers).map_err(|failure| in_context(&["-Od"], failure))?)
}

fn check_optimized(case: &Case, target: Target, arguments: &[&str], plain: &Output) -> Checked {
    let annotated = compile(case, arguments)??;
    let is_same = if target == Target::Dxil {
        assembly::compare(&annotated.listing, &tools::validate(target, &annotated.object, arguments)?)?;
        program(&plain.object) == program(&annotated.object)
            && llvm_code(&plain.listing) == llvm_code(&annotated.listing)
    } else {
        let assembled = tools::assemble(&annotated.listing, arguments)?;
        tools::validate(target, &assembled, arguments)?;
        if assembled.len() != annotated.object.len() {
            return Err("the listing assembles to another module".into());
        }
        spirv_code(&plain.listing) == spirv_code(&annotated.listing)
    };
    if is_same { Ok(()) } else { Err("the code changes".into()) }
}

fn check_stepped(case: &Case, target: Target, arguments: &[&str], flags: &[&str]) -> Checked {
    let build = |flags: &[&str]| -> Checked<_> {
        let options = Options::parse([arguments, &["-Od"], flags].concat())?.with_reflection();
        Ok(hilsa::compile(&case.path, &case.source, &options, &mut FileSystem))
    };
    // What only the optimiser removes may be an error.
    let Ok(plain) = build(&[])? else { return Ok(()) };
    let stepped = build(flags)??;
    let listing = tools::validate(target, &stepped.object, arguments)?;
    if plain.reflection != stepped.reflection {
        return Err("the interface changes".into());
    } else if case.sights.is_empty() {
        return if case.has_outputs() { execute::check(case, target, &stepped.object) } else { Ok(()) };
    }
    execute::check_with(case, |bound| {
        let stops = match target {
            Target::Dxil => interpreter::dxil::step_through(&listing, bound)?,
            Target::Spirv => interpreter::spirv::step_through(&stepped.object, bound)?,
        };
        let faults: Vec<_> = case.sights.iter().filter_map(|sight| difference(sight, &stops)).collect();
        if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
    })
}

fn difference(Sight { line, variable, text }: &Sight, stops: &[Stop]) -> Option<String> {
    let scalar = |number: &Option<f64>| number.map_or_else(|| "?".to_owned(), |number| number.to_string());
    let show = |stop: &Stop| match variable.as_ref().map(|name| stop.variables.get(name)) {
        None => stop.stack.join(" "),
        Some(None) => "none".to_owned(),
        Some(Some(scalars)) => scalars.iter().map(scalar).collect::<Vec<_>>().join(" "),
    };
    let seen = stops.iter().filter(|stop| stop.line == *line).map(show).collect::<Vec<_>>().join(" ; ");
    let [wanted, found] = [text, &seen].map(|text| text.split_whitespace().collect::<Vec<_>>());
    let agrees =
        wanted.len() == found.len() && wanted.iter().zip(found).all(|(&wanted, found)| [found, "_"].contains(&wanted));
    (!agrees).then(|| format!("line {line}: {} is `{seen}`", variable.as_deref().unwrap_or("the stack")))
}

/// The container's last part, which is what a driver runs.
pub fn program(container: &[u8]) -> &[u8] {
    let word =
        |offset: usize| u32::from_le_bytes(container[offset..][..4].try_into().expect("it has four bytes")) as usize;
    let part_count = word(28);
    &container[word(28 + 4 * part_count)..]
}

/// The words of some lines, with the ids numbered anew.
fn renumbered<'l>(lines: impl Iterator<Item = &'l str>) -> Vec<String> {
    let mut ids = HashMap::new();
    let word = |word: &'l str| {
        let next = ids.len();
        if word.starts_with('%') { format!("%{}", ids.entry(word).or_insert(next)) } else { word.to_owned() }
    };
    lines.flat_map(|line| line.split([' ', ',', '(', ')'])).filter(|word| !word.is_empty()).map(word).collect()
}

/// The instructions of the module that a debugger runs, without their metadata.
fn llvm_code(listing: &str) -> Vec<String> {
    let code = listing.lines().filter(|line| line.starts_with("  ") && !line.contains("@llvm.dbg."));
    renumbered(code.filter_map(|line| line.split(", !").next()))
}

/// Every instruction but those for debugging. Types and constants are left out too, since those add to them.
fn spirv_code(listing: &str) -> Vec<String> {
    const LEFT_OUT: [&str; 11] = [
        "OpString",
        "OpSource",
        "OpLine",
        "OpNoLine",
        "OpModuleProcessed",
        "%debug ",
        "NonSemantic.Shader",
        "non_semantic",
        "OpType",
        "OpConstant",
        "OpUndef",
    ];
    let mut is_in_text = false;
    let is_code = |line: &&str| {
        let is_code = !is_in_text && !LEFT_OUT.iter().any(|op| line.contains(op));
        // An embedded source runs over many lines.
        is_in_text ^= line.replace("\\\\", "").replace("\\\"", "").matches('"').count() % 2 == 1;
        is_code
    };
    renumbered(listing[listing.find("OpCapability").unwrap_or(0)..].lines().filter(is_code))
}
