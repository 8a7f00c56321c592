//! Keeps debug records true as their values die: a variable is bound to those parts of its value that are left.
//!
//! ```text
//! v = construct x, dead             debug v[0] = x
//! debug v = v               =>      debug v[1] = absent
//! ```
//!
//! In code that is to be stepped through, a variable also keeps alive plain arithmetic on what is alive anyway. That
//! needs no resource, input or feature that the shader would otherwise lack.

use hilsa_ir::debug::{Binding, Event, Record};
use hilsa_ir::{Body, Context, InstId, Op, Scalar, Type, Value};

use crate::analysis::{Demand, Flow, PerInst};

/// Gives the instructions that must stay for the records' sake, if any must.
pub(super) fn salvage(context: &Context, body: &mut Body, flow: &Flow, demand: &Demand) -> Option<PerInst<bool>> {
    if body.records().is_empty() {
        return None;
    }
    let old = body.take_records();
    let mut remains = Remains { context, body, flow, demand, is_whole: PerInst::new(body, false) };
    body.ids().for_each(|id| remains.is_whole[id] = remains.can_be_whole(id));
    let (mut new, mut pending) = (Vec::with_capacity(old.len()), Vec::new());
    let (mut wanted, mut wants_any) = (PerInst::new(body, false), false);
    for Record { before, location, event } in old {
        match event {
            Event::Binding(binding) => pending.push(binding),
            // A statement in a region that is removed would seem to run on every path.
            _ => new.extend(remains.is_in_kept_region(before).then_some(Record { before, location, event })),
        }
        while let Some(binding) = pending.pop() {
            let Some(binding) = remains.resolve(binding, &mut pending) else { continue };
            if let Some(id) =
                binding.value.as_inst().filter(|&id| context.debug.keeps_variables && remains.is_whole[id])
            {
                (wanted[id], wants_any) = (true, true);
            }
            new.push(Record { before, location, event: Event::Binding(binding) });
        }
    }
    body.set_records(new);
    wants_any.then_some(wanted)
}

struct Remains<'a> {
    context: &'a Context,
    body: &'a Body,
    flow: &'a Flow,
    demand: &'a Demand,
    /// Whether an instruction will be there, and right in every lane.
    is_whole: PerInst<bool>,
}

impl Remains<'_> {
    fn is_in_kept_region(&self, id: InstId) -> bool {
        self.flow.parent(id).is_none_or(|region| self.demand.includes(self.body[region].start))
    }

    fn can_be_whole(&self, id: InstId) -> bool {
        let (inst, is_kept) = (&self.body[id], self.demand.includes(id));
        // The lanes of these that nothing reads may come to hold anything.
        let is_by_lanes = inst.op.is_lanewise() || matches!(inst.op, Op::Construct | Op::Result(_) | Op::Parameter(_));
        let reads_every_lane = || (0..inst.ty.lanes().into()).all(|lane| self.demand.includes_lane(id, lane));
        if is_kept && (!inst.ty.is_vector() || !is_by_lanes || reads_every_lane()) {
            return true;
        }
        let mut sources = self.body.operands(id).iter().copied().chain(self.flow.incoming(self.body, id));
        (is_kept || self.context.debug.keeps_variables && self.is_harmless(id) && self.is_in_kept_region(id))
            && sources.all(|source| source.as_inst().is_none_or(|source| self.is_whole[source]))
    }

    fn is_harmless(&self, id: InstId) -> bool {
        use Op::*;
        let (body, ty, operands) = (self.body, self.body[id].ty, self.body.operands(id));
        let is_arithmetic = match body[id].op {
            _ if !ty.is_numeric() || ty.is_matrix() && !ty.is_native_matrix() => false,
            Construct => return true,
            // Reflection tells from these which members of a cbuffer are used.
            Extract(_) => return !matches!(body.definition(operands[0]), Some((Dxil(_), _))),
            Result(_) => return body.owner(id).is_some_and(|(region, _)| self.demand.includes(body[region].start)),
            NonUniform | Msad => false,
            ExtractAt | Dot | Cross | Length | Distance | Normalize | Reflect | Refract | FaceForward | Any | All
            | MatrixProduct | Transpose | Determinant => true,
            op => op.is_lanewise(),
        };
        let mut types = operands.iter().map(|&operand| body.ty(self.context, operand));
        let is_narrow = |ty: Type| ty.is_numeric() && ty.scalar().bits() <= 32;
        is_arithmetic
            && types.clone().all(is_narrow)
            && (Scalar::BASIC.contains(&ty.scalar()) || types.any(|operand| operand.scalar() == ty.scalar()))
    }

    /// Gives the binding if it can stay, and otherwise adds to `pending` those that take its place.
    fn resolve(&self, mut binding: Binding, pending: &mut Vec<Binding>) -> Option<Binding> {
        let Some(id) = binding.value.as_inst() else { return Some(binding) };
        let (inst, operands) = (&self.body[id], self.body.operands(id));
        let has_lanes_left = inst.ty.is_vector() && self.demand.includes(id);
        match (inst.op, binding.within.first()) {
            (Op::Construct, Some(_)) => {
                let value = operands[binding.within.remove(0) as usize];
                pending.push(Binding { value, ..binding });
            }
            _ if self.is_whole[id] => return Some(binding),
            (Op::Construct, None) => {
                let part = |(index, &value): (usize, &Value)| Binding { value, ..binding.part(index as u32) };
                pending.extend(operands.iter().enumerate().rev().map(part));
            }
            (_, Some(&lane)) if has_lanes_left && self.demand.includes_lane(id, lane as usize) => return Some(binding),
            (_, None) if has_lanes_left => {
                pending.extend((0..inst.ty.lanes().into()).rev().map(|lane| binding.narrow(lane)))
            }
            (Op::Extract(index), _) => {
                binding.within.insert(0, index);
                pending.push(Binding { value: operands[0], ..binding });
            }
            (Op::Alias | Op::Precise | Op::NonUniform, _) => pending.push(Binding { value: operands[0], ..binding }),
            _ => return Some(Binding { value: Value::ABSENT, ..binding }),
        }
        None
    }
}
