//! Which loops to unroll and why, and which conditions end each.

use cranelift_entity::SecondaryMap;
use hilsa_base::config::FlowHint;
use hilsa_base::{Config, Span};
use hilsa_ir::{Body, Context, Effect, InstId, Op, RegionId, RegionKind, TextureOperands, Type, Value};
use rustc_hash::FxHashMap;

use crate::analysis::{Flow, PerInst};

/// Why a loop is unrolled, from the weakest reason.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reason {
    #[default]
    None,
    Size,
    /// Unrolling may free an array from memory.
    LocalArray,
    /// Unrolling may decide which resource or input is meant.
    Resource,
    /// The loop is marked `[unroll]`, but it is no error if it stays.
    Asked,
    /// It is an error if it stays, or a texel offset must become a constant.
    Required,
}

impl Reason {
    /// How many scalar operations the loop may become.
    pub fn budget(self) -> usize {
        match self {
            Reason::None | Reason::Size => 128,
            Reason::LocalArray => 300,
            Reason::Resource => 8192,
            Reason::Asked | Reason::Required => usize::MAX,
        }
    }

    /// For how many iterations the exit test may fail to fold. It may still fold later, as `i < (n & 63)` does at 63.
    pub fn unknown_iterations(self) -> u32 {
        match self {
            Reason::Required => 1024,
            Reason::Asked => 32,
            _ => 0,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::passes) enum Loops {
    /// Those that are marked `[unroll]`, or that must go for the code to be valid.
    Needed,
    AlsoSmall,
}

pub(super) fn reasons(
    context: &Context,
    body: &Body,
    flow: &Flow,
    config: &Config,
    must_unroll: &FxHashMap<Span, Span>,
    loops: Loops,
) -> SecondaryMap<RegionId, Reason> {
    let needs_constant_offsets = config.rules.code.needs_constant_offsets || config.profile.model.0 < 7;
    let mut reasons = SecondaryMap::new();
    // For each value, the strongest reason for wishing it to be a constant.
    let mut wanted = PerInst::new(body, Reason::None);
    let want = |wanted: &mut PerInst<Reason>, value: Value, reason: Reason| {
        value.as_inst().into_iter().for_each(|id| wanted[id] = wanted[id].max(reason));
    };
    // The starts of the loop that the walk met last, and of the last that has more reason to go than its size.
    let (mut next_loop, mut next_wanted_loop) = (body.next_id(), body.next_id());
    for (id, inst) in body.insts().rev() {
        let operands = body.operands_of(inst);
        match inst.op {
            Op::Sample(_) | Op::Fetch if needs_constant_offsets => {
                want(&mut wanted, TextureOperands::from_slice(operands).offset, Reason::Required);
            }
            Op::Interpolate(_) => want(&mut wanted, operands[0], Reason::Resource),
            Op::Access if body.variable(operands[0]).is_some() => {
                let element = context.types.pointee(inst.ty).map(|part| context.types.flatten_arrays(part).0);
                let is_numeric = element.is_some_and(Type::is_numeric);
                want(&mut wanted, operands[1], if is_numeric { Reason::LocalArray } else { Reason::Resource });
            }
            Op::Select | Op::Result(_) | Op::Parameter(_) if context.types.resource(inst.ty).is_some() => {
                want(&mut wanted, id.into(), Reason::Resource);
            }
            Op::Open(region) if body[region].kind == RegionKind::Loop => {
                let parameters = (0..operands.len() as u32).map(|index| wanted[body.parameter(region, index)]);
                let strongest = parameters.fold(Reason::Size, Reason::max);
                if strongest > Reason::Size {
                    next_wanted_loop = id;
                }
                let is_plain_nest = next_loop < body[region].end && next_wanted_loop > body[region].end;
                next_loop = id;
                reasons[region] = match body[region].hint {
                    // A nest multiplies. Where the mark is only a hint, the driver can judge whether that is worth it.
                    FlowHint::Unroll(_) if is_plain_nest && !config.rules.code.must_unroll => Reason::Size,
                    FlowHint::Unroll(_) if must_unroll.contains_key(&inst.span) => Reason::Required,
                    FlowHint::Unroll(_) => strongest.max(Reason::Asked),
                    _ if strongest >= Reason::Resource => strongest,
                    FlowHint::None if loops == Loops::AlsoSmall && may_be_small(body, region, strongest) => strongest,
                    _ => Reason::None,
                };
            }
            _ => {}
        }
        let reason = wanted[id];
        if reason == Reason::None {
            continue;
        }
        // A constant index does not make what a buffer holds a constant, so the wish stops at a read.
        let reads_resource = inst.op.effect() != Effect::Pure && inst.op != Op::Load && body.owner(id).is_none()
            || inst.op == Op::Element
            || inst.op == Op::Load && !inst.ty.is_numeric();
        if !reads_resource {
            flow.sources(body, id).for_each(|source| want(&mut wanted, source, reason));
        }
    }
    reasons
}

/// Whether an attempt is worth a copy of the body: the loop is short, and counts from a constant to a constant.
fn may_be_small(body: &Body, region: RegionId, reason: Reason) -> bool {
    let mut inside = body[region].start.until(body[region].end);
    let is_counter = |id: InstId| body.owner(id).is_some_and(|(owner, _)| owner == region) || body[id].op == Op::Add;
    let is_test = |id: InstId| match (body[id].op, body.operands(id)) {
        (Op::Lt | Op::Le | Op::Eq | Op::Ne, &[a, b]) => {
            let mut variables = [a, b].into_iter().filter_map(Value::as_inst);
            variables.all(|id| is_counter(id) || id < body[region].start && body.owner(id).is_some())
                || reason == Reason::LocalArray && (a.is_constant() || b.is_constant())
        }
        _ => false,
    };
    inside.len() <= 2 * reason.budget() && inside.any(is_test)
}

fn innermost_loop(body: &Body, flow: &Flow, id: InstId) -> Option<RegionId> {
    flow.ancestors(body, id).find(|&region| body[region].kind == RegionKind::Loop)
}

/// For each condition that helps decide whether a loop goes on, that loop.
pub(super) fn exit_tests(body: &Body, flow: &Flow) -> PerInst<Option<RegionId>> {
    let mut tests = PerInst::new(body, None);
    for (id, inst) in body.insts().rev() {
        let mut mark = |value: Value, of: RegionId| {
            if let Some(test) = value.as_inst() {
                tests[test].get_or_insert(of);
            }
        };
        if inst.op.effect() == Effect::Terminator && !matches!(inst.op, Op::Repeat(_)) {
            let is_left =
                |&region: &RegionId| !matches!(inst.op, Op::Exit(target) if body[target].start > body[region].start);
            let Some(left) = innermost_loop(body, flow, id).filter(is_left) else { continue };
            for region in flow.ancestors(body, id).take_while(|&region| region != left) {
                body.operands(body[region].start).iter().for_each(|&selector| mark(selector, left));
                // What follows a region is reached only by its exits, so their conditions count too.
                for around in flow.exits(body, region).filter_map(|exit| flow.parent(exit)) {
                    body.operands(body[around].start).iter().for_each(|&selector| mark(selector, left));
                }
            }
        } else if let Some(of) = tests[id].filter(|_| inst.ty == Type::BOOL) {
            for source in
                flow.sources(body, id).filter_map(Value::as_inst).filter(|&source| body[source].ty == Type::BOOL)
            {
                tests[source].get_or_insert(of);
            }
        }
    }
    tests
}
