//! A pixel shader's render targets.

use hilsa::cpu::Lowered;
use hilsa_cpu::texture::Channel;
use hilsa_ir::interface::{EntryPoint, SystemValue};
use hilsa_ir::{Context, ResourceAccess, ResourceKind, ResourceShape, ResourceType, Type};

use super::memory::{Memory, Use};
use super::put;
use crate::pipeline::{Data, Extent, LONGEST_SIDE, MOST_BYTES};
use crate::{Pipeline, Problem};

const KIND: ResourceKind = ResourceKind::new(ResourceShape::Texture2D, ResourceAccess::ReadWrite);

/// The index and the type of each `SV_Target`, in order.
fn outputs(context: &Context, entry: &EntryPoint) -> Vec<(u32, Type)> {
    let mut outputs = Vec::new();
    for global in entry.outputs.iter().map(|&id| &context.globals[id]) {
        let (texel, count) = context.types.flatten_arrays(global.ty);
        if let Some(output) = global.kind.stage_variable().filter(|it| it.system_value == Some(SystemValue::Target)) {
            outputs.extend((output.index..).take(count.unwrap_or(1) as usize).map(|index| (index, texel)));
        }
    }
    outputs.sort();
    outputs
}

/// Makes a texture of zeros for each target, with the type that the shader gives it.
pub fn bind(
    shader: &Lowered,
    entry: &EntryPoint,
    pipeline: &Pipeline,
    memory: &mut Memory,
) -> Result<Vec<Data>, Problem> {
    let Some([width, height]) = pipeline.screen else { return Ok(Vec::new()) };
    if [width, height].iter().any(|side| !(1..=LONGEST_SIDE).contains(side)) {
        return Err(Problem::new(format!("a screen has from 1 to {LONGEST_SIDE} pixels a side, not {width}x{height}")));
    }
    let outputs = outputs(&shader.module.context, entry);
    let bytes = |texel: Type| u64::from(width * height) * u64::from(texel.scalar().bytes() * u32::from(texel.lanes()));
    if outputs.iter().map(|&(_, texel)| bytes(texel)).sum::<u64>() > MOST_BYTES as u64 {
        return Err(Problem::new(format!(
            "at {width}x{height}, the targets pass the limit of {} MiB",
            MOST_BYTES >> 20
        )));
    }
    let bind_target = |(position, (index, texel)): (usize, (u32, Type))| {
        let (name, channel) = (format!("SV_Target{index}"), Channel::Number(texel.scalar().full_precision()));
        let (extent, elements) = (Some(Extent::flat(width, height)), vec![vec![0; bytes(texel) as usize]]);
        let data = Data { name, channel, is_hex: false, channels: None, extent, elements };
        let used = Use { global: None, declared: ResourceType::new(KIND, texel), has_counter: false };
        let descriptor =
            memory.attach(shader, (pipeline.buffers.len() + position, &data), 0, used).map_err(Problem::new)?;
        put(&mut memory.resources.targets, index as usize, descriptor);
        Ok(data)
    };
    outputs.into_iter().enumerate().map(bind_target).collect()
}
