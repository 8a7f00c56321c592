//! Removing instructions in place: the one change to a body that does not go through the builder, since it must
//! fold nothing and so leave nothing dead behind.

use cranelift_entity::EntityRef;

use crate::{Body, InstId, Op, Value};

impl Body {
    /// Keeps the instructions that pass the test, and drops every `Nop` and `Alias`. What is kept must include its
    /// operands, and the brackets and exits of its regions. Results and parameters take their incoming values along.
    pub fn retain(&mut self, keeps: impl Fn(InstId) -> bool) {
        let mut moved = vec![Value::ABSENT; self.len()];
        let mut operands = Vec::with_capacity(self.operands.len());
        let mut regions = self.regions.clone();
        let mut next = InstId::new(0);
        // Of the latest bracket: how many results or parameters have followed it.
        let mut junctions = 0;
        let mut has_aliases = false;
        for id in self.ids().filter(|&id| keeps(id)) {
            let mut inst = self[id];
            let new = |value: Value| value.as_inst().map_or(value, |id| moved[id.index()]);
            let first_junction = match &mut inst.op {
                Op::Nop => continue,
                Op::Alias => {
                    moved[id.index()] = new(self.operands(id)[0]);
                    has_aliases = true;
                    continue;
                }
                Op::Result(index) | Op::Parameter(index) => {
                    *index = junctions;
                    junctions += 1;
                    None
                }
                &mut Op::Open(region) => {
                    (regions[region].start, junctions) = (next, 0);
                    (self[region].kind == crate::RegionKind::Loop).then(|| id.next())
                }
                &mut Op::End(region) => {
                    let results = (0..self[region].results).filter(|&index| keeps(self.result(region, index)));
                    (regions[region].end, regions[region].results, junctions) = (next, results.count() as u32, 0);
                    None
                }
                &mut Op::Exit(region) => Some(self.result(region, 0)),
                &mut Op::Repeat(region) => Some(self.parameter(region, 0)),
                _ => None,
            };
            inst.first_operand = operands.len() as u32;
            inst.folded = inst.folded.filter(|_| !has_aliases);
            let old = self.operands(id).iter().copied();
            match first_junction {
                None => operands.extend(old.map(new)),
                Some(first) => {
                    let kept = first.until(self.next_id()).zip(old).filter(|&(junction, _)| keeps(junction));
                    operands.extend(kept.map(|(_, operand)| new(operand)));
                }
            }
            inst.operand_count = operands.len() as u32 - inst.first_operand;
            moved[id.index()] = next.into();
            self.insts[next] = inst;
            next = next.next();
        }
        self.truncate(next);
        (self.operands, self.regions) = (operands, regions);
    }

    pub(crate) fn truncate(&mut self, end: InstId) {
        let mut insts: Vec<_> = std::mem::take(&mut self.insts).into();
        insts.truncate(end.index());
        self.insts = insts.into();
    }
}
