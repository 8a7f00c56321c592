//! Giving literals a type.
//!
//! A number with no suffix has a type of its own, and so has what is computed from such numbers alone, as in
//! `flag ? 1 : 2`. The first use that asks for a real type settles the whole computation. Its value is
//! still the one that signed 64-bit arithmetic gives, but 32 bits are used wherever they give the same.

use super::range::{Range, Steps};
use crate::check::{Checker, Node};
use crate::tree::{BinaryOp, Conversion, ExprKind};
use crate::types::{Numeric, Scalar, TypeId};

impl<'a> Checker<'a, '_> {
    /// Settles a literal expression on the type that it takes when nothing asks for one.
    pub(in crate::check) fn concrete(&mut self, expr: Node<'a>) -> Node<'a> {
        if expr.ty.is_literal() { self.with_scalar(expr, natural_scalar(expr)) } else { expr }
    }

    /// Rebuilds a literal expression for a use that asks for `wanted`. The result may still need converting.
    pub(super) fn settled(&mut self, expr: Node<'a>, wanted: Scalar) -> Node<'a> {
        let Some(Numeric { scalar, shape }) = expr.ty.as_numeric() else { return expr };
        if !scalar.is_literal() || wanted.is_literal() {
            return expr;
        }
        let working = match expr.kind {
            ExprKind::Unary(..) | ExprKind::Binary(..) => working_scalar(expr, scalar, wanted),
            _ => wanted,
        };
        let ty = TypeId::numeric(working, shape);
        let kind = match expr.kind {
            ExprKind::Constant(_) => return self.coerce(expr, ty),
            ExprKind::Binary(..) => return self.settled_chain(expr, ty),
            ExprKind::Unary(op, operand) => ExprKind::Unary(op, self.coerce(operand, ty)),
            ExprKind::Conditional(operands) => ExprKind::Conditional(self.settled_choice(operands, ty)),
            ExprKind::Select(operands) => ExprKind::Select(self.settled_choice(operands, ty)),
            ExprKind::Swizzle { base, components } => {
                ExprKind::Swizzle { base: self.with_scalar(base, working), components }
            }
            ExprKind::Index { base, index } => ExprKind::Index { base: self.with_scalar(base, working), index },
            ExprKind::Convert(Conversion::Elements, operand) => return self.coerce(operand, ty),
            ExprKind::Convert(conversion, operand) => ExprKind::Convert(conversion, self.with_scalar(operand, working)),
            ExprKind::Sequence([effects @ .., last]) => {
                let last = self.coerce(last, ty);
                ExprKind::Sequence(self.slice(&[effects, &[last]].concat()))
            }
            other => other,
        };
        self.value(kind, ty, expr.span)
    }

    /// Converts the elements of a numeric value, and keeps its shape.
    pub(super) fn with_scalar(&mut self, expr: Node<'a>, scalar: Scalar) -> Node<'a> {
        match self.program.types.arithmetic(expr.ty) {
            Some(numeric) => self.coerce(expr, TypeId::numeric(scalar, numeric.shape)),
            None => expr,
        }
    }

    /// A comparison gives `bool`s, so it is the use that settles its operands.
    pub(super) fn compared_literals(&mut self, op: BinaryOp, operands: [Node<'a>; 2]) -> [Node<'a>; 2] {
        if !op.is_comparison() || !operands[0].ty.is_literal() {
            return operands;
        }
        let scalar = match operands.map(natural_scalar) {
            [first, second] if first == second => first,
            _ => Range::of(operands[0]).joined(Range::of(operands[1])).scalar(),
        };
        operands.map(|operand| self.with_scalar(operand, scalar))
    }

    /// Folds a constant, or both sides of a choice between literals, which so keep their 64 bits.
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

    fn settled_choice(&mut self, &[condition, first, second]: &[Node<'a>; 3], ty: TypeId) -> &'a [Node<'a>; 3] {
        self.arena.alloc([condition, self.coerce(first, ty), self.coerce(second, ty)])
    }

    fn settled_chain(&mut self, mut expr: Node<'a>, ty: TypeId) -> Node<'a> {
        let mut steps = Vec::new();
        while let ExprKind::Binary(op, left, right) = expr.kind {
            steps.push((op, right, expr.span));
            expr = left;
        }
        let first = self.coerce(expr, ty);
        steps.into_iter().rfold(first, |left, (op, right, span)| {
            let right = self.coerce(right, ty);
            self.value(ExprKind::Binary(op, left, right), ty, span)
        })
    }
}

/// `float`, or the first of `int`, `uint` and `int64_t` that holds every value that the expression can have.
fn natural_scalar(expr: Node) -> Scalar {
    if expr.ty.as_numeric().is_some_and(|numeric| numeric.scalar.is_float()) {
        Scalar::Float
    } else {
        Range::of(expr).scalar()
    }
}

/// The type in which to compute an operation on literals, or a chain of them, whose result becomes `wanted`.
fn working_scalar(expr: Node, literal: Scalar, wanted: Scalar) -> Scalar {
    if literal.is_float() {
        return if wanted == Scalar::Double { wanted } else { Scalar::Float };
    }
    let steps = Steps::of(expr);
    match steps.all.scalar() {
        Scalar::Int64 if wanted.is_integer() && wanted.size() <= 4 && !steps.needs_high_bits => Scalar::Uint,
        exact => exact,
    }
}
