//! The values of number, character and string literals: <https://eel.is/c++draft/lex.literal>.

use hilsa_base::config::HlslVersion;
use hilsa_base::{Error, error};

use crate::ast::{ExpressionKind, FloatSuffix, IntegerSuffix};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Integer(u64, IntegerSuffix),
    Float(f64, FloatSuffix),
}

impl Number {
    /// The type of a hexadecimal, octal or binary literal. From HLSL 202x on it is unsigned if only that lets it fit,
    /// as in C. Before, it is unsigned if it has the suffix `L`.
    pub fn in_other_base(self, version: HlslVersion) -> Number {
        let Number::Integer(value, suffix) = self else { return self };
        let suffix = match (suffix, value.checked_ilog2()) {
            (IntegerSuffix::Long, _) if version < HlslVersion::V202x => IntegerSuffix::UnsignedLong,
            _ if version < HlslVersion::V202x => suffix,
            (IntegerSuffix::None, Some(31)) => IntegerSuffix::Unsigned,
            (IntegerSuffix::None | IntegerSuffix::Long | IntegerSuffix::LongLong, Some(63)) => {
                IntegerSuffix::UnsignedLongLong
            }
            _ => suffix,
        };
        Number::Integer(value, suffix)
    }
}

impl From<Number> for ExpressionKind<'_> {
    fn from(number: Number) -> Self {
        match number {
            Number::Integer(value, suffix) => ExpressionKind::Integer(value, suffix),
            Number::Float(value, suffix) => ExpressionKind::Float(value, suffix),
        }
    }
}

/// Decodes a preprocessing number, or says what is wrong with it.
pub(crate) fn number(text: &str) -> Result<Number, Error> {
    let (radix, body) = match text.as_bytes() {
        [digit @ b'0'..=b'9'] => return Ok(Number::Integer((digit - b'0').into(), IntegerSuffix::None)),
        [b'0', b'x' | b'X', _, ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', b'0' | b'1', ..] => (2, &text[2..]),
        _ => (10, text),
    };
    let (digits, rest) = body.split_at(digit_count(body, radix.max(10)));
    match (radix, rest.as_bytes().first()) {
        (10, Some(b'.' | b'e' | b'E')) => decimal_float(text),
        (16, Some(b'.' | b'p' | b'P')) => hexadecimal_float(body).ok_or_else(|| error::malformed_number(text)),
        (10, _) if digits.len() > 1 && digits.starts_with('0') => integer(text, digits, 8, rest),
        _ => integer(text, digits, radix, rest),
    }
}

fn digit_count(text: &str, radix: u32) -> usize {
    text.bytes().take_while(|&digit| char::from(digit).is_digit(radix)).count()
}

fn integer(text: &str, digits: &str, radix: u32, suffix: &str) -> Result<Number, Error> {
    let suffix = match suffix.as_bytes() {
        [] => IntegerSuffix::None,
        [b'u' | b'U'] => IntegerSuffix::Unsigned,
        [b'l' | b'L'] => IntegerSuffix::Long,
        [b'u' | b'U', b'l' | b'L'] | [b'l' | b'L', b'u' | b'U'] => IntegerSuffix::UnsignedLong,
        b"ll" | b"LL" => IntegerSuffix::LongLong,
        b"ull" | b"uLL" | b"Ull" | b"ULL" | b"llu" | b"llU" | b"LLu" | b"LLU" => IntegerSuffix::UnsignedLongLong,
        _ => return Err(error::invalid_integer_suffix(suffix)),
    };
    match u64::from_str_radix(digits, radix) {
        Ok(value) => Ok(Number::Integer(value, suffix)),
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => Err(error::integer_too_large(text)),
        Err(_) if radix == 8 => Err(error::invalid_octal_digit(text)),
        Err(_) => Err(error::malformed_number(text)),
    }
}

fn split_float_suffix(text: &str) -> (&str, FloatSuffix) {
    let suffix = match text.as_bytes() {
        [.., b'#', b'I', b'N', b'F'] => return (text, FloatSuffix::None),
        [.., b'f' | b'F'] => FloatSuffix::Float,
        [.., b'h' | b'H'] => FloatSuffix::Half,
        [.., b'l' | b'L'] => FloatSuffix::Double,
        _ => return (text, FloatSuffix::None),
    };
    (&text[..text.len() - 1], suffix)
}

fn decimal_float(text: &str) -> Result<Number, Error> {
    let (digits, suffix) = split_float_suffix(text);
    let value = match digits.strip_suffix("#INF") {
        Some(mantissa) if !mantissa.starts_with('0') => mantissa.parse::<f64>().map(|_| f64::INFINITY),
        // Going by way of `f64` would round twice, which can give another value.
        _ if suffix == FloatSuffix::Float => digits.parse::<f32>().map(f64::from),
        _ => digits.parse::<f64>(),
    };
    value.map(|value| Number::Float(value, suffix)).map_err(|_| error::malformed_number(text))
}

fn hexadecimal_float(body: &str) -> Option<Number> {
    let (mantissa, exponent) = body.split_once(['p', 'P'])?;
    let (exponent, suffix) = split_float_suffix(exponent);
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent = i32::from(exponent.parse::<i16>().ok()?) - 4 * i32::try_from(fraction.len()).ok()?;
    // Two steps, since the scale alone may be out of range when the product is not.
    let value = digits as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2);
    Some(Number::Float(if suffix == FloatSuffix::Float { f64::from(value as f32) } else { value }, suffix))
}

/// Appends what a quoted literal stands for.
pub(crate) fn unquote(literal: &str, text: &mut String) {
    let mut rest = &literal[1..literal.len() - 1];
    while let Some((plain, escape)) = rest.split_once('\\') {
        text.push_str(plain);
        let (character, length) = escaped(escape);
        text.push(character);
        rest = &escape[length..];
    }
    text.push_str(rest);
}

/// The character that the text after a backslash stands for, and how much of that text it takes.
fn escaped(text: &str) -> (char, usize) {
    let coded = |skipped: usize, radix, most: usize| {
        let end = skipped + digit_count(&text[skipped..], radix).min(most);
        let code = u32::from_str_radix(&text[skipped..end], radix).ok().and_then(char::from_u32);
        (code.unwrap_or(char::REPLACEMENT_CHARACTER), end)
    };
    match text.chars().next() {
        Some('0'..='7') => coded(0, 8, 3),
        Some('x' | 'U') => coded(1, 16, 8),
        Some('u') => coded(1, 16, 4),
        Some('a') => ('\x07', 1),
        Some('b') => ('\x08', 1),
        Some('f') => ('\x0c', 1),
        Some('n') => ('\n', 1),
        Some('r') => ('\r', 1),
        Some('t') => ('\t', 1),
        Some('v') => ('\x0b', 1),
        Some(other) => (other, other.len_utf8()),
        None => ('\\', 0),
    }
}

/// The string literal that stands for a text.
pub(crate) fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\r', "\\r"))
}

/// The value of a character literal. Up to four characters make one integer, the first in the highest byte.
pub(crate) fn character(literal: &str) -> Result<u64, Error> {
    let mut text = String::new();
    unquote(literal, &mut text);
    let codes: Option<Vec<u8>> = text.chars().map(|character| u8::try_from(character).ok()).collect();
    match codes {
        Some(codes) if literal.is_ascii() && (1..=4).contains(&codes.len()) => {
            Ok(codes.into_iter().fold(0, |value, code| value << 8 | u64::from(code)))
        }
        _ => Err(error::invalid_character_literal()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers() {
        for (text, expected) in [
            ("017", Number::Integer(15, IntegerSuffix::None)),
            ("0b101u", Number::Integer(5, IntegerSuffix::Unsigned)),
            ("0xfFull", Number::Integer(255, IntegerSuffix::UnsignedLongLong)),
            ("09.5h", Number::Float(9.5, FloatSuffix::Half)),
            ("1.e1", Number::Float(10.0, FloatSuffix::None)),
            (".1f", Number::Float(f64::from(0.1f32), FloatSuffix::Float)),
            ("1.#INF", Number::Float(f64::INFINITY, FloatSuffix::None)),
            ("0x1.8p-1L", Number::Float(0.75, FloatSuffix::Double)),
        ] {
            assert_eq!(number(text), Ok(expected), "{text}");
        }
        for text in ["09", "1f", "1e", "0x", "0x.p1", "0b12", "1.0u", "18446744073709551616"] {
            assert!(number(text).is_err(), "{text}");
        }
    }

    #[test]
    fn quoting_round_trips() {
        let original = "a\\b \"c\"\né";
        let mut text = String::new();
        unquote(&quote(original), &mut text);
        assert_eq!(text, original);
        assert_eq!(character(r"'\x41\101'"), Ok(0x4141));
    }
}
