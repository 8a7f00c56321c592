//! Internal to hilsa: the target-neutral optimiser.

mod pieces;
mod scalarize;

use hilsa_base::{Config, Diagnostics};
use hilsa_ir::Module;

/// Splits lane-wise operations, selects, region results and loop parameters into scalars. Vectors and matrices remain
/// only as results of whole-vector operations, read by `Extract`, and as `Construct`s.
pub fn scalarize(module: &mut Module) {
    for id in module.live_functions() {
        let body = &mut module.functions[id].body;
        *body = scalarize::run(&mut module.context, body);
    }
}

pub fn prepare(_module: &mut Module, _config: &Config, _diagnostics: &mut Diagnostics) {}

pub fn finish(_module: &mut Module, _config: &Config, _diagnostics: &mut Diagnostics) {}
