//! Which operands the built-in operators take, and the types that they compute in.

use hilsa_base::{Span, error};
use hilsa_syntax::ast::BinaryOperator;

use super::Checked;
use super::report::Reporter;
use crate::tree::BinaryOp;
use crate::types::{Numeric, Scalar, Shape, Type, TypeId, Types};

/// The comma is no operation, and gives an arbitrary one.
pub fn binary_op(operator: BinaryOperator) -> BinaryOp {
    match operator {
        BinaryOperator::Add | BinaryOperator::Comma => BinaryOp::Add,
        BinaryOperator::Subtract => BinaryOp::Subtract,
        BinaryOperator::Multiply => BinaryOp::Multiply,
        BinaryOperator::Divide => BinaryOp::Divide,
        BinaryOperator::Remainder => BinaryOp::Remainder,
        BinaryOperator::ShiftLeft => BinaryOp::ShiftLeft,
        BinaryOperator::ShiftRight => BinaryOp::ShiftRight,
        BinaryOperator::BitAnd | BinaryOperator::LogicalAnd => BinaryOp::And,
        BinaryOperator::BitOr | BinaryOperator::LogicalOr => BinaryOp::Or,
        BinaryOperator::BitXor => BinaryOp::Xor,
        BinaryOperator::Less => BinaryOp::Less,
        BinaryOperator::LessEqual => BinaryOp::LessEqual,
        BinaryOperator::Greater => BinaryOp::Greater,
        BinaryOperator::GreaterEqual => BinaryOp::GreaterEqual,
        BinaryOperator::Equal => BinaryOp::Equal,
        BinaryOperator::NotEqual => BinaryOp::NotEqual,
    }
}

pub fn is_logical(operator: BinaryOperator) -> bool {
    matches!(operator, BinaryOperator::LogicalAnd | BinaryOperator::LogicalOr)
}

pub fn is_bitwise(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)
}

pub fn bool_as_int(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::Int } else { scalar }
}

/// Whether an operation is surely valid, and is computed in the type of its left operand. Most are: that operand has
/// 32-bit elements, and the right one has the same type, or is one such element or a literal.
#[inline]
pub fn takes_left_type(operator: BinaryOperator, left: TypeId, right: TypeId) -> bool {
    let Some(Numeric { scalar, .. }) = left.as_numeric() else { return false };
    let (op, right_is) = (binary_op(operator), |scalar| right == TypeId::scalar(scalar));
    let fits = right == left || right_is(scalar) || right_is(Scalar::LiteralInt);
    match scalar {
        _ if op.is_shift() || is_logical(operator) => false,
        Scalar::Float | Scalar::Half => !is_bitwise(op) && (fits || right_is(Scalar::LiteralFloat)),
        Scalar::Int | Scalar::Uint => fits,
        _ => false,
    }
}

#[derive(Clone, Copy)]
pub struct OperandRules<'u, 'a> {
    types: &'u Types<'a>,
    report: Reporter<'u, 'a>,
}

impl<'u, 'a> OperandRules<'u, 'a> {
    pub fn new(types: &'u Types<'a>, report: Reporter<'u, 'a>) -> Self {
        OperandRules { types, report }
    }

    /// The arithmetic type of an operand, which must be a scalar, vector, matrix or enum.
    #[inline(always)]
    pub fn numeric(self, ty: TypeId, spelling: &str, span: Span) -> Checked<Numeric> {
        match ty.as_numeric() {
            Some(numeric) => Ok(numeric),
            None => self.enum_operand(ty, spelling, span),
        }
    }

    /// A scoped enum can only be tested for equality.
    #[cold]
    fn enum_operand(self, ty: TypeId, spelling: &str, span: Span) -> Checked<Numeric> {
        let is_refused = self.enum_is_scoped(ty) == Some(true) && !matches!(spelling, "==" | "!=");
        let numeric = self.types.arithmetic(ty).filter(|_| !is_refused);
        numeric.ok_or_else(|| self.report.error(span, error::non_numeric_operand(spelling, self.report.show(ty))))
    }

    /// `None` unless `ty` is a complete enum: within its own list, an enum's values are plain numbers.
    fn enum_is_scoped(self, ty: TypeId) -> Option<bool> {
        self.types.as_enum(ty).filter(|it| it.enumerators.is_some()).map(|it| it.is_scoped)
    }

    /// Two different enums cannot be operands together, and neither can a scoped enum and a number.
    pub fn require_mixable(self, left: TypeId, right: TypeId, span: Span) -> Checked<()> {
        match [left, right].map(|ty| self.enum_is_scoped(ty)) {
            [Some(_), Some(_)] | [Some(true), _] | [_, Some(true)] if left != right => {
                self.report.fail(span, error::mixed_enums(self.report.show(left), self.report.show(right)))
            }
            _ => Ok(()),
        }
    }

    /// The element type that a binary operator computes in.
    #[inline]
    pub fn computation(self, operator: BinaryOperator, left: Numeric, right: Numeric, at: Span) -> Checked<Scalar> {
        let (op, report) = (binary_op(operator), self.report);
        if is_logical(operator) {
            return Ok(Scalar::Bool);
        }
        if (is_bitwise(op) || op.is_shift())
            && let Some(float) = [left, right].into_iter().find(|operand| operand.scalar.is_float())
        {
            return report.fail(at, error::non_integer_operand(operator.spelling(), report.show(float.into())));
        }
        let scalar = match (left.scalar, right.scalar) {
            (Scalar::LiteralInt, Scalar::LiteralInt | Scalar::Uint) if op.is_shift() => right.scalar,
            (shifted, _) if op.is_shift() => bool_as_int(shifted).concrete(),
            (Scalar::Bool, Scalar::Bool) if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) => Scalar::Bool,
            (left, right) => bool_as_int(left.combine(right)),
        };
        match (op, scalar) {
            (BinaryOp::Divide | BinaryOp::Remainder, Scalar::Min12Int | Scalar::Min16Int) => {
                report.fail(at, error::min_precision_division())
            }
            (BinaryOp::Remainder, Scalar::Double) => report.fail(at, error::double_remainder()),
            _ => Ok(scalar),
        }
    }

    /// The type of `?:` with a condition of this shape and arms of these types.
    pub fn conditional(self, condition: Shape, first: TypeId, second: TypeId, span: Span) -> Checked<TypeId> {
        self.require_mixable(first, second, span)?;
        let (is_one_choice, report) = (condition.components() == 1, self.report);
        let combined = match (self.types.arithmetic(first), self.types.arithmetic(second)) {
            _ if first == second
                && is_one_choice
                && !matches!(self.types.get(first), Type::Numeric(_) | Type::String) =>
            {
                Some(first)
            }
            (Some(first), Some(second)) => first.shape.combine(second.shape).and_then(|arms| {
                let shape = if arms.components() == 1 { condition } else { arms };
                let fits = is_one_choice || shape.dimensions() == condition.dimensions();
                let shape = if let (1, columns) = shape.dimensions() { Shape::with_length(columns) } else { shape };
                fits.then(|| TypeId::numeric(first.scalar.combine(second.scalar), shape))
            }),
            _ => None,
        };
        let mismatch = || error::mismatched_conditional_arms(report.show(first), report.show(second));
        combined.ok_or_else(|| report.error(span, mismatch()))
    }
}
