//! Chooses the variable in which each hit object lies.
//!
//! Vulkan cannot copy one, so those that meet in a result or a loop's parameter share a variable, as do a hit object
//! and the one that differs from it in its table index. That is right only if no two of them are needed at once.

use cranelift_entity::SecondaryMap;
use hilsa_ir::{Body, HitOp, InstId, Op, RegionId, RegionKind, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// Whether a hit object needs no variable of its own, since it can be recorded wherever it is wanted.
pub fn is_recordable(body: &Body, hit: Value) -> bool {
    matches!(body.definition(hit), None | Some((Op::HitObject(HitOp::Nop | HitOp::Miss), _)))
}

/// The hit object that an operand becomes, if it is passed on.
pub fn receiver(body: &Body, id: InstId, index: usize) -> Option<InstId> {
    match body[id].op {
        Op::Exit(region) => Some(body.result(region, index as u32)),
        Op::Open(region) | Op::Repeat(region) if body[region].kind == RegionKind::Loop => {
            Some(body.parameter(region, index as u32))
        }
        Op::Select | Op::HitObject(HitOp::WithTableIndex) => Some(id),
        _ => None,
    }
}

/// The hit objects that a place in the code can use, by their variables.
type Contents = FxHashMap<InstId, InstId>;

pub struct Variables<'b> {
    body: &'b Body,
    hit: Type,
    /// A forest of the hit objects that share a variable, which is named by their root.
    parents: FxHashMap<InstId, InstId>,
}

impl<'b> Variables<'b> {
    pub fn new(body: &'b Body, hit: Type) -> Variables<'b> {
        let mut variables = Variables { body, hit, parents: FxHashMap::default() };
        for id in body.ids() {
            for (index, source) in variables.held_operands(id) {
                let Some(receiver) = receiver(body, id, index) else { continue };
                let [a, b] = [source, receiver].map(|it| variables.of(it));
                variables.parents.extend((a != b).then(|| (a.max(b), a.min(b))));
            }
        }
        variables
    }

    pub fn of(&self, hit: InstId) -> InstId {
        std::iter::successors(Some(hit), |it| self.parents.get(it).copied()).last().unwrap_or(hit)
    }

    pub fn is_held(&self, id: InstId) -> bool {
        self.body[id].ty == self.hit && !is_recordable(self.body, id.into())
    }

    fn held_operands(&self, id: InstId) -> Vec<(usize, InstId)> {
        let operands = self.body.operands(id).iter().enumerate();
        operands.filter_map(|(index, it)| Some((index, it.as_inst().filter(|&it| self.is_held(it))?))).collect()
    }

    /// The first instruction that uses a hit object after another may have taken its variable.
    pub fn first_conflict(&self) -> Option<InstId> {
        let shared: FxHashSet<_> = self.parents.keys().map(|&hit| self.of(hit)).collect();
        let mut overwritten = FxHashSet::default();
        loop {
            let known = overwritten.len();
            let conflict = self.walk(&shared, &mut overwritten);
            if conflict.is_some() || overwritten.len() == known {
                return conflict;
            }
        }
    }

    /// `overwritten` gathers the variables that a turn of each loop changes.
    fn walk(&self, shared: &FxHashSet<InstId>, overwritten: &mut FxHashSet<(RegionId, InstId)>) -> Option<InstId> {
        let (mut contents, mut at_starts) = (Contents::default(), SecondaryMap::<RegionId, Contents>::new());
        let mut at_ends = SecondaryMap::<RegionId, Option<Contents>>::new();
        for (id, inst) in self.body.insts() {
            for (index, &operand) in self.body.operands(id).iter().enumerate() {
                if let Some(hit) = operand.as_inst().filter(|&it| self.is_held(it)) {
                    if shared.contains(&self.of(hit)) && contents.get(&self.of(hit)) != Some(&hit) {
                        return Some(id);
                    }
                } else if let Some(phi) = receiver(self.body, id, index).filter(|&it| it != id && self.is_held(it)) {
                    contents.remove(&self.of(phi));
                }
            }
            match inst.op {
                Op::Open(region) => {
                    contents.retain(|&variable, _| !overwritten.contains(&(region, variable)));
                    at_starts[region].clone_from(&contents);
                }
                Op::Else(region) | Op::Case(region) => contents.clone_from(&at_starts[region]),
                Op::Exit(region) => {
                    let arrived = at_ends[region].get_or_insert_with(|| contents.clone());
                    arrived.retain(|variable, hit| contents.get(variable) == Some(hit));
                }
                Op::Repeat(region) => {
                    let changed =
                        at_starts[region].iter().filter(|&(variable, hit)| contents.get(variable) != Some(hit));
                    overwritten.extend(changed.map(|(&variable, _)| (region, variable)));
                }
                Op::End(region) => contents = at_ends[region].take().unwrap_or_default(),
                _ if self.is_held(id) && shared.contains(&self.of(id)) => _ = contents.insert(self.of(id), id),
                _ => {}
            }
        }
        None
    }
}
