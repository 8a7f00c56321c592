//! Internal to hilsa: the machine that executes the IR with no GPU, and reports what is undefined.
//!
//! `translate` turns an entry point, with all that it calls, into one flat `program` over registers of 32 bits. A
//! register has a lane for each thread of a *batch*: one thread group, or several small ones. The `machine` runs a batch
//! in lock step, under the masks that the IR's regions give. So each instruction is one loop over lanes, and a barrier has
//! only to see who is there. `dispatch` spreads the batches over cores, and keeps the result of running them in order.

mod debugger;
mod dispatch;
mod fault;
mod grid;
mod kernels;
mod lanes;
mod machine;
mod memory;
mod program;
mod registers;
mod resources;
mod text;
pub mod texture;
mod translate;

use std::ops::ControlFlow;

use hilsa_base::{Config, Span};
use hilsa_ir::Module;

pub use self::debugger::{Frame, Pause, Variable};
use self::dispatch::Dispatch;
pub use self::fault::Fault;
pub use self::grid::Thread;
pub use self::resources::{Descriptor, Resources};
pub use self::text::show;
use self::translate::{Purpose, translate};

/// The most bytes in one buffer.
pub const MOST_BYTES: u32 = 1 << 30;

#[derive(Clone, Debug)]
pub struct Options {
    /// Which of the module's entry points to run.
    pub entry: usize,
    /// The groups of a compute shader, or the width and height of a pixel shader's screen and then 1.
    pub size: [u32; 3],
    pub wave_size: u32,
    /// Whether undefined behaviour is a fault. If not, an undefined value is zero, and an index is clamped.
    pub checks: bool,
    /// Whether it is a fault to make a NaN or an infinity.
    pub traps_nan: bool,
    /// How often a loop, together with the loops inside it, may repeat.
    pub step_limit: u64,
    pub counts_statements: bool,
    /// With one, no thread is started. The outcome is the same for any number.
    pub cores: usize,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            entry: 0,
            size: [1; 3],
            wave_size: 32,
            checks: true,
            traps_nan: false,
            step_limit: 10_000_000,
            counts_statements: false,
            cores: 1,
        }
    }
}

/// What a run did, up to its first fault.
#[derive(Debug, Default)]
pub struct Outcome {
    pub fault: Option<Fault>,
    /// The text of each `printf`, once for each thread that ran it.
    pub printed: Vec<String>,
    /// If statements were counted: each that the entry point can reach, in order, and how often a thread began it.
    pub statements: Vec<(Span, u64)>,
}

impl From<Fault> for Outcome {
    fn from(fault: Fault) -> Outcome {
        Outcome { fault: Some(fault), ..Outcome::default() }
    }
}

/// Runs a compute or pixel shader, as lowering or any of the shared passes leaves it. The module only gains constants.
pub fn run(module: &mut Module, config: &Config, resources: &mut Resources, options: &Options) -> Outcome {
    let program = translate(module, config, resources, options, Purpose::Running);
    program.and_then(|program| Ok(Dispatch::new(&program, resources, options)?.run())).unwrap_or_else(Outcome::from)
}

/// As [`run`], a group at a time on one core. `hook` is called before each statement, and at a thread's fault.
pub fn debug(
    module: &mut Module,
    config: &Config,
    resources: &mut Resources,
    options: &Options,
    hook: &mut dyn FnMut(&mut Pause) -> ControlFlow<()>,
) -> Outcome {
    let program = translate(module, config, resources, options, Purpose::Debugging);
    let outcome = program.and_then(|program| Ok(Dispatch::new(&program, resources, options)?.debug(module, hook)));
    outcome.unwrap_or_else(Outcome::from)
}
