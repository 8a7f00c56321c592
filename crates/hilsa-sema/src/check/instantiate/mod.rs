//! Instantiating templates: <https://eel.is/c++draft/temp.inst>.
//!
//! A template is kept as it was written, and checked anew for each list of arguments, in a scope that binds its
//! parameters and sees namespaces as they were at its definition. A struct is instantiated when its members are needed,
//! and a function's body once something calls it.

mod explore;
mod function;
mod parameters;
mod record;

use hilsa_base::{Reported, Span};
use hilsa_syntax::ast::{self, Declaration};
use hilsa_syntax::lookup::{Key, ScopeId};

use self::record::Definition;
use super::Checked;
use super::body::Body;
use super::declarations::Source;
use super::report::{Backtrace, InstanceName};
use super::scope::Entity;
use super::templates::declared_name;
use super::unit::Unit;
use crate::types::{StructId, TemplateId, Type};

pub struct Instantiator<'u, 'a> {
    unit: &'u mut Unit<'a>,
    body: &'u mut Body<'a>,
}

impl<'a> Unit<'a> {
    pub fn instantiator<'u>(&'u mut self, body: &'u mut Body<'a>) -> Instantiator<'u, 'a> {
        Instantiator { unit: self, body }
    }
}

impl<'a> Instantiator<'_, 'a> {
    /// The struct, type or variable that a template makes from the arguments of `segment`.
    pub fn instance(&mut self, id: TemplateId, segment: &ast::Segment<'a>) -> Checked<Entity<'a>> {
        let span = segment.name.span;
        if segment.arguments.is_none()
            && let Some(current) = self.unit.lookup(self.body).current_instantiation(id)
        {
            return Ok(self.struct_entity(current));
        }
        let given = self.unit.resolver(self.body).template_arguments(segment.arguments.unwrap_or_default())?;
        if let Some(known) = self.unit.templates.instance(id, &given) {
            return Ok(known);
        }
        let arguments = self.with_defaults(id, &given, span)?;
        if let Declaration::Record(_) = self.unit.templates[id].written.declaration {
            return self.record_instance(id, arguments, span).map(|record| self.struct_entity(record));
        } else if let Some(known) = self.unit.templates.instance(id, arguments) {
            return Ok(known);
        }
        let (checkpoint, name) = (self.unit.log.checkpoint(), self.unit.lookup(self.body).instance_name(id, arguments));
        let entity = self.in_instance(name, span, |checker| {
            let Definition { scope, declaration, .. } = checker.chosen_definition(id, arguments, span)?;
            checker.declare_in(declaration, scope)
        })?;
        self.unit.log.keep_occurrences_since(checkpoint);
        self.unit.templates.add_instance(id, arguments, entity);
        Ok(entity)
    }

    fn struct_entity(&mut self, id: StructId) -> Entity<'a> {
        Entity::Type(self.unit.program.types.intern(Type::Struct(id)).into())
    }

    /// Checks the declaration of an alias or a variable in a scope of its own, and returns what it declares.
    pub fn declare_in(&mut self, declaration: Declaration<'a>, scope: ScopeId) -> Checked<Entity<'a>> {
        let checkpoint = self.unit.log.checkpoint();
        self.unit.in_scope(self.body, scope, |unit, body| unit.declarer(body).declaration(declaration))?;
        let (name, key) = declared_name(declaration).ok_or(Reported)?;
        let binding = self.unit.scopes.declared_in(scope, key(name.last.name.symbol)).ok_or(Reported)?;
        if self.unit.log.has_errors_since(checkpoint) { Err(Reported) } else { Ok(binding.entity) }
    }

    /// `template struct S<int>;` or `template void f<int>(int);`, which has that instance checked.
    pub fn explicit_instantiation(&mut self, declaration: Declaration<'a>) -> Checked<()> {
        let Some((name, key)) = declared_name(declaration) else { return Ok(()) };
        let mut resolver = self.unit.resolver(self.body);
        match declaration {
            Declaration::Function(written) => {
                let (id, ..) = self.instance_declared_by(written)?;
                self.request(id, name.span());
            }
            Declaration::Record(_) => {
                let ty = resolver.path(&name, Key::Type).and_then(|entity| resolver.entity(entity, &name.last))?.ty;
                resolver.require_complete(ty, name.span())?;
                let scope = self.unit.types().as_struct(ty).map(|id| self.unit.declarations.record(id).scope);
                for id in self.unit.program.functions.keys() {
                    let signature = self.unit.declarations.signature(id);
                    if Some(signature.scope) == scope && matches!(signature.source, Source::Written(..)) {
                        self.request(id, name.span());
                    }
                }
            }
            _ if name.last.arguments.is_some() => {
                let id = resolver.template(&name, key)?;
                self.instance(id, &name.last)?;
            }
            _ => drop(resolver.path(&name, Key::Value)?),
        }
        Ok(())
    }

    /// Runs a substitution whose failure is not an error (SFINAE), and takes back all that it reported if it fails.
    fn tentatively<T>(&mut self, work: impl FnOnce(&mut Self) -> Checked<T>) -> Option<T> {
        let checkpoint = self.unit.log.checkpoint();
        work(self).inspect_err(|Reported| self.unit.log.roll_back(checkpoint)).ok()
    }

    /// Runs `work` one instantiation deeper, within the limits.
    fn nested<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        self.unit.log.diagnostics().stack.check(span)?;
        if self.unit.budget.is_exhausted() {
            return Err(Reported);
        }
        self.unit.budget.enter_instantiation().map_err(|error| self.unit.exceeded(span, error))?;
        let result = work(self);
        self.unit.budget.leave_instantiation();
        result
    }

    /// Runs `work` with one more entry in the backtrace.
    fn in_instance<T>(
        &mut self,
        instance: InstanceName<'a>,
        needed_at: Span,
        work: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        self.nested(needed_at, |checker| {
            let outer = checker.unit.log.backtrace;
            checker.unit.log.backtrace = Some(checker.unit.arena.alloc(Backtrace { instance, needed_at, outer }));
            let result = work(checker);
            checker.unit.log.backtrace = outer;
            result
        })
    }

    /// The same for a definition. That is instantiated only once, so what it reports outlasts a failed substitution.
    fn in_definition(
        &mut self,
        instance: InstanceName<'a>,
        needed_at: Span,
        work: impl FnOnce(&mut Self) -> Checked<()>,
    ) -> Checked<()> {
        let checkpoint = self.unit.log.checkpoint();
        let result = self.in_instance(instance, needed_at, work);
        self.unit.log.keep_occurrences_since(checkpoint);
        if self.unit.log.has_errors_since(checkpoint) {
            self.unit.log.keep_diagnostics();
        }
        result
    }
}
