//! Declarators: the names of variables, functions and typedefs that follow a declaration's specifiers.

use hilsa_base::config::HlslVersion;
use hilsa_base::{Warning, error, sym};

use super::Parser;
use super::declarations::{Ending, Place};
use super::lookahead::continues_path;
use super::names::Meaning;
use super::paths::{KnownPath, PathUse};
use super::types::{FROM_CPP, Specifiers};
use crate::ast::{Alias, AnnotationKind, Declaration, Identifier, Modifiers, Path, Record, Type, TypeKind, Variable};
use crate::lookup::Visibility;
use crate::token::Kind;

impl<'a> Parser<'a, '_> {
    /// Adds all that the declarators declare.
    pub(super) fn declarators(&mut self, specifiers: Specifiers<'a>, place: Place) -> Ending {
        let is_defined = matches!(specifiers.ty.kind, TypeKind::JustDefined);
        if self.token.kind == Kind::Semicolon && !self.is_recovering {
            self.no_declarators(specifiers, place);
            return Ending::Semicolon;
        } else if is_defined && self.token.starts_line() && self.is_declaration() {
            return Ending::Semicolon;
        }
        loop {
            self.reject_pointers();
            let name = self.declared_name(place);
            let last = name.path.last.name;
            if last.symbol == sym::EMPTY && self.is_recovering {
                self.add_incomplete(specifiers.ty, name.path);
                return Ending::Semicolon;
            } else if !specifiers.is_typedef && !name.path.is_qualified() && self.check_not_builtin(last, false) {
                let meaning = if self.is_in_template_head() { Meaning::ValueTemplate } else { Meaning::Value };
                self.declare(last.symbol, meaning);
            }
            if specifiers.is_typedef || self.token.kind != Kind::OpenParen && last.symbol != sym::OPERATOR {
                self.variable_or_alias(specifiers, name, place);
            } else if self.function(specifiers, name, place) == Ending::Body {
                return Ending::Body;
            }
            if self.is_recovering && !self.is_at_unclosed_bracket() {
                self.skip_rest(Kind::Comma);
            }
            if !self.eat(Kind::Comma) {
                return Ending::Semicolon;
            }
        }
    }

    /// Keeps what there is of a declaration whose name is missing.
    #[cold]
    fn add_incomplete(&mut self, ty: Type<'a>, name: Path<'a>) {
        // A type that ends its line is checked, since an unknown word there is the real fault.
        let ty = if self.token.starts_line() { ty } else { self.recovered_type(ty) };
        self.declarations.push(Declaration::Incomplete(self.alloc(ty)));
        if name.is_qualified() {
            self.add_incomplete_path(name);
        }
    }

    /// For specifiers that a `;` follows at once.
    #[inline(never)]
    fn no_declarators(&mut self, specifiers: Specifiers<'a>, place: Place) {
        let Specifiers { ty, is_typedef, .. } = specifiers;
        let defined = self.declarations.last().copied().filter(|_| matches!(ty.kind, TypeKind::JustDefined));
        let warning = match defined {
            _ if is_typedef => "this 'typedef' has no name".to_owned(),
            Some(Declaration::Record(record)) if record.name.last.name.symbol == sym::EMPTY => {
                if place != Place::Record {
                    self.error(ty.span, error::anonymous_struct());
                }
                self.declarations.pop();
                if let Some(members) = specifiers.members.filter(|_| place == Place::Record) {
                    self.scopes.import(self.scopes.current(), members, Visibility::Always);
                }
                let is_anonymous_member = place == Place::Record;
                let record = self.alloc(Record { is_anonymous_member, ..*record });
                return self.declarations.push(Declaration::Record(record));
            }
            Some(_) if ty.modifiers.contains(Modifiers::INLINE) => {
                return self.error(ty.span, error::inline_type());
            }
            Some(_) if ty.modifiers.intersects(FROM_CPP) => {
                format!("'{}' is ignored, since no variable follows", (ty.modifiers & FROM_CPP).keyword())
            }
            Some(Declaration::Enum(_)) => return self.reject_attributes(specifiers.attributes),
            Some(_) => return,
            None if self.is_unknown_type(ty) => {
                self.error(ty.span, error::incomplete_declarator());
                return self.declarations.push(Declaration::Incomplete(self.alloc(self.recovered_type(ty))));
            }
            None => "this declares nothing".to_owned(),
        };
        self.warn(Warning::MissingDeclarations, ty.span, warning);
    }

    fn declared_name(&mut self, place: Place) -> KnownPath<'a> {
        let kind = self.token.kind;
        KnownPath::plain(match kind {
            _ if self.token.starts_line() && self.is_named_declaration() => self.missing_name(),
            Kind::Name if !continues_path(self.peek().kind) => self.optional_identifier(),
            Kind::Colon if place == Place::Record => self.optional_identifier(),
            Kind::OpenParen if self.after_name_in_parentheses(self.position).is_some() => self.name_in_parentheses(),
            Kind::OpenParen => {
                self.fail(self.previous, error::incomplete_declarator());
                self.missing_name()
            }
            _ => return self.path(PathUse::Value),
        })
    }

    fn name_in_parentheses(&mut self) -> Identifier {
        match self.token.kind {
            Kind::OpenParen => self.nested(|parser| parser.parenthesized(Self::name_in_parentheses)),
            _ => self.identifier(),
        }
    }

    pub(super) fn add_alias(&mut self, name: Identifier, specifiers: Specifiers<'a>) {
        let Specifiers { attributes, ty, members, .. } = specifiers;
        self.declare_type(name.symbol, members);
        self.declarations.push(Declaration::Alias(self.alloc(Alias { attributes, name, ty })));
    }

    fn variable_or_alias(&mut self, specifiers: Specifiers<'a>, known: KnownPath<'a>, place: Place) {
        let name = known.path;
        let variable = self.variable(specifiers, name, place);
        if place != Place::Record && variable.initializer.is_none() {
            self.skip_state_block();
        }
        if specifiers.is_typedef {
            if self.is_in_template_head() {
                self.error(name.span(), error::typedef_template());
            }
            let annotation = variable.annotations.iter().find(|it| !matches!(it.kind, AnnotationKind::Register(_)));
            let value = variable.initializer.or(variable.bit_width);
            if let Some(span) = annotation.map(|it| it.span).or(value.map(|it| it.span)) {
                self.error(span, error::typedef_with_extras());
            }
            self.add_alias(name.last.name, Specifiers { ty: variable.ty, ..specifiers });
        } else if known.is_operator {
            self.error(name.span(), error::operator_as_variable());
        } else if specifiers.is_effect {
            self.ignore_effect(specifiers.ty.span, "object");
        } else {
            self.declarations.push(Declaration::Variable(self.alloc(variable)));
        }
    }

    /// Parses all that follows a variable's name.
    #[inline(always)]
    fn variable(&mut self, specifiers: Specifiers<'a>, name: Path<'a>, place: Place) -> Variable<'a> {
        let mut variable = Variable {
            ty: self.array_bounds(specifiers.ty),
            attributes: self.more_attributes(specifiers.attributes),
            name,
            annotations: self.annotations(),
            bit_width: None,
            initializer: None,
        };
        if place == Place::Record && self.eat(Kind::Colon) {
            let width = self.conditional();
            self.require_version(HlslVersion::V2021, width.span, "bit-fields");
            if let Some(annotation) = variable.annotations.first() {
                self.error(annotation.span, error::annotated_bit_field());
            }
            // After `float4 position :` it is more likely a semantic that is missing.
            variable.bit_width = Some(width).filter(|_| !self.is_recovering);
        }
        self.skip_effect_annotation();
        if self.eat(Kind::Equal) {
            if place == Place::Record && !variable.ty.modifiers.contains(Modifiers::STATIC) {
                self.error(self.previous, error::field_initializer());
                self.initializer();
            } else if !self.eat_keyword(sym::SAMPLER_STATE) {
                let initializer = self.initializer();
                variable.initializer = Some(self.finished(initializer));
            }
        }
        variable
    }

    /// A parameter, or the variable of a condition: one declarator, whose name may be left out.
    pub(super) fn parameter(&mut self) -> Variable<'a> {
        if self.token.kind == Kind::Ellipsis {
            self.fail(self.token.span, error::variadic_function());
        }
        let specifiers = self.plain_specifiers();
        self.reject_pointers();
        let is_parenthesized = self.token.kind == Kind::OpenParen;
        let name = if is_parenthesized { self.name_in_parentheses() } else { self.optional_identifier() };
        self.declare(name.symbol, Meaning::Value);
        self.variable(specifiers, Path::unqualified(name), Place::Block)
    }
}
