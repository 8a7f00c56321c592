//! Which paths out of a loop must seem able to repeat it.
//!
//! Drivers see only a graph of blocks, in which code that can only leave a loop lies outside it, and so runs once for
//! the lanes of every iteration together. That is wrong for a wave operation, and for an index of a resource that is
//! uniform only within an iteration. So such code gets a *false back edge*: a branch to the loop's header that is never
//! taken, on a constant that drivers cannot see through, as with DXC's `dx.break`. An inner loop that holds such code
//! gets a false back edge to its outer loop in the same way.

use cranelift_entity::SecondaryMap;
use hilsa_ir::{Body, Context, Effect, InstId, Op, Region, RegionId, RegionKind, Value};

/// A branch that is never taken, from just before an instruction to the header of a loop.
#[derive(Clone, Copy)]
pub struct FalseBackEdge {
    pub before: InstId,
    pub repeats: RegionId,
}

/// A loop that the walk is in.
struct Loop {
    region: RegionId,
    /// Where its false back edge to the loop around it would go.
    insert_before: InstId,
    /// Whether it holds an instruction that must run with the lanes of its own iteration.
    is_sensitive: bool,
    /// Whether one of its exits can lead to the `repeat` of the loop around it.
    can_repeat: bool,
}

/// What the walk knows of a region that it is in.
#[derive(Clone, Copy, Default)]
struct RegionFacts {
    /// How many loops lie around it.
    depth: usize,
    /// Whether the innermost of them can be repeated from the region's end, and from the start of some arm.
    can_repeat_after: bool,
    can_repeat_inside: bool,
}

/// A body's false back edges, from the last to the first. The walk goes backwards, and tracks whether the innermost
/// loop can be repeated from the current instruction.
pub fn false_back_edges(
    context: &Context,
    body: &Body,
    non_uniform: &SecondaryMap<InstId, bool>,
) -> Vec<FalseBackEdge> {
    let Some(sensitive) = sensitive_instructions(context, body, non_uniform) else { return Vec::new() };
    let (mut edges, mut loops) = (Vec::new(), Vec::<Loop>::new());
    let mut regions = SecondaryMap::<RegionId, RegionFacts>::new();
    let (mut can_repeat, mut next_branch) = (false, body.next_id());
    for (id, inst) in body.insts().rev() {
        let mut insert_before = sensitive[id].then_some(next_branch);
        match inst.op {
            Op::End(region) => {
                let can_repeat_after = can_repeat && body[region].exits > 0;
                regions[region] = RegionFacts { depth: loops.len(), can_repeat_after, can_repeat_inside: false };
                if body[region].kind == RegionKind::Loop {
                    let insert_before = if body[region].exits > 0 { next_branch } else { id.previous() };
                    loops.push(Loop { region, insert_before, is_sensitive: false, can_repeat: false });
                }
            }
            Op::Exit(region) => {
                let RegionFacts { depth, can_repeat_after, .. } = regions[region];
                can_repeat = can_repeat_after && depth == loops.len();
                if let Some(outermost_left) = loops.get_mut(depth) {
                    outermost_left.can_repeat |= can_repeat_after;
                }
            }
            Op::Else(region) | Op::Case(region) => regions[region].can_repeat_inside |= can_repeat,
            Op::Open(region) => match loops.pop_if(|innermost| innermost.region == region) {
                Some(inner) => {
                    (can_repeat, insert_before) = (inner.can_repeat, inner.is_sensitive.then_some(inner.insert_before))
                }
                None => can_repeat |= regions[region].can_repeat_inside,
            },
            op if op.effect() == Effect::Terminator => can_repeat = matches!(op, Op::Repeat(_)),
            _ => {}
        }
        if matches!(inst.op.effect(), Effect::Structure | Effect::Terminator) {
            next_branch = id;
        }
        if let (Some(before), Some(innermost)) = (insert_before, loops.last_mut()) {
            innermost.is_sensitive = true;
            edges.extend((!can_repeat).then_some(FalseBackEdge { before, repeats: innermost.region }));
            can_repeat = true;
        }
    }
    edges.sort_by_key(|edge| std::cmp::Reverse(edge.before));
    edges
}

/// The instructions in loops that must run with the lanes of their own iteration, or `None` if there are none.
/// Accesses to memory that depend on a wave operation's result count too, so that drivers find their addresses uniform.
fn sensitive_instructions(
    context: &Context,
    body: &Body,
    non_uniform: &SecondaryMap<InstId, bool>,
) -> Option<SecondaryMap<InstId, bool>> {
    // The values that may be uniform across the lanes of one iteration, but not across those of several.
    let mut is_wave_dependent = SecondaryMap::<InstId, bool>::new();
    let mut sensitive = SecondaryMap::new();
    let (mut loops, mut next) = (body.regions().filter(|(_, it)| it.kind == RegionKind::Loop), body.ids().next()?);
    while let Some((_, &Region { start, end, .. })) = loops.find(|(_, region)| region.start >= next) {
        let inside = |value: &Value| value.as_inst().filter(|&id| id > start);
        for id in start.until(end) {
            let (op, operands) = (body[id].op, body.operands(id));
            if op.is_lanewise() && is_wave_dependent.is_empty() {
                continue;
            }
            let depends_on_wave = |operand| inside(operand).is_some_and(|operand| is_wave_dependent[operand]);
            if let Op::Exit(region) = op {
                let results: Vec<_> = (0..).zip(operands).filter(|(_, operand)| depends_on_wave(operand)).collect();
                results.into_iter().for_each(|(index, _)| is_wave_dependent[body.result(region, index)] = true);
                continue;
            }
            let picks_resource = matches!(op, Op::Load | Op::HeapHandle(..))
                && context.types.resource(body[id].ty).is_some()
                && inside(&operands[0]).is_some_and(|chooser| !non_uniform[chooser]);
            if picks_resource || is_wave_sensitive(op) || operands.iter().any(depends_on_wave) {
                is_wave_dependent[id] = true;
                if picks_resource || !matches!(op.effect(), Effect::Pure | Effect::Structure | Effect::Terminator) {
                    sensitive[id] = true;
                }
            }
        }
        next = end;
    }
    (!sensitive.is_empty()).then_some(sensitive)
}

/// A call counts, since its callee may hold wave operations.
fn is_wave_sensitive(op: Op) -> bool {
    op.is_wave_operation() && !matches!(op, Op::WaveLaneIndex | Op::WaveLaneCount) || matches!(op, Op::Call(_))
}
