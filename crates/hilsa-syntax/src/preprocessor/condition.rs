//! Evaluates the [expression of `#if` and `#elif`](https://timsong-cpp.github.io/cppwp/n3337/cpp.cond), in 64-bit integers.

use hilsa_base::{Error, Reported, Span, error, sym};

use super::Preprocessor;
use crate::ast::{BinaryOperator, IntegerSuffix};
use crate::limits;
use crate::literal::{self, Number};
use crate::token::{Kind, Token};

#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    unsigned: bool,
}

impl From<bool> for Value {
    fn from(holds: bool) -> Value {
        Value { bits: holds.into(), unsigned: false }
    }
}

impl Preprocessor<'_> {
    /// Reads the rest of the line. A faulty condition is false.
    pub(super) fn condition(&mut self) -> bool {
        let tokens = self.line_tokens();
        let end = self.lexer.address();
        self.push_with_end(&tokens, Span::new(end, end));
        self.return_buffer(tokens);
        let token = self.next_expanded();
        let mut evaluator = Evaluator { preprocessor: self, token, depth: 0, is_live: true };
        let value = evaluator.expression().and_then(|value| evaluator.require(Kind::End).map(|()| value));
        while evaluator.token.kind != Kind::End {
            evaluator.token = evaluator.preprocessor.next_unexpanded();
        }
        value.is_ok_and(|value| value.bits != 0)
    }
}

struct Evaluator<'p, 'c> {
    preprocessor: &'p mut Preprocessor<'c>,
    token: Token,
    depth: u32,
    /// False in an operand whose value cannot matter, where division by zero is no error.
    is_live: bool,
}

impl Evaluator<'_, '_> {
    fn advance(&mut self) {
        self.token = self.preprocessor.next_expanded();
    }

    fn advance_unexpanded(&mut self) {
        self.token = self.preprocessor.next_unexpanded();
    }

    fn error<T>(&mut self, error: Error) -> Result<T, Reported> {
        Err(self.preprocessor.error(self.token.span, error))
    }

    fn require(&mut self, kind: Kind) -> Result<(), Reported> {
        match kind.punctuation() {
            _ if self.token.kind == kind => Ok(()),
            Some(spelling) => self.error(error::expected_in_condition(spelling)),
            None => self.error(error::expected_operator_in_condition()),
        }
    }

    /// Evaluates a part that is nested one level deeper, and that matters only if `is_live`.
    fn nested(
        &mut self,
        is_live: bool,
        part: impl FnOnce(&mut Self) -> Result<Value, Reported>,
    ) -> Result<Value, Reported> {
        if self.depth == limits::NESTING_DEPTH {
            return self.error(error::condition_too_deep(limits::NESTING_DEPTH));
        }
        self.preprocessor.context.diagnostics.stack.check(self.token.span)?;
        let outer = (self.depth, self.is_live);
        self.depth += 1;
        self.is_live &= is_live;
        self.advance();
        let value = part(self);
        (self.depth, self.is_live) = outer;
        value
    }

    fn expression(&mut self) -> Result<Value, Reported> {
        let condition = self.binary(1)?;
        if self.token.kind != Kind::Question {
            return Ok(condition);
        }
        let if_true = self.nested(condition.bits != 0, Self::expression)?;
        self.require(Kind::Colon)?;
        let if_false = self.nested(condition.bits == 0, Self::expression)?;
        let bits = if condition.bits != 0 { if_true.bits } else { if_false.bits };
        Ok(Value { bits, unsigned: if_true.unsigned || if_false.unsigned })
    }

    fn binary(&mut self, lowest: u8) -> Result<Value, Reported> {
        let mut left = self.unary()?;
        while let Some((operator, precedence)) = self.token.kind.binary_operator()
            && precedence >= lowest
        {
            let span = self.token.span;
            let matters = match operator {
                BinaryOperator::LogicalAnd => left.bits != 0,
                BinaryOperator::LogicalOr => left.bits == 0,
                _ => true,
            };
            let right = self.nested(matters, |this| this.binary(precedence + 1))?;
            left = match apply(operator, left, right) {
                Some(value) => value,
                None if self.is_live => return Err(self.preprocessor.error(span, error::condition_divides_by_zero())),
                None => left,
            };
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Value, Reported> {
        let spelling = self.token.spelling(self.preprocessor.context.names);
        let value = match self.token.kind {
            Kind::Plus => return self.nested(true, Self::unary),
            Kind::Minus => return self.nested(true, Self::unary).map(|v| Value { bits: v.bits.wrapping_neg(), ..v }),
            Kind::Tilde => return self.nested(true, Self::unary).map(|value| Value { bits: !value.bits, ..value }),
            Kind::Bang => return self.nested(true, Self::unary).map(|value| (value.bits == 0).into()),
            Kind::OpenParen => {
                let value = self.nested(true, Self::expression)?;
                self.require(Kind::CloseParen)?;
                value
            }
            Kind::Number => match literal::number(spelling) {
                Ok(Number::Integer(value, suffix)) => {
                    let is_signed =
                        matches!(suffix, IntegerSuffix::None | IntegerSuffix::Long | IntegerSuffix::LongLong);
                    Value { bits: value as i64, unsigned: !is_signed || i64::try_from(value).is_err() }
                }
                Ok(Number::Float(..)) => return self.error(error::float_in_condition()),
                Err(error) => return self.error(error),
            },
            Kind::Character => {
                let code = literal::character(spelling).or_else(|error| self.error(error))?;
                Value { bits: code as i64, unsigned: false }
            }
            Kind::Name | Kind::Keyword => self.word()?.into(),
            _ => return self.error(error::expected_value_in_condition()),
        };
        self.advance();
        Ok(value)
    }

    /// Evaluates a name that no macro has replaced, and stops at the last token that it takes.
    fn word(&mut self) -> Result<bool, Reported> {
        match self.token.symbol {
            sym::DEFINED => self.defined(),
            sym::HAS_INCLUDE => {
                let operand = self.operand()?;
                self.preprocessor.has_include(&operand, self.token.span)
            }
            sym::TRUE => Ok(true),
            sym::FALSE => Ok(false),
            _ => {
                self.preprocessor.sight_macro(self.token, super::MacroRole::Tested, None);
                Ok(false)
            }
        }
    }

    fn defined(&mut self) -> Result<bool, Reported> {
        self.advance_unexpanded();
        let is_parenthesized = self.token.kind == Kind::OpenParen;
        if is_parenthesized {
            self.advance_unexpanded();
        }
        if !self.token.is_word() {
            return self.error(error::defined_without_name());
        }
        let is_defined = self.preprocessor.test_macro(self.token);
        if is_parenthesized {
            self.advance_unexpanded();
            self.require(Kind::CloseParen)?;
        }
        Ok(is_defined)
    }

    /// The tokens between the parentheses that follow.
    fn operand(&mut self) -> Result<Vec<Token>, Reported> {
        self.advance();
        self.require(Kind::OpenParen)?;
        let mut tokens = Vec::new();
        loop {
            self.advance();
            if matches!(self.token.kind, Kind::CloseParen | Kind::End) {
                return self.require(Kind::CloseParen).map(|()| tokens);
            }
            tokens.push(self.token);
        }
    }
}

/// `None` for a division by zero.
fn apply(operator: BinaryOperator, left: Value, right: Value) -> Option<Value> {
    let unsigned = left.unsigned || right.unsigned;
    let widen = |value: Value, unsigned| if unsigned { i128::from(value.bits as u64) } else { i128::from(value.bits) };
    let (a, b) = (widen(left, unsigned), widen(right, unsigned));
    let shift = (right.bits as u64).min(64);
    let result = match operator {
        BinaryOperator::Add => a + b,
        BinaryOperator::Subtract => a - b,
        BinaryOperator::Multiply => a.wrapping_mul(b),
        BinaryOperator::Divide => a.checked_div(b)?,
        BinaryOperator::Remainder => a.checked_rem(b)?,
        BinaryOperator::BitAnd => a & b,
        BinaryOperator::BitOr => a | b,
        BinaryOperator::BitXor => a ^ b,
        BinaryOperator::Comma => b,
        BinaryOperator::ShiftLeft => return Some(Value { bits: (a << shift) as i64, ..left }),
        BinaryOperator::ShiftRight => {
            return Some(Value { bits: (widen(left, left.unsigned) >> shift) as i64, ..left });
        }
        BinaryOperator::LogicalAnd => return Some((a != 0 && b != 0).into()),
        BinaryOperator::LogicalOr => return Some((a != 0 || b != 0).into()),
        BinaryOperator::Less => return Some((a < b).into()),
        BinaryOperator::LessEqual => return Some((a <= b).into()),
        BinaryOperator::Greater => return Some((a > b).into()),
        BinaryOperator::GreaterEqual => return Some((a >= b).into()),
        BinaryOperator::Equal => return Some((a == b).into()),
        BinaryOperator::NotEqual => return Some((a != b).into()),
    };
    Some(Value { bits: result as i64, unsigned })
}
