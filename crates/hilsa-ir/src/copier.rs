//! Copying a body through a [`Builder`], which is how every pass changes one.
//!
//! ```text
//! let mut copier = Copier::new(&old);
//! for id in old.ids() {
//!     match old[id].op {
//!         Op::Interesting => { let value = …; copier.replace(id, value) }
//!         _ => copier.copy(&mut builder, id),
//!     }
//! }
//! ```

use std::mem::discriminant;
use std::ops::Range;

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use crate::debug::Record;
use crate::{Body, Builder, Inst, InstId, Op, RegionId, ScopeId, Value, Values};

/// How deep the folding rules look: at an operand, and at its operands.
const REACH: u8 = 2;
/// How many instructions are searched at a time for an obstacle to splicing. The regions around one each begin a search,
/// so it must stop soon for the time to stay linear.
const STRETCH: u32 = 64;

pub struct Copier<'a> {
    pub source: &'a Body,
    /// The scope that copies get in place of their own, which only inlining sets.
    pub scope: Option<ScopeId>,
    /// One for each instruction, and a last that stands in for the constants.
    copies: Vec<Copied>,
    regions: Vec<RegionId>,
    /// The parameters of the loop just opened, or the results of the region just closed.
    incoming: Values,
    /// The latest instruction found to keep the regions around it from being spliced.
    obstacle: Option<InstId>,
}

#[derive(Clone, Copy, Default)]
struct Copied {
    value: Value,
    /// For how many more levels of users folding must be tried again, because this value or one below it has changed.
    change: u8,
}

impl<'a> Copier<'a> {
    pub fn new(source: &'a Body) -> Copier<'a> {
        Copier {
            source,
            scope: None,
            copies: vec![Copied::default(); source.len() + 1],
            regions: vec![RegionId::new(0); source.region_count()],
            incoming: Values::new(),
            obstacle: None,
        }
    }

    /// What stands for a value of the source.
    #[inline]
    pub fn value(&self, value: Value) -> Value {
        self.copied(value).value
    }

    #[inline(always)]
    fn copied(&self, value: Value) -> Copied {
        let copied = self.copies[value.slot(self.copies.len())];
        Copied { value: std::hint::select_unpredictable(value.is_constant(), value, copied.value), ..copied }
    }

    /// What stands for the operands of an instruction of the source.
    pub fn operands(&self, id: InstId) -> SmallVec<[Value; 8]> {
        let (old, mut new) = (self.source.operands(id), [Value::ABSENT; 8]);
        if old.len() > new.len() {
            return old.iter().map(|&operand| self.value(operand)).collect();
        }
        new.iter_mut().zip(old).for_each(|(new, &old)| *new = self.value(old));
        SmallVec::from_buf_and_len(new, old.len())
    }

    /// Makes `value` stand for the instruction from here on.
    #[inline]
    pub fn replace(&mut self, id: InstId, value: Value) {
        self.copies[id.index()] = Copied { value, change: REACH };
    }

    pub fn region(&self, region: RegionId) -> RegionId {
        self.regions[region.index()]
    }

    /// Makes exits from `region` leave `by` from here on.
    pub fn replace_region(&mut self, region: RegionId, by: RegionId) {
        self.regions[region.index()] = by;
    }

    /// The next instruction of the source that needs copying, which skips what has become unreachable.
    #[inline]
    pub fn next(&self, builder: &Builder, id: InstId) -> InstId {
        if builder.is_reachable() { id.next() } else { self.source.end_of_arm(id.next()) }
    }

    /// Gives the builder an instruction's location and `precise` flag, for emitting what replaces it.
    #[inline]
    pub fn locate(&self, builder: &mut Builder, id: InstId) {
        let inst = &self.source[id];
        (builder.span, builder.scope, builder.precise) = (inst.span, self.scope.unwrap_or(inst.scope), inst.precise);
    }

    /// Copies the debug records before an instruction. A pass that does not call this drops them.
    #[inline(always)]
    pub fn copy_records(&self, builder: &mut Builder, id: InstId) {
        if !self.source.records().is_empty() {
            self.record_again(builder, self.source.records_before(id));
        }
    }

    #[cold]
    fn record_again(&self, builder: &mut Builder, records: &[Record]) {
        for record in records {
            builder.record(record.location, record.event.map(|value| self.value(value)));
        }
    }

    /// Copies any instruction, brackets included. An instruction may be copied again, as unrolling does.
    pub fn copy(&mut self, builder: &mut Builder, id: InstId) {
        let inst = &self.source[id];
        self.locate(builder, id);
        // With its length known, a short list of operands takes no loop, whose end the processor would mispredict.
        match *self.source.operands(id) {
            _ if inst.op.is_structural() => self.copy_structure(builder, id),
            [a] => self.copy_operation(builder, id, inst, &mut [a]),
            [a, b] => self.copy_operation(builder, id, inst, &mut [a, b]),
            [a, b, c] => self.copy_operation(builder, id, inst, &mut [a, b, c]),
            ref others => self.copy_long(builder, id, inst, others),
        }
    }

    #[inline(never)]
    fn copy_structure(&mut self, builder: &mut Builder, id: InstId) {
        match self.source.operands(id) {
            [] => self.copy_with(builder, id, &[]),
            _ => self.copy_with(builder, id, &self.operands(id)),
        }
    }

    #[inline(never)]
    fn copy_long(&mut self, builder: &mut Builder, id: InstId, inst: &Inst, operands: &[Value]) {
        self.copy_operation(builder, id, inst, &mut SmallVec::<[Value; 8]>::from_slice(operands));
    }

    /// `operands` are the source's at first.
    #[inline(always)]
    fn copy_operation(&mut self, builder: &mut Builder, id: InstId, inst: &Inst, operands: &mut [Value]) {
        let mut change = 0;
        for operand in &mut *operands {
            let copied = self.copied(*operand);
            (*operand, change) = (copied.value, change.max(copied.change));
        }
        self.copies[id.index()] = if change == 0 && builder.has_folded(inst) {
            let new = builder.body().next_id().into();
            let value = builder.place(inst.op, inst.ty, operands);
            Copied { value, change: if value == new { 0 } else { REACH } }
        } else {
            fold_again(builder, inst, operands, change)
        };
    }

    /// Copies a region and its results at one go, and says whether it could: nothing in it may be due for folding.
    /// That is several times as fast, and misses only the values in it that equal a new one outside it.
    pub fn splice(&mut self, builder: &mut Builder, region: RegionId) -> bool {
        let (source, ids) = (self.source, self.source[region].start..self.source.after(region));
        if self.scope.is_some() || self.obstacle.is_some_and(|obstacle| ids.contains(&obstacle)) {
            return false;
        }
        let stretch = |first: u32| InstId(first)..ids.end.min(InstId(first + STRETCH));
        let mut stretches = (ids.start.0..ids.end.0).step_by(STRETCH as usize).map(stretch);
        if let Some(obstacle) = stretches.find_map(|stretch| self.obstacle_among(builder, stretch)) {
            self.obstacle = Some(obstacle);
            return false;
        }
        let first = builder.body().next_id().0;
        for (copied, new) in self.copies[ids.start.index()..ids.end.index()].iter_mut().zip(first..) {
            *copied = Copied { value: InstId(new).into(), change: 0 };
        }
        let mut regions = std::mem::take(&mut self.regions);
        let inner = source.records().partition_point(|record| record.before <= ids.start);
        for record in source.records()[inner..].iter().take_while(|record| record.before < ids.end) {
            let before = InstId(record.before.0 - ids.start.0 + first);
            builder.record_before(before, record.location, record.event.map(|value| self.value(value)));
        }
        builder.splice(source, ids.clone(), |value| self.value(value), &mut regions);
        self.regions = regions;
        self.locate(builder, ids.end.previous());
        true
    }

    /// An instruction that is not yet folded, or that has an operand which has changed.
    fn obstacle_among(&self, builder: &Builder, ids: Range<InstId>) -> Option<InstId> {
        let positions = self.source.operand_range(ids.clone());
        let mut operands = self.source.all_operands()[positions.clone()].iter();
        if let Some(offset) = operands.position(|&operand| self.copied(operand).change != 0) {
            return Some(self.source.user_at(positions.start + offset));
        }
        let offset = self.source.slice(ids.clone()).iter().position(|inst| !builder.has_folded(inst))?;
        Some(InstId::new(ids.start.index() + offset))
    }

    /// The parameters of the loop just opened, or the results of the region just closed. Where nothing exits the
    /// region there are none.
    pub fn incoming(&self) -> &[Value] {
        &self.incoming
    }

    /// Copies an instruction with other operands, which are values of the new body.
    pub fn copy_with(&mut self, builder: &mut Builder, id: InstId, operands: &[Value]) {
        let inst = &self.source[id];
        self.locate(builder, id);
        match inst.op {
            Op::Nop => {}
            Op::Alias => self.replace(id, operands[0]),
            Op::Open(region) => {
                let (opened, parameters) = builder.open(self.source[region].kind, self.source[region].hint, operands);
                self.replace_region(region, opened);
                self.incoming = parameters;
            }
            Op::Else(_) => builder.otherwise(),
            Op::Case(_) => builder.case(operands),
            Op::End(_) => self.incoming = builder.close(),
            Op::Result(index) | Op::Parameter(index) => {
                let value = self.incoming.get(index as usize).copied();
                let value = value.unwrap_or_else(|| builder.context.undefined(inst.ty));
                // No rule looks into one, so it is as it was if it still belongs to its region.
                let region = self.source.owner(id).map(|(region, _)| self.region(region));
                let is_alike = value.as_inst().and_then(|new| builder.body().owner(new)).map(|it| it.0) == region;
                self.copies[id.index()] = Copied { value, change: if is_alike { 0 } else { REACH } };
            }
            Op::Exit(region) => builder.exit(self.region(region), operands),
            Op::Repeat(_) => builder.repeat(operands),
            op => self.replace(id, builder.emit(op, inst.ty, operands)),
        }
    }
}

/// `change` is the greatest among the operands.
#[inline(never)]
fn fold_again(builder: &mut Builder, inst: &Inst, operands: &[Value], change: u8) -> Copied {
    let new = builder.body().next_id();
    let value = builder.emit(inst.op, inst.ty, operands);
    let is_alike = value == new.into() && discriminant(&builder.body()[new].op) == discriminant(&inst.op);
    // Whether a load folds depends on the whole chain that its pointer comes from.
    Copied { value, change: if is_alike && inst.op != Op::Access { change.saturating_sub(1) } else { REACH } }
}
