//! For an observer: checking every template once with stand-ins for its arguments, whether or not anything uses it.
//!
//! A type's stand-in is an empty struct with the parameter's name. So all that does not depend on the arguments is
//! reported, and so are the members of other templates, while a member of the type itself is not.

use hilsa_base::sym;
use hilsa_syntax::ast::{self, Declaration, TemplateParameterKind};
use hilsa_syntax::lookup::ScopeId;
use rustc_hash::FxHashSet;

use super::Instantiator;
use crate::check::Checked;
use crate::check::declarations::State;
use crate::check::templates::Template;
use crate::types::{BuiltinType, Struct, TemplateArgument, TemplateId, TemplateName};

/// It suits an array, a vector and a matrix, and is seldom specialised.
const STAND_IN_VALUE: i64 = 3;

impl<'a> Instantiator<'_, 'a> {
    /// What it adds to the program and to the diagnostics is of no use to a compile.
    pub fn explore_templates(&mut self) {
        self.unit.log.is_exploring = true;
        // Exploring a struct declares its member templates, and each instance of the struct declares them again.
        let mut seen = FxHashSet::default();
        for id in (0..).map(TemplateId::from_u32) {
            if id == self.unit.templates.next_id() {
                break;
            }
            let Template { written, scope, partials, .. } = self.unit.templates[id].clone();
            if seen.insert(std::ptr::from_ref(written)) {
                let _ = self.explore(id, written, scope, None);
                for partial in partials {
                    let _ = self.explore(id, partial.written, partial.scope, Some(partial.arguments));
                }
            }
        }
    }

    /// `pattern` is that of a partial specialisation.
    fn explore(
        &mut self,
        id: TemplateId,
        written: &'a ast::Template<'a>,
        parent: ScopeId,
        pattern: Option<&[ast::TemplateArgument<'a>]>,
    ) -> Checked<()> {
        let (span, first_function) = (written.span, self.unit.program.functions.len());
        let stand_ins: Vec<_> = written.parameters.iter().map(|parameter| Some(self.stand_in(parameter))).collect();
        let (scope, arguments) = self.bind(written.parameters, &[], parent, &stand_ins, span)?;
        for default in written.parameters.iter().filter_map(ast::TemplateParameter::default) {
            let _ = self.unit.in_scope(self.body, scope, |unit, body| unit.resolver(body).template_argument(&default));
        }
        let arguments = match pattern {
            None => arguments,
            Some(pattern) => {
                let given = self
                    .unit
                    .in_scope(self.body, scope, |unit, body| unit.resolver(body).template_arguments(pattern))?;
                self.with_defaults(id, &given, span)?
            }
        };
        match written.declaration {
            Declaration::Function(function) => {
                let head = self.unit.declarer(self.body).function_head(function, scope);
                self.unit.declarations.add_function(&mut self.unit.program, head);
            }
            Declaration::Record(_) => {
                let record = self.record_instance(id, arguments, span)?;
                self.complete_record(record, span)?;
            }
            other => drop(self.declare_in(other, scope)),
        }
        for function in self.unit.program.functions.keys().skip(first_function) {
            self.nested(span, |checker| {
                checker.unit.define_function(function);
                Ok(())
            })?;
        }
        Ok(())
    }

    fn stand_in(&mut self, parameter: &ast::TemplateParameter<'a>) -> TemplateArgument {
        match parameter.kind {
            TemplateParameterKind::Value { .. } => TemplateArgument::Value(STAND_IN_VALUE),
            TemplateParameterKind::Template { .. } => {
                TemplateArgument::Template(TemplateName::Builtin(BuiltinType::StructuredBuffer))
            }
            TemplateParameterKind::Type { .. } => {
                let name = Some(parameter.name.symbol).filter(|&name| name != sym::EMPTY);
                let (record, ty) = self.unit.add_record(ScopeId::GLOBAL, Struct { name, ..Struct::default() });
                self.unit.declarations.record_mut(record).state = State::Complete;
                TemplateArgument::Type(ty.into())
            }
        }
    }
}
