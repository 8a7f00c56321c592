//! How integers and floats are spelled in a pipeline file.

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
