//! What names stand for. The scopes that hold them, and the rules of lookup, are shared with the parser.

use bumpalo::Bump;
use hilsa_base::{Span, Symbol, sym};
use hilsa_syntax::lookup::{self, Key, ScopeId, ScopeKind};

use super::Node;
use super::overloads::Overloads;
use crate::observer::Kind;
use crate::tree::{GlobalId, LocalId};
use crate::types::{BuiltinType, Path, PathSegment, Qualified, StructId, TemplateId};

pub type Scopes<'a> = lookup::Scopes<Binding<'a>>;
pub type FrozenScopes<'a> = lookup::Tables<Binding<'a>, StructId, Path<'a>>;
/// `Key::Type` or `Key::Value`.
pub type KeyKind = fn(Symbol) -> Key;

/// A tag of one byte would have it copied in unaligned pieces, on which the processor stalls.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Entity<'a> {
    Local(LocalId),
    Global(GlobalId),
    Constant(Node<'a>),
    Field(StructId, u32),
    Functions(&'a Overloads<'a>),
    Type(Qualified),
    /// A template of a struct, an alias or a variable.
    Template(TemplateId),
    /// The argument of a template template parameter, such as `Texture2D`.
    BuiltinTemplate(BuiltinType),
    Namespace(ScopeId),
    /// Using-directives give the name more than one meaning.
    Ambiguous,
    /// Its declaration had an error.
    Error,
}

impl Entity<'_> {
    /// Whether one name cannot stand for both.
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

/// An entity, with the declaration that gave it a name.
#[derive(Clone, Copy)]
pub struct Binding<'a> {
    pub entity: Entity<'a>,
    pub kind: Kind,
    pub span: Span,
    /// In an instance of a template: the variable's type, or the aliased one, does not depend on the arguments.
    pub is_independent: bool,
}

impl<'a> Binding<'a> {
    pub fn new(entity: Entity<'a>, kind: Kind, span: Span) -> Self {
        Binding { entity, kind, span, is_independent: false }
    }
}

impl<'a> lookup::Entity for Binding<'a> {
    type Record = StructId;
    type Path = Path<'a>;
    type Context = &'a Bump;

    fn path(outer: Path<'a>, kind: ScopeKind<StructId>, arena: &'a Bump) -> Path<'a> {
        let last = match kind {
            ScopeKind::Auxiliary | ScopeKind::Namespace(sym::EMPTY) => return outer,
            ScopeKind::Namespace(name) => PathSegment::Namespace(name),
            ScopeKind::Record(id) => PathSegment::Struct(id),
        };
        arena.alloc_slice_fill_with(outer.len() + 1, |index| *outer.get(index).unwrap_or(&last))
    }

    fn merge(self, other: Self, arena: &'a Bump) -> Self {
        match (self.entity, other.entity) {
            (Entity::Functions(first), Entity::Functions(second)) => {
                Binding { entity: Entity::Functions(first.joined(second, arena)), ..self }
            }
            _ => self,
        }
    }

    fn join(self, other: Self, arena: &'a Bump) -> Self {
        match self.entity.clashes_with(other.entity) {
            true => Binding { entity: Entity::Ambiguous, ..self },
            false => self.merge(other, arena),
        }
    }

    fn is_visible_in_local_struct(self) -> bool {
        !matches!(self.entity, Entity::Local(_))
    }
}
