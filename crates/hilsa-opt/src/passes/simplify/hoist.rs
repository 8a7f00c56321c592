//! Hoists equal reads out of the regions that each make them, as LLVM's GVNHoist does.
//!
//! ```text
//! if c                            x = fetch t, i
//!   f(fetch t, i)                 if c
//! else                    =>        f(x)
//!   g(fetch t, i)                 else
//!                                   g(x)
//! ```
//!
//! A resource that might not be bound must not be read, so a read moves only if both arms of an `if` make it, or if
//! it is of a fixed place in a constant buffer that has been read already. Handles of single resources move to the top.
//!
//! A driver merges the reads of neighbouring constants only if they lie together, so those of one struct in a constant
//! buffer move up to the first. Any other read that is made once stays where it is, and none leaves a loop: only a
//! driver knows if it has a register to spare.

use std::hash::{Hash, Hasher};

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntitySet, SecondaryMap};
use hilsa_ir::{Body, Builder, Context, Copier, DxilOp, Effect, InstId, Op, RegionId, RegionKind, Root, Type};
use hilsa_ir::{Value, Values};
use rustc_hash::{FxHashMap, FxHasher};

use super::invariants;

/// How many operations deep the operands of two reads are compared.
const MOST_DEPTH: u32 = 24;

pub(super) struct Hoists {
    /// Pairs of a position and an instruction to copy there, in descending order.
    moves: Vec<(InstId, InstId)>,
    safe_reads: EntitySet<InstId>,
}

impl Hoists {
    pub fn new(context: &Context, body: &Body) -> Hoists {
        let mut search = Search { context, body, facts: Facts::default() };
        for (id, inst) in body.insts().filter(|(_, inst)| !inst.op.is_lanewise()) {
            search.visit(id, inst.op);
        }
        let Facts { places, safe_reads, first_loop, .. } = search.facts;
        let invariants = first_loop.map(|first| invariants::find(context, body, first)).unwrap_or_default();
        let mut moves: Vec<_> = places.into_iter().chain(invariants).map(|(id, place)| (place, id)).collect();
        moves.sort_unstable_by(|a, b| b.cmp(a));
        Hoists { moves, safe_reads }
    }

    /// Whether an instruction is a read that does no harm where the source would not have made it.
    pub fn is_safe_read(&self, id: InstId) -> bool {
        self.safe_reads.contains(id)
    }

    /// Copies what is due before `id`. The builder then finds it in scope wherever it is copied again.
    pub fn copy_due(&mut self, copier: &mut Copier, builder: &mut Builder, id: InstId) {
        while let Some((place, early)) = self.moves.pop_if(|&mut (place, _)| place <= id) {
            if place == id {
                copier.copy(builder, early);
            }
        }
    }
}

/// A position, with the innermost region around it.
type Position = (InstId, Option<RegionId>);

/// The latest occurrence of a read.
#[derive(Clone, Copy)]
struct Occurrence {
    read: InstId,
    position: Position,
    /// Whether the read runs whenever its arm is entered.
    is_certain: bool,
}

/// A key for value numbering. Its operands are value numbers.
#[derive(PartialEq, Eq, Hash)]
struct Computation {
    op: Op,
    ty: Type,
    operands: Values,
}

#[derive(Default)]
struct Facts {
    innermost: Option<RegionId>,
    /// Each region's parent, and the head of its latest arm.
    regions: SecondaryMap<RegionId, (Option<RegionId>, Option<InstId>)>,
    /// The latest instruction that leaves more than its own region.
    escape: Option<InstId>,
    /// For each instruction that has been compared, the first that computes the same.
    numbers: SecondaryMap<InstId, PackedOption<InstId>>,
    computations: FxHashMap<Computation, InstId>,
    /// A read that is so far the only one with its *outline*: the hash of its operation and constant operands.
    outlines: FxHashMap<u64, Option<Occurrence>>,
    /// The other reads, by value number.
    reads: FxHashMap<Value, Occurrence>,
    /// By the value number of its handle, the earliest read of each constant buffer that may still be in scope.
    buffers: FxHashMap<Value, Position>,
    /// By its pointer, the earliest read of each struct in a constant buffer that may still be in scope.
    structs: FxHashMap<Value, Position>,
    safe_reads: EntitySet<InstId>,
    /// The starts of the open loops, and of the body's first.
    loops: Vec<InstId>,
    first_loop: Option<InstId>,
    /// Where each instruction moves to.
    places: FxHashMap<InstId, InstId>,
}

struct Search<'a> {
    context: &'a Context,
    body: &'a Body,
    facts: Facts,
}

impl Search<'_> {
    fn visit(&mut self, id: InstId, op: Op) {
        let facts = &mut self.facts;
        match op {
            Op::Open(region) => {
                facts.regions[region] = (facts.innermost.replace(region), Some(id));
                facts.loops.extend((self.body[region].kind == RegionKind::Loop).then_some(id));
                facts.first_loop = facts.first_loop.or(facts.loops.first().copied());
            }
            Op::Else(region) | Op::Case(region) => facts.regions[region].1 = Some(id),
            Op::End(region) => facts.innermost = facts.regions[region].0,
            Op::Repeat(_) => _ = facts.loops.pop(),
            Op::Exit(region) if facts.innermost == Some(region) => {}
            _ if op == Op::Discard || op.effect() == Effect::Terminator => facts.escape = Some(id),
            Op::Load if self.context.types.resource(self.body[id].ty).is_some() => {
                let is_single = self.body.operands(id)[0].is_constant();
                facts.places.extend(is_single.then_some((id, InstId::from_u32(0))));
                facts.safe_reads.extend(is_single.then_some(id));
            }
            _ if self.body.region_count() > 0 && self.is_read(id) => self.read(id),
            _ => {}
        }
    }

    /// Whether an instruction reads memory that cannot change.
    fn is_read(&self, id: InstId) -> bool {
        let op = self.body[id].op;
        op == Op::Dxil(DxilOp::ConstantRow)
            || op.effect() == Effect::Read && self.body.is_read_only(self.context, self.body.operands(id)[0])
    }

    fn read(&mut self, id: InstId) {
        let here = (id, self.facts.innermost);
        let first_of_buffer = self.constant_buffer(id).map(|handle| {
            let handle = self.number(handle, MOST_DEPTH);
            let first = self.facts.buffers.get(&handle).copied().filter(|&first| self.is_in_scope(first, id));
            first.unwrap_or_else(|| *self.facts.buffers.entry(handle).insert_entry(here).get()).0
        });
        self.facts.safe_reads.extend(first_of_buffer.is_some_and(|first| first < id).then_some(id));
        self.join_neighbours(here);
        let mut occurrence = self.occurrence(id, here);
        if here.1.is_none() && self.facts.outlines.is_empty() || self.is_first_of_outline(occurrence) {
            return;
        }
        let number = self.number(id.into(), MOST_DEPTH);
        if let Some(&earlier) = self.facts.reads.get(&number) {
            let mut common = earlier.position;
            while let (false, Some(region)) = (self.is_in_scope(common, id), common.1) {
                common = (self.body[region].start, self.facts.regions[region].0);
            }
            let is_in_both_arms = earlier.position.1 == here.1
                && here.1.is_some_and(|region| self.body[region].kind == RegionKind::If)
                && earlier.is_certain
                && occurrence.is_certain;
            if common == earlier.position {
                return;
            } else if is_in_both_arms || first_of_buffer.is_some_and(|first| first < common.0) {
                self.move_to(common.0, earlier.read);
                occurrence = self.occurrence(earlier.read, common);
            }
        }
        self.facts.reads.insert(number, occurrence);
    }

    fn join_neighbours(&mut self, here @ (read, _): Position) {
        let Some(whole) = self.constant_struct(read) else { return };
        let is_near = |&first: &Position| self.is_in_scope(first, read) && self.facts.loops.last() < Some(&first.0);
        match self.facts.structs.get(&whole).copied().filter(is_near) {
            Some((first, _)) => self.move_to(first, read),
            None => _ = self.facts.structs.insert(whole, here),
        }
    }

    /// Most reads differ from all others in their constants alone, and so never need a value number.
    fn is_first_of_outline(&mut self, occurrence: Occurrence) -> bool {
        let (inst, mut outline) = (&self.body[occurrence.read], FxHasher::default());
        (inst.op, inst.ty).hash(&mut outline);
        // Constants order last, from the absent one on.
        self.body.operands_of(inst).iter().for_each(|&operand| operand.max(Value::ABSENT).hash(&mut outline));
        let waiting = self.facts.outlines.entry(outline.finish()).or_insert(Some(occurrence));
        if let Some(first) = waiting.take_if(|first| first.read != occurrence.read) {
            let number = self.number(first.read.into(), MOST_DEPTH);
            self.facts.reads.insert(number, first);
            return false;
        }
        waiting.is_some()
    }

    fn occurrence(&self, read: InstId, position: Position) -> Occurrence {
        let head = position.1.and_then(|region| self.facts.regions[region].1);
        Occurrence { read, position, is_certain: self.facts.escape < head }
    }

    fn is_in_scope(&self, (position, region): Position, now: InstId) -> bool {
        region.is_none_or(|region| now < self.body[region].end && self.facts.regions[region].1 < Some(position))
    }

    /// The handle of the constant buffer that is read, if the place in it is fixed.
    fn constant_buffer(&self, read: InstId) -> Option<Value> {
        let mut part = read.into();
        loop {
            part = match self.body.definition(part)? {
                (Op::Load, &[pointer]) => pointer,
                (Op::Access, &[whole, index]) if index.is_constant() => whole,
                (Op::Element, &[handle, Value::ABSENT]) => return Some(handle),
                (Op::Dxil(DxilOp::ConstantRow), &[handle, row]) if row.is_constant() => return Some(handle),
                _ => return None,
            }
        }
    }

    /// If a part of a constant buffer is read, the element that an index chooses, or else the struct that holds it.
    fn constant_struct(&self, read: InstId) -> Option<Value> {
        let pointer = self.body.unary(Op::Load, read.into())?;
        let Root::Element { index: Value::ABSENT, .. } = self.body.root(self.context, pointer) else { return None };
        let mut wholes = std::iter::successors(Some(pointer), |&part| self.body.unary(Op::Access, part));
        let is_chosen =
            |&part: &Value| matches!(self.body.definition(part), Some((Op::Access, [_, i])) if !i.is_constant());
        let is_nested = |&whole: &Value| self.body.unary(Op::Access, whole).is_some();
        wholes.clone().find(is_chosen).or(wholes.nth(1).filter(is_nested))
    }

    /// The value number: the first value that is computed as this one is, whether or not it is in scope.
    fn number(&mut self, value: Value, depth: u32) -> Value {
        let Some(id) = value.as_inst() else { return value };
        if let Some(number) = self.facts.numbers[id].expand() {
            return number.into();
        }
        let inst = &self.body[id];
        if depth == 0 || inst.op.effect() != Effect::Pure && !self.is_read(id) {
            return value;
        }
        let operands = self.body.operands(id).iter().map(|&operand| self.number(operand, depth - 1)).collect();
        let number = *self.facts.computations.entry(Computation { op: inst.op, ty: inst.ty, operands }).or_insert(id);
        self.facts.numbers[id] = number.into();
        number.into()
    }

    /// Moves a read with its operands. That is safe because the equal read computes those operands too.
    fn move_to(&mut self, place: InstId, read: InstId) {
        let mut pending = vec![read];
        while let Some(id) = pending.pop() {
            if id > place && self.facts.places.get(&id).is_none_or(|&before| before > place) {
                self.facts.places.insert(id, place);
                pending.extend(self.body.operands(id).iter().filter_map(|operand| operand.as_inst()));
            }
        }
    }
}
