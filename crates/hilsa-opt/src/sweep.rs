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

use hilsa_ir::{Body, Context, Effect, InstId, Op, RegionKind, Value};

use crate::analysis::{Demand, Flow, PerInst};

pub(crate) fn run(context: &Context, body: &mut Body) {
    let flow = Flow::new(body);
    bypass_trivial_junctions(context, body, &flow);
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
    let lanes = body.operands_mut(vector);
    let filler = (0..lanes.len()).find(|&lane| demand.includes_lane(vector, lane)).map(|lane| lanes[lane]);
    for lane in lanes.iter_mut().filter(|lane| lane.as_inst().is_some_and(|id| !demand.includes(id))) {
        *lane = filler.expect("a vector that is needed has a lane that is");
    }
}

/// Where only one value from outside its region reaches a result or parameter, its users take that value.
fn bypass_trivial_junctions(context: &Context, body: &mut Body, flow: &Flow) {
    let mut bypasses: Option<PerInst<Value>> = None;
    let resolve = |bypasses: &Option<PerInst<Value>>, mut value: Value| {
        while let Some(next) = bypasses.as_ref().zip(value.as_inst()).and_then(|(all, id)| all[id].present()) {
            value = next;
        }
        value
    };
    for (_, inst) in body.insts() {
        let Op::End(region) = inst.op else { continue };
        let start = body[region].start;
        let parameters = start.next().until(body[region].end).take_while(|&id| matches!(body[id].op, Op::Parameter(_)));
        for junction in parameters.chain((0..body[region].results).map(|index| body.result(region, index))) {
            let only = {
                let incoming = flow.incoming(body, junction).map(|value| resolve(&bypasses, value));
                let mut others = incoming.filter(|&value| value != junction.into() && !context.is_undefined(value));
                others
                    .next()
                    .filter(|&first| first.as_inst().is_none_or(|id| id < start) && others.all(|other| other == first))
            };
            if let Some(only) = only {
                bypasses.get_or_insert_with(|| PerInst::new(body, Value::ABSENT))[junction] = only;
            }
        }
    }
    if bypasses.is_some() {
        for id in body.ids() {
            body.operands_mut(id).iter_mut().for_each(|operand| *operand = resolve(&bypasses, *operand));
        }
    }
}
