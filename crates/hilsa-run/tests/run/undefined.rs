//! Each file in `undefined/` is wrong if `WRONG` is 1, and right if it is 0.
//!
//! `//@ error: TEXT` marks the line of the fault, `//@ note: TEXT` is in one of its notes, and a note points at each
//! line that is `//@ noted`.

use std::fs;

use hilsa_run::{Error, Run, Settings};

use crate::{pipeline, shader};

const RESOURCES: &str = "
Buffers:
  - { Name: Out, Format: UInt32, FillSize: 512 }
  - { Name: Image, Format: UInt32, FillSize: 64, OutputProps: { Width: 4, Height: 4 } }
  - { Name: Tables, Format: UInt32, ArraySize: 2, Data: [[1], [2]] }";

fn run(source: &str, flags: &str) -> Result<Run, Error> {
    let mut settings = Settings::default();
    (settings.step_limit, settings.traps_nan) = (1000, source.contains("//@ trap-nan"));
    let flags = &format!("{flags} -HV {}", if source.contains("//@ hlsl-2018") { 2018 } else { 2021 });
    let groups = if source.contains("//@ groups: 2") { 2 } else { 1 };
    match source.contains("//@ screen") {
        true => shader(source, &format!("-Tps_6_0 {flags}")).run(&pipeline(RESOURCES).with_screen(4, 4), &settings),
        false => shader(source, flags).run(&pipeline(RESOURCES).with_groups([groups, 1, 1]), &settings),
    }
}

fn check(source: &str, target: &str) -> Result<(), String> {
    run(source, &format!("-DWRONG=0 {target}")).map_err(|error| format!("the right program gives {error}"))?;
    let Err(Error::Fault(fault)) = run(source, &format!("-DWRONG=1 {target}")) else { return Err("no fault".into()) };
    let (fault, lines) = (&fault.diagnostic, (1..).zip(source.lines()));
    let mut marks = lines.flat_map(|(line, text)| text.split("//@ ").skip(1).map(move |mark| (line, mark.trim())));
    let holds = |(line, mark): (u32, &str)| match mark.split_once(": ").unwrap_or((mark, "")) {
        ("error", text) => fault.message.contains(text) && fault.location.as_ref().is_some_and(|it| it.line == line),
        ("note", text) => fault.notes.iter().any(|note| note.message.contains(text)),
        ("noted", _) => fault.notes.iter().any(|note| note.location.as_ref().is_some_and(|it| it.line == line)),
        _ => true,
    };
    if source.contains("//@ error: ") && marks.all(holds) { Ok(()) } else { Err(fault.to_string()) }
}

#[test]
fn each_wrong_program_is_reported_at_its_line_and_its_twin_is_not() {
    let files: Vec<_> = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/run/undefined")).unwrap().collect();
    let mut failures = Vec::new();
    for path in files.iter().map(|entry| entry.as_ref().unwrap().path()) {
        for target in ["", "-spirv -fspv-target-env=vulkan1.3"] {
            let failure = check(&fs::read_to_string(&path).unwrap(), target).err();
            failures.extend(failure.map(|reason| format!("{} {target}: {reason}", path.display())));
        }
    }
    assert!(!files.is_empty() && failures.is_empty(), "{}", failures.join("\n"));
}
