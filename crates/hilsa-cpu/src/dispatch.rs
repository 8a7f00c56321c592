//! Runs the batches of a dispatch, on any number of cores, with the result of running them in order on one.
//!
//! A *task* is a few consecutive batches. Cores draft a round of tasks from the same memory, and the drafts are then
//! committed in order. A task that shares a written cell with an earlier one of its round is run again first. That finds
//! each race between groups at its own line, and lets atomics see each other. Where most tasks have to be run again, or
//! the shader could wait for another group, the rest runs on one core.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU32, Ordering};

use hilsa_ir::Module;

use crate::debugger::Pause;
use crate::grid::Grid;
use crate::lanes::Chunk;
use crate::machine::{Machine, Progress, Setting, Stop};
use crate::memory::{Buffer, COARSEST, Committed, Pages};
use crate::program::{Program, TableSource};
use crate::{Descriptor, Fault, MOST_BYTES, Options, Outcome, Resources};

/// So many tasks are made, unless that would make them longer than [`LONGEST_TASK`] batches.
const TASKS: u32 = 256;
const LONGEST_TASK: u32 = 16;
const TASKS_PER_CORE_IN_ROUND: u32 = 32;
const MOST_REGISTER_BYTES: u64 = 1 << 30;

pub struct Dispatch<'a> {
    setting: Setting<'a>,
    memory: Vec<Buffer<'a>>,
}

/// What a task did.
struct Effects {
    /// With the index of their buffer.
    pages: Vec<(usize, Pages)>,
    printed: Vec<String>,
    counts: Vec<u64>,
    fault: Option<Fault>,
}

impl Effects {
    fn of(machine: &mut Machine, stop: Option<Box<Stop>>) -> Effects {
        let drafts = machine.drafts.iter_mut().enumerate();
        let pages = drafts.filter_map(|(buffer, draft)| Some((buffer, draft.take()?))).collect();
        let zeros = vec![0; machine.counts.len()];
        let (printed, counts) = (std::mem::take(&mut machine.printed), std::mem::replace(&mut machine.counts, zeros));
        Effects { pages, printed, counts, fault: stop.map(|stop| stop.fault) }
    }

    /// Commits them, and says whether the run goes on.
    fn commit(self, memory: &mut [Buffer], outcome: &mut Outcome) -> bool {
        self.pages.iter().for_each(|(buffer, pages)| memory[*buffer].commit(pages));
        outcome.printed.extend(self.printed);
        outcome.statements.iter_mut().zip(self.counts).for_each(|((_, total), count)| *total += count);
        outcome.fault = self.fault;
        outcome.fault.is_none()
    }
}

impl<'a> Dispatch<'a> {
    pub fn new(program: &'a Program, resources: &'a mut Resources, options: &'a Options) -> Result<Self, Fault> {
        let grid = Grid::new(program, options)?;
        let register_bytes = program.registers as u64 * (grid.chunks() * size_of::<Chunk>()) as u64;
        Fault::limit(program.span, register_bytes, MOST_REGISTER_BYTES, "bytes of variables in a group")?;
        let Resources { buffers, bound, resource_heap, sampler_heap, targets, .. } = resources;
        let largest = buffers.iter().map(Vec::len).max().unwrap_or(0);
        Fault::limit(program.span, largest as u64, MOST_BYTES.into(), "bytes in a buffer")?;

        let descriptors = |source| match source {
            TableSource::Nothing => &[][..],
            TableSource::Global(global) => bound.get(&global).map_or(&[][..], Vec::as_slice),
            TableSource::ResourceHeap => resource_heap,
            TableSource::SamplerHeap => sampler_heap,
            TableSource::Targets => targets,
        };
        let tables: Vec<_> = program.tables.values().map(|table| descriptors(table.source)).collect();
        let mut cell_bytes = vec![COARSEST; buffers.len()];
        let mut refine = |buffer: usize, bytes: usize| {
            cell_bytes[buffer] = cell_bytes[buffer].min(1 << bytes.trailing_zeros());
        };
        for descriptor in tables.iter().copied().flatten().flatten() {
            match *descriptor {
                Descriptor::Buffer { buffer, counter } => {
                    refine(buffer, if program.traits.has_16_bit_accesses { 2 } else { 4 });
                    counter.into_iter().for_each(|counter| refine(counter, 4));
                }
                Descriptor::Texture { buffer, texture, .. } => refine(buffer, texture.format.bytes()),
                Descriptor::Sampler(_) => {}
            }
        }
        let memory: Vec<_> = buffers.iter_mut().zip(cell_bytes).map(|(bytes, cell)| Buffer::new(bytes, cell)).collect();
        Ok(Dispatch { setting: Setting { program, options, grid, tables, buffers: memory.len() }, memory })
    }

    fn empty_outcome(&self) -> Outcome {
        let Setting { program, options, .. } = self.setting;
        let counted = program.statements.iter().filter(|_| options.counts_statements);
        Outcome { statements: counted.map(|&span| (span, 0)).collect(), ..Outcome::default() }
    }

    pub fn run(self) -> Outcome {
        let (mut outcome, Dispatch { setting, mut memory }) = (self.empty_outcome(), self);
        let (batches, traits) = (setting.grid.batches(), setting.program.traits);
        let length = (batches / TASKS).clamp(1, LONGEST_TASK);
        let task = |machine: &mut Machine, memory: &[Buffer], task: u32| {
            let run = |batch| {
                machine.start(batch);
                machine.resume(memory).err()
            };
            let stop = (task * length..batches.min((task + 1) * length)).find_map(run);
            Effects::of(machine, stop)
        };
        let mut tasks = 0..batches.div_ceil(length);
        let cores = if traits.is_ordered || traits.prints { 1 } else { setting.options.cores.min(tasks.len()).max(1) };
        let mut machines: Vec<_> = (0..cores).map(|_| Machine::new(&setting)).collect();

        while !tasks.is_empty() && outcome.fault.is_none() {
            let size = if machines.len() == 1 { 1 } else { machines.len() as u32 * TASKS_PER_CORE_IN_ROUND };
            let round = tasks.start..tasks.end.min(tasks.start + size);
            let drafted = draft(&mut machines, round.clone(), |machine, index| task(machine, &memory, index));
            let (mut committed, mut repeated) = (Committed::default(), 0);
            for (index, mut effects) in drafted {
                if effects.pages.iter().any(|(buffer, pages)| committed.affects(*buffer, pages)) {
                    (effects, repeated) = (task(&mut machines[0], &memory, index), repeated + 1);
                }
                tasks.start = index + 1;
                if round.contains(&tasks.start) {
                    effects.pages.iter().for_each(|(buffer, pages)| committed.add(*buffer, pages));
                }
                if !effects.commit(&mut memory, &mut outcome) {
                    break;
                }
            }
            if repeated > round.len() / 2 {
                machines.truncate(1);
            }
        }
        outcome.statements.sort();
        outcome
    }

    pub fn debug(self, module: &Module, hook: &mut dyn FnMut(&mut Pause) -> ControlFlow<()>) -> Outcome {
        let (mut outcome, Dispatch { setting, mut memory }) = (self.empty_outcome(), self);
        let mut machine = Machine::new(&setting);
        let run = |batch| {
            machine.start(batch);
            loop {
                let stop = match machine.resume(&memory) {
                    Ok(Progress::Finished) => return ControlFlow::Continue(()),
                    progress => progress.err(),
                };
                let pause = &mut Pause { module, machine: &mut machine, memory: &memory, stop: stop.as_deref() };
                if hook(pause).is_break() || stop.is_some() {
                    return ControlFlow::Break(stop);
                }
            }
        };
        let stop = (0..setting.grid.batches()).try_for_each(run).break_value().flatten();
        Effects::of(&mut machine, stop).commit(&mut memory, &mut outcome);
        outcome.statements.sort();
        outcome
    }
}

/// Runs tasks side by side, and gives them in order. Those after one with a fault may be missing.
fn draft(
    machines: &mut [Machine],
    tasks: Range<u32>,
    run: impl Fn(&mut Machine, u32) -> Effects + Sync,
) -> Vec<(u32, Effects)> {
    let next = AtomicU32::new(tasks.start);
    let work = |machine: &mut Machine| {
        let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|task| tasks.contains(task));
        let attempt = |task| {
            let effects = run(machine, task);
            if effects.fault.is_some() {
                next.store(tasks.end, Ordering::Relaxed);
            }
            (task, effects)
        };
        std::iter::from_fn(claim).map(attempt).collect::<Vec<_>>()
    };
    let [own, others @ ..] = machines else { return Vec::new() };
    if others.is_empty() {
        return work(own);
    }
    let mut drafted = std::thread::scope(|scope| {
        // A thread that cannot be started leaves its share to the others.
        let start = |machine| std::thread::Builder::new().spawn_scoped(scope, || work(machine)).ok();
        let threads: Vec<_> = others.iter_mut().filter_map(start).collect();
        let mut drafted = work(own);
        for thread in threads {
            drafted.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        drafted
    });
    drafted.sort_by_key(|&(task, _)| task);
    drafted
}
