//! A text as an editor shows it: every token and comment where it is written, with no preprocessing.

use std::ops::Range;

use super::scan::{block_comment_end, logical_line_end, scan, splice_end};
use crate::token::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lexeme {
    /// A name or a keyword.
    Word,
    Number,
    /// A string or a character.
    Quoted,
    Comment,
    /// One that no backslash cancels.
    LineEnd,
    /// Punctuation, or a character that starts no token.
    Mark,
}

pub fn lexemes(text: &str) -> impl Iterator<Item = (Lexeme, Range<usize>)> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        while let Some(after) = matches!(bytes.get(end)?, b' ' | b'\t').then_some(end + 1).or(splice_end(bytes, end)) {
            end = after;
        }
        let (start, lexeme);
        (start, (lexeme, end)) = (end, lexeme_at(text, end));
        Some((lexeme, start..end))
    })
}

fn lexeme_at(text: &str, start: usize) -> (Lexeme, usize) {
    let bytes = text.as_bytes();
    match bytes[start..] {
        [b'\r', b'\n', ..] => (Lexeme::LineEnd, start + 2),
        [b'\r' | b'\n', ..] => (Lexeme::LineEnd, start + 1),
        [b'/', b'/', ..] => (Lexeme::Comment, logical_line_end(bytes, start, None)),
        [b'/', b'*', ..] => (Lexeme::Comment, block_comment_end(bytes, start, None).unwrap_or(bytes.len())),
        _ => match scan(text, start) {
            (Kind::Name, end) => (Lexeme::Word, end),
            (Kind::Number, end) => (Lexeme::Number, end),
            (Kind::String | Kind::Character, end) => (Lexeme::Quoted, end),
            (_, end) => (Lexeme::Mark, end),
        },
    }
}
