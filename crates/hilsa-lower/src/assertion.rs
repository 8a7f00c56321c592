//! `assert`, which keeps the values that its condition compares so that a failure can show them.

use hilsa_ir::{Op, Type, Value, Values};
use hilsa_sema::tree::{Argument, BinaryOp, BuiltinCall, Expr, ExprKind, UnaryOp};
use smallvec::SmallVec;

use crate::function::Lowerer;

impl Lowerer<'_, '_> {
    /// Each operand of `&&` is asserted by itself, so that the report points at the one that is false.
    pub fn assert(&mut self, arguments: &[Argument]) {
        let (mut condition, given) = (arguments[0].expr(), &arguments[1..]);
        let given: Values = given.iter().map(|argument| self.value(argument.expr())).collect();
        let mut later = SmallVec::<[&Expr; 4]>::new();
        while let ExprKind::ShortCircuit(BinaryOp::And, left, right) = condition.kind {
            later.push(right);
            condition = left;
        }
        let statement = self.builder.span;
        for part in [condition].into_iter().chain(later.into_iter().rev()) {
            let mut operands = Values::new();
            let truth = self.value_noting_operands(part, &mut operands);
            operands.insert(0, truth);
            operands.extend_from_slice(&given);
            self.builder.span = part.span;
            self.builder.emit(Op::Assert, Type::VOID, &operands);
        }
        self.builder.span = statement;
    }

    /// Notes the two sides of a comparison or the numbers that a call is given, through `!`, `all` and `any`.
    fn value_noting_operands(&mut self, expr: &Expr, noted: &mut Values) -> Value {
        match expr.kind {
            ExprKind::Binary(op, left, right) if op.is_comparison() => {
                let [left, right] = [left, right].map(|side| self.value(side));
                noted.extend([left, right]);
                self.binary(op, left, right)
            }
            ExprKind::Convert(conversion, operand) if operand.ty.as_numeric().is_some() => {
                let value = self.value_noting_operands(operand, noted);
                self.convert(conversion, value, operand.ty, expr.ty)
            }
            ExprKind::Unary(UnaryOp::Not, operand) => {
                let value = self.value_noting_operands(operand, noted);
                self.builder.not(value)
            }
            ExprKind::Builtin(&BuiltinCall { ref callee, arguments: &[Argument::In(operand)], .. })
                if matches!(callee.builtin.name, "all" | "any") =>
            {
                let (value, ty) = (self.value_noting_operands(operand, noted), self.ty(expr.ty));
                self.emitter().call(callee, ty, &[value])
            }
            _ => {
                let value = self.value(expr);
                if let (ExprKind::Call(_), Some((Op::Call(_), arguments))) = (expr.kind, self.builder.definition(value))
                {
                    noted.extend(arguments.iter().copied().filter(|&argument| self.builder.ty(argument).is_numeric()));
                }
                value
            }
        }
    }
}
