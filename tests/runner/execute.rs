//! Runs a compute shader on lavapipe, and compares what it leaves with what the file expects.

use std::fs;

use crate::case::{Case, Resource, Target, Written};
use crate::numbers::Numbers;
use crate::{Checked, tools};

/// The most wrong numbers that are listed for one `out` comment.
const MOST_SHOWN: usize = 6;

/// Vulkan's `VkDescriptorType`.
enum Descriptor {
    Sampler = 0,
    SampledImage = 2,
    StorageImage = 3,
    UniformTexelBuffer = 4,
    StorageTexelBuffer = 5,
    UniformBuffer = 6,
    StorageBuffer = 7,
}

pub fn check(case: &Case, target: Target, object: &[u8]) -> Checked {
    let folder = tempfile::tempdir()?;
    let file = |name: &str| folder.path().join(name);
    fs::write(file(target.name()), object)?;
    if target == Target::Dxil {
        tools::run(tools::own("dxil2spv").arg(file("dxil")).arg(file("spirv")))?;
    }
    let mut dispatch = tools::dispatch();
    dispatch.arg(file("spirv"));
    for resource in &case.resources {
        fs::write(file(&resource.register), first_contents(resource))?;
        let width = resource.kind.get(1).map_or("0", String::as_str);
        let descriptor = (descriptor(resource)? as u32).to_string();
        dispatch.args([&resource.register[1..], &descriptor, width]).arg(file(&resource.register));
    }
    tools::run(&mut dispatch)?;

    let mut faults = Vec::new();
    for Resource { register, output, .. } in &case.resources {
        let contents = fs::read(file(register))?;
        let mut rest = &contents[..];
        for Written { place, numbers } in output {
            let differences = numbers.differences(rest);
            if !differences.is_empty() {
                let shown = differences[..differences.len().min(MOST_SHOWN)].join("; ");
                faults.push(format!("{place}\n  {} wrong in {register}: {shown}", differences.len()));
            }
            rest = &rest[numbers.size()..];
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

/// The inputs, then zeros up to the size of the outputs. A cbuffer is read in whole rows.
fn first_contents(resource: &Resource) -> Vec<u8> {
    let mut bytes: Vec<_> = resource.input.iter().flat_map(Numbers::bytes).collect();
    let size = bytes.len().max(resource.output.iter().map(|written| written.numbers.size()).sum());
    bytes.resize(size.next_multiple_of(if resource.register.starts_with('b') { 16 } else { 4 }), 0);
    bytes
}

fn descriptor(resource: &Resource) -> Checked<Descriptor> {
    Ok(match (&resource.register[..1], resource.kind.first().map(String::as_str)) {
        ("s", None) => Descriptor::Sampler,
        ("b", None) => Descriptor::UniformBuffer,
        ("t" | "u", None) => Descriptor::StorageBuffer,
        ("t", Some("texels")) => Descriptor::UniformTexelBuffer,
        ("u", Some("texels")) => Descriptor::StorageTexelBuffer,
        ("t", Some("texture")) => Descriptor::SampledImage,
        ("u", Some("texture")) => Descriptor::StorageImage,
        _ => return Err(format!("cannot bind {} as {:?}", resource.register, resource.kind).into()),
    })
}
