//! Scalar types, and how a constant of each is held in 64 bits.

use half::f16;

/// The minimum-precision types are 32 bits wide in memory and in constants; DXIL computes and folds them in 16.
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
    /// Those that every device has.
    pub const BASIC: [Scalar; 4] = [Scalar::Bool, Scalar::I32, Scalar::U32, Scalar::F32];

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

    /// The type that a minimum-precision value is computed in, where that is 16 bits.
    pub const fn least_precision(self) -> Scalar {
        match self {
            Scalar::MinI16 => Scalar::I16,
            Scalar::MinU16 => Scalar::U16,
            Scalar::MinF16 => Scalar::F16,
            other => other,
        }
    }

    /// The magnitudes of a float's normal numbers. A minimum-precision float may be computed as a half.
    pub fn normal_range(self) -> std::ops::RangeInclusive<f64> {
        match self.least_precision() {
            Scalar::F16 => f16::MIN_POSITIVE.to_f64_const()..=f16::MAX.to_f64_const(),
            Scalar::F32 => f32::MIN_POSITIVE.into()..=f32::MAX.into(),
            _ => f64::MIN_POSITIVE..=f64::MAX,
        }
    }

    /// The bits of `number` converted to this type: rounded to a float, or truncated to an integer.
    pub fn encode(self, number: f64) -> u64 {
        match self {
            Scalar::Bool => u64::from(number != 0.0),
            _ if self.is_float() && number.is_nan() => self.quiet_nan(number.to_bits()),
            Scalar::F16 => f16::from_f32(rounded_to_odd(number)).to_bits().into(),
            Scalar::F32 | Scalar::MinF16 => (number as f32).to_bits().into(),
            Scalar::F64 => number.to_bits(),
            _ => number as i128 as u64 & self.mask(),
        }
    }

    /// The number that `bits` stand for. Only 64-bit integers can be rounded.
    pub fn decode(self, bits: u64) -> f64 {
        let number = match self {
            Scalar::F16 => f16::from_bits(bits as u16).to_f64(),
            Scalar::F32 | Scalar::MinF16 => f32::from_bits(bits as u32).into(),
            Scalar::F64 => return f64::from_bits(bits),
            _ if self.is_signed() => return self.extend(bits) as i64 as f64,
            _ => return bits as f64,
        };
        if !number.is_nan() {
            return number;
        }
        let sign = bits >> (self.bits() - 1) << 63;
        f64::from_bits(Scalar::F64.quiet_nan(sign | bits << (64 - self.fraction_bits()) >> 12))
    }

    const fn fraction_bits(self) -> u32 {
        match self {
            Scalar::F16 => f16::MANTISSA_DIGITS - 1,
            Scalar::F64 => f64::MANTISSA_DIGITS - 1,
            _ => f32::MANTISSA_DIGITS - 1,
        }
    }

    /// The quiet NaN with a `double`'s sign and the top of its fraction. Hosts differ in what they make of a NaN.
    const fn quiet_nan(self, double: u64) -> u64 {
        let below_quiet_bit = (1 << (self.fraction_bits() - 1)) - 1;
        double >> 63 << (self.bits() - 1)
            | self.mask() >> 1 & !below_quiet_bit
            | double << 12 >> (64 - self.fraction_bits())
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

/// Rounds to the neighbour whose last bit is set, so that rounding again gives what rounding once would.
fn rounded_to_odd(number: f64) -> f32 {
    let nearest = number as f32;
    if f64::from(nearest) == number {
        return nearest;
    }
    f32::from_bits((nearest.to_bits() - u32::from(f64::from(nearest).abs() > number.abs())) | 1)
}
