//! The listing: tables of the signatures and bindings as comments, and then the module as LLVM assembly.

use std::fmt::Write;

use hilsa_base::Stage;
use hilsa_base::config::RegisterClass;
use hilsa_ir::ResourceShape;

use crate::resources::Resource;
use crate::signature::{Element, Signature};
use crate::{Shader, llvm};

const SIGNATURE_COLUMNS: [&str; 8] = ["Name", "Index", "Mask", "Register", "Format", "Interpolation", "Stream", "Used"];
const BINDING_COLUMNS: [&str; 6] = ["Name", "Type", "Format", "ID", "HLSL Bind", "Count"];

pub fn write(shader: &Shader, code: &llvm::Module) -> String {
    let mut text = String::new();
    let entries = shader.module.entry_points.iter().zip(&shader.interface.signatures.entries);
    for (entry, signatures) in entries {
        let third = if entry.stage == Stage::Mesh { "Primitive output" } else { "Patch constant" };
        let owner = if shader.sole_entry_point().is_some() { String::new() } else { format!(" of {}", entry.name) };
        for (kind, signature) in ["Input", "Output", third].into_iter().zip(signatures.all()) {
            table(&mut text, &format!("{kind} signature{owner}"), SIGNATURE_COLUMNS, signature_rows(signature));
        }
    }
    let bindings = shader.interface.resources.iter().map(|resource| binding_row(shader, resource));
    table(&mut text, "Resource Bindings", BINDING_COLUMNS, bindings.collect());
    text + &code.to_string()
}

/// Writes nothing for no rows.
fn table<const N: usize>(text: &mut String, title: &str, columns: [&str; N], rows: Vec<[String; N]>) {
    if rows.is_empty() {
        return;
    }
    let widths: [usize; N] = std::array::from_fn(|index| {
        rows.iter().map(|row| row[index].chars().count()).fold(columns[index].len(), usize::max)
    });
    let _ = writeln!(text, "; {title}:\n;");
    for row in [columns.map(str::to_owned), widths.map(|width| "-".repeat(width))].iter().chain(&rows) {
        let cells: Vec<_> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        let _ = writeln!(text, "; {}", cells.join("  ").trim_end());
    }
    text.push_str(";\n");
}

/// The components of an element that `bits` choose, each in its own place in the register.
fn mask(element: &Element, bits: u32) -> String {
    let bits = bits << element.start.map_or(0, |start| start.column);
    "xyzw".chars().enumerate().map(|(index, letter)| if bits >> index & 1 != 0 { letter } else { ' ' }).collect()
}

fn signature_rows(signature: &Signature) -> Vec<[String; 8]> {
    let row = |element: &Element, row: u32, index: u32| {
        [
            element.name.to_owned(),
            index.to_string(),
            mask(element, (1 << element.columns) - 1),
            element.start.map_or("N/A".to_owned(), |start| (start.row + row).to_string()),
            element.scalar.name().to_owned(),
            format!("{:?}", element.interpolation).replace("Undefined", ""),
            element.stream.to_string(),
            mask(element, element.usage.used.into()),
        ]
    };
    let elements = signature.elements.iter();
    elements
        .flat_map(|element| (0..).zip(element.indices).map(move |(position, &index)| row(element, position, index)))
        .collect()
}

fn binding_row(shader: &Shader, resource: &Resource) -> [String; 6] {
    let (kind, element) = (resource.ty.kind, resource.ty.element);
    let format = match kind.shape {
        ResourceShape::StructuredBuffer if !element.is_numeric() => "struct".to_owned(),
        _ if element.is_numeric() => format!("{element:?}"),
        _ => String::new(),
    };
    let (id, letter) = match resource.class {
        RegisterClass::ConstantBuffer => ("CB".to_owned(), "cb".to_owned()),
        class => (class.letter().to_ascii_uppercase().to_string(), class.letter().to_string()),
    };
    let place = match resource.space {
        _ if !resource.is_bound() => "unbound".to_owned(),
        0 => format!("{letter}{}", resource.first),
        space => format!("{letter}{},space{space}", resource.first),
    };
    [
        shader.module.context.globals[resource.global].name.clone(),
        format!("{}{:?}", if kind.is_writable() { "RW" } else { "" }, kind.shape),
        format,
        format!("{id}{}", resource.id),
        place,
        resource.count.map_or("unbounded".to_owned(), |count| count.to_string()),
    ]
}
