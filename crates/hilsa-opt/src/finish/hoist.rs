//! Makes a read once, ahead of the regions that would each make it.
//!
//! ```text
//! if c                            x = fetch t, i
//!   f(fetch t, i)                 if c
//! else                    =>        f(x)
//!   g(fetch t, i)                 else
//!                                   g(x)
//! ```
//!
//! Nothing is read that might not be bound: a read moves if both arms of an `if` make it, or if it is of a fixed place
//! in a constant buffer that has been read already. Handles of single resources move to the top.
//!
//! A read that is made once stays where it is, in a loop too: only a driver knows if it has a register to spare.

use std::hash::BuildHasher;

use cranelift_entity::SecondaryMap;
use hilsa_ir::{Body, Builder, Context, Copier, DxilOp, Effect, InstId, Op, RegionId, RegionKind, Type, Value, Values};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// How many operations deep the operands of two reads are compared.
const REACH: u32 = 24;

/// Each instruction to copy early, after the place to copy it at. The next is last.
pub(super) struct Hoists(Vec<(InstId, InstId)>);

impl Hoists {
    pub fn new(context: &Context, body: &Body) -> Hoists {
        let mut search = Search { context, body, facts: Facts::default() };
        for (id, inst) in body.insts().filter(|(_, inst)| !inst.op.is_lanewise()) {
            search.visit(id, inst.op);
        }
        let mut hoists: Vec<_> = search.facts.places.into_iter().map(|(id, place)| (place, id)).collect();
        hoists.sort_unstable_by(|a, b| b.cmp(a));
        Hoists(hoists)
    }

    /// Copies what is due before `id`. The builder then finds it in scope wherever it is copied again.
    pub fn copy_due(&mut self, copier: &mut Copier, builder: &mut Builder, id: InstId) {
        while let Some((place, early)) = self.0.pop_if(|&mut (place, _)| place <= id) {
            if place == id {
                copier.copy(builder, early);
            }
        }
    }
}

/// A position, with the innermost region around it.
type Spot = (InstId, Option<RegionId>);

/// The latest of some equal reads.
#[derive(Clone, Copy)]
struct Made {
    read: InstId,
    spot: Spot,
    /// Whether control comes there whenever it enters the arm.
    is_certain: bool,
}

/// Its operands are classes.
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
    classes: FxHashMap<InstId, InstId>,
    computations: FxHashMap<Computation, InstId>,
    /// By a hash of its operation and constants, a read that is so far the only one with those.
    outlines: FxHashMap<u64, Option<Made>>,
    /// The others, by class.
    reads: FxHashMap<Value, Made>,
    /// By the class of its handle, the earliest read of each constant buffer that may still be in scope.
    buffers: FxHashMap<Value, Spot>,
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
            Op::Open(region) => facts.regions[region] = (facts.innermost.replace(region), Some(id)),
            Op::Else(region) | Op::Case(region) => facts.regions[region].1 = Some(id),
            Op::End(region) => facts.innermost = facts.regions[region].0,
            Op::Exit(region) | Op::Repeat(region) if facts.innermost == Some(region) => {}
            _ if op == Op::Discard || op.effect() == Effect::Terminator => facts.escape = Some(id),
            Op::Load if self.context.types.resource(self.body[id].ty).is_some() => {
                let is_single = self.body.operands(id)[0].is_constant();
                facts.places.extend(is_single.then_some((id, InstId::from_u32(0))));
            }
            _ if self.body.region_count() > 0 && self.is_read(id) => self.read(id),
            _ => {}
        }
    }

    /// Whether it reads what cannot change.
    fn is_read(&self, id: InstId) -> bool {
        let op = self.body[id].op;
        op == Op::Dxil(DxilOp::ConstantRow)
            || op.effect() == Effect::Read && self.body.is_read_only(self.context, self.body.operands(id)[0])
    }

    fn read(&mut self, id: InstId) {
        let here = (id, self.facts.innermost);
        let first_of_buffer = self.constant_buffer(id).map(|handle| {
            let handle = self.class(handle, REACH);
            let first = self.facts.buffers.get(&handle).copied().filter(|&first| self.is_in_scope(first, id));
            first.unwrap_or_else(|| *self.facts.buffers.entry(handle).insert_entry(here).get()).0
        });
        let mut made = self.made(id, here);
        if here.1.is_none() && self.facts.outlines.is_empty() || self.is_first_of_outline(made) {
            return;
        }
        let class = self.class(id.into(), REACH);
        if let Some(&earlier) = self.facts.reads.get(&class) {
            let mut common = earlier.spot;
            while let (false, Some(region)) = (self.is_in_scope(common, id), common.1) {
                common = (self.body[region].start, self.facts.regions[region].0);
            }
            let is_in_both_arms = earlier.spot.1 == here.1
                && here.1.is_some_and(|region| self.body[region].kind == RegionKind::If)
                && earlier.is_certain
                && made.is_certain;
            if common == earlier.spot {
                return;
            } else if is_in_both_arms || first_of_buffer.is_some_and(|first| first < common.0) {
                self.move_to(common.0, earlier.read);
                made = self.made(earlier.read, common);
            }
        }
        self.facts.reads.insert(class, made);
    }

    /// Most reads differ from all others in their constants alone, and so never need a class.
    fn is_first_of_outline(&mut self, made: Made) -> bool {
        let constant = |&operand: &Value| if operand.is_constant() { operand } else { Value::ABSENT };
        let operands = self.body.operands(made.read).iter().map(constant).collect();
        let outline = Computation { op: self.body[made.read].op, ty: self.body[made.read].ty, operands };
        let waiting = self.facts.outlines.entry(FxBuildHasher.hash_one(outline)).or_insert(Some(made));
        if let Some(first) = waiting.take_if(|first| first.read != made.read) {
            let class = self.class(first.read.into(), REACH);
            self.facts.reads.insert(class, first);
            return false;
        }
        waiting.is_some()
    }

    fn made(&self, read: InstId, spot: Spot) -> Made {
        let head = spot.1.and_then(|region| self.facts.regions[region].1);
        Made { read, spot, is_certain: self.facts.escape < head }
    }

    fn is_in_scope(&self, (position, region): Spot, now: InstId) -> bool {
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

    /// The first value that is computed as this one is, whatever the scopes of the two.
    fn class(&mut self, value: Value, reach: u32) -> Value {
        let Some(id) = value.as_inst() else { return value };
        if let Some(&class) = self.facts.classes.get(&id) {
            return class.into();
        }
        let inst = &self.body[id];
        if reach == 0 || inst.op.effect() != Effect::Pure && !self.is_read(id) {
            return value;
        }
        let operands = self.body.operands(id).iter().map(|&operand| self.class(operand, reach - 1)).collect();
        let class = *self.facts.computations.entry(Computation { op: inst.op, ty: inst.ty, operands }).or_insert(id);
        self.facts.classes.insert(id, class);
        class.into()
    }

    /// Whatever a read needs from beyond `place` is also computed for its equal, and so can move too.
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
