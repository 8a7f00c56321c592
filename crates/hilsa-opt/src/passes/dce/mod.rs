//! Aggressive dead-code elimination, in place: of instructions, lanes, variables that are never read, results,
//! parameters and whole regions.
//!
//! ```text
//! loop a, b                       loop a
//!   i, j = parameters               i = parameter
//!   x = mul i, j          =>        …use i and b…
//!   …use i and j…                   repeat i'
//!   repeat i', j
//! ```

mod phis;
mod records;

use hilsa_ir::{Body, Context, Effect, Inst, InstId, Op, RegionKind};

use crate::analysis::{Demand, Flow};

/// Always reports a change, since it edits operands as well as removing instructions.
pub(super) fn run(context: &Context, body: &mut Body) -> bool {
    let flow = Flow::new(body);
    phis::bypass_trivial(context, body, &flow);
    let mut demand = Demand::of(body, &flow, |id, inst| must_stay(body, id, inst));
    if let Some(is_shown) = records::salvage(context, body, &flow, &demand) {
        demand = Demand::of(body, &flow, |id, inst| is_shown[id] || must_stay(body, id, inst));
    }
    demand.partial_vectors.iter().for_each(|&vector| fill_dead_lanes(body, &demand, vector));
    body.retain(|id| demand.includes(id));
    true
}

/// Removes only what the builder leaves of the regions that it folds, which takes a fraction of the time.
pub(super) fn compact(body: &mut Body) -> bool {
    body.retain(|_| true);
    true
}

#[inline(always)]
fn must_stay(body: &Body, id: InstId, inst: &Inst) -> bool {
    match inst.op.effect() {
        Effect::Write => inst.op != Op::Store || body.variable(body.operands(id)[0]).is_none(),
        Effect::Terminator => !inst.op.is_structural(),
        Effect::Structure => {
            matches!(inst.op, Op::Open(region) if body[region].kind == RegionKind::Loop && body[region].exits == 0)
        }
        _ => false,
    }
}

/// Replaces the dead operands of a `Construct` with a live one, so that they can be removed.
fn fill_dead_lanes(body: &mut Body, demand: &Demand, vector: InstId) {
    if (0..body.operands(vector).len()).all(|lane| demand.includes_lane(vector, lane)) {
        return;
    }
    let lanes = body.operands_mut(vector);
    let filler = (0..lanes.len()).find(|&lane| demand.includes_lane(vector, lane)).map(|lane| lanes[lane]);
    for lane in lanes.iter_mut().filter(|lane| lane.as_inst().is_some_and(|id| !demand.includes(id))) {
        *lane = filler.expect("a vector that is needed has a lane that is");
    }
}
