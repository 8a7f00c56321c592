//! Expressions that have no effects and are defined for all operands.

use super::{FLOAT_LIMIT, Generator, Node, SCALARS, Values, words};
use crate::generated::join;
use crate::generated::layout::{Type, widened};
use crate::generated::operation_table::matrix_product;
use crate::generated::scalar::{BOOL, Class, FLOAT, INT, Scalar, Shape, UINT, Value};

/// In characters.
const LONGEST_REPEATED: usize = 100;

/// A form such as `(A + B)`, with what it does to one component of each operand. `T` is the element type.
type Form = (&'static str, fn(Scalar, [i128; 3]) -> i128);

/// These also exist as compound assignments.
pub const INTEGER_OPERATORS: [Form; 8] = [
    ("(A + B)", |_, [a, b, _]| a + b),
    ("(A - B)", |_, [a, b, _]| a - b),
    ("(A * B)", |_, [a, b, _]| a.wrapping_mul(b)),
    ("(A & B)", |_, [a, b, _]| a & b),
    ("(A | B)", |_, [a, b, _]| a | b),
    ("(A ^ B)", |_, [a, b, _]| a ^ b),
    ("(A << B)", |ty, [a, b, _]| a << (b as u32 % ty.bits)),
    ("(A >> B)", |ty, [a, b, _]| a >> (b as u32 % ty.bits)),
];

const INTEGER_FORMS: [Form; 14] = [
    ("(-A)", |_, [a, ..]| -a),
    ("(~A)", |_, [a, ..]| !a),
    ("(A / ((B & T(15)) + T(1)))", |_, [a, b, _]| a / ((b & 15) + 1)),
    ("(A % ((B & T(15)) + T(1)))", |_, [a, b, _]| a % ((b & 15) + 1)),
    ("(A / T(4))", |_, [a, ..]| a / 4),
    ("(A % T(8))", |_, [a, ..]| a % 8),
    ("(A * T(16))", |_, [a, ..]| a * 16),
    ("(A + T(1))", |_, [a, ..]| a + 1),
    ("((A >> T(3)) & T(7))", |_, [a, ..]| a >> 3 & 7),
    ("min(A, B)", |_, [a, b, _]| a.min(b)),
    ("max(A, B)", |_, [a, b, _]| a.max(b)),
    ("abs(A)", |_, [a, ..]| a.abs()),
    ("mad(A, B, C)", |_, [a, b, c]| a.wrapping_mul(b).wrapping_add(c)),
    ("select(A < B, B, C)", |_, [a, b, c]| if a < b { b } else { c }),
];

const LITERAL_OPERATORS: [Form; 5] = [
    ("/", |_, [a, b, _]| a / b),
    ("%", |_, [a, b, _]| a % b),
    (">>", |_, [a, b, _]| a >> b),
    ("*", |_, [a, b, _]| a * b),
    ("+", |_, [a, b, _]| a + b),
];

/// These cannot leave the range of their operands.
const CLOSED_FLOAT_FORMS: [Form; 11] = [
    ("(-A)", |_, [a, ..]| -a),
    ("abs(A)", |_, [a, ..]| a.abs()),
    ("min(A, B)", |_, [a, b, _]| a.min(b)),
    ("max(A, B)", |_, [a, b, _]| a.max(b)),
    ("saturate(A)", |_, [a, ..]| a.clamp(0, 1)),
    ("step(A, B)", |_, [a, b, _]| (b >= a).into()),
    ("floor((A + B) * 0.5f)", |_, [a, b, _]| (a + b) >> 1),
    ("trunc(A / 4.0f)", |_, [a, ..]| a / 4),
    ("ceil(A * 0.25f - B * 0.5f)", |_, [a, b, _]| -((2 * b - a) >> 2)),
    ("(frac(A * 0.125f) * 8.0f)", |_, [a, ..]| a & 7),
    ("select(A > B, A, C)", |_, [a, b, c]| if a > b { a } else { c }),
];

const GROWING_FLOAT_FORMS: [Form; 8] = [
    ("A + B", |_, [a, b, _]| a + b),
    ("A - B + 3.0f", |_, [a, b, _]| a - b + 3),
    ("A * B", |_, [a, b, _]| a * b),
    ("A * B - C", |_, [a, b, c]| a * b - c),
    ("(A - B) * C", |_, [a, b, c]| (a - b) * c),
    ("2.0f * A * 3.0f - (1.0f - B)", |_, [a, b, _]| 6 * a - 1 + b),
    ("mad(A, B, C)", |_, [a, b, c]| a * b + c),
    ("lerp(A, B, C)", |_, [a, b, c]| a + (b - a) * c),
];

const COMPARISONS: [Form; 6] = [
    ("(A < B)", |_, [a, b, _]| (a < b).into()),
    ("(A <= B)", |_, [a, b, _]| (a <= b).into()),
    ("(A > B)", |_, [a, b, _]| (a > b).into()),
    ("(A >= B)", |_, [a, b, _]| (a >= b).into()),
    ("(A == B)", |_, [a, b, _]| (a == b).into()),
    ("(A != B)", |_, [a, b, _]| (a != b).into()),
];

/// The last two are for scalars only.
const LOGIC: [Form; 5] = [
    ("(!A)", |_, [a, ..]| 1 - a),
    ("and(A, B)", |_, [a, b, _]| a & b),
    ("or(A, B)", |_, [a, b, _]| a | b),
    ("(A && B)", |_, [a, b, _]| a & b),
    ("(A || B)", |_, [a, b, _]| a | b),
];

fn literal(scalar: Scalar, value: i128) -> String {
    scalar.literal(if scalar.class == Class::Float { Value::Float(value as f64) } else { Value::Integer(value) })
}

/// An initialiser list of literals.
pub fn list(ty: &Type, values: &[i128]) -> String {
    format!("{{{}}}", join(ty.leaves().iter().zip(values).map(|(leaf, &value)| literal(leaf.scalar, value)), ", "))
}

pub fn zero(ty: &Type) -> Node<Values> {
    let size = ty.size();
    Node::new(format!("(({})0)", ty.declare("")), move |_| vec![0; size])
}

fn map(text: String, operand: Node<Values>, meaning: impl Fn(Values) -> Values + 'static) -> Node<Values> {
    Node::new(text, move |memory| meaning(operand.run(memory)))
}

/// Brings floats back within the range that variables hold.
fn limited(operand: Node<Values>) -> Node<Values> {
    let text = format!("clamp({}, -{FLOAT_LIMIT}.0f, {FLOAT_LIMIT}.0f)", operand.text);
    map(text, operand, |values| values.into_iter().map(|value| value.clamp(-FLOAT_LIMIT, FLOAT_LIMIT)).collect())
}

fn cast(operand: Node<Values>, scalar: Scalar, shape: Shape) -> Node<Values> {
    let text = format!("(({}){})", shape.type_name(scalar), operand.text);
    map(text, operand, move |values| {
        values.into_iter().cycle().take(shape.size()).map(|value| scalar.wrap(value)).collect()
    })
}

impl Generator {
    pub(super) fn expression(&mut self, ty: &Type, depth: u32) -> Node<Values> {
        match *ty {
            Type::Numeric(scalar, shape) => self.numeric(scalar, shape, depth),
            Type::Bits(scalar) => self.narrowed(scalar, depth),
            Type::Struct(_) if *ty == *self.global_named("Records").ty.innermost() && self.one_in(2) => {
                self.record(depth).read()
            }
            _ => self
                .prunable(|this| this.place_of(ty, false, depth))
                .flatten()
                .filter(|_| ty.size() > 0)
                .map_or_else(|| zero(ty), |place| place.read()),
        }
    }

    /// A scalar, as a variable of its type holds it even if that is a bit-field.
    pub(super) fn narrowed(&mut self, scalar: Scalar, depth: u32) -> Node<Values> {
        let value = self.numeric(widened(scalar), Shape::Scalar, depth);
        map(value.text.clone(), value, move |values| vec![scalar.wrap(values[0])])
    }

    pub(super) fn condition(&mut self, depth: u32) -> Node<bool> {
        let test = self.numeric(BOOL, Shape::Scalar, depth);
        Node::new(test.text.clone(), move |memory| test.run(memory)[0] != 0)
    }

    pub(super) fn numeric(&mut self, scalar: Scalar, shape: Shape, depth: u32) -> Node<Values> {
        let made = self.prunable(|this| match this.below(12) {
            _ if depth == 0 => this.operand(scalar, shape, 0),
            0..=4 if this.lanes > 1 && shape == Shape::Scalar && matches!(scalar, BOOL | UINT) => {
                this.divergent(scalar)
            }
            0..=2 if scalar != BOOL => this.operand(scalar, shape, depth),
            3 => this.conversion(scalar, shape, depth - 1),
            4 if shape == Shape::Scalar && this.one_in(3) => cast(this.literal_choice(depth - 1), scalar, shape),
            4 => this.choice(scalar, shape, depth - 1),
            5 if shape != Shape::Scalar => this.construction(scalar, shape, depth - 1),
            6 if scalar != BOOL && scalar.bits == 32 => this.product(scalar, shape, depth - 1),
            5 | 6 if scalar == BOOL && shape == Shape::Scalar => this.reduction(depth - 1),
            _ => this.operation(scalar, shape, depth - 1),
        });
        let ty = Type::Numeric(scalar, shape);
        let repeated = self.prunable(|this| this.repetition(&ty)).flatten();
        let node = repeated.or(made).unwrap_or_else(|| zero(&ty));
        if depth <= 1 {
            self.made.push((ty, node.clone()));
        }
        node
    }

    /// Now and then, a recent expression again. Much of an optimiser only acts on what it has seen before.
    fn repetition(&mut self, ty: &Type) -> Option<Node<Values>> {
        let (is_due, age) = (self.one_in(if *ty == Type::Numeric(BOOL, Shape::Scalar) { 3 } else { 8 }), self.below(4));
        let (_, node) = self.made.iter().rev().filter(|made| is_due && made.0 == *ty).nth(age)?;
        let is_local = |word: &&str| word.strip_prefix(['v', 'p', 'i']).is_some_and(|rest| rest.parse::<u32>().is_ok());
        let is_in_scope = |word| self.variables.iter().any(|variable| variable.name == word);
        (node.text.len() <= LONGEST_REPEATED && words(&node.text).filter(is_local).all(is_in_scope))
            .then(|| node.clone())
    }

    fn operand(&mut self, scalar: Scalar, shape: Shape, depth: u32) -> Node<Values> {
        if matches!(scalar, INT | UINT) && !matches!(shape, Shape::Matrix(..)) && self.one_in(8) {
            return self.raw_load(scalar, shape, depth);
        }
        if matches!(scalar, INT | UINT) && shape == Shape::Scalar && !self.bit_fields.is_empty() && self.one_in(8) {
            let ty = self.pick(&self.bit_fields.clone());
            if let Some(place) = self.place_of(&ty, false, depth) {
                return cast(place.read(), scalar, shape);
            }
        }
        if !self.one_in(5)
            && let Some(place) = self.place_of(&Type::Numeric(scalar, shape), false, depth)
        {
            return place.read();
        }
        let values: Values = (0..shape.size()).map(|_| self.scalar_value(scalar)).collect();
        let literals = join(values.iter().map(|&value| literal(scalar, value)), ", ");
        let text = if shape == Shape::Scalar { literals } else { format!("{}({literals})", shape.type_name(scalar)) };
        Node::new(text, move |_| values.clone())
    }

    fn operation(&mut self, scalar: Scalar, shape: Shape, depth: u32) -> Node<Values> {
        match scalar.class {
            Class::Bool if self.one_in(3) => {
                self.form(&LOGIC[..if shape == Shape::Scalar { 5 } else { 3 }], [BOOL; 2], shape, depth)
            }
            Class::Bool => {
                let compared = self.pick(&SCALARS);
                self.form(&COMPARISONS, [compared, BOOL], shape, depth)
            }
            Class::Float if self.one_in(2) => self.form(&CLOSED_FLOAT_FORMS, [FLOAT; 2], shape, depth),
            Class::Float => limited(self.form(&GROWING_FLOAT_FORMS, [FLOAT; 2], shape, depth)),
            _ if self.one_in(3) => self.form(&INTEGER_FORMS, [scalar; 2], shape, depth),
            _ => self.form(&INTEGER_OPERATORS, [scalar; 2], shape, depth),
        }
    }

    /// One of `forms`, from operands of one element type to a result of another.
    fn form(&mut self, forms: &[Form], [from, to]: [Scalar; 2], shape: Shape, depth: u32) -> Node<Values> {
        let (pattern, meaning) = self.pick(forms);
        let count = ['A', 'B', 'C'].into_iter().filter(|&name| pattern.contains(name)).count();
        let operands: Vec<_> = (0..count).map(|_| self.numeric(from, shape, depth)).collect();
        let expand = |character| match character {
            'A'..='C' => operands[character as usize - 'A' as usize].text.clone(),
            'T' => from.name.to_owned(),
            _ => character.to_string(),
        };
        Node::new(pattern.chars().map(expand).collect(), move |memory| {
            let values: Vec<_> = operands.iter().map(|operand| operand.run(memory)).collect();
            let component =
                |index: usize| to.wrap(meaning(from, [0, 1, 2].map(|operand| values[operand % count][index])));
            (0..shape.size()).map(component).collect()
        })
    }

    /// From another element type; and perhaps from a scalar, or from a longer vector.
    fn conversion(&mut self, scalar: Scalar, shape: Shape, depth: u32) -> Node<Values> {
        let from = self.pick(&SCALARS);
        let source_shape = match shape {
            _ if self.one_in(4) => Shape::Scalar,
            Shape::Scalar | Shape::Vector(_) if self.one_in(4) => Shape::Vector(4),
            _ => shape,
        };
        let mut source = self.numeric(from, source_shape, depth);
        if from == FLOAT && scalar.class == Class::Unsigned {
            source = cast(source, INT, source_shape);
        } else if scalar == FLOAT && from.is_integer() {
            let text = format!("({} % {}({FLOAT_LIMIT}))", source.text, from.name);
            source = map(text, source, |values| values.into_iter().map(|value| value % FLOAT_LIMIT).collect());
        }
        cast(source, scalar, shape)
    }

    fn choice(&mut self, scalar: Scalar, shape: Shape, depth: u32) -> Node<Values> {
        let (test, yes, no) =
            (self.condition(depth), self.numeric(scalar, shape, depth), self.numeric(scalar, shape, depth));
        let text = format!("({} ? {} : {})", test.text, yes.text, no.text);
        Node::new(text, move |memory| if test.run(memory) { yes.run(memory) } else { no.run(memory) })
    }

    /// Numbers with no suffix stay signed integers around a `?:`, whatever type their use has.
    fn literal_choice(&mut self, depth: u32) -> Node<Values> {
        let (test, [yes, no]) = (self.condition(depth), [(); 2].map(|()| self.random.i128(-20..20)));
        let text = format!("({} ? {yes} : {no})", test.text);
        let choice = Node::new(text, move |memory| vec![if test.run(memory) { yes } else { no }]);
        (0..1 + self.below(2)).fold(choice, |left, _| {
            let ((operator, meaning), right) = (self.pick(&LITERAL_OPERATORS), self.random.i128(1..5));
            let text = format!("({} {operator} {right})", left.text);
            map(text, left, move |values| vec![meaning(INT, [values[0], right, 0])])
        })
    }

    fn construction(&mut self, scalar: Scalar, shape: Shape, depth: u32) -> Node<Values> {
        let (mut parts, mut missing) = (Vec::new(), shape.size());
        while missing > 0 {
            let size = 1 + self.below(missing.min(4));
            parts.push(self.numeric(scalar, if size == 1 { Shape::Scalar } else { Shape::Vector(size) }, depth / 2));
            missing -= size;
        }
        let text = format!("{}({})", shape.type_name(scalar), join(parts.iter().map(|part| &part.text), ", "));
        Node::new(text, move |memory| parts.iter().flat_map(|part| part.run(memory)).collect())
    }

    /// `dot` or `mul`.
    fn product(&mut self, scalar: Scalar, shape: Shape, depth: u32) -> Node<Values> {
        let inner = 2 + self.below(2);
        let (name, left, right) = match shape {
            Shape::Scalar => ("dot", Shape::Vector(inner), Shape::Vector(inner)),
            Shape::Vector(length) if self.one_in(2) => ("mul", Shape::Matrix(length, inner), Shape::Vector(inner)),
            Shape::Vector(length) => ("mul", Shape::Vector(inner), Shape::Matrix(inner, length)),
            Shape::Matrix(rows, columns) => ("mul", Shape::Matrix(rows, inner), Shape::Matrix(inner, columns)),
        };
        let (left, right) = (self.numeric(scalar, left, depth / 2), self.numeric(scalar, right, depth / 2));
        let product = Node::new(format!("{name}({}, {})", left.text, right.text), move |memory| {
            matrix_product(&left.run(memory), &right.run(memory), inner)
                .into_iter()
                .map(|sum| scalar.wrap(sum))
                .collect()
        });
        if scalar == FLOAT { limited(product) } else { product }
    }

    fn reduction(&mut self, depth: u32) -> Node<Values> {
        let (is_any, shape) = (self.one_in(2), self.shape());
        let operand = self.numeric(BOOL, shape, depth);
        let text = format!("{}({})", if is_any { "any" } else { "all" }, operand.text);
        map(text, operand, move |values| vec![(values.contains(&is_any.into()) == is_any).into()])
    }
}
