//! [Macro replacement](https://timsong-cpp.github.io/cppwp/n3337/cpp.replace): collecting arguments, substituting, stringizing and pasting.
//!
//! An expansion is pushed on the pending tokens above a [`Kind::EndOfMacro`], and is rescanned from there. To expand
//! an argument on its own, it is pushed above a [`Kind::End`].

use std::ops::Range;

use hilsa_base::{Reported, Span, error, sym};
use smallvec::SmallVec;

use super::frozen::Event;
use super::macros::{Body, Form, MacroId};
use super::{MacroRole, Preprocessor};
use crate::token::{Flags, Kind, Token};
use crate::{lexer, limits, literal};

/// The arguments of one macro call.
struct Arguments {
    /// As written, followed by the expansions made so far.
    tokens: Vec<Token>,
    list: SmallVec<[Argument; 4]>,
}

struct Argument {
    written: Range<usize>,
    expanded: Option<Range<usize>>,
}

impl Arguments {
    /// Ends the argument that the latest tokens belong to.
    fn close_one(&mut self) {
        let start = self.list.last().map_or(0, |last| last.written.end);
        self.list.push(Argument { written: start..self.tokens.len(), expanded: None });
    }

    fn written(&self, parameter: Token) -> Range<usize> {
        self.list[usize::from(parameter.parameter)].written.clone()
    }
}

impl Preprocessor<'_> {
    /// Starts the expansion of a macro's name. False if the token, which may have been changed, is to be passed on.
    #[inline(never)]
    pub(super) fn expand(&mut self, name: &mut Token) -> bool {
        let Some(id) = self.macros.id(name.symbol) else { return false };
        let definition = &self.macros[id];
        if definition.is_expanding || name.flags.contains(Flags::PAINTED) {
            name.flags |= Flags::PAINTED;
            return false;
        }
        let form = definition.form;
        if form == Form::Computed {
            return self.expand_computed(name);
        }
        if form != Form::Object && !self.is_parenthesis_next() {
            return false;
        }
        let mut arguments = Arguments { tokens: self.take_buffer(), list: SmallVec::new() };
        let end = if form == Form::Object { Ok(name.span) } else { self.read_arguments(id, *name, &mut arguments) };
        self.sight_macro(*name, MacroRole::Called(end.unwrap_or(name.span).end), Some(id));
        let outcome = end.and_then(|end| self.push_expansion(id, *name, name.span.to(end), &mut arguments));
        self.return_buffer(arguments.tokens);
        if outcome.is_err() {
            name.kind = Kind::Faulty;
            name.flags |= Flags::PAINTED;
        }
        outcome.is_ok()
    }

    fn expand_computed(&mut self, name: &mut Token) -> bool {
        if name.symbol == sym::PRAGMA_OPERATOR {
            // In a macro's argument it takes effect only once the argument has been substituted.
            return self.argument_depth == 0 && self.pragma_operator(name.span);
        }
        if let Some(value) = self.computed_value(*name) {
            self.record(|| Event::Computed(*name, value.symbol));
            *name = value;
        }
        false
    }

    pub(super) fn computed_value(&mut self, name: Token) -> Option<Token> {
        let place = || self.context.sources.locate(name.span);
        let (kind, text) = match name.symbol {
            sym::LINE_MACRO => (Kind::Number, place().map_or(0, |place| place.line).to_string()),
            sym::FILE_MACRO => (Kind::String, literal::quote(place().map_or("", |place| place.path))),
            sym::COUNTER_MACRO => {
                self.counter += 1;
                (Kind::Number, (self.counter - 1).to_string())
            }
            _ => return None,
        };
        Some(Token { kind, symbol: self.context.names.intern(&text), ..name })
    }

    pub(super) fn is_parenthesis_next(&mut self) -> bool {
        match self.pending.iter().rev().find(|token| token.kind != Kind::EndOfMacro) {
            Some(token) => token.kind == Kind::OpenParen,
            None => self.lexer.peek_byte() == Some(b'('),
        }
    }

    /// Reads from `(` to `)`, and returns the span of the latter.
    fn read_arguments(&mut self, id: MacroId, name: Token, arguments: &mut Arguments) -> Result<Span, Reported> {
        let definition = &self.macros[id];
        let (expected, is_variadic) = (definition.parameter_count(), definition.form == Form::Variadic);
        self.next_unexpanded();
        let mut depth = 0usize;
        let close = loop {
            let mut token = self.next_unexpanded();
            match token.kind {
                Kind::OpenParen => depth += 1,
                Kind::CloseParen if depth == 0 => break token.span,
                Kind::CloseParen => depth -= 1,
                Kind::Comma if depth == 0 && !(is_variadic && arguments.list.len() + 1 == expected) => {
                    arguments.close_one();
                    continue;
                }
                Kind::End => {
                    self.pending.push(token);
                    return Err(self.error(name.span, error::unclosed_macro_call(&self.context.names[name.symbol])));
                }
                _ if self.macros.get(token.symbol).is_some_and(|other| other.is_expanding) => {
                    token.flags |= Flags::PAINTED;
                }
                _ => {}
            }
            arguments.tokens.push(token);
        };
        if expected > 0 || !arguments.tokens.is_empty() || !arguments.list.is_empty() {
            arguments.close_one();
        }
        if is_variadic && arguments.list.len() + 1 == expected {
            arguments.close_one();
        }
        self.count_expanded(arguments.tokens.len(), name.span)?;
        if arguments.list.len() == expected { Ok(close) } else { Err(self.wrong_count(id, name, arguments, close)) }
    }

    #[cold]
    fn wrong_count(&mut self, id: MacroId, name: Token, arguments: &Arguments, close: Span) -> Reported {
        let definition = &self.macros[id];
        let (count, defined_at) = (definition.parameter_count(), definition.name_span);
        let expected =
            if definition.form == Form::Variadic { format!("at least {}", count - 1) } else { count.to_string() };
        let surplus = arguments.list.get(count).and_then(|argument| arguments.tokens.get(argument.written.start));
        let (name, found) = (&self.context.names[name.symbol], arguments.list.len());
        self.error(surplus.map_or(close, |token| token.span), error::macro_argument_count(name, expected, found));
        self.note(defined_at, "the macro is defined here");
        Reported
    }

    /// Counts tokens against the limit on all expansions.
    fn count_expanded(&mut self, tokens: usize, span: Span) -> Result<(), Reported> {
        self.expanded_tokens += tokens;
        if self.expanded_tokens <= limits::EXPANDED_TOKENS && !self.has_halted() {
            return Ok(());
        }
        Err(self.halt(span, error::expansion_too_large(limits::EXPANDED_TOKENS)))
    }

    fn push_expansion(
        &mut self,
        id: MacroId,
        name: Token,
        call: Span,
        arguments: &mut Arguments,
    ) -> Result<(), Reported> {
        let body = self.body(id);
        self.count_expanded(body.range().len() + 1, call)?;
        let body_span = self.macros[id].body_span;
        let Some(base) = self.context.sources.add_expansion(name.symbol, body_span, call) else {
            return Err(self.halt(call, error::address_space_exhausted()));
        };
        let end_of_macro = Token::new(Kind::EndOfMacro, name.symbol, call);
        if body.is_plain {
            self.pending.push(end_of_macro);
            self.pending.extend(self.macros.tokens[body.range()].iter().rev().map(|&token| placed(token, base)));
        } else {
            let mut output = self.take_buffer();
            self.substitute(id, body, base, arguments, &mut output)?;
            self.pending.push(end_of_macro);
            self.pending.extend(output.iter().rev());
            self.return_buffer(output);
        }
        if let Some(first) = self.pending.last_mut() {
            first.flags.set(Flags::AFTER_SPACE, name.is_spaced());
        }
        self.macros.set_expanding(name.symbol, true);
        Ok(())
    }

    fn substitute(
        &mut self,
        id: MacroId,
        body: Body,
        base: u32,
        arguments: &mut Arguments,
        output: &mut Vec<Token>,
    ) -> Result<(), Reported> {
        let form = self.macros[id].form;
        let Range { start: mut index, end } = body.range();
        // The `##` before the current operand, and where the output of the operands that it joins starts.
        let (mut paste, mut chain_start) = (None, 0);
        while index < end {
            let token = placed(self.macros.tokens[index], base);
            index += 1;
            if token.kind == Kind::HashHash {
                paste = Some(token.span);
                continue;
            }
            let start = output.len();
            if token.kind == Kind::Hash && form != Form::Object {
                let written = arguments.written(self.macros.tokens[index]);
                index += 1;
                output.push(self.stringize(&arguments.tokens[written], token.span)?);
            } else if token.kind == Kind::Parameter {
                let is_pasted = paste.is_some() || (index < end && self.macros.tokens[index].kind == Kind::HashHash);
                let range = if is_pasted && !self.context.config.legacy_macro_expansion {
                    arguments.written(token)
                } else {
                    self.expanded_argument(arguments, token)?
                };
                self.count_expanded(range.len(), token.span)?;
                output.extend_from_slice(&arguments.tokens[range]);
            } else {
                output.push(token);
            }
            if let Some(first) = output.get_mut(start) {
                first.flags.set(Flags::AFTER_SPACE, token.is_spaced());
            }
            let Some(paste) = paste.take() else {
                chain_start = start;
                continue;
            };
            let is_rest = form == Form::Variadic
                && token.kind == Kind::Parameter
                && usize::from(token.parameter) + 1 == arguments.list.len();
            if start > chain_start {
                if is_rest && output[start - 1].kind == Kind::Comma {
                    // GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma if nothing follows.
                    output.truncate(output.len() - usize::from(output.len() == start));
                } else if output.len() > start {
                    self.paste(output, start, paste)?;
                }
            }
        }
        Ok(())
    }

    fn expanded_argument(&mut self, arguments: &mut Arguments, parameter: Token) -> Result<Range<usize>, Reported> {
        let Arguments { tokens, list } = arguments;
        let argument = &mut list[usize::from(parameter.parameter)];
        if let Some(expanded) = &argument.expanded {
            return Ok(expanded.clone());
        }
        let mut range = argument.written.clone();
        if tokens[range.clone()].iter().any(|token| self.find_macro(token.symbol).is_some()) {
            let has_room = self.context.diagnostics.stack.check(parameter.span).is_ok();
            if !has_room || self.argument_depth == limits::MACRO_ARGUMENT_DEPTH {
                return Err(self.halt(parameter.span, error::macro_calls_too_deep(limits::MACRO_ARGUMENT_DEPTH)));
            }
            self.push_with_end(&tokens[range], parameter.span);
            let start = tokens.len();
            self.argument_depth += 1;
            self.expand_to_end(tokens);
            self.argument_depth -= 1;
            range = start..tokens.len();
        }
        argument.expanded = Some(range.clone());
        Ok(range)
    }

    fn stringize(&mut self, tokens: &[Token], span: Span) -> Result<Token, Reported> {
        let text = literal::quote(&self.spell(tokens));
        self.count_expanded(text.len() / size_of::<Token>(), span)?;
        Ok(Token::new(Kind::String, self.context.names.intern(&text), span))
    }

    /// Joins the token at `right` to the one before it.
    fn paste(&mut self, output: &mut Vec<Token>, right: usize, span: Span) -> Result<(), Reported> {
        let left = output[right - 1];
        let text = [left, output[right]].map(|token| token.spelling(self.context.names)).concat();
        self.count_expanded(text.len() / size_of::<Token>(), span)?;
        if let Some(token) = lexer::single_token(&text, self.context.names) {
            output.remove(right);
            output[right - 1] = Token { flags: left.flags & Flags::AFTER_SPACE, span, ..token };
        } else {
            self.error(span, error::invalid_paste(text));
        }
        Ok(())
    }

    /// Makes `tokens` the next to be read, followed by a [`Kind::End`].
    pub(super) fn push_with_end(&mut self, tokens: &[Token], end: Span) {
        self.pending.push(Token::end(end));
        self.pending.extend(tokens.iter().rev());
    }

    fn expand_to_end(&mut self, output: &mut Vec<Token>) {
        output.extend(std::iter::repeat_with(|| self.next_expanded()).take_while(|token| token.kind != Kind::End));
    }

    /// Expands tokens apart from whatever follows them.
    pub(super) fn expand_all(&mut self, tokens: &[Token]) -> Vec<Token> {
        let mut output = Vec::new();
        self.push_with_end(tokens, Span::NONE);
        self.expand_to_end(&mut output);
        output
    }

    pub(super) fn take_buffer(&mut self) -> Vec<Token> {
        self.spare_buffers.pop().unwrap_or_default()
    }

    pub(super) fn return_buffer(&mut self, mut buffer: Vec<Token>) {
        buffer.clear();
        self.spare_buffers.push(buffer);
    }
}

/// A token of a macro's body, with its address in the expansion that starts at `base`.
fn placed(token: Token, base: u32) -> Token {
    Token { span: Span::new(base + token.span.start, base + token.span.end), ..token }
}
