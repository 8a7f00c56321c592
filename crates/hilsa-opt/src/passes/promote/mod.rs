//! Turns variables into SSA values, as LLVM's mem2reg does.
//!
//! ```text
//! x = variable; store x, 1            if c
//! if c                                  exit 2
//!   store x, 2                 =>     else
//! end                                   exit 1
//! use (load x)                        end
//!                                     use (result 0)
//! ```
//!
//! Regions are nested, so no dominance frontiers are needed: a region gains a result for each slot that it writes,
//! and a loop gains a parameter too. Those that turn out to be needless are removed as dead code.

mod records;
mod slots;

use std::ops::Range;

use hilsa_base::config::FlowHint;
use hilsa_base::target::CodeRules;
use hilsa_ir::{Body, Builder, Context, Copier, Effect, Folding, InstId, Op, RegionId, RegionKind, Type, Value};
use rustc_hash::FxHashSet;

use self::records::Bindings;
use self::slots::{Place, Slots};
use super::handles::is_opaque;
use crate::analysis::{Local, Locals, Sizes};
use crate::rewrite::{Concerns, rewrite_in_steps};

/// A variable with more leaves than this stays in memory.
const MOST_SLOTS: u32 = 1 << 14;
/// An aggregate of this many slots is cached between reads, so that passing it n times does not cost n times its size.
const WIDE: usize = 16;
const MOST_GATHERED: usize = 8;

/// Which arrays to promote.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arrays {
    /// Those whose indices are all constants within their bounds.
    Fixed,
    /// Also those with a constant index out of bounds, which has been reported by now, and those of handles,
    /// which memory cannot hold: an index becomes a chain of selects.
    OfHandles(CodeRules),
}

pub(super) fn run(context: &mut Context, body: &Body, locals: &Locals, arrays: Arrays) -> Option<Body> {
    let mut sizes = Sizes::spreading_only(written_in_parts(context, body, locals));
    let types = &context.types;
    let holds_handles = |ty, rules| is_opaque(types, types.flatten_arrays(ty).0, rules);
    let promotes = |local: &Local| match local {
        Local { escapes: true, .. } => false,
        _ if !local.is_read => true,
        Local { is_out_of_range: true, .. } if arrays == Arrays::Fixed => false,
        Local { is_indexed: false, .. } if local.definition(body).is_some() => true,
        _ => {
            let is_fixed =
                !local.is_indexed || matches!(arrays, Arrays::OfHandles(rules) if holds_handles(local.ty, rules));
            is_fixed && sizes.of(types, local.ty) <= MOST_SLOTS
        }
    };
    let promotes: Vec<bool> = locals.all.iter().map(promotes).collect();
    if !promotes.contains(&true) {
        return None;
    }
    let slots = Slots::new(context, body, locals, &promotes, sizes);
    let concerns = Concerns::matching(body, |id, inst| match inst.op {
        Op::Variable | Op::Access => slots.places[id] != Place::Memory,
        Op::Load | Op::Store => slots.place(body.operands(id)[0]) != Place::Memory,
        Op::Exit(region) => !slots.written[region].is_empty(),
        _ => false,
    });
    let mut promoter = Promoter { current: slots.undefined.clone(), slots, saved: Vec::new(), gathered: Vec::new() };
    let mut bindings = (!body.records().is_empty()).then(Bindings::default);
    Some(rewrite_in_steps(context, body, Folding::Exact, |copier, builder, id| {
        bindings.iter_mut().for_each(|bindings| bindings.before(&promoter, builder, body, id));
        if let Some(last) = concerns.pass_over(copier, builder, id) {
            return last;
        }
        promoter.visit(copier, builder, id);
        bindings.iter().for_each(|bindings| bindings.after(&mut promoter, builder, body, id));
        id
    }))
}

/// The composites that need a slot for each part. Any other is only ever replaced, and stays in one piece.
fn written_in_parts(context: &Context, body: &Body, locals: &Locals) -> FxHashSet<Type> {
    let mut types = FxHashSet::default();
    let has_aggregates = locals.all.iter().any(|local| !local.ty.is_numeric());
    for (id, _) in body.insts().filter(|(_, inst)| has_aggregates && inst.op == Op::Store) {
        let mut pointer = body.operands(id)[0];
        while let Some(whole) = body.unary(Op::Access, pointer).filter(|&whole| locals.index(whole).is_some()) {
            types.insert(body.pointee(context, whole));
            pointer = whole;
        }
    }
    types.retain(|ty| !ty.is_numeric());
    // One lane may be a loop's counter, which must fold for unrolling even if the other lanes do not.
    if body.regions().any(|(_, region)| matches!(region.hint, FlowHint::Unroll(_))) {
        let is_counter = |local: &&Local| local.ty.is_vector() && local.ty.scalar().is_integer() && local.stores > 2;
        types.extend(locals.all.iter().filter(is_counter).map(|local| local.ty));
    }
    types
}

struct Promoter {
    slots: Slots,
    current: Vec<Value>,
    /// For each open region, what the slots that it writes held as it opened.
    saved: Vec<Value>,
    /// The wide aggregates that have been read whole since their slots last changed, the oldest first.
    gathered: Vec<(Range<u32>, Value)>,
}

impl Promoter {
    fn visit(&mut self, copier: &mut Copier, builder: &mut Builder, id: InstId) {
        let source = copier.source;
        if !self.gathered.is_empty() {
            self.forget_changed(builder.context, source, id);
        }
        match (source[id].op, source.operands(id)) {
            (Op::Variable | Op::Access, _) if self.slots.places[id] != Place::Memory => {
                if source[id].op == Op::Variable {
                    let range = self.slots.range(builder.context, source, id.into());
                    range.for_each(|slot| self.current[slot as usize] = self.slots.undefined[slot as usize]);
                }
            }
            (Op::Load, &[pointer]) if let Place::One(slot) = self.slots.place(pointer) => {
                copier.replace(id, self.current[slot as usize]);
            }
            (Op::Store, &[pointer, value]) if let Place::One(slot) = self.slots.place(pointer) => {
                self.current[slot as usize] = copier.value(value);
            }
            (Op::Load, &[pointer]) if self.slots.place(pointer) != Place::Memory => {
                copier.locate(builder, id);
                let (base, indices) = self.slots.base(source, pointer);
                let whole = self.load(builder, source, base);
                let part = indices.iter().fold(whole, |whole, &index| pick(builder, whole, copier.value(index)));
                copier.replace(id, part);
            }
            (Op::Store, &[pointer, _]) if self.slots.place(pointer) == Place::Unread => {}
            (Op::Store, &[pointer, value]) if self.slots.place(pointer) != Place::Memory => {
                copier.locate(builder, id);
                let (base, mut indices) = self.slots.base(source, pointer);
                let mut value = copier.value(value);
                if !indices.is_empty() {
                    indices.iter_mut().for_each(|index| *index = copier.value(*index));
                    let whole = self.read(builder, source, base);
                    value = update(builder, whole, &indices, value);
                }
                match self.slots.place(base) {
                    Place::One(slot) => self.current[slot as usize] = value,
                    Place::Spread(mut first) => self.scatter(builder, value, &mut first),
                    Place::Memory | Place::Unread | Place::Within => unreachable!("a base has slots"),
                }
            }
            (Op::Open(region), _) => {
                self.saved.extend(self.slots.written[region].iter().map(|&slot| self.current[slot as usize]));
                if source[region].kind == RegionKind::Loop {
                    self.send(copier, builder, id, region);
                    self.receive(copier, region, source.operands(id).len());
                } else {
                    copier.copy(builder, id);
                }
            }
            (Op::Else(region) | Op::Case(region), _) => {
                let written = &self.slots.written[region];
                for (&slot, &value) in written.iter().rev().zip(self.saved.iter().rev()) {
                    self.current[slot as usize] = value;
                }
                copier.copy(builder, id);
            }
            (Op::Exit(region) | Op::Repeat(region), _) => self.send(copier, builder, id, region),
            (Op::End(region), _) => {
                self.saved.truncate(self.saved.len() - self.slots.written[region].len());
                copier.copy(builder, id);
                self.receive(copier, region, source[region].results as usize);
            }
            _ => copier.copy(builder, id),
        }
    }

    /// Copies an instruction, with the slots that `region` writes after its own operands.
    fn send(&self, copier: &mut Copier, builder: &mut Builder, id: InstId, region: RegionId) {
        let mut operands = copier.operands(id);
        self.slots.written[region].iter().for_each(|&slot| operands.push(self.current[slot as usize]));
        copier.copy_with(builder, id, &operands);
    }

    fn receive(&mut self, copier: &Copier, region: RegionId, after: usize) {
        for (&slot, &value) in self.slots.written[region].iter().zip(copier.incoming().iter().skip(after)) {
            self.current[slot as usize] = value;
        }
    }

    fn forget_changed(&mut self, context: &Context, source: &Body, id: InstId) {
        let changed = match source[id].op {
            Op::Store => self.slots.range(context, source, self.slots.base(source, source.operands(id)[0]).0),
            op if op.effect() == Effect::Structure => 0..u32::MAX,
            _ => return,
        };
        self.gathered.retain(|(slots, _)| slots.end <= changed.start || changed.end <= slots.start);
    }

    fn load(&mut self, builder: &mut Builder, source: &Body, pointer: Value) -> Value {
        let slots = self.slots.range(builder.context, source, pointer);
        if slots.len() < WIDE {
            return self.read(builder, source, pointer);
        }
        let ty = source.pointee(builder.context, pointer);
        if let Some(&(_, whole)) = self.gathered.iter().find(|kept| kept.0 == slots && builder.ty(kept.1) == ty) {
            return whole;
        }
        let whole = self.read(builder, source, pointer);
        if self.gathered.len() == MOST_GATHERED {
            self.gathered.remove(0);
        }
        self.gathered.push((slots, whole));
        whole
    }

    fn read(&self, builder: &mut Builder, source: &Body, pointer: Value) -> Value {
        match self.slots.place(pointer) {
            Place::One(slot) => self.current[slot as usize],
            Place::Spread(mut first) => self.gather(builder, source.pointee(builder.context, pointer), &mut first),
            Place::Memory | Place::Unread | Place::Within => unreachable!("a base has slots"),
        }
    }

    fn gather(&self, builder: &mut Builder, ty: Type, next: &mut u32) -> Value {
        if self.slots.sizes.is_spread(&builder.context.types, ty) {
            return builder
                .build(ty, |builder, index| self.gather(builder, builder.context.types.element(ty, index), next));
        }
        *next += 1;
        self.current[*next as usize - 1]
    }

    fn scatter(&mut self, builder: &mut Builder, value: Value, next: &mut u32) {
        if self.slots.sizes.is_spread(&builder.context.types, builder.ty(value)) {
            return builder.parts(value).into_iter().for_each(|part| self.scatter(builder, part, next));
        }
        self.current[*next as usize] = value;
        *next += 1;
    }
}

/// A part of `whole`. One that is out of range is undefined.
fn pick(builder: &mut Builder, whole: Value, index: Value) -> Value {
    let ty = builder.ty(whole);
    match builder.context.as_index(index) {
        Some(index) if index < builder.context.types.count(ty).unwrap_or(u32::MAX) => builder.extract(whole, index),
        _ if index.is_constant() => builder.context.undefined(builder.context.types.element(ty, 0)),
        _ if ty.is_vector() => builder.emit(Op::ExtractAt, Type::of(ty.scalar()), &[whole, index]),
        _ => {
            let parts = builder.parts(whole);
            // The parts are resources. If the choice is refused, DXC reports it where the array was filled.
            if let Some(last) = parts.last().and_then(|part| part.as_inst()).filter(|_| !ty.is_numeric()) {
                builder.span = builder.body()[last].span;
            }
            builder.choose(index, &parts)
        }
    }
}

/// `whole`, with `value` at the end of the path.
fn update(builder: &mut Builder, whole: Value, path: &[Value], value: Value) -> Value {
    let Some((&index, rest)) = path.split_first() else { return value };
    let fixed = builder.context.as_index(index);
    builder.build(builder.ty(whole), |builder, position| {
        let old = builder.extract(whole, position);
        match fixed {
            Some(fixed) if fixed == position => update(builder, old, rest, value),
            Some(_) => old,
            None => {
                let (is_here, new) = (builder.is_index(index, position), update(builder, old, rest, value));
                builder.emit(Op::Select, builder.ty(old), &[is_here, new, old])
            }
        }
    })
}
