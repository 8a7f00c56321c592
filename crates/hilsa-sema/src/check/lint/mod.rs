//! Warnings about valid code that is probably not what was meant. They are DXC's, in the places where DXC gives them.
//!
//! Each looks at one expression or statement as it is checked, and costs a comparison where it finds nothing. The
//! warnings that follow control through a function are in [`super::program`].

mod conversion;
mod overflow;
mod parentheses;
mod sequencing;
mod switch;
mod unused;

use hilsa_syntax::ast::{self, ExpressionKind};

pub use self::conversion::IGNORED_IN_COMPARISONS;
pub use self::overflow::overflows;
pub use self::parentheses::has_surprising_precedence;
use super::body::Body;
use super::report::Reporter;
use crate::tree::Program;

#[derive(Clone, Copy)]
pub struct Lints<'u, 'a> {
    program: &'u Program<'a>,
    body: &'u Body<'a>,
    report: Reporter<'u, 'a>,
}

impl<'u, 'a> Lints<'u, 'a> {
    pub fn new(program: &'u Program<'a>, body: &'u Body<'a>, report: Reporter<'u, 'a>) -> Self {
        Lints { program, body, report }
    }
}

pub fn unparenthesized<'e, 'a>(mut written: &'e ast::Expression<'a>) -> &'e ast::Expression<'a> {
    while let ExpressionKind::Parenthesized(inner) = written.kind {
        written = inner;
    }
    written
}

/// The binary operation that is applied last, unless parentheses hide it.
fn last_operation<'a>(written: &ast::Expression<'a>) -> Option<&'a ast::Operation<'a>> {
    if let ExpressionKind::Binary { rest, .. } = written.kind { rest.last() } else { None }
}
