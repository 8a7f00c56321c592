//! The only way to make a [`Body`]. Each instruction is folded, then looked up among the equal values in scope, and
//! only then appended. Unreachable code is never appended at all.

mod control;
mod values;

use std::hash::BuildHasher;

use cranelift_entity::EntityRef;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use hilsa_base::Span;
use rustc_hash::FxBuildHasher;

pub use self::control::Checkpoint;
use self::control::Frame;
use crate::{Body, Context, Effect, Inst, InstId, Op, Type, Value, fold};

/// Which folds of floating-point arithmetic may run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatMode {
    /// Only those that are exact in IEEE arithmetic: `precise` has not been propagated yet.
    Exact,
    /// Any, except on `precise` instructions.
    Fast,
}

pub struct Builder<'c> {
    pub context: &'c mut Context,
    /// Given to each new instruction.
    pub span: Span,
    /// Given to each new instruction.
    pub precise: bool,
    mode: FloatMode,
    body: Body,
    frames: Vec<Frame>,
    reachable: bool,
    /// Every numbered instruction with its hash, in scope or not. Those that were rolled back linger.
    numbered: HashTable<(u32, InstId)>,
    /// The numbered instructions that are in scope, in order.
    scope: Vec<InstId>,
    /// For each instruction, whether it is in `scope`.
    in_scope: Vec<bool>,
}

impl<'c> Builder<'c> {
    pub fn new(context: &'c mut Context, mode: FloatMode) -> Builder<'c> {
        Builder::with_capacity(context, mode, 0)
    }

    /// With room for so many instructions.
    pub fn with_capacity(context: &'c mut Context, mode: FloatMode, insts: usize) -> Builder<'c> {
        let mut body = Body::default();
        body.insts.reserve(insts);
        body.operands.reserve(2 * insts);
        Builder {
            context,
            span: Span::NONE,
            precise: false,
            mode,
            body,
            frames: Vec::new(),
            reachable: true,
            numbered: HashTable::with_capacity(insts),
            scope: Vec::with_capacity(insts),
            in_scope: Vec::with_capacity(insts),
        }
    }

    /// The body so far. The regions that are still open have no end yet.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// Returns nothing, if control still reaches the end.
    pub fn finish(mut self) -> Body {
        debug_assert!(self.frames.is_empty(), "a region is still open");
        self.ret(Value::ABSENT);
        self.body
    }

    /// False after a terminator, until the next arm or end that control can reach.
    pub fn is_reachable(&self) -> bool {
        self.reachable
    }

    /// Whether the next instruction may be folded in ways that IEEE arithmetic does not allow.
    pub fn is_fast(&self) -> bool {
        self.mode == FloatMode::Fast && !self.precise
    }

    pub fn ty(&self, value: Value) -> Type {
        self.body.ty(self.context, value)
    }

    pub fn definition(&self, value: Value) -> Option<(Op, &[Value])> {
        self.body.definition(value)
    }

    /// Any operation but the brackets of a region, `Exit` and `Repeat`. Unreachable code gives an undefined value.
    pub fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        if !self.reachable {
            return self.context.undefined(ty);
        }
        // Constants order last, so they end up on the right.
        match *operands {
            [a, b] if a > b && op.is_commutative() => self.emit_ordered(op, ty, &[b, a]),
            [a, b, c] if a > b && op.is_commutative() => self.emit_ordered(op, ty, &[b, a, c]),
            _ => self.emit_ordered(op, ty, operands),
        }
    }

    fn emit_ordered(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        if let Some(folded) = fold::fold(self, op, ty, operands) {
            return folded;
        }
        match op.effect() {
            Effect::Pure | Effect::Derivative => self.number(op, ty, operands),
            Effect::Read if self.body.is_read_only(self.context, operands[0]) => self.number(op, ty, operands),
            effect => {
                self.reachable = effect != Effect::Terminator;
                self.append(op, ty, operands).into()
            }
        }
    }

    /// The equal instruction in scope, or else a new one.
    fn number(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let hash = FxBuildHasher.hash_one((op, ty, operands)) as u32;
        let body = &self.body;
        let is_equal = |&(other_hash, id): &(u32, InstId)| {
            other_hash == hash
                && body.insts.get(id).is_some_and(|inst| inst.op == op && inst.ty == ty)
                && body.operands(id) == operands
        };
        let new = self.body.insts.next_key();
        match self.numbered.entry(spread(hash), is_equal, |entry| spread(entry.0)) {
            Entry::Occupied(entry) if self.in_scope[entry.get().1.index()] => {
                let equal = entry.get().1;
                self.body[equal].precise |= self.precise;
                return equal.into();
            }
            entry => drop(entry.insert((hash, new))),
        }
        self.append(op, ty, operands);
        self.scope.push(new);
        self.in_scope[new.index()] = true;
        new.into()
    }

    fn append(&mut self, op: Op, ty: Type, operands: &[Value]) -> InstId {
        let (first_operand, operand_count) = (self.body.operands.len() as u32, operands.len() as u32);
        self.body.operands.extend_from_slice(operands);
        self.in_scope.push(false);
        self.body.insts.push(Inst { op, ty, precise: self.precise, span: self.span, first_operand, operand_count })
    }

    /// Takes the instructions from `start` on out of scope.
    fn leave_scope(&mut self, start: InstId) {
        while let Some(id) = self.scope.pop_if(|id| *id >= start) {
            self.in_scope[id.index()] = false;
        }
    }
}
