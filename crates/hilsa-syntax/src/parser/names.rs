//! Which names are types, templates and namespaces. The grammar is ambiguous without that: `(a) - b` may be a cast.
//!
//! The rules of lookup are in [`crate::lookup`]. Most names mean the same in every scope, so each name has a
//! [`Summary`], and a lookup of such a name reads only that.

use cranelift_entity::entity_impl;
use cranelift_entity::packed_option::PackedOption;
use hilsa_base::layered::{LayeredTable, SideTable};
use hilsa_base::{Symbol, error, sym};

use super::{Parser, Settings};
use crate::ast::{BuiltinGroup, BuiltinType, Identifier, NumericType};
use crate::lookup::{Entity, Key, Qualifier, ScopeId, ScopeKind, Scopes, Tables, Visibility};
use crate::token::Kind;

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

    /// Where a name after this one and `::` is looked up.
    pub fn qualifier(self) -> Qualifier {
        self.members().map_or(Qualifier::Opaque, Qualifier::Scope)
    }
}

impl Entity for Meaning {
    type Record = ();
    type Path = ();
    type Context = ();

    fn path((): (), _: ScopeKind<()>, (): ()) {}

    /// A set of overloads can take template arguments if one of them is a template.
    fn merge(self, other: Meaning, (): ()) -> Meaning {
        if (self, other) == (Meaning::Value, Meaning::ValueTemplate) { other } else { self }
    }

    /// What users declare wins over a built-in type. The checker reports any other conflict.
    fn join(self, other: Meaning, (): ()) -> Meaning {
        if matches!(self, Meaning::Numeric(_) | Meaning::Builtin(_)) { other } else { self.merge(other, ()) }
    }

    fn is_visible_in_local_struct(self) -> bool {
        true
    }
}

/// What all the declarations of a name so far have in common.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Summary {
    /// The parser has not yet looked at the name's spelling.
    #[default]
    Unseen,
    /// It is only ever a value. No lookup needs its declarations then, so they wait in a list that starts here.
    Value(PackedOption<PendingId>),
    /// It has one declaration, of a global type with these members.
    GlobalType(PackedOption<ScopeId>),
    /// A built-in type that no declaration hides.
    Numeric(NumericType),
    Builtin(BuiltinType),
    /// The meaning depends on the scope.
    Varies {
        is_template_somewhere: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct PendingId(u32);
entity_impl!(PendingId);

#[derive(Clone, Default)]
pub(super) struct Summaries {
    by_name: SideTable<Symbol, Summary>,
    /// The scope of a value that is not yet bound, and the next such declaration of the same name.
    pending: LayeredTable<PendingId, (ScopeId, PackedOption<PendingId>)>,
}

impl Summaries {
    pub fn freeze(&mut self) {
        self.by_name.freeze();
        self.pending.freeze();
    }
}

/// Holds the built-in types, which are visible both globally and in `namespace hlsl`.
const BUILTINS: ScopeId = ScopeId::nth(1);
const VULKAN: ScopeId = ScopeId::nth(2);

/// The scopes and summaries before the first declaration.
pub(super) fn predeclared(settings: Settings) -> (Tables<Meaning, (), ()>, Summaries) {
    let (mut scopes, mut summaries) = (Scopes::new(Tables::default(), ()), Summaries::default());
    let [builtins, vulkan, hlsl] =
        [sym::EMPTY, sym::VK, sym::HLSL].map(|name| scopes.add(ScopeId::GLOBAL, ScopeKind::Namespace(name)));
    debug_assert!(builtins == BUILTINS && vulkan == VULKAN);
    scopes.import(hlsl, builtins, Visibility::Always);
    let dx = settings.has_dx_namespace.then(|| scopes.add(ScopeId::GLOBAL, ScopeKind::Namespace(sym::DX)));
    let mut declare = |scope, name, meaning| {
        scopes.bind(scope, Key::Type(name), meaning);
        *summaries.by_name.get_mut(name) = Summary::Varies { is_template_somewhere: false };
    };
    declare(ScopeId::GLOBAL, sym::VK, Meaning::Namespace(vulkan));
    declare(ScopeId::GLOBAL, sym::HLSL, Meaning::Namespace(hlsl));
    if let Some(dx) = dx {
        declare(ScopeId::GLOBAL, sym::DX, Meaning::Namespace(dx));
        declare(dx, sym::HIT_OBJECT, Meaning::Type(None));
    }
    (scopes.into_tables(), summaries)
}

/// The built-in type that is spelled so. No prelude declares these: there are hundreds, and a shader uses a few.
fn builtin_meaning(spelling: &str, settings: Settings) -> Option<Meaning> {
    let numeric = NumericType::from_name(spelling).filter(|numeric| settings.native_16bit_types || !numeric.is_16bit());
    numeric.map(Meaning::Numeric).or_else(|| BuiltinType::from_name(spelling).map(Meaning::Builtin))
}

impl Parser<'_, '_> {
    #[inline]
    pub(super) fn in_block<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scopes.enter_block();
        let outcome = parse(self);
        self.scopes.leave(outer);
        outcome
    }

    pub(super) fn in_scope<T>(&mut self, scope: ScopeId, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scopes.enter(scope);
        let outcome = parse(self);
        self.scopes.leave(outer);
        outcome
    }

    #[inline(always)]
    fn summary(&mut self, name: Symbol) -> Summary {
        match self.summaries.by_name.get(name) {
            Summary::Unseen => self.first_summary(name),
            summary => summary,
        }
    }

    /// Declares the built-in type of this name, if there is one.
    #[inline(never)]
    fn first_summary(&mut self, name: Symbol) -> Summary {
        let meaning = builtin_meaning(self.text(name), self.settings).unwrap_or_default();
        let (summary, homes): (_, &[ScopeId]) = match meaning {
            Meaning::Numeric(numeric) => (Summary::Numeric(numeric), &[BUILTINS]),
            Meaning::Builtin(builtin) => match builtin.group() {
                BuiltinGroup::Plain | BuiltinGroup::Template => (Summary::Builtin(builtin), &[BUILTINS]),
                BuiltinGroup::GlobalVulkanTemplate => (Summary::Builtin(builtin), &[BUILTINS, VULKAN]),
                BuiltinGroup::VulkanTemplate => (Summary::Varies { is_template_somewhere: true }, &[VULKAN]),
            },
            _ => (Summary::Value(None.into()), &[]),
        };
        homes.iter().for_each(|&home| self.scopes.bind(home, Key::Type(name), meaning));
        self.summaries.by_name.grow_to(self.preprocessor.context.names.count());
        *self.summaries.by_name.get_mut(name) = summary;
        summary
    }

    /// Whether the summary alone shows that the name is a value. It may be one even if this is false.
    #[inline(always)]
    pub(super) fn is_surely_value(&self, name: Symbol) -> bool {
        matches!(self.summaries.by_name.get(name), Summary::Value(_))
    }

    /// The numeric type that a name is in every scope, if one read can tell.
    #[inline(always)]
    pub(super) fn surely_numeric(&self, name: Symbol) -> Option<NumericType> {
        if let Summary::Numeric(numeric) = self.summaries.by_name.get(name) { Some(numeric) } else { None }
    }

    pub(super) fn is_template_somewhere(&mut self, name: Symbol) -> bool {
        match self.summary(name) {
            Summary::Builtin(builtin) => builtin.is_template(),
            summary => summary == Summary::Varies { is_template_somewhere: true },
        }
    }

    /// The meaning of the name that is the token at `index`. Before `::`, no value hides a type or a namespace.
    #[inline(always)]
    pub(super) fn meaning_at(&mut self, qualifier: Qualifier, index: usize) -> Meaning {
        let name = self.at(index).symbol;
        match (self.summary(name), qualifier) {
            (Summary::Value(_), _) => Meaning::Value,
            (Summary::GlobalType(members), Qualifier::None) => Meaning::Type(members.expand()),
            (Summary::Numeric(numeric), Qualifier::None) => Meaning::Numeric(numeric),
            (Summary::Builtin(builtin), Qualifier::None) => Meaning::Builtin(builtin),
            _ => self.search(qualifier, name, index),
        }
    }

    #[inline(never)]
    fn search(&mut self, qualifier: Qualifier, name: Symbol, index: usize) -> Meaning {
        let found = match self.at(index + 1).kind {
            Kind::ColonColon => self.scopes.find_after(qualifier, Key::Type(name)),
            _ => self.scopes.find_after(qualifier, name),
        };
        found.unwrap_or_default()
    }

    /// Whether what is declared now is a template.
    #[inline]
    pub(super) fn is_in_template_head(&self) -> bool {
        !self.scopes.is_in_block() && self.scopes[self.scopes.current()].kind == ScopeKind::Auxiliary
    }

    /// The namespace or struct that a declaration outside any block adds its name to.
    fn owner(&self) -> ScopeId {
        self.scopes.owner(self.scopes.current())
    }

    /// The type or namespace that a declaration of `name` at the cursor would declare again.
    pub(super) fn earlier_type(&self, name: Symbol) -> Option<Meaning> {
        match self.scopes.is_in_block() {
            true => self.scopes.find_here(Key::Type(name)),
            false => self.scopes.declared_in(self.owner(), Key::Type(name)),
        }
    }

    /// Declares a name that has just been read.
    #[inline(always)]
    pub(super) fn declare(&mut self, name: Symbol, meaning: Meaning) {
        self.reject_template_parameter_name(name);
        if self.scopes.is_in_block() {
            self.declare_here(name, meaning);
        } else {
            self.declare_in(self.owner(), name, meaning);
        }
    }

    /// Declares a name in the innermost block, or else in the innermost scope of any kind.
    #[inline(always)]
    pub(super) fn declare_here(&mut self, name: Symbol, meaning: Meaning) {
        // A local value whose name has never been anything else hides nothing, and need not be recorded.
        if meaning != Meaning::Value || !matches!(self.summary(name), Summary::Value(_)) {
            self.bind_here(name, meaning);
        }
    }

    #[inline(never)]
    fn bind_here(&mut self, name: Symbol, meaning: Meaning) {
        let key = self.add_to_summary(name, meaning);
        self.scopes.bind_here(key, meaning);
    }

    #[inline]
    pub(super) fn declare_in(&mut self, scope: ScopeId, name: Symbol, meaning: Meaning) {
        let summary = match (self.summary(name), meaning) {
            _ if name == sym::EMPTY => return,
            (Summary::Value(next), Meaning::Value) => Summary::Value(self.summaries.pending.push((scope, next)).into()),
            (Summary::Value(pending), Meaning::Type(members)) if pending.is_none() && scope == ScopeId::GLOBAL => {
                self.scopes.bind(scope, Key::Type(name), meaning);
                Summary::GlobalType(members.into())
            }
            _ => return self.bind(scope, name, meaning),
        };
        *self.summaries.by_name.get_mut(name) = summary;
    }

    #[inline(never)]
    fn bind(&mut self, scope: ScopeId, name: Symbol, meaning: Meaning) {
        let key = self.add_to_summary(name, meaning);
        let merged = self.scopes.declared_in(scope, key).map_or(meaning, |earlier| meaning.merge(earlier, ()));
        self.scopes.bind(scope, key, merged);
    }

    /// An unnamed namespace is bound too, under `sym::EMPTY`, so that it can be opened again.
    pub(super) fn declare_namespace(&mut self, name: Symbol, scope: ScopeId) {
        let key = self.add_to_summary(name, Meaning::Namespace(scope));
        self.scopes.bind(self.scopes.current(), key, Meaning::Namespace(scope));
    }

    /// Notes that the meaning of `name` now depends on the scope, and returns the key to bind `meaning` under.
    #[inline(never)]
    fn add_to_summary(&mut self, name: Symbol, meaning: Meaning) -> Key {
        if let Summary::Value(mut next) = self.summary(name) {
            while let Some(id) = next.expand() {
                let scope;
                (scope, next) = self.summaries.pending[id];
                self.scopes.bind(scope, Key::Value(name), Meaning::Value);
            }
        }
        let is_template_somewhere = self.is_template_somewhere(name) || meaning.is_template();
        *self.summaries.by_name.get_mut(name) = Summary::Varies { is_template_somewhere };
        if matches!(meaning, Meaning::Value | Meaning::ValueTemplate) { Key::Value(name) } else { Key::Type(name) }
    }

    /// Nothing in a template can be declared with the name of one of its parameters.
    #[inline]
    pub(super) fn reject_template_parameter_name(&mut self, name: Symbol) {
        if !self.template_parameters.is_empty() && self.template_parameters.contains(&name) {
            self.error(self.previous, error::shadowed_template_parameter(self.text(name)));
        }
    }

    /// A global cannot have the name of a built-in type, except that a value may have that of a built-in struct.
    /// Returns whether the name is allowed.
    #[inline(always)]
    pub(super) fn check_not_builtin(&mut self, name: Identifier, is_type: bool) -> bool {
        let is_global = !self.scopes.is_in_block() && self.scopes.current() == ScopeId::GLOBAL;
        !is_global || self.check_global_not_builtin(name, is_type)
    }

    fn check_global_not_builtin(&mut self, name: Identifier, is_type: bool) -> bool {
        if !matches!(self.summary(name.symbol), Summary::Value(_))
            && let Some(builtin) = self.scopes.declared_in(BUILTINS, Key::Type(name.symbol))
            && (is_type || matches!(builtin, Meaning::Numeric(_)) || builtin.is_template())
        {
            self.error(name.span, error::builtin_type_redeclared(self.text(name.symbol)));
            return false;
        }
        true
    }
}
