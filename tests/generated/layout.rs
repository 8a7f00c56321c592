//! Aggregate types, and where each of their scalars lies under each rule for laying out buffers.

use std::rc::Rc;

use super::join;
use super::scalar::{Scalar, Shape};

#[derive(Clone, PartialEq)]
pub enum Type {
    Numeric(Scalar, Shape),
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
    /// Direct3D's structured and raw buffers.
    Packed,
    /// Vulkan's scalar layout, in which an aggregate has no padding at its end.
    Scalar,
    /// Direct3D's constant buffers.
    Rows,
    Std140,
    Std430,
}

/// One scalar within an aggregate.
#[derive(Clone)]
pub struct Leaf {
    /// What follows a variable's name to select it.
    pub path: String,
    pub scalar: Scalar,
    pub offset: usize,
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
            Type::Array(element, length) => element.declare(&format!("{name}[{length}]")),
            Type::Struct(definition) => format!("{} {name}", definition.name).trim_end().to_owned(),
        }
    }

    pub fn leaves(&self) -> Vec<Leaf> {
        self.layout(Rule::Packed, false).leaves
    }

    pub fn layout(&self, rule: Rule, is_row_major: bool) -> Layout {
        match *self {
            Type::Numeric(scalar, shape @ Shape::Matrix(rows, columns)) => {
                let (count, length) = if is_row_major { (rows, columns) } else { (columns, rows) };
                let mut layout = repeated(vector(scalar, Shape::Vector(length), rule), count, rule);
                if rule == Rule::Rows {
                    // A lone vector starts no row, and DXC leaves room for 32-bit elements in the last vector.
                    layout.alignment = if count == 1 { scalar.bits as usize / 8 } else { ROW };
                    layout.size += if scalar.bits == 16 { 2 * length } else { 0 };
                }
                let stored = |index: usize| if is_row_major { index } else { index % columns * rows + index / columns };
                let leaf = |index| Leaf { path: shape.subscripts(index), ..layout.leaves[stored(index)].clone() };
                layout.leaves = (0..rows * columns).map(leaf).collect();
                layout
            }
            Type::Numeric(scalar, shape) => vector(scalar, shape, rule),
            Type::Array(ref element, length) => repeated(element.layout(rule, is_row_major), length, rule),
            Type::Struct(ref definition) => record(definition, rule),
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
            alignment: if matches!(rule, Rule::Rows | Rule::Std140) { ROW } else { 1 },
        }
    }

    /// What follows an aggregate in a constant buffer may share its last row.
    fn padded(mut self, rule: Rule) -> Layout {
        if !matches!(rule, Rule::Rows | Rule::Scalar) {
            self.size = self.stride();
        }
        self
    }
}

fn vector(scalar: Scalar, shape: Shape, rule: Rule) -> Layout {
    let width = scalar.bits as usize / 8;
    let leaves = (0..shape.size()).map(|index| Leaf { path: shape.subscripts(index), scalar, offset: index * width });
    let aligned = if matches!(rule, Rule::Std140 | Rule::Std430) { shape.size().next_power_of_two() } else { 1 };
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

fn record(definition: &Struct, rule: Rule) -> Layout {
    let mut layout = Layout::empty(rule);
    for (index, field) in definition.fields.iter().enumerate() {
        let part = field.ty.layout(rule, field.is_row_major);
        let mut offset = layout.size.next_multiple_of(part.alignment);
        if rule == Rule::Rows && offset % ROW + part.size > ROW {
            offset = offset.next_multiple_of(ROW);
        }
        layout.append(&part, &format!(".f{index}"), offset);
    }
    layout.padded(rule)
}
