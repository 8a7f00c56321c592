//! `dx.typeAnnotations`: the names, offsets and HLSL types of the fields of structs.

use rustc_hash::FxHashMap;

use super::{NATIVE_16_BIT_TYPES, shader_flags};
use crate::bitcode::{Module, Node, Type, TypeId};

const MATRIX: u32 = 2;
const OFFSET: u32 = 3;
const NAME: u32 = 6;
const COMPONENT: u32 = 7;
const USED: u32 = 9;
const RESOURCE: u32 = 10;
const BIT_FIELDS: u32 = 11;
const BIT_WIDTH: u32 = 12;
const VECTOR_SIZE: u32 = 13;

/// Whose rules place the fields of a struct.
#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    /// A constant buffer's, whose offsets the annotations give.
    Rows,
    /// C's, as in a structured buffer.
    Natural,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Scalar,
    Vector(u32),
    Matrix { rows: u32, columns: u32, is_row_major: bool },
    Struct(TypeId),
}

pub struct Field<'m> {
    pub name: &'m str,
    pub offset: u32,
    /// One of DXIL's component types.
    pub component: u32,
    pub shape: Shape,
    /// The product of an array's lengths, or zero.
    pub elements: u32,
    pub is_used: bool,
    pub is_resource: bool,
    annotation: Node<'m>,
}

impl<'m> Field<'m> {
    /// The names and widths of the bit-fields that share this integer.
    pub fn bit_fields(&self) -> impl Iterator<Item = (&'m str, u32)> {
        let items = self.annotation.tagged(BIT_FIELDS).items();
        items.map(|bits| (bits.tagged(NAME).text(), bits.tagged(BIT_WIDTH).number()))
    }
}

#[derive(Clone, Copy)]
struct Layout {
    size: u32,
    alignment: u32,
}

impl Layout {
    fn place_after(self, end: u32) -> u32 {
        end.checked_next_multiple_of(self.alignment).unwrap_or(u32::MAX)
    }
}

pub struct Annotations<'m> {
    pub module: &'m Module,
    pub has_16_bit_types: bool,
    structs: FxHashMap<TypeId, Node<'m>>,
    /// Of each type, in a structured buffer.
    layouts: Vec<Layout>,
}

impl<'m> Annotations<'m> {
    pub fn read(module: &'m Module) -> Annotations<'m> {
        let lists = module.named("dx.typeAnnotations").filter(|list| list.at(0).number() == 0);
        let structs = lists.flat_map(|list| list.pairs(1)).map(|(value, fields)| (value.ty(), fields)).collect();
        let has_16_bit_types = shader_flags(module) & NATIVE_16_BIT_TYPES != 0;
        let mut annotations = Annotations { module, has_16_bit_types, structs, layouts: Vec::new() };
        for ty in &module.types {
            annotations.layouts.push(annotations.natural_layout(ty));
        }
        annotations
    }

    fn natural_layout(&self, ty: &Type) -> Layout {
        match ty {
            Type::Integer(16) | Type::Float(16) if self.has_16_bit_types => Layout { size: 2, alignment: 2 },
            Type::Integer(64) | Type::Float(64) => Layout { size: 8, alignment: 8 },
            &Type::Vector(length, element) | &Type::Array(length, element) => {
                let element = self.layouts[element as usize];
                Layout { size: element.size.saturating_mul(length), ..element }
            }
            Type::Struct(_, fields) => {
                let layouts = fields.iter().map(|&field| self.layouts[field as usize]);
                let whole = layouts.fold(Layout { size: 0, alignment: 1 }, |whole, field| Layout {
                    size: field.place_after(whole.size).saturating_add(field.size),
                    alignment: whole.alignment.max(field.alignment),
                });
                Layout { size: whole.place_after(whole.size), ..whole }
            }
            _ => Layout { size: 4, alignment: 4 },
        }
    }

    /// The bytes that a struct takes in a constant buffer, if it has an annotation.
    pub fn size(&self, record: TypeId) -> Option<u32> {
        self.structs.get(&record).map(|annotation| annotation.at(0).number())
    }

    /// A struct that has no annotation shows no fields.
    pub fn fields(&self, record: TypeId, packing: Packing) -> impl Iterator<Item = Field<'m>> {
        let annotations = self.structs.get(&record).into_iter().flat_map(|annotation| annotation.items().skip(1));
        let mut end = 0;
        self.module.fields(record).iter().zip(annotations).map(move |(&ty, annotation)| {
            let layout = self.layouts[ty as usize];
            let natural = layout.place_after(end);
            end = natural.saturating_add(layout.size);
            let shape = self.shape(ty, annotation);
            Field {
                name: annotation.tagged(NAME).text(),
                offset: if packing == Packing::Rows { annotation.tagged(OFFSET).number() } else { natural },
                component: annotation.tagged(COMPONENT).number(),
                shape,
                elements: self.elements(ty, shape),
                is_used: annotation.tagged(USED).number() != 0,
                is_resource: annotation.tagged(RESOURCE).exists(),
                annotation,
            }
        })
    }

    fn shape(&self, ty: TypeId, annotation: Node) -> Shape {
        let (matrix, (innermost, _)) = (annotation.tagged(MATRIX), self.module.innermost(ty));
        let [rows, columns, orientation] = [0, 1, 2].map(|index| matrix.at(index).number());
        match (annotation.tagged(VECTOR_SIZE).number(), self.module.ty(innermost)) {
            _ if matrix.exists() => Shape::Matrix { rows, columns, is_row_major: orientation == 1 },
            (length @ 1.., _) | (_, &Type::Vector(length, _)) => Shape::Vector(length),
            (_, Type::Struct(..)) => Shape::Struct(innermost),
            _ => Shape::Scalar,
        }
    }

    /// The innermost levels of array may only spell a vector or a matrix.
    fn elements(&self, mut ty: TypeId, shape: Shape) -> u32 {
        let mut lengths = Vec::new();
        while let &Type::Array(length, element) = self.module.ty(ty) {
            lengths.push(length);
            ty = element;
        }
        if shape != Shape::Scalar && !matches!(self.module.ty(ty), Type::Struct(..)) {
            let (vectors, lanes) = shape.in_memory();
            if !matches!(self.module.ty(ty), Type::Vector(..)) {
                lengths.pop_if(|length| *length == lanes);
            }
            lengths.pop_if(|length| vectors > 1 && *length == vectors);
        }
        lengths.into_iter().reduce(u32::saturating_mul).unwrap_or(0)
    }
}

impl Shape {
    /// How many vectors a number has, and how many lanes each of those.
    pub fn in_memory(self) -> (u32, u32) {
        match self {
            Shape::Matrix { rows, columns, is_row_major: true } => (rows, columns),
            Shape::Matrix { rows, columns, .. } => (columns, rows),
            Shape::Vector(lanes) => (1, lanes),
            Shape::Scalar | Shape::Struct(_) => (1, 1),
        }
    }
}
