//! Which names are types, templates and namespaces: as much of name lookup as parsing needs.
//!
//! Most names are values in every scope. Those are never recorded, and looking one up is a single table read.

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use hilsa_base::{Names, Symbol, sym};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::ast::{BuiltinGroup, BuiltinType, NumericType, ScalarName};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ScopeId(u32);
entity_impl!(ScopeId);

pub(super) const GLOBAL: ScopeId = ScopeId(0);
const HLSL: ScopeId = ScopeId(1);
const VULKAN: ScopeId = ScopeId(2);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Meaning {
    /// Also a name that is not declared, or that depends on a template parameter.
    #[default]
    Value,
    /// A function or variable template.
    ValueTemplate,
    /// With its members, if they are known.
    Type(Option<ScopeId>),
    TypeTemplate(Option<ScopeId>),
    Namespace(ScopeId),
    Numeric(NumericType),
    Builtin(BuiltinType),
}

impl Meaning {
    pub fn is_type(self) -> bool {
        !matches!(self, Meaning::Value | Meaning::ValueTemplate | Meaning::Namespace(_))
    }

    pub fn is_template(self) -> bool {
        match self {
            Meaning::Builtin(builtin) => builtin.is_template(),
            _ => matches!(self, Meaning::ValueTemplate | Meaning::TypeTemplate(_)),
        }
    }

    pub fn members(self) -> Option<ScopeId> {
        match self {
            Meaning::Type(scope) | Meaning::TypeTemplate(scope) => scope,
            Meaning::Namespace(scope) => Some(scope),
            _ => None,
        }
    }

    fn is_vulkan(self) -> bool {
        matches!(self, Meaning::Builtin(builtin) if builtin.group() == BuiltinGroup::VulkanTemplate)
    }
}

/// Where a name is looked up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lookup {
    Unqualified,
    /// After `::` or `.`; the scope is `None` where the parser cannot know it.
    Member(Option<ScopeId>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScopeKind {
    /// A namespace or record, whose members can be named later.
    Named,
    Block,
    TemplateParameters,
}

struct Scope {
    kind: ScopeKind,
    parent: ScopeId,
    /// Scopes whose names are visible here too: bases, specialisations and used namespaces.
    imports: SmallVec<[ScopeId; 2]>,
    is_empty: bool,
    /// The latest search to have come here. Imports can form cycles.
    visit: u32,
}

/// How far an unqualified lookup of a name must go. It only ever increases.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    /// The name has not been looked at yet.
    #[default]
    Unclassified,
    /// It is a value in every scope.
    Value,
    /// It is a built-in type that nothing hides.
    Builtin,
    /// Only the global scope declares it, with the meaning at this place in `globals`.
    Global(u32),
    Search,
}

#[derive(Clone, Copy, Default)]
struct NameFacts {
    reach: Reach,
    /// The meaning where no declaration hides it.
    builtin: Option<BuiltinName>,
    /// Whether it is a value in a namespace or record, where it would hide a type that is declared later.
    is_member_somewhere: bool,
    is_template_somewhere: bool,
}

#[derive(Clone, Copy)]
enum BuiltinName {
    Numeric(NumericType),
    Other(BuiltinType),
}

impl NameFacts {
    fn builtin(self) -> Meaning {
        match self.builtin {
            None => Meaning::Value,
            Some(BuiltinName::Numeric(numeric)) => Meaning::Numeric(numeric),
            Some(BuiltinName::Other(builtin)) => Meaning::Builtin(builtin),
        }
    }
}

pub(super) struct Scopes {
    scopes: PrimaryMap<ScopeId, Scope>,
    pub current: ScopeId,
    bindings: FxHashMap<(ScopeId, Symbol), Meaning>,
    /// Spares hashing the names of most types.
    globals: Vec<Meaning>,
    facts: SecondaryMap<Symbol, NameFacts>,
    visits: u32,
    has_16bit_types: bool,
}

pub(super) fn is_16bit(numeric: NumericType) -> bool {
    matches!(numeric.scalar, ScalarName::Int16 | ScalarName::Uint16 | ScalarName::Float16)
}

impl Scopes {
    pub fn new(has_16bit_types: bool) -> Scopes {
        let mut scopes = Scopes {
            scopes: PrimaryMap::new(),
            current: GLOBAL,
            bindings: FxHashMap::default(),
            globals: Vec::new(),
            facts: SecondaryMap::new(),
            visits: 0,
            has_16bit_types,
        };
        scopes.create(ScopeKind::Named);
        for name in [sym::HLSL, sym::VK] {
            let namespace = scopes.create(ScopeKind::Named);
            scopes.bind(GLOBAL, name, Meaning::Namespace(namespace));
        }
        scopes
    }

    /// A new scope within the current one.
    pub fn create(&mut self, kind: ScopeKind) -> ScopeId {
        self.scopes.push(Scope { kind, parent: self.current, imports: SmallVec::new(), is_empty: true, visit: 0 })
    }

    pub fn enter(&mut self, kind: ScopeKind) {
        self.current = self.create(kind);
    }

    /// Leaves a scope that [`Self::enter`] made.
    pub fn leave(&mut self) {
        let left = self.current;
        self.current = self.scopes[left].parent;
        if self.scopes[left].is_empty && self.scopes.last().is_some_and(|(last, _)| last == left) {
            let mut scopes: Vec<Scope> = std::mem::take(&mut self.scopes).into();
            scopes.pop();
            self.scopes = scopes.into();
        }
    }

    /// The current scope, which stays valid after it is left.
    pub fn keep_current(&mut self) -> ScopeId {
        self.scopes[self.current].is_empty = false;
        self.current
    }

    pub fn import(&mut self, into: ScopeId, from: ScopeId) {
        if !self.scopes[into].imports.contains(&from) {
            self.scopes[into].imports.push(from);
        }
    }

    /// Makes visible here what is visible in `owner`, for a member that is defined out of line.
    pub fn import_surroundings(&mut self, mut owner: ScopeId) {
        while owner != GLOBAL {
            if self.scopes[owner].kind == ScopeKind::Named {
                self.import(self.current, owner);
            }
            owner = self.scopes[owner].parent;
        }
    }

    /// Whether what is declared now is a template.
    pub fn in_template_head(&self) -> bool {
        self.scopes[self.current].kind == ScopeKind::TemplateParameters
    }

    /// The scope that a declaration adds its name to.
    pub fn owner(&self) -> ScopeId {
        let mut scope = self.current;
        while self.scopes[scope].kind == ScopeKind::TemplateParameters {
            scope = self.scopes[scope].parent;
        }
        scope
    }

    /// What an earlier declaration in the same scope made of a name.
    pub fn earlier(&self, name: Symbol) -> Option<Meaning> {
        self.bindings.get(&(self.owner(), name)).copied()
    }

    #[inline]
    pub fn declare(&mut self, name: Symbol, meaning: Meaning, names: &Names) {
        let is_local_value = meaning == Meaning::Value && self.scopes[self.current].kind == ScopeKind::Block;
        if !(is_local_value && self.is_surely_value(name)) {
            self.declare_in(self.owner(), name, meaning, names);
        }
    }

    pub fn declare_in(&mut self, scope: ScopeId, name: Symbol, meaning: Meaning, names: &Names) {
        let facts = self.facts(name, names);
        if meaning != Meaning::Value || facts.reach != Reach::Value {
            // A function does not hide the template that it overloads.
            if meaning != Meaning::Value || self.bindings.get(&(scope, name)) != Some(&Meaning::ValueTemplate) {
                self.bind(scope, name, meaning);
            }
        } else if scope != GLOBAL && self.scopes[scope].kind == ScopeKind::Named {
            self.facts[name].is_member_somewhere = true;
            self.bindings.insert((scope, name), meaning);
        }
    }

    fn bind(&mut self, scope: ScopeId, name: Symbol, meaning: Meaning) {
        if name != sym::EMPTY {
            let facts = &mut self.facts[name];
            let is_only_global = scope == GLOBAL && !facts.is_member_somewhere;
            facts.reach =
                facts.reach.max(if is_only_global { Reach::Global(self.globals.len() as u32) } else { Reach::Search });
            self.globals.extend(is_only_global.then_some(meaning));
            facts.is_template_somewhere |= meaning.is_template();
            self.scopes[scope].is_empty = false;
            self.bindings.insert((scope, name), meaning);
        }
    }

    #[inline(always)]
    fn facts(&mut self, name: Symbol, names: &Names) -> NameFacts {
        let facts = *self.facts.get(name).unwrap_or(&NameFacts::default());
        if facts.reach == Reach::Unclassified { self.classify(name, names) } else { facts }
    }

    #[inline(never)]
    fn classify(&mut self, name: Symbol, names: &Names) -> NameFacts {
        let text = &names[name];
        if self.facts.get(name).is_none() {
            self.facts.resize(names.count());
        }
        let numeric = NumericType::from_name(text).filter(|&numeric| self.has_16bit_types || !is_16bit(numeric));
        let facts = &mut self.facts[name];
        facts.builtin =
            numeric.map(BuiltinName::Numeric).or_else(|| BuiltinType::from_name(text).map(BuiltinName::Other));
        facts.reach = match facts.builtin() {
            Meaning::Value => Reach::Value,
            builtin if builtin.is_vulkan() => Reach::Search,
            _ => Reach::Builtin,
        };
        facts.is_template_somewhere |= facts.builtin().is_template();
        *facts
    }

    /// The built-in type that has this name in the global scope, if there is one.
    pub fn global_builtin(&mut self, name: Symbol, names: &Names) -> Meaning {
        Some(self.facts(name, names).builtin()).filter(|builtin| !builtin.is_vulkan()).unwrap_or_default()
    }

    pub fn is_template_somewhere(&mut self, name: Symbol, names: &Names) -> bool {
        self.facts(name, names).is_template_somewhere
    }

    /// True for most values, at the cost of one read. False says nothing.
    #[inline(always)]
    pub fn is_surely_value(&self, name: Symbol) -> bool {
        self.facts.get(name).is_some_and(|facts| facts.reach == Reach::Value)
    }

    /// The numeric type that a name is in every scope, if that is known at the cost of one read.
    #[inline(always)]
    pub fn surely_numeric(&self, name: Symbol) -> Option<NumericType> {
        match self.facts.get(name)? {
            NameFacts { reach: Reach::Builtin, builtin: Some(BuiltinName::Numeric(numeric)), .. } => Some(*numeric),
            _ => None,
        }
    }

    #[inline]
    pub fn find(&mut self, lookup: Lookup, name: Symbol, names: &Names) -> Meaning {
        let facts = self.facts(name, names);
        match (lookup, facts.reach) {
            (_, Reach::Value) | (Lookup::Unqualified, Reach::Builtin) => facts.builtin(),
            (Lookup::Unqualified, Reach::Global(place)) => self.globals[place as usize],
            _ => self.search(lookup, name, facts.builtin(), |_| true),
        }
    }

    /// Looks up a name before `::`, which no value hides.
    pub fn find_qualifier(&mut self, lookup: Lookup, name: Symbol, names: &Names) -> Meaning {
        let builtin = self.facts(name, names).builtin();
        self.search(lookup, name, builtin, |meaning| meaning != Meaning::Value)
    }

    fn search(&mut self, lookup: Lookup, name: Symbol, builtin: Meaning, accepts: fn(Meaning) -> bool) -> Meaning {
        let mut scope = match lookup {
            Lookup::Unqualified => self.current,
            Lookup::Member(Some(scope)) => scope,
            Lookup::Member(None) => return Meaning::Value,
        };
        self.visits += 1;
        loop {
            if let Some(meaning) = self.search_with_imports(scope, name, builtin).filter(|&meaning| accepts(meaning)) {
                return meaning;
            }
            if scope == GLOBAL || lookup != Lookup::Unqualified {
                return Meaning::Value;
            }
            scope = self.scopes[scope].parent;
        }
    }

    fn search_with_imports(&mut self, start: ScopeId, name: Symbol, builtin: Meaning) -> Option<Meaning> {
        let mut queue: SmallVec<[ScopeId; 8]> = smallvec![start];
        let mut found_builtin = None;
        while let Some(id) = queue.pop() {
            let scope = &mut self.scopes[id];
            if std::mem::replace(&mut scope.visit, self.visits) == self.visits {
                continue;
            }
            if (!scope.is_empty || scope.kind == ScopeKind::Named)
                && let Some(&meaning) = self.bindings.get(&(id, name))
            {
                return Some(meaning);
            }
            if has_builtin(id, builtin) {
                found_builtin = Some(builtin);
            }
            queue.extend(scope.imports.iter().rev().copied());
        }
        found_builtin
    }
}

fn has_builtin(scope: ScopeId, builtin: Meaning) -> bool {
    match (scope, builtin) {
        (_, Meaning::Value) => false,
        (VULKAN, Meaning::Builtin(BuiltinType::SubpassInput | BuiltinType::SubpassInputMS)) => true,
        (VULKAN, _) => builtin.is_vulkan(),
        (GLOBAL | HLSL, _) => !builtin.is_vulkan(),
        _ => false,
    }
}
