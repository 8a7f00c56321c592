//! Type specifiers with their modifiers, and array bounds.

use hilsa_base::config::MatrixOrder;
use hilsa_base::{Span, Warning, error, sym};
use smallvec::SmallVec;

use super::Parser;
use super::effects::is_effect_type;
use super::lookahead::{Start, continues_path, is_scalar_keyword, keyword_modifier};
use super::names::Meaning;
use super::paths::PathUse;
use crate::ast::{
    Attribute, BuiltinType, Modifiers, NumericType, Path, ScalarName, Shape, TemplateArgument, Type, TypeKind,
};
use crate::lookup::{Qualifier, ScopeId};
use crate::token::{Flags, Kind, Token};

/// All that comes before the declarators of a declaration.
#[derive(Clone, Copy)]
pub(super) struct Specifiers<'a> {
    pub attributes: &'a [Attribute<'a>],
    pub ty: Type<'a>,
    /// The members of the type, if they are known.
    pub members: Option<ScopeId>,
    pub is_typedef: bool,
    /// The type is one of the effect framework's, whose objects are dropped.
    pub is_effect: bool,
}

/// The modifiers that come from C++, and so may also follow the type.
pub(super) const FROM_CPP: Modifiers = Modifiers::CONST
    .union(Modifiers::VOLATILE)
    .union(Modifiers::STATIC)
    .union(Modifiers::EXTERN)
    .union(Modifiers::INLINE);

/// The modifiers that DXC lets a declaration repeat with no warning.
const MAY_REPEAT: Modifiers = Modifiers::PRECISE
    .union(Modifiers::UNIFORM)
    .union(Modifiers::SHARED)
    .union(Modifiers::GROUPSHARED)
    .union(Modifiers::COHERENCE)
    .union(Modifiers::EXPORT);

impl<'a> Parser<'a, '_> {
    /// A type with no name declared, as in a cast.
    pub(super) fn type_name(&mut self) -> Type<'a> {
        let ty = self.plain_specifiers().ty;
        let storage = ty.modifiers & (Modifiers::STATIC | Modifiers::EXTERN | Modifiers::INLINE);
        if !storage.is_empty() {
            self.error(ty.span, error::storage_class_in_type(storage.keyword()));
        }
        self.reject_pointers();
        self.array_bounds(ty)
    }

    /// Specifiers where no type can be defined.
    pub(super) fn plain_specifiers(&mut self) -> Specifiers<'a> {
        let (start, declared) = (self.token.span, self.declarations.len());
        let mut specifiers = self.specifiers(&[]);
        if self.declarations.len() > declared || specifiers.is_typedef {
            self.declarations.truncate(declared);
            self.fail(start, error::misplaced_type_definition());
            specifiers.ty.kind = TypeKind::Error;
        }
        specifiers
    }

    /// The modifiers and the type. A struct or enum that they define is added to the declarations.
    #[inline]
    pub(super) fn specifiers(&mut self, attributes: &'a [Attribute<'a>]) -> Specifiers<'a> {
        let mut specifiers = self.blank_specifiers(attributes);
        if let Some(numeric) = self.surely_numeric(self.token.symbol)
            && self.peek().kind == Kind::Name
        {
            specifiers.ty.kind = TypeKind::Numeric(numeric);
            self.advance();
        } else {
            self.add_specifiers(&mut specifiers);
        }
        specifiers
    }

    #[inline(never)]
    fn add_specifiers(&mut self, specifiers: &mut Specifiers<'a>) {
        loop {
            if let Some(modifier) = self.modifier_at(self.position) {
                self.add_modifier(&mut specifiers.ty, modifier);
            } else if self.token.kind == Kind::OpenBracket && !self.is_recovering {
                specifiers.attributes = self.more_attributes(specifiers.attributes);
            } else if self.eat_keyword(sym::TYPEDEF) {
                specifiers.is_typedef = true;
            } else {
                break;
            }
        }
        self.base_type(specifiers);
        if self.is_recovering {
            specifiers.ty = self.recovered_type(specifiers.ty);
            return;
        }
        while self.token.kind == Kind::Keyword && !(self.token.starts_line() && self.is_modified_declaration()) {
            if let Some(modifier) = keyword_modifier(self.token.symbol) {
                if !FROM_CPP.contains(modifier) {
                    self.error(self.token.span, error::modifier_after_type(self.text(self.token.symbol)));
                }
                self.add_modifier(&mut specifiers.ty, modifier);
            } else if self.eat_keyword(sym::UNSIGNED) {
                specifiers.ty.kind = self.make_unsigned(specifiers.ty.kind, self.previous);
            } else if self.eat_keyword(sym::TYPEDEF) {
                specifiers.is_typedef = true;
            } else {
                break;
            }
        }
    }

    /// Specifiers that have no type yet.
    pub(super) fn blank_specifiers(&self, attributes: &'a [Attribute<'a>]) -> Specifiers<'a> {
        let ty = self.type_here(TypeKind::Error, self.token.span);
        Specifiers { attributes, ty, members: None, is_typedef: false, is_effect: false }
    }

    pub(super) fn type_here(&self, kind: TypeKind<'a>, span: Span) -> Type<'a> {
        Type { kind, modifiers: Modifiers::empty(), pack_matrix: self.pack_matrix(), tag: None, span }
    }

    fn pack_matrix(&self) -> Option<MatrixOrder> {
        if self.token.flags.contains(Flags::ROW_MAJOR) {
            Some(MatrixOrder::RowMajor)
        } else {
            self.token.flags.contains(Flags::COLUMN_MAJOR).then_some(MatrixOrder::ColumnMajor)
        }
    }

    fn add_modifier(&mut self, ty: &mut Type<'a>, modifier: Modifiers) {
        let span = self.advance();
        let repeated = ty.modifiers & modifier;
        if repeated.intersects(Modifiers::IN | Modifiers::OUT) {
            self.error(span, error::repeated_direction(repeated.keyword()));
        } else if !(repeated - MAY_REPEAT).is_empty() {
            let name =
                if FROM_CPP.contains(repeated) { Warning::DuplicateDeclSpecifier } else { Warning::IgnoredAttributes };
            self.warn(name, span, format!("'{}' is given twice", repeated.keyword()));
        }
        ty.modifiers |= modifier;
    }

    /// A type with no modifiers.
    pub(super) fn base_type(&mut self, specifiers: &mut Specifiers<'a>) {
        let Token { symbol, span: start, .. } = self.token;
        specifiers.ty.kind = match symbol {
            _ if let Some(numeric) = self.surely_numeric(symbol) => {
                self.advance();
                TypeKind::Numeric(numeric)
            }
            _ if self.token.kind == Kind::Name || self.token.kind == Kind::ColonColon => self.named_type(specifiers),
            sym::STRUCT | sym::CLASS | sym::INTERFACE => self.record(specifiers),
            sym::ENUM => self.enumeration(specifiers),
            sym::VOID => {
                self.advance();
                TypeKind::Void
            }
            sym::TYPENAME => {
                self.advance();
                self.named_type(specifiers)
            }
            sym::UNSIGNED => self.unsigned_type(specifiers),
            sym::DECLTYPE => {
                self.advance();
                TypeKind::Decltype(self.parenthesized(Self::expression))
            }
            keyword if is_scalar_keyword(keyword) => self.named_type(specifiers),
            // The parser adds the type of a conversion function when it has read the name.
            sym::OPERATOR if self.peek().is_word() => return,
            _ => return self.expected("a type"),
        };
        // As in DXC, a `#pragma pack_matrix` applies if it comes before the token that follows the type.
        (specifiers.ty.span, specifiers.ty.pack_matrix) = (self.since(start), self.pack_matrix());
    }

    fn named_type(&mut self, specifiers: &mut Specifiers<'a>) -> TypeKind<'a> {
        match self.token.is_word().then(|| self.meaning_at(Qualifier::None, self.position)) {
            Some(Meaning::Numeric(numeric)) => {
                self.advance();
                return TypeKind::Numeric(numeric);
            }
            Some(Meaning::Type(members)) if self.token.kind == Kind::Name && !continues_path(self.peek().kind) => {
                specifiers.members = members;
                let path = Path::unqualified(self.optional_identifier());
                return TypeKind::Named(self.alloc(path));
            }
            _ => {}
        }
        self.type_by_path(specifiers)
    }

    #[inline(never)]
    fn type_by_path(&mut self, specifiers: &mut Specifiers<'a>) -> TypeKind<'a> {
        let known = self.path(PathUse::Type);
        specifiers.members = known.meaning.members();
        match known.meaning {
            Meaning::Numeric(numeric) => TypeKind::Numeric(numeric),
            Meaning::Builtin(builtin) if known.meaning.is_template() || known.path.last.arguments.is_none() => {
                TypeKind::Builtin(builtin, known.path.last.arguments)
            }
            Meaning::Builtin(builtin) => {
                self.error(known.path.span(), error::builtin_type_not_template(builtin.name()));
                TypeKind::Error
            }
            Meaning::Value if !known.path.is_qualified() => self.unknown_type(known.path, specifiers),
            _ => TypeKind::Named(self.alloc(known.path)),
        }
    }

    /// A name that is no type. The checker reports it, unless it only lacks `-enable-16bit-types`.
    fn unknown_type(&mut self, path: Path<'a>, specifiers: &mut Specifiers<'a>) -> TypeKind<'a> {
        let name = self.text(path.last.name.symbol);
        specifiers.is_effect = is_effect_type(name);
        if !self.settings.native_16bit_types && NumericType::from_name(name).is_some_and(NumericType::is_16bit) {
            self.error(path.span(), error::needs_16bit_types(name));
            return TypeKind::Error;
        }
        TypeKind::Named(self.alloc(path))
    }

    #[cold]
    fn unsigned_type(&mut self, specifiers: &mut Specifiers<'a>) -> TypeKind<'a> {
        let keyword = self.advance();
        while let Some(modifier) = keyword_modifier(self.token.symbol) {
            self.add_modifier(&mut specifiers.ty, modifier);
        }
        if self.token.symbol == sym::UNSIGNED || !matches!(self.start_at(self.position), Start::TypeName(_)) {
            return TypeKind::Numeric(NumericType { scalar: ScalarName::Uint, shape: Shape::Scalar });
        }
        let kind = self.named_type(specifiers);
        self.make_unsigned(kind, keyword)
    }

    fn make_unsigned(&mut self, kind: TypeKind<'a>, keyword: Span) -> TypeKind<'a> {
        match kind {
            TypeKind::Numeric(NumericType { scalar, shape }) if let Some(scalar) = unsigned(scalar) => {
                TypeKind::Numeric(NumericType { scalar, shape })
            }
            TypeKind::Builtin(
                builtin @ (BuiltinType::Vector | BuiltinType::Matrix),
                Some(arguments @ [TemplateArgument::Type(element), ..]),
            ) => {
                let mut arguments = arguments.to_vec();
                arguments[0] =
                    TemplateArgument::Type(Type { kind: self.make_unsigned(element.kind, keyword), ..*element });
                TypeKind::Builtin(builtin, Some(self.slice(&arguments)))
            }
            _ => {
                self.error(keyword, error::invalid_unsigned());
                TypeKind::Error
            }
        }
    }

    /// Reports and passes over `*` and `&` in a declarator.
    #[inline(always)]
    pub(super) fn reject_pointers(&mut self) {
        while matches!(self.token.kind, Kind::Star | Kind::Ampersand | Kind::AndAnd) {
            self.reject_pointer();
        }
    }

    #[cold]
    fn reject_pointer(&mut self) {
        let error = if self.token.kind == Kind::Star { error::pointer_type() } else { error::reference_type() };
        let span = self.advance();
        self.error(span, error);
    }

    /// Makes `element` an array for each `[length]` that follows.
    #[inline]
    pub(super) fn array_bounds(&mut self, element: Type<'a>) -> Type<'a> {
        if self.token.kind == Kind::OpenBracket { self.nested(|parser| parser.array_of(element)) } else { element }
    }

    fn array_of(&mut self, element: Type<'a>) -> Type<'a> {
        let mut lengths = SmallVec::<[_; 4]>::new();
        while self.token.kind == Kind::OpenBracket
            && self.peek().kind != Kind::OpenBracket
            && !(self.is_recovering && self.token.starts_line())
        {
            self.deepen();
            let length = self.bracketed(Kind::CloseBracket, |parser| {
                (parser.token.kind != Kind::CloseBracket).then(|| parser.assignment())
            });
            lengths.push(length.map(|length| self.finished(length)));
        }
        let wrap = |inner, length| Type { kind: TypeKind::Array { element: self.alloc(inner), length }, ..element };
        lengths.into_iter().rev().fold(element, wrap)
    }
}

fn unsigned(scalar: ScalarName) -> Option<ScalarName> {
    Some(match scalar {
        ScalarName::Int | ScalarName::Uint => ScalarName::Uint,
        ScalarName::Min16Int | ScalarName::Min16Uint => ScalarName::Min16Uint,
        ScalarName::Int16 | ScalarName::Uint16 => ScalarName::Uint16,
        ScalarName::Int64 | ScalarName::Uint64 => ScalarName::Uint64,
        _ => return None,
    })
}
