//! The types of variables, in the forms that debuggers know from DXC, and the offsets by which their pieces are named.
//!
//! The offsets are of no memory. Scalars are aligned as in C, a matrix lies row by row whatever its order, and minimum
//! precision takes 16 bits.

use hilsa_ir::debug::Member;
use hilsa_ir::{DeclaredTypeId, Scalar, Type, TypeKind};
use rustc_hash::FxHashMap;

use super::Describer;
use crate::llvm::{DebugKind, Metadata};

const DW_TAG_ARRAY_TYPE: u32 = 0x01;
const DW_TAG_CLASS_TYPE: u32 = 0x02;
const DW_TAG_MEMBER: u32 = 0x0d;
const DW_TAG_STRUCTURE_TYPE: u32 = 0x13;
const DW_TAG_TYPEDEF: u32 = 0x16;
const DW_TAG_BASE_TYPE: u32 = 0x24;
const DW_TAG_TEMPLATE_VALUE_PARAMETER: u32 = 0x30;
const DW_ATE_BOOLEAN: u32 = 2;
const DW_ATE_FLOAT: u32 = 4;
const DW_ATE_SIGNED: u32 = 5;
const DW_ATE_UNSIGNED: u32 = 7;

/// In bits.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub size: u32,
    alignment: u32,
}

#[derive(Default)]
pub(super) struct Cache {
    declared: FxHashMap<DeclaredTypeId, Metadata>,
    /// Of each struct, with the offsets of its fields.
    structs: FxHashMap<Type, (Extent, Vec<u32>)>,
}

impl Describer<'_> {
    pub(super) fn extent(&mut self, ty: Type) -> Extent {
        match self.context.types.kind(ty) {
            _ if ty.is_numeric() => {
                let bits = if ty.scalar().is_min_precision() { 16 } else { 8 * ty.scalar().bytes() };
                Extent { size: bits * u32::from(ty.components()), alignment: bits }
            }
            TypeKind::Array(element, length) => {
                let element = self.extent(element);
                Extent { size: element.size.saturating_mul(length.unwrap_or(0)), ..element }
            }
            TypeKind::Struct(_) => self.fields(ty).0,
            _ => Extent { size: 0, alignment: 8 },
        }
    }

    fn fields(&mut self, ty: Type) -> &(Extent, Vec<u32>) {
        if !self.types.structs.contains_key(&ty) {
            let (mut end, mut alignment, mut offsets) = (0u32, 8, Vec::new());
            for field in self.context.types.as_struct(ty).into_iter().flat_map(|definition| &definition.fields) {
                let own = self.extent(field.ty);
                offsets.push(end.next_multiple_of(own.alignment));
                (end, alignment) = (end.next_multiple_of(own.alignment) + own.size, alignment.max(own.alignment));
            }
            self.types.structs.insert(ty, (Extent { size: end.next_multiple_of(alignment), alignment }, offsets));
        }
        &self.types.structs[&ty]
    }

    /// Where a lane, row, element or field begins.
    pub(super) fn offset(&mut self, whole: Type, index: u32) -> u32 {
        match self.context.types.as_struct(whole) {
            Some(_) => self.fields(whole).1[index as usize],
            None => index * self.extent(self.context.types.element(whole, 0)).size,
        }
    }

    pub(super) fn declared_type(&mut self, id: DeclaredTypeId) -> Metadata {
        if let Some(&known) = self.types.declared.get(&id) {
            return known;
        }
        let declared = &self.context.debug.types[id];
        let (ty, name) = (declared.ty, self.module.metadata_string(&declared.name));
        let node = match declared.element {
            Some(element) => {
                let element = self.declared_type(element);
                self.array(ty, element)
            }
            None if ty.is_scalar() && declared.name == ty.scalar().name() => self.scalar(ty.scalar()),
            // That includes enums, since PIX refuses a variable of an enumeration type.
            None if ty.is_numeric() => {
                let references = [("name", name), ("baseType", self.numeric(ty))];
                self.node(DebugKind::DerivedType, &[("tag", DW_TAG_TYPEDEF)], &references)
            }
            None => {
                let members: Vec<_> = declared.members.iter().map(|member| self.field(ty, member)).collect();
                let tag = if members.is_empty() { DW_TAG_CLASS_TYPE } else { DW_TAG_STRUCTURE_TYPE };
                self.composite(tag, ty, &members, &[("name", name)])
            }
        };
        *self.types.declared.entry(id).or_insert(node)
    }

    fn field(&mut self, whole: Type, member: &Member) -> Metadata {
        let types = &self.context.types;
        let (mut extent, mut offset) =
            (self.extent(types.element(whole, member.field)), self.offset(whole, member.field));
        // PIX works offsets out anew from the alignments, and knows of no padding at the end of a field.
        if let Some(previous) = member.field.checked_sub(1) {
            let padded = self.extent(types.element(whole, previous));
            extent.alignment = extent.alignment.max(if padded.size == 0 { 0 } else { padded.alignment });
        }
        if let Some((first, width)) = member.bits {
            (offset, extent.size) = (offset + u32::from(first), width.into());
        }
        let ty = self.declared_type(member.ty);
        self.member(&member.name, ty, extent, offset)
    }

    fn member(&mut self, name: &str, ty: Metadata, Extent { size, alignment }: Extent, offset: u32) -> Metadata {
        let numbers = [("tag", DW_TAG_MEMBER), ("size", size), ("align", alignment), ("offset", offset)];
        let references = [("name", self.module.metadata_string(name)), ("baseType", ty)];
        self.node(DebugKind::DerivedType, &numbers, &references)
    }

    fn composite(&mut self, tag: u32, ty: Type, elements: &[Metadata], more: &[(&str, Metadata)]) -> Metadata {
        let (Extent { size, alignment }, elements) = (self.extent(ty), self.module.metadata_node(elements));
        let references = [&[("elements", elements)], more].concat();
        self.node(DebugKind::CompositeType, &[("tag", tag), ("size", size), ("align", alignment)], &references)
    }

    fn array(&mut self, ty: Type, element: Metadata) -> Metadata {
        let range = self.node(DebugKind::Subrange, &[("count", self.context.types.count(ty).unwrap_or(0))], &[]);
        self.composite(DW_TAG_ARRAY_TYPE, ty, &[range], &[("baseType", element)])
    }

    fn scalar(&mut self, scalar: Scalar) -> Metadata {
        let encoding = match scalar {
            Scalar::Bool => DW_ATE_BOOLEAN,
            _ if scalar.is_float() => DW_ATE_FLOAT,
            _ if scalar.is_signed() => DW_ATE_SIGNED,
            _ => DW_ATE_UNSIGNED,
        };
        let (Extent { size, alignment }, name) =
            (self.extent(Type::of(scalar)), self.module.metadata_string(scalar.name()));
        let numbers = [("tag", DW_TAG_BASE_TYPE), ("size", size), ("align", alignment), ("encoding", encoding)];
        self.node(DebugKind::BasicType, &numbers, &[("name", name)])
    }

    /// A vector or matrix is an instance of a class template, with a member for each component.
    fn numeric(&mut self, ty: Type) -> Metadata {
        let (element, extent) = (self.scalar(ty.scalar()), self.extent(Type::of(ty.scalar())));
        let (rows, columns) = (u32::from(ty.rows()), u32::from(ty.lanes()));
        let (template, counts, names): (_, &[_], Vec<_>) = match () {
            () if ty.is_scalar() => return element,
            () if ty.is_long_vector() => return self.array(ty, element),
            () if ty.is_vector() => (
                "vector",
                &[("element_count", columns)],
                "xyzw".chars().take(columns as usize).map(String::from).collect(),
            ),
            () => {
                let names = (0..rows * columns).map(|index| format!("_{}{}", index / columns + 1, index % columns + 1));
                ("matrix", &[("row_count", rows), ("col_count", columns)], names.collect())
            }
        };
        let members: Vec<_> =
            (0..).zip(names).map(|(index, name)| self.member(&name, element, extent, index * extent.size)).collect();
        let references = [("name", self.module.metadata_string("element")), ("type", element)];
        let mut parameters = vec![self.node(DebugKind::TemplateTypeParameter, &[], &references)];
        let mut name = format!("{template}<{}", ty.scalar().name());
        for &(parameter, count) in counts {
            name += &format!(", {count}");
            let (parameter, count) = (self.module.metadata_string(parameter), self.module.metadata_i32(count));
            let references = [("name", parameter), ("type", self.scalar(Scalar::I32)), ("value", count)];
            let tag = [("tag", DW_TAG_TEMPLATE_VALUE_PARAMETER)];
            parameters.push(self.node(DebugKind::TemplateValueParameter, &tag, &references));
        }
        let (name, parameters) = (self.module.metadata_string(&(name + ">")), self.module.metadata_node(&parameters));
        self.composite(DW_TAG_CLASS_TYPE, ty, &members, &[("name", name), ("templateParams", parameters)])
    }
}
