//! Seeded structs, of every element type and shape, read from and written to every kind of buffer.

use std::rc::Rc;

use fastrand::Rng;

use super::layout::{Field, Leaf, Rule, SCHEMES, Scheme, Struct, Type};
use super::scalar::{Class, NATIVE, Scalar, Shape, Value};
use super::{Recipe, join, pick, recipe};
use crate::case::Target;

/// The number of scalars in a struct that is tested.
const SIZES: std::ops::RangeInclusive<usize> = 16..=36;

pub fn recipes() -> impl Iterator<Item = Recipe> {
    SCHEMES.into_iter().zip(0..).flat_map(|(scheme, index)| {
        (0..if scheme.target == Target::Dxil { 12 } else { 4 }).map(move |seed| Recipe {
            only: Some(scheme.target),
            ..recipe(format!("aggregates/{}-{seed}", scheme.name), move || write(scheme, index * 1000 + seed))
        })
    })
}

struct Shaper {
    random: Rng,
    definitions: Vec<Rc<Struct>>,
    scheme: Scheme,
}

impl Shaper {
    fn record(&mut self, depth: u32) -> Type {
        let fields = (0..self.random.u32(2..=5))
            .map(|_| Field { ty: self.member(depth), is_row_major: self.random.bool() })
            .collect();
        let definition = Rc::new(Struct { name: format!("S{}", self.definitions.len()), fields });
        self.definitions.push(definition.clone());
        Type::Struct(definition)
    }

    fn member(&mut self, depth: u32) -> Type {
        let scalar = pick(&mut self.random, &NATIVE);
        // On Vulkan, a matrix has an order only if it holds floats and has two rows and two columns.
        let is_dxil = self.scheme.target == Target::Dxil;
        let has_matrices = is_dxil || scalar.class == Class::Float;
        let sides = if is_dxil { &[1, 2, 3, 4][..] } else { &[2, 3, 4] };
        match self.random.u32(..10) {
            0 | 1 if depth > 0 => Type::Array(Rc::new(self.member(depth - 1)), pick(&mut self.random, &[1, 2, 3])),
            2 | 3 if depth > 0 => self.record(depth - 1),
            4..=6 if has_matrices => {
                Type::Numeric(scalar, Shape::Matrix(pick(&mut self.random, sides), pick(&mut self.random, sides)))
            }
            7 | 8 => Type::Numeric(scalar, Shape::Vector(pick(&mut self.random, &[2, 3, 4]))),
            _ => Type::Numeric(scalar, Shape::Scalar),
        }
    }
}

/// The value of a leaf in one copy of the struct. It fills both halves of a 64-bit scalar.
fn value(scalar: Scalar, leaf: usize, copy: usize) -> Value {
    let number = (copy * 100 + leaf + 1) as i128;
    match (scalar.class, scalar.bits) {
        (Class::Bool, _) => Value::Integer((!(leaf + copy).is_multiple_of(3)).into()),
        (Class::Float, 64) => Value::Float(number as f64 + 0.1),
        (Class::Float, _) => Value::Float(number as f64 + 0.5),
        (_, 64) => Value::Integer(number << 33 | number),
        _ => Value::Integer(scalar.wrap(-number)),
    }
}

/// The comments that say what one copy of a struct is in memory, such as `in t0 float: 1.5`.
fn contents(head: &str, ty: &Type, rule: Rule, target: Target, copy: usize) -> String {
    let layout = ty.layout(rule, target);
    let mut leaves: Vec<(usize, &Leaf)> = layout.leaves.iter().enumerate().collect();
    leaves.sort_by_key(|(_, leaf)| leaf.offset);
    let gap = |from: usize, to: usize| {
        if to > from { format!("//@ {head} uint16: _*{}\n", (to - from) / 2) } else { String::new() }
    };
    let (mut text, mut end) = (String::new(), 0);
    for (index, Leaf { path, scalar, offset, .. }) in leaves {
        text += &gap(end, *offset);
        text += &format!(
            "/* copy {copy}{path} at {offset} */ //@ {head} {}: {}\n",
            scalar.directive(),
            value(*scalar, index, copy)
        );
        end = offset + scalar.bits as usize / 8;
    }
    text + &gap(end, layout.stride())
}

fn write(scheme: Scheme, seed: u64) -> String {
    let mut shaper = Shaper { random: Rng::with_seed(seed), definitions: Vec::new(), scheme };
    let ty = loop {
        shaper.definitions.clear();
        let ty = shaper.record(2);
        if SIZES.contains(&ty.size()) {
            break ty;
        }
    };
    let name = ty.declare("");
    let literals =
        ty.leaves().into_iter().enumerate().map(|(index, leaf)| leaf.scalar.literal(value(leaf.scalar, index, 5)));
    // `zero` makes every index dynamic.
    let by_leaf = |to: &str, from: &str| {
        join(
            ty.leaves()
                .iter()
                .map(|leaf| format!("  {to}{} = {from}{};\n", leaf.path, leaf.path.replace('[', "[zero + "))),
            "",
        )
    };
    let buffers = [
        ("in b0", scheme.constant, 0),
        ("in t1", scheme.structured, 1),
        ("in t1", scheme.structured, 2),
        ("in t2", Rule::Packed, 3),
        ("out u3", scheme.structured, 0),
        ("out u3", scheme.structured, 3),
        ("out u3", scheme.structured, 0),
        ("out u3", scheme.structured, 1),
        ("out u3", scheme.structured, 5),
        ("out u4", Rule::Packed, 2),
    ];
    format!(
        "//@ args: -T cs_6_2 -enable-16bit-types {}
//@ only: {}
{}
ConstantBuffer<{name}> Constants : register(b0);
StructuredBuffer<{name}> Structured : register(t1);
ByteAddressBuffer Raw : register(t2);
RWStructuredBuffer<{name}> Out : register(u3);
RWByteAddressBuffer RawOut : register(u4);
groupshared {name} Shared[2];
static const {name} Table = {{{}}};

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {{
  {name} constants = Constants;
  Out[0] = constants;
  Shared[zero + 1] = Raw.Load<{name}>(zero);
  GroupMemoryBarrierWithGroupSync();
  Out[1] = Shared[1];
{}{}  Out[4] = Table;
  RawOut.Store<{name}>(zero, Structured[zero + 1]);
}}

{}",
        scheme.flag,
        scheme.target.name(),
        join(shaper.definitions.iter().map(|definition| definition.definition()), ""),
        join(literals, ", "),
        by_leaf("Out[2]", "Constants"),
        by_leaf("Out[zero + 3]", "Structured[0]"),
        join(buffers.map(|(head, rule, copy)| contents(head, &ty, rule, scheme.target, copy)), ""),
    )
}
