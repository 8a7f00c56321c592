//! The definitions of a shader's constant, texture and structured buffers, with the offset of each field.

use std::fmt::{self, Write};

use super::nth;
use crate::bitcode::{Type, TypeId};
use crate::interface::{Annotations, Field, Packing, Resource, Shape, kind};

const SCALARS: &str = "unknown bool int16_t uint16_t int uint int64_t uint64_t half float double snorm_half unorm_half \
                       snorm_float unorm_float snorm_double unorm_double int8_t_packed uint8_t_packed";
/// Where the comments with the offsets start.
const OFFSET_COLUMN: usize = 53;
const INDENT: usize = 4;

pub(super) fn write(out: &mut dyn Write, annotations: &Annotations, resources: &[Resource]) -> fmt::Result {
    writeln!(out, ";\n; Buffer Definitions:\n;")?;
    for resource in resources {
        let (heading, packing) = match resource.kind {
            kind::CONSTANT_BUFFER => ("cbuffer", Packing::Rows),
            kind::TEXTURE_BUFFER => ("tbuffer", Packing::Rows),
            kind::STRUCTURED_BUFFER => ("Resource bind info for", Packing::Natural),
            _ => continue,
        };
        writeln!(out, "; {heading} {}\n; {{\n;", resource.name)?;
        Definition { out, annotations, packing }.buffer(resource)?;
        writeln!(out, ";\n; }}\n;")?;
    }
    Ok(())
}

struct Definition<'a> {
    out: &'a mut dyn Write,
    annotations: &'a Annotations<'a>,
    packing: Packing,
}

impl Definition<'_> {
    fn buffer(&mut self, resource: &Resource) -> fmt::Result {
        const MARGIN: usize = 3;
        let (record, _) = self.annotations.module.innermost(resource.ty);
        let element = self.annotations.fields(record, self.packing).next();
        let size = match (self.packing, self.annotations.size(record), element) {
            (Packing::Rows, Some(size), _) => {
                self.structure(record, resource.name, MARGIN, 0)?;
                if resource.kind == kind::CONSTANT_BUFFER { resource.size } else { size }
            }
            (Packing::Natural, _, Some(element)) => {
                self.field(&element, "$Element", MARGIN, 0)?;
                resource.size
            }
            _ => return writeln!(self.out, ";   [{} x i8] (type annotation not present)", resource.size),
        };
        writeln!(self.out, " Size: {size:5}")
    }

    /// Leaves its last line open, as [`Definition::field`] does.
    fn structure(&mut self, record: TypeId, name: &str, indent: usize, offset: u32) -> fmt::Result {
        let Type::Struct(type_name, _) = self.annotations.module.ty(record) else { return Err(fmt::Error) };
        writeln!(self.out, ";{0:indent$}struct {type_name}\n;{0:indent$}{{", "")?;
        if self.annotations.size(record).is_none() {
            writeln!(self.out, ";\n;{0:1$}/* empty struct */", "", indent + INDENT)?;
        }
        for field in self.annotations.fields(record, self.packing) {
            self.field(&field, field.name, indent + INDENT, offset.saturating_add(field.offset))?;
            writeln!(self.out)?;
        }
        self.line(&format!("}} {name};"), indent, offset)
    }

    fn field(&mut self, field: &Field, name: &str, indent: usize, offset: u32) -> fmt::Result {
        let name = if field.elements == 0 { name.to_owned() } else { format!("{name}[{}]", field.elements) };
        let scalar = match (field.component, self.annotations.has_16_bit_types) {
            (2, false) => "min16i",
            (3, false) => "min16ui",
            (8, false) => "min16float",
            (11, false) => "snorm_min16f",
            (12, false) => "unorm_min16f",
            (component, _) => nth(SCALARS, component),
        };
        let ty = match field.shape {
            Shape::Struct(record) => return self.structure(record, &name, indent, offset),
            Shape::Scalar => scalar.to_owned(),
            Shape::Vector(lanes) => format!("{scalar}{lanes}"),
            Shape::Matrix { rows, columns, is_row_major } => {
                format!("{}_major {scalar}{rows}x{columns}", if is_row_major { "row" } else { "column" })
            }
        };
        self.line(&format!("{ty} {name};"), indent, offset)
    }

    fn line(&mut self, text: &str, indent: usize, offset: u32) -> fmt::Result {
        let width = OFFSET_COLUMN.saturating_sub(indent);
        write!(self.out, ";{:indent$}{text:width$}; Offset: {offset:4}", "")
    }
}
