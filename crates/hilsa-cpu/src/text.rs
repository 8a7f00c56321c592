//! Numbers as text: in reports, and as `printf` writes them.

use hilsa_ir::{Scalar, Type};

use crate::registers::Datum;

const UNDEFINED: &str = "<uninitialized>";
/// The greatest width and precision of a conversion.
const WIDEST: usize = 1024;

/// A number in the fewest digits that tell it from its neighbours.
pub fn show(scalar: Scalar, bits: u64) -> String {
    match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::F64 => format!("{:?}", scalar.decode(bits)),
        _ if scalar.is_float() => format!("{:?}", scalar.decode(bits) as f32),
        _ => scalar.extend(bits).to_string(),
    }
}

/// One thread's scalar, vector or matrix.
pub struct Number {
    pub ty: Type,
    pub components: Vec<Datum>,
}

impl Number {
    fn join(&self, show: impl Fn(Scalar, u64) -> String) -> String {
        let show =
            |datum: &Datum| if datum.unknown == 0 { show(self.ty.scalar(), datum.bits) } else { UNDEFINED.into() };
        self.components.iter().map(show).collect::<Vec<_>>().join(", ")
    }

    pub fn show(&self) -> String {
        if self.ty.is_scalar() { self.join(show) } else { format!("({})", self.join(show)) }
    }
}

/// As in "1, 2 and (3, 4)".
pub fn list(numbers: &[Number]) -> String {
    let shown: Vec<_> = numbers.iter().map(Number::show).collect();
    match shown.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => shown.concat(),
    }
}

/// C's conversions, and Vulkan's `%v3f`. Sizes come from the arguments, and a conversion with no argument stays as it is.
pub fn printf(format: &str, arguments: &[Number]) -> String {
    let (mut text, mut rest, mut arguments) = (String::new(), format, arguments.iter());
    while let Some((before, after)) = rest.split_once('%') {
        text += before;
        if let Some((conversion, after)) = Conversion::parse(after)
            && let Some(argument) = arguments.next()
        {
            text += &argument.join(|scalar, bits| conversion.write(scalar, bits));
            rest = after;
        } else {
            text.push('%');
            rest = after.strip_prefix('%').unwrap_or(after);
        }
    }
    text + rest
}

struct Conversion<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    letter: char,
}

impl Conversion<'_> {
    fn parse(text: &str) -> Option<(Conversion<'_>, &str)> {
        fn take<'t>(text: &'t str, letters: &str) -> (&'t str, &'t str) {
            text.split_at(text.find(|letter| !letters.contains(letter)).unwrap_or(text.len()))
        }
        let count = |text| {
            let (digits, rest) = take(text, "0123456789");
            (digits.parse().unwrap_or(0).min(WIDEST), rest)
        };
        let (flags, rest) = take(text, "-+ #0");
        let (width, rest) = count(rest);
        let (precision, rest) = rest.strip_prefix('.').map(count).map_or((None, rest), |(it, rest)| (Some(it), rest));
        let rest = take(rest.strip_prefix('v').map_or(rest, |lanes| count(lanes).1), "hl").1;
        let letter = rest.chars().next().filter(|&letter| "diuoxXcfFeEgG".contains(letter))?;
        // Vulkan spells a `uint64_t` as `%ul`.
        let rest = rest.strip_prefix("ul").unwrap_or(&rest[1..]);
        Some((Conversion { flags, width, precision, letter }, rest))
    }

    fn write(&self, scalar: Scalar, bits: u64) -> String {
        let number = scalar.decode(bits);
        let integer = if scalar.is_float() { number as i128 } else { scalar.extend(bits) };
        let unsigned = if scalar.is_float() { integer as u64 } else { bits };
        let sign = |is_negative| match is_negative {
            true => "-",
            false => ["+", " "].into_iter().find(|sign| self.flags.contains(sign)).unwrap_or(""),
        };
        let (least, marks_base) = (self.precision.unwrap_or(0), self.flags.contains('#') && bits != 0);
        let (prefix, digits) = match self.letter.to_ascii_lowercase() {
            'd' | 'i' => (sign(integer < 0), format!("{:0least$}", integer.unsigned_abs())),
            'u' => ("", format!("{unsigned:0least$}")),
            'o' => (if marks_base { "0" } else { "" }, format!("{bits:0least$o}")),
            'x' => (if marks_base { "0x" } else { "" }, format!("{bits:0least$x}")),
            'c' => ("", char::from(unsigned as u8).to_string()),
            letter => (sign(number.is_sign_negative()), float(letter, number.abs(), self.precision.unwrap_or(6))),
        };
        let padding = self.width.saturating_sub(prefix.len() + digits.len());
        let padded = match self.flags {
            flags if flags.contains('-') => [prefix, &digits, &" ".repeat(padding)].concat(),
            flags if flags.contains('0') && number.is_finite() => [prefix, &"0".repeat(padding), &digits].concat(),
            _ => [&" ".repeat(padding), prefix, &digits].concat(),
        };
        if self.letter.is_ascii_uppercase() { padded.to_ascii_uppercase() } else { padded }
    }
}

fn float(letter: char, magnitude: f64, precision: usize) -> String {
    let scientific = |precision: usize| {
        let text = format!("{magnitude:.precision$e}");
        let (digits, exponent) = text.split_once('e').unwrap_or_default();
        (digits.to_owned(), exponent.parse::<isize>().unwrap_or(0))
    };
    let trim = |digits: String| match digits.contains('.') {
        true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => digits,
    };
    let decimals = if letter == 'g' { precision.saturating_sub(1) } else { precision };
    match (letter, scientific(decimals)) {
        _ if !magnitude.is_finite() => magnitude.to_string().to_ascii_lowercase(),
        ('f', _) => format!("{magnitude:.precision$}"),
        ('e', (digits, exponent)) => format!("{digits}e{exponent:+03}"),
        (_, (_, exponent)) if (-4..=decimals as isize).contains(&exponent) => {
            trim(format!("{magnitude:.*}", decimals.saturating_add_signed(-exponent)))
        }
        (_, (digits, exponent)) => format!("{}e{exponent:+03}", trim(digits)),
    }
}
