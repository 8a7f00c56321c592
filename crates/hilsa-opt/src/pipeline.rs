//! The order in which the passes run.

use hilsa_base::{Config, Diagnostics};
use hilsa_ir::Module;

use crate::passes::*;

/// A loop's count may lie in an array that can be promoted only once another loop has been unrolled.
const UNROLL_ROUNDS: usize = 3;

/// The passes that every compile runs, since no back end can do without them. Afterwards:
///
/// - Calls are inlined, except imports and `[noinline]` ones, `[unroll]` is done, and `precise` is a flag on
///   instructions.
/// - Loads, stores, selects and region results are of scalars, vectors and native matrices. If the target asks for it,
///   any matrix is read from a buffer or written to one whole.
/// - A variable remains only if its pointer is passed on, or if it is indexed dynamically and holds no struct.
/// - A handle never comes from a select, a result or a loop's parameter.
/// - `Interpolate` takes a pointer into an input.
pub fn prepare(module: &mut Module, config: &Config, diagnostics: &mut Diagnostics) {
    prepare_with(&mut Manager::new(module, config, diagnostics));
}

fn prepare_with(manager: &mut Manager) {
    let config = manager.config;
    manager.run_everywhere(PROMOTE);
    manager.run_everywhere(INLINE);
    if manager.diagnostics.check().is_err() {
        return;
    }
    manager.for_each_function(|manager| {
        manager.run(CHOOSE_RECORDS);
        remove_variables(manager);
        for round in 0..UNROLL_ROUNDS {
            let includes_small = round == 0 && config.optimize && config.rules.code.unrolls_small_loops;
            if !manager.run(if includes_small { UNROLL_SMALL } else { UNROLL }) || !remove_variables(manager) {
                break;
            }
        }
        for group in [&[BOUNDS, PROMOTE_HANDLES, TABLES][..], &[UNROLL_FAILURES, FLATTEN], &[HANDLES]] {
            manager.remove_dead_code();
            group.iter().for_each(|&pass| _ = manager.run(pass));
        }
        manager.remove_dead_code();
        // Dissolving one block can make it possible to dissolve the block around it.
        for _ in 0..2 {
            if config.optimize && manager.run(EARLY_EXITS) {
                manager.run(COMPACT);
            }
        }
        if config.optimize && config.rules.code.rotates_loops && manager.run(ROTATE) {
            manager.run(COMPACT);
        }
        manager.run(SETTLE_RECORDS);
    });
    manager.run_everywhere(PRECISE);
    if config.optimize {
        manager.run_everywhere(REASSOCIATE);
    }
}

/// Says whether any variable was removed.
fn remove_variables(manager: &mut Manager) -> bool {
    let mut has_removed = manager.run(PROMOTE);
    manager.remove_dead_code();
    manager.run(TRACE_RECORDS);
    has_removed |= manager.run(COPIES);
    for split in [SPLIT, SPLIT_ARRAYS] {
        if manager.run(split) {
            has_removed |= manager.run(PROMOTE) | manager.run(COPIES);
        }
    }
    has_removed
}

/// Splits lane-wise operations, selects, region results and loop parameters into scalars. Vectors and matrices remain
/// only as results of whole-vector operations, read by `Extract`, and as `Construct`s. Long vectors are left whole.
pub fn scalarize(module: &mut Module) {
    SCALARIZE.run(module, &Config::default(), &mut Diagnostics::default());
}

/// As [`scalarize`], for the long vectors alone.
pub fn scalarize_long_vectors(module: &mut Module) {
    SCALARIZE_LONG.run(module, &Config::default(), &mut Diagnostics::default());
}

/// The passes that run after a back end has legalised. They make the code smaller, and keep it legal.
pub fn finish(module: &mut Module, config: &Config, diagnostics: &mut Diagnostics) {
    finish_with(&mut Manager::new(module, config, diagnostics));
}

fn finish_with(manager: &mut Manager) {
    let Manager { ref module, config, .. } = *manager;
    let is_alone = module.entry_points.len() == 1 && module.live_functions().len() == 1;
    manager.for_each_function(|manager| {
        manager.remove_dead_code();
        if config.optimize {
            if is_alone && manager.run(UNREAD) {
                manager.remove_dead_code();
            }
            manager.run(SIMPLIFY);
            manager.remove_dead_code();
        }
        manager.run(SETTLE_RECORDS);
    });
}

/// For tests: prepares, scalarises in place of a back end, and finishes. `observer` is called after each pass that changes
/// the module, and may add constants to it.
pub fn observe(module: &mut Module, config: &Config, mut observer: impl FnMut(Pass, &mut Module)) {
    let diagnostics = &mut Diagnostics::default();
    let manager = &mut Manager::new(module, config, diagnostics);
    manager.observer = Some(&mut observer);
    prepare_with(manager);
    manager.run_everywhere(SCALARIZE);
    finish_with(manager);
}
