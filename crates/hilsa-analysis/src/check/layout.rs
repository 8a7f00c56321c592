//! Where each field lies in the buffers that hold it, as the compiler's own layouter says.

use hilsa_base::{Config, Span};
use hilsa_ir::layout::{ROW, Rule};
use hilsa_ir::{GlobalKind, Module, ResourceShape, Type, Types};
use rustc_hash::{FxHashMap, FxHashSet};

/// A field under one rule of layout.
pub struct Placement {
    /// The first buffer that lays it out so, and the fields that lead from there to its struct: `Frame.lights[0]`.
    pub holder: String,
    /// The offset of that struct in the buffer.
    pub base: u32,
    /// From the start of the struct or the `cbuffer` that declares it.
    pub offset: u32,
    pub size: u32,
    /// The unused bytes after it.
    pub padding: u32,
}

#[derive(Default)]
pub struct Layouts {
    fields: FxHashMap<Span, Vec<Placement>>,
    visited: FxHashSet<(Type, Rule)>,
}

impl Layouts {
    pub fn of(module: &Module, config: &Config) -> Layouts {
        let (types, mut layouts) = (&module.context.types, Layouts::default());
        for global in module.context.globals.values() {
            let (shape, contents) = match (&global.kind, types.resource(types.flatten_arrays(global.ty).0)) {
                (GlobalKind::PushConstant | GlobalKind::ShaderRecord, _) => {
                    (ResourceShape::StructuredBuffer, global.ty)
                }
                (_, Some(resource)) if !resource.kind.shape.is_typed() => (resource.kind.shape, resource.element),
                _ => continue,
            };
            // A constant buffer takes whole rows.
            let granule = if shape == ResourceShape::StructuredBuffer { 1 } else { ROW };
            layouts.place(types, contents, Rule::of(config, shape), granule, (&global.name, 0));
        }
        layouts
    }

    /// Places the fields of a struct, or of the first in an array, and then their own.
    fn place(&mut self, types: &Types, ty: Type, rule: Rule, granule: u32, (holder, base): (&str, u32)) {
        let record = types.flatten_arrays(ty).0;
        let Some(definition) = types.as_struct(record).filter(|_| self.visited.insert((record, rule))) else { return };
        let holder = if record == ty { holder.to_owned() } else { format!("{holder}[0]") };
        let offsets = rule.offsets(types, &definition.fields);
        let mut ends = offsets.clone();
        ends.extend(rule.layout(types, record, Default::default()).size.checked_next_multiple_of(granule));
        ends.sort_unstable();
        for (field, offset) in definition.fields.iter().zip(offsets) {
            let size = rule.layout(types, field.ty, field.order).size;
            let next = ends.get(ends.partition_point(|&end| end <= offset)).filter(|_| size > 0);
            let padding = next.map_or(0, |next| (next - offset).saturating_sub(size));
            let known = self.fields.entry(field.span).or_default();
            if !known.iter().any(|known| (known.offset, known.size, known.padding) == (offset, size, padding)) {
                known.push(Placement { holder: holder.clone(), base, offset, size, padding });
            }
            if !field.ty.is_numeric() {
                self.place(
                    types,
                    field.ty,
                    rule,
                    1,
                    (&format!("{holder}.{}", field.name), base.saturating_add(offset)),
                );
            }
        }
    }

    /// By the span of the field's name in its declaration.
    pub fn placements(&self, field: Span) -> &[Placement] {
        self.fields.get(&field).map_or(&[], Vec::as_slice)
    }
}
