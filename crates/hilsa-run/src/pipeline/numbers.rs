//! Numbers in buffers: their formats, their spellings in a pipeline file, and their Rust types.

use hilsa_cpu::texture::Channel;
use hilsa_ir::Scalar;

use super::yaml::Node;
use crate::Problem;

pub fn format(node: Node) -> Result<Channel, Problem> {
    use {Channel::*, Scalar::*};
    node.choice(&[
        ("Float16", Number(F16)),
        ("Float32", Number(F32)),
        ("Float64", Number(F64)),
        ("Int16", Number(I16)),
        ("Int32", Number(I32)),
        ("Int64", Number(I64)),
        ("UInt16", Number(U16)),
        ("UInt32", Number(U32)),
        ("UInt64", Number(U64)),
        ("Hex8", Uint8),
        ("Hex16", Number(U16)),
        ("Hex32", Number(U32)),
        ("Hex64", Number(U64)),
        ("Bool", Number(U32)),
        ("Depth32", Number(F32)),
        ("UNorm8", Unorm8),
        ("UNorm16", Unorm16),
    ])
}

fn split_sign(text: &str) -> (bool, &str) {
    text.strip_prefix('-').map_or((false, text.strip_prefix('+').unwrap_or(text)), |rest| (true, rest))
}

/// As in C, a leading zero means octal.
pub fn integer(text: &str) -> Option<i128> {
    let (is_negative, digits) = split_sign(text);
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', b'b' | b'B', ..] => (2, &digits[2..]),
        [b'0', b'o', ..] => (8, &digits[2..]),
        [b'0', _, ..] => (8, digits),
        _ => (10, digits),
    };
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok()?);
    Some(if is_negative { -magnitude } else { magnitude })
}

/// As C's `strtod` reads it, or YAML's `.inf` and `.nan`.
pub fn float(text: &str) -> Option<f64> {
    let (is_negative, rest) = split_sign(text);
    let magnitude: f64 = match rest.to_ascii_lowercase() {
        hex if hex.starts_with("0x") => hexadecimal_float(&hex[2..])?,
        word if word == ".inf" || word == ".nan" => word[1..].parse().ok()?,
        decimal => decimal.parse().ok()?,
    };
    Some(if is_negative { -magnitude } else { magnitude })
}

/// The crate for this calls the system's `pow`, and loading that library would slow every compile.
fn hexadecimal_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once('p').unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u128::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    let exponent = exponent.parse::<i32>().ok()?.checked_sub(i32::try_from(4 * fraction.len()).ok()?)?;
    Some(libm::scalbn(mantissa as f64, exponent))
}

/// The bits of one number. An integer may be spelled with either sign, and a half or a normalised number is its bits.
pub fn bits(node: Node, channel: Channel) -> Result<u64, Problem> {
    if let Channel::Number(scalar @ (Scalar::F32 | Scalar::F64)) = channel {
        return Ok(scalar.encode(node.float()?));
    }
    let (text, width) = (node.text()?, 8 * channel.bytes());
    let number = text.parse::<bool>().map(i128::from).ok().or_else(|| integer(text));
    match number.filter(|number| (-1 << (width - 1)..1 << width).contains(number)) {
        Some(number) => Ok(number as u64 & u64::MAX >> (64 - width)),
        None if channel == Channel::Number(Scalar::F16) => {
            Err(node.problem(format_args!("a Float16 is written as its bits, such as 0x3C00, not as '{text}'")))
        }
        None => Err(node.problem(format_args!("expected an integer of {width} bits, not '{text}'"))),
    }
}

pub fn push(bytes: &mut Vec<u8>, bits: u64, channel: Channel) {
    bytes.extend_from_slice(&bits.to_le_bytes()[..channel.bytes()]);
}

pub fn list(node: Node, channel: Channel) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    node.list()?.try_for_each(|item| bits(item, channel).map(|bits| push(&mut bytes, bits, channel)))?;
    Ok(bytes)
}

/// The integers and floats that a buffer can be made of, or read as.
pub trait Number: sealed::Bytes {}

mod sealed {
    pub trait Bytes: Sized {
        const CHANNEL: super::Channel;
        fn to_bytes(numbers: &[Self]) -> Vec<u8>;
        fn from_bytes(bytes: &[u8]) -> Vec<Self>;
    }
}

macro_rules! numbers {
    ($($ty:ty: $channel:expr),*) => {$(
        impl Number for $ty {}

        impl sealed::Bytes for $ty {
            const CHANNEL: Channel = { use {Channel::*, Scalar::*}; $channel };

            fn to_bytes(numbers: &[$ty]) -> Vec<u8> {
                numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
            }

            fn from_bytes(bytes: &[u8]) -> Vec<$ty> {
                bytes.as_chunks().0.iter().map(|&chunk| <$ty>::from_le_bytes(chunk)).collect()
            }
        }
    )*};
}

numbers! {
    u16: Number(U16), u32: Number(U32), u64: Number(U64), i16: Number(I16), i32: Number(I32), i64: Number(I64),
    f32: Number(F32), f64: Number(F64)
}
