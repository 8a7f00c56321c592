//! Lists of declarations, and the declarations that start with a keyword of their own.

use hilsa_base::config::HlslVersion;
use hilsa_base::{Warning, error, sym};

use super::Parser;
use super::braces::Repair;
use super::names::Meaning;
use super::paths::{KnownPath, PathUse};
use crate::ast::{Attribute, Buffer, Declaration, Namespace, Path, StaticAssert, TypeKind};
use crate::lookup::ScopeKind;
use crate::token::Kind;

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// Also at the top level and in a `cbuffer`.
    Namespace,
    Record,
    Block,
}

/// What a declaration ends with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    /// A `;`, which is still to be taken.
    Semicolon,
    /// A body in braces, which has been taken.
    Body,
}

impl<'a> Parser<'a, '_> {
    /// Adds the next declaration of a namespace or `cbuffer`, or of the top level.
    pub(super) fn namespace_member(&mut self) {
        self.with_brace_repair(|parser| parser.member(Place::Namespace));
        self.forget_passed_tokens();
    }

    pub(super) fn member(&mut self, place: Place) {
        let attributes = self.leading_attributes();
        if !self.eat(Kind::Semicolon)
            && self.nested(|parser| parser.declaration(attributes, place)) == Ending::Semicolon
        {
            self.end_statement();
        }
        // Outside a function there is no telling what the braces after a damaged head hold.
        if std::mem::take(&mut self.is_recovering) {
            self.skip_one();
        }
    }

    /// Adds what one declaration declares.
    pub(super) fn declaration(&mut self, attributes: &'a [Attribute<'a>], place: Place) -> Ending {
        let is_outer = place == Place::Namespace;
        match self.token.symbol {
            sym::CBUFFER | sym::TBUFFER if is_outer => self.buffer(attributes),
            sym::NAMESPACE if is_outer => {
                self.reject_attributes(attributes);
                self.namespace();
            }
            sym::TECHNIQUE | sym::TECHNIQUE10 | sym::TECHNIQUE11 | sym::TECHNIQUE_CAPITALIZED if is_outer => {
                self.skip_technique();
            }
            sym::TEMPLATE => return self.template(attributes, place),
            sym::USING => return self.using(attributes, place),
            sym::C_STATIC_ASSERT => return self.static_assert(),
            _ => {
                let specifiers = self.specifiers(attributes);
                return self.declarators(specifiers, place);
            }
        }
        if self.is_recovering { Ending::Semicolon } else { Ending::Body }
    }

    /// Keeps the path of a declaration that ends within it.
    pub(super) fn add_incomplete_path(&mut self, path: Path<'a>) {
        let ty = self.type_here(TypeKind::Named(self.alloc(path)), path.span());
        self.declarations.push(Declaration::Incomplete(self.alloc(self.recovered_type(ty))));
    }

    pub(super) fn reject_attributes(&mut self, attributes: &[Attribute<'a>]) {
        if let Some(first) = attributes.first() {
            self.error(first.name.span, error::misplaced_attribute_list());
        }
    }

    fn members(&mut self) -> &'a [Declaration<'a>] {
        let start = self.declarations.len();
        if self.reach_body() {
            self.advance();
            self.open_namespaces += 1;
            // Each member is repaired by itself, and the list as a whole never is.
            self.repair = Repair::Done;
            while !matches!(self.token.kind, Kind::CloseBrace | Kind::End) {
                self.namespace_member();
            }
            self.open_namespaces -= 1;
            self.close_brace();
        }
        self.take_declarations(start)
    }

    #[inline(never)]
    fn buffer(&mut self, attributes: &'a [Attribute<'a>]) {
        let is_tbuffer = self.token.symbol == sym::TBUFFER;
        self.advance();
        let buffer = Buffer {
            attributes,
            is_tbuffer,
            name: self.identifier(),
            annotations: self.annotations(),
            members: self.members(),
        };
        self.declarations.push(Declaration::Buffer(self.alloc(buffer)));
    }

    #[inline(never)]
    fn namespace(&mut self) {
        self.advance();
        let name = self.optional_identifier();
        if self.token.kind == Kind::ColonColon {
            self.fail(self.token.span, error::nested_namespace_definition());
        }
        let scope = match self.earlier_type(name.symbol) {
            Some(Meaning::Namespace(scope)) => scope,
            _ => {
                let scope = self.scopes.add(self.scopes.current(), ScopeKind::Namespace(name.symbol));
                self.declare_namespace(name.symbol, scope);
                scope
            }
        };
        let members = self.in_scope(scope, Self::members);
        self.declarations.push(Declaration::Namespace(self.alloc(Namespace { name, members })));
    }

    #[inline(never)]
    fn using(&mut self, attributes: &'a [Attribute<'a>], place: Place) -> Ending {
        let keyword = self.advance();
        if self.settings.version < HlslVersion::V2021 {
            self.warn(Warning::HlslExtensions, keyword, "'using' is a feature of HLSL 2021");
        }
        let is_directive = self.eat_keyword(sym::NAMESPACE);
        if is_directive && place == Place::Record {
            self.fail(keyword, error::using_namespace_in_struct());
        } else if !is_directive && matches!(self.peek().kind, Kind::Equal | Kind::OpenBracket) {
            let (name, attributes) = (self.identifier(), self.more_attributes(attributes));
            self.expect(Kind::Equal);
            let mut specifiers = self.specifiers(attributes);
            specifiers.ty = self.array_bounds(specifiers.ty);
            self.add_alias(name, specifiers);
        } else {
            if !is_directive {
                self.eat_keyword(sym::TYPENAME);
            }
            let KnownPath { path, meaning, .. } = self.path(PathUse::Value);
            if !is_directive && !path.is_qualified() {
                self.fail(path.span(), error::unqualified_using());
            }
            if self.is_recovering {
                self.add_incomplete_path(path);
            } else if is_directive {
                if let Meaning::Namespace(scope) = meaning {
                    self.scopes.use_namespace(scope);
                }
                self.declarations.push(Declaration::UsingNamespace(self.alloc(path)));
            } else {
                self.declare(path.last.name.symbol, meaning);
                if !matches!(meaning, Meaning::Numeric(_) | Meaning::Builtin(_)) {
                    self.declarations.push(Declaration::Using(self.alloc(path)));
                }
            }
        }
        Ending::Semicolon
    }

    #[inline(never)]
    fn static_assert(&mut self) -> Ending {
        let span = self.advance();
        let assertion = self.parenthesized(|parser| {
            let condition = parser.conditional();
            let message = parser.eat(Kind::Comma).then(|| parser.strings());
            if message.is_none() {
                parser.warn(Warning::Cpp1zExtensions, span, "an assertion with no message is a feature of C++17");
            }
            StaticAssert { condition, message, span }
        });
        let assertion = StaticAssert { condition: self.finished(assertion.condition), ..assertion };
        self.declarations.push(Declaration::StaticAssert(self.alloc(assertion)));
        Ending::Semicolon
    }
}
