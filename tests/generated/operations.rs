//! Every operation on every element type, as a scalar and in other shapes, at the edges of the type's range.
//!
//! Each type has four tests. In one, each thread reads its own operands from a buffer. Two hold folding to the same
//! values: of a few literals in every shape, and of every pair of edges as scalars. The last holds folding to what the
//! device computes, on random operands.

use fastrand::Rng;

use super::operation_table::{self, HELPERS, Operation, is_moderate};
use super::scalar::{Class, NATIVE, Scalar, Shape, Value};
use super::{Recipe, join, pick, recipe};
use crate::case::Target;

/// The types that are stored in 32 bits and may be worked in 16.
const REDUCED: [Scalar; 4] = [
    Scalar { name: "half", class: Class::Float, bits: 32 },
    Scalar { name: "min16float", class: Class::Float, bits: 32 },
    Scalar { name: "min16int", class: Class::Signed, bits: 32 },
    Scalar { name: "min16uint", class: Class::Unsigned, bits: 32 },
];

/// Element-wise operations take these in turn.
const SHAPES: [Shape; 7] = [
    Shape::Vector(2),
    Shape::Matrix(2, 3),
    Shape::Vector(3),
    Shape::Matrix(2, 1),
    Shape::Vector(4),
    Shape::Matrix(2, 2),
    Shape::Matrix(1, 3),
];

const THREADS: usize = 128;
/// How many values each thread reads.
const INPUTS: usize = 13;
/// How many sets of literals an operation is given, unless it only repeats itself for each element.
const SAMPLES: usize = 4;
/// How many sets of random operands an operation is both folded and run on.
const TRIALS: usize = 32;

pub fn recipes() -> impl Iterator<Item = Recipe> {
    NATIVE.into_iter().chain(REDUCED).zip(0..).flat_map(|(ty, seed)| {
        let name = if ty == REDUCED[0] { "half32" } else { ty.name };
        [
            recipe(format!("operations/{name}-read"), move || Writer::new(ty, seed).with_operands_read()),
            recipe(format!("operations/{name}-literal"), move || Writer::new(ty, seed).with_literal_operands()),
            recipe(format!("operations/{name}-agree"), move || Writer::new(ty, seed).with_folding_held_to_execution()),
            // The targets share one folder.
            Recipe {
                only: Some(Target::Spirv),
                ..recipe(format!("operations/{name}-folded"), move || Writer::new(ty, seed).with_every_edge_folded())
            },
        ]
    })
}

fn edge_values(ty: Scalar) -> Vec<Value> {
    let (bits, top) = (i128::from(ty.bits), 1 << (ty.bits - 1));
    let integers =
        [0, 1, 2, 3, 7, -1, -2, -7, bits - 1, bits, 100, top, top - 1, top + 1, top >> 1, 0x5a3c_96e1_0f78_b42d];
    let floats =
        [0.0, 0.25, 0.5, 0.75, 1.0, 1.5, 2.5, 3.0, 7.25, 255.5, 1023.0, 40_000.0, 3e9, 16_777_215.0, 1e18, 1e38];
    let values: Vec<_> = match ty.class {
        Class::Bool => vec![Value::Integer(0), Value::Integer(1)],
        Class::Float => floats.into_iter().flat_map(|value| [value, 0.0 - value]).map(Value::Float).collect(),
        _ => integers.map(Value::Integer).into(),
    };
    values.into_iter().filter_map(|value| narrowest(ty).convert(value)).collect()
}

/// The fewest bits in which a device may work a type.
fn narrowest(ty: Scalar) -> Scalar {
    if ty.name.starts_with("min16") { Scalar { bits: 16, ..ty } } else { ty }
}

/// One operation in one shape.
struct Check<'o> {
    operation: &'o Operation,
    ty: Scalar,
    operands: Vec<Shape>,
    result: Shape,
}

impl Check<'_> {
    fn result_type(&self) -> Scalar {
        self.operation.result.unwrap_or(self.ty)
    }

    /// The operands, made of a thread's inputs.
    fn operands<T: Clone>(&self, inputs: &[T]) -> Vec<Vec<T>> {
        let component = |operand: usize, index: usize| inputs[(operand + 3 * index) % INPUTS].clone();
        let operand =
            |(operand, shape): (usize, &Shape)| (0..shape.size()).map(|index| component(operand, index)).collect();
        self.operands.iter().enumerate().map(operand).collect()
    }

    /// The result, where it is defined and is the same at every width that a device may use.
    fn expected(&self, inputs: &[Value]) -> Option<Vec<Value>> {
        let at_width = |ty: Scalar| -> Option<Vec<Value>> {
            let results = (self.operation.meaning)(ty, &self.operands(inputs))?;
            results.into_iter().map(|value| self.operation.result.unwrap_or(ty).convert(value)).collect()
        };
        let (wide, narrow) = (at_width(self.ty)?, at_width(narrowest(self.ty))?);
        (wide == narrow).then_some(wide)
    }

    fn is_of_scalars(&self) -> bool {
        self.operands.iter().chain([&self.result]).all(|&shape| shape == Shape::Scalar)
    }

    /// The test that a result `r` is not the expected `e`.
    fn mismatch(&self, tolerance: f64) -> String {
        let tolerance = if narrowest(self.result_type()).bits == 16 { 0.01 } else { tolerance };
        if self.is_approximate() { format!("!(abs(r - e) <= {tolerance} * max(abs(e), 0.1))") } else { "r != e".into() }
    }

    fn is_approximate(&self) -> bool {
        self.operation.is_approximate && self.result_type().class == Class::Float
    }

    fn expression(&self, inputs: &[String]) -> String {
        let operands = self.operands(inputs);
        let operand = |index: usize| match self.operands[index] {
            Shape::Scalar => operands[index][0].clone(),
            shape => format!("{}({})", shape.type_name(self.ty), operands[index].join(", ")),
        };
        let expand = |character| match character {
            'A'..='C' => operand(character as usize - 'A' as usize),
            'S' => self.result.type_name(Scalar { name: "", ..self.ty }),
            _ => character.to_string(),
        };
        self.operation.text.chars().map(expand).collect()
    }
}

struct Writer {
    ty: Scalar,
    random: Rng,
    edges: Vec<Value>,
    body: String,
    /// How many values each thread has for each output buffer so far, one buffer for each of [`NATIVE`].
    filled: [usize; NATIVE.len()],
}

impl Writer {
    fn new(ty: Scalar, seed: u64) -> Writer {
        Writer { ty, random: Rng::with_seed(seed), edges: edge_values(ty), body: String::new(), filled: [0; _] }
    }

    fn has_16bit_types(&self) -> bool {
        !REDUCED.contains(&self.ty)
    }

    fn checks<'o>(&mut self, operations: &'o [Operation]) -> Vec<Check<'o>> {
        let (ty, mut checks) = (self.ty, Vec::new());
        let exists = |result: Scalar| result.bits > 16 || !REDUCED.contains(&ty);
        let applicable = operations.iter().filter(|row| (row.accepts)(ty) && row.result.is_none_or(exists));
        for (operation, &shape) in applicable.zip(SHAPES.iter().cycle().skip(self.random.u8(..).into())) {
            let check = |operands, result| Check { operation, ty, operands, result };
            match operation.shapes.split_last() {
                Some((&result, operands)) => checks.push(check(operands.to_vec(), result)),
                None => checks
                    .extend([Shape::Scalar, shape].map(|shape| check(vec![shape; operation.operand_count()], shape))),
            }
        }
        checks
    }

    /// Half of the samples have only moderate values, on which most operations are defined.
    fn sample(&mut self) -> Vec<Value> {
        let is_extreme = self.random.bool();
        let choices: Vec<_> = self.edges.iter().copied().filter(|value| is_extreme || is_moderate(value)).collect();
        (0..INPUTS).map(|_| pick(&mut self.random, &choices)).collect()
    }

    fn with_operands_read(mut self) -> String {
        let samples: Vec<_> = (0..THREADS).map(|_| self.sample()).collect();
        let names: Vec<_> = (0..INPUTS).map(|index| format!("x{index}")).collect();
        let mut reads = format!("  //@ in t0 {}: {}\n", self.ty.directive(), join(samples.iter().flatten(), " "));
        for (index, name) in names.iter().enumerate() {
            reads += &format!("  {} {name} = In[thread * {INPUTS} + {index}];\n", self.ty.name);
        }
        for check in self.checks(&operation_table::all()) {
            let expected: Vec<_> = samples.iter().map(|sample| check.expected(sample)).collect();
            self.add(&check, &names, &expected);
        }
        self.finish(THREADS, &reads)
    }

    fn with_literal_operands(mut self) -> String {
        for check in self.checks(&operation_table::all()) {
            let wanted = if check.operation.shapes.is_empty() && check.result != Shape::Scalar { 1 } else { SAMPLES };
            let samples = (0..THREADS * 8).map(|_| self.sample());
            let defined: Vec<_> =
                samples.filter_map(|sample| Some((check.expected(&sample)?, sample))).take(wanted).collect();
            for (expected, sample) in defined {
                let literals: Vec<_> = sample.iter().map(|&value| self.ty.literal(value)).collect();
                self.add(&check, &literals, &[Some(expected)]);
            }
        }
        self.finish(1, "")
    }

    /// Each operation has a loop that unrolls to a constant: one more than the number of its last wrong sample, or zero.
    fn with_every_edge_folded(mut self) -> String {
        let (ty, edges, count) = (self.ty, self.edges.clone(), self.edges.len());
        let mut code = format!(
            "  static const {} edges[] = {{{}}};\n",
            ty.name,
            join(edges.iter().map(|&edge| ty.literal(edge)), ", ")
        );
        let names = ["n % @", "n / @", "(n + n / @ * 3) % @"]
            .map(|index| format!("edges[{}]", index.replace('@', &count.to_string())));
        let operations = operation_table::all();
        let mut checks = self.checks(&operations);
        checks.retain(Check::is_of_scalars);
        let sample = |n: usize| [n % count, n / count, (n + n / count * 3) % count].map(|index| edges[index]);
        // At minimum precision, some operations have no result on which the two widths agree.
        checks.retain(|check| narrowest(ty) == ty || (0..count * count).any(|n| check.expected(&sample(n)).is_some()));
        for (at, check) in checks.iter().enumerate() {
            let samples = 0..count.pow(check.operands.len().min(2) as u32);
            let (numbers, results): (Vec<_>, Vec<_>) =
                samples.filter_map(|n| Some((n, check.expected(&sample(n))?[0]))).unzip();
            let result = check.result_type();
            let is_wrong = check.mismatch(0.0001);
            // The front end folds operators by itself, where their operands are literals.
            let is_operator = !check.operation.text.starts_with(char::is_lowercase) && !check.is_approximate();
            let spelled =
                numbers.iter().zip(&results).step_by(if check.operands.len() > 1 { count / 2 + 1 } else { 1 });
            let spelled = spelled.filter(|_| is_operator).map(|(&n, &expected)| {
                let expression = check.expression(&sample(n).map(|edge| ty.literal(edge)));
                format!("    wrong = select(({expression}) != {}, {n} + 1, wrong);\n", result.literal(expected))
            });
            code += &format!(
                "  {{\n    static const uint numbers[] = {{{}}};\n    static const {name} results[] = {{{}}};\n    \
                 uint wrong = 0;\n    [unroll] for (uint i = 0; i < {}; i++) {{\n      uint n = numbers[i];\n      \
                 {name} r = {expression}, e = results[i];\n      wrong = select({is_wrong}, n + 1, wrong);\n    }}\n{spelled}    \
                 Out[{at}] = wrong; /* {} */ //@ out u0 uint: 0\n  }}\n",
                join(&numbers, ", "),
                join(results.iter().map(|&value| result.literal(value)), ", "),
                numbers.len(),
                check.operation.text,
                spelled = join(spelled, ""),
                name = result.name,
                expression = check.expression(&names),
            );
        }
        // Whatever did not fold would leave a choice behind.
        format!(
            "{}//@ spirv 0: OpSelect\nRWStructuredBuffer<uint> Out : register(u0);\n[numthreads(1, 1, 1)]\nvoid main() {{\n{code}}}\n",
            self.head()
        )
    }

    /// A number of any size, one whose low bits lie beside a tie in rounding, or tenths, whose quotients are nearly whole.
    fn random_value(&mut self) -> Value {
        let random = &mut self.random;
        let value = match (self.ty.class, random.u8(..3)) {
            (Class::Float, 0) => Value::Float((random.f64() - 0.5) * 2f64.powi(random.i32(-8..34))),
            (Class::Float, 1) => Value::Float(f64::from(random.i16(..)) * (1.0 + 0.5f64.powi(random.i32(1..40)))),
            (Class::Float, _) => Value::Float(f64::from(random.i8(-40..40) / random.i8(1..8)) / 10.0),
            (_, 0) => Value::Integer((random.i64(..) >> random.u32(..64)).into()),
            (_, 1) => Value::Integer((i128::from(random.u32(1 << 24..1 << 25)) << random.u32(..40)) + 1),
            _ => Value::Integer(random.i8(-2..40).into()),
        };
        narrowest(self.ty).convert(value).unwrap_or_else(|| self.random_value())
    }

    /// Each thread gives one more than the number of the last operation whose two results differ, or zero.
    fn with_folding_held_to_execution(mut self) -> String {
        let (ty, operations) = (self.ty, operation_table::all());
        let (mut inputs, mut code) = (Vec::new(), String::new());
        for (number, check) in self.checks(&operations).iter().filter(|check| check.is_of_scalars()).enumerate() {
            let samples = (0..TRIALS * 32).map(|_| [(); 3].map(|()| self.random_value()));
            let defined: Vec<_> = samples.filter(|sample| check.expected(sample).is_some()).take(TRIALS).collect();
            // Where a remainder leaps depends on the width, which at minimum precision is the device's choice.
            let is_remainder = check.is_approximate() && ["A % B", "fmod(A, B)"].contains(&&*check.operation.text);
            if defined.is_empty() || is_remainder && narrowest(ty) != ty {
                continue;
            }
            let samples = defined.iter().cycle().take(TRIALS);
            let folded = samples.clone().map(|sample| check.expression(&sample.map(|value| ty.literal(value))));
            let read = [0, 1, 2].map(|operand| format!("{}(In[thread * 3 + {}])", ty.name, inputs.len() + operand));
            code += &format!(
                "  {{\n    static const {name} folded[] = {{{}}};\n    {name} r = {}, e = folded[thread];\n    \
                 wrong = select({}, {number} + 1, wrong);\n  }}\n",
                join(folded, ", "),
                check.expression(&read),
                check.mismatch(0.01),
                name = check.result_type().name,
            );
            inputs.extend(samples.flatten().copied());
        }
        format!(
            "{}//@ in t0 {}: {}\n//@ out u1 uint: 0*{TRIALS}\nStructuredBuffer<{}> In : register(t0);\n\
             RWStructuredBuffer<uint> Out : register(u1);\n[numthreads({TRIALS}, 1, 1)]\n\
             void main(uint thread : SV_GroupIndex) {{\n  uint wrong = 0;\n{code}  Out[thread] = wrong;\n}}\n",
            self.head(),
            ty.directive(),
            join(inputs, " "),
            ty.stored().name,
        )
    }

    fn head(&self) -> String {
        format!("//@ args: -T cs_6_6{}\n{HELPERS}\n", if self.has_16bit_types() { " -enable-16bit-types" } else { "" })
    }

    /// Adds one line, with what each thread must write.
    fn add(&mut self, check: &Check, inputs: &[String], expected: &[Option<Vec<Value>>]) {
        let (stored, size) = (check.result_type().stored(), check.result.size());
        let buffer = NATIVE.iter().position(|&native| native == stored).expect("a native type");
        let start = self.filled[buffer];
        self.filled[buffer] += size;
        let store =
            |index| format!("keep{buffer}(o{buffer}, slot == {}, r{});", start + index, check.result.subscripts(index));
        let spell = |index: usize, values: &Option<Vec<Value>>| {
            values.as_ref().map_or("_".to_owned(), |values| values[index].to_string())
        };
        let values = (0..size).flat_map(|index| expected.iter().map(move |values| spell(index, values)));
        self.body += &format!(
            "    {{ {} r = {}; {} }} //@ out u{buffer} {}{}: {}\n",
            check.result.type_name(check.result_type()),
            check.expression(inputs),
            join((0..size).map(store), " "),
            if check.is_approximate() { "~" } else { "" },
            stored.directive(),
            join(values, " "),
        );
    }

    /// Each turn of a loop stores one result, since lavapipe takes milliseconds to compile each store.
    fn finish(self, threads: usize, reads: &str) -> String {
        let head = self.head();
        let (mut buffers, mut starts, mut stores) = (String::new(), String::new(), String::new());
        for (buffer, (Scalar { name, .. }, count)) in
            NATIVE.into_iter().zip(self.filled).enumerate().filter(|row| row.1.1 > 0)
        {
            buffers += &format!("RWStructuredBuffer<{name}> Out{buffer} : register(u{buffer});\n");
            buffers += &format!(
                "void keep{buffer}(inout {name} kept, bool is_due, {name} value) {{ kept = select(is_due, value, kept); }}\n"
            );
            starts += &format!("    {name} o{buffer} = 0;\n");
            stores += &format!("    if (slot < {count}) Out{buffer}[slot * {threads} + thread] = o{buffer};\n");
        }
        format!(
            "{head}StructuredBuffer<{}> In : register(t0);\n{buffers}\n\
             [numthreads({threads}, 1, 1)]\nvoid main(uint thread : SV_GroupIndex) {{\n{reads}  \
             [loop] for (uint slot = 0; slot < {}; ++slot) {{\n{starts}{}{stores}  }}\n}}\n",
            self.ty.stored().name,
            self.filled.iter().fold(0, |most, &count| count.max(most)),
            self.body
        )
    }
}
