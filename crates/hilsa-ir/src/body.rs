//! A function's body: a flat list of instructions, in which regions open and close as brackets do.
//!
//! ```text
//! block      if c        switch s      loop a, b     <- the first values of the loop's parameters
//!   …          …         case 1, 2       parameter 0
//!            else          …             parameter 1
//!              …         case            …           <- a case with no values is the default, and comes last
//!                          …             repeat a', b'
//! end        end         end           end
//! result 0                                           <- one for each value that the region's exits carry
//! ```
//!
//! - Control never runs off the end of an arm. An arm ends with a terminator, or with a region that has no exits.
//!   Nothing follows a terminator in its arm.
//! - An `if` has both arms, and a `switch` has a default. No case falls through.
//! - An `exit` may leave any enclosing region. A loop has exactly one `repeat`, the last instruction of its body;
//!   `continue` is an exit from a block inside the body.
//! - A value is visible from its definition to the end of its arm, and leaves a region only as a result. So no
//!   dominator tree is needed, and one pass in order sees every definition before its uses.
//! - The lanes of a wave that diverge inside a region reconverge at its end.
//!
//! Since nothing nests in memory, no pass needs recursion, however deep the source nests.

use std::ops::Range;

use cranelift_entity::PrimaryMap;
use hilsa_base::Span;
use hilsa_base::config::FlowHint;

use crate::debug::{Location, Record};
use crate::{Context, FunctionId, GlobalId, InstId, Op, RegionId, ResourceType, ScopeId, Type, Value};

/// How far the [`Builder`](crate::Builder) may simplify what it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Folding {
    /// Only operations and branches on constants, as Clang does at `-O0`: what some built-ins mean, and which code is
    /// checked, depends on those. Anything else is appended as it is, even if an equal value is in scope.
    Constants,
    /// Floats only in ways that are exact in IEEE arithmetic, since `precise` has not been propagated yet.
    Exact,
    /// With fast math, except on `precise` instructions.
    Fast,
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    /// Void where there is no result.
    pub ty: Type,
    /// Whether only changes that are exact in IEEE arithmetic may touch it.
    pub precise: bool,
    pub span: Span,
    pub scope: ScopeId,
    /// The folding that has already been tried on it, with its present operands. A copy need not try that again.
    pub(crate) folded: Option<Folding>,
    pub(crate) first_operand: u32,
    pub(crate) operand_count: u32,
}

// Most passes spend their time copying instructions.
const _: () = assert!(size_of::<Op>() == 8 && size_of::<Inst>() == 36);

impl Inst {
    pub fn location(&self) -> Location {
        Location { span: self.span, scope: self.scope }
    }

    #[inline(always)]
    pub(crate) fn operand_range(&self) -> Range<usize> {
        let first = self.first_operand as usize;
        first..first + self.operand_count as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegionKind {
    Block,
    If,
    Switch,
    Loop,
}

#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub kind: RegionKind,
    pub hint: FlowHint,
    /// Its [`Op::Open`].
    pub start: InstId,
    /// Its [`Op::End`].
    pub end: InstId,
    /// How many [`Op::Exit`]s name it. With none, what follows it is unreachable.
    pub exits: u32,
    /// How many [`Op::Result`]s follow its end.
    pub results: u32,
}

#[derive(Clone, Default)]
pub struct Body {
    pub(crate) insts: PrimaryMap<InstId, Inst>,
    /// Those of each instruction in turn. What a removed instruction leaves between them is absent.
    pub(crate) operands: Vec<Value>,
    /// Also holds regions that the builder folded away, which no instruction names.
    pub(crate) regions: PrimaryMap<RegionId, Region>,
    /// In order of position.
    pub(crate) records: Vec<Record>,
}

impl Body {
    pub fn len(&self) -> usize {
        self.insts.len()
    }

    pub fn is_empty(&self) -> bool {
        self.insts.is_empty()
    }

    /// The position after the last instruction.
    pub fn next_id(&self) -> InstId {
        self.insts.next_key()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = InstId> + ExactSizeIterator + Clone + use<> {
        InstId(0).until(self.insts.next_key())
    }

    #[inline]
    pub fn insts(&self) -> impl DoubleEndedIterator<Item = (InstId, &Inst)> + ExactSizeIterator {
        let insts = self.insts.values().as_slice();
        (0..insts.len()).map(move |index| (InstId(index as u32), &insts[index]))
    }

    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// For a pass that edits the records alone.
    pub fn take_records(&mut self) -> Vec<Record> {
        std::mem::take(&mut self.records)
    }

    /// They must be in order of position.
    pub fn set_records(&mut self, records: Vec<Record>) {
        self.records = records;
    }

    /// The records that take effect just before an instruction runs.
    #[inline]
    pub fn records_before(&self, id: InstId) -> &[Record] {
        if self.records.is_empty() {
            return &[];
        }
        let rest = &self.records[self.records.partition_point(|record| record.before < id)..];
        &rest[..rest.partition_point(|record| record.before == id)]
    }

    #[inline]
    pub fn operands(&self, id: InstId) -> &[Value] {
        self.operands_of(&self.insts[id])
    }

    #[inline]
    pub fn operands_of(&self, inst: &Inst) -> &[Value] {
        &self.operands[inst.operand_range()]
    }

    /// For a pass that changes operands in place. The new ones must be visible here, and of the same types.
    pub fn operands_mut(&mut self, id: InstId) -> &mut [Value] {
        let inst = &mut self.insts[id];
        inst.folded = None;
        &mut self.operands[inst.operand_range()]
    }

    /// The operands of all the instructions, with repeats, and with absent ones among them.
    pub fn all_operands(&self) -> &[Value] {
        &self.operands
    }

    /// Replaces each operand for which `by` gives another value, in the debug records too.
    pub fn substitute(&mut self, by: impl Fn(Value) -> Option<Value>) {
        let mut position = 0;
        while let Some((offset, other)) =
            self.operands[position..].iter().enumerate().find_map(|(offset, &operand)| Some((offset, by(operand)?)))
        {
            let user = self.user_at(position + offset);
            (self.operands[position + offset], self.insts[user].folded) = (other, None);
            position += offset + 1;
        }
        self.map_records(|_, value| by(value).unwrap_or(value));
    }

    /// The instruction that has the operand at a position in [`all_operands`](Self::all_operands).
    pub(crate) fn user_at(&self, position: usize) -> InstId {
        let insts = self.insts.values().as_slice();
        InstId(insts.partition_point(|inst| inst.first_operand as usize <= position) as u32 - 1)
    }

    /// Where the operands of one or more instructions lie in [`all_operands`](Self::all_operands).
    pub(crate) fn operand_range(&self, ids: Range<InstId>) -> Range<usize> {
        self[ids.start].operand_range().start..self[ids.end.previous()].operand_range().end
    }

    pub(crate) fn slice(&self, ids: Range<InstId>) -> &[Inst] {
        &self.insts.values().as_slice()[ids.start.0 as usize..ids.end.0 as usize]
    }

    /// For the changes that only a `Vec` has methods for.
    #[inline]
    pub(crate) fn edit_insts(&mut self, edit: impl FnOnce(&mut Vec<Inst>)) {
        let mut insts = std::mem::take(&mut self.insts).into();
        edit(&mut insts);
        self.insts = insts.into();
    }

    /// The operation and operands that define `value`, unless it is a constant.
    #[inline]
    pub fn definition(&self, value: Value) -> Option<(Op, &[Value])> {
        value.as_inst().map(|id| (self.insts[id].op, self.operands(id)))
    }

    /// The first operand of `value`, if `op` defines it.
    #[inline(always)]
    pub fn unary(&self, op: Op, value: Value) -> Option<Value> {
        let inst = self.insts.get(InstId(value.0))?;
        if inst.op == op { Some(self.operands[inst.first_operand as usize]) } else { None }
    }

    /// The scalar that `value` has in every lane, if it is a vector constructed of that.
    pub fn splatted(&self, value: Value) -> Option<Value> {
        let id = value.as_inst().filter(|&id| self[id].op == Op::Construct && self[id].ty.is_vector())?;
        let (&first, others) = self.operands(id).split_first()?;
        others.iter().all(|&lane| lane == first).then_some(first)
    }

    #[inline]
    pub fn ty(&self, context: &Context, value: Value) -> Type {
        match value.as_constant() {
            Some(constant) => context.constant_type(constant),
            None => self.insts[InstId(value.0)].ty,
        }
    }

    pub fn pointee(&self, context: &Context, pointer: Value) -> Type {
        context.types.pointee(self.ty(context, pointer)).expect("the value is a pointer")
    }

    pub fn resource(&self, context: &Context, handle: Value) -> ResourceType {
        context.types.resource(self.ty(context, handle)).expect("the value is a handle")
    }

    /// In the order in which they open.
    pub fn regions(&self) -> impl Iterator<Item = (RegionId, &Region)> {
        let opens = |id, start| matches!(self.insts.get(start), Some(&Inst { op: Op::Open(it), .. }) if it == id);
        self.regions.iter().filter(move |&(id, region)| opens(id, region.start))
    }

    /// For sizing a table indexed by [`RegionId`].
    pub fn region_count(&self) -> usize {
        self.regions.len()
    }

    /// Each arm as the instruction that heads it (`Open`, `Else` or `Case`) and the one that ends it (the next
    /// arm's head, or `End`). The arm's instructions lie strictly between the two.
    pub fn arms(&self, region: RegionId) -> impl Iterator<Item = (InstId, InstId)> {
        let Region { kind, start, end, .. } = self.regions[region];
        let mut head = if kind == RegionKind::Switch { start.next() } else { start };
        std::iter::from_fn(move || {
            (head != end).then(|| {
                let after = self.end_of_arm(head.next());
                (std::mem::replace(&mut head, after), after)
            })
        })
    }

    /// The `Else`, `Case` or `End` that ends the arm in which `id` lies, or the end of the body.
    pub fn end_of_arm(&self, mut id: InstId) -> InstId {
        while let Some(inst) = self.insts.get(id) {
            match inst.op {
                Op::Else(_) | Op::Case(_) | Op::End(_) => break,
                Op::Open(inner) => id = self.regions[inner].end.next(),
                _ => id = id.next(),
            }
        }
        id
    }

    /// Whether the last region in a loop is a block with several early exits. A back end lets those meet before the
    /// loop's latch, since a driver copies the loop's values anew on each edge that goes straight to that.
    pub fn ends_with_many_continues(&self, region: RegionId) -> bool {
        let inside = self[region].start.until(self[region].end);
        let last = inside.rev().find_map(|id| if let Op::End(inner) = self[id].op { Some(self[inner]) } else { None });
        last.is_some_and(|last| last.kind == RegionKind::Block && last.exits > 2)
    }

    pub fn result(&self, region: RegionId, index: u32) -> InstId {
        InstId(self.regions[region].end.0 + 1 + index)
    }

    /// The position after a region's end and its results.
    pub fn after(&self, region: RegionId) -> InstId {
        self.result(region, self.regions[region].results)
    }

    pub fn parameter(&self, region: RegionId, index: u32) -> InstId {
        InstId(self.regions[region].start.0 + 1 + index)
    }

    /// The region to which an [`Op::Result`] or [`Op::Parameter`] belongs, and its index there.
    #[inline]
    pub fn owner(&self, id: InstId) -> Option<(RegionId, u32)> {
        let (Op::Result(index) | Op::Parameter(index)) = self.insts[id].op else { return None };
        let (Op::Open(region) | Op::End(region)) = self.insts[InstId(id.0 - 1 - index)].op else { return None };
        Some((region, index))
    }

    pub fn callees(&self) -> impl Iterator<Item = FunctionId> {
        self.insts.values().filter_map(|inst| if let Op::Call(callee) = inst.op { Some(callee) } else { None })
    }

    /// The globals whose addresses are operands, with repeats.
    pub fn named_globals(&self, context: &Context) -> impl Iterator<Item = GlobalId> {
        self.operands.iter().filter_map(|&operand| context.as_global(operand))
    }
}

impl std::ops::Index<InstId> for Body {
    type Output = Inst;

    #[inline]
    fn index(&self, id: InstId) -> &Inst {
        &self.insts[id]
    }
}

impl std::ops::IndexMut<InstId> for Body {
    fn index_mut(&mut self, id: InstId) -> &mut Inst {
        &mut self.insts[id]
    }
}

impl std::ops::Index<RegionId> for Body {
    type Output = Region;

    #[inline]
    fn index(&self, id: RegionId) -> &Region {
        &self.regions[id]
    }
}
