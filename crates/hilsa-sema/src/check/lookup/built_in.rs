//! Looking up intrinsics and built-in constants, which are in no scope, and listing what an unresolved call could mean.

use hilsa_base::{Span, Symbol, sym};
use hilsa_syntax::ast::{self, Identifier};
use hilsa_syntax::lookup::{Key, Qualifier, ScopeId, ScopeKind};

use super::Lookup;
use crate::builtins::{self, Builtin, Namespace};
use crate::check::scope::{Binding, Entity};
use crate::check::unit::Unit;
use crate::observer::{Detail, Kind, Referent, Role};
use crate::types::{Object, Type, TypeId};

impl Unit<'_> {
    /// Declares `dx` and `dx::HitObject`. Their functions are rows of the table of built-ins, and are not bound here.
    pub fn declare_dx_namespace(&mut self) {
        let namespace = self.scopes.add(ScopeId::GLOBAL, ScopeKind::Namespace(sym::DX));
        let hit_object = self.scopes.add(namespace, ScopeKind::Namespace(sym::HIT_OBJECT));
        let ty = Entity::Type(self.program.types.intern(Type::Object(Object::Hit)).into());
        let entity = Entity::Namespace(namespace);
        self.scopes.bind(ScopeId::GLOBAL, Key::Type(sym::DX), Binding::new(entity, Kind::Namespace, Span::NONE));
        self.scopes.bind(namespace, Key::Type(sym::HIT_OBJECT), Binding::new(ty, Kind::BuiltinType, Span::NONE));
        self.declarations.hit_object_scope = Some(hit_object);
    }
}

impl<'a> Lookup<'_, 'a> {
    /// The namespace within `dx` in which a function's name is found. Those of `dx` itself are visible wherever its one
    /// type is, so using-directives apply to them.
    #[inline]
    pub fn dx_namespace(self, qualifier: Qualifier, name: Symbol) -> Option<Namespace> {
        if qualifier == Qualifier::Scope(self.unit.declarations.hit_object_scope?) {
            return Some(Namespace::HitObject);
        }
        builtins::find_function(&self.unit.names[name], Namespace::Dx)?;
        let Entity::Type(named) = self.unit.scopes.find_after(qualifier, Key::Type(sym::HIT_OBJECT))?.entity else {
            return None;
        };
        (self.unit.types().as_object(named.ty) == Some(Object::Hit)).then_some(Namespace::Dx)
    }

    /// The namespace of built-ins that `path` looks in.
    #[inline]
    pub fn built_in_namespace(self, path: &ast::Path) -> Option<Namespace> {
        let is_in_vulkans = || {
            let name = &self.unit.names[path.last.name.symbol];
            builtins::find_function(name, Namespace::Vulkan).is_some()
                || builtins::constant(name, Namespace::Vulkan).is_some()
        };
        match path.qualifiers {
            [] if self.unit.declarations.uses_vulkan_namespace && is_in_vulkans() => Some(Namespace::Vulkan),
            [] => Some(Namespace::Global),
            [only] if only.name.symbol == sym::HLSL => Some(Namespace::Global),
            [only] if only.name.symbol == sym::VK && self.unit.settings.is_vulkan_dialect() => Some(Namespace::Vulkan),
            _ => None,
        }
    }

    /// For a call that has failed: observes the overloads that lookup has `found`, or else the intrinsics of the name.
    #[cold]
    pub fn observe_callees(self, found: Option<Entity<'a>>, path: &ast::Path) {
        let name = path.last.name;
        if let Some(Entity::Functions(overloads)) = found {
            self.observe_overloads(name.span, Role::Candidate, overloads);
        } else if let (None, Some(namespace)) = (found, self.built_in_namespace(path)) {
            let rows = builtins::find_function(&self.unit.names[name.symbol], namespace);
            self.observe_rows(name, Kind::Intrinsic, TypeId::VOID, rows.into_iter().flat_map(|rows| rows.0));
        }
    }

    /// Likewise for a call of a built-in method on a value of type `ty`.
    #[cold]
    pub fn observe_built_in_methods(self, ty: TypeId, name: Identifier) {
        let rows = self.unit.types().as_object(ty).into_iter().flat_map(builtins::methods_of);
        let mut rows = rows.filter(|row| row.name == &self.unit.names[name.symbol]).peekable();
        if rows.peek().is_none() {
            self.observe_unknown_member(name.span, ty);
        }
        self.observe_rows(name, Kind::BuiltinMethod, ty, rows);
    }

    fn observe_rows(self, name: Identifier, kind: Kind, ty: TypeId, rows: impl Iterator<Item = &'static Builtin>) {
        for row in rows {
            let referent = || Referent::built_in(kind, ty, Detail::Builtin(row));
            self.unit.log.observe(name.span, Role::Candidate, referent);
        }
    }
}
