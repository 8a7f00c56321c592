//! Operators whose precedence surprises, and parentheses that suggest a mistake.

use hilsa_base::{Span, Warning};
use hilsa_syntax::ast::{self, BinaryOperator::*, ExpressionKind};

use super::Lints;
use super::{last_operation, unparenthesized};
use crate::check::Node;
use crate::tree::{Category, Conversion, ExprKind};
use crate::types::TypeId;

pub(super) fn is_comparison(operator: ast::BinaryOperator) -> bool {
    matches!(operator, Less | LessEqual | Greater | GreaterEqual | Equal | NotEqual)
}

/// Whether [`Lints::precedence`] can have anything to say about an operator.
pub fn has_surprising_precedence(operator: ast::BinaryOperator) -> bool {
    matches!(operator, BitAnd | BitOr | BitXor | LogicalOr | ShiftLeft | ShiftRight)
}

/// The operands of a binary operation, as they were before it converted them.
fn operands(expr: Node) -> Option<[Node; 2]> {
    let (ExprKind::Binary(_, left, right) | ExprKind::ShortCircuit(_, left, right)) = expr.kind else { return None };
    Some([left, right].map(|operand| match operand.kind {
        ExprKind::Convert(Conversion::Elements, inner) => inner,
        _ => operand,
    }))
}

impl<'a> Lints<'_, 'a> {
    /// Looks at the last of `steps`, which joins `left` and `right`. `earlier` is the left operand of the step before.
    #[inline(never)]
    pub fn precedence(self, steps: &[ast::Operation<'a>], [earlier, left, right]: [Node<'a>; 3]) {
        let Some((step, before)) = steps.split_last() else { return };
        let inner = [before.last(), last_operation(step.operand)].map(|inner| inner.map(|inner| inner.operator));
        let is_bitwise = |operator| matches!(operator, BitAnd | BitOr | BitXor) || is_comparison(operator);
        for (side, operator) in inner.into_iter().enumerate().filter_map(|(side, inner)| Some((side, inner?))) {
            let name = match (step.operator, operator) {
                (BitOr, BitAnd) => Warning::BitwiseOpParentheses,
                (BitAnd | BitOr | BitXor, _) if is_comparison(operator) && !inner[1 - side].is_some_and(is_bitwise) => {
                    Warning::Parentheses
                }
                (LogicalOr, LogicalAnd) => {
                    // With `true` or `false` at an end, both groupings give the same.
                    let last = operands(right).map_or(right, |[_, last]| last);
                    let (outside, far_end) = [(right, earlier), (left, last)][side];
                    if outside.as_bool() == Some(false) || far_end.as_bool() == Some(true) {
                        continue;
                    }
                    Warning::LogicalOpParentheses
                }
                (ShiftLeft, _) if left.ty.as_scalar().is_none() => continue,
                (ShiftLeft | ShiftRight, Add | Subtract) => Warning::ShiftOpParentheses,
                _ => continue,
            };
            self.warn_of_precedence(name, step.operator_span, operator.spelling(), step.operator.spelling());
        }
    }

    /// `a + is_odd ? b : c`.
    pub fn conditional(self, written: &ast::Expression<'a>, condition: Node<'a>) {
        if let Some(step) = last_operation(written)
            && matches!(step.operator, Add | Subtract | Multiply | Divide | Remainder | ShiftLeft | ShiftRight)
            && operands(condition).is_some_and(|[_, right]| right.ty == TypeId::BOOL)
            && !matches!(
                unparenthesized(step.operand).kind,
                ExpressionKind::Cast { .. } | ExpressionKind::Construct { .. }
            )
        {
            self.warn_of_precedence(Warning::Parentheses, step.operator_span, step.operator.spelling(), "?:");
        }
    }

    fn warn_of_precedence(self, name: Warning, span: Span, first: &str, second: &str) {
        self.report.warn(
            name,
            span,
            format!("'{first}' is applied before '{second}'; add parentheses to show what is meant"),
        );
    }

    /// The condition of a statement. A second pair of parentheses is how one says that an assignment is meant.
    pub fn condition(self, written: &ast::Expression<'a>, condition: Node<'a>) {
        match written.kind {
            ExpressionKind::Assign(&ast::Assignment { operator: None | Some(BitOr), operator_span, .. }) => {
                let message = "this condition assigns; compare instead, or put the assignment in parentheses";
                self.report.warn(Warning::Parentheses, operator_span, message);
            }
            ExpressionKind::Parenthesized(inner)
                if let ExpressionKind::Binary { first, rest: [step] } = unparenthesized(inner).kind
                    && step.operator == Equal
                    && !matches!(unparenthesized(first).kind, ExpressionKind::Cast { .. })
                    && operands(condition).is_some_and(|[left, _]| left.category == Category::Place) =>
            {
                let message = "a second pair of parentheses marks an assignment, but this is a comparison";
                self.report.warn(Warning::ParenthesesEquality, written.span, message);
            }
            _ => {}
        }
    }

    /// `(1, 2)` where a value is needed, and `float2(1, 2)` was probably meant.
    #[inline]
    pub fn comma(self, written: &ast::Expression<'a>) {
        if let Some(step) = last_operation(unparenthesized(written)).filter(|step| step.operator == Comma) {
            let message = "the comma operator keeps only its last operand; is the name of a type missing before '('?";
            self.report.warn(Warning::CommaInInit, step.operator_span, message);
        }
    }
}
