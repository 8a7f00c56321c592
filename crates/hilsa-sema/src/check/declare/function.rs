//! Functions and methods: their signatures, overloads and redeclarations.

use hilsa_base::config::HlslVersion;
use hilsa_base::{Error, Warning, error, sym};
use hilsa_syntax::ast::{self, Identifier};
use hilsa_syntax::lookup::{Key, ScopeId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::DeclChecker;
use crate::check::Checked;
use crate::check::declarations::{Head, Signature, Source};
use crate::check::modifiers::Subject;
use crate::check::overloads::Overload;
use crate::check::scope::{Binding, Entity};
use crate::observer::{Detail, Kind, Referent, Role};
use crate::tree::{Attributes, Function, FunctionId, Variable};
use crate::types::{Modifiers, ORIENTATION, Object, Type, TypeId};

impl<'a> DeclChecker<'_, 'a> {
    pub(super) fn function(&mut self, written: &'a ast::Function<'a>) -> Checked<()> {
        let (name, is_qualified) = (written.name.last.name, written.name.is_qualified());
        let scope = match is_qualified {
            true => self.unit.resolver(self.body).member_scope(&written.name)?,
            false => self.unit.scopes.current(),
        };
        // A function that is declared inside another belongs to the namespace around both.
        let scope = if self.body.is_function() { self.unit.scopes.namespace(scope) } else { scope };
        let (owner, (function, signature)) = (self.unit.scopes.owner(scope), self.function_head(written, scope));
        self.check_context(written, owner, signature.is_member)?;
        let earlier = self.unit.lookup(self.body).earlier_declaration(owner, &function, written);
        let id = match earlier.filter(|_| !has_syntax_error(written)) {
            Some(id) => self.redeclare(id, (function, signature), written).map(|()| id)?,
            None if is_qualified && !has_syntax_error(written) => {
                return self.unit.fail(name.span, error::no_matching_declaration(self.unit.quote(name.symbol)));
            }
            None => {
                let id = self.unit.declarations.add_function(&mut self.unit.program, (function, signature));
                self.add_overload(owner, name, Overload::Function(id)).map(|()| id)?
            }
        };
        self.unit.lookup(self.body).observe_overload(name.span, Role::Declaration, Overload::Function(id));
        if self.body.is_function()
            && let Some(overloads) = self.unit.scopes.declared_in(owner, Key::Value(name.symbol))
        {
            self.unit.scopes.bind_here(Key::Value(name.symbol), overloads);
        }
        // The default arguments and the body of an instance are checked only if a call needs them.
        if !signature.is_instance {
            self.check_defaults(id, written);
            match written.body {
                None => {}
                Some(_) if self.is_in_struct() => self.unit.declarations.deferred_methods.push(id),
                Some(_) => self.unit.define_function(id),
            }
        }
        Ok(())
    }

    /// Its names are looked up in `scope`.
    pub fn function_head(&mut self, written: &'a ast::Function<'a>, scope: ScopeId) -> Head<'a> {
        let (name, owner) = (written.name.last.name, self.unit.scopes.record(scope));
        let function = self.unit.in_scope(self.body, scope, |unit, body| {
            let mut checker = unit.declarer(body);
            let result = checker.declared_type(&written.result, Subject::FUNCTION);
            let mut result = result.map_or(TypeId::ERROR.into(), |result| checker.unit.oriented(result));
            if matches!(checker.unit.types().get(result.ty), Type::String | Type::Array(_, None)) {
                checker.unit.error(written.result.span, error::invalid_result_type(checker.unit.show(result.ty)));
                result.ty = TypeId::ERROR;
            }
            let locals =
                checker.unit.arena.alloc_slice_fill_iter(written.parameters.iter().map(|it| checker.parameter(it)));
            Function {
                name: name.symbol,
                path: unit.scopes[scope].path,
                template_arguments: &[],
                this: owner.filter(|_| !result.modifiers.contains(Modifiers::STATIC)),
                parameter_count: locals.len(),
                locals,
                blocks: &[],
                constants: &[],
                result: result.ty,
                modifiers: result.modifiers,
                attributes: unit
                    .attributes(body, Subject::FUNCTION, result.ty)
                    .check(written.attributes, written.annotations),
                patch_constant_function: None,
                body: None,
                callees: &[],
                span: name.span,
            }
        });
        let defaults: Vec<_> = written.parameters.iter().filter_map(|it| it.initializer).collect();
        let signature = Signature {
            scope,
            first_span: name.span,
            is_member: owner.is_some(),
            is_const: written.is_const,
            is_instance: self.unit.scopes[scope].is_instance,
            is_specialized: false,
            defaults: self.unit.slice(&defaults),
            defaults_scope: if defaults.is_empty() { scope } else { self.unit.scopes.snapshot(scope) },
            source: if written.body.is_some() { Source::Written(written, scope) } else { Source::Missing },
        };
        (function, signature)
    }

    fn parameter(&mut self, written: &'a ast::Variable<'a>) -> Variable<'a> {
        let mut parameter = self.variable(written, Subject::PARAMETER);
        let Variable { ty, modifiers, span, .. } = parameter;
        let error = match self.unit.types().get(ty) {
            Type::Void => Some(error::void_parameter()),
            Type::Object(Object::Stream(..)) if !modifiers.contains(Modifiers::IN | Modifiers::OUT) => {
                Some(error::stream_not_inout())
            }
            _ if modifiers.contains(Modifiers::GROUPSHARED) && written.initializer.is_some() => {
                Some(error::misplaced_modifier("parameter with a default argument", "groupshared"))
            }
            _ if modifiers.contains(Modifiers::PAYLOAD) && !modifiers.contains(Modifiers::IN) => {
                Some(error::mesh_payload_not_in())
            }
            _ if modifiers.intersects(Modifiers::MESH - Modifiers::PAYLOAD) && !modifiers.contains(Modifiers::OUT) => {
                Some(error::mesh_output_not_out())
            }
            _ => None,
        };
        if let Some(error) = error {
            self.unit.error(written.ty.span, error);
            parameter.ty = TypeId::ERROR;
        }
        if modifiers.contains(Modifiers::GROUPSHARED) {
            parameter.modifiers |= Modifiers::IN | Modifiers::OUT;
            if self.unit.settings.version < HlslVersion::V202x {
                let message = "a 'groupshared' parameter is a feature of HLSL 202x";
                self.unit.report().warn(Warning::HlslGroupshared202x, written.ty.span, message);
            }
        } else if !modifiers.contains(Modifiers::OUT) {
            parameter.modifiers |= Modifiers::IN;
        }
        if parameter.name.is_some() {
            let referent = || Referent { kind: Kind::Parameter, declaration: span, ty, detail: Detail::None };
            self.unit.log.observe(span, Role::Declaration, referent);
        }
        parameter
    }

    pub(super) fn add_overload(&mut self, owner: ScopeId, name: Identifier, member: Overload) -> Checked<()> {
        let (key, scopes, lookup) = (Key::Value(name.symbol), &self.unit.scopes, self.unit.lookup(self.body));
        let earlier = scopes.declared_in(owner, key);
        let other_value = earlier.filter(|earlier| !matches!(earlier.entity, Entity::Functions(_)));
        let other_type =
            scopes.declared_in(owner, Key::Type(name.symbol)).filter(|it| !lookup.is_tag(it.entity, name.symbol));
        if let Some(other) = other_value.or(other_type) {
            return Err(lookup.redefinition(name, other.span));
        }
        let (own, unit) = (lookup.overloads_in(owner, name.symbol), &mut *self.unit);
        let family = unit.arena.alloc(unit.overloads.add(owner, own, member, &unit.program));
        let binding = Binding::new(Entity::Functions(family), Kind::Function, name.span);
        unit.scopes.bind(owner, key, unit.scopes.merge(Some(binding), earlier).unwrap_or(binding));
        Ok(())
    }

    /// Checks that a function may be declared in this way where it stands.
    fn check_context(&self, written: &ast::Function<'a>, owner: ScopeId, is_member: bool) -> Checked<()> {
        let (unit, name, modifiers) = (&*self.unit, written.name, written.result.modifiers);
        let is_inside = |scope| unit.scopes.outwards(owner).any(|outer| outer == unit.scopes.owner(scope));
        let error = if name.last.arguments.is_some() {
            error::specialization_without_template()
        } else if written.is_const && (!is_member || modifiers.contains(Modifiers::STATIC)) {
            error::misplaced_const_method()
        } else if self.body.is_function() && modifiers.intersects(Modifiers::STATIC | Modifiers::INLINE) {
            error::local_function_linkage()
        } else if name.is_qualified() && !is_inside(unit.scopes.current()) {
            error::definition_outside_namespace()
        } else if name.is_qualified() && is_member && written.body.is_none() {
            error::method_redeclared_outside()
        } else {
            if is_member && let Some(error) = operator_fault(written, &unit.names[name.last.name.symbol]) {
                unit.error(name.last.name.span, error(unit.quote(name.last.name.symbol)));
            }
            if written.body.is_none() {
                self.check_parameter_names(written);
            }
            return Ok(());
        };
        unit.fail(name.span(), error)
    }

    /// For a prototype. A body finds the same faults when it binds the names.
    fn check_parameter_names(&self, written: &ast::Function<'a>) {
        let mut seen = FxHashMap::default();
        for name in written.parameters.iter().map(|it| it.name.last.name).filter(|name| name.symbol != sym::EMPTY) {
            if let Some(earlier) = seen.insert(name.symbol, name.span) {
                self.unit.lookup(self.body).redefinition(name, earlier);
            }
        }
    }

    /// Merges a later declaration of a function into what is known of it.
    pub(super) fn redeclare(&mut self, id: FunctionId, head: Head<'a>, written: &'a ast::Function<'a>) -> Checked<()> {
        let (function, signature) = head;
        let (earlier, known) = (self.unit.program.functions[id], *self.unit.declarations.signature(id));
        let is_specializable = known.is_instance && !known.is_specialized && earlier.body.is_none();
        let (is_plain, added) = (earlier.template_arguments.is_empty(), function.modifiers - earlier.modifiers);
        let fault: Option<Fault> = match known.source {
            _ if earlier.result != function.result => Some(error::conflicting_result_type),
            Source::Written(..) if written.body.is_some() && !is_specializable => Some(error::redefinition),
            _ if is_plain && known.is_member && !written.name.is_qualified() => Some(error::method_redeclared),
            _ if is_plain && !known.is_member && added.contains(Modifiers::STATIC) => {
                Some(error::static_after_non_static)
            }
            _ => None,
        };
        if let Some(fault) = fault {
            let reported = self.unit.error(function.span, fault(self.unit.quote(function.name)));
            self.unit.report().note(earlier.span, "the earlier declaration is here");
            return Err(reported);
        }
        let mut defaults = SmallVec::<[_; 4]>::from_slice(signature.defaults);
        let optional = &written.parameters[written.parameters.len() - known.defaults.len()..];
        for repeated in optional.iter().filter_map(|parameter| parameter.initializer) {
            self.unit.error(repeated.span, error::repeated_default_argument());
            defaults.pop();
        }
        defaults.extend_from_slice(known.defaults);
        let (latest, source) =
            if written.body.is_some() { (function, signature.source) } else { (earlier, known.source) };
        self.unit.program.functions[id] = Function {
            modifiers: (earlier.modifiers - ORIENTATION) | function.modifiers,
            attributes: Attributes(self.unit.slice(&[function.attributes.0, earlier.attributes.0].concat())),
            locals: latest.locals,
            span: latest.span,
            ..earlier
        };
        let defaults_scope = if signature.defaults.is_empty() { known } else { signature }.defaults_scope;
        *self.unit.declarations.signature_mut(id) =
            Signature { defaults: self.unit.slice(&defaults), defaults_scope, source, ..known };
        Ok(())
    }

    fn check_defaults(&mut self, id: FunctionId, written: &'a ast::Function<'a>) {
        let Some(first) = written.parameters.iter().position(|it| it.initializer.is_some()) else { return };
        if self.unit.declarations.signature(id).defaults.len() < written.parameters.len() - first {
            for missing in written.parameters[first..].iter().filter(|parameter| parameter.initializer.is_none()) {
                self.unit.error(missing.ty.span, error::missing_default_argument());
            }
        } else if !self.is_in_struct() {
            // A method's may name members that are declared later, so they are checked only where they are used.
            for position in first..written.parameters.len() {
                let _ = self.unit.instantiator(self.body).default_argument(id, position);
            }
        }
    }
}

/// The parser ends such a head with a parameter of no type. It is taken as a new overload, and blamed for nothing more.
fn has_syntax_error(written: &ast::Function) -> bool {
    written.parameters.last().is_some_and(|last| matches!(last.ty.kind, ast::TypeKind::Error))
}

/// Makes an error from the name of a function.
type Fault = fn(String) -> Error;

/// What is wrong with a method, if it is an operator. Its first operand is the object.
fn operator_fault(written: &ast::Function, name: &str) -> Option<Fault> {
    let is_symbol = |byte: u8| byte.is_ascii_punctuation() && !matches!(byte, b'_' | b'$');
    let symbols =
        name.strip_prefix("operator").filter(|rest| rest.bytes().all(is_symbol) && !has_syntax_error(written))?;
    let counts = match symbols {
        "()" => 0..=usize::MAX,
        "" | "!" | "~" => 0..=0,
        "+" | "-" | "*" | "&" => 0..=1,
        _ => 1..=1,
    };
    if written.result.modifiers.contains(Modifiers::STATIC) {
        Some(error::static_operator)
    } else if !counts.contains(&written.parameters.len()) {
        Some(error::operator_parameter_count)
    } else if symbols != "()" && written.parameters.iter().any(|parameter| parameter.initializer.is_some()) {
        Some(error::operator_default_argument)
    } else {
        None
    }
}
