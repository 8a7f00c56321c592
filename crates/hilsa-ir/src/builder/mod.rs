//! The only way to make a [`Body`]. Each instruction is folded, then looked up among the equal values in scope, and
//! only then appended. [`Folding::Constants`] skips most of that. Unreachable code is never appended at all.

mod control;
pub mod expand;
mod fold;
mod splice;
mod values;

use cranelift_entity::PrimaryMap;
use hilsa_base::Span;

pub use self::control::Checkpoint;
use self::control::{Exit, Frame};
use crate::debug::{Event, Location, Record};
use crate::numbering::{self, Numbering};
use crate::{Body, Constant, Context, Effect, Folding, Inst, InstId, Op, ScopeId, Type, Value};

pub struct Builder<'c> {
    pub context: &'c mut Context,
    /// This and the next two are given to each new instruction.
    pub span: Span,
    pub scope: ScopeId,
    pub precise: bool,
    pub mode: Folding,
    body: Body,
    frames: Vec<Frame>,
    exits: Vec<Exit>,
    reachable: bool,
    numbering: Numbering,
}

impl<'c> Builder<'c> {
    /// With room for a short function.
    pub fn new(context: &'c mut Context, mode: Folding) -> Builder<'c> {
        Builder::with_capacity(context, mode, 32)
    }

    /// With room for so many instructions.
    pub fn with_capacity(context: &'c mut Context, mode: Folding, insts: usize) -> Builder<'c> {
        let operands = Vec::with_capacity(5 * insts / 2);
        let body = Body { insts: PrimaryMap::with_capacity(insts), operands, ..Body::default() };
        let (frames, exits, mut numbering) = (Vec::new(), Vec::new(), std::mem::take(&mut context.spare_numbering));
        numbering.reset(insts);
        let (span, scope) = (Span::NONE, ScopeId::GLOBAL);
        Builder { context, span, scope, precise: false, mode, body, frames, exits, reachable: true, numbering }
    }

    /// The body so far. The regions that are still open have no end yet.
    pub fn body(&self) -> &Body {
        &self.body
    }

    pub fn location(&self) -> Location {
        Location { span: self.span, scope: self.scope }
    }

    /// Adds a debug record before the next instruction.
    pub fn record(&mut self, location: Location, event: Event) {
        self.record_before(self.body.next_id(), location, event);
    }

    pub(crate) fn record_before(&mut self, before: InstId, location: Location, event: Event) {
        if self.reachable {
            self.body.records.push(Record { before, location, event });
        }
    }

    /// Removes the latest debug records.
    pub fn take_back_records(&mut self, count: usize) -> Vec<Record> {
        self.body.records.split_off(self.body.records.len() - count)
    }

    /// Adds a void return, if control still reaches the end.
    pub fn finish(mut self) -> Body {
        debug_assert!(self.frames.is_empty(), "a region is still open");
        if self.reachable {
            self.ret(Value::ABSENT);
        }
        self.context.spare_numbering = self.numbering;
        self.body
    }

    /// False after a terminator, until the next arm or end that control can reach.
    pub fn is_reachable(&self) -> bool {
        self.reachable
    }

    /// Whether the next instruction may be folded in ways that IEEE arithmetic does not allow.
    pub fn is_fast(&self) -> bool {
        self.mode == Folding::Fast && !self.precise
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.body.ty(self.context, value)
    }

    #[inline]
    pub fn definition(&self, value: Value) -> Option<(Op, &[Value])> {
        self.body.definition(value)
    }

    /// Any operation but the brackets of a region, `Exit` and `Repeat`. Unreachable code gives an undefined value.
    pub fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        if !self.reachable {
            return self.context.undefined(ty);
        }
        // With its length known, a short list of operands takes no loop, whose end the processor would mispredict.
        match *operands {
            _ if self.mode == Folding::Constants => self.emit_as_given(op, ty, operands),
            [a] => self.fold_or_place(op, ty, &[a]),
            // Constants order last, so they end up on the right.
            [a, b] => self.fold_or_place(op, ty, &if op.is_commutative() { [a.min(b), a.max(b)] } else { [a, b] }),
            [a, b, c] => self.fold_or_place(op, ty, &if a > b && op.is_commutative() { [b, a, c] } else { [a, b, c] }),
            _ => self.emit_long(op, ty, operands),
        }
    }

    #[inline(never)]
    fn emit_long(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.fold_or_place(op, ty, operands)
    }

    #[inline(always)]
    fn fold_or_place(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        match fold::fold(self, op, ty, operands) {
            Some(value) => value,
            None => self.place(op, ty, operands),
        }
    }

    #[cold]
    fn emit_as_given(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let is_constant = op.effect() == Effect::Pure && operands.iter().all(|operand| operand.is_constant());
        is_constant.then(|| self.fold_if_finite(op, ty, operands)).flatten().unwrap_or_else(|| {
            self.reachable = op.effect() != Effect::Terminator;
            self.append(op, ty, operands).into()
        })
    }

    /// What makes a NaN or an infinity is left for a run to stop at. One within an expansion is not the source's.
    fn fold_if_finite(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        let mode = std::mem::replace(&mut self.mode, Folding::Exact);
        let folded = fold::fold(self, op, ty, operands);
        self.mode = mode;
        folded.filter(|&value| self.is_finite(value) || !operands.iter().all(|&operand| self.is_finite(operand)))
    }

    fn is_finite(&self, value: Value) -> bool {
        match self.context.constant(value) {
            Some(Constant::Composite(parts)) => parts.iter().all(|&part| self.is_finite(part)),
            _ => self.context.as_scalar(value).is_none_or(|(scalar, bits)| scalar.decode(bits).is_finite()),
        }
    }

    /// Whether folding would find nothing in an instruction, as long as what it is computed from stays as it was.
    #[inline(always)]
    pub(crate) fn has_folded(&self, inst: &Inst) -> bool {
        self.reachable && inst.folded >= Some(self.mode)
    }

    /// The equal instruction in scope, or else a new one.
    #[inline(always)]
    pub(crate) fn place(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let effect = op.effect();
        let is_numbered = matches!(effect, Effect::Pure | Effect::Derivative)
            || effect == Effect::Read && self.body.is_read_only(self.context, operands[0]);
        if is_numbered {
            let hash = numbering::hash(op, operands);
            if let Some(equal) = self.numbering.find(hash, |id| self.computes(id, op, ty, operands)) {
                self.body[equal].precise |= self.precise;
                return equal.into();
            }
            self.numbering.insert(hash, self.body.next_id());
        } else {
            self.reachable = effect != Effect::Terminator;
        }
        self.push(op, ty, operands).into()
    }

    #[inline(never)]
    fn computes(&self, id: InstId, op: Op, ty: Type, operands: &[Value]) -> bool {
        self.body[id].op == op && self.body[id].ty == ty && self.body.operands(id).iter().eq(operands)
    }

    /// Adds an instruction as it is.
    #[inline(never)]
    fn append(&mut self, op: Op, ty: Type, operands: &[Value]) -> InstId {
        self.push(op, ty, operands)
    }

    #[inline(always)]
    fn push(&mut self, op: Op, ty: Type, operands: &[Value]) -> InstId {
        let (first_operand, operand_count) = (self.body.operands.len() as u32, operands.len() as u32);
        for &operand in operands {
            self.body.operands.push(operand);
        }
        let (precise, span, scope, folded) = (self.precise, self.span, self.scope, Some(self.mode));
        self.body.insts.push(Inst { op, ty, precise, span, scope, folded, first_operand, operand_count })
    }
}
