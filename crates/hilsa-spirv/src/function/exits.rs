//! Exits, and the phis that receive what they carry.
//!
//! An exit may name any enclosing region, but SPIR-V lets a branch leave only the innermost construct, switch or loop.
//! An exit that must go further lands on the furthest merge that it can reach. There a phi says where each arrival
//! is bound, and those that are bound elsewhere leave again, with their values.

use cranelift_entity::EntityRef;
use hilsa_ir::{InstId, Op, RegionId, Type};
use smallvec::SmallVec;
use spirv::Op as Sp;

use super::Writer;
use super::control::{Frame, Reach};
use crate::words::{Id, Words};

/// An edge into a merge block.
pub struct Arrival {
    from: Id,
    /// The frame of the region that is being left.
    bound_for: u32,
    values: Words,
}

impl Writer<'_, '_> {
    pub(super) fn exit(&mut self, region: RegionId, exit: InstId) {
        let values = self.values(self.body.operands(exit));
        match self.flow.depths[region.index()] {
            Some(depth) => self.leave(depth, values),
            None => self.set_results(region, &values),
        }
    }

    /// The frame that an exit leaves, and what it carries.
    pub(super) fn exit_of(&mut self, exit: InstId) -> (u32, Words) {
        let Op::Exit(region) = self.body[exit].op else { unreachable!("the instruction is an exit") };
        (self.flow.depths[region.index()].expect("the region has a frame"), self.values(self.body.operands(exit)))
    }

    fn set_results(&mut self, region: RegionId, values: &[Id]) {
        self.ids[self.body[region].end.index() + 1..][..values.len()].copy_from_slice(values);
    }

    /// The outermost loop, continue target or switch that one branch can reach without passing the frame `depth`.
    fn furthest_break(&self, depth: u32) -> Option<u32> {
        let Reach { break_loop, continue_loop, break_switch } = self.flow.frames.last()?.reach;
        [break_loop, continue_loop, break_switch].into_iter().flatten().find(|&reached| reached >= depth)
    }

    pub(super) fn breaks_towards(&self, depth: u32) -> bool {
        self.furthest_break(depth).is_some()
    }

    /// The frame and label at which an exit from the frame `depth` first lands.
    pub(super) fn landing(&self, depth: u32) -> (usize, Id) {
        let landing = self.furthest_break(depth).map_or(self.flow.frames.len() - 1, |reached| reached as usize);
        (landing, self.flow.frames[landing].merge)
    }

    /// Records an edge from the current block out of the frame `depth`, and gives the label to branch to.
    pub(super) fn depart(&mut self, depth: u32, values: Words) -> Id {
        let (landing, label) = self.landing(depth);
        self.flow.frames[landing].arrivals.push(Arrival { from: self.flow.block, bound_for: depth, values });
        label
    }

    fn leave(&mut self, depth: u32, values: Words) {
        let label = self.depart(depth, values);
        self.branch(label);
    }

    /// Leaves the frame `depth` when a condition has the truth `when`.
    pub(super) fn leave_if(&mut self, condition: Id, when: bool, depth: u32, values: Words) {
        let (label, next) = (self.depart(depth, values), self.module.fresh());
        self.branch_on(condition, when, label, next);
        self.label(next);
    }

    /// Opens the merge block of a frame that has just been closed.
    pub(super) fn gather(&mut self, frame: Frame) {
        let own = self.flow.frames.len() as u32;
        let mut destinations: SmallVec<[u32; 4]> = frame.arrivals.iter().map(|arrival| arrival.bound_for).collect();
        destinations.sort_unstable();
        destinations.dedup();
        let Some((&last, others)) = destinations.split_last() else { return self.code.add(Sp::Unreachable, &[]) };

        // Every phi comes before the first branch.
        let last_values = self.carried(&frame, last);
        let onward = |&depth: &u32| (self.flag(&frame, depth), depth, self.carried(&frame, depth));
        for (flag, depth, values) in others.iter().map(onward).collect::<Vec<_>>() {
            self.leave_if(flag, true, depth, values);
        }
        if last == own { self.set_results(frame.region, &last_values) } else { self.leave(last, last_values) }
    }

    /// Whether control arrived bound for the frame `depth`.
    fn flag(&mut self, frame: &Frame, depth: u32) -> Id {
        let edge = |arrival: &Arrival| [self.module.boolean(arrival.bound_for == depth), arrival.from];
        let edges: Words = frame.arrivals.iter().flat_map(edge).collect();
        self.op(Sp::Phi, Type::BOOL, &edges)
    }

    /// The values carried by the arrivals that are bound for the frame `depth`.
    fn carried(&mut self, frame: &Frame, depth: u32) -> Words {
        let region = self.flow.frames.get(depth as usize).unwrap_or(frame).region;
        let is_only_destination = frame.arrivals.iter().all(|arrival| arrival.bound_for == depth);
        let body = self.body;
        let result = |index: u32| {
            let ty = body[body.result(region, index)].ty;
            let value = |arrival: &Arrival| (arrival.bound_for == depth).then(|| arrival.values[index as usize]);
            let mut values = frame.arrivals.iter().filter_map(value);
            let first = values.next().expect("something is bound there");
            if values.all(|other| other == first) && (is_only_destination || first < frame.merge) {
                return first;
            }
            let edge = |arrival: &Arrival| [value(arrival).unwrap_or_else(|| self.module.undefined(ty)), arrival.from];
            let edges: Words = frame.arrivals.iter().flat_map(edge).collect();
            self.op(Sp::Phi, ty, &edges)
        };
        (0..body[region].results).map(result).collect()
    }
}
