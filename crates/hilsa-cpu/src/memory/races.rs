//! Finding data races.
//!
//! Each cell of memory remembers its last change, and two later accesses that changed nothing; of two threads, one is
//! not the next writer. Barriers are the only order that most shaders have, so each access carries one time of a clock that
//! ticks at barriers and atomics, and no vector of times is needed.
//!
//! Two threads' accesses race unless they commute, or one of these lies between them:
//!
//! - a barrier that the whole group waits at, if the first gives a value or the barrier covers its kind of memory;
//! - in one wave, if the shader can know that: a barrier that does not wait, or a wave operation if the first gives a value;
//! - a barrier and then an atomic in the first thread, and an acquisition in the second, as in a lock;
//! - for `globallycoherent` memory and two groups, any acquisition in the second group, or a read of what an atomic left.
//!
//! An *acquisition* is an atomic whose result is used. The last two rules do not follow which atomic saw which, so they may miss a race but never invent one.

use rustc_hash::FxHashSet;

use crate::grid::Grid;
use crate::lanes::Mask;
use crate::program::{Fence, Kind, SiteId};

impl Kind {
    const ALL: [Kind; 8] = {
        use Kind::*;
        [None, Read, Peek, Rewrite, Write, Atomic, Tally, None]
    };

    pub fn name(self) -> &'static str {
        match self {
            Kind::None | Kind::Read | Kind::Peek => "read",
            Kind::Rewrite | Kind::Write => "write",
            Kind::Atomic | Kind::Tally => "atomic operation",
        }
    }

    #[inline(always)]
    pub fn changes(self) -> bool {
        matches!(self, Kind::Write | Kind::Atomic | Kind::Tally)
    }

    /// What an access of this kind is if it leaves the memory as it was.
    #[inline]
    pub fn unless_changing(self, changes: bool) -> Kind {
        match self {
            Kind::Write if !changes => Kind::Rewrite,
            Kind::Atomic | Kind::Tally if !changes => Kind::Peek,
            _ => self,
        }
    }

    /// Whether the order of the two can matter.
    #[inline(always)]
    fn conflicts_with(self, earlier: Kind, is_coherent: bool) -> bool {
        use Kind::*;
        match (earlier, self) {
            (None, _) | (Write, Rewrite) => false,
            (Write, _) | (_, Write) | (Atomic | Tally, Rewrite) | (Rewrite, Atomic | Tally) => true,
            // Polling is what coherent memory is for.
            (Atomic | Tally, Read) | (Read, Atomic | Tally) => !is_coherent,
            _ => false,
        }
    }
}

/// Who accessed a cell, where and how.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Trace {
    /// The thread's ordinal.
    pub thread: u32,
    site_and_kind: u32,
}

impl Trace {
    #[inline]
    pub fn kind(self) -> Kind {
        Kind::ALL[self.site_and_kind as usize % 8]
    }

    pub fn site(self) -> SiteId {
        SiteId::from_u32(self.site_and_kind / 8)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Event {
    trace: Trace,
    time: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Cell {
    change: Event,
    looks: [Event; 2],
}

/// What is kept of a cell once its batch has ended. Any later access is another group's, so one look is enough.
#[derive(Clone, Copy, Default)]
pub struct History {
    change: Trace,
    look: Trace,
}

impl History {
    pub fn resume(self) -> Cell {
        let event = |trace| Event { trace, time: 0 };
        Cell { change: event(self.change), looks: [event(self.look), Event::default()] }
    }

    /// The cell may have been resumed before another core's looks were added. The first look is kept either way.
    pub fn add(&mut self, cell: &Cell) {
        let is_kept = cell.change.trace == self.change && self.look.kind() != Kind::None;
        *self = History { change: cell.change.trace, look: if is_kept { self.look } else { cell.looks[0].trace } };
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Shared,
    Device,
    Coherent,
}

/// The times of a thread's latest barriers, atomics and wave operations. Pairs are as [`Fence::covers`].
#[derive(Clone, Copy, Default)]
struct Clock {
    fenced: [u32; 2],
    /// As `fenced` was at the latest barrier that waits, and at the latest atomic.
    synchronized: [u32; 2],
    released: [u32; 2],
    waited: u32,
    acquired: u32,
    exchanged: u32,
}

/// The order among the threads of a batch.
pub struct Order {
    now: u32,
    first_thread: u32,
    clocks: Vec<Clock>,
    /// Each lane's group, and its wave if the shader can tell.
    teams: Vec<(u16, Option<u16>)>,
    /// Groupshared accesses before this time are behind a barrier in every group.
    settled: u32,
    has_acquired: bool,
    /// Each thread that stored the value of another's write, and so may read it back.
    agreements: FxHashSet<(Event, u32)>,
}

impl Order {
    pub fn new(grid: &Grid, knows_waves: bool) -> Order {
        let team = |lane: usize| ((lane / grid.pitch) as u16, knows_waves.then_some((lane / grid.wave_size) as u16));
        let (clocks, teams) = (vec![Clock::default(); grid.lanes()], (0..grid.lanes()).map(team).collect());
        Order {
            now: 0,
            first_thread: 0,
            clocks,
            teams,
            settled: 0,
            has_acquired: false,
            agreements: Default::default(),
        }
    }

    pub fn start(&mut self, first_thread: u32) {
        if self.now != 0 {
            self.clocks.fill(Clock::default());
        }
        (self.now, self.first_thread, self.settled, self.has_acquired) = (0, first_thread, 0, false);
        self.agreements.clear();
    }

    pub fn barrier(&mut self, fence: Fence, lanes: &Mask, all: &Mask) {
        self.now = self.now.saturating_add(1);
        lanes.lanes().for_each(|lane| {
            let clock = &mut self.clocks[lane];
            clock.fenced =
                std::array::from_fn(|memory| if fence.covers[memory] { self.now } else { clock.fenced[memory] });
            if fence.waits {
                (clock.synchronized, clock.waited) = (clock.fenced, self.now);
            }
        });
        if fence.waits && fence.covers[0] && lanes == all {
            self.settled = self.now;
        }
    }

    /// Called after an atomic's own accesses.
    pub fn atomic(&mut self, kind: Kind, lanes: &Mask, is_on_device: bool) {
        let acquires = kind != Kind::Tally;
        self.now = self.now.saturating_add(1);
        self.has_acquired |= acquires && is_on_device;
        for lane in lanes.lanes() {
            let clock = &mut self.clocks[lane];
            (clock.released, clock.acquired) = (clock.fenced, if acquires { self.now } else { clock.acquired });
        }
    }

    /// Called when lanes exchange values within their waves, which none can do until all have the values.
    pub fn exchange(&mut self, lanes: &Mask) {
        self.now = self.now.saturating_add(1);
        lanes.lanes().for_each(|lane| self.clocks[lane].exchanged = self.now);
    }

    /// Records an access to some cells, or gives the earlier access with which it races.
    #[inline(always)]
    pub fn access(
        &mut self,
        cells: &mut [Cell],
        scope: Scope,
        (lane, site, kind): (usize, SiteId, Kind),
    ) -> Result<(), Trace> {
        let trace = Trace { thread: self.first_thread + lane as u32, site_and_kind: site.as_u32() * 8 + kind as u32 };
        let event = Event { trace, time: self.now };
        for cell in cells {
            let conflicts = |earlier: Event| kind.conflicts_with(earlier.trace.kind(), scope == Scope::Coherent);
            let (change, is_after_change) = (cell.change.trace.kind(), self.is_before(cell.change, lane, scope));
            self.has_acquired |=
                scope == Scope::Coherent && kind != Kind::Tally && matches!(change, Kind::Atomic | Kind::Tally);
            if !is_after_change {
                let agreement = (cell.change, trace.thread);
                if kind == Kind::Rewrite && !conflicts(cell.change) {
                    self.agreements.insert(agreement);
                } else if conflicts(cell.change) && (kind != Kind::Read || !self.agreements.contains(&agreement)) {
                    return Err(cell.change.trace);
                }
            }
            if kind.changes() || change == Kind::Tally {
                let races = |look: &&Event| conflicts(**look) && !self.is_before(**look, lane, scope);
                if let Some(look) = cell.looks.iter().find(races) {
                    return Err(look.trace);
                }
            }
            if kind.changes() {
                let replaced = std::mem::replace(&mut cell.change, event);
                if kind == Kind::Write {
                    cell.looks = Default::default();
                } else if change == Kind::Write || kind == Kind::Tally && !is_after_change {
                    // A later access may commute with this atomic, or be this thread's, and still race with the one before.
                    cell.looks[0] = replaced;
                }
            } else {
                let is_spent = cell.looks[0].trace.kind() != Kind::Write && self.is_before(cell.looks[0], lane, scope);
                cell.looks[usize::from(!is_spent)] = event;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn is_before(&self, earlier: Event, lane: usize, scope: Scope) -> bool {
        let other = earlier.trace.thread.wrapping_sub(self.first_thread) as usize;
        let is_plain = earlier.trace.kind() == Kind::None || other == lane;
        is_plain
            || scope == Scope::Shared && earlier.time < self.settled
            || self.is_ordered(earlier, other, lane, scope)
    }

    fn is_ordered(&self, earlier: Event, other: usize, lane: usize, scope: Scope) -> bool {
        let (group, wave) = self.teams[lane];
        let Some(&(_, other_wave)) = self.teams.get(other).filter(|team| team.0 == group) else {
            return scope == Scope::Coherent && self.has_acquired;
        };
        let (theirs, ours, memory) = (&self.clocks[other], &self.clocks[lane], usize::from(scope != Scope::Shared));
        let gives_value = matches!(earlier.trace.kind(), Kind::Read | Kind::Peek | Kind::Atomic);
        let by_barrier = if gives_value { theirs.waited } else { theirs.synchronized[memory] };
        let in_wave = theirs.fenced[memory].max(if gives_value { theirs.exchanged } else { 0 });
        let by_wave = if wave.is_some() && wave == other_wave { in_wave } else { 0 };
        earlier.time < by_barrier.max(by_wave).max(theirs.released[memory].min(ours.acquired))
    }
}
