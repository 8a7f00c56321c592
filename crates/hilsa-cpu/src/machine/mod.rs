//! Runs a batch of lanes through the program in lock step.
//!
//! The lanes that take an arm are *active* while it runs, and the others wait in the frame of its region: for a later
//! arm, or for the region's end. So all lanes pass through the code in its own order, and meet again where the IR says.

mod arithmetic;
mod buffers;
mod checks;
mod inputs;
mod shared;
mod textures;
mod waves;

use hilsa_base::{Error, Span, error};
use rustc_hash::FxHashMap;

use self::checks::Use;
use crate::grid::{Grid, Thread};
use crate::lanes::{CHUNK, Mask};
use crate::memory::races::{Cell, Order};
use crate::memory::{Buffer, Draft};
use crate::program::{Access, Action, Instruction, Program, SiteId, Space};
use crate::registers::{Register, Registers, Word};
use crate::{Descriptor, Fault, Options};

/// What all the machines of a dispatch share.
pub struct Setting<'a> {
    pub program: &'a Program,
    pub options: &'a Options,
    pub grid: Grid,
    /// The descriptors of each of the program's tables.
    pub tables: Vec<&'a [Option<Descriptor>]>,
    pub buffers: usize,
}

/// A fault, and the lane that met it.
pub struct Stop {
    pub fault: Fault,
    pub lane: usize,
}

type Step<T = ()> = Result<T, Box<Stop>>;

pub enum Progress {
    Finished,
    /// Before a statement of a program that is being debugged.
    Paused,
}

/// A region that is open.
#[derive(Clone)]
pub struct Frame {
    pub site: SiteId,
    /// The lanes that have not taken an arm yet.
    pub waiting: Mask,
    pub exited: Mask,
    turns: u64,
}

pub struct Machine<'a> {
    pub setting: &'a Setting<'a>,
    pub batch: u32,
    /// The position of the next instruction.
    next: usize,
    /// The lanes that have a thread.
    pub all: Mask,
    pub active: Mask,
    /// The pixels that run only for their quads' derivatives.
    helpers: Mask,
    pub frames: Vec<Frame>,
    steps: u64,
    pub registers: Registers,
    /// The memory of each group in turn, and where each lane's begins.
    pub shared: Vec<Word>,
    pub shared_bases: Vec<u32>,
    shared_cells: Vec<Cell>,
    order: Order,
    /// The lane that each origin last failed to read.
    missed_lanes: FxHashMap<u32, u64>,
    /// One for each buffer.
    pub drafts: Vec<Draft>,
    pub printed: Vec<String>,
    printed_bytes: u64,
    /// Of each statement.
    pub counts: Vec<u64>,
}

impl<'a> Machine<'a> {
    pub fn new(setting: &'a Setting<'a>) -> Machine<'a> {
        let Setting { program, options, grid, .. } = setting;
        let shared = program.shared.repeat(grid.groups_per_batch);
        let base = |lane| (lane / grid.pitch * program.shared.len()) as u32;
        Machine {
            setting,
            batch: 0,
            next: 0,
            all: Mask::default(),
            active: Mask::default(),
            helpers: Mask::default(),
            frames: Vec::new(),
            steps: 0,
            registers: Registers::new(program.registers, grid.chunks(), &program.constants),
            shared_bases: (0..grid.chunks() * CHUNK).map(base).collect(),
            shared_cells: vec![Cell::default(); if options.checks { shared.len() } else { 0 }],
            shared,
            order: Order::new(grid, program.traits.knows_waves),
            missed_lanes: FxHashMap::default(),
            drafts: (0..setting.buffers).map(|_| Draft::default()).collect(),
            printed: Vec::new(),
            printed_bytes: 0,
            counts: vec![0; program.statements.len()],
        }
    }

    pub fn start(&mut self, batch: u32) {
        let Setting { program, grid, .. } = self.setting;
        (self.batch, self.next) = (batch, 0);
        (self.all, self.helpers) = inputs::threads(grid, batch);
        self.active = self.all;
        self.frames.clear();
        self.shared.chunks_mut(program.shared.len().max(1)).for_each(|it| it.copy_from_slice(&program.shared));
        self.shared_cells.fill(Cell::default());
        self.order.start(grid.first_ordinal(batch));
    }

    pub fn resume(&mut self, memory: &[Buffer]) -> Step<Progress> {
        let program = self.setting.program;
        while let Some(instruction) = program.code.get(self.next) {
            self.next += 1;
            self.execute(instruction, memory)?;
            if program.traits.is_debugged && matches!(instruction.action, Action::Statement(_)) {
                return Ok(Progress::Paused);
            }
        }
        Ok(Progress::Finished)
    }

    #[inline(always)]
    fn execute(&mut self, instruction: &Instruction, memory: &[Buffer]) -> Step {
        let (outputs, inputs) = (&instruction.outputs[..], &instruction.inputs[..]);
        match instruction.action {
            Action::Open { has_arms } => {
                let (waiting, exited) = (if has_arms { self.active } else { Mask::default() }, Mask::default());
                self.frames.push(Frame { site: instruction.site, waiting, exited, turns: 0 });
            }
            Action::Arm { next } => self.take_arm(inputs.first().copied(), next)?,
            Action::Exit { depth } => self.frames[depth as usize].exited.add(&self.active),
            Action::Repeat { top } => self.repeat(top)?,
            Action::End { next } => {
                self.active = self.frames.pop().map(|frame| frame.exited).unwrap_or_default();
                self.skip_if_idle(next);
            }
            Action::ResetSteps => self.steps = 0,
            Action::Statement(index) => self.counts[index as usize] += u64::from(self.real().count()),

            Action::Kernel { kernel, arithmetic, is_revised } => {
                kernel(&mut self.registers.values, outputs[0], inputs, self.active.chunks());
                if is_revised {
                    self.revise(arithmetic, outputs[0], inputs);
                }
                self.spread_doubt(arithmetic, outputs, inputs);
            }
            Action::Flush => self.flush(outputs[0], inputs[0]),
            Action::Evaluate(arithmetic) => self.evaluate(arithmetic, outputs, inputs),
            Action::Select => self.select(outputs[0], inputs),
            Action::Copy => self.registers.copy(outputs[0], inputs[0], self.active.chunks()),
            Action::Assign => self.registers.assign(outputs[0], inputs[0], &self.active, &self.all),
            Action::Input(value, component) => self.input(value, component, outputs[0]),

            Action::LoadIndexed => self.load_indexed(outputs[0], inputs[0], inputs[1]),
            Action::StoreIndexed => self.store_indexed(outputs[0], inputs[0], inputs[1]),
            Action::Load(access @ Access { space: Space::Shared(_), .. }) => self.load_shared(access, instruction)?,
            Action::Store(access @ Access { space: Space::Shared(_), .. }) => self.store_shared(access, instruction)?,
            Action::Atomic(access @ Access { space: Space::Shared(_), .. }, update) => {
                self.update_shared(access, update, instruction)?;
            }
            Action::Load(access) => self.load(access, instruction, memory)?,
            Action::Store(access) => self.store(access, instruction, memory)?,
            Action::Atomic(access, update) => self.update(access, update, instruction, memory)?,
            Action::Count(step) => self.count(step, instruction, memory)?,
            Action::Barrier(fence) if self.setting.options.checks => self.barrier(fence)?,
            Action::Barrier(_) => {}
            Action::Measure(measure) => self.measure(measure, instruction, memory)?,
            Action::Fetch(access, scalar) => self.fetch(access, scalar, instruction, memory)?,
            Action::StoreTexel(scalar) => self.store_texel(scalar, instruction, memory)?,
            Action::Locate => self.locate(instruction)?,
            Action::Sample(sampling) => self.sample(sampling, instruction, memory)?,

            Action::Wave(op, scalar) => self.wave(op, scalar, outputs, inputs),
            Action::ReadLane { within_quad, origin } => self.read_lane(within_quad, origin, outputs, inputs),
            Action::Permute { pattern, origin } => self.permute(pattern, origin, outputs[0], inputs[0]),
            Action::Discard => self.discard(inputs[0])?,
            Action::IsHelper => self.produce(outputs, |machine, lane| u64::from(machine.helpers.contains(lane)).into()),

            Action::CheckIndex { length, is_signed } => self.check_index(inputs, length, is_signed)?,
            Action::CheckUniform(table) => self.check_uniform(inputs, table)?,
            Action::CheckOutput => self.check_output(inputs)?,
            Action::TrapNan(ref types) => self.trap_nan(types, inputs)?,
            Action::Assert(ref types) => self.assert(types, inputs)?,
            Action::Print(ref print) => self.print(&print.0, &print.1, inputs)?,
        }
        Ok(())
    }

    #[inline]
    fn take_arm(&mut self, condition: Option<Register>, next: u32) -> Step {
        let depth = self.frames.len() - 1;
        self.active = self.frames[depth].waiting;
        if let Some(condition) = condition {
            self.require(&[condition], Use::Branch)?;
            self.active = self.registers.values.nonzero(condition, &self.active);
        }
        self.frames[depth].waiting.remove(&self.active);
        self.skip_if_idle(next);
        Ok(())
    }

    #[inline]
    fn skip_if_idle(&mut self, next: u32) {
        if self.active.is_empty() {
            self.next = next as usize;
        }
    }

    fn repeat(&mut self, top: u32) -> Step {
        // A quad that has been wholly discarded helps nobody, and its loops need not end.
        self.active.remove(&waves::whole_quads(&self.helpers));
        let Some(frame) = self.frames.last_mut().filter(|_| !self.active.is_empty()) else { return Ok(()) };
        (frame.turns, self.steps) = (frame.turns + 1, self.steps + 1);
        let limit = self.setting.options.step_limit;
        if self.steps > limit {
            let longest = self.frames.iter().max_by_key(|frame| frame.turns).map_or(self.site(), |frame| frame.site);
            return Err(self.stop_at(longest, self.active.first().unwrap_or(0), error::step_limit(limit)));
        }
        self.next = top as usize;
        Ok(())
    }

    fn discard(&mut self, condition: Register) -> Step {
        self.require(&[condition], Use::Branch)?;
        let discarded = self.registers.values.nonzero(condition, &self.active);
        // A test is not held to its stage, and as a helper it would pass whatever followed.
        if let Some(lane) = discarded.first().filter(|_| !self.setting.program.is_pixel_shader) {
            return Err(self.stop(lane, error::cpu_lacks("'discard' outside a pixel shader")));
        }
        self.helpers.add(&discarded);
        Ok(())
    }

    /// The active lanes but for helpers, which have no effects and meet no faults.
    #[inline]
    fn real(&self) -> Mask {
        self.active.without(&self.helpers)
    }

    /// Of the instruction that is running.
    pub fn site(&self) -> SiteId {
        self.setting.program.code[self.next - 1].site
    }

    pub fn thread(&self, lane: usize) -> Thread {
        self.setting.grid.thread(self.setting.grid.first_ordinal(self.batch) + lane as u32)
    }

    fn stop(&self, lane: usize, error: Error) -> Box<Stop> {
        self.stop_at(self.site(), lane, error)
    }

    #[cold]
    fn stop_at(&self, site: SiteId, lane: usize, error: Error) -> Box<Stop> {
        let mut notes = vec![(Span::NONE, format!("in {}", self.thread(lane).in_full()))];
        notes.extend(self.calls(site));
        Box::new(Stop { fault: Fault { span: self.setting.program.sites[site].span, error, notes }, lane })
    }

    fn calls(&self, site: SiteId) -> impl Iterator<Item = (Span, String)> {
        self.setting.program.stack(site).skip(1).map(|call| (call.span, "reached through this call".to_owned()))
    }
}

impl Stop {
    fn noting(mut self: Box<Stop>, notes: impl IntoIterator<Item = (Span, String)>) -> Box<Stop> {
        self.fault.notes.extend(notes);
        self
    }
}
