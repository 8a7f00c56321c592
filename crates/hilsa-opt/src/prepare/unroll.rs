//! Unrolls loops by copying their bodies until the builder finds the `repeat` unreachable.
//!
//! ```text
//! loop 0
//!   i = parameter                      f(0)
//!   if (le 2, i) exit          =>      f(1)
//!   f(i)
//!   repeat (add i, 1)
//! ```
//!
//! So whatever folds can set the count, and no analysis of induction variables is needed. An attempt that gets no
//! nearer to an end, or grows too large, is rolled back.

use hilsa_base::config::{FlowHint, HlslVersion, Target};
use hilsa_base::{Config, Diagnostics};
use hilsa_ir::{Body, Builder, Checkpoint, Context, Copier, FloatMode, InstId, Op, RegionId, RegionKind};

use super::SIZE_LIMIT;
use super::leaves::is_out_of_range;
use super::loops::{Motive, motives, tests};
use crate::analysis::{Flow, PerInst};

/// The most iterations that one loop is unrolled to.
const MOST_ITERATIONS: u32 = 1 << 16;
/// The most instructions that are copied in one function, with those of the attempts that fail.
const MOST_COPIES: usize = 2 * SIZE_LIMIT;

struct Attempt {
    region: RegionId,
    checkpoint: Checkpoint,
    iterations: u32,
    /// How many more iterations may pass in which none of its tests has a constant outcome.
    patience: u32,
    /// Whether any has had one in this iteration.
    is_counting: bool,
    /// How much it may yet grow, and how far that has been measured.
    allowance: usize,
    measured: InstId,
    /// For `[unroll(n)]`, which ends the loop after n iterations whatever its test says.
    cutoff: Option<Cutoff>,
}

/// In this iteration, this `if` takes this way out.
#[derive(Clone, Copy)]
struct Cutoff {
    iteration: u32,
    test: InstId,
    outcome: bool,
}

/// With `unasked`, small loops are unrolled too.
pub(super) fn run(context: &mut Context, body: &Body, config: &Config, unasked: bool) -> Option<Body> {
    body.insts().find(|(_, inst)| matches!(inst.op, Op::Repeat(_)))?;
    let flow = Flow::new(body);
    let motives = motives(context, body, &flow, config, unasked);
    let strongest = motives.values().copied().max().filter(|&motive| motive != Motive::None)?;
    let mut unroller = Unroller {
        builder: Builder::with_capacity(context, FloatMode::Exact, 2 * body.len()),
        copier: Copier::new(body),
        tests: tests(body, &flow),
        attempts: Vec::new(),
        is_dxil: config.target == Target::Dxil,
        has_unrolled: false,
    };
    let mut id = InstId::from_u32(0);
    let mut fuel = MOST_COPIES;
    while id != body.next_id() {
        fuel = fuel.saturating_sub(1);
        id = match body[id].op {
            Op::Open(region) if motives[region] != Motive::None && fuel > 0 => unroller.begin(region, motives[region]),
            Op::Repeat(region) if unroller.is_attempting(region) => unroller.repeat(id, fuel > 0),
            _ => unroller.copy(id),
        };
    }
    // A loop that must go may have gone without an attempt, with a branch that the copy has folded.
    (unroller.has_unrolled || strongest == Motive::Required).then(|| unroller.builder.finish())
}

/// DXC refuses a loop that it was told to unroll and could not, but only for DXIL.
pub(super) fn report_failures(body: &Body, config: &Config, diagnostics: &mut Diagnostics) {
    let is_failure = |op| matches!(op, Op::Open(region) if body[region].hint == FlowHint::Unroll(None));
    let mut spans: Vec<_> = body.insts().filter(|(_, inst)| is_failure(inst.op)).map(|(_, inst)| inst.span).collect();
    spans.sort_unstable();
    spans.dedup();
    for span in spans.into_iter().filter(|_| config.target == Target::Dxil) {
        let message = format!(
            "cannot unroll this loop: its count is unknown, or it passes the limit of {MOST_ITERATIONS} iterations or \
             {MOST_COPIES} instructions; give a count with `[unroll(n)]`"
        );
        match config.version {
            HlslVersion::V2016 => diagnostics.warning("unroll", span, message),
            _ => drop(diagnostics.error(span, message)),
        }
    }
}

struct Unroller<'a, 'c> {
    builder: Builder<'c>,
    copier: Copier<'a>,
    tests: PerInst<Option<RegionId>>,
    attempts: Vec<Attempt>,
    is_dxil: bool,
    has_unrolled: bool,
}

/// Each step gives the instruction to go on from.
impl Unroller<'_, '_> {
    fn is_attempting(&self, region: RegionId) -> bool {
        self.attempts.last().is_some_and(|attempt| attempt.region == region)
    }

    fn begin(&mut self, region: RegionId, motive: Motive) -> InstId {
        let source = self.copier.source;
        let cutoff = match source[region].hint {
            FlowHint::Unroll(Some(count)) if self.is_dxil && count > 0 => cutoff(source, region, count),
            _ => None,
        };
        let allowance = motive.allowance();
        // A test can stay open for a while and still have a bound, as `i < min(n, 4)` has.
        let patience = if motive == Motive::Required && self.is_dxil { 32 } else { 0 };
        let (checkpoint, measured) = (self.builder.checkpoint(), self.builder.body().next_id());
        self.attempts.push(Attempt {
            region,
            checkpoint,
            iterations: 0,
            patience,
            is_counting: false,
            allowance,
            measured,
            cutoff,
        });
        self.copier.locate(&mut self.builder, source[region].start);
        self.copier.replace_region(region, self.builder.open_block());
        self.enter(region, source[region].start)
    }

    /// Starts an iteration with the values that `sender` gives the parameters.
    fn enter(&mut self, region: RegionId, sender: InstId) -> InstId {
        let mut id = self.copier.source[region].start.next();
        for value in self.copier.operands(sender) {
            self.copier.replace(id, value);
            self.note_test(id);
            id = id.next();
        }
        id
    }

    fn repeat(&mut self, id: InstId, has_fuel: bool) -> InstId {
        let mut attempt = self.attempts.pop().expect("a loop is being unrolled");
        let (region, built) = (attempt.region, self.builder.body());
        let added = std::mem::replace(&mut attempt.measured, built.next_id()).until(built.next_id());
        let growth = if attempt.allowance == usize::MAX {
            0
        } else {
            added.map(|id| cost(self.builder.context, built, id)).fold(1, usize::saturating_add)
        };
        attempt.iterations += 1;
        let is_bounded = std::mem::take(&mut attempt.is_counting) || attempt.cutoff.is_some() || attempt.patience > 0;
        attempt.patience = attempt.patience.saturating_sub(1);
        if has_fuel && is_bounded && attempt.iterations <= MOST_ITERATIONS && growth <= attempt.allowance {
            attempt.allowance -= growth;
            self.attempts.push(attempt);
            return self.enter(region, id);
        }
        self.builder.roll_back(attempt.checkpoint);
        self.copy(self.copier.source[region].start)
    }

    fn copy(&mut self, id: InstId) -> InstId {
        let cutoff = self
            .attempts
            .last()
            .and_then(|attempt| attempt.cutoff.filter(|cutoff| cutoff.iteration == attempt.iterations));
        match cutoff.filter(|cutoff| cutoff.test == id) {
            Some(cutoff) => self.copier.copy_with(&mut self.builder, id, &[cutoff.outcome.into()]),
            None => self.copier.copy(&mut self.builder, id),
        }
        self.note_test(id);
        if matches!(self.copier.source[id].op, Op::End(region) if self.is_attempting(region)) {
            self.attempts.pop();
            self.has_unrolled = true;
        }
        self.copier.next(&self.builder, id)
    }

    fn note_test(&mut self, id: InstId) {
        if let Some(attempt) = self.attempts.last_mut().filter(|attempt| Some(attempt.region) == self.tests[id]) {
            attempt.is_counting |= self.copier.value(id.into()).is_constant();
        }
    }
}

/// About how many of DXIL's instructions one becomes.
fn cost(context: &Context, body: &Body, id: InstId) -> usize {
    let inst = &body[id];
    let lanes = if inst.ty.is_numeric() { usize::from(inst.ty.lanes() * inst.ty.rows().max(1)) } else { 1 };
    match inst.op {
        // An index that never runs is harmless in a loop, and invalid as a constant.
        Op::Access if is_out_of_range(context, body, id) => usize::MAX,
        Op::Nop | Op::Alias | Op::Extract(_) | Op::Construct | Op::Access | Op::Element | Op::Variable => 0,
        Op::Open(_) | Op::Else(_) | Op::End(_) => 0,
        Op::MatrixProduct => 4 * lanes,
        Op::Lerp | Op::Pow | Op::Cross | Op::SmoothStep => 3 * lanes,
        _ => lanes,
    }
}

/// The `if` that leaves a loop at its bottom, or else the first that does.
fn cutoff(body: &Body, region: RegionId, count: u32) -> Option<Cutoff> {
    let repeat = body[region].end.previous();
    let mut first = None;
    let mut id = body[region].start.next();
    while id < repeat {
        if let Op::Open(inner) = body[id].op {
            let leaves = |(_, end): (InstId, InstId)| body[end.previous()].op == Op::Exit(region);
            if let Some(arm) = body.arms(inner).position(leaves).filter(|_| body[inner].kind == RegionKind::If) {
                let cutoff = Cutoff { iteration: count, test: id, outcome: arm == 0 };
                if body[inner].end.next() == repeat {
                    return Some(Cutoff { iteration: count - 1, ..cutoff });
                }
                first.get_or_insert(cutoff);
            }
            id = body[inner].end;
        }
        id = id.next();
    }
    first
}
