//! The machine, through its own interface. The tests under `tests/cases` run on it too, and `hilsa-run` has a wrong and a
//! right shader for each kind of undefined behaviour.

mod cores;
mod debugger;
mod kernels;
mod printing;
mod reports;

use hilsa::NoIncludes;
use hilsa::cpu::Lowered;
use hilsa_cpu::{Descriptor, Options, Outcome, Resources};
use hilsa_ir::Module;

fn lower(source: &str) -> Lowered {
    let options = hilsa::Options::parse(["-T", "cs_6_6", "-enable-16bit-types"]).unwrap();
    hilsa::cpu::lower("test.hlsl", &source.into(), &options, &mut NoIncludes)
        .unwrap_or_else(|it| panic!("{it}\n{source}"))
}

/// Gives each resource in turn a buffer of so many zero words, and then one for its counter.
fn buffers(module: &Module, words: usize) -> Resources {
    let mut resources = Resources::default();
    for (id, _) in module.context.globals.iter().filter(|(_, global)| global.kind.binding().is_some()) {
        let buffer = resources.buffers.len();
        resources.buffers.extend([vec![0; 4 * words], vec![0; 4]]);
        resources.bound.insert(id, vec![Some(Descriptor::Buffer { buffer, counter: Some(buffer + 1) })]);
    }
    resources
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

/// Gives the outcome, and each buffer and counter.
fn run(source: &str, length: usize, options: &Options) -> (Outcome, Vec<Vec<u32>>) {
    let Lowered { mut module, config, .. } = lower(source);
    let mut resources = buffers(&module, length);
    let outcome = hilsa_cpu::run(&mut module, &config, &mut resources, options);
    (outcome, resources.buffers.iter().map(|bytes| words(bytes)).collect())
}
