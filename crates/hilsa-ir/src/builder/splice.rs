//! Appending a region of another body as it is, with no folding and no value numbering.

use std::ops::Range;

use super::Builder;
use crate::{Body, InstId, Op, Region, RegionId, Value};

impl Builder<'_> {
    /// Appends a region with its results, which are the instructions `ids` of `source`. `value` gives what stands for
    /// an operand. `regions` has what stands for the regions around it, and gains those within it.
    pub(crate) fn splice(
        &mut self,
        source: &Body,
        ids: Range<InstId>,
        value: impl Fn(Value) -> Value,
        regions: &mut [RegionId],
    ) {
        let (first, operands) = (self.body.next_id(), source.operand_range(ids.clone()));
        let moved = |id: InstId| InstId(id.0 - ids.start.0 + first.0);
        let shift = (self.body.operands.len() as u32).wrapping_sub(operands.start as u32);
        self.body.operands.extend(source.operands[operands].iter().map(|&operand| value(operand)));
        self.body.edit_insts(|insts| {
            insts.extend_from_slice(source.slice(ids.clone()));
            insts[first.0 as usize..].iter_mut().for_each(|it| it.first_operand = it.first_operand.wrapping_add(shift));
        });
        let mut outermost = None;
        for (id, inst) in (first.0..).map(InstId).zip(source.slice(ids.clone())).filter(|it| it.1.op.is_structural()) {
            let mut op = inst.op;
            let Some(region) = op.region_mut() else { continue };
            let old = source[*region];
            if let Op::Open(_) = inst.op {
                let new = self.body.regions.push(Region { start: id, end: moved(old.end), ..old });
                regions[region.0 as usize] = new;
                outermost.get_or_insert(new);
            }
            *region = regions[region.0 as usize];
            if old.start < ids.start {
                self.note_exit(*region, id);
            }
            self.body[id].op = op;
        }
        self.reachable = outermost.is_some_and(|region| self.body[region].exits != 0);
    }
}
