//! Templates of functions and methods.

use hilsa_base::{Reported, Span};
use hilsa_syntax::ast::{self, Declaration};
use smallvec::SmallVec;

use super::TemplateId;
use super::deduce::{Deduction, Pattern};
use crate::check::declare::Source;
use crate::check::scope::{Entity, Overload, Overloads};
use crate::check::{Checked, Checker};
use crate::tree::{Function, FunctionId};
use crate::types::{TemplateArgument, TypeId};

fn parameter_types<'a>(function: &ast::Function<'a>) -> SmallVec<[ast::TemplateArgument<'a>; 4]> {
    let unmodified = |ty| ast::Type { modifiers: ast::Modifiers::empty(), ..ty };
    function.parameters.iter().map(|parameter| ast::TemplateArgument::Type(unmodified(parameter.ty))).collect()
}

impl<'a> Checker<'a, '_> {
    fn template_function(&self, id: TemplateId) -> &'a ast::Function<'a> {
        match self.templates[id].written.declaration {
            Declaration::Function(function) => function,
            _ => unreachable!("an overload is a template of a function"),
        }
    }

    fn deduction(&self, id: TemplateId, explicit: &[TemplateArgument]) -> Deduction<'a> {
        Deduction::new(self.templates[id].written.parameters, self.templates[id].scope, explicit)
    }

    pub(in crate::check) fn narrowness(&self, id: TemplateId) -> u32 {
        Pattern(self.templates[id].written.parameters).narrowness(&parameter_types(self.template_function(id)))
    }

    fn templates_named(&self, owner: crate::check::ScopeId, name: ast::Identifier) -> SmallVec<[TemplateId; 2]> {
        let templates = self.overloads_in(owner, name).filter_map(|overload| match overload {
            Overload::Template(id) => Some(id),
            Overload::Function(_) => None,
        });
        templates.collect()
    }

    pub(super) fn function_template(
        &mut self,
        written: &'a ast::Template<'a>,
        function: &'a ast::Function<'a>,
    ) -> Checked<()> {
        let name = function.name.last.name;
        let scope = self.member_scope(&function.name)?;
        let owner = self.scopes.owner(scope);
        let is_redeclared = |&id: &TemplateId| {
            let (parameters, earlier) = (self.templates[id].written.parameters, self.template_function(id));
            (earlier.body.is_none() || function.body.is_none())
                && (parameters.len(), earlier.is_const) == (written.parameters.len(), function.is_const)
                && Pattern(parameters).resembles(
                    &parameter_types(earlier),
                    Pattern(written.parameters),
                    &parameter_types(function),
                )
        };
        match self.templates_named(owner, name).into_iter().find(is_redeclared) {
            Some(id) if function.body.is_some() => {
                (self.templates[id].written, self.templates[id].scope) = (written, scope)
            }
            Some(_) => {}
            None if function.name.is_qualified() => {
                return self
                    .fail(name.span, format!("no template named {} has these parameters", self.quote(name.symbol)));
            }
            None => {
                let id = self.add_template(name, scope, written);
                self.add_overload(owner, name, Overload::Template(id))?;
            }
        }
        Ok(())
    }

    /// The instance for a call, with only its signature checked. `None` if there is none, which is no error.
    pub(in crate::check) fn deduced_function(
        &mut self,
        id: TemplateId,
        explicit: &[TemplateArgument],
        arguments: &[TypeId],
        span: Span,
    ) -> Option<FunctionId> {
        let written = self.template_function(id);
        let mut deduction = self.deduction(id, explicit);
        self.deduce_from_call(&mut deduction, written.parameters, arguments);
        if deduction.has_conflict || arguments.len() > written.parameters.len() {
            return None;
        }
        let complete: Option<SmallVec<[TemplateArgument; 4]>> = deduction.slots.iter().copied().collect();
        complete.and_then(|arguments| self.known_instance(id, &arguments)).or_else(|| {
            self.attempt(|checker| {
                checker.nested(span, |checker| checker.function_instance(id, &deduction.slots, span))
            })
        })
    }

    fn known_instance(&self, id: TemplateId, arguments: &[TemplateArgument]) -> Option<FunctionId> {
        match self.instances.get(&(id, arguments))? {
            Entity::Functions(Overloads { latest: Overload::Function(function), .. }) => Some(*function),
            _ => None,
        }
    }

    /// The signature comes from the first declaration, which has the default arguments and any `static`.
    fn function_instance(
        &mut self,
        id: TemplateId,
        given: &[Option<TemplateArgument>],
        span: Span,
    ) -> Checked<FunctionId> {
        let super::Template { scope, written, first, .. } = self.templates[id];
        let (scope, template_arguments) =
            self.bind_parameters(first.parameters, written.parameters, scope, given, span)?;
        if let Some(known) = self.known_instance(id, template_arguments) {
            return Ok(known);
        }
        let Declaration::Function(declared) = first.declaration else { return Err(Reported) };
        let errors = self.diagnostics.error_count();
        let (function, mut signature) = self.in_scope(scope, |checker| checker.function_head(declared));
        if self.diagnostics.error_count() > errors {
            return Err(Reported);
        }
        signature.source = Source::Instance(id);
        let function = self.add_function(Function { template_arguments, ..function }, signature);
        let entity =
            Entity::Functions(self.arena.alloc(Overloads { latest: Overload::Function(function), earlier: None }));
        self.instances.insert((id, template_arguments), entity);
        Ok(function)
    }

    /// `template<> void f<int>(int x) {…}`, or the same for a plain method of one instance of a struct.
    pub(super) fn function_specialization(&mut self, written: &'a ast::Function<'a>) -> Checked<()> {
        let name = written.name.last.name;
        let scope = self.member_scope(&written.name)?;
        let mut templates = self.templates_named(self.scopes.owner(scope), name);
        if templates.is_empty() && written.name.is_qualified() {
            return self.declaration(Declaration::Function(written));
        }
        templates.sort_by_key(|&id| std::cmp::Reverse(self.narrowness(id)));
        let explicit = self.template_arguments(written.name.last.arguments.unwrap_or_default())?;
        let (function, signature) = self.in_scope(scope, |checker| checker.function_head(written));
        let types: SmallVec<[TypeId; 8]> = function.parameters().iter().map(|parameter| parameter.ty).collect();
        for template in templates {
            let mut deduction = self.deduction(template, &explicit);
            let general = self.template_function(template);
            self.deduce_from_call(&mut deduction, general.parameters, &types);
            self.deduce(
                &mut deduction,
                &ast::TemplateArgument::Type(general.result),
                TemplateArgument::Type(function.result.into()),
            );
            let instance = self.attempt(|checker| checker.function_instance(template, &deduction.slots, name.span));
            if let Some(id) = instance.filter(|&id| self.has_signature(id, &function, written)) {
                self.redeclare(id, function, signature, written)?;
                self.requested.push((id, name.span, 0));
                return Ok(());
            }
        }
        self.fail(name.span, format!("no template named {} has this signature to specialise", self.quote(name.symbol)))
    }

    /// Checks the bodies of the instances that are called, and of those that they call.
    pub(in crate::check) fn define_requested_instances(&mut self) {
        let mut next = 0;
        while let Some(&(id, span, depth)) = self.requested.get(next) {
            next += 1;
            self.usage.instantiation_depth = depth;
            if self.program.functions[id].body.is_none()
                && self.instantiating(span, |checker| checker.define_function_instance(id, span)).is_err()
            {
                return;
            }
        }
    }

    fn define_function_instance(&mut self, id: FunctionId, span: Span) -> Checked<()> {
        if let Source::Instance(template) = self.signatures[id].source {
            let given: Vec<_> = self.program.functions[id].template_arguments.iter().copied().map(Some).collect();
            let (scope, _) = self.bind_template(template, &given, span)?;
            let (function, signature) =
                self.in_scope(scope, |checker| checker.function_head(checker.template_function(template)));
            self.program.functions[id].locals = function.locals;
            self.signatures[id].source = signature.source;
        }
        self.define(id);
        Ok(())
    }
}
