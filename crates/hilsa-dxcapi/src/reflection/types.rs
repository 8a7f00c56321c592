//! `ID3D12ShaderReflectionType`: the types of a buffer's variables, from the module's type annotations.

use std::collections::HashMap;
use std::ffi::CString;

use super::bitcode::{Module, Node, Type as LlvmType, TypeId};
use super::{NATIVE_16_BIT_TYPES, c_string, shader_flags};
use crate::abi::{Out, Status, Text, fill};
use crate::com::{Table, table};

/// The tags of a field's annotation.
pub mod tag {
    pub const MATRIX: u32 = 2;
    pub const OFFSET: u32 = 3;
    pub const NAME: u32 = 6;
    pub const COMPONENT: u32 = 7;
    pub const USED: u32 = 9;
    pub const RESOURCE: u32 = 10;
    pub const BIT_FIELDS: u32 = 11;
    pub const BIT_WIDTH: u32 = 12;
    pub const VECTOR_SIZE: u32 = 13;
}

/// The bytes in a row of a constant buffer.
pub const ROW: u32 = 16;

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(u32)]
enum Class {
    #[default]
    Scalar,
    Vector,
    MatrixRows,
    MatrixColumns,
    Struct = 5,
    BitField = 8,
}

/// `D3D12_SHADER_TYPE_DESC`, without its name.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Shape {
    class: Class,
    component: u32,
    rows: u32,
    columns: u32,
    pub elements: u32,
    members: u32,
    offset: u32,
}

#[repr(C)]
struct Description<'a>(Shape, Text<'a>);

#[repr(C)]
pub struct Type {
    table: Table,
    pub shape: Shape,
    /// `None` in the type that stands for one that is not there.
    name: Option<CString>,
    members: Vec<(CString, Type)>,
    /// In a constant buffer.
    pub size: u32,
}

static INVALID: Type = Type::INVALID;

impl Type {
    pub const INVALID: Type = Type {
        table: table![
            describe,
            member_at,
            member_named,
            member_name,
            is_same,
            none,
            none,
            interface_count,
            interface_at,
            is_same,
            implements,
        ],
        shape: Shape { class: Class::Scalar, component: 0, rows: 0, columns: 0, elements: 0, members: 0, offset: 0 },
        name: None,
        members: Vec::new(),
        size: 0,
    };

    fn new(shape: Shape, name: &str, members: Vec<(CString, Type)>, size: u32) -> Type {
        let shape = Shape { members: members.len() as u32, ..shape };
        Type { table: Type::INVALID.table, shape, name: Some(c_string(name)), members, size }
    }
}

extern "system" fn describe<'a>(this: &'a Type, out: Out<Description<'a>>) -> Status {
    fill(out, || Ok(Description(this.shape, Text::of(this.name.as_ref().ok_or(Status::FAILED)?))))
}

extern "system" fn member_at(this: &Type, index: u32) -> &Type {
    this.members.get(index as usize).map_or(&INVALID, |member| &member.1)
}

extern "system" fn member_named<'a>(this: &'a Type, name: Text) -> &'a Type {
    this.members.iter().find(|member| Some(&*member.0) == name.read()).map_or(&INVALID, |member| &member.1)
}

extern "system" fn member_name(this: &Type, index: u32) -> Text<'_> {
    this.members.get(index as usize).map_or_else(Text::default, |member| Text::of(&member.0))
}

extern "system" fn is_same(this: &Type, other: *const Type) -> Status {
    if std::ptr::eq(this, other) { Status::OK } else { Status::FALSE }
}

// DXIL has no interfaces, and a base class is a member.

extern "system" fn none(_: &Type) -> Option<&Type> {
    None
}

extern "system" fn interface_count(_: &Type) -> u32 {
    0
}

extern "system" fn interface_at(_: &Type, _index: u32) -> Option<&Type> {
    None
}

extern "system" fn implements(_: &Type, _interface: *const Type) -> Status {
    Status::FALSE
}

/// Whose rules place the fields of a struct.
#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    /// The annotations give the offsets.
    Rows,
    /// As C does it.
    Natural,
}

pub struct Annotations<'m> {
    pub module: &'m Module,
    structs: HashMap<TypeId, Node<'m>>,
    has_16_bit_types: bool,
}

impl<'m> Annotations<'m> {
    pub fn read(module: &'m Module) -> Annotations<'m> {
        let lists = module.named("dx.typeAnnotations").filter(|list| list.at(0).number() == 0);
        let structs = lists.flat_map(|list| list.pairs(1)).map(|(value, fields)| (value.ty(), fields)).collect();
        Annotations { module, structs, has_16_bit_types: shader_flags(module) & NATIVE_16_BIT_TYPES != 0 }
    }

    /// The type and annotation of each field. A struct that has no annotation shows none.
    pub fn fields(&self, record: TypeId) -> impl Iterator<Item = (TypeId, Node<'m>)> {
        let annotations = self.structs.get(&record).into_iter().flat_map(|annotation| annotation.items().skip(1));
        self.module.fields(record).iter().copied().zip(annotations)
    }

    /// The type of a field that lies at `offset` in its struct.
    pub fn describe(&self, ty: TypeId, field: Node, offset: u32, packing: Packing) -> Type {
        let (component, scalar, bytes) = self.component(field.tagged(tag::COMPONENT).number());
        let (matrix, (innermost, _)) = (field.tagged(tag::MATRIX), self.module.innermost(ty));
        let (class, rows, columns) = match (field.tagged(tag::VECTOR_SIZE).number(), self.module.ty(innermost)) {
            _ if matrix.exists() => {
                let class = if matrix.at(2).number() == 1 { Class::MatrixRows } else { Class::MatrixColumns };
                (class, matrix.at(0).number(), matrix.at(1).number())
            }
            (length @ 1.., _) | (_, &LlvmType::Vector(length, _)) => (Class::Vector, 1, length),
            (_, LlvmType::Struct(..)) => (Class::Struct, 1, 0),
            _ => (Class::Scalar, 1, 1),
        };
        let (vectors, lanes) = if class == Class::MatrixColumns { (columns, rows) } else { (rows, columns) };
        let elements = self.elements(ty, class, vectors, lanes);
        let shape = Shape { class, component, rows, columns, elements, members: 0, offset };
        let name = match class {
            Class::Struct => return self.describe_struct(innermost, shape, packing),
            Class::Vector => format!("{scalar}{columns}"),
            Class::MatrixRows | Class::MatrixColumns => format!("{scalar}{rows}x{columns}"),
            _ if scalar == "uint" => "dword".to_owned(),
            _ => scalar.to_owned(),
        };
        let size = span(vectors.saturating_mul(elements.max(1)), lanes.saturating_mul(bytes));
        let mut next_bit = 0;
        let bit_field = |bits: Node| {
            let (offset, width) = (next_bit, bits.tagged(tag::BIT_WIDTH).number());
            next_bit += width;
            let shape = Shape { class: Class::BitField, columns: width, offset, ..shape };
            (c_string(bits.tagged(tag::NAME).text()), Type::new(shape, &name, Vec::new(), size))
        };
        Type::new(shape, &name, field.tagged(tag::BIT_FIELDS).items().map(bit_field).collect(), size)
    }

    /// The product of an array's lengths, or zero. The innermost levels may only spell a vector or a matrix.
    fn elements(&self, mut ty: TypeId, class: Class, vectors: u32, lanes: u32) -> u32 {
        let mut lengths = Vec::new();
        while let &LlvmType::Array(length, element) = self.module.ty(ty) {
            lengths.push(length);
            ty = element;
        }
        if !matches!((class, self.module.ty(ty)), (Class::Scalar, _) | (_, LlvmType::Struct(..))) {
            if matches!(self.module.ty(ty), LlvmType::Number(_)) {
                lengths.pop_if(|length| *length == lanes);
            }
            lengths.pop_if(|length| vectors > 1 && *length == vectors);
        }
        lengths.into_iter().reduce(u32::saturating_mul).unwrap_or(0)
    }

    fn describe_struct(&self, record: TypeId, mut shape: Shape, packing: Packing) -> Type {
        let (mut members, mut end, mut size) = (Vec::new(), 0u32, 0);
        for (ty, field) in self.fields(record) {
            let (bytes, alignment) = self.natural_layout(ty);
            let natural = end.next_multiple_of(alignment);
            end = natural.saturating_add(bytes);
            if field.tagged(tag::RESOURCE).exists() {
                continue;
            }
            let offset = if packing == Packing::Rows { field.tagged(tag::OFFSET).number() } else { natural };
            let member = self.describe(ty, field, offset, packing);
            let Shape { rows, columns, elements, .. } = member.shape;
            shape.columns = shape.columns.saturating_add((rows * columns).saturating_mul(elements.max(1)));
            size = offset.saturating_add(member.size);
            members.push((c_string(field.tagged(tag::NAME).text()), member));
        }
        let name = if let LlvmType::Struct(name, _) = self.module.ty(record) { name.as_str() } else { "" };
        let prefixes = ["dx.alignment.legacy.", "hostlayout.", "struct."];
        let name = prefixes.iter().fold(name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
        Type::new(shape, name, members, span(shape.elements.max(1), size))
    }

    /// The size and alignment of a type in a structured buffer.
    fn natural_layout(&self, ty: TypeId) -> (u32, u32) {
        match self.module.ty(ty) {
            LlvmType::Number(16) if self.has_16_bit_types => (2, 2),
            LlvmType::Number(64) => (8, 8),
            &LlvmType::Vector(length, element) | &LlvmType::Array(length, element) => {
                let (size, alignment) = self.natural_layout(element);
                (size.saturating_mul(length), alignment)
            }
            LlvmType::Struct(_, fields) => {
                let layouts = fields.iter().map(|&field| self.natural_layout(field));
                let (end, alignment) = layouts.fold((0u32, 1), |(end, most), (size, alignment)| {
                    (end.next_multiple_of(alignment).saturating_add(size), alignment.max(most))
                });
                (end.next_multiple_of(alignment), alignment)
            }
            _ => (4, 4),
        }
    }

    /// The `D3D_SHADER_VARIABLE_TYPE`, name and size of one of DXIL's component types.
    fn component(&self, component: u32) -> (u32, &'static str, u32) {
        match (component, self.has_16_bit_types) {
            (1, _) => (1, "bool", 4),
            (2, false) => (56, "min16int", 4),
            (2, true) => (58, "int16_t", 2),
            (3, false) => (57, "min16uint", 4),
            (3, true) => (59, "uint16_t", 2),
            (4, _) => (2, "int", 4),
            (5, _) => (19, "uint", 4),
            (6, _) => (61, "int64_t", 8),
            (7, _) => (62, "uint64_t", 8),
            (8 | 11 | 12, false) => (54, "min16float", 4),
            (8 | 11 | 12, true) => (60, "float16_t", 2),
            (9 | 13 | 14, _) => (3, "float", 4),
            (10 | 15 | 16, _) => (39, "double", 8),
            _ => (0, "", 4),
        }
    }
}

/// The bytes that `count` items take when each starts a row.
fn span(count: u32, size: u32) -> u32 {
    size.next_multiple_of(ROW).saturating_mul(count.saturating_sub(1)).saturating_add(size)
}
