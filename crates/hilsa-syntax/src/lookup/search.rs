//! Unqualified and qualified lookup: <https://eel.is/c++draft/basic.lookup.unqual> and
//! <https://eel.is/c++draft/basic.lookup.qual>.

use hilsa_base::Symbol;
use smallvec::SmallVec;

use super::{BindingId, Entity, Import, Key, Point, ScopeId, Scopes, Visibility};

/// What a lookup asks for. A [`Key`] finds only its own kind of name. A [`Symbol`] finds either kind, and a value then
/// hides a type of the same scope.
pub trait Query: Copy {
    fn keys(self) -> impl Iterator<Item = Key>;
}

impl Query for Key {
    #[inline]
    fn keys(self) -> impl Iterator<Item = Key> {
        std::iter::once(self)
    }
}

impl Query for Symbol {
    #[inline]
    fn keys(self) -> impl Iterator<Item = Key> {
        std::iter::once(Key::Value(self)).chain(std::iter::once(Key::Type(self)))
    }
}

/// What stands before a name, and so where it is looked up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Qualifier {
    None,
    Scope(ScopeId),
    /// Something whose members these tables do not hold. For the parser that is an object or a dependent type, and
    /// for the checker a built-in namespace.
    Opaque,
}

type ScopeList = SmallVec<[ScopeId; 8]>;

impl<E: Entity> Scopes<E> {
    /// What an unqualified name means at the current position.
    #[inline(always)]
    pub fn find(&self, query: impl Query) -> Option<E> {
        match self.find_local(query) {
            Some(&local) => Some(local),
            None => self.find_from(self.current(), query),
        }
    }

    /// What a name means after `qualifier` at the current position.
    #[inline(always)]
    pub fn find_after(&self, qualifier: Qualifier, query: impl Query) -> Option<E> {
        match qualifier {
            Qualifier::None => self.find(query),
            Qualifier::Scope(scope) => self.find_member(scope, query, self.sees_until()),
            Qualifier::Opaque => None,
        }
    }

    /// What [`Self::find_after`] finds, if that takes no search through other scopes. Most lookups end so.
    #[inline(always)]
    pub fn find_directly(&self, qualifier: Qualifier, key: Key) -> Option<&E> {
        let scope = match qualifier {
            Qualifier::None if let Some(local) = self.find_local(key) => return Some(local),
            Qualifier::None if !self.is_member_somewhere(key) => ScopeId::GLOBAL,
            Qualifier::Scope(scope) => scope,
            Qualifier::None | Qualifier::Opaque => return None,
        };
        self.bound_in(scope, key, self.sees_until())
    }

    /// Every name that [`Self::find_after`] finds after `qualifier`, once each and in no set order.
    pub fn visible(&self, qualifier: Qualifier) -> impl Iterator<Item = (Key, E)> {
        let mut keys: Vec<Key> = self.tables.shortcuts.keys().filter(|&key| self.is_bound_somewhere(key)).collect();
        keys.extend(self.locals.keys());
        keys.sort_unstable();
        keys.dedup();
        keys.into_iter().filter_map(move |key| Some((key, self.find_after(qualifier, key)?)))
    }

    fn is_bound_somewhere(&self, key: Key) -> bool {
        self.tables.shortcuts.get(key).global.is_some() || self.is_member_somewhere(key)
    }

    /// What an unqualified name means in `scope`, outside any block.
    #[inline(always)]
    pub fn find_from(&self, scope: ScopeId, query: impl Query) -> Option<E> {
        if self.is_member_somewhere(query) && (scope != ScopeId::GLOBAL || !self[scope].imports.is_empty()) {
            return self.search_outwards(scope, query);
        }
        self.declared_until(ScopeId::GLOBAL, query, self[scope].sees_until)
    }

    /// What `scope::name` means to code that sees namespaces as they were at the point `until`.
    pub fn find_member(&self, scope: ScopeId, query: impl Query, until: Point) -> Option<E> {
        match self.declared_until(scope, query, until) {
            None => self.imported(scope, query, until, |_| true),
            own => own,
        }
    }

    /// Whether an unqualified lookup that reaches `scope`, which is no namespace, ends there.
    pub fn ends_lookup(&self, scope: ScopeId, key: Key) -> bool {
        self.declared_in(scope, key).or_else(|| self.inherited(scope, key, Point::END)).is_some()
    }

    /// What `scope` itself declares.
    #[inline]
    pub fn declared_in(&self, scope: ScopeId, query: impl Query) -> Option<E> {
        self.declared_until(scope, query, Point::END)
    }

    /// What `scope` itself declares, as code sees it that sees namespaces as they were at the point `until`.
    #[inline(always)]
    pub fn declared_until(&self, scope: ScopeId, query: impl Query, until: Point) -> Option<E> {
        for key in query.keys() {
            if let Some(&entity) = self.bound_in(scope, key, until) {
                return Some(entity);
            }
        }
        None
    }

    #[inline(always)]
    fn bound_in(&self, scope: ScopeId, key: Key, until: Point) -> Option<&E> {
        let shortcut = self.tables.shortcuts.get(key);
        match scope {
            ScopeId::GLOBAL => self.bound_at(shortcut.global, until),
            _ => self.member(scope, key, shortcut.first_member?, until),
        }
    }

    /// `first` is the shortcut's.
    #[inline(never)]
    fn member(&self, scope: ScopeId, key: Key, first: BindingId, until: Point) -> Option<&E> {
        let latest = match self.tables.bindings[first].scope == scope {
            true => first,
            false => *self.tables.members.get(&(scope, key))?,
        };
        self.bound_at(Some(latest), self.limit_for(scope, until))
    }

    /// Whether any scope but the global one declares the name.
    #[inline]
    pub fn is_member_somewhere(&self, query: impl Query) -> bool {
        query.keys().any(|key| self.tables.shortcuts.get(key).first_member.is_some())
    }

    /// [`Entity::merge`] for two meanings that may be absent.
    pub fn merge(&self, first: Option<E>, second: Option<E>) -> Option<E> {
        match (first, second) {
            (Some(first), Some(second)) => Some(first.merge(second, self.context)),
            _ => first.or(second),
        }
    }

    fn join(&self, first: Option<E>, second: Option<E>) -> Option<E> {
        first.into_iter().chain(second).reduce(|first, second| first.join(second, self.context))
    }

    /// The entity of `latest`, or of the binding that held in its place at `point`.
    #[inline]
    fn bound_at(&self, mut latest: Option<BindingId>, point: Point) -> Option<&E> {
        loop {
            let binding = &self.tables.bindings[latest?];
            if binding.since <= point {
                return Some(&binding.entity);
            }
            latest = binding.replaced;
        }
    }

    /// Only a namespace can be opened again, so every other scope is seen whole.
    fn limit_for(&self, scope: ScopeId, until: Point) -> Point {
        if until != Point::END && self.is_namespace(scope) { until } else { Point::END }
    }

    /// The members of a namespace that a using-directive names count as declared in the nearest namespace around both
    /// it and the directive: <https://eel.is/c++draft/namespace.udir>.
    #[inline(never)]
    fn search_outwards(&self, start: ScopeId, query: impl Query) -> Option<E> {
        let (mut used, until) = (ScopeList::new(), self[start].sees_until);
        let declared = |scope| self.declared_until(scope, query, until);
        self.outwards(start).find_map(|scope| {
            if used.is_empty() && self[scope].imports.is_empty() {
                return declared(scope);
            }
            // Directives are transitive, so each namespace that is added is searched for more of them.
            let (mut user, mut next) = (Some(scope), used.len());
            while let Some(importer) = user {
                self.add_imports(importer, &mut used, until, |import| self.is_namespace(import.scope));
                (user, next) = (used.get(next).copied(), next + 1);
            }
            let enclosed = used.iter().filter(|&&namespace| self.outwards(namespace).any(|outer| outer == scope));
            let found = enclosed.fold(declared(scope), |found, &namespace| self.join(found, declared(namespace)));
            found.or_else(|| self.inherited(scope, query, until))
        })
    }

    /// What an unqualified name finds in the bases of `scope`.
    fn inherited(&self, scope: ScopeId, query: impl Query, until: Point) -> Option<E> {
        let is_base = |import: Import| import.visibility == Visibility::Always && !self.is_namespace(import.scope);
        self.imported(scope, query, until, is_base)
    }

    /// Searches, breadth first, those imports of `scope` that `follows` accepts, and then all of theirs.
    fn imported(&self, scope: ScopeId, query: impl Query, until: Point, follows: impl Fn(Import) -> bool) -> Option<E> {
        if self[scope].imports.is_empty() {
            return None;
        }
        let (mut queue, mut found, mut next) = (ScopeList::new(), None, 0);
        self.add_imports(scope, &mut queue, until, follows);
        while let Some(&import) = queue.get(next) {
            next += 1;
            let entity = self.declared_until(import, query, until);
            found = if self.is_namespace(import) { self.join(found, entity) } else { self.merge(found, entity) };
            if entity.is_none() {
                self.add_imports(import, &mut queue, until, |_| true);
            }
        }
        found
    }

    /// Imports can form cycles, so a scope that is in `list` is not added again.
    fn add_imports(&self, scope: ScopeId, list: &mut ScopeList, until: Point, follows: impl Fn(Import) -> bool) {
        let (known, limit) = (list.len(), self.limit_for(scope, until));
        for &import in &self[scope].imports {
            if import.since <= limit && follows(import) && !list[..known].contains(&import.scope) {
                list.push(import.scope);
            }
        }
    }
}
