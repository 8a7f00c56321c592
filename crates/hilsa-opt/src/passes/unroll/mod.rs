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
//! So any expression that folds can give the trip count, and no analysis of induction variables is needed. An attempt
//! is rolled back if the loop's exit tests do not fold, or if the code grows too large.

mod reasons;

use hilsa_base::config::{FlowHint, HlslVersion};
use hilsa_base::{Warning, error};
use hilsa_ir::debug::Location;
use hilsa_ir::{Body, Builder, Checkpoint, Context, Copier, Folding, InstId, Op, Range, RegionId, RegionKind};
use hilsa_ir::{Value, Values};

pub(super) use self::reasons::Loops;
use self::reasons::{Reason, exit_tests, reasons};
use super::{Env, SIZE_LIMIT};
use crate::analysis::{Flow, PerInst};
use crate::rewrite::Concerns;

/// The most iterations that one loop is unrolled to.
const MOST_ITERATIONS: u32 = 1 << 16;
/// The most instructions that are copied in one function, with those of the attempts that fail.
const MOST_COPIES: usize = 2 * SIZE_LIMIT;
/// The most branches and selects that are looked through for the bounds of a count.
const MOST_CHOICES: u32 = 32;

struct Attempt {
    region: RegionId,
    checkpoint: Checkpoint,
    iterations: u32,
    /// How many more iterations may be copied without any exit test folding to a constant.
    unknown_iterations: u32,
    /// Whether an exit test has folded in this iteration.
    has_folded_test: bool,
    /// How much the code may still grow, and up to where its growth has been counted.
    budget: usize,
    measured: InstId,
}

pub(super) fn run(Env { context, config, must_unroll, .. }: Env, body: &Body, loops: Loops) -> Option<Body> {
    body.regions().find(|(_, region)| region.kind == RegionKind::Loop)?;
    let flow = Flow::new(body);
    let reasons = reasons(context, body, &flow, config, must_unroll, loops);
    let strongest = reasons.values().copied().max().filter(|&reason| reason != Reason::None)?;
    let chosen = || body.regions().filter(|&(id, _)| reasons[id] != Reason::None).map(|(_, region)| region);
    let (concerns, last_end) =
        (Concerns::Only(chosen().map(|it| it.start).collect()), chosen().map(|it| it.end).max()?);
    let mut unroller = Unroller {
        builder: Builder::with_capacity(context, Folding::Exact, 2 * body.len()),
        copier: Copier::new(body),
        flow: &flow,
        tests: exit_tests(body, &flow),
        attempts: Vec::new(),
        must_unroll: config.rules.code.must_unroll,
        has_unrolled: false,
    };
    let mut id = InstId::from_u32(0);
    let mut fuel = MOST_COPIES;
    while id != body.next_id() {
        // The copy may fold away a branch around a loop that must not remain, so it is finished then too.
        if id > last_end && !unroller.has_unrolled && strongest < Reason::Asked {
            return None;
        }
        fuel = fuel.saturating_sub(1);
        unroller.copier.copy_records(&mut unroller.builder, id);
        id = match body[id].op {
            Op::Open(region) if reasons[region] != Reason::None && fuel > 0 => unroller.begin(region, reasons[region]),
            Op::Repeat(region) if unroller.is_attempting(region) => unroller.repeat(id, fuel > 0),
            Op::Open(_)
                if unroller.attempts.is_empty()
                    && let Some(last) = concerns.pass_over(&mut unroller.copier, &mut unroller.builder, id) =>
            {
                unroller.copier.next(&unroller.builder, last)
            }
            _ => unroller.copy(id),
        };
    }
    Some(unroller.builder.finish())
}

/// Reports the loops that had to be unrolled and are still there. It never changes the body.
pub(super) fn report_failures(Env { context, config, diagnostics, must_unroll, .. }: Env, body: &Body) -> bool {
    let marked = body.regions().filter(|(_, region)| matches!(region.hint, FlowHint::Unroll(_)));
    let mut loops: Vec<_> = marked.map(|(_, region)| body[region.start].location()).collect();
    loops.sort_by_key(|location| location.span);
    loops.dedup_by_key(|location| location.span);
    for Location { span, scope } in loops {
        let Some(&inside) = must_unroll.get(&span) else { continue };
        let error = error::cannot_unroll(MOST_ITERATIONS, MOST_COPIES);
        match config.version {
            HlslVersion::V2016 => diagnostics.warning(Warning::Unroll, inside, error.message()),
            _ => drop(context.debug.error(diagnostics, Location { span: inside, scope }, error)),
        }
        diagnostics.note(span, "give this loop a count with `[unroll(n)]`, or remove the attribute");
    }
    false
}

struct Unroller<'a, 'c> {
    builder: Builder<'c>,
    copier: Copier<'a>,
    flow: &'a Flow,
    tests: PerInst<Option<RegionId>>,
    attempts: Vec<Attempt>,
    must_unroll: bool,
    has_unrolled: bool,
}

/// Each step gives the instruction to go on from.
impl Unroller<'_, '_> {
    fn is_attempting(&self, region: RegionId) -> bool {
        self.attempts.last().is_some_and(|attempt| attempt.region == region)
    }

    fn begin(&mut self, region: RegionId, reason: Reason) -> InstId {
        let source = self.copier.source;
        let budget = reason.budget();
        let unknown_iterations = if self.must_unroll { reason.unknown_iterations() } else { 0 };
        let (checkpoint, measured) = (self.builder.checkpoint(), self.builder.body().next_id());
        self.attempts.push(Attempt {
            region,
            checkpoint,
            iterations: 0,
            unknown_iterations,
            has_folded_test: false,
            budget,
            measured,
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
        let growth = if attempt.budget == usize::MAX {
            0
        } else {
            added.map(|id| cost(self.builder.context, built, id)).fold(1, usize::saturating_add)
        };
        attempt.iterations += 1;
        let is_bounded = std::mem::take(&mut attempt.has_folded_test) || attempt.unknown_iterations > 0;
        attempt.unknown_iterations = attempt.unknown_iterations.saturating_sub(1);
        if has_fuel && is_bounded && attempt.iterations <= MOST_ITERATIONS && growth <= attempt.budget {
            attempt.budget -= growth;
            self.attempts.push(attempt);
            return self.enter(region, id);
        }
        self.builder.roll_back(attempt.checkpoint);
        self.copy(self.copier.source[region].start)
    }

    #[inline(always)]
    fn copy(&mut self, id: InstId) -> InstId {
        if self.is_test(id) {
            self.copy_test(id);
        } else {
            self.copier.copy(&mut self.builder, id);
        }
        if matches!(self.copier.source[id].op, Op::End(region) if self.is_attempting(region)) {
            self.attempts.pop();
            self.has_unrolled = true;
        }
        self.copier.next(&self.builder, id)
    }

    /// Whether an instruction helps decide if the loop that is being attempted goes on.
    fn is_test(&self, id: InstId) -> bool {
        self.tests[id].is_some_and(|region| self.is_attempting(region))
    }

    #[inline(never)]
    fn copy_test(&mut self, id: InstId) {
        match self.outcome(id) {
            Some(outcome) => self.copier.replace(id, outcome.into()),
            None => self.copier.copy(&mut self.builder, id),
        }
        self.note_test(id);
    }

    /// The outcome of an exit test that compares a constant with a number chosen by branches, if all choices agree on
    /// it.
    fn outcome(&self, id: InstId) -> Option<bool> {
        let (source, context) = (self.copier.source, &*self.builder.context);
        let (op @ (Op::Lt | Op::Le | Op::Eq | Op::Ne), &[a, b]) = source.definition(id.into())? else { return None };
        let range = |side: Value| match self.copier.value(side) {
            constant if constant.is_constant() => source.range(context, constant),
            _ => chosen_range(context, source, self.flow, side, &mut { MOST_CHOICES }),
        };
        source.ty(context, a).scalar().is_integer().then(|| range(a).compare(op, range(b)))?
    }

    fn note_test(&mut self, id: InstId) {
        if let Some(attempt) = self.attempts.last_mut().filter(|attempt| Some(attempt.region) == self.tests[id]) {
            attempt.has_folded_test |= self.copier.value(id.into()).is_constant();
        }
    }
}

/// The range of an integer, looking through the selects and results that choose it.
fn chosen_range(context: &Context, body: &Body, flow: &Flow, value: Value, budget: &mut u32) -> Range {
    let choices: Values = match value.as_inst().filter(|_| *budget > 0).map(|id| (id, body[id].op)) {
        Some((id, Op::Select)) => body.operands(id)[1..].into(),
        Some((id, Op::Result(_))) => flow.incoming(body, id).collect(),
        _ => return body.range(context, value),
    };
    *budget -= 1;
    let defined = choices.into_iter().filter(|&choice| !context.is_undefined(choice));
    let ranges = defined.map(|choice| chosen_range(context, body, flow, choice, budget));
    ranges.reduce(Range::union).unwrap_or_else(|| body.range(context, value))
}

/// About how many scalar instructions an instruction becomes.
fn cost(context: &Context, body: &Body, id: InstId) -> usize {
    let inst = &body[id];
    let lanes = if inst.ty.is_numeric() { usize::from(inst.ty.components()) } else { 1 };
    match inst.op {
        // An access out of range may never run and be harmless in the loop, but as a constant it is invalid.
        Op::Access if body.is_out_of_range(context, id) => usize::MAX,
        Op::Nop | Op::Alias | Op::Extract(_) | Op::Construct | Op::Access | Op::Element | Op::Variable => 0,
        Op::Open(_) | Op::Else(_) | Op::End(_) => 0,
        Op::MatrixProduct => 4 * lanes,
        Op::Lerp | Op::Pow | Op::Cross | Op::SmoothStep => 3 * lanes,
        _ => lanes,
    }
}
