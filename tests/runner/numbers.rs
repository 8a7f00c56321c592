//! Runs of typed numbers, as a test gives them to a shader and expects them back.

use half::f16;

use crate::Checked;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Integer,
    Float,
    /// A float that may be a little off.
    Approximate,
}

/// The relative error allowed in `~float` and `~double`; `~half` is allowed ten times as much.
const TOLERANCE: f64 = 1e-3;

#[derive(Clone)]
pub struct Numbers {
    kind: Kind,
    width: usize,
    /// The bits of each, or `None` for any.
    values: Vec<Option<u64>>,
}

impl Numbers {
    pub fn parse(ty: &str, text: &str) -> Checked<Numbers> {
        let float = if ty.starts_with('~') { Kind::Approximate } else { Kind::Float };
        let (kind, width) = match ty.trim_start_matches('~') {
            "int16" | "uint16" => (Kind::Integer, 2),
            "int" | "uint" => (Kind::Integer, 4),
            "int64" | "uint64" => (Kind::Integer, 8),
            "half" => (float, 2),
            "float" => (float, 4),
            "double" => (float, 8),
            _ => return Err(format!("unknown type {ty}").into()),
        };
        let mut numbers = Numbers { kind, width, values: Vec::new() };
        for word in text.split([' ', ',']).filter(|word| !word.is_empty()) {
            let (word, times) = word.split_once('*').unwrap_or((word, "1"));
            let bits = (word != "_").then(|| numbers.encode(word)).transpose()?;
            numbers.values.extend(std::iter::repeat_n(bits, times.parse()?));
        }
        Ok(numbers)
    }

    fn encode(&self, word: &str) -> Checked<u64> {
        Ok(match (word.strip_prefix("0x"), self.kind, self.width) {
            (Some(digits), ..) => u64::from_str_radix(digits, 16)?,
            (_, Kind::Integer, _) => word.parse::<i128>()? as u64 & u64::MAX >> (64 - 8 * self.width),
            (_, _, 2) => f16::from_f64(word.parse()?).to_bits().into(),
            (_, _, 4) => word.parse::<f32>()?.to_bits().into(),
            _ => word.parse::<f64>()?.to_bits(),
        })
    }

    fn as_float(&self, bits: u64) -> f64 {
        match self.width {
            2 => f16::from_bits(bits as u16).to_f64(),
            4 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    pub fn size(&self) -> usize {
        self.width * self.values.len()
    }

    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        self.values.iter().flat_map(|bits| bits.unwrap_or(0).to_le_bytes().into_iter().take(self.width))
    }

    /// Says which of the numbers differ from those in `bytes`.
    pub fn differences(&self, bytes: &[u8]) -> Vec<String> {
        let read = |chunk: &[u8]| chunk.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let pairs = self.values.iter().zip(bytes.chunks(self.width).map(read)).enumerate();
        let wrong = pairs.filter_map(|(index, (expected, found))| Some((index, (*expected)?, found)));
        wrong
            .filter(|&(_, expected, found)| !self.agree(expected, found))
            .map(|(index, expected, found)| format!("[{index}] is {}, not {}", self.show(found), self.show(expected)))
            .collect()
    }

    fn agree(&self, expected: u64, found: u64) -> bool {
        if expected == found || self.kind == Kind::Integer {
            return expected == found;
        }
        let (expected, found) = (self.as_float(expected), self.as_float(found));
        let allowed = expected.abs().max(0.1) * if self.width == 2 { 10.0 * TOLERANCE } else { TOLERANCE };
        let is_near = self.kind == Kind::Approximate && expected.is_finite() && (expected - found).abs() <= allowed;
        is_near || expected == found || expected.is_nan() && found.is_nan()
    }

    fn show(&self, bits: u64) -> String {
        if self.kind == Kind::Integer { format!("{bits} ({bits:#x})") } else { format!("{:?}", self.as_float(bits)) }
    }
}
