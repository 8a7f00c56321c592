//! Internal to hilsa: the target-neutral optimiser.
//!
//! [`prepare`] runs before a back end legalises, and makes the IR simple enough to be legalised. [`finish`] runs
//! after, and only makes it smaller. Each is a fixed list of passes, and a pass gives nothing where it finds no work.

mod analysis;
mod finish;
pub mod lint;
mod pieces;
mod prepare;
mod rewrite;
mod scalarize;
mod sweep;

use hilsa_ir::Module;

pub use self::finish::finish;
pub use self::prepare::prepare;
use self::rewrite::Passes;

/// Splits lane-wise operations, selects, region results and loop parameters into scalars. Vectors and matrices remain
/// only as results of whole-vector operations, read by `Extract`, and as `Construct`s.
pub fn scalarize(module: &mut Module) {
    for function in module.live_functions() {
        Passes::new(module, function).run("scalarize", |context, body| Some(scalarize::run(context, body)));
    }
}
