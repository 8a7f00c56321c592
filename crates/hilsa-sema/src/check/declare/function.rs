//! Functions and methods: their signatures, their redeclarations and their bodies.

use hilsa_base::{Reported, Span};
use hilsa_syntax::ast;
use smallvec::SmallVec;

use super::modifiers::Subject;
use crate::check::scope::{Entity, Key, Overload, Overloads, ScopeId, ScopeKind};
use crate::check::template::TemplateId;
use crate::check::{Checked, Checker, Node};
use crate::tree::{AttributeKind, Attributes, Category, ExprKind, Function, FunctionId, Variable};
use crate::types::{Modifiers, ORIENTATION, Object, Qualified, Type, TypeId};

/// What the checker knows of a function besides its [`Function`].
#[derive(Clone, Copy)]
pub struct Signature<'a> {
    /// Where the names in its signature are looked up.
    pub scope: ScopeId,
    pub is_const: bool,
    /// The default arguments of the last parameters.
    defaults: &'a [&'a ast::Expression<'a>],
    pub source: Source<'a>,
}

/// Where a function's body comes from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Missing,
    Written(&'a ast::Function<'a>, ScopeId),
    /// Whichever declaration of the template has a body.
    Instance(TemplateId),
}

impl Signature<'_> {
    pub fn optional_arguments(&self) -> usize {
        self.defaults.len()
    }
}

impl<'a> Checker<'a, '_> {
    /// The scope in which the declaration of a qualified name goes on: its owner's, with any template arguments.
    pub(in crate::check) fn member_scope(&mut self, name: &ast::Path<'a>) -> Checked<ScopeId> {
        let owner = self.declared_scope(name)?;
        if self.scopes[self.frame.scope].kind != ScopeKind::Auxiliary {
            return Ok(owner);
        }
        let scope = self.scopes.add(owner, ScopeKind::Auxiliary, None);
        self.scopes[scope].imports.push(self.frame.scope);
        Ok(scope)
    }

    fn parameter(&mut self, written: &'a ast::Variable<'a>) -> Variable<'a> {
        let mut parameter = self.declared_variable(written, Subject::PARAMETER);
        let modifiers = parameter.modifiers;
        let objection = match self.program.types.get(parameter.ty) {
            Type::Void => Some("a parameter cannot be 'void'"),
            Type::Object(Object::Stream(..)) if !modifiers.contains(Modifiers::IN | Modifiers::OUT) => {
                Some("a stream must be 'inout'")
            }
            _ if modifiers.contains(Modifiers::PAYLOAD) && !modifiers.contains(Modifiers::IN) => {
                Some("a 'payload' must be 'in'")
            }
            _ if modifiers.intersects(Modifiers::MESH - Modifiers::PAYLOAD) && !modifiers.contains(Modifiers::OUT) => {
                Some("'indices', 'vertices' and 'primitives' must be 'out'")
            }
            _ => None,
        };
        if let Some(objection) = objection {
            self.error(written.ty.span, objection);
            parameter.ty = TypeId::ERROR;
        }
        if !modifiers.contains(Modifiers::OUT) {
            parameter.modifiers |= Modifiers::IN;
        }
        parameter
    }

    /// A function as one declaration has it, in the current scope.
    pub(in crate::check) fn function_head(&mut self, written: &'a ast::Function<'a>) -> (Function<'a>, Signature<'a>) {
        let (name, scope) = (written.name.last.name, self.frame.scope);
        self.check_modifiers(&written.result, Subject::FUNCTION);
        let mut result =
            self.written_type(&written.result).map_or(TypeId::ERROR.into(), |result| self.oriented(result));
        if result.modifiers.contains(Modifiers::EXPORT) && self.scopes.record(scope).is_some() {
            self.error(written.result.span, "a method cannot be exported");
        }
        if matches!(self.program.types.get(result.ty), Type::String | Type::Array(_, None)) {
            self.error(written.result.span, format!("a function cannot return {}", self.show(result.ty)));
            result.ty = TypeId::ERROR;
        }
        let locals =
            self.arena.alloc_slice_fill_iter(written.parameters.iter().map(|parameter| self.parameter(parameter)));
        let function = Function {
            name: name.symbol,
            path: self.scopes[scope].path,
            template_arguments: &[],
            this: self.scopes.record(scope).filter(|_| !result.modifiers.contains(Modifiers::STATIC)),
            parameter_count: locals.len(),
            locals,
            result: result.ty,
            modifiers: result.modifiers,
            attributes: self.attributes(written.attributes, written.annotations, Subject::FUNCTION, result.ty),
            patch_constant_function: None,
            body: None,
            callees: &[],
            span: name.span,
        };
        let defaults: SmallVec<[_; 4]> =
            written.parameters.iter().filter_map(|parameter| parameter.initializer).collect();
        let source = if written.body.is_some() { Source::Written(written, scope) } else { Source::Missing };
        (function, Signature { scope, is_const: written.is_const, defaults: self.slice(&defaults), source })
    }

    pub(in crate::check) fn add_function(&mut self, function: Function<'a>, signature: Signature<'a>) -> FunctionId {
        self.signatures.push(signature);
        self.program.functions.push(function)
    }

    pub(in crate::check) fn overloads_in(
        &self,
        owner: ScopeId,
        name: ast::Identifier,
    ) -> impl Iterator<Item = Overload> + use<'a> {
        let overloads = match self.scopes.own(owner, Key::Value(name.symbol)) {
            Some(Entity::Functions(overloads)) => Some(overloads),
            _ => None,
        };
        overloads.into_iter().flat_map(Overloads::iter)
    }

    pub(in crate::check) fn add_overload(
        &mut self,
        owner: ScopeId,
        name: ast::Identifier,
        latest: Overload,
    ) -> Checked<()> {
        let key = Key::Value(name.symbol);
        let earlier = match self.scopes.own(owner, key) {
            Some(Entity::Functions(earlier)) => Some(earlier),
            Some(other) => return Err(self.redefinition(name, other)),
            None => None,
        };
        self.scopes.bind(owner, key, Entity::Functions(self.arena.alloc(Overloads { latest, earlier })));
        Ok(())
    }

    /// Whether `function` declares `id` again.
    pub(in crate::check) fn has_signature(
        &self,
        id: FunctionId,
        function: &Function<'a>,
        written: &ast::Function<'a>,
    ) -> bool {
        let earlier = &self.program.functions[id];
        let key = |parameter: &Variable| (parameter.ty, parameter.modifiers & (Modifiers::IN | Modifiers::OUT));
        earlier.parameters().iter().map(key).eq(function.parameters().iter().map(key))
            && self.signatures[id].is_const == written.is_const
            && earlier.path == function.path
            && (!written.is_conversion || earlier.result == function.result)
    }

    pub(super) fn function(&mut self, written: &'a ast::Function<'a>) -> Checked<()> {
        let name = written.name.last.name;
        let scope = if written.name.is_qualified() { self.member_scope(&written.name)? } else { self.frame.scope };
        // A function that is declared inside another belongs to the namespace around both.
        let scope = if self.frame.function.is_some() { self.scopes.namespace(scope) } else { scope };
        let owner = self.scopes.owner(scope);
        let (function, signature) = self.in_scope(scope, |checker| checker.function_head(written));
        let earlier = self.overloads_in(owner, name).find_map(|overload| match overload {
            Overload::Function(id) if self.has_signature(id, &function, written) => Some(id),
            _ => None,
        });
        let id = match earlier {
            Some(id) => self.redeclare(id, function, signature, written)?,
            None if written.name.is_qualified() => {
                return self
                    .fail(name.span, format!("no declaration of {} has these parameters", self.quote(name.symbol)));
            }
            None => {
                let id = self.add_function(function, signature);
                self.add_overload(owner, name, Overload::Function(id))?;
                id
            }
        };
        if !self.scopes[scope].is_instance {
            self.check_defaults(id, written);
            match written.body {
                None => {}
                Some(_) if self.scopes.record(self.frame.scope).is_some() => self.waiting_methods.push(id),
                Some(_) => self.define(id),
            }
        }
        Ok(())
    }

    pub(in crate::check) fn redeclare(
        &mut self,
        id: FunctionId,
        function: Function<'a>,
        signature: Signature<'a>,
        written: &'a ast::Function<'a>,
    ) -> Checked<FunctionId> {
        let (earlier, known) = (self.program.functions[id], self.signatures[id]);
        let is_specializable = self.scopes[known.scope].is_instance && earlier.body.is_none();
        let objection = match known.source {
            _ if earlier.result != function.result => Some("was declared with another result type"),
            Source::Written(..) if written.body.is_some() && !is_specializable => Some("is already defined"),
            _ => None,
        };
        if let Some(objection) = objection {
            let reported = self.error(function.span, format!("{} {objection}", self.quote(function.name)));
            self.diagnostics.note(earlier.span, "the earlier declaration is here");
            return Err(reported);
        }
        let mut defaults = SmallVec::<[_; 4]>::from_slice(signature.defaults);
        let optional = &written.parameters[written.parameters.len() - known.defaults.len()..];
        for repeated in optional.iter().filter_map(|parameter| parameter.initializer) {
            self.error(repeated.span, "this parameter already has a default argument");
            defaults.pop();
        }
        defaults.extend_from_slice(known.defaults);
        let latest = if written.body.is_some() { function } else { earlier };
        self.program.functions[id] = Function {
            modifiers: (earlier.modifiers - ORIENTATION) | function.modifiers,
            attributes: Attributes(self.slice(&[function.attributes.0, earlier.attributes.0].concat())),
            locals: latest.locals,
            span: latest.span,
            ..earlier
        };
        let source = if written.body.is_some() { signature.source } else { known.source };
        self.signatures[id] = Signature { defaults: self.slice(&defaults), source, ..known };
        Ok(id)
    }

    fn check_defaults(&mut self, id: FunctionId, written: &'a ast::Function<'a>) {
        let Some(first) = written.parameters.iter().position(|parameter| parameter.initializer.is_some()) else {
            return;
        };
        if self.signatures[id].optional_arguments() < written.parameters.len() - first {
            for missing in written.parameters[first..].iter().filter(|parameter| parameter.initializer.is_none()) {
                self.error(missing.ty.span, "a parameter after one with a default argument needs one too");
            }
        } else if self.scopes.record(self.frame.scope).is_none() {
            for position in first..written.parameters.len() {
                let _ = self.default_argument(id, position);
            }
        }
    }

    pub(in crate::check) fn default_argument(&mut self, id: FunctionId, position: usize) -> Checked<Node<'a>> {
        let (signature, parameters) = (self.signatures[id], self.program.functions[id].parameters());
        let written = signature.defaults[position + signature.defaults.len() - parameters.len()];
        let declared = Qualified { ty: parameters[position].ty, modifiers: parameters[position].modifiers };
        self.nested(written.span, |checker| {
            checker.in_scope(signature.scope, |checker| checker.initializer(written, declared))
        })
    }

    pub(in crate::check) fn note_call(&mut self, id: FunctionId, span: Span) {
        self.callees.push(id);
        if self.scopes[self.signatures[id].scope].is_instance && self.program.functions[id].body.is_none() {
            self.requested.push((id, span, self.usage.instantiation_depth));
        }
    }

    /// Checks the body of a function, if it has one.
    pub(in crate::check) fn define(&mut self, id: FunctionId) {
        let Source::Written(&ast::Function { body: Some(body), .. }, scope) = self.signatures[id].source else {
            return;
        };
        let (first_callee, first_loop_variable) = (self.callees.len(), self.loop_variables.len());
        self.in_scope(scope, |checker| {
            checker.enter(id);
            let statements =
                checker.collect(|checker| body.statements.iter().for_each(|statement| checker.statement(statement)));
            checker.check_end(id, body);
            let locals = checker.slice(&checker.locals[checker.frame.first_local..]);
            let callees = checker.slice(&checker.callees[first_callee..]);
            checker.locals.truncate(checker.frame.first_local);
            let function = &mut checker.program.functions[id];
            (function.body, function.locals, function.callees) = (Some(statements), locals, callees);
        });
        self.callees.truncate(first_callee);
        self.loop_variables.truncate(first_loop_variable);
    }

    fn enter(&mut self, id: FunctionId) {
        let function = self.program.functions[id];
        self.frame.function = Some(id);
        self.frame.this = function.this.map(|owner| {
            let category = if self.signatures[id].is_const { Category::ReadOnlyPlace } else { Category::Place };
            let ty = self.program.types.intern(Type::Struct(owner));
            self.node(ExprKind::This, ty, category, function.span)
        });
        for &(mut parameter) in function.parameters() {
            if self.require_complete(parameter.ty, parameter.span) == Err(Reported) {
                parameter.ty = TypeId::ERROR;
            }
            self.add_local(parameter);
        }
    }

    /// The warning is an error unless the user says otherwise.
    fn check_end(&mut self, id: FunctionId, body: ast::Body<'a>) {
        let function = &self.program.functions[id];
        let needs_value = !matches!(function.result, TypeId::VOID | TypeId::ERROR)
            && !function.attributes.any(|kind| matches!(kind, AttributeKind::ExtInstruction { .. }));
        if needs_value && !self.frame.flow.is_unreachable {
            let message =
                format!("control can reach the end of {} without returning a value", self.quote(function.name));
            self.diagnostics.warning("return-type", body.closing_brace, message);
        }
    }
}
