//! The lexer: text to tokens, and the fast scans that pass over text without making tokens of it.
//!
//! It follows [translation phases 2 and 3](https://timsong-cpp.github.io/cppwp/n3337/lex.phases) of C++.

pub mod lexemes;
mod plain;
mod runs;
mod scan;
mod warnings;

use std::sync::Arc;

use hilsa_base::{Names, Span, sym};
use memchr::{memchr2, memrchr2};

use self::scan::{
    block_comment_end, byte, is_line_start, is_word_character, logical_line_end, next_outside_comments_and_strings,
    scan, skip_comment_or_string, splice_end,
};
pub(crate) use self::warnings::LexerWarning;
use self::warnings::LexerWarnings;
use crate::lookalikes;
use crate::token::{Flags, Kind, Token};

#[derive(Clone)]
pub(crate) struct Lexer {
    text: Arc<str>,
    position: usize,
    /// The address of the text's first byte.
    base: u32,
    /// The flags that the blanks passed so far give the next token.
    next_flags: Flags,
    /// The start of a comment that runs to the end of the text.
    pub unclosed_comment: Option<Span>,
    warnings: LexerWarnings,
}

impl Lexer {
    pub fn new(text: Arc<str>, base: u32) -> Lexer {
        let position = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        Lexer {
            text,
            position,
            base,
            next_flags: Flags::NEW_LINE,
            unclosed_comment: None,
            warnings: LexerWarnings::default(),
        }
    }

    pub fn address(&self) -> u32 {
        self.base + self.position as u32
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn bytes_left(&self) -> usize {
        self.text.len() - self.position
    }

    /// The warnings found since the last call.
    pub fn take_warnings(&mut self) -> impl Iterator<Item = (LexerWarning, Span)> + use<> {
        self.warnings.take(self.base)
    }

    /// The bytes at a span of this text.
    pub fn bytes(&self, span: Span) -> &[u8] {
        &self.text.as_bytes()[(span.start - self.base) as usize..(span.end - self.base) as usize]
    }

    /// The `length` bytes at `start` with what decides how they are read: the rest of their line before them, which
    /// gives their column, and the byte after them, which ends their last token.
    pub fn excerpt(&self, start: u32, length: u32) -> [&[u8]; 2] {
        let (before, rest) = self.text.as_bytes().split_at((start - self.base) as usize);
        let line_start = memrchr2(b'\n', b'\r', before).map_or(0, |at| at + 1);
        [&before[line_start..], &rest[..rest.len().min(length as usize + 1)]]
    }

    pub fn jump(&mut self, address: u32, starts_line: bool) {
        self.position = (address - self.base) as usize;
        self.next_flags = if starts_line { Flags::NEW_LINE } else { Flags::empty() };
    }

    /// Goes back to before the token that it gave last.
    pub fn unread(&mut self, token: Token) {
        (self.position, self.next_flags) = ((token.span.start - self.base) as usize, token.flags);
    }

    /// A lexer for the same text from its start.
    pub fn restarted(&self) -> Lexer {
        Lexer::new(self.text.clone(), self.base)
    }

    #[inline(never)]
    pub fn next(&mut self, names: &mut Names) -> Token {
        self.skip_blanks::<true>();
        self.token(names)
    }

    /// The next token of a directive. At the end of the line it gives [`Kind::End`] and stays there.
    pub fn next_in_line(&mut self, names: &mut Names) -> Token {
        self.skip_blanks::<false>();
        self.token(names)
    }

    /// The first byte of the next token, on whichever line.
    pub fn peek_byte(&mut self) -> Option<u8> {
        self.skip_blanks::<true>();
        self.text.as_bytes().get(self.position).copied()
    }

    /// Whether `wanted` follows with no blank before it.
    pub fn touches(&self, wanted: u8) -> bool {
        let bytes = self.text.as_bytes();
        [Some(self.position), splice_end(bytes, self.position)]
            .into_iter()
            .flatten()
            .any(|at| byte(bytes, at) == wanted)
    }

    #[inline(always)]
    fn skip_blanks<const ACROSS_LINES: bool>(&mut self) {
        let bytes = self.text.as_bytes();
        let (mut at, mut flags) = (self.position, self.next_flags);
        loop {
            match byte(bytes, at) {
                b' ' | b'\t' | 0x0b | 0x0c => at += 1,
                b'\n' | b'\r' if ACROSS_LINES => {
                    flags |= Flags::STARTS_LINE;
                    at += 1;
                }
                b'/' if byte(bytes, at + 1) == b'/' => at = logical_line_end(bytes, at, Some(&mut self.warnings)),
                b'/' if byte(bytes, at + 1) == b'*' => {
                    at = block_comment_end(bytes, at, Some(&mut self.warnings)).unwrap_or_else(|| {
                        self.unclosed_comment = Some(Span::new(self.base + at as u32, self.base + at as u32 + 2));
                        bytes.len()
                    });
                }
                b'\\' => {
                    let Some(end) = splice_end(bytes, at) else { break };
                    self.warnings.check_splice(bytes, at);
                    at = end;
                    continue;
                }
                // Old editors end a file with a NUL or Ctrl-Z.
                0 | 0x1a if at < bytes.len() => at += 1,
                0x80.. if self.text[at..].starts_with(lookalikes::is_space) => {
                    self.warnings.add(LexerWarning::UnicodeSpace, at);
                    at = bytes.len() - self.text[at..].trim_start_matches(lookalikes::is_space).len();
                }
                _ => break,
            }
            flags |= Flags::AFTER_SPACE;
        }
        (self.position, self.next_flags) = (at, flags);
    }

    #[inline(always)]
    fn token(&mut self, names: &mut Names) -> Token {
        let start = self.position;
        let (kind, end) = scan(&self.text, start);
        let bytes = self.text.as_bytes();
        let mut token = if byte(bytes, end) == b'\\' || (kind == Kind::String && bytes[start..end].contains(&b'\\')) {
            self.spliced_token(kind, end, names)
        } else {
            self.position = end;
            spelled(kind, &self.text, start, end, names)
        };
        token.span = Span::new(self.base + start as u32, self.address());
        token.flags = std::mem::replace(&mut self.next_flags, Flags::empty());
        token
    }

    /// Lexes a token that a backslash may continue on the next line. `kind` and `end` are what it is if none does.
    #[cold]
    fn spliced_token(&mut self, kind: Kind, end: usize, names: &mut Names) -> Token {
        let bytes = self.text.as_bytes();
        let mut joined = String::new();
        let mut ends = vec![self.position];
        let mut at = self.position;
        while let Some(character) = self.text[at..].chars().next() {
            if let Some(after) = splice_end(bytes, at) {
                at = after;
                continue;
            }
            let stays_a_word = joined.len() < 3 || character == '.' || is_word_character(character);
            if at >= end && (kind == Kind::String || !stays_a_word) {
                break;
            }
            at += character.len_utf8();
            joined.push(character);
            ends.resize(joined.len() + 1, at);
        }
        let (kind, length) = scan(&joined, 0);
        self.position = ends[length];
        spelled(kind, &joined, 0, length, names)
    }

    /// Passes over the rest of a directive and returns it, without leading blanks.
    pub fn rest_of_line(&mut self) -> Span {
        self.skip_blanks::<false>();
        let start = self.address();
        let bytes = self.text.as_bytes();
        let mut at = self.position;
        let mut line_end = logical_line_end(bytes, at, Some(&mut self.warnings));
        while let Some(found) = memchr2(b'/', b'"', &bytes[at..line_end]) {
            at = skip_comment_or_string(bytes, at + found, Some(&mut self.warnings));
            if at > line_end {
                line_end = logical_line_end(bytes, at, Some(&mut self.warnings));
            }
        }
        self.position = line_end;
        Span::new(start, self.address())
    }

    /// The text of `"name"` or `<name>`, in which a backslash escapes nothing, and whether it has angles.
    pub fn header_name(&mut self) -> Option<(String, bool)> {
        self.skip_blanks::<false>();
        let rest = &self.text[self.position..];
        let closer = match byte(rest.as_bytes(), 0) {
            b'"' => b'"',
            b'<' => b'>',
            _ => return None,
        };
        let length = memchr2(closer, b'\n', &rest.as_bytes()[1..]).filter(|&at| rest.as_bytes()[at + 1] == closer)?;
        self.position += length + 2;
        Some((rest[1..=length].to_owned(), closer == b'>'))
    }

    /// Passes over excluded text, to just after the `#` of the next directive. False at the end of the text.
    pub fn skip_to_directive(&mut self) -> bool {
        let bytes = self.text.as_bytes();
        // Only a block comment can hide a `#` that starts a line, so other comments and strings are not looked for.
        let (mut at, mut outside) = (self.position, self.position);
        // The end of the latest block comment that has nothing before it on its line.
        let mut blank_until = usize::MAX;
        while let Some(found) = runs::hash_or_block_comment(bytes, at) {
            let starts_line = || {
                let is_blank = |character| matches!(character, ' ' | '\t') || lookalikes::is_space(character);
                let start = self.text[..found].trim_end_matches(is_blank).len();
                start == blank_until || is_line_start(bytes, start)
            };
            if bytes[found] == b'#' {
                at = found + 1;
                if starts_line() {
                    self.position = at;
                    return true;
                }
                continue;
            }
            at = next_outside_comments_and_strings(bytes, outside, found);
            if at == found {
                at = skip_comment_or_string(bytes, found, None);
                blank_until = if starts_line() { at } else { blank_until };
            }
            outside = at;
        }
        self.position = bytes.len();
        false
    }
}

/// The token that a whole text is, if it is exactly one.
pub(crate) fn single_token(text: &str, names: &mut Names) -> Option<Token> {
    let (kind, end) = scan(text, 0);
    (end == text.len() && kind != Kind::Stray).then(|| spelled(kind, text, 0, end, names))
}

/// The length of the token that a text starts with.
pub(crate) fn first_token_length(text: &str) -> usize {
    scan(text, 0).1
}

#[inline(always)]
fn spelled(mut kind: Kind, text: &str, start: usize, end: usize, names: &mut Names) -> Token {
    let mut symbol = sym::EMPTY;
    if matches!(kind, Kind::Name | Kind::Number | Kind::String | Kind::Character | Kind::Stray) {
        symbol = names.intern_within(text, start..end);
        if sym::is_keyword(symbol) {
            kind = Kind::Keyword;
        }
    }
    Token::new(kind, symbol, Span::NONE)
}
