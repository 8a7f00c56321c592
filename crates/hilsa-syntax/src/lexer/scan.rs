//! Where each kind of token, comment and line ends in a text.

use memchr::{memchr, memchr2, memrchr2_iter};

use super::runs;
use super::warnings::{LexerWarning, LexerWarnings};
use crate::token::Kind;

/// The byte at an offset, or zero past the end.
#[inline(always)]
pub(super) fn byte(bytes: &[u8], at: usize) -> u8 {
    bytes.get(at).copied().unwrap_or(0)
}

/// A table with a row for each byte.
macro_rules! byte_table {
    (|$byte:ident| $row:expr) => {{
        let mut $byte = 0u8;
        let mut table = [$row; 256];
        while $byte < u8::MAX {
            $byte += 1;
            table[$byte as usize] = $row;
        }
        table
    }};
}

static IS_WORD_BYTE: [bool; 256] = byte_table!(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$');

/// Whether a token that starts with `first` may go on with `next`, or become a comment. `next` follows one byte of
/// punctuation, or the letters and digits that start a name or a number. It is worked out with no branch.
#[inline(always)]
pub(super) fn may_go_on(first: u8, next: u8) -> bool {
    const OPERATOR: u8 = 1;
    const DIGIT: u8 = 2;
    const IN_NUMBER: u8 = 4;
    const IN_WORD: u8 = 8;
    const ANY: u8 = 16;
    static WANTED: [u8; 256] = byte_table!(|byte| match FIRST_BYTES[byte as usize] {
        Kind::Name => IN_WORD,
        Kind::Number => IN_WORD | IN_NUMBER,
        Kind::Stray => ANY,
        Kind::Dot => OPERATOR | DIGIT,
        _ if matches!(byte, b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b';') => 0,
        _ => OPERATOR,
    });
    static CLASSES: [u8; 256] = byte_table!(|byte| ANY
        | match byte {
            b'+' | b'-' | b'.' => OPERATOR | IN_NUMBER,
            b'=' | b'&' | b'|' | b'<' | b'>' | b':' | b'/' | b'*' => OPERATOR,
            b'\\' => OPERATOR | IN_WORD,
            b'#' => IN_NUMBER,
            b'$' | 0x80.. => IN_WORD,
            b'0'..=b'9' => DIGIT,
            _ => 0,
        });
    WANTED[usize::from(first)] & CLASSES[usize::from(next)] != 0
}

/// The kind of token that each byte starts. [`Kind::End`] marks a blank, and [`Kind::Stray`] a byte that needs [`scan`].
pub(super) static FIRST_BYTES: [Kind; 256] = byte_table!(|byte| match byte {
    b'a'..=b'z' | b'A'..=b'Z' | b'_' => Kind::Name,
    b'0'..=b'9' => Kind::Number,
    b' ' | b'\t' | b'\n' | b'\r' => Kind::End,
    b'#' => Kind::Stray,
    _ => Kind::of_byte(byte),
});

pub(super) fn is_word_character(character: char) -> bool {
    if character.is_ascii() { IS_WORD_BYTE[character as usize] } else { character.is_alphanumeric() }
}

/// The kind and the end of the token at `start`. Keywords are names here.
#[inline(always)]
pub(super) fn scan(text: &str, start: usize) -> (Kind, usize) {
    let bytes = text.as_bytes();
    let Some(&first) = bytes.get(start) else { return (Kind::End, start) };
    let second = || byte(bytes, start + 1);
    let or_assigning = |plain, assigning| if second() == b'=' { (assigning, 2) } else { (plain, 1) };
    let third_is = |wanted| byte(bytes, start + 2) == wanted;
    let (kind, length) = match first {
        b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => return (Kind::Name, word_end(text, start + 1)),
        b'0'..=b'9' => return (Kind::Number, number_end(bytes, start)),
        b'.' if second().is_ascii_digit() => return (Kind::Number, number_end(bytes, start)),
        b'"' | b'\'' => {
            return match quote_end(bytes, start) {
                Some(end) => (if first == b'"' { Kind::String } else { Kind::Character }, end),
                None => (Kind::Stray, start + 1),
            };
        }
        b'\n' | b'\r' => (Kind::End, 0),
        b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b';' | b'?' | b'~' => (FIRST_BYTES[usize::from(first)], 1),
        b'.' if second() == b'.' && third_is(b'.') => (Kind::Ellipsis, 3),
        b'.' => (Kind::Dot, 1),
        b':' if second() == b':' => (Kind::ColonColon, 2),
        b':' => (Kind::Colon, 1),
        b'#' if second() == b'#' => (Kind::HashHash, 2),
        b'#' => (Kind::Hash, 1),
        b'+' if second() == b'+' => (Kind::PlusPlus, 2),
        b'+' => or_assigning(Kind::Plus, Kind::PlusEqual),
        b'-' if second() == b'-' => (Kind::MinusMinus, 2),
        b'-' if second() == b'>' => (Kind::Arrow, 2),
        b'-' => or_assigning(Kind::Minus, Kind::MinusEqual),
        b'&' if second() == b'&' => (Kind::AndAnd, 2),
        b'&' => or_assigning(Kind::Ampersand, Kind::AmpersandEqual),
        b'|' if second() == b'|' => (Kind::OrOr, 2),
        b'|' => or_assigning(Kind::Pipe, Kind::PipeEqual),
        b'<' if second() == b'<' && third_is(b'=') => (Kind::ShiftLeftEqual, 3),
        b'<' if second() == b'<' => (Kind::ShiftLeft, 2),
        b'<' => or_assigning(Kind::Less, Kind::LessEqual),
        b'>' if second() == b'>' && third_is(b'=') => (Kind::ShiftRightEqual, 3),
        b'>' if second() == b'>' => (Kind::ShiftRight, 2),
        b'>' => or_assigning(Kind::Greater, Kind::GreaterEqual),
        b'*' => or_assigning(Kind::Star, Kind::StarEqual),
        b'/' => or_assigning(Kind::Slash, Kind::SlashEqual),
        b'%' => or_assigning(Kind::Percent, Kind::PercentEqual),
        b'^' => or_assigning(Kind::Caret, Kind::CaretEqual),
        b'!' => or_assigning(Kind::Bang, Kind::BangEqual),
        b'=' => or_assigning(Kind::Equal, Kind::EqualEqual),
        _ => match unicode_word_end(text, start) {
            end if end > start => return (Kind::Name, end),
            _ => return (Kind::Stray, text.ceil_char_boundary(start + 1)),
        },
    };
    (kind, start + length)
}

/// Where the ASCII letters, digits, `_` and `$` from `at` on end.
#[inline(always)]
pub(super) fn ascii_word_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(window) = bytes[at..].first_chunk::<{ runs::WINDOW }>() {
        let length = runs::word(window);
        at += length;
        match window.get(length) {
            None => {}
            Some(b'$') => at += 1,
            Some(_) => return at,
        }
    }
    at + bytes[at..].iter().take_while(|&&byte| IS_WORD_BYTE[usize::from(byte)]).count()
}

#[inline(always)]
fn word_end(text: &str, at: usize) -> usize {
    let at = ascii_word_end(text.as_bytes(), at);
    if byte(text.as_bytes(), at).is_ascii() { at } else { unicode_word_end(text, at) }
}

#[cold]
fn unicode_word_end(text: &str, at: usize) -> usize {
    text[at..].find(|character| !is_word_character(character)).map_or(text.len(), |length| at + length)
}

/// The end of a preprocessing number. HLSL's stops before a swizzle (`1.xx`, `1.0.r`) and includes `#INF`.
pub(super) fn number_end(bytes: &[u8], start: usize) -> usize {
    let mut has_point = bytes[start] == b'.';
    let mut at = start + 1;
    loop {
        at = ascii_word_end(bytes, at);
        match byte(bytes, at) {
            b'.' if !has_point && !matches!(byte(bytes, at + 1), b'x' | b'r') => has_point = true,
            b'#' if bytes[at..].starts_with(b"#INF") => {}
            b'+' | b'-' if matches!(bytes[at - 1], b'e' | b'E' | b'p' | b'P') => {}
            _ => return at,
        }
        at += 1;
    }
}

/// The end of the string or character literal at `start`, if it closes on its line.
fn quote_end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 1;
    loop {
        at = match *bytes.get(at)? {
            b'\n' | b'\r' => return None,
            b'\\' => splice_end(bytes, at).unwrap_or(at + 2),
            other if other == bytes[start] => return Some(at + 1),
            _ => at + 1,
        };
    }
}

/// If a backslash at `at` joins two lines, the start of the second. As in Clang, blanks may follow the backslash.
pub(super) fn splice_end(bytes: &[u8], at: usize) -> Option<usize> {
    let rest = bytes.get(at..)?.strip_prefix(b"\\")?;
    let blanks = rest.iter().take_while(|&&blank| blank == b' ' || blank == b'\t').count();
    match rest[blanks..] {
        [b'\r', b'\n', ..] => Some(at + blanks + 3),
        [b'\r' | b'\n', ..] => Some(at + blanks + 2),
        _ => None,
    }
}

/// The backslash that joins the line that ends at `line_end` to the next.
fn splice_before(bytes: &[u8], line_end: usize) -> Option<usize> {
    let line = &bytes[..line_end];
    let line = if bytes[line_end] == b'\n' { line.strip_suffix(b"\r").unwrap_or(line) } else { line };
    line.iter().rposition(|&blank| blank != b' ' && blank != b'\t').filter(|&last| line[last] == b'\\')
}

pub(super) fn is_line_start(bytes: &[u8], at: usize) -> bool {
    at == 0 || (matches!(bytes[at - 1], b'\n' | b'\r') && splice_before(bytes, at - 1).is_none())
}

/// The first line ending from `at` on that no backslash cancels.
pub(super) fn logical_line_end(bytes: &[u8], mut at: usize, mut warnings: Option<&mut LexerWarnings>) -> usize {
    loop {
        let end = runs::line_end(bytes, at);
        let Some(backslash) = bytes.get(end).and_then(|_| splice_before(bytes, end)) else { return end };
        if let Some(warnings) = &mut warnings {
            warnings.check_splice(bytes, backslash);
        }
        at = end + 1;
    }
}

pub(super) fn block_comment_end(bytes: &[u8], start: usize, mut warnings: Option<&mut LexerWarnings>) -> Option<usize> {
    let mut at = start + 3;
    loop {
        at += memchr(b'/', bytes.get(at..)?)? + 1;
        if bytes[at - 2] == b'*' {
            return Some(at);
        }
        if let Some(warnings) = warnings.as_mut().filter(|_| byte(bytes, at) == b'*' && byte(bytes, at + 1) != b'/') {
            warnings.add(LexerWarning::NestedComment, at - 1);
        }
    }
}

/// The end of the comment or string at `at`; or the next offset, if neither starts there.
pub(super) fn skip_comment_or_string(bytes: &[u8], at: usize, warnings: Option<&mut LexerWarnings>) -> usize {
    match bytes[at..] {
        [b'/', b'/', ..] => logical_line_end(bytes, at, None),
        [b'/', b'*', ..] => block_comment_end(bytes, at, warnings).unwrap_or(bytes.len()),
        [b'"', ..] => quote_end(bytes, at).unwrap_or_else(|| logical_line_end(bytes, at, None)),
        _ => at + 1,
    }
}

/// `at`, or the end of the line comment or string that it lies in. `outside` is an earlier offset that lies in neither,
/// and no block comment starts between the two.
pub(super) fn next_outside_comments_and_strings(bytes: &[u8], outside: usize, at: usize) -> usize {
    let mut line_starts = memrchr2_iter(b'\n', b'\r', &bytes[outside..at]).map(|end| outside + end + 1);
    let mut passed = line_starts.find(|&start| is_line_start(bytes, start)).unwrap_or(outside);
    while let Some(found) = bytes.get(passed..at).and_then(|rest| memchr2(b'/', b'"', rest)) {
        passed = skip_comment_or_string(bytes, passed + found, None);
    }
    passed.max(at)
}

#[test]
fn a_word_ends_at_the_first_other_byte() {
    for (other, length) in (0..=u8::MAX).flat_map(|other| (0..40).map(move |length| (other, length))) {
        let bytes = [&[b'a'; 40][..length], &[other], &[b' '; runs::WINDOW]].concat();
        assert_eq!(ascii_word_end(&bytes, 0), length + usize::from(IS_WORD_BYTE[usize::from(other)]));
    }
}
