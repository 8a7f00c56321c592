//! Removes what nothing needs, in place: instructions, lanes, variables that are never read, results, parameters and
//! whole regions.
//!
//! ```text
//! loop a, b                       loop a
//!   i, j = parameters               i = parameter
//!   x = mul i, j          =>        …use i and b…
//!   …use i and j…                   repeat i'
//!   repeat i', j
//! ```

mod junctions;

use hilsa_ir::{Body, Context, Effect, InstId, Op, RegionKind};

use crate::analysis::{Demand, Flow, PerInst};

pub(crate) fn run(context: &Context, body: &mut Body) {
    let flow = Flow::new(body);
    junctions::bypass_trivial(context, body, &flow);
    let demand = Demand::of(body, &flow, |id| must_stay(body, id));
    let mut keeps = PerInst::new(body, false);
    let mut is_clean = true;
    for id in body.ids() {
        keeps[id] = match body[id].op {
            Op::Else(region) | Op::Case(region) | Op::End(region) | Op::Repeat(region) => keeps[body[region].start],
            _ => demand.includes(id),
        };
        is_clean &= keeps[id] && body[id].op != Op::Alias;
        if keeps[id] && body[id].op == Op::Construct && body[id].ty.is_vector() {
            fill_dead_lanes(body, &demand, id);
        }
    }
    if !is_clean {
        body.retain(|id| keeps[id]);
    }
}

fn must_stay(body: &Body, id: InstId) -> bool {
    match body[id].op {
        Op::Store => body.variable(body.operands(id)[0]).is_none(),
        Op::Open(region) => body[region].kind == RegionKind::Loop && body[region].exits == 0,
        Op::Exit(_) | Op::Repeat(_) => false,
        op => matches!(op.effect(), Effect::Write | Effect::Terminator),
    }
}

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
