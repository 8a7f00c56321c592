//! Removes trivial *phis*: results and parameters that only one value reaches. Their users get that value instead.

use hilsa_ir::{Body, Context, InstId, Op, Value};

use crate::analysis::{Flow, PerInst};

pub(super) fn bypass_trivial(context: &Context, body: &mut Body, flow: &Flow) {
    let phis = in_order_of_ends(body, flow);
    if phis.is_empty() {
        return;
    }
    let mut bypasses = PerInst::new(body, Value::ABSENT);
    let mut has_any = find_constants(context, body, flow, &phis, &mut bypasses);
    for &(phi, start) in &phis {
        let only = {
            let incoming = flow.incoming(body, phi).map(|value| resolve(&bypasses, value));
            let mut others = incoming.filter(|&value| value != phi.into() && !context.is_undefined(value));
            others
                .next()
                .filter(|&first| first.as_inst().is_none_or(|id| id < start) && others.all(|other| other == first))
        };
        if let Some(only) = only {
            (bypasses[phi], has_any) = (only, true);
        }
    }
    if has_any {
        body.substitute(|value| bypasses[value].present().map(|next| resolve(&bypasses, next)));
    }
}

/// Each phi, with the start of its region. Inner regions come first, and a loop's parameters before its results.
fn in_order_of_ends(body: &Body, flow: &Flow) -> Vec<(InstId, InstId)> {
    let mut phis = Vec::new();
    for &region in flow.regions() {
        let start = body[region].start;
        let parameters = start.next().until(body[region].end).take_while(|&id| matches!(body[id].op, Op::Parameter(_)));
        let results = (0..body[region].results).map(|index| body.result(region, index));
        phis.extend(parameters.chain(results).map(|phi| (phi, start)));
    }
    phis
}

fn resolve(bypasses: &PerInst<Value>, mut value: Value) -> Value {
    while let Some(next) = bypasses[value].present() {
        value = next;
    }
    value
}

/// Optimistic constant propagation over phis, as in SCCP: it finds the constants that go round nested loops unchanged.
fn find_constants(
    context: &Context,
    body: &Body,
    flow: &Flow,
    phis: &[(InstId, InstId)],
    constants: &mut PerInst<Value>,
) -> bool {
    // A loop's counter starts as a constant too, but is then given a sum. Only a value that phis pass on is missed
    // by looking at one phi at a time.
    let is_passed_on = |value: Value| value.is_constant() || value.as_inst().is_some_and(|id| body.owner(id).is_some());
    let may_go_round =
        |phi: InstId| matches!(body[phi].op, Op::Parameter(_)) && flow.incoming(body, phi).all(is_passed_on);
    if !phis.iter().any(|&(phi, _)| may_go_round(phi)) {
        return false;
    }
    let (mut edges, mut arrivals) = (Vec::new(), Vec::new());
    for &(phi, _) in phis {
        for value in flow.incoming(body, phi).filter(|&value| !context.is_undefined(value)) {
            match value.as_inst().filter(|&id| body.owner(id).is_some()) {
                Some(sender) => edges.push((sender, phi)),
                None => arrivals.push((phi, value)),
            }
        }
    }
    edges.sort_unstable();
    // A phi that is not a constant stands for itself.
    while let Some((phi, value)) = arrivals.pop() {
        let known = constants[phi];
        let met = if value.is_constant() && (known == Value::ABSENT || known == value) { value } else { phi.into() };
        if std::mem::replace(&mut constants[phi], met) != met {
            let first = edges.partition_point(|edge| edge.0 < phi);
            arrivals.extend(edges[first..].iter().take_while(|edge| edge.0 == phi).map(|edge| (edge.1, met)));
        }
    }
    for &(phi, _) in phis {
        if !constants[phi].is_constant() {
            constants[phi] = Value::ABSENT;
        }
    }
    phis.iter().any(|&(phi, _)| constants[phi] != Value::ABSENT)
}
