//! Lists of declarations, and the declarations that start with a keyword of their own.

use hilsa_base::config::HlslVersion;
use hilsa_base::{Span, sym};

use super::paths::PathUse;
use super::scopes::{Meaning, ScopeKind};
use super::{Parsed, Parser};
use crate::ast::{Attribute, Buffer, Declaration, Namespace, StaticAssert};
use crate::token::Kind;

/// Where a declaration stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// Also at the top level and in a `cbuffer`.
    Namespace,
    Record,
    Block,
}

impl<'a> Parser<'a, '_> {
    /// Adds declarations up to a `}` or the end of the input.
    pub(super) fn declarations_to_brace(&mut self, place: Place) {
        while !matches!(self.token.kind, Kind::CloseBrace | Kind::End) {
            self.declaration_or_recover(place);
        }
    }

    pub(super) fn declaration_or_recover(&mut self, place: Place) {
        let attributes = self.attributes().unwrap_or_default();
        if !self.eat(Kind::Semicolon) && self.nested(|parser| parser.declaration(attributes, place)).is_err() {
            self.recover();
        }
        self.forget_passed_tokens();
    }

    /// Adds the declarations between braces.
    pub(super) fn braced_declarations(&mut self, place: Place) -> Parsed<()> {
        if !self.eat(Kind::OpenBrace) {
            return Err(self.expected("'{'"));
        }
        self.declarations_to_brace(place);
        if !self.eat(Kind::CloseBrace) {
            self.missing(Kind::CloseBrace);
        }
        Ok(())
    }

    /// Adds what one declaration declares.
    pub(super) fn declaration(&mut self, attributes: &'a [Attribute<'a>], place: Place) -> Parsed<()> {
        let is_outer = place == Place::Namespace;
        match self.token.symbol {
            sym::CBUFFER | sym::TBUFFER if is_outer => self.buffer(attributes),
            sym::NAMESPACE if is_outer => self.namespace(),
            sym::TECHNIQUE | sym::TECHNIQUE10 | sym::TECHNIQUE11 | sym::TECHNIQUE_CAPITALIZED => {
                self.ignore_effect(self.token.span, "technique");
                self.skip_to(Kind::OpenBrace);
                self.skip_one();
                Ok(())
            }
            sym::TEMPLATE => self.template(attributes, place),
            sym::USING => self.using(attributes),
            sym::C_STATIC_ASSERT => self.static_assert(),
            _ => {
                let specifiers = self.specifiers(attributes)?;
                self.declarators(specifiers, place)
            }
        }
    }

    pub(super) fn ignore_effect(&mut self, span: Span, what: &str) {
        self.preprocessor.warning(
            "effects-syntax",
            span,
            format!("this {what} belongs to the effect framework, and is ignored"),
        );
    }

    fn members(&mut self) -> Parsed<&'a [Declaration<'a>]> {
        let start = self.declarations.len();
        self.braced_declarations(Place::Namespace)?;
        Ok(self.take_declarations(start))
    }

    fn buffer(&mut self, attributes: &'a [Attribute<'a>]) -> Parsed<()> {
        let is_tbuffer = self.token.symbol == sym::TBUFFER;
        self.advance();
        let buffer = Buffer {
            attributes,
            is_tbuffer,
            name: self.identifier()?,
            annotations: self.annotations()?,
            members: self.members()?,
        };
        self.declarations.push(Declaration::Buffer(self.alloc(buffer)));
        Ok(())
    }

    fn namespace(&mut self) -> Parsed<()> {
        self.advance();
        let name = self.optional_identifier();
        if self.token.kind == Kind::ColonColon {
            return Err(self.error(self.token.span, "each namespace needs a definition of its own"));
        }
        let outer = self.scopes.current;
        self.scopes.current = match self.scopes.earlier(name.symbol) {
            Some(Meaning::Namespace(scope)) => scope,
            _ if name.symbol == sym::EMPTY => outer,
            _ => {
                let scope = self.scopes.create(ScopeKind::Named);
                self.declare(name.symbol, Meaning::Namespace(scope));
                scope
            }
        };
        let members = self.members();
        self.scopes.current = outer;
        self.declarations.push(Declaration::Namespace(self.alloc(Namespace { name, members: members? })));
        Ok(())
    }

    fn using(&mut self, attributes: &'a [Attribute<'a>]) -> Parsed<()> {
        let keyword = self.advance();
        if self.config.version < HlslVersion::V2021 {
            self.preprocessor.warning("hlsl-extensions", keyword, "'using' is a feature of HLSL 2021");
        }
        if self.eat_keyword(sym::NAMESPACE) {
            let known = self.path(PathUse::Value)?;
            if let Meaning::Namespace(scope) = known.meaning {
                self.scopes.import(self.scopes.current, scope);
            }
            self.declarations.push(Declaration::UsingNamespace(self.alloc(known.path)));
        } else if self.peek().kind == Kind::Equal {
            let name = self.identifier()?;
            self.advance();
            let mut specifiers = self.specifiers(attributes)?;
            specifiers.ty = self.array_bounds(specifiers.ty)?;
            self.add_alias(name, specifiers);
        } else {
            self.eat_keyword(sym::TYPENAME);
            let known = self.path(PathUse::Value)?;
            self.declare(known.path.last.name.symbol, known.meaning);
            if !matches!(known.meaning, Meaning::Numeric(_) | Meaning::Builtin(_)) {
                self.declarations.push(Declaration::Using(self.alloc(known.path)));
            }
        }
        self.expect_semicolon()
    }

    fn static_assert(&mut self) -> Parsed<()> {
        let span = self.advance();
        let assertion = self.parenthesized(|parser| {
            let condition = parser.conditional()?;
            let message = parser.eat(Kind::Comma).then(|| parser.strings());
            Ok(StaticAssert { condition, message, span })
        })?;
        self.declarations.push(Declaration::StaticAssert(self.alloc(assertion)));
        self.expect_semicolon()
    }
}
