//! Where each field lies in the buffers that hold it, as the compiler's own layouter says.

use hilsa_base::{Config, Span};
use hilsa_ir::layout::{ROW, Rule};
use hilsa_ir::{GlobalKind, Module, ResourceShape, Type, Types};
use rustc_hash::{FxHashMap, FxHashSet};

/// A field under one rule of layout.
pub struct Placement {
    /// The first buffer that lays it out so.
    pub buffer: String,
    /// From the start of the struct or the `cbuffer` that declares it.
    pub offset: u32,
    pub size: u32,
    /// The unused bytes after it.
    pub padding: u32,
}

#[derive(Default)]
pub struct Layouts {
    fields: FxHashMap<Span, Vec<Placement>>,
}

impl Layouts {
    pub fn of(module: &Module, config: &Config) -> Layouts {
        let (types, mut layouts, mut visited) = (&module.context.types, Layouts::default(), FxHashSet::default());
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
            let (rule, mut unvisited) = (Rule::of(config, shape), vec![(contents, granule)]);
            while let Some((ty, granule)) = unvisited.pop() {
                let ty = types.flatten_arrays(ty).0;
                if let Some(record) = types.as_struct(ty).filter(|_| visited.insert((ty, rule))) {
                    layouts.place_fields(types, ty, rule, granule, &global.name);
                    unvisited.extend(record.fields.iter().map(|field| (field.ty, 1)));
                }
            }
        }
        layouts
    }

    fn place_fields(&mut self, types: &Types, record: Type, rule: Rule, granule: u32, buffer: &str) {
        let fields = types.as_struct(record).map_or(&[][..], |record| &record.fields);
        let offsets = rule.offsets(types, fields);
        let mut ends = offsets.clone();
        ends.extend(rule.layout(types, record, Default::default()).size.checked_next_multiple_of(granule));
        ends.sort_unstable();
        for (field, offset) in fields.iter().zip(offsets) {
            let size = rule.layout(types, field.ty, field.order).size;
            let next = ends.get(ends.partition_point(|&end| end <= offset)).filter(|_| size > 0);
            let padding = next.map_or(0, |next| (next - offset).saturating_sub(size));
            let known = self.fields.entry(field.span).or_default();
            if !known.iter().any(|known| (known.offset, known.size, known.padding) == (offset, size, padding)) {
                known.push(Placement { buffer: buffer.to_owned(), offset, size, padding });
            }
        }
    }

    /// By the span of the field's name in its declaration.
    pub fn placements(&self, field: Span) -> &[Placement] {
        self.fields.get(&field).map_or(&[], Vec::as_slice)
    }
}
