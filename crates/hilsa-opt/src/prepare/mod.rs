//! The passes that every compile runs, since a back end can take nothing less. Afterwards:
//!
//! - Calls are inlined, bar those that DXIL keeps, `[unroll]` is done, and `precise` is a flag on instructions.
//! - Loads, stores, selects and region results are of scalars, vectors and native matrices. On DXIL, any matrix
//!   is read from a buffer or written to one whole.
//! - A variable remains only if it is indexed dynamically, when it holds no struct, or if its pointer is passed on.
//! - A handle never comes from a select, a result or a loop's parameter.
//! - `Interpolate` takes a pointer into an input.

mod copies;
mod early_exits;
mod flatten;
mod handles;
mod inline;
mod leaves;
mod loops;
mod precise;
mod promote;
mod slots;
mod split;
mod tables;
mod unroll;

use hilsa_base::config::Target;
use hilsa_base::{Config, Diagnostics};
use hilsa_ir::{Linkage, Module};

use self::promote::Arrays;
use self::split::Structs;
use crate::rewrite::Passes;

/// The most instructions that inlining or unrolling may copy into one function.
const SIZE_LIMIT: usize = 1 << 21;

/// A loop's count may lie in an array that only unrolling another loop lets us see into.
const UNROLL_ROUNDS: usize = 3;

pub fn prepare(module: &mut Module, config: &Config, diagnostics: &mut Diagnostics) {
    for function in module.live_functions() {
        Passes::new(module, function).run("promote", |context, body| promote::run(context, body, Arrays::Fixed));
    }
    if inline::run(module, config, diagnostics).is_err() {
        return;
    }
    let mut tables = tables::Tables::default();
    for function in module.live_functions() {
        let is_entry = module.functions[function].linkage == Linkage::Entry;
        let passes = &mut Passes::new(module, function);
        remove_variables(passes, &mut tables);
        for round in 0..UNROLL_ROUNDS {
            let unasked = round == 0 && config.optimize && config.target == Target::Dxil;
            if !passes.run("unroll", |context, body| unroll::run(context, body, config, unasked))
                || !remove_variables(passes, &mut tables)
            {
                break;
            }
        }
        passes.run("promote", |context, body| promote::run(context, body, Arrays::OfHandles(config.target)));
        passes.run("tables", |context, body| tables.hoist(context, body, is_entry));
        passes.sweep();
        unroll::report_failures(passes.body(), config, diagnostics);
        passes.run("flatten", |context, body| flatten::run(context, body, config.target, diagnostics));
        passes.sweep();
        passes.run("handles", |context, body| handles::run(context, body, config.target, diagnostics));
        passes.edit("precise", |_, body| precise::run(body, config.ieee_strict));
        passes.sweep();
        // Dissolving one block can lay open the block around it.
        for _ in 0..2 {
            if config.optimize && passes.run("early exits", early_exits::run) {
                passes.sweep();
            }
        }
    }
}

/// Whether any was promoted.
fn remove_variables(passes: &mut Passes, tables: &mut tables::Tables) -> bool {
    let promote =
        |passes: &mut Passes| passes.run("promote", |context, body| promote::run(context, body, Arrays::Fixed));
    let mut promoted = promote(passes);
    passes.sweep();
    let mut forward = |passes: &mut Passes| passes.run("copies", |context, body| copies::run(context, body, tables));
    promoted |= forward(passes);
    for structs in [Structs::OutsideArrays, Structs::All] {
        if passes.run("split", |context, body| split::run(context, body, structs)) {
            promoted |= promote(passes) | forward(passes);
        }
    }
    promoted
}
