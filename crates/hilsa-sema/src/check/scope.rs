//! Scopes and the names bound in them.
//!
//! Globals and locals, which nearly every use names, are found by indexing with the symbol. The members of namespaces
//! and structs share one hash table.

use bumpalo::Bump;
use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use hilsa_base::Symbol;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Node;
use super::template::TemplateId;
use crate::tree::{FunctionId, GlobalId, LocalId};
use crate::types::{Path, PathSegment, Qualified, StructId};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ScopeId(u32);
entity_impl!(ScopeId, "scope");

impl ScopeId {
    pub const GLOBAL: ScopeId = ScopeId(0);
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
    Namespace(ScopeId),
    /// `using` directives give the name more than one meaning.
    Ambiguous,
    /// Its declaration had an error.
    Error,
}

impl Entity<'_> {
    fn clashes_with(self, other: Self) -> bool {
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overload {
    Function(FunctionId),
    Template(TemplateId),
}

/// A list of the functions of one name, latest first.
pub struct Overloads<'a> {
    pub latest: Overload,
    pub earlier: Option<&'a Overloads<'a>>,
}

impl<'a> Overloads<'a> {
    pub fn iter(&'a self) -> impl Iterator<Item = Overload> + 'a {
        std::iter::successors(Some(self), |list| list.earlier).map(|list| list.latest)
    }

    pub fn joined(&'a self, other: &'a Overloads<'a>, arena: &'a Bump) -> &'a Overloads<'a> {
        if std::ptr::eq(self, other) {
            return self;
        }
        let new = other.iter().filter(|&overload| !self.iter().any(|known| known == overload));
        new.fold(self, |list, latest| arena.alloc(Overloads { latest, earlier: Some(list) }))
    }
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
    /// The scopes whose members show through: bases, and the namespaces of `using` directives.
    pub imports: SmallVec<[ScopeId; 2]>,
    /// Lies in an instance of a template, where a function is checked only if something calls it.
    pub is_instance: bool,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// One more than an index into `globals`, or zero.
    global: u32,
    /// Likewise for `locals`.
    local: u32,
    /// Some scope other than the global one has the name, so a lookup must go through the scopes in turn.
    is_member: bool,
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
    globals: Vec<(Key, Entity<'a>)>,
    locals: Vec<LocalBinding<'a>>,
    members: FxHashMap<(ScopeId, Key), Entity<'a>>,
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
            is_instance: false,
        });
        let slots = Vec::new();
        Scopes { arena, scopes, slots, globals: Vec::new(), locals: Vec::new(), members: FxHashMap::default() }
    }

    /// Saves growing a name at a time.
    pub fn make_room(&mut self, symbol_count: usize) {
        self.slots.resize(symbol_count * 2, Slot::default());
    }

    pub fn add(&mut self, parent: ScopeId, kind: ScopeKind, segment: Option<PathSegment>) -> ScopeId {
        let Scope { path: outer, is_instance, .. } = self[parent];
        let path = match segment {
            Some(last) => self.arena.alloc_slice_fill_with(outer.len() + 1, |at| *outer.get(at).unwrap_or(&last)),
            None => outer,
        };
        self.scopes.push(Scope { kind, parent: Some(parent), path, imports: SmallVec::new(), is_instance })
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
        if scope == ScopeId::GLOBAL {
            self.globals.push((key, entity));
            self.slot_mut(key).global = self.globals.len() as u32;
        } else {
            self.slot_mut(key).is_member = true;
            self.members.insert((scope, key), entity);
        }
    }

    #[inline]
    fn global(&self, key: Key) -> Option<Entity<'a>> {
        self.slot(key).global.checked_sub(1).map(|index| self.globals[index as usize].1)
    }

    /// What is declared in `scope` itself.
    pub fn own(&self, scope: ScopeId, key: Key) -> Option<Entity<'a>> {
        if scope == ScopeId::GLOBAL { self.global(key) } else { self.members.get(&(scope, key)).copied() }
    }

    /// What `scope::key` names.
    pub fn member(&self, scope: ScopeId, key: Key) -> Option<Entity<'a>> {
        self.own(scope, key).or_else(|| self.imported(scope, key, |_| true))
    }

    /// What shows through from those of a scope's imports that `follows` lets pass.
    fn imported(&self, scope: ScopeId, key: Key, follows: impl Fn(ScopeId) -> bool) -> Option<Entity<'a>> {
        if self[scope].imports.is_empty() {
            return None;
        }
        let mut queue: Imports = self[scope].imports.iter().copied().filter(|&import| follows(import)).collect();
        let (mut found, mut next) = (None, 0);
        while let Some(&import) = queue.get(next) {
            next += 1;
            let entity = self.own(import, key);
            found = if self.is_namespace(import) { self.join(found, entity) } else { self.merge(found, entity) };
            if entity.is_none() {
                self.add_imports(import, &mut queue, &follows);
            }
        }
        found
    }

    fn add_imports(&self, scope: ScopeId, list: &mut Imports, follows: impl Fn(ScopeId) -> bool) {
        for &import in &self[scope].imports {
            if follows(import) && !list.contains(&import) {
                list.push(import);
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
        if is_global { self.global(key) } else { self.search(scope, key) }
    }

    #[inline(never)]
    fn search(&self, scope: ScopeId, key: Key) -> Option<Entity<'a>> {
        // What a `using` directive brings in counts as declared in the nearest namespace around both it and its source.
        let mut used = Imports::new();
        self.outwards(scope).find_map(|scope| {
            let (mut user, mut next) = (Some(scope), used.len());
            while let Some(own) = user {
                self.add_imports(own, &mut used, |import| self.is_namespace(import));
                (user, next) = (used.get(next).copied(), next + 1);
            }
            let shown = used.iter().filter(|&&source| self.outwards(source).any(|outer| outer == scope));
            let found = shown.fold(self.own(scope, key), |found, &source| self.join(found, self.own(source, key)));
            found.or_else(|| self.imported(scope, key, |import| !self.is_namespace(import)))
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
        let locals = self.locals.iter().map(|binding| binding.key);
        locals.chain(self.globals.iter().map(|&(key, _)| key)).chain(self.members.keys().map(|&(_, key)| key))
    }
}
