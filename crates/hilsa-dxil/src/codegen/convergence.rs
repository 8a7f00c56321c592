//! Which paths out of a loop must seem able to repeat it.
//!
//! Drivers see only a graph of blocks, in which code that can only leave a loop lies outside it, and so runs once for
//! the lanes of every iteration together. That is wrong for a wave operation, and for an index of a resource that is
//! uniform only within an iteration. So a branch that is never taken leads from such code back to the loop's top, on a
//! constant that drivers cannot see through. An inner loop that holds such code is tied to its outer loop likewise.

use cranelift_entity::SecondaryMap;
use hilsa_ir::{Body, Context, Effect, InstId, Op, RegionId, RegionKind, Value};

use super::is_wave_operation;

/// A branch that is never taken.
#[derive(Clone, Copy)]
pub struct Tie {
    pub before: InstId,
    pub repeats: RegionId,
}

/// A loop that the walk is in.
struct Loop {
    region: RegionId,
    /// Where to tie it to the loop around it.
    tie_before: InstId,
    is_sensitive: bool,
    /// Whether one of its exits can lead to the `repeat` of the loop around it.
    goes_on: bool,
}

/// What the walk knows of a region that it is in.
#[derive(Clone, Copy, Default)]
struct Bounds {
    /// How many loops lie around it.
    depth: usize,
    /// Whether the innermost of them can be repeated from the region's end, and from the start of some arm.
    goes_on_after: bool,
    goes_on_inside: bool,
}

/// From the last to the first. It walks backwards, knowing whether the innermost loop can be repeated from there.
pub fn ties(context: &Context, body: &Body, non_uniform: &SecondaryMap<InstId, bool>) -> Vec<Tie> {
    let Some(sensitive) = sensitive_instructions(context, body, non_uniform) else { return Vec::new() };
    let (mut ties, mut loops) = (Vec::new(), Vec::<Loop>::new());
    let mut regions = SecondaryMap::<RegionId, Bounds>::new();
    let (mut goes_on, mut next_branch) = (false, body.next_id());
    for (id, inst) in body.insts().rev() {
        let mut tie_before = sensitive[id].then_some(next_branch);
        match inst.op {
            Op::End(region) => {
                let goes_on_after = goes_on && body[region].exits > 0;
                regions[region] = Bounds { depth: loops.len(), goes_on_after, goes_on_inside: false };
                if body[region].kind == RegionKind::Loop {
                    let tie_before = if body[region].exits > 0 { next_branch } else { id.previous() };
                    loops.push(Loop { region, tie_before, is_sensitive: false, goes_on: false });
                }
            }
            Op::Exit(region) => {
                let Bounds { depth, goes_on_after, .. } = regions[region];
                goes_on = goes_on_after && depth == loops.len();
                loops.get_mut(depth).into_iter().for_each(|outermost_left| outermost_left.goes_on |= goes_on_after);
            }
            Op::Else(region) | Op::Case(region) => regions[region].goes_on_inside |= goes_on,
            Op::Open(region) => match loops.pop_if(|innermost| innermost.region == region) {
                Some(inner) => (goes_on, tie_before) = (inner.goes_on, inner.is_sensitive.then_some(inner.tie_before)),
                None => goes_on |= regions[region].goes_on_inside,
            },
            op if op.effect() == Effect::Terminator => goes_on = matches!(op, Op::Repeat(_)),
            _ => {}
        }
        if matches!(inst.op.effect(), Effect::Structure | Effect::Terminator) {
            next_branch = id;
        }
        if let (Some(before), Some(innermost)) = (tie_before, loops.last_mut()) {
            innermost.is_sensitive = true;
            ties.extend((!std::mem::replace(&mut goes_on, true)).then_some(Tie { before, repeats: innermost.region }));
        }
    }
    ties.sort_by_key(|tie| std::cmp::Reverse(tie.before));
    ties
}

/// The instructions in loops that must run with the lanes of their own iteration, unless there are none. Those that
/// only reach memory by a wave operation's result count too, so that drivers still find their addresses uniform.
fn sensitive_instructions(
    context: &Context,
    body: &Body,
    non_uniform: &SecondaryMap<InstId, bool>,
) -> Option<SecondaryMap<InstId, bool>> {
    // The values that the lanes of one iteration may share, and those of two may not.
    let mut shared = SecondaryMap::<InstId, bool>::new();
    let mut sensitive = SecondaryMap::new();
    let mut next = body.ids().next()?;
    while let Some(outermost) = next.until(body.next_id()).find_map(|id| opened_loop(body, id)) {
        let (start, end) = (body[outermost].start, body[outermost].end);
        let inside = |value: &Value| value.as_inst().filter(|&id| id > start);
        for id in start.until(end) {
            let (op, operands) = (body[id].op, body.operands(id));
            let is_shared = |operand| inside(operand).is_some_and(|operand| shared[operand]);
            if let Op::Exit(region) = op {
                let results: Vec<_> = (0..).zip(operands).filter(|(_, operand)| is_shared(operand)).collect();
                results.into_iter().for_each(|(index, _)| shared[body.result(region, index)] = true);
                continue;
            }
            let picks_resource = matches!(op, Op::Load | Op::HeapHandle(_))
                && context.types.resource(body[id].ty).is_some()
                && inside(&operands[0]).is_some_and(|chooser| !non_uniform[chooser]);
            if picks_resource || sees_other_lanes(op) || operands.iter().any(is_shared) {
                shared[id] = true;
                if picks_resource || !matches!(op.effect(), Effect::Pure | Effect::Structure | Effect::Terminator) {
                    sensitive[id] = true;
                }
            }
        }
        next = end;
    }
    (!sensitive.is_empty()).then_some(sensitive)
}

fn opened_loop(body: &Body, id: InstId) -> Option<RegionId> {
    let Op::Open(region) = body[id].op else { return None };
    (body[region].kind == RegionKind::Loop).then_some(region)
}

/// A callee may do anything.
fn sees_other_lanes(op: Op) -> bool {
    is_wave_operation(op) && !matches!(op, Op::WaveLaneIndex | Op::WaveLaneCount) || matches!(op, Op::Call(_))
}
