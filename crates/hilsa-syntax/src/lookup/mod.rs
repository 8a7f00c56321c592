//! Scopes and name lookup, for both the parser and the checker.
//!
//! HLSL takes its rules from C++: <https://eel.is/c++draft/basic.lookup>. They are written here once, generic over the
//! [`Entity`] that a name stands for. The parser only records whether a name is a type, a template or a value, and the
//! checker records the declaration. Each has a table of its own, since the checker may run far behind the parser, and
//! visits a template once for each instance.
//!
//! This file makes scopes and binds names, `blocks.rs` keeps the current position and the local names, and
//! `search.rs` looks names up.

mod blocks;
mod search;

use cranelift_entity::{EntityRef, entity_impl};
use hilsa_base::layered::{LayeredMap, LayeredTable, SideTable};
use hilsa_base::{Symbol, sym};
use smallvec::SmallVec;

pub use self::blocks::Outer;
use self::blocks::{Locals, Position};
pub use self::search::{Qualifier, Query};

/// What a name stands for.
pub trait Entity: Copy {
    /// Identifies a struct.
    type Record: Copy + Eq;
    /// The qualified name of a scope. The default is the global scope's.
    type Path: Copy + Default;
    /// What the functions below need, such as an arena.
    type Context: Copy;

    /// The path of a new scope within the scope that has the path `outer`.
    fn path(outer: Self::Path, kind: ScopeKind<Self::Record>, context: Self::Context) -> Self::Path;

    /// What a name means where `self` hides `other`, unless both are functions, which overload each other.
    fn merge(self, other: Self, context: Self::Context) -> Self;

    /// What a name means where using-directives make both visible, so that neither hides the other.
    fn join(self, other: Self, context: Self::Context) -> Self;

    /// Whether the methods of a struct that is defined in a function can name this local of the function.
    fn is_visible_in_local_struct(self) -> bool;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ScopeId(u32);
entity_impl!(ScopeId);

impl ScopeId {
    pub const GLOBAL: ScopeId = ScopeId::nth(0);

    /// Scopes are numbered in the order of their making.
    pub(crate) const fn nth(index: u32) -> ScopeId {
        ScopeId(index)
    }
}

/// Blocks are not among these: their names are on a stack.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind<R> {
    /// The name is `sym::EMPTY` for an unnamed namespace and for the global one.
    Namespace(Symbol),
    Record(R),
    /// A scope that declarations do not belong to. It holds a template's parameters, an enum's values, or the locals
    /// that a struct in a function can see.
    Auxiliary,
}

/// A point in the order of declarations.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point(u32);

impl Point {
    pub const END: Point = Point(u32::MAX);
}

/// A name with its kind. One scope can have both a struct and a variable or function of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    Value(Symbol),
    /// A type or a namespace.
    Type(Symbol),
}

impl Key {
    pub fn symbol(self) -> Symbol {
        let (Key::Value(symbol) | Key::Type(symbol)) = self;
        symbol
    }
}

impl EntityRef for Key {
    fn new(index: usize) -> Key {
        if index.is_multiple_of(2) { Key::Value(Symbol::new(index / 2)) } else { Key::Type(Symbol::new(index / 2)) }
    }

    #[inline]
    fn index(self) -> usize {
        self.symbol().index() * 2 + usize::from(matches!(self, Key::Type(_)))
    }
}

/// Which lookups see the members of an imported scope.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    Always,
    /// For a base that depends on a template's parameters: <https://eel.is/c++draft/temp.dep>.
    WhenQualified,
}

/// A scope whose members are visible in another: a base, or the namespace of a using-directive.
#[derive(Clone, Copy)]
struct Import {
    scope: ScopeId,
    since: Point,
    visibility: Visibility,
}

#[derive(Clone)]
pub struct Scope<R, P> {
    pub kind: ScopeKind<R>,
    pub path: P,
    /// Whether it lies in an instance of a template.
    pub is_instance: bool,
    /// What namespaces gain after this point is hidden from the code in the scope.
    pub sees_until: Point,
    parent: Option<ScopeId>,
    imports: SmallVec<[Import; 1]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct BindingId(std::num::NonZeroU32);

impl EntityRef for BindingId {
    fn new(index: usize) -> BindingId {
        BindingId(std::num::NonZeroU32::MIN.saturating_add(index as u32))
    }

    #[inline]
    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// A template is checked long after its definition, and must see namespaces as they were then. So a binding keeps the
/// point at which it was made, and the binding that it replaced.
#[derive(Clone, Copy)]
struct Binding<E> {
    scope: ScopeId,
    entity: E,
    since: Point,
    replaced: Option<BindingId>,
}

/// A name's latest bindings. Most names are members of one scope at most, and a lookup finds those with no hashing.
#[derive(Clone, Copy, Default)]
struct Shortcut {
    global: Option<BindingId>,
    /// In the first scope other than the global one that declared it.
    first_member: Option<BindingId>,
}

/// All scopes but blocks. A value that [`Scopes::freeze`] returns can be shared, and cloned without copying entries.
#[derive(Clone)]
pub struct Tables<E, R, P> {
    scopes: LayeredTable<ScopeId, Scope<R, P>>,
    bindings: LayeredTable<BindingId, Binding<E>>,
    shortcuts: SideTable<Key, Shortcut>,
    /// The latest bindings that no shortcut holds.
    members: LayeredMap<(ScopeId, Key), BindingId>,
    now: Point,
}

impl<E, R, P: Default> Default for Tables<E, R, P> {
    /// Only the global scope, with nothing in it.
    fn default() -> Self {
        let (mut scopes, bindings, shortcuts, members, now) =
            (LayeredTable::default(), Default::default(), Default::default(), Default::default(), Point(0));
        scopes.push(Scope {
            kind: ScopeKind::Namespace(sym::EMPTY),
            path: P::default(),
            is_instance: false,
            sees_until: Point::END,
            parent: None,
            imports: SmallVec::new(),
        });
        Tables { scopes, bindings, shortcuts, members, now }
    }
}

/// The scopes of a translation unit, and a position in them.
pub struct Scopes<E: Entity> {
    tables: Tables<E, E::Record, E::Path>,
    locals: Locals<E>,
    position: Position,
    context: E::Context,
}

impl<E: Entity> std::ops::Index<ScopeId> for Scopes<E> {
    type Output = Scope<E::Record, E::Path>;

    #[inline]
    fn index(&self, id: ScopeId) -> &Self::Output {
        &self.tables.scopes[id]
    }
}

impl<E: Entity> Scopes<E> {
    /// Starts at the global scope of `tables`.
    pub fn new(tables: Tables<E, E::Record, E::Path>, context: E::Context) -> Self {
        Scopes { tables, locals: Locals::default(), position: Position::default(), context }
    }

    /// What has been declared so far. Call it between declarations at the top level.
    pub fn freeze(&mut self) -> Tables<E, E::Record, E::Path> {
        let Tables { scopes, bindings, shortcuts, members, now: _ } = &mut self.tables;
        scopes.freeze();
        bindings.freeze();
        shortcuts.freeze();
        members.freeze();
        self.tables.clone()
    }

    pub(crate) fn into_tables(self) -> Tables<E, E::Record, E::Path> {
        self.tables
    }

    /// Makes room for so many symbols at once, which is quicker than growing for each.
    pub fn reserve(&mut self, symbol_count: usize) {
        self.tables.shortcuts.grow_to(2 * symbol_count);
        self.locals.reserve(2 * symbol_count);
    }

    /// A new scope within `parent`. The members of an unnamed namespace are visible around it.
    pub fn add(&mut self, parent: ScopeId, kind: ScopeKind<E::Record>) -> ScopeId {
        let Scope { path, is_instance, sees_until, .. } = self[parent];
        let (path, imports) = (E::path(path, kind, self.context), SmallVec::new());
        let scope =
            self.tables.scopes.push(Scope { kind, path, is_instance, sees_until, parent: Some(parent), imports });
        if kind == ScopeKind::Namespace(sym::EMPTY) {
            self.import(parent, scope, Visibility::Always);
        }
        scope
    }

    /// A new scope within `parent`, for the arguments of an instance of a template.
    pub fn add_instance(&mut self, parent: ScopeId) -> ScopeId {
        let scope = self.add(parent, ScopeKind::Auxiliary);
        self.tables.scopes[scope].is_instance = true;
        scope
    }

    /// A new scope within `parent` that never sees what namespaces gain from now on: a point of definition.
    pub fn snapshot(&mut self, parent: ScopeId) -> ScopeId {
        self.add_snapshot(parent, parent)
    }

    fn add_snapshot(&mut self, parent: ScopeId, written_in: ScopeId) -> ScopeId {
        let scope = self.add(parent, ScopeKind::Auxiliary);
        self.tables.scopes[scope].sees_until = self[written_in].sees_until.min(self.tables.now);
        self.tables.now.0 += 1;
        scope
    }

    /// The scope for the rest of a declaration, at the current position, of a member of `owner` by its qualified name.
    pub fn out_of_line(&mut self, owner: ScopeId) -> ScopeId {
        let here = self.current();
        let has_parameters = self[here].kind == ScopeKind::Auxiliary;
        if !has_parameters && (!self[owner].is_instance || owner == here) {
            return owner;
        }
        // It sees all that was declared before it, which may be more than its struct saw.
        let scope = self.add_snapshot(owner, here);
        // With no parameters it is an explicit specialisation, which sees even the dependent bases of its template.
        self.import(scope, if has_parameters { here } else { owner }, Visibility::Always);
        scope
    }

    /// Moves a struct's scope, since its definition may see other names than its first declaration did.
    pub fn reparent(&mut self, scope: ScopeId, parent: ScopeId) {
        let Scope { sees_until, is_instance, .. } = self[parent];
        let scope = &mut self.tables.scopes[scope];
        (scope.parent, scope.sees_until, scope.is_instance) = (Some(parent), sees_until, is_instance);
    }

    /// Makes the members of `scope` visible in `into`, whose own members hide them.
    pub fn import(&mut self, into: ScopeId, scope: ScopeId, visibility: Visibility) {
        if self[into].imports.iter().all(|import| import.scope != scope) {
            let since = self.tables.now;
            self.tables.scopes[into].imports.push(Import { scope, since, visibility });
        }
    }

    /// Replaces any earlier meaning that `key` has in `scope`.
    pub fn bind(&mut self, scope: ScopeId, key: Key, entity: E) {
        let Tables { bindings, shortcuts, members, now, .. } = &mut self.tables;
        let (id, shortcut) = (bindings.next_key(), shortcuts.get_mut(key));
        let replaced = if scope == ScopeId::GLOBAL {
            shortcut.global.replace(id)
        } else if shortcut.first_member.is_none_or(|first| bindings[first].scope == scope) {
            shortcut.first_member.replace(id)
        } else {
            members.insert((scope, key), id)
        };
        bindings.push(Binding { scope, entity, since: *now, replaced });
    }

    /// `scope`, then each scope around it.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    /// The namespace or struct that a declaration in `scope` belongs to.
    pub fn owner(&self, scope: ScopeId) -> ScopeId {
        self.outwards(scope).find(|&scope| self[scope].kind != ScopeKind::Auxiliary).unwrap_or_default()
    }

    /// The innermost namespace that is or holds `scope`.
    pub fn namespace(&self, scope: ScopeId) -> ScopeId {
        self.outwards(scope).find(|&scope| self.is_namespace(scope)).unwrap_or_default()
    }

    /// The struct that a declaration in `scope` belongs to.
    pub fn record(&self, scope: ScopeId) -> Option<E::Record> {
        if let ScopeKind::Record(id) = self[self.owner(scope)].kind { Some(id) } else { None }
    }

    fn is_namespace(&self, scope: ScopeId) -> bool {
        matches!(self[scope].kind, ScopeKind::Namespace(_))
    }
}
