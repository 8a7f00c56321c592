//! Running shaders on the CPU: `hilsa run` beside lavapipe, each on every core.
//!
//! A time is that of a process that runs the whole dispatch, less that of one that runs a single group. So it leaves out
//! starting, compiling, and reading and writing the files, which are most of lavapipe's time.

use xshell::{Shell, cmd};

use super::{HILSA, SCRATCH, seconds};
use crate::{Outcome, tools};

const SIDE: usize = 1024;
/// Each resource has so many floats: an image of `float4`s, or a buffer.
const FLOATS: usize = 4 * SIDE * SIDE;
const ROUNDS: u32 = 5;
const TOLERANCE: f32 = 0.01;
/// The share of results that may differ by more: a ray that grazes an edge may hit it or not.
const OUTLIERS: f64 = 1e-3;
const STORAGE_IMAGE: u32 = 3;

/// Each shader, its groups, and the `VkDescriptorType`s of its input and its output.
pub const SHADERS: [(&str, &str, [u32; 2]); 3] = [
    ("blur", "128,128,1", [2, STORAGE_IMAGE]),
    ("prefix-sum", "16384,1,1", [7, 7]),
    ("ray-marcher", "128,128,1", [2, STORAGE_IMAGE]),
];

pub fn run(shell: &Shell) -> Outcome {
    tools::install_dispatch(shell)?;
    let folder = format!("{SCRATCH}/cpu");
    let [input, output, object] = ["in.raw", "out.raw", "shader.spv"].map(|name| format!("{folder}/{name}"));
    write_input(shell, &folder)?;
    let driver = format!("VK_ICD_FILENAMES=/usr/share/vulkan/icd.d/lvp_icd.{}.json", std::env::consts::ARCH);
    println!("\n| on the CPU | lavapipe, ms | `--unchecked`, ms | ratio | with checks, ms | ratio |");
    println!("| --- | --: | --: | --: | --: | --: |");
    for (name, groups, [reads, writes]) in SHADERS {
        let source = format!("benches/cpu/{name}.hlsl");
        let time = |command: &dyn Fn(&str) -> Outcome<String>| -> Outcome<f64> {
            let alone = seconds(shell, &command("1,1,1")?, ROUNDS)?;
            Ok((seconds(shell, &command(groups)?, ROUNDS)? - alone) * 1e3)
        };

        cmd!(shell, "{HILSA} -T cs_6_0 -spirv -Fo {object} {source}").quiet().run()?;
        shell.write_file(&output, vec![0; 4 * FLOATS])?;
        let bindings = format!("0 {reads} {SIDE} {input} 1 {writes} {SIDE} {output}");
        let theirs = time(&|groups| {
            Ok(format!("env {driver} DISPATCH_GROUPS={groups} target/tools/dispatch {object} {bindings}"))
        })?;
        print!("| {name} | {theirs:.0} |");

        for flag in ["--unchecked", ""] {
            let ours = time(&|groups| {
                let pipeline = write_pipeline(shell, &folder, writes, groups)?;
                Ok(format!("{HILSA} run {flag} --pipeline {pipeline} --save {folder} {source}"))
            })?;
            compare(name, &shell.read_binary_file(format!("{folder}/Out.bin"))?, &shell.read_binary_file(&output)?)?;
            print!(" {ours:.0} | {:.1} |", ours / theirs);
        }
        println!();
    }
    Ok(())
}

pub fn write_input(shell: &Shell, folder: &str) -> Outcome {
    let bytes: Vec<_> = (0..FLOATS).flat_map(|index| ((index % 251) as f32 / 256.0).to_le_bytes()).collect();
    Ok(shell.write_file(format!("{folder}/in.raw"), bytes)?)
}

/// Gives the file's path. `writes` is the type of the output's descriptor.
pub fn write_pipeline(shell: &Shell, folder: &str, writes: u32, groups: &str) -> Outcome<String> {
    let image = format!("Channels: 4, OutputProps: {{ Width: {SIDE}, Height: {SIDE} }},");
    let (path, shape, bytes) =
        (format!("{folder}/run.yaml"), if writes == STORAGE_IMAGE { &image } else { "" }, 4 * FLOATS);
    let text = format!(
        "Buffers:
  - {{ {shape} Name: In, Format: Float32, File: in.raw }}
  - {{ {shape} Name: Out, Format: Float32, FillSize: {bytes} }}
DispatchParameters: {{ DispatchGroupCount: [{groups}] }}
"
    );
    shell.write_file(&path, text)?;
    Ok(path)
}

fn compare(name: &str, ours: &[u8], theirs: &[u8]) -> Outcome {
    let pairs = ours.as_chunks().0.iter().zip(theirs.as_chunks().0);
    let agreeing = pairs.filter(|&(&a, &b)| (f32::from_le_bytes(a) - f32::from_le_bytes(b)).abs() <= TOLERANCE).count();
    match FLOATS - agreeing {
        others if others as f64 > OUTLIERS * FLOATS as f64 => {
            Err(format!("{name}: {others} results differ from lavapipe's").into())
        }
        _ => Ok(()),
    }
}
