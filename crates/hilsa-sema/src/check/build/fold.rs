//! Constant folding. Each `fold_…` gives `None` unless its operands are constants and the result has a value.

use hilsa_base::Span;
use hilsa_ir::Op;
use smallvec::SmallVec;

use super::Builder;
use crate::builtins::ResolvedCall;
use crate::check::Node;
use crate::tree::{BinaryOp, Category, Constant, Conversion, Expr, ExprKind, Storage, UnaryOp};
use crate::types::{Numeric, Scalar, TypeId};

impl<'a> Builder<'_, 'a> {
    /// The leaves of a constant, or of a variable that always holds one.
    #[inline]
    pub fn leaves_of(&self, expr: Node<'a>) -> Option<&'a [Constant]> {
        match expr.kind {
            ExprKind::Constant(leaves) => Some(leaves),
            ExprKind::Global(_) => self.leaves_of_global(expr),
            _ => None,
        }
    }

    fn leaves_of_global(&self, mut expr: Node<'a>) -> Option<&'a [Constant]> {
        // The loop is bounded because static members that are defined out of line can name each other in a cycle.
        for _ in 0..=self.program.globals.len() {
            match expr.kind {
                ExprKind::Constant(leaves) => return Some(leaves),
                ExprKind::Global(id) if expr.category == Category::ReadOnlyPlace => {
                    let global = &self.program.globals[id];
                    expr = global.initializer.filter(|_| global.storage == Storage::Static)?;
                }
                _ => break,
            }
        }
        None
    }

    /// The part of a constant that has type `ty` and starts at a given leaf.
    pub(super) fn constant_part(
        &self,
        whole: Node<'a>,
        start: impl FnOnce() -> u64,
        ty: TypeId,
        span: Span,
    ) -> Option<Node<'a>> {
        let leaves = self.leaves_of(whole)?.get(start() as usize..)?;
        let leaves = leaves.get(..self.program.types.leaf_count(ty) as usize)?;
        Some(self.value(ExprKind::Constant(leaves), ty, span))
    }

    /// Folds a constant, or both sides of a `?:` between literals, which thereby keep their 64 bits.
    pub(super) fn fold_each_side(
        &self,
        expr: Node<'a>,
        fold: impl Fn(Node<'a>) -> Option<Node<'a>>,
    ) -> Option<Node<'a>> {
        match expr.kind {
            ExprKind::Conditional(&[condition, first, second]) | ExprKind::Select(&[condition, first, second])
                if expr.ty.is_literal() =>
            {
                let operands = self.arena.alloc([condition, fold(first)?, fold(second)?]);
                Some(self.value(ExprKind::Select(operands), operands[1].ty, expr.span))
            }
            _ => fold(expr),
        }
    }

    fn fold_leaves(&self, leaves: impl Iterator<Item = Option<Constant>>, ty: TypeId, span: Span) -> Option<Node<'a>> {
        let mut folded = SmallVec::<[Constant; 4]>::new();
        for leaf in leaves {
            folded.push(leaf?);
        }
        Some(self.constant(&folded, ty, span))
    }

    pub fn fold_unary(&self, op: UnaryOp, operand: Node<'a>, ty: Numeric, span: Span) -> Option<Node<'a>> {
        self.fold_each_side(operand, |&Expr { kind, is_float_literal, .. }| {
            let ExprKind::Constant(leaves) = kind else { return None };
            let leaves = leaves.iter().map(|&leaf| self.evaluator.unary(op, leaf, ty.scalar));
            let folded = self.fold_leaves(leaves, ty.into(), span)?;
            Some(if is_float_literal { self.arena.alloc(Expr { is_float_literal, ..*folded }) } else { folded })
        })
    }

    /// The operands' elements have type `scalar`, and the result has type `ty`.
    #[inline(never)]
    pub fn fold_binary(
        &self,
        op: BinaryOp,
        [left, right]: [Node<'a>; 2],
        scalar: Scalar,
        ty: TypeId,
        span: Span,
    ) -> Option<Node<'a>> {
        let fold = |left: Node<'a>, right: Node<'a>| {
            let (ExprKind::Constant(left), ExprKind::Constant(right)) = (left.kind, right.kind) else { return None };
            let leaves = left.iter().zip(right).map(|(&left, &right)| self.evaluator.binary(op, [left, right], scalar));
            self.fold_leaves(leaves, ty, span)
        };
        match (left.kind, right.kind) {
            (_, ExprKind::Constant(_)) => self.fold_each_side(left, |left| fold(left, right)),
            (ExprKind::Constant(_), _) => self.fold_each_side(right, |right| fold(left, right)),
            _ => None,
        }
    }

    /// A scalar constant as a scalar or in every leaf: what becomes of nearly every literal.
    #[inline]
    pub(super) fn fold_scalar(&self, expr: Node<'a>, to: TypeId) -> Option<Node<'a>> {
        let ExprKind::Constant(&[only]) = expr.kind else { return None };
        let (from, wanted) = (expr.ty.as_scalar()?, to.as_numeric()?);
        let leaf = self.evaluator.convert(only, from, wanted.scalar);
        let leaves = self.arena.alloc_slice_fill_copy(wanted.shape.components().into(), leaf);
        Some(self.value(ExprKind::Constant(leaves), to, expr.span))
    }

    pub(super) fn fold_conversion(&self, expr: Node<'a>, conversion: Conversion, to: TypeId) -> Option<Node<'a>> {
        let (leaves, types) = (self.leaves_of(expr)?, &self.program.types);
        let (Some(from), Some(wanted)) = (types.arithmetic(expr.ty), types.arithmetic(to)) else {
            return (conversion == Conversion::Flatten).then(|| self.fold_aggregate(&[expr], to, expr.span))?;
        };
        let (stride, columns) = (usize::from(from.shape.dimensions().1), usize::from(wanted.shape.dimensions().1));
        let converted = self.arena.alloc_slice_fill_with(wanted.shape.components().into(), |index| {
            let source = match conversion {
                Conversion::Splat => 0,
                Conversion::Submatrix => index / columns * stride + index % columns,
                _ => index,
            };
            self.evaluator.convert(leaves[source], from.scalar, wanted.scalar)
        });
        Some(self.value(ExprKind::Constant(converted), to, expr.span))
    }

    /// Fills `ty`, which must hold only numbers, from the first leaves of the operands.
    #[inline(never)]
    pub fn fold_aggregate(&self, operands: &[Node<'a>], ty: TypeId, span: Span) -> Option<Node<'a>> {
        let types = &self.program.types;
        if operands.iter().any(|operand| self.leaves_of(operand).is_none() || types.holds_bit_fields(operand.ty)) {
            return None;
        }
        let wanted = types.leaf_types(&[ty]);
        let mut folded = SmallVec::<[Constant; 16]>::new();
        for operand in operands {
            for (&leaf, from) in self.leaves_of(operand)?.iter().zip(types.leaf_types(&[operand.ty])) {
                let Some(&to) = wanted.get(folded.len()) else { break };
                folded.push(self.evaluator.convert(leaf, types.arithmetic(from)?.scalar, types.arithmetic(to)?.scalar));
            }
        }
        // A descriptor heap or a subobject is a constant with no leaves, although its type counts one.
        (folded.len() == wanted.len()).then(|| self.constant(&folded, ty, span))
    }

    /// An intrinsic on scalar literals gives a literal. DXC allows a few other calls in constant expressions.
    pub fn fold_intrinsic(&self, callee: &ResolvedCall<'a>, given: &[Node<'a>], span: Span) -> Option<Node<'a>> {
        let leaf = |expr: Node| match (expr.kind, self.program.types.arithmetic(expr.ty)) {
            (ExprKind::Constant(&[only]), Some(numeric)) => Some((only, numeric.scalar)),
            _ => None,
        };
        let (_, first) = leaf(given.first()?)?;
        let result = callee.result.as_numeric()?;
        let (op, from, to) = match (callee.builtin.name, callee.builtin.operation(), callee.literal) {
            // A remainder is discontinuous, so computing it in a literal's 64 bits could give quite another answer.
            (_, Some(op), Some(literal)) if op != Op::Rem => (op, literal, literal),
            ("asuint", ..) => (Op::Bitcast, first.concrete(), result.scalar),
            (_, Some(op @ (Op::Min | Op::Max)), _) if !result.scalar.is_float() => (op, result.scalar, result.scalar),
            _ => return None,
        };
        let operand = |&argument| leaf(argument).map(|(leaf, scalar)| self.evaluator.convert(leaf, scalar, from));
        let operands: SmallVec<[Constant; 3]> = given.iter().map(operand).collect::<Option<_>>()?;
        let value = self.evaluator.evaluate(op, from, to, &operands)?;
        Some(self.constant(&[value], TypeId::numeric(to, result.shape), span))
    }

    /// A scalar, vector or matrix from numeric operands. `None` unless they have exactly enough components.
    pub fn construct_numeric(&self, operands: &mut [Node<'a>], ty: TypeId, span: Span) -> Option<Node<'a>> {
        let wanted = ty.as_numeric()?;
        let components = |operand: &Node| Some(usize::from(operand.ty.as_numeric()?.shape.components()));
        if operands.iter().map(components).sum::<Option<usize>>()? != wanted.shape.components().into() {
            return None;
        } else if operands.iter().all(|operand| operand.is_constant()) {
            let mut folded = SmallVec::<[Constant; 4]>::new();
            for operand in operands {
                let (leaves, from) = (self.leaves_of(operand)?, operand.ty.as_numeric()?.scalar);
                leaves.iter().for_each(|&leaf| folded.push(self.evaluator.convert(leaf, from, wanted.scalar)));
            }
            return Some(self.constant(&folded, ty, span));
        }
        for operand in operands.iter_mut().filter(|operand| operand.ty.is_literal()) {
            *operand = self.with_scalar(operand, wanted.scalar);
        }
        Some(match *operands {
            [only] if only.ty == ty && only.category == Category::Value => only,
            _ => self.value(ExprKind::Construct(self.arena.alloc_slice_copy(operands)), ty, span),
        })
    }
}
