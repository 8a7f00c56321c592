//! Attributes on statements: hints on how to branch and whether to unroll.

use hilsa_base::config::FlowHint;
use hilsa_base::{Names, Warning, error};
use hilsa_syntax::ast;

use super::{AttributeChecker, table};
use crate::check::modifiers::Subject;
use crate::check::{Checked, Node};
use crate::tree::{ExprKind, StmtKind};
use crate::types::TypeId;

/// A hint's name and meaning, and the statements that take it.
type Row = (&'static str, FlowHint, Subject);

pub const HINTS: [Row; 8] = [
    ("unroll", FlowHint::Unroll(None), Subject::LOOP),
    ("loop", FlowHint::KeepLoop, Subject::LOOP),
    ("fastopt", FlowHint::KeepLoop, Subject::LOOP),
    ("allow_uav_condition", FlowHint::None, Subject::LOOP),
    ("branch", FlowHint::Branch, Subject::IF.union(Subject::SWITCH)),
    ("flatten", FlowHint::Flatten, Subject::IF.union(Subject::SWITCH)),
    ("forcecase", FlowHint::None, Subject::SWITCH),
    ("call", FlowHint::None, Subject::SWITCH),
];

pub fn find(written: &ast::Attribute, names: &Names) -> Option<Row> {
    HINTS.into_iter().find(|row| row.0.eq_ignore_ascii_case(&names[written.name.symbol]))
}

impl<'a> AttributeChecker<'_, 'a> {
    /// What a statement's attributes ask of it.
    pub fn hint(&mut self, written: &[ast::Attribute<'a>]) -> FlowHint {
        let mut chosen = FlowHint::None;
        for attribute in written {
            let hint = self.begin(attribute).and_then(|()| self.one_hint(attribute)).unwrap_or_default();
            if chosen == FlowHint::None {
                chosen = hint;
            } else if hint != FlowHint::None && std::mem::discriminant(&hint) != std::mem::discriminant(&chosen) {
                self.unit.error(attribute.name.span, error::conflicting_hints(self.unit.quote(attribute.name.symbol)));
            }
        }
        chosen
    }

    fn one_hint(&mut self, written: &ast::Attribute<'a>) -> Checked<FlowHint> {
        let name = written.name;
        match find(written, &self.unit.names) {
            Some((.., statements)) if !statements.contains(self.subject) => {
                self.ignore(written, Warning::AttributeStatement, "it is for another kind of statement")
            }
            Some((_, FlowHint::Unroll(_), _)) => return self.unroll(written),
            Some(("allow_uav_condition", ..)) if self.unit.settings.is_vulkan_dialect() => {
                self.ignore(written, Warning::VkIgnoredFeatures, "Vulkan has nothing like it")
            }
            Some((_, hint, _)) => return Ok(hint),
            None if written.namespace.is_none() && table::find(written, &self.unit.names).is_some() => {
                return self.unit.fail(name.span, error::attribute_on_statement(self.unit.quote(name.symbol)));
            }
            None => self.ignore(written, Warning::UnknownAttributes, "it means nothing here"),
        }
        Ok(FlowHint::None)
    }

    fn unroll(&mut self, written: &ast::Attribute<'a>) -> Checked<FlowHint> {
        self.require_count(written, 0, 1)?;
        let Some(count) = written.arguments.first() else { return Ok(FlowHint::Unroll(None)) };
        let count = self.unit.expressions(self.body).check(count)?;
        if count.ty == TypeId::STRING {
            return self.unit.fail(written.name.span, error::string_unroll_count());
        }
        let Some(count) = self.initializer_of(count).unwrap_or(count).as_integer() else {
            self.ignore(written, Warning::AttributeType, "its count is not an integer constant");
            return Ok(FlowHint::None);
        };
        Ok(FlowHint::Unroll(Some(count as u32).filter(|&count| count != 0)))
    }

    /// DXC reads a variable in an attribute as its initialiser, whether or not it is `const`.
    fn initializer_of(&self, value: Node<'a>) -> Option<Node<'a>> {
        match value.kind {
            ExprKind::Global(id) => self.unit.program.globals[id].initializer,
            ExprKind::Local(id) => self.body.statements().iter().rev().find_map(|statement| match statement.kind {
                StmtKind::Declare(declared, initializer) if declared == id => initializer,
                _ => None,
            }),
            _ => None,
        }
    }
}
