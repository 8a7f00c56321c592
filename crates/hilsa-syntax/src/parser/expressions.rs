//! Expressions, by precedence climbing.

use cranelift_entity::EntityRef;
use hilsa_base::{Error, Span, Warning, error, sym};
use smallvec::SmallVec;

use super::Parser;
use super::lookahead::{Start, continues_path};
use super::paths::PathUse;
use crate::ast::{
    Assignment, BinaryOperator, Expression, ExpressionKind, IntegerSuffix, Operation, Path, UnaryOperator,
};
use crate::literal::{self, Number};
use crate::lookup::Qualifier;
use crate::token::{Kind, Token};

/// The precedence of `||`.
const LOWEST: u8 = 1;

impl<'a> Parser<'a, '_> {
    fn finish(&self, start: Span, kind: ExpressionKind<'a>) -> &'a Expression<'a> {
        self.alloc(Expression { kind, span: self.since(start) })
    }

    fn chain(&self, first: &'a Expression<'a>, rest: &[Operation<'a>]) -> &'a Expression<'a> {
        self.finish(first.span, ExpressionKind::Binary { first, rest: self.slice(rest) })
    }

    /// An expression, which may hold comma operators.
    pub(super) fn expression(&mut self) -> &'a Expression<'a> {
        let first = self.assignment();
        if self.token.kind != Kind::Comma {
            return first;
        }
        let mut rest = Vec::new();
        while self.eat(Kind::Comma) {
            let operator_span = self.previous;
            rest.push(Operation { operator: BinaryOperator::Comma, operator_span, operand: self.assignment() });
        }
        self.chain(first, &rest)
    }

    #[inline]
    pub(super) fn assignment(&mut self) -> &'a Expression<'a> {
        let first = self.unary();
        if matches!(self.token.kind, Kind::Comma | Kind::CloseParen | Kind::CloseBracket | Kind::Semicolon) {
            return first;
        }
        self.assignment_from(first)
    }

    fn assignment_from(&mut self, first: &'a Expression<'a>) -> &'a Expression<'a> {
        let target = self.conditional_from(first);
        let operator = match self.token.kind {
            Kind::Equal => None,
            Kind::PlusEqual => Some(BinaryOperator::Add),
            Kind::MinusEqual => Some(BinaryOperator::Subtract),
            Kind::StarEqual => Some(BinaryOperator::Multiply),
            Kind::SlashEqual => Some(BinaryOperator::Divide),
            Kind::PercentEqual => Some(BinaryOperator::Remainder),
            Kind::AmpersandEqual => Some(BinaryOperator::BitAnd),
            Kind::PipeEqual => Some(BinaryOperator::BitOr),
            Kind::CaretEqual => Some(BinaryOperator::BitXor),
            Kind::ShiftLeftEqual => Some(BinaryOperator::ShiftLeft),
            Kind::ShiftRightEqual => Some(BinaryOperator::ShiftRight),
            _ => return target,
        };
        let operator_span = self.advance();
        let value = self.nested(Self::assignment);
        self.finish(
            target.span,
            ExpressionKind::Assign(self.alloc(Assignment { target, operator, operator_span, value })),
        )
    }

    pub(super) fn conditional(&mut self) -> &'a Expression<'a> {
        let first = self.unary();
        self.conditional_from(first)
    }

    /// An expression with no comma or assignment, which is no part of another.
    pub(super) fn constant_expression(&mut self) -> &'a Expression<'a> {
        let expression = self.conditional();
        self.finished(expression)
    }

    #[inline(always)]
    fn conditional_from(&mut self, first: &'a Expression<'a>) -> &'a Expression<'a> {
        let condition = self.binary_from(first, LOWEST);
        if self.token.kind == Kind::Question {
            self.nested(|parser| parser.conditional_arms(condition))
        } else {
            condition
        }
    }

    #[inline(never)]
    fn conditional_arms(&mut self, condition: &'a Expression<'a>) -> &'a Expression<'a> {
        self.advance();
        let if_true = self.expression();
        let if_false = if self.eat(Kind::Colon) {
            self.assignment()
        } else {
            self.expected("':'");
            self.missing_operand()
        };
        self.finish(condition.span, ExpressionKind::Conditional(self.alloc([condition, if_true, if_false])))
    }

    /// The binary operator at the cursor, if it binds at least as tightly as `lowest`.
    #[inline]
    fn binary_operator(&self, lowest: u8) -> Option<(BinaryOperator, u8)> {
        match self.token.kind {
            Kind::Greater if self.open_angles >= 1 => None,
            Kind::ShiftRight if self.open_angles >= 2 => None,
            kind => kind.binary_operator().filter(|&(_, precedence)| precedence >= lowest),
        }
    }

    #[inline(always)]
    fn binary_from(&mut self, first: &'a Expression<'a>, lowest: u8) -> &'a Expression<'a> {
        if self.binary_operator(lowest).is_some() { self.operations(first, lowest) } else { first }
    }

    fn operations(&mut self, first: &'a Expression<'a>, lowest: u8) -> &'a Expression<'a> {
        let mut rest = SmallVec::<[Operation; 8]>::new();
        while let Some((operator, precedence)) = self.binary_operator(lowest) {
            let operator_span = self.advance();
            let operand = self.nested(|parser| {
                let first = parser.unary();
                parser.binary_from(first, precedence + 1)
            });
            rest.push(Operation { operator, operator_span, operand });
        }
        self.chain(first, &rest)
    }

    /// A unary expression. The commonest, a lone name, is handled inline.
    #[inline(always)]
    fn unary(&mut self) -> &'a Expression<'a> {
        let (token, next) = (self.token, self.peek().kind);
        if !self.is_plain_value(token, next) || next == Kind::Less {
            return self.other_unary();
        }
        let span = self.advance();
        let name = self.alloc(Expression { kind: ExpressionKind::Name(token.symbol), span });
        if is_postfix(next) { self.postfixes(name) } else { name }
    }

    /// The next commonest is a number that has been seen before.
    #[inline(never)]
    fn other_unary(&mut self) -> &'a Expression<'a> {
        let (known, next) = (self.numbers[self.number_slot()], self.peek().kind);
        match known {
            Some((symbol, number)) if symbol == self.token.symbol && !is_postfix(next) => {
                let span = self.advance();
                self.alloc(Expression { kind: number.into(), span })
            }
            _ => self.any_unary(),
        }
    }

    fn number_slot(&self) -> usize {
        self.token.symbol.index() % self.numbers.len()
    }

    #[inline(never)]
    fn any_unary(&mut self) -> &'a Expression<'a> {
        let token = self.token;
        let operator = match token.kind {
            Kind::Plus => UnaryOperator::Plus,
            Kind::Minus => UnaryOperator::Negate,
            Kind::Bang => UnaryOperator::Not,
            Kind::Tilde => UnaryOperator::Complement,
            Kind::PlusPlus => UnaryOperator::PreIncrement,
            Kind::MinusMinus => UnaryOperator::PreDecrement,
            Kind::OpenParen if self.is_cast() => return self.cast(),
            Kind::Keyword if self.token.symbol == sym::SIZEOF => return self.size_of(),
            _ => {
                let primary = self.primary();
                return if is_postfix(self.token.kind) { self.postfixes(primary) } else { primary };
            }
        };
        let start = self.advance();
        let operand = self.nested(Self::other_unary);
        self.finish(start, ExpressionKind::Unary(operator, operand))
    }

    #[inline(never)]
    fn cast(&mut self) -> &'a Expression<'a> {
        let start = self.token.span;
        let ty = self.parenthesized(Self::type_name);
        if self.token.kind == Kind::OpenBrace {
            self.fail(self.token.span, error::compound_literal());
        }
        let operand = self.nested(Self::any_unary);
        self.finish(start, ExpressionKind::Cast { ty: self.alloc(ty), operand })
    }

    #[inline(never)]
    fn size_of(&mut self) -> &'a Expression<'a> {
        let start = self.advance();
        if self.token.kind == Kind::OpenParen && self.is_type_at(self.position + 1) {
            let ty = self.parenthesized(Self::type_name);
            return self.finish(start, ExpressionKind::SizeOfType(self.alloc(ty)));
        }
        let operand = self.nested(Self::any_unary);
        self.finish(start, ExpressionKind::SizeOfValue(operand))
    }

    /// Each postfix operator makes the tree deeper, so each counts as nesting.
    #[inline(never)]
    fn postfixes(&mut self, mut operand: &'a Expression<'a>) -> &'a Expression<'a> {
        self.nested(|parser| {
            loop {
                let kind = parser.postfix(operand);
                operand = parser.finish(operand.span, kind);
                if !is_postfix(parser.token.kind) || parser.is_recovering && parser.is_at_next_statement() {
                    return operand;
                }
                parser.deepen();
            }
        })
    }

    #[inline]
    fn postfix(&mut self, base: &'a Expression<'a>) -> ExpressionKind<'a> {
        match self.token.kind {
            Kind::OpenParen => ExpressionKind::Call { callee: base, arguments: self.arguments() },
            Kind::OpenBracket => {
                let index = self.bracketed(Kind::CloseBracket, Self::expression);
                ExpressionKind::Index { base, index }
            }
            kind @ (Kind::Dot | Kind::Arrow) => {
                let span = self.advance();
                if kind == Kind::Arrow {
                    self.fail(span, error::arrow_operator());
                }
                let member = if self.token.starts_line() && self.is_named_declaration() {
                    Path::unqualified(self.missing_name())
                } else if self.token.kind == Kind::Name && !continues_path(self.peek().kind) {
                    Path::unqualified(self.optional_identifier())
                } else {
                    self.path(PathUse::Member).path
                };
                ExpressionKind::Member { base, member: self.alloc(member) }
            }
            kind => {
                self.advance();
                let is_increment = kind == Kind::PlusPlus;
                ExpressionKind::Unary(
                    if is_increment { UnaryOperator::PostIncrement } else { UnaryOperator::PostDecrement },
                    base,
                )
            }
        }
    }

    /// A list of expressions in parentheses.
    pub(super) fn arguments(&mut self) -> &'a [&'a Expression<'a>] {
        self.parenthesized(|parser| {
            let mut list = SmallVec::<[&Expression; 8]>::new();
            if parser.token.kind != Kind::CloseParen {
                parser.separated(Kind::CloseParen, |parser| list.push(parser.assignment()));
            }
            parser.slice(&list)
        })
    }

    #[inline]
    fn primary(&mut self) -> &'a Expression<'a> {
        let Token { kind, symbol, span: start, .. } = self.token;
        let kind = match kind {
            Kind::Name | Kind::Keyword
                if self.surely_numeric(symbol).is_some() && self.peek().kind == Kind::OpenParen =>
            {
                return self.construction();
            }
            Kind::Name if !continues_path(self.peek().kind) => {
                if self.meaning_at(Qualifier::None, self.position).is_type() {
                    return self.construction();
                }
                self.advance();
                ExpressionKind::Name(symbol)
            }
            Kind::Number => self.number(),
            Kind::OpenParen => ExpressionKind::Parenthesized(self.bracketed(Kind::CloseParen, Self::expression)),
            _ => return self.uncommon_primary(),
        };
        self.finish(start, kind)
    }

    #[inline(never)]
    fn uncommon_primary(&mut self) -> &'a Expression<'a> {
        let Token { kind, symbol, span: start, .. } = self.token;
        let kind = match kind {
            _ if matches!(self.start_at(self.position), Start::TypeName(_)) => return self.construction(),
            Kind::Name | Kind::ColonColon => self.named_value(),
            Kind::String => ExpressionKind::String(self.strings()),
            Kind::Character => {
                let value = literal::character(self.text(symbol))
                    .and_then(|value| u8::try_from(value).map(u64::from).map_err(|_| error::multicharacter_literal()));
                self.literal(value.map(|value| ExpressionKind::Integer(value, IntegerSuffix::None)))
            }
            Kind::Star | Kind::Ampersand => {
                self.fail(start, error::pointer_type());
                self.advance();
                return self.nested(Self::any_unary);
            }
            _ => match symbol {
                sym::TRUE | sym::FALSE => self.literal(Ok(ExpressionKind::Bool(symbol == sym::TRUE))),
                sym::THIS => self.literal(Ok(ExpressionKind::This)),
                sym::OPERATOR => self.named_value(),
                sym::IS_SAME => self.is_same(),
                _ => {
                    self.expected("an expression");
                    return self.missing_operand();
                }
            },
        };
        self.finish(start, kind)
    }

    /// Passes over a literal, and reports it if it has no value.
    fn literal(&mut self, decoded: Result<ExpressionKind<'a>, Error>) -> ExpressionKind<'a> {
        let span = self.advance();
        decoded.unwrap_or_else(|error| {
            self.error(span, error);
            ExpressionKind::Error
        })
    }

    /// Decodes the number at the cursor, and remembers it unless it needs a diagnostic.
    #[inline(never)]
    fn number(&mut self) -> ExpressionKind<'a> {
        let text = self.text(self.token.symbol);
        let mut number = literal::number(text);
        if text.starts_with('0') {
            number = number.map(|number| number.in_other_base(self.settings.version));
        }
        let has_digits =
            || text.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'.').any(|byte| byte > b'0');
        let loss = match number {
            Ok(Number::Float(f64::INFINITY, _)) if !text.contains('#') => Some("too large, and becomes infinity"),
            Ok(Number::Float(0.0, _)) if has_digits() => Some("too small, and becomes zero"),
            _ => None,
        };
        if let Some(loss) = loss {
            self.warn(Warning::LiteralRange, self.token.span, format!("this number is {loss}"));
        } else if let Ok(number) = number {
            self.numbers[self.number_slot()] = Some((self.token.symbol, number));
        }
        self.literal(number.map(Into::into))
    }

    /// Adjacent string literals, joined.
    pub(super) fn strings(&mut self) -> &'a str {
        let mut text = String::new();
        while self.token.kind == Kind::String {
            literal::unquote(self.text(self.token.symbol), &mut text);
            self.advance();
        }
        self.arena.alloc_str(&text)
    }

    fn named_value(&mut self) -> ExpressionKind<'a> {
        let path = self.path(PathUse::Value).path;
        if path.is_qualified() || path.last.arguments.is_some() {
            ExpressionKind::Path(self.alloc(path))
        } else {
            ExpressionKind::Name(path.last.name.symbol)
        }
    }

    /// `T(arguments)`.
    #[inline(never)]
    fn construction(&mut self) -> &'a Expression<'a> {
        let (start, mut specifiers) = (self.position, self.blank_specifiers(&[]));
        self.base_type(&mut specifiers);
        let mut arguments = &[][..];
        if self.token.kind == Kind::OpenParen {
            arguments = self.arguments();
        } else {
            self.fail(specifiers.ty.span, error::type_as_value());
            // The type starts the declaration after an unfinished line.
            if self.token.kind == Kind::Name && self.tokens[start].starts_line() && self.rewind(start) {
                return self.missing_operand();
            }
        }
        self.finish(specifiers.ty.span, ExpressionKind::Construct { ty: self.alloc(specifiers.ty), arguments })
    }

    fn is_same(&mut self) -> ExpressionKind<'a> {
        self.advance();
        self.parenthesized(|parser| {
            let first = parser.type_name();
            parser.expect(Kind::Comma);
            let second = parser.type_name();
            ExpressionKind::IsSame(parser.alloc([first, second]))
        })
    }

    /// An expression, or a list in braces.
    pub(super) fn initializer(&mut self) -> &'a Expression<'a> {
        if self.token.kind != Kind::OpenBrace {
            return self.assignment();
        }
        let start = self.token.span;
        let elements = self.bracketed(Kind::CloseBrace, |parser| {
            let mut list = SmallVec::<[&Expression; 8]>::new();
            parser.separated(Kind::CloseBrace, |parser| {
                list.extend((parser.token.kind != Kind::CloseBrace).then(|| parser.initializer()));
            });
            parser.slice(&list)
        });
        self.finish(start, ExpressionKind::List(elements))
    }
}

fn is_postfix(kind: Kind) -> bool {
    matches!(kind, Kind::OpenParen | Kind::OpenBracket | Kind::Dot | Kind::Arrow | Kind::PlusPlus | Kind::MinusMinus)
}
