//! Lexing a header once for many compiles.
//!
//! A token depends only on the text from its first byte on. So wherever the lexer stands at the start of a recorded
//! token, it would go on to give the recorded ones. Directives and the arguments of macros are read from the text.

use std::sync::Arc;

use cranelift_entity::{EntityRef, SecondaryMap};
use hilsa_base::{Names, Span, Symbol, sym};

use super::Lexer;
use crate::token::{Flags, Kind, Token};

/// The text of a file, and perhaps its tokens. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Text {
    pub string: Arc<str>,
    pub(crate) recording: Option<Arc<Recording>>,
}

impl<T: Into<Arc<str>>> From<T> for Text {
    fn from(string: T) -> Text {
        Text { string: string.into(), recording: None }
    }
}

impl Text {
    /// The same text with its tokens, which is worth their memory if several compiles will include it.
    #[must_use]
    pub fn lexed(self) -> Text {
        let recording = (self.string.len() <= LONGEST_RECORDED).then(|| Arc::new(Recording::of(self.string.clone())));
        Text { recording, ..self }
    }
}

/// A byte of text can make sixteen of tokens.
const LONGEST_RECORDED: usize = 4 << 20;

/// Every token of a text, with offsets for addresses, and symbols of its own.
#[derive(Debug)]
pub(crate) struct Recording {
    tokens: Vec<Token>,
    spellings: Vec<Box<str>>,
}

impl Recording {
    fn of(text: Arc<str>) -> Recording {
        let (mut lexer, mut names) = (Lexer::new(text, 0), Names::default());
        let tokens = std::iter::repeat_with(|| lexer.next(&mut names)).take_while(|token| token.kind != Kind::End);
        let tokens = tokens.collect();
        Recording { tokens, spellings: (0..names.count()).map(|index| names[Symbol::new(index)].into()).collect() }
    }
}

/// One inclusion's way through a [`Recording`].
pub(crate) struct Replay {
    recording: Arc<Recording>,
    /// The first token that has not been passed.
    next: usize,
    /// The compile's symbol for each of the recording's that has been met.
    symbols: SecondaryMap<Symbol, Symbol>,
}

impl Replay {
    pub fn new(recording: Arc<Recording>) -> Replay {
        Replay { recording, next: 0, symbols: SecondaryMap::with_default(sym::EMPTY) }
    }

    /// Does what [`Lexer::read_plain`] does.
    #[inline(never)]
    pub fn read_plain(
        &mut self,
        lexer: &mut Lexer,
        names: &mut Names,
        tokens: &mut Vec<Token>,
        limit: usize,
        extra_flags: Flags,
        is_macro: impl Fn(Symbol) -> bool,
    ) -> Option<Token> {
        lexer.skip_blanks::<true>();
        let Recording { tokens: recorded, spellings } = &*self.recording;
        let offset = lexer.position as u32;
        self.next += recorded[self.next..].iter().take_while(|token| token.span.start < offset).count();
        // A quote or a `/*` in excluded text or in a file's name may have misled the recording.
        if recorded.get(self.next).is_none_or(|token| token.span.start != offset) {
            return Some(lexer.next(names));
        }
        let mut first_flags = Some(std::mem::replace(&mut lexer.next_flags, Flags::empty()));
        for &(mut token) in recorded[self.next..].iter().take(limit - tokens.len()) {
            self.next += 1;
            lexer.position = token.span.end as usize;
            token.span = Span::new(lexer.base + token.span.start, lexer.base + token.span.end);
            token.flags = first_flags.take().unwrap_or(token.flags);
            if token.symbol != sym::EMPTY {
                let symbol = &mut self.symbols[token.symbol];
                if *symbol == sym::EMPTY {
                    *symbol = names.intern(&spellings[token.symbol.index()]);
                }
                token.symbol = *symbol;
            }
            if token.kind == Kind::Hash || is_macro(token.symbol) {
                return Some(token);
            }
            tokens.push(Token { flags: token.flags | extra_flags, ..token });
        }
        None
    }
}
