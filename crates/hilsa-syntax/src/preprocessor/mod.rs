//! The [C++ preprocessor](https://timsong-cpp.github.io/cppwp/n3337/cpp), as a stream of tokens.
//!
//! Tokens come from a stack of pending ones, which macro expansions push, and from the current file when that stack
//! is empty. Directives are therefore only met while no macro is being expanded.

mod condition;
mod conditionals;
mod directives;
mod expansion;
mod frozen;
mod headers;
mod includes;
mod macros;
mod paths;
mod pragmas;
mod predefined;
mod print;
mod recorder;
mod sightings;

use std::sync::Arc;

use conditionals::Conditional;
pub use frozen::{FrozenPreprocessor, Upcoming};
use hilsa_base::{BUILT_IN_PATH, COMMAND_LINE_PATH, Error, Reported, Span, Warning, error};
use includes::{Files, OpenFile};
use macros::{Definitions, Macros};
pub use pragmas::WarningPragmas;
use recorder::Recorder;
pub use sightings::{MacroRole, Sight, Sighting};

use crate::lexer::{Lexer, LexerWarning};
use crate::token::{Flags, Kind, Token};
use crate::{Context, Directives, Text, limits, literal};

/// How many tokens may be read beyond those asked for, so that the lexer's tables stay in the cache for longer. Reading
/// ahead stops at a directive, which might halt it and so hide the errors in the tokens before.
const READ_AHEAD: usize = 448;

pub struct Preprocessor<'c> {
    pub context: Context<'c>,
    /// Reads the last of `open_files`.
    lexer: Lexer,
    open_files: Vec<OpenFile>,
    files: Files,
    conditionals: Vec<Conditional>,
    macros: Macros,
    /// Tokens to read before the file's, the next one last.
    pending: Vec<Token>,
    /// Emptied buffers, so that a macro call seldom allocates.
    spare_buffers: Vec<Vec<Token>>,
    argument_depth: u32,
    expanded_tokens: usize,
    /// The next value of `__COUNTER__`.
    counter: u32,
    /// The flag that `#pragma pack_matrix` puts on tokens.
    matrix_order: Flags,
    /// Whether pragmas are passed on as tokens.
    keeps_pragmas: bool,
    directives: Directives,
    /// Only for a compile that makes a prefix.
    recorder: Option<Box<Recorder>>,
}

impl<'c> Preprocessor<'c> {
    pub fn new(path: &str, text: Text, context: Context<'c>) -> Preprocessor<'c> {
        Preprocessor::start(path, text, context, Definitions::default())
    }

    fn start(path: &str, text: Text, context: Context<'c>, definitions: Definitions) -> Preprocessor<'c> {
        let config = context.config;
        let mut preprocessor = Preprocessor {
            context,
            lexer: Lexer::new(Arc::default(), 0),
            open_files: Vec::new(),
            files: Files::default(),
            conditionals: Vec::new(),
            macros: Macros::new(definitions),
            pending: Vec::new(),
            spare_buffers: Vec::new(),
            argument_depth: 0,
            expanded_tokens: 0,
            counter: 0,
            matrix_order: Flags::empty(),
            keeps_pragmas: false,
            directives: Directives::default(),
            recorder: None,
        };
        // The file opened last is read first.
        preprocessor.open_main_file(path, text);
        preprocessor.open_text(COMMAND_LINE_PATH, predefined::command_line(config).into());
        preprocessor.open_text(BUILT_IN_PATH, predefined::built_in(config).into());
        preprocessor
    }

    /// Appends fully expanded tokens until there are at least `limit`. Past the end of the input they are all
    /// [`Kind::End`].
    #[inline(never)]
    pub(crate) fn read(&mut self, tokens: &mut Vec<Token>, limit: usize) {
        if self.recorder.is_some() {
            return self.read_and_record(tokens, limit);
        }
        let most = limit + READ_AHEAD;
        while tokens.len() < most {
            let mut token = match self.pending.pop() {
                Some(token) => token,
                None => match self.read_plain(tokens, most) {
                    Some(token) if matches!(token.kind, Kind::Hash | Kind::End) && tokens.len() >= limit => {
                        return self.lexer.unread(token);
                    }
                    Some(token) if !self.handles(token) => token,
                    _ => continue,
                },
            };
            if token.kind == Kind::EndOfMacro {
                self.macros.set_expanding(token.symbol, false);
            } else if !self.macros.is_defined(token.symbol) || !self.expand(&mut token) {
                tokens.push(Token { flags: token.flags | self.matrix_order, ..token });
            }
        }
    }

    /// Appends the tokens that need no preprocessing, and returns the one that does.
    #[inline(always)]
    fn read_plain(&mut self, tokens: &mut Vec<Token>, limit: usize) -> Option<Token> {
        self.lexer.read_plain(self.context.names, tokens, limit, self.matrix_order, |name| self.macros.is_defined(name))
    }

    pub fn finish(mut self) -> Directives {
        let settings = &self.context.config.dxil;
        [self.directives.root_signature, self.directives.binding_table] =
            [&settings.root_signature_macro, &settings.binding_table_macro]
                .map(|name| self.macro_as_text(name.as_ref()?));
        self.directives
    }

    /// The expansion of a macro, with its string literals unquoted.
    fn macro_as_text(&mut self, name: &str) -> Option<(String, Span)> {
        let symbol = self.context.names.find(name)?;
        let span = self.macros.get(symbol)?.name_span;
        let mut text = String::new();
        for token in self.expand_all(&[Token::new(Kind::Name, symbol, span)]) {
            let spelling = token.spelling(self.context.names);
            if token.kind == Kind::String {
                literal::unquote(spelling, &mut text);
            } else {
                text.extend(token.is_spaced().then_some(' '));
                text.push_str(spelling);
            }
        }
        Some((text, span))
    }

    #[inline]
    fn next_expanded(&mut self) -> Token {
        loop {
            let mut token = self.next_unexpanded();
            if self.find_macro(token.symbol).is_none() || !self.expand(&mut token) {
                return token;
            }
        }
    }

    #[inline]
    fn next_unexpanded(&mut self) -> Token {
        loop {
            match self.pending.pop() {
                Some(token) if token.kind == Kind::EndOfMacro => self.macros.set_expanding(token.symbol, false),
                Some(token) => return token,
                None => {
                    let token = self.lexer.next(self.context.names);
                    if !self.handles(token) {
                        return token;
                    }
                }
            }
        }
    }

    /// Acts on a token from a file that starts a directive or ends an included file. False for any other.
    #[inline]
    fn handles(&mut self, token: Token) -> bool {
        let starts_directive = token.kind == Kind::Hash && token.starts_line();
        if starts_directive {
            self.directive(token.span);
        }
        starts_directive || (token.kind == Kind::End && self.close_file())
    }

    pub fn has_halted(&self) -> bool {
        self.directives.halted
    }

    /// Reports an error, unless reading has halted, after which errors are only consequences.
    #[cold]
    pub fn error(&mut self, span: Span, error: Error) -> Reported {
        if self.context.diagnostics.error_count() >= limits::ERRORS {
            return self.halt(span, error::too_many_errors(limits::ERRORS));
        }
        let error = self.lookalike_error(span).unwrap_or(error);
        if self.has_halted() { Reported } else { self.context.diagnostics.error(span, error) }
    }

    /// The error for a look-alike character at `span`. It explains more than one about what was expected there.
    fn lookalike_error(&self, span: Span) -> Option<Error> {
        self.context.sources.text(span).and_then(crate::lookalikes::describe)
    }

    #[cold]
    pub fn note(&mut self, span: Span, message: impl Into<String>) {
        if !self.has_halted() {
            self.context.diagnostics.note(span, message);
        }
    }

    #[cold]
    pub fn warning(&mut self, warning: Warning, span: Span, message: impl Into<String>) {
        if !self.has_halted() {
            let message = self.lookalike_error(span).map_or_else(|| message.into(), |error| error.message().into());
            self.context.diagnostics.warning(warning, span, message);
        }
    }

    fn warn_of(&mut self, warnings: impl Iterator<Item = (LexerWarning, Span)>) {
        for (warning, span) in warnings {
            let (warning, message) = warning.describe();
            self.warning(warning, span, message);
        }
    }

    /// Reports an error after which reading cannot usefully go on, and ends the input.
    #[cold]
    pub fn halt(&mut self, span: Span, error: Error) -> Reported {
        if !self.has_halted() {
            self.context.diagnostics.error(span, error);
        }
        self.directives.halted = true;
        self.lexer = Lexer::new(Arc::default(), 0);
        self.open_files.clear();
        self.conditionals.clear();
        self.pending.clear();
        self.macros.undefine_all();
        Reported
    }
}
