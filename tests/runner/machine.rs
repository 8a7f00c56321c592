//! Runs an executed test on hilsa's own CPU machine: as lowered, where it must find no fault, and after every pass.
//!
//! The machine has no use for a back end's operations, so the last passes run on the prepared IR, scalarised.

use hilsa::cpu::Lowered;
use hilsa::{FileSystem, Options};
use hilsa_base::Diagnostics;
use hilsa_cpu::texture::{Channel, Filter, Format, Sampler, Texture};
use hilsa_cpu::{Descriptor, Resources};
use hilsa_ir::interface::ResourcePlacement;
use hilsa_ir::{Module, Scalar};

use crate::case::Case;
use crate::interpreter::Bound;
use crate::{Checked, execute, ir_text};

/// As lavapipe has.
const WAVE_SIZE: u32 = 8;
const TEXEL: Format = Format { channel: Channel::Number(Scalar::F32), channels: 4 };
/// How far after a buffer its counter is bound.
const COUNTERS: u32 = 16;

pub fn check(case: &Case, arguments: &[&str]) -> Checked {
    if case.needs_device {
        return Ok(());
    }
    let options = Options::parse(arguments)?;
    let Lowered { mut module, config, bindings, places, .. } =
        hilsa::cpu::lower(&case.path, &case.source, &options, &mut FileSystem)?;
    let run = |module: &mut Module, step: &str, checks| {
        let outcome = execute::check_with(case, |bound| {
            let mut resources = bind(case, module, &bindings.placements.resources, bound);
            let options = hilsa_cpu::Options { wave_size: WAVE_SIZE, checks, ..Default::default() };
            let fault = hilsa_cpu::run(module, &config, &mut resources, &options).fault;
            bound.iter_mut().zip(resources.buffers).for_each(|((_, bytes), written)| *bytes = written);
            let Some(fault) = fault else { return Ok(()) };
            let mut diagnostics = Diagnostics::default();
            diagnostics.error(fault.span, fault.error);
            Err(if checks {
                places.report(&diagnostics)[0].to_string()
            } else {
                diagnostics.as_slice()[0].message.to_string()
            }
            .into())
        });
        outcome.map_err(|failure| format!("machine, after {step}: {}", failure.message().unwrap_or("")))
    };
    run(&mut module, "lowering", true)?;

    let emitting = Options::parse([arguments, &["--emit", "ir=lower"]].concat())?.for_cpu();
    let text = hilsa::compile(&case.path, &case.source, &emitting, &mut FileSystem)?.object;
    let (mut module, mut outcome) = (ir_text::parse(&String::from_utf8(text)?)?, Ok(()));
    hilsa_opt::observe(&mut module, emitting.config(), |pass, module| {
        if outcome.is_ok() {
            outcome = run(module, pass.name, false);
        }
    });
    Ok(outcome?)
}

/// What the file does not fill is bound to an empty buffer.
fn bind(case: &Case, module: &Module, placements: &[ResourcePlacement], bound: &[Bound]) -> Resources {
    let buffers = bound.iter().map(|(_, bytes)| bytes.clone()).chain([Vec::new()]).collect();
    let mut resources = Resources { buffers, ..Resources::default() };
    let find = |binding: Option<u32>| bound.iter().position(|&(number, _)| Some(number) == binding);
    for (id, global) in module.context.globals.iter() {
        let (leaf, length) = module.context.types.flatten_arrays(global.ty);
        let Some(shape) = module.context.types.resource(leaf).map(|resource| resource.kind.shape) else { continue };
        let descriptor = |element| {
            let placement = placements.iter().find(|it| it.global == id && it.element.unwrap_or(0) == element);
            let binding = placement.and_then(|placement| Some(placement.binding?.1));
            let buffer = find(binding).unwrap_or(bound.len());
            Some(if shape.is_sampler() {
                let [minify, magnify, mip] = [Filter::Nearest; 3];
                Descriptor::Sampler(Sampler { minify, magnify, mip, ..Sampler::default() })
            } else if shape.is_typed() {
                let texels = (resources.buffers[buffer].len() / TEXEL.bytes()) as u32;
                let width = case.resources.get(buffer).and_then(|it| it.kind.get(1)?.parse().ok()).unwrap_or(texels);
                let extent = [width, texels.checked_div(width).unwrap_or(0), 1];
                let texture = Texture { shape, format: TEXEL, extent, layers: 1, mips: texels.min(1) };
                Descriptor::Texture { buffer, texture, sampler: None }
            } else {
                Descriptor::Buffer { buffer, counter: find(binding.map(|binding| binding + COUNTERS)) }
            })
        };
        resources.bound.insert(id, (0..length.unwrap_or(1)).map(descriptor).collect());
    }
    resources
}
