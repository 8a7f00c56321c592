//! Scopes and the names bound in them.
//!
//! Globals and locals, which nearly every use names, are found by indexing with the symbol. The members of namespaces
//! and structs share one hash table. A binding remembers when it was made and what it replaced, since a template is
//! checked long after its definition, and must see namespaces as they were then.

use bumpalo::Bump;
use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use hilsa_base::Symbol;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Node;
use super::overloads::Overloads;
use super::template::TemplateId;
use crate::tree::{GlobalId, LocalId};
use crate::types::{BuiltinType, Path, PathSegment, Qualified, StructId};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ScopeId(u32);
entity_impl!(ScopeId, "scope");

impl ScopeId {
    pub const GLOBAL: ScopeId = ScopeId(0);
}

/// A point in the order of declarations.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(u32);

impl Moment {
    pub const END: Moment = Moment(u32::MAX);
}

/// The parser has told types from values, and a variable may have the name of a struct, so the two are kept apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    Value(Symbol),
    /// Namespaces too.
    Type(Symbol),
}

impl Key {
    pub fn symbol(self) -> Symbol {
        let (Key::Value(symbol) | Key::Type(symbol)) = self;
        symbol
    }

    fn slot(self) -> usize {
        self.symbol().index() * 2 + usize::from(matches!(self, Key::Type(_)))
    }
}

/// What a name stands for.
#[derive(Clone, Copy)]
pub enum Entity<'a> {
    Local(LocalId),
    Global(GlobalId),
    Constant(Node<'a>),
    Field(StructId, u32),
    Functions(&'a Overloads<'a>),
    Type(Qualified),
    /// Of a struct, an alias or a variable.
    Template(TemplateId),
    /// As the argument for a template's template parameter.
    BuiltinTemplate(BuiltinType),
    Namespace(ScopeId),
    /// `using` directives give the name more than one meaning.
    Ambiguous,
    /// Its declaration had an error.
    Error,
}

impl Entity<'_> {
    pub fn clashes_with(self, other: Self) -> bool {
        match (self, other) {
            (Entity::Functions(_), Entity::Functions(_)) | (Entity::Error, _) | (_, Entity::Error) => false,
            (Entity::Global(one), Entity::Global(other)) => one != other,
            (Entity::Constant(one), Entity::Constant(other)) => !std::ptr::eq(one, other),
            (Entity::Type(one), Entity::Type(other)) => one.ty != other.ty,
            (Entity::Template(one), Entity::Template(other)) => one != other,
            (Entity::Namespace(one), Entity::Namespace(other)) => one != other,
            _ => true,
        }
    }
}

type Imports = SmallVec<[ScopeId; 8]>;

/// A scope whose members show through another: a base, or the namespace of a `using` directive.
#[derive(Clone, Copy)]
struct Import {
    scope: ScopeId,
    since: Moment,
    reach: Reach,
}

/// The lookups that follow an import.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    All,
    /// For a base that depends on a template's parameters, whose members the template's definition cannot see.
    Qualified,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Namespace,
    Record(StructId),
    /// Holds a template's arguments, an enum's values, or what a function's body lends to a local struct.
    Auxiliary,
}

pub struct Scope<'a> {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    pub path: Path<'a>,
    imports: SmallVec<[Import; 1]>,
    /// What namespaces gain after this is hidden from the code in the scope.
    pub horizon: Moment,
    /// Lies in an instance of a template, where a function is checked only if something calls it.
    pub is_instance: bool,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// One more than an index into `bindings`, or zero.
    global: u32,
    /// Likewise for `locals`.
    local: u32,
    /// Some scope other than the global one has the name, so a lookup must go through the scopes in turn.
    is_member: bool,
}

struct Binding<'a> {
    key: Key,
    entity: Entity<'a>,
    since: Moment,
    /// The position of the binding that this replaced, as in a [`Slot`].
    replaced: u32,
}

struct LocalBinding<'a> {
    key: Key,
    entity: Entity<'a>,
    hidden: u32,
}

pub struct Scopes<'a> {
    arena: &'a Bump,
    scopes: PrimaryMap<ScopeId, Scope<'a>>,
    slots: Vec<Slot>,
    bindings: Vec<Binding<'a>>,
    locals: Vec<LocalBinding<'a>>,
    members: FxHashMap<(ScopeId, Key), u32>,
    now: Moment,
}

impl<'a> std::ops::Index<ScopeId> for Scopes<'a> {
    type Output = Scope<'a>;

    fn index(&self, id: ScopeId) -> &Scope<'a> {
        &self.scopes[id]
    }
}

impl<'a> std::ops::IndexMut<ScopeId> for Scopes<'a> {
    fn index_mut(&mut self, id: ScopeId) -> &mut Scope<'a> {
        &mut self.scopes[id]
    }
}

impl<'a> Scopes<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        let mut scopes = PrimaryMap::new();
        scopes.push(Scope {
            kind: ScopeKind::Namespace,
            parent: None,
            path: &[],
            imports: SmallVec::new(),
            horizon: Moment::END,
            is_instance: false,
        });
        let (slots, bindings, locals, members) = Default::default();
        Scopes { arena, scopes, slots, bindings, locals, members, now: Moment(0) }
    }

    /// Saves growing a name at a time.
    pub fn make_room(&mut self, symbol_count: usize) {
        self.slots.resize(symbol_count * 2, Slot::default());
    }

    pub fn add(&mut self, parent: ScopeId, kind: ScopeKind, segment: Option<PathSegment>) -> ScopeId {
        let Scope { path: outer, horizon, is_instance, .. } = self[parent];
        let path = match segment {
            Some(last) => self.arena.alloc_slice_fill_with(outer.len() + 1, |at| *outer.get(at).unwrap_or(&last)),
            None => outer,
        };
        self.scopes.push(Scope { kind, parent: Some(parent), path, imports: SmallVec::new(), horizon, is_instance })
    }

    /// A scope in `parent` that will never see what namespaces gain from now on.
    pub fn freeze(&mut self, parent: ScopeId) -> ScopeId {
        let scope = self.add(parent, ScopeKind::Auxiliary, None);
        self[scope].horizon = self[parent].horizon.min(self.now);
        self.now.0 += 1;
        scope
    }

    /// Puts a struct's scope into the one where the struct is defined.
    pub fn reparent(&mut self, scope: ScopeId, parent: ScopeId) {
        let Scope { horizon, is_instance, .. } = self[parent];
        let scope = &mut self[scope];
        (scope.parent, scope.horizon, scope.is_instance) = (Some(parent), horizon, is_instance);
    }

    pub fn import(&mut self, into: ScopeId, scope: ScopeId, reach: Reach) {
        self.scopes[into].imports.push(Import { scope, since: self.now, reach });
    }

    /// `scope`, then each scope around it.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    /// The namespace or struct that a declaration in `scope` belongs to.
    pub fn owner(&self, scope: ScopeId) -> ScopeId {
        self.outwards(scope).find(|&scope| self[scope].kind != ScopeKind::Auxiliary).unwrap_or_default()
    }

    pub fn namespace(&self, scope: ScopeId) -> ScopeId {
        self.outwards(scope).find(|&scope| self[scope].kind == ScopeKind::Namespace).unwrap_or_default()
    }

    pub fn record(&self, scope: ScopeId) -> Option<StructId> {
        if let ScopeKind::Record(id) = self[self.owner(scope)].kind { Some(id) } else { None }
    }

    fn slot(&self, key: Key) -> Slot {
        self.slots.get(key.slot()).copied().unwrap_or_default()
    }

    fn slot_mut(&mut self, key: Key) -> &mut Slot {
        if key.slot() >= self.slots.len() {
            self.slots.resize(key.slot() + 1, Slot::default());
        }
        &mut self.slots[key.slot()]
    }

    pub fn bind(&mut self, scope: ScopeId, key: Key, entity: Entity<'a>) {
        let position = self.bindings.len() as u32 + 1;
        let replaced = if scope == ScopeId::GLOBAL {
            std::mem::replace(&mut self.slot_mut(key).global, position)
        } else {
            self.slot_mut(key).is_member = true;
            self.members.insert((scope, key), position).unwrap_or(0)
        };
        self.bindings.push(Binding { key, entity, since: self.now, replaced });
    }

    /// Whether any scope but the global one has the name.
    pub fn is_member_somewhere(&self, key: Key) -> bool {
        self.slot(key).is_member
    }

    /// What the binding at `position`, or one that it replaced, stood for at `moment`.
    #[inline]
    fn bound_at(&self, mut position: u32, moment: Moment) -> Option<Entity<'a>> {
        loop {
            let binding = &self.bindings[position.checked_sub(1)? as usize];
            if binding.since <= moment {
                return Some(binding.entity);
            }
            position = binding.replaced;
        }
    }

    /// Only a namespace can be opened again, so anything else is seen whole.
    fn moment_for(&self, scope: ScopeId, horizon: Moment) -> Moment {
        if self.is_namespace(scope) { horizon } else { Moment::END }
    }

    /// What is declared in `scope` itself.
    pub fn own(&self, scope: ScopeId, key: Key) -> Option<Entity<'a>> {
        self.own_before(scope, key, Moment::END)
    }

    pub fn own_before(&self, scope: ScopeId, key: Key, horizon: Moment) -> Option<Entity<'a>> {
        let position =
            if scope == ScopeId::GLOBAL { self.slot(key).global } else { *self.members.get(&(scope, key))? };
        self.bound_at(position, self.moment_for(scope, horizon))
    }

    /// What `scope::key` names.
    pub fn member(&self, scope: ScopeId, key: Key, horizon: Moment) -> Option<Entity<'a>> {
        self.own_before(scope, key, horizon).or_else(|| self.imported(scope, key, horizon, |_| true))
    }

    /// What an unqualified name finds in a scope's bases.
    fn inherited(&self, scope: ScopeId, key: Key, horizon: Moment) -> Option<Entity<'a>> {
        self.imported(scope, key, horizon, |import| import.reach == Reach::All && !self.is_namespace(import.scope))
    }

    /// What an unqualified name finds in a scope that is no namespace, before it looks further out.
    pub fn visible_in(&self, scope: ScopeId, key: Key) -> Option<Entity<'a>> {
        self.own(scope, key).or_else(|| self.inherited(scope, key, Moment::END))
    }

    /// What shows through from those of a scope's imports that `follows` lets pass, and from theirs.
    fn imported(
        &self,
        scope: ScopeId,
        key: Key,
        horizon: Moment,
        follows: impl Fn(Import) -> bool,
    ) -> Option<Entity<'a>> {
        if self[scope].imports.is_empty() {
            return None;
        }
        let (mut queue, mut found, mut next) = (Imports::new(), None, 0);
        self.add_imports(scope, &mut queue, horizon, follows);
        while let Some(&import) = queue.get(next) {
            next += 1;
            let entity = self.own_before(import, key, horizon);
            found = if self.is_namespace(import) { self.join(found, entity) } else { self.merge(found, entity) };
            if entity.is_none() {
                self.add_imports(import, &mut queue, horizon, |_| true);
            }
        }
        found
    }

    fn add_imports(&self, scope: ScopeId, list: &mut Imports, horizon: Moment, follows: impl Fn(Import) -> bool) {
        for &import in &self[scope].imports {
            if import.since <= self.moment_for(scope, horizon) && follows(import) && !list.contains(&import.scope) {
                list.push(import.scope);
            }
        }
    }

    fn is_namespace(&self, scope: ScopeId) -> bool {
        self[scope].kind == ScopeKind::Namespace
    }

    /// Functions join; anything else hides what is found after it.
    pub fn merge(&self, first: Option<Entity<'a>>, second: Option<Entity<'a>>) -> Option<Entity<'a>> {
        match (first, second) {
            (Some(Entity::Functions(first)), Some(Entity::Functions(second))) => {
                Some(Entity::Functions(first.joined(second, self.arena)))
            }
            _ => first.or(second),
        }
    }

    /// Two meanings of which neither hides the other.
    fn join(&self, first: Option<Entity<'a>>, second: Option<Entity<'a>>) -> Option<Entity<'a>> {
        match first.zip(second) {
            Some((first, second)) if first.clashes_with(second) => Some(Entity::Ambiguous),
            _ => self.merge(first, second),
        }
    }

    /// What an unqualified name means in `scope`, locals aside.
    #[inline]
    pub fn find(&self, scope: ScopeId, key: Key) -> Option<Entity<'a>> {
        let is_global = !self.slot(key).is_member || scope == ScopeId::GLOBAL && self[scope].imports.is_empty();
        if is_global { self.bound_at(self.slot(key).global, self[scope].horizon) } else { self.search(scope, key) }
    }

    #[inline(never)]
    fn search(&self, scope: ScopeId, key: Key) -> Option<Entity<'a>> {
        // What a `using` directive brings in counts as declared in the nearest namespace around both it and its source.
        let (mut used, horizon) = (Imports::new(), self[scope].horizon);
        let own = |scope| self.own_before(scope, key, horizon);
        self.outwards(scope).find_map(|scope| {
            let (mut user, mut next) = (Some(scope), used.len());
            while let Some(importer) = user {
                self.add_imports(importer, &mut used, horizon, |import| self.is_namespace(import.scope));
                (user, next) = (used.get(next).copied(), next + 1);
            }
            let shown = used.iter().filter(|&&source| self.outwards(source).any(|outer| outer == scope));
            let found = shown.fold(own(scope), |found, &source| self.join(found, own(source)));

            found.or_else(|| self.inherited(scope, key, horizon))
        })
    }

    pub fn local_count(&self) -> usize {
        self.locals.len()
    }

    /// The innermost local binding of `key`, if it is not below `first`.
    pub fn local(&self, key: Key, first: usize) -> Option<Entity<'a>> {
        let position = self.slot(key).local as usize;
        (position > first).then(|| self.locals[position - 1].entity)
    }

    pub fn bind_local(&mut self, key: Key, entity: Entity<'a>) {
        let position = self.locals.len() as u32 + 1;
        let hidden = std::mem::replace(&mut self.slot_mut(key).local, position);
        self.locals.push(LocalBinding { key, entity, hidden });
    }

    pub fn drop_locals(&mut self, kept: usize) {
        for binding in self.locals.drain(kept..).rev() {
            self.slots[binding.key.slot()].local = binding.hidden;
        }
    }

    /// A scope in `parent` with the local types and constants from `first` on, for a local struct to see.
    pub fn capture_locals(&mut self, parent: ScopeId, first: usize) -> ScopeId {
        let scope = self.add(parent, ScopeKind::Auxiliary, None);
        for position in first..self.locals.len() {
            let LocalBinding { key, entity, .. } = self.locals[position];
            if !matches!(entity, Entity::Local(_)) {
                self.bind(scope, key, entity);
            }
        }
        scope
    }

    /// Every name that is bound anywhere, in no order.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.locals.iter().map(|binding| binding.key).chain(self.bindings.iter().map(|binding| binding.key))
    }
}
