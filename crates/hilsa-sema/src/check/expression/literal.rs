//! Giving literals a type.
//!
//! A number with no suffix has a type of its own, and so has what is computed from such numbers alone, as in
//! `flag ? 1 : 2`. The first use that asks for a real type settles the whole computation.

use crate::check::{Checker, Node};
use crate::tree::{BinaryOp, Constant, Conversion, ExprKind};
use crate::types::{Numeric, Scalar, TypeId};

impl<'a> Checker<'a, '_> {
    /// Settles a literal expression on the type that it takes when nothing asks for one.
    pub(in crate::check) fn concrete(&mut self, expr: Node<'a>) -> Node<'a> {
        if expr.ty.is_literal() { self.settled(expr, natural_scalar(expr)) } else { expr }
    }

    /// Rebuilds a literal expression for a use that asks for `wanted`. The result may still need converting.
    pub(super) fn settled(&mut self, expr: Node<'a>, wanted: Scalar) -> Node<'a> {
        let Some(Numeric { scalar, shape }) = expr.ty.as_numeric() else { return expr };
        if !scalar.is_literal() || wanted.is_literal() {
            return expr;
        }
        let only_chooses = !matches!(expr.kind, ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Convert(..));
        let keeps_meaning = match (scalar, expr.kind) {
            (Scalar::LiteralFloat, _) => wanted.is_float(),
            (_, ExprKind::Binary(BinaryOp::Divide | BinaryOp::Remainder | BinaryOp::ShiftRight, ..)) => false,
            _ => wanted.is_integer(),
        };
        let working = if only_chooses || keeps_meaning { wanted } else { natural_scalar(expr) };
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

/// `float`, or the first of `int`, `uint` and `int64_t` that holds every number in the expression.
pub(super) fn natural_scalar(expr: Node) -> Scalar {
    if expr.ty.as_numeric().is_some_and(|numeric| numeric.scalar.is_float()) {
        return Scalar::Float;
    }
    let (mut least, mut most) = (0, 0);
    let mut unvisited: smallvec::SmallVec<[Node; 8]> = smallvec::smallvec![expr];
    while let Some(expr) = unvisited.pop() {
        match expr.kind {
            ExprKind::Constant(leaves) => {
                for value in leaves.iter().copied().filter_map(Constant::as_int) {
                    (least, most) = (value.min(least), value.max(most));
                }
            }
            ExprKind::Binary(_, first, second)
            | ExprKind::Conditional(&[_, first, second])
            | ExprKind::Select(&[_, first, second]) => unvisited.extend([first, second]),
            ExprKind::Unary(_, operand)
            | ExprKind::Convert(_, operand)
            | ExprKind::Swizzle { base: operand, .. }
            | ExprKind::Index { base: operand, .. }
            | ExprKind::Sequence(&[.., operand]) => unvisited.push(operand),
            _ => {}
        }
    }
    match (i32::try_from(least).and(i32::try_from(most)), u32::try_from(least).and(u32::try_from(most))) {
        (Ok(_), _) => Scalar::Int,
        (_, Ok(_)) => Scalar::Uint,
        _ => Scalar::Int64,
    }
}
