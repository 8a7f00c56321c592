//! The locations of the stage variables that are not built in, by DXC's rules. Unused ones keep their places.

use std::collections::BTreeMap;

use hilsa_base::{Config, Diagnostics};
use hilsa_ir::interface::{EntryPoint, SystemValue};
use hilsa_ir::{Context, Decoration, GlobalId};

use super::built_ins::{variable, variable_mut};

pub fn assign(context: &mut Context, entry: &EntryPoint, config: &Config, diagnostics: &mut Diagnostics) {
    // A hull shader and its domain shader may declare the same variables in different orders.
    let sides = [(&entry.inputs, hilsa_base::Stage::Domain), (&entry.outputs, hilsa_base::Stage::Hull)];
    for (globals, sorted_stage) in sides {
        let mut globals: Vec<GlobalId> =
            globals.iter().copied().filter(|&global| needs_location(context, global)).collect();
        if globals.iter().any(|&global| variable(context, global).vulkan.location.is_some()) {
            check_written(context, &globals, diagnostics);
            continue;
        }
        if config.spirv.alphabetical_locations || entry.stage == sorted_stage {
            globals.sort_by_key(|&global| &context.globals[global].name);
        }
        let mut next = 0u32;
        for global in globals {
            let (count, variable) = (location_count(context, global), variable_mut(context, global));
            let is_target = variable.system_value == Some(SystemValue::Target);
            variable.vulkan.location = Some(if is_target { variable.index } else { next });
            next = next.saturating_add(count);
        }
    }
}

fn needs_location(context: &Context, global: GlobalId) -> bool {
    let placement = &variable(context, global).vulkan;
    let places =
        [spirv::Decoration::Location, spirv::Decoration::BuiltIn, spirv::Decoration::PerTaskNV].map(|kind| kind as u32);
    let is_placed =
        |decoration: &Decoration| matches!(decoration, Decoration::Literals(kind, _) if places.contains(kind));
    placement.builtin_number.is_none() && !placement.decorations.iter().any(is_placed)
}

fn location_count(context: &Context, global: GlobalId) -> u32 {
    let inner = variable(context, global).inner_type(&context.types, context.globals[global].ty);
    let (leaf, elements) = context.types.flatten_arrays(inner);
    let (vectors, lanes) = match (leaf.rows(), leaf.lanes()) {
        (rows @ 2.., lanes @ 2..) => (rows, lanes),
        (rows, lanes) => (1, lanes.max(rows)),
    };
    let each = u32::from(vectors) * (u32::from(lanes) * leaf.scalar().bytes()).div_ceil(16);
    elements.unwrap_or(1).saturating_mul(each)
}

/// Where one variable has `vk::location`, all must, and no two may overlap.
fn check_written(context: &Context, globals: &[GlobalId], diagnostics: &mut Diagnostics) {
    let mut ranges: BTreeMap<(u32, u32), (u32, &str)> = BTreeMap::new();
    for &global in globals {
        let (span, variable) = (context.globals[global].span, variable(context, global));
        let (semantic, index) = (&variable.semantic, variable.vulkan.index.unwrap_or(0));
        let Some(first) = variable.vulkan.location else {
            diagnostics.error(span, format!("'{semantic}' needs a vk::location, because others beside it have one"));
            continue;
        };
        if variable.vulkan.index.is_some() && (first != 0 || index > 1) {
            diagnostics.error(span, "dual-source blending needs vk::location(0), and a vk::index of 0 or 1");
        }
        let end = first.saturating_add(location_count(context, global));
        if let Some((_, (_, other))) =
            ranges.range((index, 0)..(index, end)).next_back().filter(|range| range.1.0 > first)
        {
            diagnostics.error(span, format!("'{semantic}' overlaps the location of '{other}'"));
        }
        ranges.insert((index, first), (end, semantic));
    }
}
