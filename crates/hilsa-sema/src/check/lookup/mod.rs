//! What the checker adds to name lookup: its errors, what an observer learns of each name, argument-dependent lookup,
//! and which names depend on a template's parameters. It reads the tables and changes none.

mod argument_dependent;
mod built_in;
mod dependence;
mod redeclaration;

use hilsa_base::{Reported, Span, Symbol, error};
use hilsa_syntax::ast::{BuiltinType, Identifier, NumericType};
use hilsa_syntax::lookup::{Key, Qualifier, ScopeId};

pub use self::dependence::Mentions;
use super::Checked;
use super::body::Body;
use super::overloads::{Overload, Overloads};
use super::scope::{Binding, Entity};
use super::unit::Unit;
use crate::builtins::{self, Namespace};
use crate::observer::{Detail, Kind, Referent, Role};
use crate::tree::ExprKind;
use crate::types::{Type, TypeId};

#[derive(Clone, Copy)]
pub struct Lookup<'u, 'a> {
    unit: &'u Unit<'a>,
    body: &'u Body<'a>,
}

impl<'a> Unit<'a> {
    pub fn lookup<'u>(&'u self, body: &'u Body<'a>) -> Lookup<'u, 'a> {
        Lookup { unit: self, body }
    }
}

impl<'u, 'a> Lookup<'u, 'a> {
    /// Looks up a use of a name, and observes it. A use of a function is observed once its overload is chosen.
    #[inline(always)]
    pub fn find(self, qualifier: Qualifier, key: Key, span: Span) -> Option<Entity<'a>> {
        match self.find_directly(qualifier, key) {
            Some(binding) => Some(binding.entity),
            None => self.search(qualifier, key, span),
        }
    }

    #[inline(never)]
    fn find_directly(self, qualifier: Qualifier, key: Key) -> Option<&'u Binding<'a>> {
        self.unit.scopes.find_directly(qualifier, key).filter(|_| !self.unit.log.is_observed())
    }

    #[inline(never)]
    fn search(self, qualifier: Qualifier, key: Key, span: Span) -> Option<Entity<'a>> {
        let binding = self.unit.scopes.find_after(qualifier, key)?;
        if self.unit.log.is_observed() && !matches!(binding.entity, Entity::Functions(_)) {
            self.observe(span, Role::Use, binding);
        }
        Some(binding.entity)
    }

    /// [`Self::find`] for a name that must be declared.
    #[inline(always)]
    pub fn require(self, qualifier: Qualifier, key: Key, span: Span) -> Checked<Entity<'a>> {
        self.find(qualifier, key, span).ok_or_else(|| self.undeclared(qualifier, key, span))
    }

    pub fn are_methods(self, overloads: &Overloads) -> bool {
        self.unit.scopes.record(self.unit.overloads.owner(overloads)).is_some()
    }

    /// Whether `entity` is a struct or an enum under its own name, which a variable or a function may share.
    pub fn is_tag(self, entity: Entity<'a>, name: Symbol) -> bool {
        let (Entity::Type(named), types) = (entity, self.unit.types()) else { return matches!(entity, Entity::Error) };
        match types.get(named.ty) {
            Type::Struct(id) => types.structs[id].name == Some(name),
            Type::Enum(id) => types.enums[id].name == Some(name),
            other => other == Type::Error,
        }
    }

    #[inline]
    pub fn observe(self, span: Span, role: Role, binding: Binding<'a>) {
        if self.unit.log.is_observed() {
            self.observe_binding(span, role, binding);
        }
    }

    #[cold]
    fn observe_binding(self, span: Span, role: Role, binding: Binding<'a>) {
        let program = &self.unit.program;
        let (ty, detail) = match binding.entity {
            Entity::Functions(overloads) => return self.observe_overloads(span, role, overloads),
            Entity::Ambiguous => return,
            Entity::Local(id) => (self.body.local(id).ty, Detail::None),
            Entity::Global(id) => (program.globals[id].variable.ty, Detail::Global(id)),
            Entity::Constant(value) if let ExprKind::Constant(leaves) = value.kind => (value.ty, Detail::Value(leaves)),
            Entity::Constant(value) => (value.ty, Detail::None),
            Entity::Field(owner, index) => {
                let field = program.types.structs[owner].fields.get(index as usize);
                (field.map_or(TypeId::ERROR, |field| field.variable.ty), Detail::Field(owner, index))
            }
            Entity::Type(named) => (named.ty, Detail::None),
            Entity::Template(_) | Entity::BuiltinTemplate(_) | Entity::Namespace(_) => (TypeId::VOID, Detail::None),
            Entity::Error => (TypeId::ERROR, Detail::None),
        };
        self.unit.log.observe(span, role, || Referent { kind: binding.kind, declaration: binding.span, ty, detail });
    }

    pub fn observe_overloads(self, span: Span, role: Role, overloads: &Overloads) {
        self.unit.overloads.members(overloads).into_iter().for_each(|it| self.observe_overload(span, role, it));
    }

    #[inline]
    pub fn observe_overload(self, span: Span, role: Role, overload: Overload) {
        let unit = self.unit;
        unit.log.observe(span, role, || {
            let (is_member, declaration, ty, detail) = match overload {
                Overload::Function(id) => {
                    let signature = unit.declarations.signature(id);
                    (signature.is_member, signature.first_span, unit.program.functions[id].result, Detail::Function(id))
                }
                Overload::Template(id) => {
                    let template = &unit.templates[id];
                    (unit.scopes.record(template.scope).is_some(), template.name.span, TypeId::VOID, Detail::None)
                }
            };
            Referent { kind: if is_member { Kind::Method } else { Kind::Function }, declaration, ty, detail }
        });
    }

    #[inline]
    pub fn observe_built_in(self, span: Span, kind: Kind, ty: TypeId) {
        self.unit.log.observe(span, Role::Use, || Referent::built_in(kind, ty, Detail::None));
    }

    pub fn observe_unknown_member(self, span: Span, ty: TypeId) {
        self.unit.log.observe(span, Role::UnknownMember, || Referent::built_in(Kind::BuiltinType, ty, Detail::None));
    }

    #[cold]
    pub fn undeclared(self, qualifier: Qualifier, key: Key, span: Span) -> Reported {
        if self.unit.log.completed_name == Some(key.symbol()) {
            for (visible, binding) in self.unit.scopes.visible(qualifier) {
                self.observe(span, Role::Completion(visible.symbol()), binding);
            }
        }
        let name = self.unit.quote(key.symbol());
        let error = match (qualifier, key) {
            (Qualifier::None | Qualifier::Scope(ScopeId::GLOBAL), Key::Type(_)) => error::undeclared_type(name),
            (Qualifier::None | Qualifier::Scope(ScopeId::GLOBAL), _) => error::undeclared_identifier(name),
            _ => error::no_such_member(name),
        };
        self.unit.error(span, error.suggesting(self.nearest_name(qualifier, key)))
    }

    /// The visible name that is spelled most like `key`, if one is near enough to suggest.
    fn nearest_name(&self, qualifier: Qualifier, key: Key) -> Option<String> {
        /// Each search visits every name, so a source that is full of errors gets suggestions only for its first.
        const MOST_SUGGESTIONS: usize = 50;
        let (names, wanted) = (&self.unit.names, &self.unit.names[key.symbol()]);
        let tolerance = wanted.len() / 3;
        if tolerance == 0 || self.unit.log.is_exploring || self.unit.report().error_count() > MOST_SUGGESTIONS {
            return None;
        }
        let is_value = |key| matches!(key, Key::Value(_));
        let visible = self.unit.scopes.visible(qualifier).filter(|&(other, _)| is_value(other) == is_value(key));
        let intrinsics =
            builtins::function_names(Namespace::Global).filter(|_| qualifier == Qualifier::None && is_value(key));
        let types = if qualifier == Qualifier::None && !is_value(key) { types_like(wanted) } else { Vec::new() };
        let (distance, nearest) = visible
            .map(|(other, _)| &names[other.symbol()])
            .chain(intrinsics.map(|name| -> &str { name }))
            .chain(types.iter().map(String::as_str))
            .filter(|name| name.len().abs_diff(wanted.len()) <= tolerance)
            .map(|name| (strsim::osa_distance(name, wanted), name))
            .min()?;
        (distance <= tolerance).then(|| nearest.to_owned())
    }

    #[cold]
    pub fn ambiguous(self, name: Identifier) -> Reported {
        self.unit.error(name.span, error::ambiguous_name(self.unit.quote(name.symbol)))
    }

    #[cold]
    pub fn redefinition(self, name: Identifier, earlier: Span) -> Reported {
        let reported = self.unit.error(name.span, error::redefinition(self.unit.quote(name.symbol)));
        self.unit.report().note(earlier, "the earlier definition is here");
        reported
    }
}

/// The built-in types that a misspelt name may stand for. A vector or a matrix keeps the size that was written.
fn types_like(wanted: &str) -> Vec<String> {
    let size = &wanted[wanted.find(|letter: char| letter.is_ascii_digit()).unwrap_or(wanted.len())..];
    let numbers = ["float", "half", "double", "int", "uint", "bool"].map(|scalar| format!("{scalar}{size}"));
    let numbers = numbers.into_iter().filter(|name| NumericType::from_name(name).is_some());
    numbers.chain(BuiltinType::global().map(|ty| ty.name().to_owned())).filter(|name| name != wanted).collect()
}
