//! Aggregate types, and where each of their scalars lies under each rule for laying out buffers.

use std::rc::Rc;

use super::join;
use super::scalar::{INT, Scalar, Shape, UINT};
use crate::case::Target;

#[derive(Clone, PartialEq)]
pub enum Type {
    Numeric(Scalar, Shape),
    /// A bit-field: an `int` or a `uint` with fewer bits.
    Bits(Scalar),
    Array(Rc<Type>, usize),
    Struct(Rc<Struct>),
}

#[derive(PartialEq)]
pub struct Struct {
    pub name: String,
    /// They are named `f0`, `f1` and so on.
    pub fields: Vec<Field>,
}

#[derive(Clone, PartialEq)]
pub struct Field {
    pub ty: Type,
    /// Matters only to a matrix or an array of them.
    pub is_row_major: bool,
}

impl Struct {
    pub fn definition(&self) -> String {
        let field = |(index, field): (usize, &Field)| {
            let is_matrix = matches!(field.ty.innermost(), Type::Numeric(_, Shape::Matrix(..)));
            let order = if is_matrix && field.is_row_major { "row_major " } else { "" };
            format!("  {order}{};\n", field.ty.declare(&format!("f{index}")))
        };
        format!("struct {} {{\n{}}};\n", self.name, join(self.fields.iter().enumerate().map(field), ""))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    /// Direct3D's structured and raw buffers, and Vulkan's scalar layout.
    Packed,
    /// Direct3D's constant buffers.
    Rows,
    Std140,
    Std430,
    /// Vulkan's defaults, in which a field that is a vector need only keep within a row.
    Relaxed140,
    Relaxed430,
}

/// A choice of flags, with the rules that it gives constant buffers and structured buffers.
#[derive(Clone, Copy)]
pub struct Scheme {
    pub name: &'static str,
    pub target: Target,
    pub flag: &'static str,
    pub constant: Rule,
    pub structured: Rule,
}

/// Direct3D's, and then Vulkan's.
pub const SCHEMES: [Scheme; 5] = {
    const fn vulkan(name: &'static str, flag: &'static str, constant: Rule, structured: Rule) -> Scheme {
        Scheme { name, target: Target::Spirv, flag, constant, structured }
    }
    [
        Scheme { name: "direct3d", target: Target::Dxil, flag: "", constant: Rule::Rows, structured: Rule::Packed },
        vulkan("dx-layout", "-fvk-use-dx-layout", Rule::Rows, Rule::Packed),
        vulkan("gl-layout", "-fvk-use-gl-layout", Rule::Std140, Rule::Std430),
        vulkan("scalar-layout", "-fvk-use-scalar-layout", Rule::Packed, Rule::Packed),
        vulkan("default-layout", "", Rule::Relaxed140, Rule::Relaxed430),
    ]
};

/// The type that a bit-field is declared with. Any other scalar is its own.
pub fn widened(scalar: Scalar) -> Scalar {
    [INT, UINT].into_iter().find(|word| word.name == scalar.name).unwrap_or(scalar)
}

/// One scalar within an aggregate.
#[derive(Clone)]
pub struct Leaf {
    /// What follows a variable's name to select it.
    pub path: String,
    pub scalar: Scalar,
    pub offset: usize,
    /// Of a bit-field within its word.
    pub shift: u32,
}

pub struct Layout {
    /// In the order of an initialiser list.
    pub leaves: Vec<Leaf>,
    size: usize,
    alignment: usize,
}

const ROW: usize = 16;

impl Type {
    pub fn innermost(&self) -> &Type {
        match self {
            Type::Array(element, _) => element.innermost(),
            _ => self,
        }
    }

    /// With an empty name, the type as a cast spells it.
    pub fn declare(&self, name: &str) -> String {
        match self {
            Type::Numeric(scalar, shape) => format!("{} {name}", shape.type_name(*scalar)).trim_end().to_owned(),
            Type::Bits(scalar) => format!("{} {name} : {}", scalar.name, scalar.bits),
            Type::Array(element, length) => element.declare(&format!("{name}[{length}]")),
            Type::Struct(definition) => format!("{} {name}", definition.name).trim_end().to_owned(),
        }
    }

    pub fn leaves(&self) -> Vec<Leaf> {
        self.layout(Rule::Packed, Target::Dxil).leaves
    }

    /// How many scalars it holds.
    pub fn size(&self) -> usize {
        match self {
            Type::Numeric(_, shape) => shape.size(),
            Type::Bits(_) => 1,
            Type::Array(element, length) => element.size() * length,
            Type::Struct(definition) => definition.fields.iter().map(|field| field.ty.size()).sum(),
        }
    }

    pub fn layout(&self, rule: Rule, target: Target) -> Layout {
        self.oriented_layout(rule, target, false)
    }

    fn oriented_layout(&self, rule: Rule, target: Target, is_row_major: bool) -> Layout {
        match *self {
            Type::Numeric(scalar, shape @ Shape::Matrix(rows, columns)) => {
                let (count, length) = if is_row_major { (rows, columns) } else { (columns, rows) };
                let mut layout = repeated(vector(scalar, Shape::Vector(length), rule), count, rule);
                if rule == Rule::Rows {
                    // A lone vector starts no row, and DXIL leaves room for 32-bit elements in the last vector.
                    layout.alignment = if count == 1 { scalar.bits as usize / 8 } else { ROW };
                    layout.size += if scalar.bits == 16 && target == Target::Dxil { 2 * length } else { 0 };
                }
                let stored = |index: usize| if is_row_major { index } else { index % columns * rows + index / columns };
                let leaf = |index| Leaf { path: shape.subscripts(index), ..layout.leaves[stored(index)].clone() };
                layout.leaves = (0..rows * columns).map(leaf).collect();
                layout
            }
            Type::Numeric(scalar, shape) => vector(scalar, shape, rule),
            Type::Bits(scalar) => Layout {
                leaves: vec![Leaf { path: String::new(), scalar, offset: 0, shift: 0 }],
                size: 4,
                alignment: 4,
            },
            Type::Array(ref element, length) => {
                repeated(element.oriented_layout(rule, target, is_row_major), length, rule)
            }
            Type::Struct(ref definition) => record(definition, rule, target),
        }
    }
}

impl Layout {
    /// The distance between the elements of an array.
    pub fn stride(&self) -> usize {
        self.size.next_multiple_of(self.alignment)
    }

    fn append(&mut self, part: &Layout, prefix: &str, offset: usize) {
        let moved =
            |leaf: &Leaf| Leaf { path: format!("{prefix}{}", leaf.path), offset: offset + leaf.offset, ..*leaf };
        self.leaves.extend(part.leaves.iter().map(moved));
        self.size = offset + part.size;
        self.alignment = self.alignment.max(part.alignment);
    }

    fn empty(rule: Rule) -> Layout {
        Layout {
            leaves: Vec::new(),
            size: 0,
            alignment: if matches!(rule, Rule::Rows | Rule::Std140 | Rule::Relaxed140) { ROW } else { 1 },
        }
    }

    /// What follows an aggregate in a constant buffer may share its last row.
    fn padded(mut self, rule: Rule) -> Layout {
        if rule != Rule::Rows {
            self.size = self.stride();
        }
        self
    }
}

fn vector(scalar: Scalar, shape: Shape, rule: Rule) -> Layout {
    let width = scalar.bits as usize / 8;
    let leaves =
        (0..shape.size()).map(|index| Leaf { path: shape.subscripts(index), scalar, offset: index * width, shift: 0 });
    let aligned = if matches!(rule, Rule::Packed | Rule::Rows) { 1 } else { shape.size().next_power_of_two() };
    Layout { leaves: leaves.collect(), size: width * shape.size(), alignment: width * aligned }
}

fn repeated(element: Layout, count: usize, rule: Rule) -> Layout {
    let mut layout = Layout::empty(rule);
    let stride = element.size.next_multiple_of(element.alignment.max(layout.alignment));
    for index in 0..count {
        layout.append(&element, &format!("[{index}]"), index * stride);
    }
    layout.padded(rule)
}

fn record(definition: &Struct, rule: Rule, target: Target) -> Layout {
    // Only Direct3D starts a row for an empty struct.
    let mut layout =
        Layout::empty(if definition.fields.is_empty() && target == Target::Spirv { Rule::Packed } else { rule });
    let mut follows_bits = false;
    for (index, field) in definition.fields.iter().enumerate() {
        let mut part = field.ty.oriented_layout(rule, target, field.is_row_major);
        // Direct3D places a matrix that is a field by its columns, whatever its own order.
        let (alignment, extent) = match (&field.ty, rule) {
            (&Type::Numeric(scalar, Shape::Matrix(rows, columns)), Rule::Rows) if target == Target::Dxil => {
                let width = scalar.bits as usize / 8;
                if columns > 1 { (ROW, ROW) } else { (width, rows * width) }
            }
            (Type::Numeric(scalar, Shape::Vector(_)), Rule::Relaxed140 | Rule::Relaxed430) if scalar.bits <= 32 => {
                (scalar.bits as usize / 8, part.size)
            }
            _ => (part.alignment, part.size),
        };
        let mut offset = layout.size.next_multiple_of(alignment);
        if (rule == Rule::Rows || alignment < part.alignment) && offset % ROW + extent > ROW {
            offset = offset.next_multiple_of(ROW);
        }
        // On Vulkan, bit-fields of different signs do not share a word.
        if let (Type::Bits(scalar), Some(last)) = (&field.ty, layout.leaves.last().filter(|_| follows_bits))
            && last.shift + last.scalar.bits + scalar.bits <= 32
            && (target == Target::Dxil || last.scalar.class == scalar.class)
        {
            (offset, part.leaves[0].shift) = (last.offset, last.shift + last.scalar.bits);
        }
        follows_bits = matches!(field.ty, Type::Bits(_));
        layout.append(&part, &format!(".f{index}"), offset);
    }
    layout.padded(rule)
}
