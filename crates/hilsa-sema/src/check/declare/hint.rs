//! Attributes on statements: hints on how to branch and whether to unroll.

use hilsa_base::config::FlowHint;
use hilsa_syntax::ast;

use crate::check::{Checked, Checker};
use crate::types::TypeId;

/// The kinds of statement that take different hints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hinted {
    If,
    Switch,
    Loop,
    Other,
}

/// Each hint, and the statements that take it.
const HINTS: [(&str, FlowHint, &[Hinted]); 8] = [
    ("unroll", FlowHint::Unroll(None), &[Hinted::Loop]),
    ("loop", FlowHint::KeepLoop, &[Hinted::Loop]),
    ("fastopt", FlowHint::KeepLoop, &[Hinted::Loop]),
    ("allow_uav_condition", FlowHint::None, &[Hinted::Loop]),
    ("branch", FlowHint::Branch, &[Hinted::If, Hinted::Switch]),
    ("flatten", FlowHint::Flatten, &[Hinted::If, Hinted::Switch]),
    ("forcecase", FlowHint::None, &[Hinted::Switch]),
    ("call", FlowHint::None, &[Hinted::Switch]),
];

impl<'a> Checker<'a, '_> {
    /// What a statement's attributes ask of it.
    pub(in crate::check) fn hint(&mut self, written: &[ast::Attribute<'a>], statement: Hinted) -> FlowHint {
        let mut chosen = FlowHint::None;
        for attribute in written {
            let hint = self.one_hint(attribute, statement).unwrap_or_default();
            if chosen == FlowHint::None {
                chosen = hint;
            } else if hint != FlowHint::None && std::mem::discriminant(&hint) != std::mem::discriminant(&chosen) {
                self.error(
                    attribute.name.span,
                    format!("{} contradicts the attribute before it", self.quote(attribute.name.symbol)),
                );
            }
        }
        chosen
    }

    fn one_hint(&mut self, written: &ast::Attribute<'a>, statement: Hinted) -> Checked<FlowHint> {
        let span = written.name.span;
        match HINTS.iter().find(|row| row.0.eq_ignore_ascii_case(&self.names[written.name.symbol])) {
            Some(&(_, FlowHint::Unroll(_), _)) if statement == Hinted::Loop => {
                self.argument_count(written, 0, 1)?;
                let count = written.arguments.first().map(|count| self.expression(count)).transpose()?;
                if count.is_some_and(|count| count.ty == TypeId::STRING) {
                    return self.fail(span, "the count of 'unroll' must be an integer, not a string");
                }
                if count.is_some_and(|count| self.integer_of(count).is_none()) {
                    self.ignore_attribute(written, "ignored-attributes", "its count is not an integer constant");
                    return Ok(FlowHint::None);
                }
                return Ok(FlowHint::Unroll(
                    count
                        .and_then(|count| self.integer_of(count))
                        .map(|count| count as u32)
                        .filter(|&count| count != 0),
                ));
            }
            Some(&(_, hint, statements)) if statements.contains(&statement) => return Ok(hint),
            Some(_) => self.ignore_attribute(written, "ignored-attributes", "it is for another kind of statement"),
            None if self.is_declaration_attribute(written) => {
                return self.fail(span, format!("{} does not apply to a statement", self.quote(written.name.symbol)));
            }
            None => self.ignore_attribute(written, "unknown-attributes", "it means nothing here"),
        }
        Ok(FlowHint::None)
    }
}
