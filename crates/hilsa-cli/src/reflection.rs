//! The JSON that `--reflect` writes. `docs/reflection.md` describes it.

use hilsa::reflection::{
    Block, EntryPoint, Field, Reflection, Resource, Shape, SpecializationConstant, StageVariable, Type,
};
use serde_json::{Value, json};

/// Changes when a key goes or changes its meaning, and not when one is added.
const VERSION: u32 = 1;

pub fn json(reflection: &Reflection) -> String {
    let whole = json!({
        "version": VERSION,
        "entry_points": list(&reflection.entry_points, entry_point),
        "resources": list(&reflection.resources, resource),
        "push_constants": list(&reflection.push_constants, block),
        "shader_records": list(&reflection.shader_records, block),
        "specialization_constants": list(&reflection.specialization_constants, specialization_constant),
    });
    format!("{whole:#}\n")
}

fn list<T>(items: &[T], item: fn(&T) -> Value) -> Value {
    items.iter().map(item).collect()
}

fn entry_point(entry: &EntryPoint) -> Value {
    json!({
        "name": entry.name,
        "stage": entry.stage,
        "threads": entry.threads,
        "inputs": list(&entry.inputs, stage_variable),
        "outputs": list(&entry.outputs, stage_variable),
    })
}

fn stage_variable(variable: &StageVariable) -> Value {
    json!({
        "semantic": variable.semantic,
        "index": variable.index,
        "type": variable.type_name,
        "system_value": variable.system_value,
        "location": variable.location,
        "component": variable.component,
        "per_patch_or_primitive": variable.is_per_patch_or_primitive,
        "stream": variable.stream,
    })
}

fn resource(resource: &Resource) -> Value {
    json!({
        "name": resource.name,
        "kind": resource.kind,
        "access": resource.access,
        "register_class": resource.register_class,
        "space": resource.binding.map(|binding| binding.space),
        "binding": resource.binding.map(|binding| binding.number),
        "count": resource.count,
        "has_counter": resource.has_counter,
        "counter_binding": resource.counter_binding,
        "element": resource.element.as_ref().map(ty),
        "stride": resource.stride,
    })
}

fn block(block: &Block) -> Value {
    json!({ "name": block.name, "type": ty(&block.contents) })
}

fn specialization_constant(constant: &SpecializationConstant) -> Value {
    json!({ "name": constant.name, "id": constant.id, "type": constant.type_name, "default": constant.default })
}

fn field(field: &Field) -> Value {
    json!({ "name": field.name, "offset": field.offset, "type": ty(&field.ty) })
}

fn ty(whole: &Type) -> Value {
    let mut value = match &whole.shape {
        Shape::Vector { scalar, components, .. } => json!({ "scalar": scalar, "components": components }),
        Shape::Matrix { scalar, rows, columns, is_row_major, stride, .. } => {
            json!({ "scalar": scalar, "rows": rows, "columns": columns, "row_major": is_row_major, "stride": stride })
        }
        Shape::Array { element, length, stride, .. } => {
            json!({ "element": ty(element), "length": length, "stride": stride })
        }
        Shape::Struct { fields, .. } => json!({ "fields": list(fields, field) }),
        _ => json!({}),
    };
    value["name"] = json!(whole.name);
    value["size"] = json!(whole.size);
    value
}
