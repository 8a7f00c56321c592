//! Variables and buffers as trees of typed values, for tables and the debugger.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use hilsa_base::config::MatrixOrder;
use hilsa_cpu::texture::{Channel, little_endian};
use hilsa_ir::layout::Rule;
use hilsa_ir::{Context, DeclaredTypeId, Scalar, Type, TypeKind};

/// A type, with the place of each of its parts.
#[derive(Debug)]
pub struct Shape {
    name: String,
    kind: Kind,
}

#[derive(Debug)]
enum Kind {
    Number(Notation),
    /// The components of a vector, the rows of a matrix or the elements of an array.
    List {
        element: Arc<Shape>,
        count: usize,
        stride: usize,
        is_vector: bool,
    },
    Struct(Vec<(String, usize, Arc<Shape>)>),
    /// A resource or the like.
    Opaque,
}

/// How a number is stored and shown.
#[derive(Clone, Debug)]
pub struct Notation {
    channel: Channel,
    scalar: Scalar,
    is_hex: bool,
    /// The offset and width of a bit-field.
    bits: Option<(u8, u8)>,
    enumerators: Vec<(String, i64)>,
}

impl Notation {
    pub fn new(channel: Channel, scalar: Scalar) -> Notation {
        Notation { channel, scalar, is_hex: false, bits: None, enumerators: Vec::new() }
    }

    /// For numbers that have only a pipeline's format.
    pub fn of_format(channel: Channel, is_hex: bool) -> Notation {
        Notation { is_hex, ..Notation::new(channel, channel.scalar()) }
    }

    pub fn show(&self, stored: u64) -> String {
        let (scalar, mut bits) = (self.scalar, self.channel.decode(stored, self.scalar));
        if let Some((offset, width)) = self.bits {
            let top = (stored >> offset).unbounded_shl(64 - u32::from(width));
            bits = if scalar.is_signed() { (top as i64 >> (64 - width)) as u64 } else { top >> (64 - width) }
                & scalar.mask();
        }
        match self.enumerators.iter().find(|(_, value)| *value as u64 & scalar.mask() == bits) {
            Some((name, _)) => name.clone(),
            None if self.is_hex => format!("{bits:#X}"),
            None => hilsa_cpu::show(scalar, bits),
        }
    }
}

/// What the places in a shape count.
#[derive(Clone, Copy)]
pub enum Packing {
    /// Scalars, as the executor lists those of a variable.
    Scalars,
    Bytes(Rule),
}

impl Shape {
    pub fn numbers(notation: Notation, count: usize, stride: usize) -> Arc<Shape> {
        let name = notation.scalar.name();
        let element = Arc::new(Shape { name: name.to_owned(), kind: Kind::Number(notation) });
        match count {
            1 => element,
            _ => Arc::new(Shape {
                name: format!("{name}{count}"),
                kind: Kind::List { element, count, stride, is_vector: true },
            }),
        }
    }

    pub fn array(element: Arc<Shape>, count: usize, stride: usize) -> Arc<Shape> {
        let (base, inner) = element.name.split_at(element.name.find('[').unwrap_or(element.name.len()));
        Arc::new(Shape {
            name: format!("{base}[{count}]{inner}"),
            kind: Kind::List { element, count, stride, is_vector: false },
        })
    }
}

/// Makes the shapes of a module's types.
#[derive(Clone, Copy)]
pub struct Shapes<'c> {
    pub context: &'c Context,
    pub packing: Packing,
}

impl Shapes<'_> {
    pub fn declared(self, id: DeclaredTypeId) -> Arc<Shape> {
        self.declared_bits(id, None)
    }

    fn declared_bits(self, id: DeclaredTypeId, bits: Option<(u8, u8)>) -> Arc<Shape> {
        let (declared, order) = (&self.context.debug.types[id], MatrixOrder::default());
        let kind = match (self.context.types.kind(declared.ty), declared.element) {
            (TypeKind::Scalar(scalar), _) => {
                Kind::Number(Notation { bits, enumerators: declared.enumerators.clone(), ..self.notation(scalar) })
            }
            (TypeKind::Array(ty, count), Some(element)) => {
                return Shape::array(self.declared(element), count.unwrap_or(0) as usize, self.stride(ty, order));
            }
            (TypeKind::Struct(_), _) => {
                let offsets = self.offsets(declared.ty);
                let field = |it: &hilsa_ir::debug::Member| {
                    (it.name.clone(), offsets[it.field as usize], self.declared_bits(it.ty, it.bits))
                };
                Kind::Struct(declared.members.iter().map(field).collect())
            }
            _ => return self.of(declared.ty, order),
        };
        Arc::new(Shape { name: declared.name.clone(), kind })
    }

    pub fn of(self, ty: Type, order: MatrixOrder) -> Arc<Shape> {
        let types = &self.context.types;
        let (name, kind) = match types.kind(ty) {
            TypeKind::Scalar(scalar) | TypeKind::Vector(scalar, _) => {
                return Shape::numbers(self.notation(scalar), ty.lanes().into(), self.steps(ty, order).1);
            }
            TypeKind::Matrix(scalar, rows, columns) => {
                let (stride, across) = self.steps(ty, order);
                let element = Shape::numbers(self.notation(scalar), columns.into(), across);
                (format!("{ty:?}"), Kind::List { element, count: rows.into(), stride, is_vector: false })
            }
            TypeKind::Array(element, count) => {
                return Shape::array(self.of(element, order), count.unwrap_or(0) as usize, self.stride(element, order));
            }
            TypeKind::Struct(id) => {
                let fields = types.structs[id].fields.iter().zip(self.offsets(ty));
                (
                    types.structs[id].name.clone(),
                    Kind::Struct(fields.flat_map(|(it, at)| self.fields(it, at)).collect()),
                )
            }
            TypeKind::Resource(resource) => (resource.kind.to_string(), Kind::Opaque),
            _ => ("object".to_owned(), Kind::Opaque),
        };
        Arc::new(Shape { name, kind })
    }

    /// One field of the IR may hold several bit-fields.
    fn fields(self, field: &hilsa_ir::Field, offset: usize) -> Vec<(String, usize, Arc<Shape>)> {
        if field.spelling.bit_fields.is_empty() {
            return vec![(field.name.clone(), offset, self.of(field.ty, field.order))];
        }
        let mut next = 0;
        let bit_field = |(name, width): &(String, u8)| {
            let notation = Notation { bits: Some((next, *width)), ..self.notation(field.ty.scalar()) };
            next += width;
            (*width > 0).then(|| (name.clone(), offset, Shape::numbers(notation, 1, 0)))
        };
        field.spelling.bit_fields.iter().filter_map(bit_field).collect()
    }

    fn notation(self, scalar: Scalar) -> Notation {
        Notation::new(Channel::Number(if scalar == Scalar::Bool { Scalar::U32 } else { scalar }), scalar)
    }

    /// From one row of a numeric type to the next, and from one column to the next.
    fn steps(self, ty: Type, order: MatrixOrder) -> (usize, usize) {
        let Packing::Bytes(rule) = self.packing else { return (ty.lanes().into(), 1) };
        let (layout, bytes) = (rule.layout(&self.context.types, ty, order), ty.scalar().bytes() as usize);
        match (layout.stride as usize, order) {
            _ if layout.is_vector => (bytes, bytes),
            (stride, MatrixOrder::RowMajor) if ty.is_matrix() => (stride, bytes),
            (stride, _) => (bytes, stride),
        }
    }

    pub fn stride(self, ty: Type, order: MatrixOrder) -> usize {
        let types = &self.context.types;
        match (self.packing, types.kind(ty)) {
            (Packing::Bytes(rule), _) => rule.stride(types, ty, order) as usize,
            (_, TypeKind::Array(element, count)) => self.stride(element, order) * count.unwrap_or(0) as usize,
            (_, TypeKind::Struct(id)) => {
                types.structs[id].fields.iter().map(|field| self.stride(field.ty, order)).sum()
            }
            _ if ty.is_numeric() => ty.components().into(),
            _ => 1,
        }
    }

    fn offsets(self, ty: Type) -> Vec<usize> {
        let fields = self.context.types.as_struct(ty).map_or(&[][..], |definition| &definition.fields);
        let mut next = 0;
        let place = |field: &hilsa_ir::Field| {
            let offset = next;
            next += self.stride(field.ty, field.order);
            offset
        };
        match self.packing {
            Packing::Scalars => fields.iter().map(place).collect(),
            Packing::Bytes(rule) => {
                rule.offsets(&self.context.types, fields).into_iter().map(|it| it as usize).collect()
            }
        }
    }
}

/// A value, or a part of one. It displays whole, or with a precision, only about so many characters of it.
#[derive(Clone)]
pub struct Value {
    shape: Arc<Shape>,
    memory: Memory,
    place: usize,
}

#[derive(Clone)]
enum Memory {
    /// `None` is uninitialised.
    Scalars(Arc<[Option<u64>]>),
    Bytes(Arc<[u8]>),
}

impl Value {
    pub(crate) fn of_scalars(shape: Arc<Shape>, scalars: Vec<Option<u64>>) -> Value {
        Value { shape, memory: Memory::Scalars(scalars.into()), place: 0 }
    }

    pub(crate) fn of_bytes(shape: Arc<Shape>, bytes: &[u8]) -> Value {
        Value { shape, memory: Memory::Bytes(bytes.into()), place: 0 }
    }

    /// The name of its type in HLSL.
    pub fn type_name(&self) -> &str {
        &self.shape.name
    }

    /// Whether its parts are told apart by an index.
    pub fn is_array(&self) -> bool {
        matches!(self.shape.kind, Kind::List { count, is_vector, .. } if !is_vector || count > 4)
    }

    pub(crate) fn is_struct(&self) -> bool {
        matches!(self.shape.kind, Kind::Struct(_))
    }

    /// How many fields, components, rows or elements it has.
    pub fn count(&self) -> usize {
        match &self.shape.kind {
            Kind::List { count, .. } => *count,
            Kind::Struct(fields) => fields.len(),
            Kind::Number(_) | Kind::Opaque => 0,
        }
    }

    /// One of those, with its name.
    pub fn part(&self, index: usize) -> Option<(String, Value)> {
        let (name, offset, shape) = match &self.shape.kind {
            Kind::List { element, count, stride, .. } if index < *count => {
                let name = if self.is_array() { format!("[{index}]") } else { "xyzw"[index..=index].to_owned() };
                (name, index * stride, element.clone())
            }
            Kind::Struct(fields) => fields.get(index)?.clone(),
            _ => return None,
        };
        Some((name, Value { shape, memory: self.memory.clone(), place: self.place + offset }))
    }

    /// All of those.
    pub fn parts(&self) -> impl Iterator<Item = (String, Value)> {
        (0..self.count()).filter_map(|index| self.part(index))
    }

    /// The bits of a scalar, unless it is uninitialised. Past the end of a buffer they are zeros.
    pub(crate) fn bits(&self) -> Option<u64> {
        let Kind::Number(notation) = &self.shape.kind else { return None };
        match &self.memory {
            Memory::Scalars(scalars) => *scalars.get(self.place)?,
            Memory::Bytes(bytes) => {
                Some(bytes.get(self.place..self.place + notation.channel.bytes()).map_or(0, little_endian))
            }
        }
    }

    fn write(&self, text: &mut String, room: usize) {
        let brackets = match &self.shape.kind {
            Kind::Number(notation) => {
                return *text += &self.bits().map_or("uninitialized".to_owned(), |it| notation.show(it));
            }
            Kind::Opaque => return *text += &self.shape.name,
            Kind::List { is_vector: true, .. } => ['(', ')'],
            Kind::List { .. } | Kind::Struct(_) => ['{', '}'],
        };
        text.push(brackets[0]);
        for (index, (name, part)) in self.parts().enumerate() {
            *text += if index == 0 { "" } else { ", " };
            if text.len() >= room {
                text.push('…');
                break;
            } else if self.is_struct() {
                *text += &format!("{name} = ");
            }
            part.write(text, room);
        }
        text.push(brackets[1]);
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write(&mut text, f.precision().unwrap_or(usize::MAX));
        f.write_str(&text)
    }
}
