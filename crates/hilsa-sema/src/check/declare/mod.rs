//! Declarations: the small kinds here, and variables, functions, structs and templates in modules of their own.

mod enumeration;
mod function;
mod global;
mod member;
mod record;
mod subobject;
mod template;
mod using;

use hilsa_base::{Reported, Warning, error, sym};
use hilsa_syntax::ast::{self, AnnotationKind, Declaration, Identifier};
use hilsa_syntax::lookup::{Key, ScopeId, ScopeKind, Visibility};

use super::Checked;
use super::body::Body;
use super::declarations::State;
use super::limits::DECLARATION_STEPS;
use super::modifiers::{Subject, are_plain, check_modifiers};
use super::scope::{Binding, Entity};
use super::unit::Unit;
use crate::observer::{Detail, Kind, Referent, Role};
use crate::tree::{Buffer, GlobalId, Variable};
use crate::types::{Modifiers, NORMALIZATION, ORIENTATION, Object, Qualified, Type, TypeId};

pub struct DeclChecker<'u, 'a> {
    unit: &'u mut Unit<'a>,
    body: &'u mut Body<'a>,
}

impl<'a> Unit<'a> {
    pub fn declarer<'u>(&'u mut self, body: &'u mut Body<'a>) -> DeclChecker<'u, 'a> {
        DeclChecker { unit: self, body }
    }
}

impl<'a> DeclChecker<'_, 'a> {
    pub fn declarations(&mut self, declarations: &[Declaration<'a>]) {
        for &declaration in declarations {
            // A failure has been reported, and the next declaration is checked all the same.
            let _ = self.declaration(declaration);
        }
    }

    pub fn declaration(&mut self, declaration: Declaration<'a>) -> Checked<()> {
        self.unit.budget.spend(DECLARATION_STEPS);
        match declaration {
            Declaration::Variable(variable) => self.global_variable(variable),
            Declaration::Function(function) => self.function(function),
            Declaration::Record(record) => self.record(record),
            Declaration::Enum(enumeration) => self.enumeration(enumeration),
            Declaration::Alias(alias) => self.alias(alias),
            Declaration::Buffer(buffer) => self.constant_buffer(buffer),
            Declaration::Namespace(namespace) => self.namespace(namespace),
            Declaration::UsingNamespace(path) => self.using_directive(path),
            Declaration::Using(path) => self.using_declaration(path),
            Declaration::Template(written) => template::declare(self.unit, self.body, written),
            Declaration::Instantiation(&instance) => self.unit.instantiator(self.body).explicit_instantiation(instance),
            Declaration::StaticAssert(assertion) => self.static_assertion(assertion),
            Declaration::Incomplete(ty) => self.unit.resolver(self.body).ty(ty).map(drop),
        }
    }

    /// Binds a name that must be new in the innermost block or scope.
    pub fn declare(&mut self, key: Key, binding: Binding<'a>) {
        let (symbol, scopes, lookup) = (key.symbol(), &self.unit.scopes, self.unit.lookup(self.body));
        if symbol == sym::EMPTY {
            return;
        }
        lookup.observe(binding.span, Role::Declaration, binding);
        let other_kind = match key {
            Key::Value(_) => scopes.find_here(Key::Type(symbol)).filter(|ty| !lookup.is_tag(ty.entity, symbol)),
            Key::Type(_) => scopes.find_here(Key::Value(symbol)).filter(|_| !lookup.is_tag(binding.entity, symbol)),
        };
        match scopes.find_here(key).or(other_kind) {
            None | Some(Binding { entity: Entity::Error, .. }) => self.unit.scopes.bind_here(key, binding),
            Some(earlier) => drop(lookup.redefinition(Identifier { symbol, span: binding.span }, earlier.span)),
        }
    }

    /// The name, type and attributes of a variable, a field or a parameter. It is not yet bound.
    pub fn variable(&mut self, written: &'a ast::Variable<'a>, subject: Subject) -> Variable<'a> {
        let name = written.name.last.name;
        let span = if name.span.is_none() { written.ty.span } else { name.span };
        let Qualified { mut ty, modifiers } = match self.declared_type(&written.ty, subject) {
            Ok(declared) => self.unit.oriented(declared),
            Err(Reported) => Qualified { ty: TypeId::ERROR, modifiers: written.ty.modifiers },
        };
        // A parameter's type need only be complete in the function's body, and a static member's at its definition.
        let may_be_incomplete = subject == Subject::PARAMETER
            || subject == Subject::GLOBAL && written.initializer.is_none() && self.is_enclosing_struct(ty);
        if !may_be_incomplete && self.unit.resolver(self.body).require_concrete(ty, span).is_err() {
            ty = TypeId::ERROR;
        }
        // A copy does for a reference that is only read, and for a static one, which nothing binds.
        if modifiers & (Modifiers::IDENTITY | Modifiers::STATIC | Modifiers::OUT) == Modifiers::REFERENCE {
            self.unit.error(written.ty.span, error::reference_type());
        }
        if let Type::String | Type::Object(Object::Subobject(_)) = self.unit.types().get(ty) {
            let (unit, path) = (&*self.unit, self.unit.scopes[self.unit.scopes.current()].path);
            if subject != Subject::GLOBAL || unit.declarations.current_buffer().is_some() || !path.is_empty() {
                unit.error(span, error::global_only_type(unit.show(ty)));
                ty = TypeId::ERROR;
            } else if modifiers.contains(Modifiers::EXTERN) {
                unit.error(span, error::invalid_extern(unit.show(ty)));
            }
        }
        let attributes = self.unit.attributes(self.body, subject, ty).check(written.attributes, written.annotations);
        Variable { name: Some(name.symbol).filter(|&name| name != sym::EMPTY), ty, modifiers, attributes, span }
    }

    #[inline(always)]
    fn declared_type(&mut self, written: &ast::Type<'a>, subject: Subject) -> Checked<Qualified> {
        if !are_plain(written.modifiers, subject) {
            self.check_modifiers(written, subject);
        }
        let mut resolver = self.unit.resolver(self.body);
        resolver.ty(written).inspect(|declared| resolver.warn_of_promotion(declared.ty, written))
    }

    #[inline(never)]
    fn check_modifiers(&self, written: &ast::Type<'a>, subject: Subject) {
        check_modifiers(self.unit.report(), written, subject, self.is_in_struct());
    }

    /// Whether the innermost scope is a struct's, as it is in a method too.
    fn is_in_struct(&self) -> bool {
        self.unit.scopes.record(self.unit.scopes.current()).is_some()
    }

    fn is_enclosing_struct(&self, ty: TypeId) -> bool {
        let record = self.unit.types().as_struct(self.unit.types().innermost(ty));
        record.is_some_and(|id| self.unit.declarations.record(id).state == State::BeingDefined && self.is_in_struct())
    }

    fn namespace(&mut self, written: &'a ast::Namespace<'a>) -> Checked<()> {
        let (name, scopes) = (written.name, &mut self.unit.scopes);
        self.unit.log.diagnostics().stack.check(name.span)?;
        let (outer, key) = (scopes.current(), Key::Type(name.symbol));
        let earlier = scopes.declared_in(outer, key).or(scopes.declared_in(outer, Key::Value(name.symbol)));
        let binding = earlier.unwrap_or_else(|| {
            let scope = scopes.add(outer, ScopeKind::Namespace(name.symbol));
            let binding = Binding::new(Entity::Namespace(scope), Kind::Namespace, name.span);
            scopes.bind(outer, key, binding);
            binding
        });
        let lookup = self.unit.lookup(self.body);
        let Entity::Namespace(scope) = binding.entity else { return Err(lookup.redefinition(name, binding.span)) };
        if name.symbol != sym::EMPTY {
            lookup.observe(name.span, Role::Declaration, binding);
        }
        self.unit.in_scope(self.body, scope, |unit, body| unit.declarer(body).declarations(written.members));
        Ok(())
    }

    fn alias(&mut self, written: &'a ast::Alias<'a>) -> Checked<()> {
        const KEPT: Modifiers = Modifiers::IDENTITY.union(Modifiers::PRECISE).union(Modifiers::COHERENCE);
        let (name, key) = (written.name, Key::Type(written.name.symbol));
        let mut aliased = self.declared_type(&written.ty, Subject::TYPEDEF).unwrap_or(TypeId::ERROR.into());
        aliased.modifiers &= ORIENTATION | NORMALIZATION | KEPT;
        let attributes = self.unit.attributes(self.body, Subject::TYPEDEF, aliased.ty).check(written.attributes, &[]);
        if !attributes.0.is_empty() {
            self.unit.program.alias_attributes.push((aliased.ty, attributes));
        }
        // Reflection and mangled names know an unnamed struct by its first `typedef`.
        if let Some(id) =
            self.unit.types().as_struct(aliased.ty).filter(|&id| self.unit.types().structs[id].name.is_none())
        {
            self.unit.program.types.structs[id].name = Some(name.symbol);
        }
        let lookup = self.unit.lookup(self.body);
        let is_independent = !self.body.is_function() && !lookup.is_dependent_type(&written.ty);
        match self.unit.scopes.find_here(key) {
            // An alias may be repeated.
            Some(earlier @ Binding { entity: Entity::Type(Qualified { ty, modifiers }), .. })
                if ty == aliased.ty && !(modifiers ^ aliased.modifiers).intersects(Modifiers::IDENTITY) =>
            {
                lookup.observe(name.span, Role::Declaration, earlier)
            }
            _ => self.declare(
                key,
                Binding { entity: Entity::Type(aliased), kind: Kind::Alias, span: name.span, is_independent },
            ),
        }
        Ok(())
    }

    fn constant_buffer(&mut self, written: &'a ast::Buffer<'a>) -> Checked<()> {
        let (subject, span) = (if written.is_tbuffer { Subject::TBUFFER } else { Subject::CBUFFER }, written.name.span);
        let attributes =
            self.unit.attributes(self.body, subject, TypeId::VOID).check(written.attributes, written.annotations);
        let referent = || Referent { kind: Kind::Buffer, declaration: span, ty: TypeId::VOID, detail: Detail::None };
        self.unit.log.observe(span, Role::Declaration, referent);
        let id = self.unit.program.buffers.push(Buffer {
            name: written.name.symbol,
            path: self.unit.scopes[self.unit.scopes.current()].path,
            is_texture_buffer: written.is_tbuffer,
            members: &[],
            position: self.unit.program.globals.next_key(),
            attributes,
            span,
        });
        self.unit.declarations.open_buffer(id);
        self.declarations(written.members);
        let members = self.unit.declarations.close_buffer();
        self.unit.program.buffers[id].members = self.unit.slice(&members);
        if has_mixed_offsets(written) {
            let message = "some members of this buffer have a 'packoffset' and some do not";
            self.unit.report().warn(Warning::MixedPackoffset, span, message);
        }
        if self.unit.scopes.current() != ScopeId::GLOBAL {
            self.make_visible_globally(&members);
        }
        Ok(())
    }

    /// DXC lets the members of a buffer be named without the namespace around it. Any global of that name hides them.
    fn make_visible_globally(&mut self, members: &[GlobalId]) {
        let scope = self.unit.scopes.add(ScopeId::GLOBAL, ScopeKind::Auxiliary);
        self.unit.scopes.import(ScopeId::GLOBAL, scope, Visibility::Always);
        for &id in members {
            if let Variable { name: Some(name), span, .. } = self.unit.program.globals[id].variable {
                self.unit.scopes.bind(scope, Key::Value(name), Binding::new(Entity::Global(id), Kind::Global, span));
            }
        }
    }

    fn static_assertion(&mut self, written: &'a ast::StaticAssert<'a>) -> Checked<()> {
        if self.unit.expressions(self.body).integer_constant(written.condition, "a static assertion")? != 0 {
            return Ok(());
        }
        let reason = written.message.map_or_else(String::new, |message| format!(": {message}"));
        self.unit.fail(written.span, error::static_assertion_failed(reason))
    }
}

fn has_mixed_offsets(buffer: &ast::Buffer) -> bool {
    let is_offset = |annotation: &ast::Annotation| matches!(annotation.kind, AnnotationKind::PackOffset { .. });
    let mut have_offsets = buffer.members.iter().filter_map(|member| match member {
        Declaration::Variable(variable) => Some(variable.annotations.iter().any(is_offset)),
        _ => None,
    });
    have_offsets.next().is_some_and(|first| have_offsets.any(|other| other != first))
}
