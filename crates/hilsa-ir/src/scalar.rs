//! Scalar types, and how a constant of each is held in 64 bits.

use half::f16;

/// The minimum-precision types are 32 bits wide in memory and in constants; DXIL computes them in 16.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
    MinI16,
    MinU16,
    MinF16,
}

impl Scalar {
    pub const ALL: [Scalar; 13] = {
        use Scalar::*;
        [Bool, I16, U16, I32, U32, I64, U64, F16, F32, F64, MinI16, MinU16, MinF16]
    };

    pub const fn is_float(self) -> bool {
        matches!(self, Scalar::F16 | Scalar::F32 | Scalar::F64 | Scalar::MinF16)
    }

    pub const fn is_signed(self) -> bool {
        matches!(self, Scalar::I16 | Scalar::I32 | Scalar::I64 | Scalar::MinI16)
    }

    pub const fn is_unsigned(self) -> bool {
        matches!(self, Scalar::U16 | Scalar::U32 | Scalar::U64 | Scalar::MinU16)
    }

    pub const fn is_integer(self) -> bool {
        self.is_signed() || self.is_unsigned()
    }

    pub const fn is_min_precision(self) -> bool {
        matches!(self, Scalar::MinI16 | Scalar::MinU16 | Scalar::MinF16)
    }

    /// The size in memory, where a `bool` is a `uint`.
    pub const fn bytes(self) -> u32 {
        match self {
            Scalar::I16 | Scalar::U16 | Scalar::F16 => 2,
            Scalar::I64 | Scalar::U64 | Scalar::F64 => 8,
            _ => 4,
        }
    }

    /// The width of a constant's bits.
    pub const fn bits(self) -> u32 {
        if matches!(self, Scalar::Bool) { 1 } else { self.bytes() * 8 }
    }

    /// A constant of this type has no bits outside the mask.
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// The unsigned integer of the same size and precision.
    pub const fn to_unsigned(self) -> Scalar {
        match self.bytes() {
            _ if self.is_min_precision() => Scalar::MinU16,
            2 => Scalar::U16,
            8 => Scalar::U64,
            _ => Scalar::U32,
        }
    }

    /// The signed integer of the same size and precision.
    pub const fn to_signed(self) -> Scalar {
        match self.to_unsigned() {
            Scalar::MinU16 => Scalar::MinI16,
            Scalar::U16 => Scalar::I16,
            Scalar::U64 => Scalar::I64,
            _ => Scalar::I32,
        }
    }

    /// The type that holds a minimum-precision value in memory.
    pub const fn full_precision(self) -> Scalar {
        match self {
            Scalar::MinI16 => Scalar::I32,
            Scalar::MinU16 => Scalar::U32,
            Scalar::MinF16 => Scalar::F32,
            other => other,
        }
    }

    /// The bits of `number` converted to this type: rounded to a float, or truncated to an integer.
    pub fn encode(self, number: f64) -> u64 {
        match self {
            Scalar::Bool => u64::from(number != 0.0),
            Scalar::F16 => f16::from_f64(number).to_bits().into(),
            Scalar::F32 | Scalar::MinF16 => (number as f32).to_bits().into(),
            Scalar::F64 => number.to_bits(),
            _ => number as i128 as u64 & self.mask(),
        }
    }

    /// The number that `bits` stand for. Only 64-bit integers can be rounded.
    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Scalar::F16 => f16::from_bits(bits as u16).to_f64(),
            Scalar::F32 | Scalar::MinF16 => f32::from_bits(bits as u32).into(),
            Scalar::F64 => f64::from_bits(bits),
            _ => self.extend(bits) as f64,
        }
    }

    /// The integer that `bits` stand for, by this type's sign.
    pub const fn extend(self, bits: u64) -> i128 {
        let unused = 64 - self.bits();
        if self.is_signed() { ((bits << unused) as i64 >> unused) as i128 } else { bits as i128 }
    }

    /// The type's name in HLSL.
    pub const fn name(self) -> &'static str {
        match self {
            Scalar::Bool => "bool",
            Scalar::I16 => "int16_t",
            Scalar::U16 => "uint16_t",
            Scalar::I32 => "int",
            Scalar::U32 => "uint",
            Scalar::I64 => "int64_t",
            Scalar::U64 => "uint64_t",
            Scalar::F16 => "half",
            Scalar::F32 => "float",
            Scalar::F64 => "double",
            Scalar::MinI16 => "min16int",
            Scalar::MinU16 => "min16uint",
            Scalar::MinF16 => "min16float",
        }
    }
}
