//! Removing instructions in place. This does not go through the builder, since folding could leave new dead code.

use std::hint::select_unpredictable;
use std::ops::Range;

use cranelift_entity::{EntityRef, PrimaryMap};

use crate::{Body, InstId, Op, Region, RegionId, RegionKind, Value};

impl Body {
    /// Keeps the instructions that pass the test, and drops every `Nop` and `Alias`. What is kept must include its
    /// operands, and the `Open`s and exits of its regions. The other brackets go with their `Open`, and results and
    /// parameters take their incoming values along.
    pub fn retain(&mut self, keeps: impl Fn(InstId) -> bool) {
        let positions = self.new_record_positions(&keeps);
        let (regions, moved) = (self.regions.clone(), vec![Value::ABSENT; self.len() + 1]);
        let mut compactor = Compactor { body: self, regions, moved, run: 0, removed: 0, phis: 0, first_alias: None };
        compactor.run(&keeps);
        let Compactor { regions, moved, removed, first_alias, .. } = compactor;
        if removed == 0 {
            return;
        }
        self.regions = regions;
        self.edit_insts(|insts| {
            insts.truncate(insts.len() - removed);
            insts.iter_mut().skip(first_alias.unwrap_or(usize::MAX)).for_each(|inst| inst.folded = None);
        });
        let new = |value: Value| select_unpredictable(value.is_constant(), value, moved[value.slot(moved.len())]);
        self.operands.iter_mut().for_each(|operand| *operand = new(*operand));
        self.records.iter_mut().zip(positions).for_each(|(record, position)| record.before = position);
        self.map_records(|_, value| new(value));
    }

    /// Changes the value of each debug record.
    pub fn map_records(&mut self, new: impl Fn(&Body, Value) -> Value) {
        for index in 0..self.records.len() {
            self.records[index].event = self.records[index].event.map(|value| new(self, value));
        }
    }

    /// Where each record will lie. One in a region that is removed comes to hold on every path, and so loses its value.
    fn new_record_positions(&mut self, keeps: &impl Fn(InstId) -> bool) -> Vec<InstId> {
        let (mut passed, mut position, mut removed_until) = (InstId::new(0), InstId::new(0), None);
        let mut positions = Vec::new();
        for record in &mut self.records {
            for id in std::mem::replace(&mut passed, record.before).until(record.before) {
                match self.insts[id].op {
                    Op::Open(region) if !keeps(id) => removed_until = removed_until.max(Some(self.regions[region].end)),
                    Op::Nop | Op::Alias => {}
                    _ if Some(id) <= removed_until => {}
                    op if keeps(id) || follows_open(op) => position = position.next(),
                    _ => {}
                }
            }
            if Some(record.before) <= removed_until {
                record.event = record.event.map(|_| Value::ABSENT);
            }
            positions.push(position);
        }
        positions
    }
}

/// Most instructions stay, so they are moved a *run* at a time: all that lie between two that are removed.
struct Compactor<'a> {
    /// Until the end, its regions have their old positions and its operands their old values.
    body: &'a mut Body,
    regions: PrimaryMap<RegionId, Region>,
    /// What each instruction has become. Constants share the last entry.
    moved: Vec<Value>,
    /// Where the present run began.
    run: usize,
    removed: usize,
    /// How many results or parameters have been kept since the latest `Open` or `End`.
    phis: u32,
    /// The new position from which operands may have come through an `Alias`, and so may fold.
    first_alias: Option<usize>,
}

impl Compactor<'_> {
    fn run(&mut self, keeps: &impl Fn(InstId) -> bool) {
        let mut id = InstId::new(0);
        loop {
            let rest = self.body.slice(id..self.body.next_id());
            for (inst, moved) in rest.iter().zip(&mut self.moved[id.index()..]) {
                if inst.op.is_structural() || !keeps(id) {
                    break;
                }
                *moved = InstId::new(id.index() - self.removed).into();
                id = id.next();
            }
            id = match self.body.insts.get(id).map(|inst| inst.op) {
                None => return self.move_run(id),
                Some(Op::Alias) if keeps(id) => self.remove_alias(id),
                Some(op) if op != Op::Nop && (keeps(id) || follows_open(op)) => self.keep_structure(id, keeps),
                Some(Op::Open(region)) => self.remove(id..self.body[region].end.next()),
                Some(_) => self.remove(id..id.next()),
            };
        }
    }

    fn move_run(&mut self, end: InstId) {
        if self.removed != 0 && self.run != end.index() {
            self.body.insts.values_mut().into_slice().copy_within(self.run..end.index(), self.run - self.removed);
        }
    }

    /// This and the next two give the instruction to go on from.
    fn remove(&mut self, ids: Range<InstId>) -> InstId {
        let operands = self.body.operand_range(ids.clone());
        self.body.operands[operands].fill(Value::ABSENT);
        self.move_run(ids.start);
        (self.run, self.removed) = (ids.end.index(), self.removed + ids.end.index() - ids.start.index());
        ids.end
    }

    fn remove_alias(&mut self, id: InstId) -> InstId {
        let value = self.body.operands(id)[0];
        self.moved[id.index()] = value.as_inst().map_or(value, |id| self.moved[id.index()]);
        self.first_alias.get_or_insert(id.index() - self.removed);
        self.remove(id..id.next())
    }

    fn keep_structure(&mut self, id: InstId, keeps: &impl Fn(InstId) -> bool) -> InstId {
        let new = InstId::new(id.index() - self.removed);
        self.moved[id.index()] = new.into();
        match self.body[id].op {
            Op::Result(_) => self.body[id].op = Op::Result(self.next_phi()),
            Op::Parameter(_) => self.body[id].op = Op::Parameter(self.next_phi()),
            Op::Open(region) => {
                (self.regions[region].start, self.phis) = (new, 0);
                if self.body[region].kind == RegionKind::Loop {
                    self.retain_incoming(id, id.next(), keeps);
                }
            }
            Op::End(region) => {
                let results = id.next().until(self.body.after(region)).filter(|&result| keeps(result));
                (self.regions[region].end, self.regions[region].results, self.phis) = (new, results.count() as u32, 0);
            }
            Op::Exit(region) => {
                self.retain_incoming(id, self.body.result(region, 0), keeps);
                // Its arm may have become empty.
                if id.index() == self.run {
                    self.body[id].folded = None;
                }
            }
            Op::Repeat(region) => self.retain_incoming(id, self.body.parameter(region, 0), keeps),
            _ => {}
        }
        id.next()
    }

    fn next_phi(&mut self) -> u32 {
        self.phis += 1;
        self.phis - 1
    }

    /// Leaves `sender` the operands whose results or parameters are kept, of those from `first_phi` on.
    fn retain_incoming(&mut self, sender: InstId, first_phi: InstId, keeps: &impl Fn(InstId) -> bool) {
        let sender = &mut self.body.insts[sender];
        let operands = &mut self.body.operands[sender.operand_range()];
        let mut count = 0;
        for index in 0..operands.len() {
            let operand = std::mem::take(&mut operands[index]);
            if keeps(InstId::new(first_phi.index() + index)) {
                operands[count] = operand;
                count += 1;
            }
        }
        if count != operands.len() {
            (sender.operand_count, sender.folded) = (count as u32, None);
        }
    }
}

fn follows_open(op: Op) -> bool {
    matches!(op, Op::Else(_) | Op::Case(_) | Op::End(_) | Op::Repeat(_))
}
