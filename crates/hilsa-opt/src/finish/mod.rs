//! The passes that run after a back end has legalised. They make the code smaller, and keep it legal.

use hilsa_base::{Config, Diagnostics};
use hilsa_ir::Module;

use crate::rewrite::Passes;

pub fn finish(module: &mut Module, _config: &Config, _diagnostics: &mut Diagnostics) {
    for function in module.live_functions() {
        let passes = &mut Passes::new(module, function);
        passes.sweep();
    }
}
