//! Lexing the stretches of a file in which the preprocessor has nothing to do. This is the compiler's hottest loop.

use hilsa_base::{Names, Span, Symbol, sym};

use super::scan::{FIRST_BYTES, ascii_word_end, byte, logical_line_end, may_go_on, number_end};
use super::{Lexer, runs};
use crate::token::{Flags, Kind, Token};

/// A space, a window, and the byte after it. One check of the bounds covers all three.
const LOOKAHEAD: usize = 1 + runs::WINDOW + 1;

impl Lexer {
    /// Appends tokens, each with `extra_flags`, until there are `limit`. Returns early with the first token that the
    /// preprocessor must see: a `#`, the end, or the name of a macro.
    #[inline(always)]
    pub fn read_plain(
        &mut self,
        names: &mut Names,
        tokens: &mut Vec<Token>,
        limit: usize,
        extra_flags: Flags,
        is_macro: impl Fn(Symbol) -> bool,
    ) -> Option<Token> {
        loop {
            let name_of_macro = self.read_common(names, tokens, limit, extra_flags, &is_macro);
            if name_of_macro.is_some() || tokens.len() >= limit {
                return name_of_macro;
            }
            let token = self.next(names);
            if matches!(token.kind, Kind::Hash | Kind::End) || is_macro(token.symbol) {
                return Some(token);
            }
            tokens.push(Token { flags: token.flags | extra_flags, ..token });
        }
    }

    /// Reads blanks, line comments, ASCII names, numbers and one-byte punctuators, and stops before anything else.
    #[inline(never)]
    fn read_common(
        &mut self,
        names: &mut Names,
        tokens: &mut Vec<Token>,
        limit: usize,
        extra_flags: Flags,
        is_macro: &impl Fn(Symbol) -> bool,
    ) -> Option<Token> {
        let (text, bytes, base) = (&*self.text, self.text.as_bytes(), self.base);
        let (mut start, mut flags) = (self.position, self.next_flags | extra_flags);
        let span = |start: usize, end: usize| Span::new(base + start as u32, base + end as u32);
        while tokens.len() < limit
            && let Some(ahead) = bytes[start..].first_chunk::<LOOKAHEAD>()
        {
            // Half of all tokens have one space before them, which is taken here without a branch.
            let spaces = usize::from(ahead[0] == b' ');
            flags |= if spaces == 1 { Flags::AFTER_SPACE } else { Flags::empty() };
            start += spaces;
            let ahead = &ahead[spaces..];
            let Some(window) = ahead.first_chunk() else { break };
            let (mut kind, mut symbol, mut end) = (FIRST_BYTES[usize::from(ahead[0])], sym::EMPTY, start + 1);
            if matches!(kind, Kind::Name | Kind::Number) {
                let length = runs::word(window);
                end = start + length;
                if length == runs::WINDOW || may_go_on(ahead[0], ahead[length]) {
                    let Some(later) = uncommon_end(kind, bytes, start) else { break };
                    end = later;
                }
                symbol = names.intern_within(text, start..end);
                kind = if sym::is_keyword(symbol) { Kind::Keyword } else { kind };
                if is_macro(symbol) {
                    (self.position, self.next_flags) = (end, Flags::empty());
                    return Some(Token { kind, flags, parameter: 0, symbol, span: span(start, end) });
                }
            } else if kind == Kind::End {
                let (length, blanks) = runs::blanks(window);
                (start, flags) = (start + length, flags | blanks);
                continue;
            } else if may_go_on(ahead[0], ahead[1]) {
                if !window.starts_with(b"//") {
                    break;
                }
                (start, flags) = (logical_line_end(bytes, start, Some(&mut self.warnings)), flags | Flags::AFTER_SPACE);
                continue;
            }
            tokens.push(Token { kind, flags, parameter: 0, symbol, span: span(start, end) });
            (start, flags) = (end, extra_flags);
        }
        (self.position, self.next_flags) = (start, flags - extra_flags);
        None
    }
}

/// The end of a name or a number. `None` if it may go on beyond ASCII, or on the next line.
#[inline(never)]
fn uncommon_end(kind: Kind, bytes: &[u8], start: usize) -> Option<usize> {
    let end = if kind == Kind::Number { number_end(bytes, start) } else { ascii_word_end(bytes, start) };
    (!matches!(byte(bytes, end), b'\\' | 0x80..)).then_some(end)
}

#[test]
fn it_gives_the_tokens_that_reading_one_at_a_time_does() {
    const PIECES: &str =
        "a|x|e|if|a_name_of_16_byte|$|é|0|1.|.5|#INF|+|-|=|.|<|:|/|*|//|/*|*/|(|;|\"|\\|\\\n| | |\t|\n|\r\n";
    let (pieces, mut random) = (PIECES.split('|').collect::<Vec<_>>(), fastrand::Rng::with_seed(1));
    let parts = |token: &Token| (token.kind, token.flags, token.symbol, token.span);
    let mut names = Names::default();
    for _ in 0..2000 {
        let text: String = (0..40).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let (mut fast, mut tokens) = (Lexer::new(text.as_str().into(), 1), Vec::new());
        while tokens.last().is_none_or(|last: &Token| last.kind != Kind::End) {
            let limit = tokens.len() + random.usize(1..8);
            let stop = fast.read_plain(&mut names, &mut tokens, limit, Flags::empty(), |name| name == sym::IF);
            tokens.extend(stop);
        }
        let mut slow = fast.restarted();
        tokens.iter().for_each(|token| assert_eq!(parts(token), parts(&slow.next(&mut names)), "{text:?}"));
    }
}
