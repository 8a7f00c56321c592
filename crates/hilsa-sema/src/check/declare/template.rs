//! A declaration that starts with `template<…>`: a primary template, a specialisation, or a member of a template that
//! is defined out of line. Only what is wrong whatever the arguments are is reported here.

use hilsa_base::{Warning, error, sym};
use hilsa_syntax::ast::{self, Declaration, TemplateParameterKind};
use hilsa_syntax::lookup::{Key, ScopeId};

use crate::check::Checked;
use crate::check::body::Body;
use crate::check::declarations::State;
use crate::check::deduce::{Pattern, computed_parts, parameter_types};
use crate::check::lookup::Mentions;
use crate::check::modifiers::{Subject, check_modifiers};
use crate::check::overloads::Overload;
use crate::check::scope::{Binding, Entity, KeyKind};
use crate::check::templates::{Partial, declared_name};
use crate::check::unit::Unit;
use crate::observer::{Detail, Kind, Referent, Role};
use crate::types::{Modifiers, TemplateId, TypeId};

struct TemplateDeclarer<'u, 'a> {
    unit: &'u mut Unit<'a>,
    body: &'u mut Body<'a>,
    written: &'a ast::Template<'a>,
    /// The name that it declares, and whether that is a type's or a value's.
    name: ast::Path<'a>,
    key: KeyKind,
}

pub fn declare<'a>(unit: &mut Unit<'a>, body: &mut Body<'a>, written: &'a ast::Template<'a>) -> Checked<()> {
    match declared_name(written.declaration) {
        Some((name, key)) => TemplateDeclarer { unit, body, written, name, key }.any_kind(),
        None => unit.fail(written.span, error::invalid_template_declaration()),
    }
}

impl<'a> TemplateDeclarer<'_, 'a> {
    fn any_kind(&mut self) -> Checked<()> {
        self.check_parameters()?;
        let (name, pattern, is_explicit) = (self.name, self.pattern(), self.written.parameters.is_empty());
        let has_parameters = |segment: &ast::Segment<'a>| pattern.occurs_in(segment.arguments.unwrap_or_default());
        if let Some(position) = name.qualifiers.iter().position(has_parameters) {
            let owner = ast::Path { qualifiers: &name.qualifiers[..position], last: name.qualifiers[position], ..name };
            return self.out_of_line_member(owner);
        }
        match (self.written.declaration, name.last.arguments) {
            (Declaration::Template(inner), _) => declare(self.unit, self.body, inner),
            (Declaration::Function(function), _) if is_explicit => self.function_specialization(function),
            (Declaration::Function(_), Some(_)) => {
                self.unit.fail(name.span(), error::partial_function_specialization())
            }
            (Declaration::Function(function), None) => self.function_template(function),
            (_, Some(arguments)) => {
                let id = self.unit.resolver(self.body).template(&name, self.key)?;
                if is_explicit {
                    self.full_specialization(id, arguments)
                } else {
                    self.partial_specialization(id, arguments)
                }
            }
            (member, None) if is_explicit && name.is_qualified() => self.unit.declarer(self.body).declaration(member),
            (_, None) if is_explicit => self.unit.fail(name.span(), error::specialization_without_arguments()),
            (_, None) => self.primary_template(),
        }
    }

    fn pattern(&self) -> Pattern<'a> {
        Pattern(self.written.parameters)
    }

    fn mentions_parameter(&self, argument: &ast::TemplateArgument<'a>) -> bool {
        Mentions(&|key| self.pattern().position(key.symbol()).is_some()).argument(argument)
    }

    fn check_parameters(&mut self) -> Checked<()> {
        for &ast::TemplateParameter { name, kind } in self.written.parameters {
            let (declaration, detail) = (name.span, Detail::None);
            if name.symbol != sym::EMPTY {
                let referent = || Referent { kind: Kind::TemplateParameter, declaration, ty: TypeId::VOID, detail };
                self.unit.log.observe(name.span, Role::Declaration, referent);
            }
            // A named type is left for later: in a member that is defined out of line, it may belong to the struct.
            if let TemplateParameterKind::Value { ty, .. } = kind
                && !matches!(ty.kind, ast::TypeKind::Named(_))
                && !self.mentions_parameter(&ast::TemplateArgument::Type(ty))
            {
                self.unit.resolver(self.body).value_parameter_type(&ty)?;
            }
        }
        Ok(())
    }

    /// Its name must be bound first, so that the template can see itself.
    fn add(&mut self, scope: ScopeId) {
        self.unit.templates.add(self.name.last.name, self.unit.scopes.snapshot(scope), self.written);
    }

    fn define(&mut self, id: TemplateId, scope: ScopeId) {
        let template = &mut self.unit.templates[id];
        (template.written, template.scope) = (self.written, self.unit.scopes.snapshot(scope));
    }

    /// A template of a struct, an alias or a variable.
    fn primary_template(&mut self) -> Checked<()> {
        let (owner, name) = (self.unit.resolver(self.body).owner(&self.name)?, self.name.last.name);
        let (key, declaration) = ((self.key)(name.symbol), self.written.declaration);
        self.check_declaration()?;
        let scopes = &mut self.unit.scopes;
        let Some(earlier) = scopes.declared_in(owner, key).or(scopes.declared_in(owner, Key::Value(name.symbol)))
        else {
            // An alias is not declared until its end, so within it its name may still mean an outer template.
            let before = matches!(declaration, Declaration::Alias(_)).then(|| scopes.snapshot(owner));
            let binding = Binding::new(Entity::Template(self.unit.templates.next_id()), Kind::Template, name.span);
            scopes.bind(owner, key, binding);
            self.add(before.unwrap_or(owner));
            self.unit.lookup(self.body).observe(name.span, Role::Declaration, binding);
            let mut optional = self.written.parameters.iter().skip_while(|parameter| parameter.default().is_none());
            let bare = optional.find(|parameter| parameter.default().is_none());
            return bare.map_or(Ok(()), |bare| self.unit.fail(bare.name.span, error::missing_template_default()));
        };
        let id = match earlier.entity {
            Entity::Template(id) if self.may_redeclare(id) => id,
            _ => return Err(self.unit.lookup(self.body).redefinition(name, earlier.span)),
        };
        self.unit.lookup(self.body).observe(name.span, Role::Declaration, earlier);
        self.check_redeclared_parameters(id)?;
        if let Declaration::Record(ast::Record { members: Some(_), .. }) = declaration {
            let is_qualified = self.name.is_qualified();
            let scope = if is_qualified { self.unit.resolver(self.body).member_scope(&self.name)? } else { owner };
            self.define(id, scope);
        }
        Ok(())
    }

    fn check_declaration(&mut self) -> Checked<()> {
        let (span, is_static) = (self.name.last.name.span, |ty: ast::Type| ty.modifiers.contains(Modifiers::STATIC));
        match self.written.declaration {
            Declaration::Variable(it) if !is_static(it.ty) && self.unit.declarer(self.body).is_in_struct() => {
                return self.unit.fail(span, error::field_template());
            }
            Declaration::Variable(_) => {
                self.unit.report().warn(
                    Warning::Cpp14Extensions,
                    span,
                    "a template of a variable is a feature of C++14",
                );
            }
            Declaration::Record(record) => {
                for member in record.members.unwrap_or_default() {
                    if let Declaration::Variable(field) = member
                        && !is_static(field.ty)
                    {
                        check_modifiers(self.unit.report(), &field.ty, Subject::FIELD, true);
                        self.unit.attributes(self.body, Subject::FIELD, TypeId::VOID).payload_access(field.annotations);
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether either declaration only names a struct, or this one repeats an alias.
    fn may_redeclare(&self, id: TemplateId) -> bool {
        let earlier = self.unit.templates[id].written;
        match (earlier.declaration, self.written.declaration) {
            (Declaration::Alias(first), Declaration::Alias(second)) => {
                let [first, second] = [first, second].map(|alias| [ast::TemplateArgument::Type(alias.ty)]);
                Pattern(earlier.parameters).resembles(&first, self.pattern(), &second)
            }
            (first, second) => second.is_forward() || first.is_forward() && matches!(second, Declaration::Record(_)),
        }
    }

    fn check_redeclared_parameters(&self, id: TemplateId) -> Checked<()> {
        let (earlier, parameters) = (self.unit.templates[id].first, self.written.parameters);
        let kind = |parameter: &ast::TemplateParameter<'a>| std::mem::discriminant(&parameter.kind);
        let error = if !earlier.parameters.iter().map(kind).eq(parameters.iter().map(kind)) {
            error::template_redeclared_differently()
        } else if earlier.parameters.iter().zip(parameters).any(|(old, new)| old.default().and(new.default()).is_some())
        {
            error::repeated_template_default()
        } else {
            return Ok(());
        };
        let reported = self.unit.error(self.written.span, error);
        self.unit.report().note(earlier.span, "the earlier declaration is here");
        Err(reported)
    }

    fn function_template(&mut self, function: &'a ast::Function<'a>) -> Checked<()> {
        let (name, scope) = (self.name.last.name, self.unit.resolver(self.body).member_scope(&self.name)?);
        let owner = self.unit.scopes.owner(scope);
        // Its attributes are checked only in instances, and a test that had none would silently not run.
        if self.unit.settings.rules.language.has_assertions
            && let Some(test) = function.attributes.iter().find(|it| &self.unit.names[it.name.symbol] == "test")
        {
            self.unit.error(test.name.span, error::misplaced_attribute("'test'", "template"));
        }
        let is_redeclared = |&id: &TemplateId| {
            let (parameters, earlier) =
                (self.unit.templates[id].written.parameters, self.unit.templates[id].function());
            (earlier.body.is_none() || function.body.is_none())
                && (parameters.len(), earlier.is_const) == (self.written.parameters.len(), function.is_const)
                && Pattern(parameters).resembles(&parameter_types(earlier), self.pattern(), &parameter_types(function))
        };
        let mut alike = self.unit.lookup(self.body).templates_in(owner, name.symbol);
        alike.retain(|id| is_redeclared(id));
        let is_equivalent = |&id: &TemplateId| {
            let earlier = &self.unit.templates[id];
            computed_parts(earlier.written.parameters, earlier.function())
                == computed_parts(self.written.parameters, function)
        };
        // A qualified name declares nothing new, and outside its struct it may have to spell a type in another way.
        let respelled = alike.first().copied().filter(|_| self.name.is_qualified());
        let earlier = alike.into_iter().find(is_equivalent).or(respelled);
        let overload = Overload::Template(earlier.unwrap_or(self.unit.templates.next_id()));
        match earlier {
            Some(id) if function.body.is_some() => self.define(id, scope),
            Some(_) => {}
            None if self.name.is_qualified() => {
                return self.unit.fail(name.span, error::no_matching_template(self.unit.quote(name.symbol)));
            }
            None => {
                self.unit.declarer(self.body).add_overload(owner, name, overload)?;
                self.add(scope);
            }
        }
        self.unit.lookup(self.body).observe_overload(name.span, Role::Declaration, overload);
        Ok(())
    }

    /// `template<> void f<int>(int x) {…}`
    fn function_specialization(&mut self, written: &'a ast::Function<'a>) -> Checked<()> {
        let (id, head) = self.unit.instantiator(self.body).instance_declared_by(written)?;
        if let Some(default) = written.parameters.iter().find_map(|parameter| parameter.initializer) {
            return self.unit.fail(default.span, error::default_argument_in_specialization());
        }
        self.unit.declarer(self.body).redeclare(id, head, written)?;
        if written.body.is_some() {
            self.unit.declarations.signature_mut(id).is_specialized = true;
            self.unit.instantiator(self.body).request(id, self.name.last.name.span);
        }
        Ok(())
    }

    fn out_of_line_member(&mut self, owner: ast::Path<'a>) -> Checked<()> {
        let id = self.unit.resolver(self.body).template(&owner, Key::Type)?;
        let (scope, arguments) = (self.unit.scopes.snapshot(self.unit.scopes.current()), owner.last.arguments);
        let member = Partial { written: self.written, scope, arguments: arguments.unwrap_or_default(), fixed: &[] };
        self.unit.templates[id].out_of_line_members.push(member);
        let instances = self.unit.templates[id].defined.clone();
        instances.into_iter().try_for_each(|it| self.unit.instantiator(self.body).out_of_line_member(id, member, it))
    }

    fn partial_specialization(&mut self, id: TemplateId, arguments: &'a [ast::TemplateArgument<'a>]) -> Checked<()> {
        let (written, span) = (self.written, self.name.last.name.span);
        let expected = self.unit.templates[id].first.parameters.len();
        if written.parameters.iter().any(|parameter| parameter.default().is_some()) {
            return self.unit.fail(span, error::default_in_partial_specialization());
        } else if arguments.len() > expected {
            return self.unit.fail(span, error::too_many_template_arguments());
        } else if self.pattern().is_identity(arguments) && arguments.len() == expected {
            return self.unit.fail(span, error::specialization_of_nothing());
        }
        let mut fixed = Vec::new();
        for argument in arguments {
            let is_fixed = !self.mentions_parameter(argument);
            fixed.push(is_fixed.then(|| self.unit.resolver(self.body).template_argument(argument)).transpose()?);
        }
        if !written.declaration.is_forward() {
            let scope = match self.name.is_qualified() {
                true => self.unit.resolver(self.body).member_scope(&self.name)?,
                false => self.unit.scopes.current(),
            };
            let (scope, fixed) = (self.unit.scopes.snapshot(scope), self.unit.slice(&fixed));
            self.unit.templates[id].partials.push(Partial { written, scope, arguments, fixed });
        }
        Ok(())
    }

    /// A full specialisation is no template, so it is checked where it stands.
    fn full_specialization(&mut self, id: TemplateId, written: &[ast::TemplateArgument<'a>]) -> Checked<()> {
        let (span, given) = (self.name.last.name.span, self.unit.resolver(self.body).template_arguments(written)?);
        let arguments = self.unit.instantiator(self.body).with_defaults(id, &given, span)?;
        match (self.written.declaration, self.unit.templates[id].written.declaration) {
            (Declaration::Record(written), Declaration::Record(_)) => {
                let record = self.unit.instantiator(self.body).record_instance(id, arguments, span)?;
                let state = &mut self.unit.declarations.record_mut(record).state;
                if matches!(state, State::Declared | State::Specialized) {
                    *state = State::Specialized;
                    if written.members.is_some() {
                        self.unit.declarer(self.body).define_record_and_methods(record, written);
                    }
                    return Ok(());
                }
            }
            (variable @ Declaration::Variable(_), Declaration::Variable(_)) => {
                if self.unit.templates.instance(id, arguments).is_none() {
                    let scope = self.unit.scopes.add_instance(self.unit.scopes.current());
                    let entity = self.unit.instantiator(self.body).declare_in(variable, scope)?;
                    self.unit.templates.add_instance(id, arguments, entity);
                    return Ok(());
                }
            }
            _ => return self.unit.fail(span, error::invalid_specialization()),
        }
        let name = self.unit.report().instance(self.unit.lookup(self.body).instance_name(id, arguments));
        self.unit.fail(span, error::late_specialization(name))
    }
}
