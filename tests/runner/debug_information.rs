//! Holds the output with debug information to being valid. Optimised, it has the same code as without. At `-Od` it has
//! the same interface and results, and a debugger sees in it what the test's comments say.

use std::collections::{BTreeMap, HashMap};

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
    let stops = step_through(case, target, &stepped.object, &listing)?;
    let faults: Vec<_> = case.sights.iter().filter_map(|sight| difference(sight, &stops)).collect();
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

fn step_through(case: &Case, target: Target, object: &[u8], listing: &str) -> Checked<Vec<Stop>> {
    let mut stops = Vec::new();
    execute::check_with(case, |bound| {
        stops = match target {
            Target::Dxil => interpreter::dxil::step_through(listing, bound)?,
            Target::Spirv => interpreter::spirv::step_through(object, bound)?,
        };
        Ok(())
    })?;
    Ok(stops)
}

/// PIX follows the path that is taken, and RenderDoc the order of the code. Where both show a number, it is the same.
/// `texts` has the same program for each target.
pub fn compare_debuggers(texts: &[String; 2]) -> Checked {
    let [pix, render_doc] = Target::BOTH.map(|target| -> Checked<_> {
        let text = &texts[target as usize];
        let (case, lines) = (&Case::parse("program.hlsl", text.as_bytes())?, Vec::from_iter(text.lines()));
        let own = case.configurations[0].split_whitespace().chain(target.flag());
        let arguments: Vec<_> = own.chain(["-Od"]).chain([LINES, VULKAN][target as usize].iter().copied()).collect();
        let object = compile(case, &arguments)??.object;
        let mut by_line = BTreeMap::<_, Vec<_>>::new();
        for stop in step_through(case, target, &object, &tools::validate(target, &object, &arguments)?)? {
            by_line.entry(lines[stop.line - 1]).or_default().push(stop);
        }
        Ok(by_line)
    });
    let (pix, render_doc, mut compared) = (pix?, render_doc?, 0);
    for (line, ones) in &pix {
        // A branch that does nothing may be gone on one target alone.
        let others = render_doc.get(line).filter(|others| others.len() == ones.len());
        for (one, other) in ones.iter().zip(others.into_iter().flatten()) {
            for (name, scalars) in &one.variables {
                // Only DXIL takes bit-fields apart.
                let Some(more) = other.variables.get(name).filter(|more| more.len() == scalars.len()) else { continue };
                for (a, b) in scalars.iter().zip(more).filter_map(|(&a, &b)| a.zip(b)) {
                    if a != b && !(a.is_nan() && b.is_nan()) {
                        return Err(format!("at `{line}`, {name} is {scalars:?} in DXIL and {more:?} in SPIR-V").into());
                    }
                    compared += 1;
                }
            }
        }
    }
    if compared == 0 { Err("the debuggers show nothing in common".into()) } else { Ok(()) }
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
    let mut lines: Vec<_> = listing[listing.find("OpCapability").unwrap_or(0)..].lines().filter(is_code).collect();
    // A variable's value may be the first to ask for a capability that the code needs later.
    let capabilities = lines.iter().take_while(|line| line.contains("OpCapability")).count();
    lines[..capabilities].sort_unstable_by_key(|line| line.trim());
    renumbered(lines.into_iter())
}
