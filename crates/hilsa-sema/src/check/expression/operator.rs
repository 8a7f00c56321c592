//! Unary, binary, assignment and conditional operators.

use hilsa_base::{Reported, Span, error};
use hilsa_syntax::ast::{self, BinaryOperator, ExpressionKind, Operator, UnaryOperator};

use super::ExprChecker;
use crate::check::conversion::Context;
use crate::check::limits::EXPRESSION_DEPTH;
use crate::check::lint::{IGNORED_IN_COMPARISONS, has_surprising_precedence, overflows};
use crate::check::operands::{binary_op, bool_as_int, is_bitwise, is_logical, takes_left_type};
use crate::check::{Checked, Node};
use crate::tree::{BinaryOp, Category, Constant, ExprKind, UnaryOp};
use crate::types::{Numeric, Scalar, Shape, TypeId};

/// Whether this step makes lowering recurse. It walks a chain with a loop only through plain arithmetic.
fn deepens_chain(left: Node, operator: BinaryOperator) -> bool {
    let is_opaque = matches!(left.kind, ExprKind::Call(_) | ExprKind::Convert(..));
    operator != BinaryOperator::Comma && (is_opaque || binary_op(operator).is_comparison())
}

impl<'a> ExprChecker<'_, 'a> {
    #[inline(never)]
    pub(super) fn unary(
        &mut self,
        operator: UnaryOperator,
        operand: &ast::Expression<'a>,
        span: Span,
    ) -> Checked<Node<'a>> {
        use UnaryOperator::*;
        let operand = self.check(operand)?;
        let is_postfix = matches!(operator, PostIncrement | PostDecrement);
        if !operand.ty.is_numeric() {
            // As in C++, an overloaded postfix operator takes a dummy `int`.
            let dummy = is_postfix.then(|| self.unit.build().integer(0, TypeId::INT, span));
            if let Some(call) = self.overloaded_operator(Operator::Unary(operator), operand, dummy.as_slice(), span) {
                return call;
            }
        }
        let Numeric { scalar, shape } = self.unit.operands().numeric(operand.ty, operator.spelling(), span)?;
        let (op, scalar) = match operator {
            Plus => return Ok(self.unit.build().with_scalar(operand, bool_as_int(scalar))),
            Negate => (UnaryOp::Negate, bool_as_int(scalar)),
            Not => (UnaryOp::Not, Scalar::Bool),
            Complement if scalar.is_float() => {
                return self.unit.fail(span, error::non_integer_operand("~", self.unit.show(operand.ty)));
            }
            Complement => (UnaryOp::Complement, bool_as_int(scalar)),
            PreIncrement | PostIncrement => return self.increment(BinaryOp::Add, operand, is_postfix, span),
            PreDecrement | PostDecrement => return self.increment(BinaryOp::Subtract, operand, is_postfix, span),
        };
        if op == UnaryOp::Not && shape == Shape::Scalar {
            self.unit.lints(self.body).changed_constant(operand, scalar);
        }
        let (build, ty) = (self.unit.build(), Numeric { scalar, shape });
        let result_type = if op != UnaryOp::Not && !operand.ty.is_numeric() { operand.ty } else { ty.into() };
        let operand = build.coerce(operand, ty.into());
        let folded = build.fold_unary(op, operand, ty, span);
        let computed = folded.unwrap_or_else(|| build.value(ExprKind::Unary(op, operand), ty.into(), span));
        Ok(build.coerce(computed, result_type))
    }

    /// `++` and `--`.
    fn increment(&mut self, op: BinaryOp, place: Node<'a>, gives_old_value: bool, span: Span) -> Checked<Node<'a>> {
        let (place, build) = (self.assigned_place(place, span)?, self.unit.build());
        if place.ty.as_numeric().is_none_or(|numeric| numeric.scalar == Scalar::Bool) {
            return self.unit.fail(span, error::invalid_increment(self.unit.show(place.ty)));
        }
        let operand = build.coerce(build.integer(1, TypeId::INT, span), place.ty);
        Ok(build.value(ExprKind::Update { op, place, operand, gives_old_value }, place.ty, span))
    }

    #[inline(never)]
    pub(super) fn binary_chain(
        &mut self,
        first: &ast::Expression<'a>,
        rest: &[ast::Operation<'a>],
    ) -> Checked<Node<'a>> {
        let mut diagnosed = self.unit.log.diagnostic_count();
        let mut left = self.check(first);
        let mut earlier = left;
        let (mut effects, mut depth) = (Vec::new(), 0);
        for (index, step) in rest.iter().enumerate() {
            depth += u32::from(left.is_ok_and(|left| deepens_chain(left, step.operator)));
            if depth > EXPRESSION_DEPTH / 2 {
                return Err(self.too_deep(step.operator_span));
            }
            let deciding = step.operator == BinaryOperator::LogicalOr;
            let is_skipped = is_logical(step.operator) && left.is_ok_and(|left| left.as_bool() == Some(deciding));
            let right = self.unreachable_if(is_skipped, |checker| checker.check(step.operand));
            if has_surprising_precedence(step.operator)
                && let (Ok(earlier), Ok(left), Ok(right)) = (earlier, left, right)
            {
                self.unit.lints(self.body).precedence(&rest[..=index], [earlier, left, right]);
            }
            earlier = left;
            left = match (left, right) {
                (Ok(left), Ok(right)) if step.operator == BinaryOperator::Comma => {
                    effects.extend(Some(self.unit.build().discarded(left)).filter(|effect| !effect.is_constant()));
                    Ok(right)
                }
                (Ok(left), Ok(right)) => self.binary(step.operator, left, right, step.operator_span),
                _ => Err(Reported),
            };
            if binary_op(step.operator).is_comparison() && diagnosed < self.unit.log.diagnostic_count() {
                self.unit.log.withdraw_warnings(diagnosed, &IGNORED_IN_COMPARISONS);
                diagnosed = self.unit.log.diagnostic_count();
            }
        }
        let last = left?;
        if effects.is_empty() {
            return Ok(last);
        }
        effects.push(last);
        Ok(self.unit.build().value(ExprKind::Sequence(self.unit.slice(&effects)), last.ty, first.span.to(last.span)))
    }

    /// Runs `check` on an operand that a constant condition may keep from ever running.
    fn unreachable_if<T>(&mut self, is_skipped: bool, check: impl FnOnce(&mut Self) -> T) -> T {
        let was_unreachable = self.body.flow.is_unreachable;
        self.body.flow.is_unreachable |= is_skipped;
        let result = check(self);
        self.body.flow.is_unreachable = was_unreachable;
        result
    }

    #[inline]
    fn binary(&mut self, operator: BinaryOperator, left: Node<'a>, right: Node<'a>, at: Span) -> Checked<Node<'a>> {
        if left.is_constant() || !takes_left_type(operator, left.ty, right.ty) {
            return self.any_binary(operator, left, right, at);
        }
        let (op, span) = (binary_op(operator), left.span.to(right.span));
        let kind = ExprKind::Binary(op, left, self.convert(right, left.ty)?);
        Ok(self.unit.build().value(kind, op.result_type(left.ty), span))
    }

    #[inline(never)]
    fn any_binary(&mut self, operator: BinaryOperator, left: Node<'a>, right: Node<'a>, at: Span) -> Checked<Node<'a>> {
        if !left.ty.is_numeric()
            && let Some(call) = self.overloaded_operator(Operator::Binary(operator), left, &[right], at)
        {
            return call;
        }
        let (op, span, unit) = (binary_op(operator), left.span.to(right.span), &*self.unit);
        let left_type = unit.operands().numeric(left.ty, operator.spelling(), at)?;
        let right_type = unit.operands().numeric(right.ty, operator.spelling(), at)?;
        if is_logical(operator) && unit.settings.is_2021() {
            return self.short_circuit(operator, left, right, at);
        }
        let has_enum = !(left.ty.is_numeric() && right.ty.is_numeric() || is_logical(operator));
        if has_enum {
            unit.operands().require_mixable(left.ty, right.ty, at)?;
        }
        let scalar = unit.operands().computation(operator, left_type, right_type, at)?;
        let Some(shape) = left_type.shape.combine(right_type.shape) else {
            return unit.fail(at, error::mismatched_shapes(unit.show(left.ty), unit.show(right.ty)));
        };
        if op.is_shift() && left.ty.is_literal() && !right.ty.is_literal() {
            unit.lints(self.body).literal_shift(at, scalar);
        }
        let ty = TypeId::numeric(scalar, shape);
        let computed_type = op.result_type(ty);
        let result_type = if has_enum && left.ty == right.ty && !op.is_comparison() { left.ty } else { computed_type };
        let right = if op.is_shift() { unit.build().with_scalar(right, scalar) } else { right };
        let operands = [self.convert_operand(left, ty)?, self.convert_operand(right, ty)?];
        let build = self.unit.build();
        let folded = build.fold_binary(op, operands, scalar, computed_type, span);
        if folded.is_some_and(|result| overflows(op, operands, result.ty)) {
            self.body.flow.overflow = Some(at);
        }
        let computed = folded.unwrap_or_else(|| {
            let [left, right] = build.concrete_operands(op, operands);
            build.value(ExprKind::Binary(op, left, right), computed_type, span)
        });
        Ok(build.coerce(computed, result_type))
    }

    /// An operator converts even a scoped enum to its underlying type.
    #[inline]
    fn convert_operand(&mut self, operand: Node<'a>, ty: TypeId) -> Checked<Node<'a>> {
        if operand.ty.is_numeric() { self.convert(operand, ty) } else { Ok(self.unit.build().coerce(operand, ty)) }
    }

    fn short_circuit(&self, operator: BinaryOperator, left: Node<'a>, right: Node<'a>, at: Span) -> Checked<Node<'a>> {
        let (op, build) = (binary_op(operator), self.unit.build());
        if [left, right].iter().any(|operand| operand.ty.is_numeric() && operand.ty.as_scalar().is_none()) {
            let function = if op == BinaryOp::And { "and" } else { "or" };
            return self.unit.fail(at, error::vector_logical_operator(operator.spelling(), function));
        }
        let [left, right] = [left, right].map(|operand| {
            self.unit.lints(self.body).changed_constant(operand, Scalar::Bool);
            build.coerce(operand, TypeId::BOOL)
        });
        Ok(match left.as_bool() {
            Some(value) if value == (op == BinaryOp::Or) => left,
            Some(_) if right.category == Category::Value => right,
            _ => build.value(ExprKind::ShortCircuit(op, left, right), TypeId::BOOL, left.span.to(right.span)),
        })
    }

    fn assigned_place(&mut self, target: Node<'a>, span: Span) -> Checked<Node<'a>> {
        self.body.flow.writes += 1;
        let error = || match (target.kind, target.category) {
            (ExprKind::Constant(_), _) => error::assignment_to_constant(),
            (ExprKind::Swizzle { base, .. }, _) if base.category == Category::Place => {
                error::assignment_to_repeated_swizzle()
            }
            (_, Category::ReadOnlyPlace) => error::assignment_to_read_only(),
            _ => error::assignment_to_value(),
        };
        self.unit.build().as_writable(target).ok_or_else(|| self.unit.error(span, error()))
    }

    #[inline(never)]
    pub(super) fn assignment(&mut self, written: &ast::Assignment<'a>) -> Checked<Node<'a>> {
        let (target, value) = (self.check(written.target), self.check(written.value));
        let (target, value, at) = (target?, value?, written.operator_span);
        // A cast to the same type leaves a place, but DXC refuses to assign through one of a scalar.
        let is_cast = matches!(written.target.kind, ExpressionKind::Cast { .. });
        if is_cast && target.category == Category::Place && target.ty.as_scalar().is_some() {
            return self.unit.fail(at, error::assignment_to_cast());
        }
        let (place, unit) = (self.assigned_place(target, at)?, &*self.unit);
        let span = place.span.to(value.span);
        let Some(operator) = written.operator else {
            if value.ty != place.ty && unit.conversions().route(value.ty, place.ty, Context::Implicit).is_none() {
                return Err(self.no_conversion(value.ty, place.ty, at));
            }
            if value.is_constant() {
                unit.lints(self.body).assigned_constant(value, place.ty, unit.build().bits_of(place));
            }
            let value = self.convert_to_declared(value, self.body.declared_type(place, &unit.program))?;
            return Ok(self.unit.build().value(ExprKind::Assign { place, value }, place.ty, span));
        };
        let op = binary_op(operator);
        let held = unit.operands().numeric(place.ty, operator.spelling(), at)?;
        let given = unit.operands().numeric(value.ty, operator.spelling(), at)?;
        let scalar = unit.operands().computation(operator, held, given, at)?;
        if !place.ty.is_numeric() && value.ty != place.ty {
            return Err(self.no_conversion(value.ty, place.ty, at));
        } else if held.scalar == Scalar::Bool && !is_bitwise(op) {
            return unit.fail(at, error::compound_assignment_to_bool(operator.spelling()));
        }
        let value = if op.is_shift() { unit.build().with_scalar(value, scalar) } else { value };
        let operand = self.convert_operand(value, TypeId::numeric(scalar, held.shape))?;
        if held.scalar != scalar {
            self.unit.lints(self.body).narrowing(operand, Numeric { scalar, ..held }, held);
        }
        Ok(self.unit.build().value(ExprKind::Update { op, place, operand, gives_old_value: false }, place.ty, span))
    }

    #[inline(never)]
    pub(super) fn conditional(
        &mut self,
        [written, first, second]: &[&'a ast::Expression<'a>; 3],
        span: Span,
    ) -> Checked<Node<'a>> {
        let condition = self.check(written).inspect(|it| self.unit.lints(self.body).conditional(written, it));
        let (known, is_2021) = (condition.ok().and_then(|it| it.as_bool()), self.unit.settings.is_2021());
        let first = self.unreachable_if(known == Some(false), |checker| checker.check(first));
        let second = self.unreachable_if(known == Some(true), |checker| checker.check(second));
        let (condition, first, second) = (condition?, first?, second?);
        let given = self.unit.operands().numeric(condition.ty, "?:", span)?.shape;
        if is_2021 && given != Shape::Scalar {
            return self.unit.fail(span, error::vector_conditional_operator());
        }
        let ty = self.unit.operands().conditional(given, first.ty, second.ty, span)?;
        let shape = ty.as_numeric().filter(|_| given.components() > 1).map_or(Shape::Scalar, |numeric| numeric.shape);
        let condition = self.unit.build().coerce(condition, TypeId::numeric(Scalar::Bool, shape));
        let first = self.unreachable_if(known == Some(false), |checker| checker.convert(first, ty))?;
        let second = self.unreachable_if(known == Some(true), |checker| checker.convert(second, ty))?;
        let operands = self.unit.arena.alloc([condition, first, second]);
        let kind = match operands.map(|operand| operand.kind) {
            [ExprKind::Constant(conditions), ExprKind::Constant(first), ExprKind::Constant(second)] => {
                let arm = |index| if conditions[index % conditions.len()] == Constant::Int(0) { second } else { first };
                ExprKind::Constant(self.unit.arena.alloc_slice_fill_with(first.len(), |index| arm(index)[index]))
            }
            [_, chosen @ ExprKind::Constant(_), _] if known == Some(true) && is_2021 => chosen,
            [_, _, chosen @ ExprKind::Constant(_)] if known == Some(false) && is_2021 => chosen,
            _ if is_2021 || !ty.is_numeric() => ExprKind::Conditional(operands),
            _ => ExprKind::Select(operands),
        };
        Ok(self.unit.build().value(kind, ty, span))
    }
}
