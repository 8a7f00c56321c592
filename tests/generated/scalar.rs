//! HLSL's scalar types and shapes, and arithmetic at their widths.

use half::f16;

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Bool,
    Signed,
    Unsigned,
    Float,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Scalar {
    pub name: &'static str,
    pub class: Class,
    /// Its size in memory.
    pub bits: u32,
}

pub const BOOL: Scalar = Scalar { name: "bool", class: Class::Bool, bits: 32 };
pub const INT16: Scalar = Scalar { name: "int16_t", class: Class::Signed, bits: 16 };
pub const UINT16: Scalar = Scalar { name: "uint16_t", class: Class::Unsigned, bits: 16 };
pub const INT: Scalar = Scalar { name: "int", class: Class::Signed, bits: 32 };
pub const UINT: Scalar = Scalar { name: "uint", class: Class::Unsigned, bits: 32 };
pub const INT64: Scalar = Scalar { name: "int64_t", class: Class::Signed, bits: 64 };
pub const UINT64: Scalar = Scalar { name: "uint64_t", class: Class::Unsigned, bits: 64 };
pub const HALF: Scalar = Scalar { name: "half", class: Class::Float, bits: 16 };
pub const FLOAT: Scalar = Scalar { name: "float", class: Class::Float, bits: 32 };
pub const DOUBLE: Scalar = Scalar { name: "double", class: Class::Float, bits: 64 };

/// The types of `-enable-16bit-types`.
pub const NATIVE: [Scalar; 10] = [BOOL, INT16, UINT16, INT, UINT, INT64, UINT64, HALF, FLOAT, DOUBLE];

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Value {
    /// Also a `bool`.
    Integer(i128),
    Float(f64),
}

impl Value {
    pub fn integer(self) -> i128 {
        match self {
            Value::Integer(value) => value,
            Value::Float(value) => value as i128,
        }
    }

    pub fn float(self) -> f64 {
        match self {
            Value::Integer(value) => value as f64,
            Value::Float(value) => value,
        }
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Value::Integer(value) => write!(f, "{value}"),
            Value::Float(value) => write!(f, "{value:?}"),
        }
    }
}

impl Scalar {
    pub fn is_integer(self) -> bool {
        matches!(self.class, Class::Signed | Class::Unsigned)
    }

    /// The type in which a buffer holds it.
    pub fn stored(self) -> Scalar {
        let class = if self.class == Class::Bool { Class::Unsigned } else { self.class };
        NATIVE.into_iter().find(|native| (native.class, native.bits) == (class, self.bits)).expect("a native width")
    }

    /// Its name in an `in` or `out` comment.
    pub fn directive(self) -> &'static str {
        self.stored().name.trim_end_matches("_t")
    }

    /// An integer, wrapped to this type.
    pub fn wrap(self, value: i128) -> i128 {
        let spare = 128 - self.bits;
        match self.class {
            Class::Bool => (value != 0).into(),
            Class::Signed => value << spare >> spare,
            Class::Unsigned => ((value << spare) as u128 >> spare) as i128,
            Class::Float => value,
        }
    }

    /// A value as this type, unless devices may disagree: out of range, not finite, or subnormal.
    pub fn convert(self, value: Value) -> Option<Value> {
        // A device may go to `half` by way of `float`, which can make a tie of what was none.
        let single = value.float() as f32;
        let becomes_tie = f64::from(single) != value.float() && single.to_bits() & 0x1fff == 0x1000;
        let (rounded, smallest) = match (self.class, value, self.bits) {
            (Class::Float, _, 16) if becomes_tie => return None,
            (Class::Bool, ..) => return Some(Value::Integer((value.float() != 0.0).into())),
            (Class::Float, _, 16) => (f16::from_f64(value.float()).to_f64(), f16::MIN_POSITIVE.to_f64()),
            (Class::Float, _, 32) => ((value.float() as f32).into(), f32::MIN_POSITIVE.into()),
            (Class::Float, ..) => (value.float(), f64::MIN_POSITIVE),
            (_, Value::Integer(integer), _) => return Some(Value::Integer(self.wrap(integer))),
            (_, Value::Float(float), _) => {
                let fits = self.wrap(float as i128) == float as i128 && (self.class == Class::Signed || float >= 0.0);
                return fits.then_some(Value::Integer(float as i128));
            }
        };
        (rounded.is_finite() && (value.float() == 0.0 || rounded.abs() >= smallest)).then_some(Value::Float(rounded))
    }

    /// An expression of exactly this type.
    pub fn literal(self, value: Value) -> String {
        let (name, integer) = (self.name, value.integer());
        match self.class {
            Class::Bool => (integer != 0).to_string(),
            Class::Float if self == FLOAT && value.float().is_sign_positive() => format!("{:?}f", value.float()),
            Class::Float => format!("{name}({:?}{})", value.float(), if self.bits == 64 { 'L' } else { 'f' }),
            _ if self == UINT => format!("{integer}u"),
            _ if integer.abs() < 1 << 16 => format!("{name}({integer})"),
            _ if self.bits == 64 => format!("{name}({:#x}ull)", integer as u64),
            _ => format!("{name}({:#x}u)", integer as u32),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Scalar,
    Vector(usize),
    /// Rows and columns.
    Matrix(usize, usize),
}

impl Shape {
    pub fn size(self) -> usize {
        match self {
            Shape::Scalar => 1,
            Shape::Vector(length) => length,
            Shape::Matrix(rows, columns) => rows * columns,
        }
    }

    pub fn type_name(self, scalar: Scalar) -> String {
        match self {
            Shape::Scalar => scalar.name.to_owned(),
            Shape::Vector(length) => format!("{}{length}", scalar.name),
            Shape::Matrix(rows, columns) => format!("{}{rows}x{columns}", scalar.name),
        }
    }

    /// The subscripts that select a component, which are counted along rows.
    pub fn subscripts(self, component: usize) -> String {
        match self {
            Shape::Scalar => String::new(),
            Shape::Vector(_) => format!("[{component}]"),
            Shape::Matrix(_, columns) => format!("[{}][{}]", component / columns, component % columns),
        }
    }
}
