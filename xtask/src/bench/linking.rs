//! Linking at run time: a library whose switches are parameters, and an entry point that fixes them.

use xshell::{Shell, cmd};

use super::{DXC, SCRATCH};
use crate::Outcome;

const TIMER: &str = "target/tools/link_timer";
const ENTRY: &str = "float4 main(Pixel pixel, uint isFront : SV_IsFrontFace) : SV_Target {";
const SHADE: &str = "float4 shade(Switches switches, Pixel pixel, bool isFront)";

pub fn run(shell: &Shell) -> Outcome {
    let material = shell.read_file("benches/material.hlsl")?;
    // DXC discards only in an entry point, and in a library wants this input to be a `uint`.
    let material = material.replace("clip(albedo.a - 0.5)", "if (albedo.a < 0.5) return 0");
    let material = material.replace("bool isFront :", "uint isFront :");
    let (head, body) = material.split_once(ENTRY).ok_or("the material has another entry point")?;
    let switches: Vec<_> = body.lines().filter_map(|line| line.strip_prefix("#if ")).collect();
    let head = format!("{head}struct Switches {{ bool {}; }};\n", switches.join(", "));
    let branch = |line: &str| match line.strip_prefix("#if ") {
        Some(switch) => format!("if (switches.{switch}) {{\n"),
        None => format!("{}\n", line.replace("#endif", "}")),
    };
    let library = format!("{head}export {SHADE} {{{}", body.lines().map(branch).collect::<String>());
    let values: String = (0..switches.len()).map(|at| format!("{},", at % 2)).collect();
    let call = format!("Switches switches = {{{values}}}; return shade(switches, pixel, isFront);");
    let entry = format!("{head}{SHADE};\n[shader(\"pixel\")] {ENTRY} {call} }}");
    let objects = &["entry", "shading"].map(|name| format!("{SCRATCH}/{name}.dxil"));
    for (text, object) in [entry, library].iter().zip(objects) {
        shell.write_file(format!("{object}.hlsl"), text)?;
        cmd!(shell, "{DXC} -T lib_6_3 -I benches -Fo {object} {object}.hlsl").run()?;
    }

    cmd!(shell, "cargo build --release --locked --package hilsa-dxcapi").run()?;
    let time = |library: &str| -> Outcome<f64> {
        Ok(cmd!(shell, "{TIMER} {objects...}").env("LD_PRELOAD", library).read()?.parse::<f64>()? * 1e3)
    };
    let (theirs, ours) = (time("")?, time("target/release/libdxcompiler.so")?);
    println!("\n| `IDxcLinker` | hilsa, ms | DXC, ms | ratio |\n| --- | --: | --: | --: |");
    println!("| registering and linking the material | {ours:.2} | {theirs:.2} | {:.1} |", theirs / ours);
    Ok(())
}
