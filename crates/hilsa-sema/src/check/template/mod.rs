//! Templates. Each is kept as it was written, and checked anew for every list of arguments, in a scope that binds
//! its parameters. A struct is instantiated when its members are needed, and a function's body once something calls it.

mod arguments;
mod deduce;
mod function;

use cranelift_entity::entity_impl;
use hilsa_base::{Reported, Span};
use hilsa_syntax::ast::{self, Declaration};

use self::deduce::Pattern;
use super::declare::State;
use super::scope::{Entity, Key, ScopeId};
use super::{Checked, Checker};
use crate::types::{Struct, StructId, TemplateArgument, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TemplateId(u32);
entity_impl!(TemplateId, "template");

pub struct Template<'a> {
    pub name: ast::Identifier,
    pub scope: ScopeId,
    /// The definition, once it has been seen.
    written: &'a ast::Template<'a>,
    /// The first declaration, which may be the one with the default arguments.
    first: &'a ast::Template<'a>,
    specializations: Vec<Partial<'a>>,
    /// Members that are defined outside the struct.
    outside_members: Vec<Partial<'a>>,
    /// The instances of a struct that have been defined.
    defined: Vec<StructId>,
}

/// A declaration for the instances whose arguments match a pattern.
#[derive(Clone, Copy)]
struct Partial<'a> {
    written: &'a ast::Template<'a>,
    scope: ScopeId,
    arguments: &'a [ast::TemplateArgument<'a>],
}

impl Partial<'_> {
    fn narrowness(&self) -> u32 {
        Pattern(self.written.parameters).narrowness(self.arguments)
    }
}

/// The name that a declaration declares, and its kind.
fn declared_name<'a>(declaration: Declaration<'a>) -> Option<(ast::Path<'a>, Key)> {
    let (path, key): (_, fn(_) -> Key) = match declaration {
        Declaration::Template(inner) => return declared_name(inner.declaration),
        Declaration::Function(function) => (function.name, Key::Value),
        Declaration::Variable(variable) => (variable.name, Key::Value),
        Declaration::Record(record) => (record.name, Key::Type),
        Declaration::Alias(alias) => (ast::Path::unqualified(alias.name), Key::Type),
        _ => return None,
    };
    Some((path, key(path.last.name.symbol)))
}

fn is_forward(declaration: Declaration) -> bool {
    matches!(declaration, Declaration::Record(ast::Record { members: None, .. }))
}

impl<'a> Checker<'a, '_> {
    pub(super) fn template(&mut self, written: &'a ast::Template<'a>) -> Checked<()> {
        let Some((name, key)) = declared_name(written.declaration) else {
            return self.fail(written.span, "only a function, struct, alias or variable can be a template");
        };
        let pattern = Pattern(written.parameters);
        if let Some(position) =
            name.qualifiers.iter().position(|segment| pattern.occurs_in(segment.arguments.unwrap_or_default()))
        {
            return self.outside_member(
                written,
                ast::Path { qualifiers: &name.qualifiers[..position], last: name.qualifiers[position], ..name },
            );
        }
        match (written.declaration, name.last.arguments) {
            (Declaration::Template(inner), _) => self.template(inner),
            (Declaration::Function(function), _) if written.parameters.is_empty() => {
                self.function_specialization(function)
            }
            (Declaration::Function(function), _) => self.function_template(written, function),
            (_, Some(arguments)) => {
                let id = self.named_template(&name, key)?;
                if !is_forward(written.declaration) {
                    self.templates[id].specializations.push(Partial { written, scope: self.frame.scope, arguments });
                }
                Ok(())
            }
            (declaration, None) if written.parameters.is_empty() => self.declaration(declaration),
            (_, None) => self.primary_template(written, &name, key),
        }
    }

    fn add_template(&mut self, name: ast::Identifier, scope: ScopeId, written: &'a ast::Template<'a>) -> TemplateId {
        let (specializations, outside_members, defined) = Default::default();
        self.templates.push(Template {
            name,
            scope,
            written,
            first: written,
            specializations,
            outside_members,
            defined,
        })
    }

    fn named_template(&mut self, name: &ast::Path<'a>, key: Key) -> Checked<TemplateId> {
        match self.find_path(name, if matches!(key, Key::Type(_)) { Key::Type } else { Key::Value })? {
            Entity::Template(id) => Ok(id),
            _ => self.fail(name.span(), format!("{} is not a template", self.quote(key.symbol()))),
        }
    }

    fn primary_template(&mut self, written: &'a ast::Template<'a>, name: &ast::Path<'a>, key: Key) -> Checked<()> {
        let owner = self.declared_scope(name)?;
        match self.scopes.own(owner, key) {
            Some(Entity::Template(_)) if is_forward(written.declaration) => {}
            Some(Entity::Template(id)) if is_forward(self.templates[id].written.declaration) => {
                self.templates[id].written = written
            }
            Some(earlier) => return Err(self.redefinition(name.last.name, earlier)),
            None => {
                let id = self.add_template(name.last.name, owner, written);
                self.scopes.bind(owner, key, Entity::Template(id));
            }
        }
        Ok(())
    }

    fn outside_member(&mut self, written: &'a ast::Template<'a>, owner: ast::Path<'a>) -> Checked<()> {
        let id = self.named_template(&owner, Key::Type(owner.last.name.symbol))?;
        let member = Partial { written, scope: self.frame.scope, arguments: owner.last.arguments.unwrap_or_default() };
        self.templates[id].outside_members.push(member);
        self.templates[id]
            .defined
            .clone()
            .into_iter()
            .try_for_each(|instance| self.add_outside_member(id, member, instance))
    }

    fn add_outside_member(&mut self, id: TemplateId, member: Partial<'a>, instance: StructId) -> Checked<()> {
        let arguments = self.program.types.structs[instance].template_arguments;
        let is_for_instance = member.narrowness() == self.records[instance].narrowness;
        match is_for_instance.then(|| self.matching_scope(id, member, arguments)).flatten() {
            Some(scope) => self.in_scope(scope, |checker| checker.declaration(member.written.declaration)),
            None => Ok(()),
        }
    }

    /// Runs an instantiation that happens only once, so that no [`Self::attempt`] may forget its errors.
    fn instantiating(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Checked<()>) -> Checked<()> {
        const MOST_NOTES: usize = 8;
        let errors = self.diagnostics.error_count();
        let result = self.nested(span, work);
        if self.diagnostics.error_count() > errors {
            self.lasting_diagnostics = self.diagnostics.as_slice().len();
            if self.diagnostics.as_slice().last().is_some_and(|latest| latest.notes.len() < MOST_NOTES) {
                self.diagnostics.note(span, "in the instance of a template that is needed here");
            }
        }
        result
    }

    /// The struct, type or variable that a template makes from the arguments of `segment`.
    pub(super) fn template_instance(&mut self, id: TemplateId, segment: &ast::Segment<'a>) -> Checked<Entity<'a>> {
        let name = segment.name;
        if segment.arguments.is_none()
            && let Some(current) = self.enclosing_instance(id)
        {
            return Ok(Entity::Type(self.program.types.intern(Type::Struct(current)).into()));
        }
        let given = self.template_arguments(segment.arguments.unwrap_or_default())?;
        if let Some(&known) = self.instances.get(&(id, &given[..])) {
            return Ok(known);
        }
        let (_, arguments) = self.bind_template(id, &given.iter().copied().map(Some).collect::<Vec<_>>(), name.span)?;
        if let Some(&known) = self.instances.get(&(id, arguments)) {
            return Ok(known);
        }
        let entity = self.new_instance(id, arguments, name.span)?;
        self.instances.insert((id, arguments), entity);
        Ok(entity)
    }

    /// Inside an instance of a struct, the template's bare name stands for that instance.
    fn enclosing_instance(&self, id: TemplateId) -> Option<StructId> {
        let records = self.scopes.outwards(self.frame.scope).filter_map(|scope| self.scopes.record(scope));
        let bases = |record: StructId| {
            std::iter::successors(Some(record), |&derived| {
                let first = self.program.types.structs[derived].fields.first().filter(|field| field.is_base)?;
                self.program.types.as_struct(first.variable.ty)
            })
        };
        records.flat_map(bases).find(|&record| self.records[record].template == Some(id))
    }

    fn new_instance(&mut self, id: TemplateId, arguments: &'a [TemplateArgument], span: Span) -> Checked<Entity<'a>> {
        let Template { name, scope, written, .. } = self.templates[id];
        if let Declaration::Record(_) = written.declaration {
            let (name, argument_parts) = (Some(name.symbol), self.check_name(arguments, span)?);
            let definition = Struct { name, template_arguments: arguments, argument_parts, ..Struct::default() };
            let (record, ty) = self.add_record(definition, scope);
            self.records[record].template = Some(id);
            return Ok(Entity::Type(ty.into()));
        }
        self.nested(span, |checker| {
            let (scope, declaration, _) = checker.chosen_definition(id, arguments, span)?;
            let errors = checker.diagnostics.error_count();
            checker.in_scope(scope, |checker| checker.declaration(declaration))?;
            let declared = declared_name(declaration).and_then(|(_, key)| checker.scopes.own(scope, key));
            declared.filter(|_| checker.diagnostics.error_count() == errors).ok_or(Reported)
        })
    }

    /// The narrowest specialisation that matches, or else the template itself: its scope, text and narrowness.
    fn chosen_definition(
        &mut self,
        id: TemplateId,
        arguments: &'a [TemplateArgument],
        span: Span,
    ) -> Checked<(ScopeId, Declaration<'a>, u32)> {
        let mut partials = self.templates[id].specializations.clone();
        partials
            .sort_by_key(|partial| (!partial.written.parameters.is_empty(), std::cmp::Reverse(partial.narrowness())));
        for partial in partials {
            if let Some(scope) = self.matching_scope(id, partial, arguments) {
                return Ok((scope, partial.written.declaration, partial.narrowness()));
            }
        }
        let (scope, _) = self.bind_template(id, &arguments.iter().copied().map(Some).collect::<Vec<_>>(), span)?;
        Ok((scope, self.templates[id].written.declaration, 0))
    }

    /// Defines an instance of a struct, if that is due, and tells whether the struct is complete.
    pub(super) fn instantiate_record(&mut self, record: StructId, span: Span) -> Checked<bool> {
        if let (State::Declared, Some(id)) = (self.records[record].state, self.records[record].template) {
            self.instantiating(span, |checker| checker.define_instance(id, record, span))?;
        }
        Ok(self.records[record].state == State::Complete)
    }

    fn define_instance(&mut self, id: TemplateId, record: StructId, span: Span) -> Checked<()> {
        let arguments = self.program.types.structs[record].template_arguments;
        let (parameters, declaration, narrowness) = self.chosen_definition(id, arguments, span)?;
        let Declaration::Record(written @ ast::Record { members: Some(_), .. }) = declaration else { return Ok(()) };
        let scope = &mut self.scopes[self.records[record].scope];
        (scope.parent, scope.is_instance) = (Some(parameters), true);
        self.records[record].narrowness = narrowness;
        let just_defined = self.just_defined;
        self.define_record(record, written);
        self.just_defined = just_defined;
        self.templates[id].defined.push(record);
        self.templates[id]
            .outside_members
            .clone()
            .into_iter()
            .try_for_each(|member| self.add_outside_member(id, member, record))
    }
}
