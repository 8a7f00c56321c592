//! Folds everything again with fast math, and with what is known at each point: the conditions of the branches that
//! lead there, and the contents of memory.
//!
//! ```text
//! store p, x                      store p, x
//! if c                    =>      if c
//!   use (load p), c                 use x, true
//! ```
//!
//! On the way, repeated reads and loop invariants move up, small `if`s become selects, and the arithmetic of bit-fields
//! and of indices is shortened.

mod fields;
mod hoist;
mod invariants;
mod memory;
mod offsets;
mod selects;
mod speculation;

use hilsa_base::target::CodeRules;
use hilsa_ir::{
    Body, Builder, Context, Copier, Effect, Folding, InstId, Op, RegionId, RegionKind, Scalar, Type, Value,
};

use self::fields::Fields;
use self::hoist::Hoists;
use self::memory::Memory;
use self::selects::Selects;
use crate::rewrite::rewrite;

pub(super) fn run(context: &mut Context, body: &Body, rules: CodeRules) -> Body {
    let (mut memory, mut conditions) = (Memory::default(), Conditions::default());
    let (mut hoists, mut fields) = (Hoists::new(context, body), Fields::new(body));
    let mut selects = Selects::new(context, body, &hoists);
    let mut new = rewrite(context, body, Folding::Fast, |copier, builder, id| {
        hoists.copy_due(copier, builder, id);
        let op = body[id].op;
        if op.is_structural() {
            if selects.is_part_of_small_if(body, id) {
                conditions.follow(builder.context, copier, id);
                return selects.convert(copier, builder, id);
            }
            memory.copy(copier, builder, id);
            return conditions.follow(builder.context, copier, id);
        }
        let first_new = builder.body().next_id();
        let simpler = match op {
            Op::Convert if rules.simplifies_masks => keep_low_half(copier, builder, id),
            Op::And if rules.simplifies_masks => drop_masked_side(copier, builder, id),
            Op::Access => offsets::separate(copier, builder, id),
            _ => None,
        };
        match simpler {
            Some(value) => copier.replace(id, value),
            None if op.effect() == Effect::Pure => copier.copy(builder, id),
            None => memory.copy(copier, builder, id),
        }
        fields.shorten(copier, builder, id, first_new);
    });
    if rules.removes_overwritten_stores {
        memory.remove_dead_stores(&mut new);
    }
    new
}

/// Replaces a conversion to a 16-bit integer and back with shifts in 32 bits, so that the shader needs no 16-bit
/// hardware.
fn keep_low_half(copier: &Copier, builder: &mut Builder, id: InstId) -> Option<Value> {
    let narrow = copier.value(copier.source.unary(Op::Convert, id.into())?);
    let wide = builder.unary(Op::Convert, narrow)?;
    let [from, middle, to] = [builder.ty(wide), builder.ty(narrow), copier.source[id].ty].map(Type::scalar);
    let is_word = |scalar| matches!(scalar, Scalar::I32 | Scalar::U32);
    if !is_word(from)
        || !is_word(to)
        || !middle.is_integer()
        || !matches!(middle.to_unsigned(), Scalar::U16 | Scalar::MinU16)
    {
        return None;
    }
    copier.locate(builder, id);
    let word = builder.convert(wide, if middle.is_signed() { Scalar::I32 } else { Scalar::U32 });
    let count = builder.number_like(word, 16.0);
    let raised = builder.shl(word, count);
    let low = builder.shr(raised, count);
    Some(builder.convert(low, to))
}

/// `(a | b) & mask` is `b & mask` if `a` sets none of the mask's bits. DXC does this on DXIL alone. It matters because
/// a resource that only `a` reads then takes no register, which moves the implicit registers of the others.
fn drop_masked_side(copier: &Copier, builder: &mut Builder, id: InstId) -> Option<Value> {
    let (Op::And, &[both, mask]) = copier.source.definition(id.into())? else { return None };
    let bits = builder.context.as_bits(mask)?;
    let (Op::Or | Op::Xor, &[a, b]) = builder.definition(copier.value(both))? else { return None };
    let is_masked = |side| builder.body().possible_bits(builder.context, side) & bits == 0;
    let (_, rest) = [(a, b), (b, a)].into_iter().find(|&(side, _)| is_masked(side))?;
    copier.locate(builder, id);
    Some(builder.and(rest, mask))
}

/// Replaces conditions and selectors with constants in the code that a branch on them dominates.
#[derive(Default)]
struct Conditions {
    /// Each value that is known to be a constant here, and what stood for it before.
    known: Vec<(InstId, Value)>,
    /// The length of `known` at the start of each open region.
    marks: Vec<usize>,
}

impl Conditions {
    fn follow(&mut self, context: &Context, copier: &mut Copier, id: InstId) {
        match copier.source[id].op {
            Op::Open(region) => {
                self.marks.push(self.known.len());
                self.take_arm(context, copier, region, true);
            }
            Op::Else(region) => {
                self.forget(copier);
                self.take_arm(context, copier, region, false);
            }
            Op::Case(region) => {
                self.forget(copier);
                if let &[label] = copier.source.operands(id) {
                    self.assume(copier, copier.source.operands(copier.source[region].start)[0], label);
                }
            }
            Op::End(region) => {
                self.forget(copier);
                self.marks.pop();
                let source = copier.source;
                if source[region].kind == RegionKind::If && source[region].exits == 1 {
                    let exits = |(_, end): (InstId, InstId)| source[end.previous()].op == Op::Exit(region);
                    if let Some(arm) = source.arms(region).position(exits) {
                        self.take_arm(context, copier, region, arm == 0);
                    }
                }
            }
            _ => {}
        }
    }

    fn forget(&mut self, copier: &mut Copier) {
        let mark = *self.marks.last().expect("a region is open");
        self.known.drain(mark..).rev().for_each(|(condition, before)| copier.replace(condition, before));
    }

    fn take_arm(&mut self, context: &Context, copier: &mut Copier, region: RegionId, truth: bool) {
        let source = copier.source;
        if source[region].kind == RegionKind::If {
            let condition = source.operands(source[region].start)[0];
            self.assume_condition(copier, condition, truth, 3);
            // Equal floats are the same bits only if they are normal: zero has two signs, and a subnormal may compare
            // as zero.
            let least = *Scalar::F16.normal_range().start();
            let is_normal = |(scalar, bits): (Scalar, u64)| scalar.is_float() && scalar.decode(bits).abs() >= least;
            if let Some((op, &[x, number])) = source.definition(condition)
                && op == if truth { Op::Eq } else { Op::Ne }
                && context.as_scalar(number).is_some_and(is_normal)
            {
                self.assume(copier, x, number);
            }
        }
    }

    fn assume(&mut self, copier: &mut Copier, value: Value, constant: Value) {
        if let Some(id) = value.as_inst() {
            self.known.push((id, copier.value(value)));
            copier.replace(id, constant);
        }
    }

    fn assume_condition(&mut self, copier: &mut Copier, condition: Value, truth: bool, depth: u32) {
        let Some(id) = condition.as_inst().filter(|_| depth > 0) else { return };
        self.assume(copier, condition, truth.into());
        let implied = match (copier.source[id].op, truth) {
            (Op::Not, _) => !truth,
            (Op::And, true) | (Op::Or, false) => truth,
            _ => return,
        };
        for &operand in copier.source.operands(id) {
            self.assume_condition(copier, operand, implied, depth - 1);
        }
    }
}
