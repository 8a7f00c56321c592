//! Lexing a header once for many compiles.
//!
//! A token depends only on the text from its first byte on. So wherever the lexer stands at the start of a recorded
//! token, it would go on to give the recorded ones. Directives and the arguments of macros are read from the text.

use std::sync::Arc;

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;
use hilsa_base::{Names, Span, Symbol};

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
        let text = (self.string.len() <= LONGEST_RECORDED).then(|| self.string.clone());
        Text { recording: text.and_then(Recording::of).map(Arc::new), ..self }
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
    /// `None` for a text with oddities, which a replay would pass without their warnings.
    fn of(text: Arc<str>) -> Option<Recording> {
        let (mut lexer, mut names) = (Lexer::new(text, 0), Names::default());
        let tokens = std::iter::repeat_with(|| lexer.next(&mut names)).take_while(|token| token.kind != Kind::End);
        let tokens = tokens.collect();
        let spellings = (0..names.count()).map(|index| names[Symbol::new(index)].into()).collect();
        lexer.oddities.is_empty().then_some(Recording { tokens, spellings })
    }
}

/// One inclusion's way through a [`Recording`].
pub(crate) struct Replay {
    recording: Arc<Recording>,
    /// The first token that has not been passed.
    next: usize,
    /// The compile's symbol for each of the recording's that has been met.
    symbols: Vec<PackedOption<Symbol>>,
}

impl Replay {
    pub fn new(recording: Arc<Recording>) -> Replay {
        Replay { symbols: vec![None.into(); recording.spellings.len()], recording, next: 0 }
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
        let (run, base) = (&recorded[self.next..], lexer.base);
        let (mut flags, mut taken, mut stop) = (Some(lexer.next_flags), 0, None);
        for old in &run[..run.len().min(limit - tokens.len())] {
            taken += 1;
            let known = &mut self.symbols[old.symbol.index()];
            let symbol = known.expand().unwrap_or_else(|| {
                let symbol = names.intern(&spellings[old.symbol.index()]);
                *known = symbol.into();
                symbol
            });
            let span = Span::new(base + old.span.start, base + old.span.end);
            let flags = flags.take().unwrap_or(old.flags);
            if old.kind == Kind::Hash || is_macro(symbol) {
                stop = Some(Token { symbol, span, flags, ..*old });
                break;
            }
            tokens.push(Token { symbol, span, flags: flags | extra_flags, ..*old });
        }
        self.next += taken;
        (lexer.position, lexer.next_flags) = (run[taken - 1].span.end as usize, Flags::empty());
        stop
    }
}
