//! Finds the results and parameters that only one value reaches, and gives their users that value.

use hilsa_ir::{Body, Context, InstId, Op, Value};

use crate::analysis::{Flow, PerInst};

pub(super) fn bypass_trivial(context: &Context, body: &mut Body, flow: &Flow) {
    let junctions = in_order_of_ends(body, flow);
    if junctions.is_empty() {
        return;
    }
    let mut bypasses = PerInst::new(body, Value::ABSENT);
    let mut has_any = find_constants(context, body, flow, &junctions, &mut bypasses);
    for &(junction, start) in &junctions {
        let only = {
            let incoming = flow.incoming(body, junction).map(|value| resolve(&bypasses, value));
            let mut others = incoming.filter(|&value| value != junction.into() && !context.is_undefined(value));
            others
                .next()
                .filter(|&first| first.as_inst().is_none_or(|id| id < start) && others.all(|other| other == first))
        };
        if let Some(only) = only {
            (bypasses[junction], has_any) = (only, true);
        }
    }
    if has_any {
        for id in body.ids() {
            if body.operands(id).iter().any(|&operand| resolve(&bypasses, operand) != operand) {
                body.operands_mut(id).iter_mut().for_each(|operand| *operand = resolve(&bypasses, *operand));
            }
        }
    }
}

/// Each with the start of its region. Inner regions come first, and a loop's parameters before its results.
fn in_order_of_ends(body: &Body, flow: &Flow) -> Vec<(InstId, InstId)> {
    let mut junctions = Vec::new();
    for &region in flow.regions() {
        let start = body[region].start;
        let parameters = start.next().until(body[region].end).take_while(|&id| matches!(body[id].op, Op::Parameter(_)));
        let results = (0..body[region].results).map(|index| body.result(region, index));
        junctions.extend(parameters.chain(results).map(|junction| (junction, start)));
    }
    junctions
}

fn resolve(bypasses: &PerInst<Value>, mut value: Value) -> Value {
    while let Some(next) = value.as_inst().and_then(|id| bypasses[id].present()) {
        value = next;
    }
    value
}

/// Finds the constants that go round nested loops unchanged, by assuming that they do until something else arrives.
fn find_constants(
    context: &Context,
    body: &Body,
    flow: &Flow,
    junctions: &[(InstId, InstId)],
    constants: &mut PerInst<Value>,
) -> bool {
    if !junctions.iter().any(|&(junction, _)| matches!(body[junction].op, Op::Parameter(_))) {
        return false;
    }
    let (mut edges, mut arrivals) = (Vec::new(), Vec::new());
    for &(junction, _) in junctions {
        for value in flow.incoming(body, junction).filter(|&value| !context.is_undefined(value)) {
            match value.as_inst().filter(|&id| body.owner(id).is_some()) {
                Some(sender) => edges.push((sender, junction)),
                None => arrivals.push((junction, value)),
            }
        }
    }
    edges.sort_unstable();
    // A junction that is not a constant stands for itself.
    while let Some((junction, value)) = arrivals.pop() {
        let known = constants[junction];
        let met =
            if value.is_constant() && (known == Value::ABSENT || known == value) { value } else { junction.into() };
        if std::mem::replace(&mut constants[junction], met) != met {
            let first = edges.partition_point(|edge| edge.0 < junction);
            arrivals.extend(edges[first..].iter().take_while(|edge| edge.0 == junction).map(|edge| (edge.1, met)));
        }
    }
    for &(junction, _) in junctions {
        if !constants[junction].is_constant() {
            constants[junction] = Value::ABSENT;
        }
    }
    junctions.iter().any(|&(junction, _)| constants[junction] != Value::ABSENT)
}
