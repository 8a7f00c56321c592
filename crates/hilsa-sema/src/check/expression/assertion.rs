//! The values that an `assert` compares, where folding has left nothing of the comparison for lowering to show.

use hilsa_syntax::ast::{self, BinaryOperator, ExpressionKind};

use super::ExprChecker;
use crate::check::Node;
use crate::check::lint::unparenthesized;
use crate::check::operands::binary_op;
use crate::tree::{BuiltinCall, ExprKind};

/// Each step checks a part of the condition again.
const MOST_STEPS: usize = 32;

impl<'a> ExprChecker<'_, 'a> {
    /// The two sides, if the only argument is a false comparison of constants, or `all` or `any` of one. In `a && b`, that
    /// is the first operand that is false.
    #[cold]
    pub(super) fn folded_sides(
        &mut self,
        written: &[&'a ast::Expression<'a>],
        values: &[Node<'a>],
    ) -> Option<[Node<'a>; 2]> {
        let (&[mut condition], &[value]) = (written, values) else { return None };
        let comparison = match value.kind {
            ExprKind::Builtin(&BuiltinCall { arguments: [only], .. }) => only.expr(),
            _ => value,
        };
        if !comparison.is_constant() || value.as_bool() == Some(true) {
            return None;
        }
        for _ in 0..MOST_STEPS {
            condition = match unparenthesized(condition).kind {
                ExpressionKind::Call { arguments: &[only], .. } => only,
                ExpressionKind::Binary { first, rest: [earlier @ .., last] } => {
                    let left = match earlier {
                        [] => first,
                        rest => self
                            .unit
                            .arena
                            .alloc(ast::Expression { kind: ExpressionKind::Binary { first, rest }, span: first.span }),
                    };
                    let left_value = self.check_unevaluated(left).ok()?;
                    match last.operator {
                        BinaryOperator::LogicalAnd if left_value.as_bool() == Some(false) => left,
                        BinaryOperator::LogicalAnd => last.operand,
                        operator if binary_op(operator).is_comparison() => {
                            return Some([left_value, self.check_unevaluated(last.operand).ok()?]);
                        }
                        _ => return None,
                    }
                }
                _ => return None,
            };
        }
        None
    }
}
