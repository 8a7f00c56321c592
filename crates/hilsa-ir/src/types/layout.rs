//! Where values lie in buffers. Each rule lives here once, for both back ends, `sizeof` and reflection.
//!
//! - Direct3D: <https://learn.microsoft.com/en-us/windows/win32/direct3dhlsl/dx-graphics-hlsl-packing-rules>
//! - Vulkan: <https://github.com/microsoft/DirectXShaderCompiler/blob/main/docs/SPIR-V.rst#memory-layout-rules>

use hilsa_base::config::{MatrixOrder, VulkanLayout};
use hilsa_base::{Config, Diagnostics, error};

use crate::{Field, ResourceShape, Scalar, Type, TypeKind, Types};

/// The bytes in a cbuffer's row, to which std140 also rounds arrays and structs.
pub const ROW: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// Direct3D's cbuffers: nothing straddles a row, and arrays, structs and matrices start one.
    ConstantBuffer,
    /// As `ConstantBuffer`, but a field with no offset of its own follows the one before it: `-fvk-use-dx-layout`.
    OrderedConstantBuffer,
    /// As C does it: Direct3D's structured and raw buffers, and Vulkan's scalar layout.
    Structured,
    Std140,
    Std430,
    /// As `Std140`, but a vector of 16 or 32 bits needs only its scalar's alignment, if it does not straddle a row.
    RelaxedStd140,
    RelaxedStd430,
}

/// Sizes saturate, so a caller can refuse a type that is too large.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: u32,
    pub alignment: u32,
    /// From one element of an array to the next, or from one stored vector of a matrix to the next.
    pub stride: u32,
    /// Whether it lies as one scalar or vector, as a matrix of a single row or column may.
    pub is_vector: bool,
}

impl Layout {
    /// The layout of something that takes no room.
    pub const EMPTY: Layout = Layout::opaque(0, 1);

    /// A layout whose parts the rules do not look at.
    pub const fn opaque(size: u32, alignment: u32) -> Layout {
        Layout { size, alignment: if alignment == 0 { 1 } else { alignment }, stride: 0, is_vector: false }
    }

    /// Whether a vector at this offset would cross from one row into the next. One longer than a row may start one.
    pub fn straddles_rows(self, offset: u32) -> bool {
        self.is_vector && !offset.is_multiple_of(ROW) && offset % ROW + self.size > ROW
    }
}

/// Whether two fields may start at the same offset.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aliases {
    Allowed,
    Refused,
}

fn align(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

/// Gives the members of a `cbuffer` block their offsets on Direct3D. Unlike a struct's fields, those of minimum
/// precision share no row with others, and an empty one starts none.
pub fn place_block_members(types: &Types, members: &mut [Field], has_minimum_precision: bool) {
    let rule = Rule::ConstantBuffer;
    let (mut next, mut row_is_minimum) = (rule.first_free_offset(types, members), false);
    for member in members.iter_mut().filter(|member| member.offset.is_none()) {
        let layout = rule.layout(types, member.ty, member.order);
        // DXC takes no account of what arrays and structs hold, and counts a matrix of bools as narrow.
        if has_minimum_precision && layout.size > 0 && !matches!(types.kind(member.ty), TypeKind::Array(..)) {
            let is_minimum = member.ty.is_numeric() && member.ty.scalar().is_min_precision()
                || member.ty.is_matrix() && member.ty.scalar() == Scalar::Bool;
            if std::mem::replace(&mut row_is_minimum, is_minimum) != is_minimum {
                next = align(next, ROW);
            }
        }
        let offset = if layout.size == 0 { next } else { rule.first_fit(next, layout) };
        member.offset = Some(offset);
        next = offset.saturating_add(layout.size);
    }
}

impl Rule {
    /// The rule for a buffer's contents. Push constants and shader records follow `StructuredBuffer`'s.
    pub fn of(config: &Config, shape: ResourceShape) -> Rule {
        let is_chosen = config.rules.resources.flags_choose_layout;
        let layout = if is_chosen { config.spirv.layout } else { VulkanLayout::DirectX };
        match (layout, shape) {
            (_, ResourceShape::RawBuffer) => Rule::Structured,
            (VulkanLayout::Scalar, _) => Rule::Structured,
            (VulkanLayout::DirectX, ResourceShape::ConstantBuffer | ResourceShape::TextureBuffer) => {
                if is_chosen {
                    Rule::OrderedConstantBuffer
                } else {
                    Rule::ConstantBuffer
                }
            }
            (VulkanLayout::DirectX, _) => Rule::Structured,
            (VulkanLayout::OpenGl, ResourceShape::ConstantBuffer) => Rule::Std140,
            (VulkanLayout::OpenGl, _) => Rule::Std430,
            (VulkanLayout::Relaxed, ResourceShape::ConstantBuffer) => Rule::RelaxedStd140,
            (VulkanLayout::Relaxed, _) => Rule::RelaxedStd430,
        }
    }

    /// `order` matters only to a matrix, or an array of them.
    pub fn layout(self, types: &Types, ty: Type, order: MatrixOrder) -> Layout {
        match types.kind(ty) {
            TypeKind::Vector(scalar, lanes) if ty.is_long_vector() => {
                self.array(self.vector(scalar.bytes(), 1), lanes.into())
            }
            TypeKind::Scalar(scalar) | TypeKind::Vector(scalar, _) => self.vector(scalar.bytes(), ty.lanes()),
            TypeKind::Matrix(scalar, rows, columns) => {
                let (count, lanes) = if order == MatrixOrder::RowMajor { (rows, columns) } else { (columns, rows) };
                let layout = if count == 1 || lanes == 1 && !self.packs_rows() {
                    self.vector(scalar.bytes(), rows * columns)
                } else {
                    self.array(self.vector(scalar.bytes(), lanes), count.into())
                };
                // DXC counts four bytes for each 16-bit number in the last vector, and applications follow it.
                let spare = if self == Rule::ConstantBuffer && scalar.bytes() == 2 { 2 * u32::from(lanes) } else { 0 };
                Layout { size: layout.size + spare, ..layout }
            }
            TypeKind::Array(element, length) => self.array(self.layout(types, element, order), length.unwrap_or(0)),
            TypeKind::Struct(id) => {
                let known = types.layouts.borrow().get(&(id, self)).copied();
                known.unwrap_or_else(|| {
                    let layout = self.place_fields(types, &types.structs[id].fields, |_| {});
                    types.layouts.borrow_mut().insert((id, self), layout);
                    layout
                })
            }
            TypeKind::Inline(id) => Layout::opaque(types.inline[id].size, types.inline[id].alignment),
            _ => Layout::EMPTY,
        }
    }

    /// The distance between the elements of an array, or of a structured buffer, of `element`.
    pub fn stride(self, types: &Types, element: Type, order: MatrixOrder) -> u32 {
        self.array(self.layout(types, element, order), 1).stride
    }

    /// The offset of each field of a struct.
    pub fn offsets(self, types: &Types, fields: &[Field]) -> Vec<u32> {
        let mut offsets = Vec::with_capacity(fields.len());
        self.place_fields(types, fields, |offset| offsets.push(offset));
        offsets
    }

    /// Reports the fields of a block that have offsets of their own, and lie within another such.
    pub fn check_overlaps(self, types: &Types, block: Type, aliases: Aliases, diagnostics: &mut Diagnostics) {
        let fields = types.as_struct(block).map_or(&[][..], |definition| &definition.fields);
        let mut placed: Vec<_> = fields.iter().filter_map(|field| Some((field.offset?, field))).collect();
        placed.sort_by_key(|&(offset, _)| offset);
        placed.dedup_by(|a, b| a.0 == b.0 && aliases == Aliases::Allowed);
        let mut furthest = (0, "");
        for (offset, field) in placed {
            if offset < furthest.0 {
                diagnostics.error(field.span, error::fields_overlap(&field.name, furthest.1));
            }
            furthest =
                furthest.max((offset.saturating_add(self.layout(types, field.ty, field.order).size), &field.name));
        }
    }

    /// Whether this is Direct3D's packing of cbuffers.
    pub fn packs_rows(self) -> bool {
        matches!(self, Rule::ConstantBuffer | Rule::OrderedConstantBuffer)
    }

    fn starts_rows(self) -> bool {
        self.packs_rows() || matches!(self, Rule::Std140 | Rule::RelaxedStd140)
    }

    /// A vector of scalars of so many bytes. One lane gives the scalar.
    pub fn vector(self, scalar: u32, lanes: u16) -> Layout {
        let aligned_lanes = match self {
            Rule::ConstantBuffer | Rule::OrderedConstantBuffer | Rule::Structured => 1,
            _ => u32::from(lanes).next_power_of_two(),
        };
        Layout { size: scalar * u32::from(lanes), alignment: scalar * aligned_lanes, stride: scalar, is_vector: true }
    }

    pub fn array(self, element: Layout, length: u32) -> Layout {
        let alignment = if self.starts_rows() { element.alignment.max(ROW) } else { element.alignment };
        // On Vulkan, an empty struct in a cbuffer's array takes a row.
        let takes_row = element.size == 0 && self.starts_rows() && self != Rule::ConstantBuffer;
        let element = if takes_row { Layout { size: alignment, ..element } } else { element };
        let stride = align(element.size, alignment);
        let last = if self.packs_rows() { element.size } else { stride };
        let size = length.checked_sub(1).map_or(0, |others| stride.saturating_mul(others).saturating_add(last));
        Layout { size, alignment, stride, is_vector: false }
    }

    /// A struct of fields that have no offsets of their own.
    pub fn record(self, fields: impl IntoIterator<Item = Layout>) -> Layout {
        let append = |record: Layout, field| self.append(record, field, self.first_fit(record.size, field));
        self.close(fields.into_iter().fold(Layout::EMPTY, append))
    }

    /// A struct so far, with one more field.
    fn append(self, record: Layout, field: Layout, offset: u32) -> Layout {
        let least = if self.starts_rows() { ROW } else { 1 };
        let size = record.size.max(offset.saturating_add(field.size));
        Layout::opaque(size, record.alignment.max(field.alignment).max(least))
    }

    fn close(self, record: Layout) -> Layout {
        match self {
            // Even an empty struct starts a row.
            Rule::ConstantBuffer => Layout { alignment: ROW, ..record },
            Rule::OrderedConstantBuffer => record,
            _ => Layout { size: align(record.size, record.alignment), ..record },
        }
    }

    /// In a cbuffer, fields with no offset of their own go after all those that have one.
    fn first_free_offset(self, types: &Types, fields: &[Field]) -> u32 {
        let pinned = fields.iter().filter(|_| self == Rule::ConstantBuffer);
        let ends = pinned.filter_map(|f| Some(f.offset?.saturating_add(self.layout(types, f.ty, f.order).size)));
        ends.max().unwrap_or(0)
    }

    fn place_fields(self, types: &Types, fields: &[Field], mut place: impl FnMut(u32)) -> Layout {
        let mut record = Layout::opaque(self.first_free_offset(types, fields), 1);
        let mut next = record.size;
        for field in fields {
            let layout = self.layout(types, field.ty, field.order);
            let offset = field.offset.unwrap_or_else(|| match types.kind(field.ty) {
                _ if field.starts_row && self == Rule::ConstantBuffer => align(next, ROW),
                // DXC finds room for any other matrix as if it were one vector, even if it then takes several rows.
                TypeKind::Matrix(scalar, rows, columns) if self == Rule::ConstantBuffer => {
                    self.first_fit(next, self.vector(scalar.bytes(), rows * columns))
                }
                _ => self.first_fit(next, layout),
            });
            place(offset);
            record = self.append(record, layout, offset);
            next = if self == Rule::ConstantBuffer { record.size } else { offset.saturating_add(layout.size) };
        }
        self.close(record)
    }

    fn first_fit(self, next: u32, layout: Layout) -> u32 {
        let is_relaxed = matches!(self, Rule::RelaxedStd140 | Rule::RelaxedStd430);
        let packs_vectors = self.packs_rows() || is_relaxed && layout.stride <= 4;
        if !(packs_vectors && layout.is_vector) {
            return align(next, layout.alignment);
        }
        let offset = align(next, layout.stride);
        if layout.straddles_rows(offset) { align(offset, ROW) } else { offset }
    }
}
