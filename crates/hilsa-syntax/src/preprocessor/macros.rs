//! The table of macros, `#define` and `#undef`. A body is lexed when it is first expanded: most never are.

use std::ops::{Index, Range};

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{SecondaryMap, entity_impl};
use hilsa_base::layered::LayeredTable;
use hilsa_base::{Error, Reported, Span, Symbol, Warning, error, sym};

use super::{MacroRole, Preprocessor, Sight};
use crate::lexer::Lexer;
use crate::token::{Flags, Kind, Token};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct MacroId(u32);
entity_impl!(MacroId);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Object,
    Function,
    /// The last parameter takes all the remaining arguments.
    Variadic,
    /// `__LINE__` and the like, which the preprocessor works out.
    Computed,
}

#[derive(Clone)]
pub(super) struct Macro {
    pub name_span: Span,
    pub form: Form,
    /// In [`Definitions::parameters`].
    parameters: Range<u32>,
    pub body_span: Span,
    body: Option<Body>,
    pub is_expanding: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Body {
    /// The bounds of its tokens in [`Macros::tokens`].
    start: u32,
    end: u32,
    /// Has no parameters and no `##`, so its expansion is a copy.
    pub is_plain: bool,
}

impl Body {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Macro {
    fn new(name_span: Span, form: Form, parameters: Range<u32>, body_span: Span) -> Macro {
        Macro { name_span, form, parameters, body_span, body: None, is_expanding: false }
    }

    /// From its name to the end of its body.
    pub fn span(&self) -> Span {
        self.name_span.to(self.body_span)
    }

    pub fn parameter_count(&self) -> usize {
        self.parameters.len()
    }
}

/// Every definition so far, in force or not: one may be replaced while its arguments are being read.
#[derive(Clone)]
pub(super) struct Definitions {
    pub macros: LayeredTable<MacroId, Macro>,
    parameters: Vec<Symbol>,
}

impl Default for Definitions {
    fn default() -> Definitions {
        let mut macros = LayeredTable::default();
        macros.push(Macro::new(Span::NONE, Form::Computed, 0..0, Span::NONE));
        Definitions { macros, parameters: Vec::new() }
    }
}

pub(super) struct Macros {
    by_name: SecondaryMap<Symbol, PackedOption<MacroId>>,
    pub definitions: Definitions,
    /// The tokens of all bodies, with spans that count from the start of their body.
    pub tokens: Vec<Token>,
}

/// They share the first definition.
const COMPUTED: [Symbol; 5] =
    [sym::LINE_MACRO, sym::FILE_MACRO, sym::COUNTER_MACRO, sym::PRAGMA_OPERATOR, sym::HAS_INCLUDE];

impl Index<MacroId> for Macros {
    type Output = Macro;

    fn index(&self, id: MacroId) -> &Macro {
        &self.definitions.macros[id]
    }
}

impl Macros {
    pub fn new(definitions: Definitions) -> Macros {
        let mut by_name = SecondaryMap::new();
        COMPUTED.into_iter().for_each(|name| by_name[name] = MacroId(0).into());
        Macros { by_name, definitions, tokens: Vec::new() }
    }

    /// The definitions without their tokens, which a later job lexes again if it needs them.
    pub fn freeze(self) -> Definitions {
        let mut definitions = self.definitions;
        for id in definitions.macros.keys() {
            if definitions.macros[id].body.is_some() {
                definitions.macros[id] = Macro { body: None, is_expanding: false, ..definitions.macros[id].clone() };
            }
        }
        definitions.macros.freeze();
        definitions
    }

    /// Is not recorded. Whatever may be read within a segment uses [`Preprocessor::find_macro`].
    #[inline(always)]
    pub fn is_defined(&self, name: Symbol) -> bool {
        self.by_name[name].is_some()
    }

    pub fn id(&self, name: Symbol) -> Option<MacroId> {
        self.by_name[name].expand()
    }

    pub fn get(&self, name: Symbol) -> Option<&Macro> {
        Some(&self[self.id(name)?])
    }

    pub fn set_expanding(&mut self, name: Symbol, is_expanding: bool) {
        if let Some(id) = self.id(name) {
            self.definitions.macros[id].is_expanding = is_expanding;
        }
    }

    pub fn undefine_all(&mut self) {
        self.by_name.clear();
    }

    fn parameters(&self, id: MacroId) -> &[Symbol] {
        let range = &self[id].parameters;
        &self.definitions.parameters[range.start as usize..range.end as usize]
    }
}

impl Preprocessor<'_> {
    #[inline(always)]
    pub(super) fn find_macro(&mut self, name: Symbol) -> Option<MacroId> {
        if self.recorder.is_some() {
            self.record_lookup(name);
        }
        self.macros.id(name)
    }

    #[inline]
    pub(super) fn sight_macro(&mut self, name: Token, role: MacroRole, id: Option<MacroId>) {
        if self.context.config.is_observed {
            let definition = id.map_or(Span::NONE, |id| self.macros[id].span());
            self.sight(name.span, Sight::Macro { role, definition });
        }
    }

    /// Whether a conditional finds the name defined.
    pub(super) fn test_macro(&mut self, name: Token) -> bool {
        let id = self.find_macro(name.symbol);
        self.sight_macro(name, MacroRole::Tested, id);
        id.is_some()
    }

    pub(super) fn set_macro(&mut self, name: Symbol, definition: Option<MacroId>) {
        self.record_change(name, definition);
        self.macros.by_name[name] = definition.into();
    }

    /// Reads the name in a `#define` or `#undef`.
    fn changed_name(&mut self) -> Result<Token, Reported> {
        let name = self.macro_name()?;
        if name.symbol == sym::DEFINED {
            return Err(self.error(name.span, error::macro_named_defined()));
        }
        if self.find_macro(name.symbol).is_some_and(|earlier| self.macros[earlier].form == Form::Computed) {
            self.warning(
                Warning::BuiltinMacroRedefined,
                name.span,
                "this changes a macro that the preprocessor works out",
            );
            self.set_macro(name.symbol, None);
        }
        Ok(name)
    }

    pub(super) fn undefine(&mut self) -> Result<(), Reported> {
        let name = self.changed_name()?;
        self.sight_macro(name, MacroRole::Undefined, self.macros.id(name.symbol));
        self.set_macro(name.symbol, None);
        self.end_directive();
        Ok(())
    }

    pub(super) fn define(&mut self) -> Result<(), Reported> {
        let name = self.changed_name()?;
        let first_parameter = self.macros.definitions.parameters.len() as u32;
        let form = if self.lexer.touches(b'(') { self.parameter_list()? } else { Form::Object };
        let parameters = first_parameter..self.macros.definitions.parameters.len() as u32;
        let body = self.lexer.rest_of_line();
        let id = self.macros.definitions.macros.push(Macro::new(name.span, form, parameters, body));
        self.sight_macro(name, MacroRole::Defined, Some(id));
        // Such a body may need a diagnostic even if the macro is never used, so it is lexed now.
        if self.lexer.bytes(body).iter().any(|&byte| byte == b'#' || !byte.is_ascii()) {
            self.body(id);
        }
        if body.start == name.span.end && body.start != body.end {
            self.warning(Warning::MacroNameSpacing, body, "no space separates the macro's name from its body");
        }
        if let Some(earlier) = self.macros.id(name.symbol)
            && !self.are_same(earlier, id)
        {
            let message = format!("macro '{}' is defined again, differently", &self.context.names[name.symbol]);
            self.warning(Warning::MacroRedefined, name.span, message);
            self.note(self.macros[earlier].name_span, "the earlier definition is here");
        }
        if !self.has_halted() {
            self.set_macro(name.symbol, Some(id));
        }
        Ok(())
    }

    fn parameter_list(&mut self) -> Result<Form, Reported> {
        let first = self.macros.definitions.parameters.len();
        self.next_in_line();
        loop {
            let mut token = self.next_in_line();
            let earlier = &self.macros.definitions.parameters[first..];
            match token.kind {
                Kind::CloseParen if earlier.is_empty() => return Ok(Form::Function),
                Kind::Ellipsis => self.macros.definitions.parameters.push(sym::VA_ARGS),
                _ if !token.is_word() => return Err(self.error(token.span, error::expected_macro_parameter())),
                _ if earlier.contains(&token.symbol) => {
                    return Err(self.error(token.span, error::duplicate_macro_parameter()));
                }
                _ if earlier.len() == crate::limits::MACRO_PARAMETERS => {
                    let error = error::too_many_macro_parameters(crate::limits::MACRO_PARAMETERS);
                    return Err(self.error(token.span, error));
                }
                _ => {
                    self.macros.definitions.parameters.push(token.symbol);
                    token = self.next_in_line();
                }
            }
            let form = if token.kind == Kind::Ellipsis { Form::Variadic } else { Form::Function };
            if form == Form::Variadic {
                token = self.next_in_line();
            }
            match token.kind {
                Kind::CloseParen => return Ok(form),
                Kind::Comma if form == Form::Function => {}
                _ => return Err(self.error(token.span, error::unclosed_macro_parameters())),
            }
        }
    }

    fn are_same(&mut self, first: MacroId, second: MacroId) -> bool {
        let bodies = [self.body(first), self.body(second)];
        let [left, right] = bodies.map(|body| {
            self.macros.tokens[body.range()].iter().map(|token| (token.kind, token.symbol, token.is_spaced()))
        });
        self.macros[first].form == self.macros[second].form
            && self.macros.parameters(first) == self.macros.parameters(second)
            && left.eq(right)
    }

    #[inline]
    pub(super) fn body(&mut self, id: MacroId) -> Body {
        self.macros[id].body.unwrap_or_else(|| self.lex_body(id))
    }

    fn lex_body(&mut self, id: MacroId) -> Body {
        let Macro { body_span, form, .. } = self.macros[id];
        let mut lexer = Lexer::new(self.context.sources.text(body_span).unwrap_or_default().into(), 0);
        let in_file = |span: Span| Span::new(body_span.start + span.start, body_span.start + span.end);
        let start = self.macros.tokens.len();
        loop {
            let mut token = lexer.next(self.context.names);
            if token.kind == Kind::End {
                break;
            }
            if let Some(index) = self.macros.parameters(id).iter().position(|&name| name == token.symbol) {
                (token.kind, token.parameter) = (Kind::Parameter, index as u16);
            }
            token.flags &= Flags::AFTER_SPACE;
            self.macros.tokens.push(token);
        }
        self.warn_of(lexer.take_warnings().map(|(warning, span)| (warning, in_file(span))));
        if let Some((token, error)) = misplaced_operator(&self.macros.tokens[start..], form) {
            self.error(in_file(token.span), error);
            self.macros.tokens.truncate(start);
        }
        let tokens = &self.macros.tokens;
        let is_plain = !tokens[start..].iter().any(|token| matches!(token.kind, Kind::Parameter | Kind::HashHash));
        let body = Body { start: start as u32, end: tokens.len() as u32, is_plain };
        self.macros.definitions.macros[id].body = Some(body);
        body
    }
}

fn misplaced_operator(body: &[Token], form: Form) -> Option<(Token, Error)> {
    body.iter().enumerate().find_map(|(index, &token)| match (token.kind, body.get(index + 1).map(|next| next.kind)) {
        (Kind::HashHash, next) if index == 0 || next.is_none() => Some((token, error::misplaced_paste_operator())),
        (Kind::Hash, next) if form != Form::Object && next != Some(Kind::Parameter) => {
            Some((token, error::misplaced_stringize_operator()))
        }
        _ => None,
    })
}
