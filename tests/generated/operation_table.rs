//! What each operator and numeric intrinsic means. `A`, `B` and `C` are operands, and `S` is their shape, as in `2x3`.

use std::f64::consts::PI;

use half::f16;

use super::scalar::{BOOL, Class, DOUBLE, FLOAT, HALF, INT, NATIVE, Scalar, Shape, UINT, UINT16, Value};

/// What an operation on `double`s may call, since `asuint` gives no value.
pub const HELPERS: &str = "uint mixed_words(double x) { uint low, high; asuint(x, low, high); return low + 3 * high; }";

/// The components of each operand.
type Operands<'v> = &'v [Vec<Value>];
type Meaning = Box<dyn Fn(Scalar, Operands) -> Option<Vec<Value>>>;

pub struct Operation {
    pub text: String,
    pub accepts: fn(Scalar) -> bool,
    /// `None` is the operands' element type.
    pub result: Option<Scalar>,
    /// The shapes of the operands and then of the result. Empty if it works element by element.
    pub shapes: Vec<Shape>,
    pub is_approximate: bool,
    /// `None` where the result is undefined, or left to the device.
    pub meaning: Meaning,
}

impl Operation {
    pub fn operand_count(&self) -> usize {
        ['A', 'B', 'C'].into_iter().filter(|&operand| self.text.contains(operand)).count()
    }

    fn on(self, accepts: fn(Scalar) -> bool) -> Operation {
        Operation { accepts, ..self }
    }

    /// For an operation that takes no vectors.
    fn of_scalars(self) -> Operation {
        Operation { shapes: vec![Shape::Scalar; self.operand_count() + 1], ..self }
    }

    fn giving(self, result: Scalar) -> Operation {
        Operation { result: Some(result), ..self }
    }
}

fn elementwise(text: &str, meaning: impl Fn(Scalar, [Value; 3]) -> Option<Value> + 'static) -> Operation {
    let meaning: Meaning = Box::new(move |ty, operands| {
        let at = |component: usize| [0, 1, 2].map(|operand| operands[operand % operands.len()][component]);
        (0..operands[0].len()).map(|component| meaning(ty, at(component))).collect()
    });
    Operation {
        text: text.to_owned(),
        accepts: |_| true,
        result: None,
        shapes: Vec::new(),
        is_approximate: false,
        meaning,
    }
}

fn test(text: &str, holds: fn([Value; 3]) -> bool) -> Operation {
    elementwise(text, move |_, operands| Some(Value::Integer(holds(operands).into()))).giving(BOOL)
}

fn integer(text: &str, meaning: fn(Scalar, [i128; 3]) -> Option<i128>) -> Operation {
    elementwise(text, move |ty, operands| meaning(ty, operands.map(Value::integer)).map(Value::Integer))
        .on(Scalar::is_integer)
}

fn exact(text: &str, meaning: fn([f64; 3]) -> f64) -> Operation {
    elementwise(text, move |_, operands| Some(Value::Float(meaning(operands.map(Value::float))))).on(is_float)
}

/// Errors grow with the operands, so only moderate ones are tried.
fn approximate(text: &str, meaning: fn([f64; 3]) -> f64) -> Operation {
    let operation = elementwise(text, move |_, operands| {
        operands.iter().all(is_moderate).then(|| Value::Float(meaning(operands.map(Value::float))))
    });
    Operation { is_approximate: true, ..operation.on(is_short_float) }
}

/// An operation on whole vectors or matrices, tried on values for which sums of products are exact.
fn whole(text: &str, shapes: &[Shape], meaning: impl Fn(&[Vec<f64>]) -> Vec<f64> + 'static) -> Operation {
    let meaning: Meaning = Box::new(move |ty, operands| {
        let floats: Vec<_> =
            operands.iter().map(|operand| operand.iter().map(|value| value.float()).collect()).collect();
        let typed = |value| if is_float(ty) { Value::Float(value) } else { Value::Integer(value as i128) };
        operands.iter().flatten().all(is_moderate).then(|| meaning(&floats).into_iter().map(typed).collect())
    });
    Operation {
        text: text.to_owned(),
        accepts: is_short_float,
        result: None,
        shapes: shapes.to_vec(),
        is_approximate: true,
        meaning,
    }
}

pub fn is_moderate(value: &Value) -> bool {
    value.float().abs() <= 8.0
}

fn is_float(ty: Scalar) -> bool {
    ty.class == Class::Float
}

fn is_short_float(ty: Scalar) -> bool {
    is_float(ty) && ty.bits < 64
}

fn is_number(ty: Scalar) -> bool {
    ty.class != Class::Bool
}

/// Signed division is not offered at minimum precision.
fn divides(ty: Scalar) -> bool {
    ty.is_integer() && ty.name != "min16int"
}

fn is_word(ty: Scalar) -> bool {
    ty == INT || ty == UINT
}

fn quotient(ty: Scalar, a: i128, b: i128) -> Option<i128> {
    a.checked_div(b).filter(|&quotient| ty.wrap(quotient) == quotient)
}

fn shift_count(ty: Scalar, count: i128) -> u32 {
    count as u32 % ty.bits
}

fn sum_of_products(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn length(vector: &[f64]) -> f64 {
    sum_of_products(vector, vector).sqrt()
}

/// The product of matrices that lie row by row, where the first has `inner` columns.
pub fn matrix_product<T: Copy + std::ops::Mul<Output = T> + std::iter::Sum>(a: &[T], b: &[T], inner: usize) -> Vec<T> {
    let columns = b.len() / inner;
    let element = |row: usize, column| (0..inner).map(|step| a[row * inner + step] * b[step * columns + column]).sum();
    (0..a.len() / inner * columns).map(|index| element(index / columns, index % columns)).collect()
}

fn determinant(matrix: &[f64]) -> f64 {
    let side = matrix.len().isqrt();
    let minor = |column| {
        (side..matrix.len()).filter(|index| index % side != column).map(|index| matrix[index]).collect::<Vec<_>>()
    };
    let term = |column: usize| matrix[column] * determinant(&minor(column)) * [1.0, -1.0][column % 2];
    if side == 0 { 1.0 } else { (0..side).map(term).sum() }
}

pub fn all() -> Vec<Operation> {
    let conversions = NATIVE.map(|to| elementwise(&format!("({}S)A", to.name), |_, [a, ..]| Some(a)).giving(to));
    [operators(), integer_intrinsics(), float_intrinsics(), packing(), geometry(), conversions.into()]
        .into_iter()
        .flatten()
        .collect()
}

fn operators() -> Vec<Operation> {
    vec![
        test("A < B", |[a, b, _]| a < b),
        test("A <= B", |[a, b, _]| a <= b),
        test("A > B", |[a, b, _]| a > b),
        test("A >= B", |[a, b, _]| a >= b),
        test("A == B", |[a, b, _]| a == b),
        test("A != B", |[a, b, _]| a != b),
        test("!A", |[a, ..]| a.float() == 0.0),
        test("and(A, B)", |[a, b, _]| a.float() != 0.0 && b.float() != 0.0),
        test("or(A, B)", |[a, b, _]| a.float() != 0.0 || b.float() != 0.0),
        elementwise("select(A > B, C, A)", |_, [a, b, c]| Some(if a > b { c } else { a })),
        integer("A + B", |_, [a, b, _]| Some(a + b)),
        integer("A - B", |_, [a, b, _]| Some(a - b)),
        integer("A * B", |_, [a, b, _]| Some(a.wrapping_mul(b))),
        integer("A / B", |ty, [a, b, _]| quotient(ty, a, b)).on(divides),
        integer("A % B", |ty, [a, b, _]| Some(a - quotient(ty, a, b)? * b)).on(divides),
        integer("A & B", |_, [a, b, _]| Some(a & b)),
        integer("A | B", |_, [a, b, _]| Some(a | b)),
        integer("A ^ B", |_, [a, b, _]| Some(a ^ b)),
        integer("A << B", |ty, [a, b, _]| Some(a << shift_count(ty, b))),
        integer("A >> B", |ty, [a, b, _]| Some(a >> shift_count(ty, b))),
        integer("-A", |_, [a, ..]| Some(-a)),
        integer("~A", |_, [a, ..]| Some(!a)),
        integer("A + B", |_, [a, b, _]| Some(a + b)).on(|ty| ty == BOOL).giving(INT),
        integer("-A", |_, [a, ..]| Some(-a)).on(|ty| ty == BOOL).giving(INT),
        exact("A + B", |[a, b, _]| a + b),
        exact("A - B", |[a, b, _]| a - b),
        exact("A * B", |[a, b, _]| a * b),
        exact("-A", |[a, ..]| -a),
        approximate("A / B", |[a, b, _]| a / b).on(is_float),
        // An exact multiple lies on the edge between two results.
        approximate("A % B", |[a, b, _]| if a % b == 0.0 { f64::NAN } else { a % b }),
    ]
}

fn integer_intrinsics() -> Vec<Operation> {
    let lesser = |a: Value, b: Value| if a < b { a } else { b };
    let greater = |a: Value, b: Value| if a > b { a } else { b };
    vec![
        elementwise("min(A, B)", move |_, [a, b, _]| Some(lesser(a, b))).on(is_number),
        elementwise("max(A, B)", move |_, [a, b, _]| Some(greater(a, b))).on(is_number),
        elementwise("clamp(A, B, C)", move |_, [a, b, c]| (b <= c).then(|| lesser(greater(a, b), c))).on(is_number),
        elementwise("sign(A)", |_, [a, ..]| Some(Value::Integer(a.float().partial_cmp(&0.0)? as i128)))
            .on(is_number)
            .giving(INT),
        integer("abs(A)", |_, [a, ..]| Some(a.abs())),
        integer("mad(A, B, C)", |_, [a, b, c]| Some(a.wrapping_mul(b).wrapping_add(c))),
        integer("countbits(A)", |ty, [a, ..]| Some((a << (128 - ty.bits)).count_ones().into())).giving(UINT),
        integer("reversebits(A)", |ty, [a, ..]| Some(a.reverse_bits() >> (128 - ty.bits)))
            .on(|ty| ty.class == Class::Unsigned),
        integer("firstbitlow(A)", |_, [a, ..]| Some(if a == 0 { -1 } else { a.trailing_zeros().into() })).giving(UINT),
        integer("firstbithigh(A)", |_, [a, ..]| Some(a.max(!a).checked_ilog2().map_or(-1, i128::from))).giving(UINT),
        elementwise("asfloat(A)", |_, [a, ..]| Some(Value::Float(f32::from_bits(a.integer() as u32).into())))
            .on(is_word)
            .giving(FLOAT),
        elementwise("asuint(A)", |_, [a, ..]| Some(Value::Integer((a.float() as f32).to_bits().into())))
            .on(|ty| ty == FLOAT)
            .giving(UINT),
    ]
}

fn float_intrinsics() -> Vec<Operation> {
    vec![
        exact("abs(A)", |[a, ..]| a.abs()),
        exact("saturate(A)", |[a, ..]| a.clamp(0.0, 1.0)),
        exact("floor(A)", |[a, ..]| a.floor()).on(is_short_float),
        exact("ceil(A)", |[a, ..]| a.ceil()).on(is_short_float),
        exact("trunc(A)", |[a, ..]| a.trunc()).on(is_short_float),
        exact("round(A)", |[a, ..]| a.round_ties_even()).on(is_short_float),
        exact("frac(A)", |[a, ..]| a - a.floor()).on(is_short_float),
        exact("step(A, B)", |[a, b, _]| f64::from(b >= a)).on(is_short_float),
        approximate("mad(A, B, C)", |[a, b, c]| a * b + c).on(is_float),
        approximate("fma(A, B, C)", |[a, b, c]| a * b + c).on(|ty| is_float(ty) && ty.bits == 64),
        approximate("rcp(A)", |[a, ..]| a.recip()).on(is_float),
        approximate("fmod(A, B)", |[a, b, _]| if a % b == 0.0 { f64::NAN } else { a % b }),
        approximate("lerp(A, B, C)", |[a, b, c]| a + (b - a) * c),
        approximate("smoothstep(A, B, C)", |[a, b, c]| {
            let t = ((c - a) / (b - a)).clamp(0.0, 1.0);
            if a < b { t * t * (3.0 - 2.0 * t) } else { f64::NAN }
        }),
        approximate("sqrt(A)", |[a, ..]| a.sqrt()),
        approximate("rsqrt(A)", |[a, ..]| a.sqrt().recip()),
        approximate("exp(A)", |[a, ..]| a.exp()),
        approximate("exp2(A)", |[a, ..]| a.exp2()),
        approximate("ldexp(A, B)", |[a, b, _]| a * b.exp2()),
        approximate("log(A)", |[a, ..]| a.ln()),
        approximate("log2(A)", |[a, ..]| a.log2()),
        approximate("log10(A)", |[a, ..]| a.log10()),
        approximate("pow(A, B)", |[a, b, _]| if a > 0.0 && b.abs() <= 3.0 { a.powf(b) } else { f64::NAN }),
        approximate("sin(A)", |[a, ..]| a.sin()),
        approximate("cos(A)", |[a, ..]| a.cos()),
        approximate("tan(A)", |[a, ..]| a.tan()),
        approximate("asin(A)", |[a, ..]| a.asin()).on(|ty| ty == FLOAT),
        approximate("acos(A)", |[a, ..]| a.acos()).on(|ty| ty == FLOAT),
        approximate("atan(A)", |[a, ..]| a.atan()),
        approximate("atan2(A, B)", |[a, b, _]| if a == 0.0 { f64::NAN } else { a.atan2(b) }),
        approximate("sinh(A)", |[a, ..]| a.sinh()),
        approximate("cosh(A)", |[a, ..]| a.cosh()),
        approximate("tanh(A)", |[a, ..]| if a.abs() < 4.0 { a.tanh() } else { f64::NAN }),
        approximate("degrees(A)", |[a, ..]| a * 180.0 / PI),
        approximate("radians(A)", |[a, ..]| a * PI / 180.0),
    ]
}

/// The bytes of a word, each with the sign of `ty`.
fn bytes(ty: Scalar, word: i128) -> [i128; 4] {
    [0, 8, 16, 24].map(|shift| Scalar { bits: 8, ..ty }.wrap(word >> shift))
}

fn word(bytes: [i128; 4]) -> Option<i128> {
    Some(bytes.iter().rfold(0, |word, byte| word << 8 | byte & 0xff))
}

fn packing() -> Vec<Operation> {
    let on_words = |text, meaning| integer(text, meaning).of_scalars();
    let [is_int, is_uint]: [fn(Scalar) -> bool; 2] = [|ty| ty == INT, |ty| ty == UINT];
    let dot4add = |ty, [a, b, c]: [i128; 3]| Some(matrix_product(&bytes(ty, a), &bytes(ty, b), 4)[0] + c);
    let unpacked = |ty, [a, ..]: [i128; 3]| Some(matrix_product(&bytes(ty, a), &[1, 3, 5, 7], 4)[0]);
    let half = |bits: Value| Some(Value::Float(f16::from_bits(bits.integer() as u16).to_f64()));
    // Devices differ in how they round.
    let half_bits =
        |a: Value| (HALF.convert(a)? == a).then(|| Value::Integer(f16::from_f64(a.float()).to_bits().into()));
    vec![
        on_words("dot4add_u8packed(A, B, C)", dot4add).on(is_uint),
        on_words("dot4add_i8packed(A, B, C)", dot4add).on(is_int),
        on_words("dot(unpack_u8u32(A), uint4(1, 3, 5, 7))", unpacked).on(is_uint),
        on_words("dot(unpack_s8s32(uint(A)), int4(1, 3, 5, 7))", unpacked).on(is_int),
        on_words("uint(pack_u8(uint4(A, B, C, 1)))", |_, [a, b, c]| word([a, b, c, 1])).on(is_uint),
        on_words("uint(pack_clamp_u8(int4(A, B, C, 1)))", |_, [a, b, c]| word([a, b, c, 1].map(|x| x.clamp(0, 255))))
            .on(is_int),
        on_words("uint(pack_clamp_s8(int4(A, B, C, 1)))", |_, [a, b, c]| {
            word([a, b, c, 1].map(|x| x.clamp(-128, 127)))
        })
        .on(is_int),
        on_words("msad4(A, uint2(B, C), 7).y", |ty, [a, b, c]| {
            let pairs = bytes(ty, a).into_iter().zip(bytes(ty, (c << 32 | b) >> 8));
            Some(
                7 + pairs
                    .filter(|pair| pair.0 != 0)
                    .map(|(reference, source)| (reference - source).abs())
                    .sum::<i128>(),
            )
        })
        .on(is_uint),
        elementwise("f16tof32(A)", move |_, [a, ..]| half(a)).on(is_uint).giving(FLOAT),
        elementwise("f32tof16(A)", move |_, [a, ..]| half_bits(a)).on(|ty| ty == FLOAT).giving(UINT),
        elementwise("asfloat16(A)", move |_, [a, ..]| half(a)).on(|ty| ty == UINT16).giving(HALF),
        elementwise("asuint16(A)", move |_, [a, ..]| half_bits(a)).on(|ty| ty == HALF).giving(UINT16),
        elementwise("asdouble(A, B)", |_, [a, b, _]| {
            Some(Value::Float(f64::from_bits((b.integer() << 32 | a.integer()) as u64)))
        })
        .on(is_uint)
        .giving(DOUBLE)
        .of_scalars(),
        elementwise("mixed_words(A)", |_, [a, ..]| {
            let bits = i128::from(a.float().to_bits());
            Some(Value::Integer(bits + 3 * (bits >> 32)))
        })
        .on(|ty| ty == DOUBLE)
        .giving(UINT)
        .of_scalars(),
        approximate("dot2add(half2(A, B), half2(C, 2), 0.5f)", |[a, b, c]| a * c + 2.0 * b + 0.5)
            .on(|ty| ty == HALF)
            .giving(FLOAT)
            .of_scalars(),
    ]
}

fn geometry() -> Vec<Operation> {
    use Shape::{Matrix, Scalar, Vector};
    let has_products = |ty| is_number(ty) && (ty.bits < 64 || !is_float(ty));
    let product = |shapes: [Shape; 3], inner| {
        whole("mul(A, B)", &shapes, move |v| matrix_product(&v[0], &v[1], inner)).on(has_products)
    };
    let mut operations = vec![
        product([Matrix(2, 3), Vector(3), Vector(2)], 3),
        product([Vector(2), Matrix(2, 3), Vector(3)], 2),
        product([Matrix(2, 3), Matrix(3, 2), Matrix(2, 2)], 3),
        product([Matrix(3, 1), Matrix(1, 2), Matrix(3, 2)], 1),
        product([Vector(3), Vector(3), Scalar], 3),
        whole("transpose(A)", &[Matrix(2, 3), Matrix(3, 2)], |v| [0, 3, 1, 4, 2, 5].map(|index| v[0][index]).into())
            .on(|_| true),
        whole("cross(A, B)", &[Vector(3); 3], |v| {
            [(1, 2), (2, 0), (0, 1)].map(|(i, j)| v[0][i] * v[1][j] - v[0][j] * v[1][i]).into()
        }),
        whole("normalize(A)", &[Vector(3); 2], |v| v[0].iter().map(|component| component / length(&v[0])).collect()),
        whole("distance(A, B)", &[Vector(2), Vector(2), Scalar], |v| {
            vec![(v[0][0] - v[1][0]).hypot(v[0][1] - v[1][1])]
        }),
        whole("reflect(A, B)", &[Vector(2); 3], |v| {
            [0, 1].map(|index| v[0][index] - 2.0 * sum_of_products(&v[0], &v[1]) * v[1][index]).into()
        })
        .on(|ty| ty == FLOAT),
        whole("refract(A, B, C)", &[Vector(2), Vector(2), Scalar, Vector(2)], |v| {
            let (cosine, ratio) = (sum_of_products(&v[0], &v[1]), v[2][0]);
            let square = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
            let bent = |index: usize| ratio * v[0][index] - (ratio * cosine + square.sqrt()) * v[1][index];
            [0, 1].map(|index| if square < 0.0 { 0.0 } else { bent(index) }).into()
        })
        .on(|ty| ty == FLOAT),
        whole("faceforward(A, B, C)", &[Vector(2); 4], |v| {
            v[0].iter().map(|&lane| if sum_of_products(&v[1], &v[2]) < 0.0 { lane } else { -lane }).collect()
        }),
    ];
    for size in 1..=4 {
        let (vector, square) = (Vector(size), Matrix(size, size));
        let reduced = if size == 4 { Matrix(2, 2) } else { vector };
        operations.extend([
            whole("dot(A, B)", &[vector, vector, Scalar], |v| vec![sum_of_products(&v[0], &v[1])]).on(has_products),
            whole("length(A)", &[vector, Scalar], |v| vec![length(&v[0])]),
            whole("determinant(A)", &[square, Scalar], |v| vec![determinant(&v[0])]).on(|ty| ty == FLOAT),
            whole("any(A)", &[reduced, Scalar], |v| vec![v[0].iter().any(|&x| x != 0.0).into()])
                .on(|_| true)
                .giving(BOOL),
            whole("all(A)", &[reduced, Scalar], |v| vec![v[0].iter().all(|&x| x != 0.0).into()])
                .on(|_| true)
                .giving(BOOL),
        ]);
    }
    operations
}
