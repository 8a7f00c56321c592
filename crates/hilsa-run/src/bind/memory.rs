//! The memory of a run, and the descriptors that point into it.

use hilsa::cpu::Lowered;
use hilsa_cpu::texture::{Channel, Format, Texture, little_endian};
use hilsa_cpu::{Descriptor, Resources};
use hilsa_ir::{GlobalId, ResourceShape, ResourceType, Scalar};
use rustc_hash::FxHashMap;

use super::slots::Slot;
use crate::Buffer;
use crate::pipeline::{Data, Extent};
use crate::view::View;

#[derive(Default)]
pub struct Memory {
    pub resources: Resources,
    /// What the shader sees through each of its resources, for the debugger.
    pub views: FxHashMap<GlobalId, View>,
    /// By the index of the pipeline's buffer.
    copies: FxHashMap<usize, Copies>,
}

/// Where a pipeline's buffer begins among the run's. As in LLVM's tool, what only reads it has a copy of its own.
#[derive(Default)]
struct Copies {
    read: Option<usize>,
    written: Option<(usize, View)>,
    counters: Option<usize>,
}

/// A use of a resource by the shader.
#[derive(Clone, Copy)]
pub struct Use {
    /// `None` in a descriptor heap.
    pub global: Option<GlobalId>,
    pub declared: ResourceType,
    pub has_counter: bool,
}

fn append(buffers: &mut Vec<Vec<u8>>, more: impl IntoIterator<Item = Vec<u8>>) -> usize {
    let first = buffers.len();
    buffers.extend(more);
    first
}

/// Whether a descriptor of one shape can stand for a declaration of another.
fn suits(given: ResourceShape, declared: ResourceShape) -> bool {
    use ResourceShape::*;
    match declared {
        RawBuffer | StructuredBuffer => matches!(given, RawBuffer | StructuredBuffer),
        TextureBuffer => matches!(given, RawBuffer | StructuredBuffer | TypedBuffer | TextureBuffer),
        _ => given == declared,
    }
}

impl Memory {
    pub fn add(&mut self, bytes: Vec<u8>) -> usize {
        append(&mut self.resources.buffers, [bytes])
    }

    /// It reads as zeros, and ignores writes.
    pub fn null(&mut self, shape: ResourceShape) -> Descriptor {
        match shape {
            _ if shape.is_sampler() => Descriptor::Sampler(Default::default()),
            _ if shape.is_typed() => Descriptor::Texture {
                buffer: self.add(Vec::new()),
                texture: Texture::null(shape),
                sampler: Some(Default::default()),
            },
            _ => Descriptor::Buffer { buffer: self.add(Vec::new()), counter: Some(self.add(vec![0; 4])) },
        }
    }

    /// The error says what the slot holds instead.
    pub fn descriptor(
        &mut self,
        shader: &Lowered,
        buffers: &[Data],
        slot: Slot,
        used: Use,
    ) -> Result<Descriptor, String> {
        let shape = used.declared.kind.shape;
        let (resource, element) = match slot {
            Slot::StaticSampler(sampler) => return Ok(Descriptor::Sampler(sampler)),
            Slot::Element(resource, element) => (resource, element),
        };
        let index = match (resource.sampler, resource.buffer) {
            (Some(sampler), _) if shape.is_sampler() => return Ok(Descriptor::Sampler(sampler)),
            (_, Some(index)) if suits(resource.kind.shape, shape) => index,
            _ => return Err(format!("the pipeline's '{}' is a {}", resource.name, resource.kind)),
        };
        let used = Use { has_counter: used.has_counter || resource.has_counter, ..used };
        let mut descriptor = self.attach(shader, (index, &buffers[index]), element, used)?;
        if let Descriptor::Texture { sampler, .. } = &mut descriptor {
            *sampler = resource.sampler;
        }
        Ok(descriptor)
    }

    /// A descriptor of one element of the buffer that has this index in the pipeline.
    pub fn attach(
        &mut self,
        shader: &Lowered,
        (index, data): (usize, &Data),
        element: usize,
        used: Use,
    ) -> Result<Descriptor, String> {
        let (declared, all) = (used.declared, &mut self.resources.buffers);
        let texture = declared.kind.shape.is_typed().then(|| texture(data, declared)).transpose()?;
        let view = || View::new(&shader.module.context, &shader.config, declared, (data.channel, data.is_hex), texture);
        used.global.into_iter().for_each(|global| _ = self.views.entry(global).or_insert_with(view));
        let copies = self.copies.entry(index).or_default();
        let first = match declared.kind.is_writable() {
            true => copies.written.get_or_insert_with(|| (append(all, data.elements.clone()), view())).0,
            false => *copies.read.get_or_insert_with(|| append(all, data.elements.clone())),
        };
        let counters = || append(all, vec![vec![0; 4]; data.elements.len()]);
        let counter = used.has_counter.then(|| *copies.counters.get_or_insert_with(counters) + element);
        Ok(match texture {
            Some(texture) => Descriptor::Texture { buffer: first + element, texture, sampler: None },
            None => Descriptor::Buffer { buffer: first + element, counter },
        })
    }

    /// The pipeline's buffer at `index`, as the run has left it.
    pub fn read_back(&self, index: usize, data: &Data, is_render_target: bool) -> Buffer {
        let (copies, elements) = (self.copies.get(&index), data.elements.len());
        let stored = |first: usize| &self.resources.buffers[first..][..elements];
        let written = copies.and_then(|copies| copies.written.as_ref());
        let counters = copies.and_then(|copies| copies.counters).map_or(&[][..], stored);
        Buffer {
            name: data.name.clone(),
            bytes: written.map_or(&data.elements[..], |&(first, _)| stored(first)).concat(),
            channel: data.channel,
            is_hex: data.is_hex,
            elements,
            counters: counters.iter().map(|bytes| little_endian(bytes) as u32).collect(),
            view: written.map(|(_, view)| view.clone()),
            is_render_target,
        }
    }
}

fn texture(data: &Data, declared: ResourceType) -> Result<Texture, String> {
    let (name, shape, length) = (&data.name, declared.kind.shape, data.elements[0].len());
    let element = Some(declared.element).filter(|ty| ty.is_numeric());
    let mut format = Format {
        channel: data.channel,
        channels: data.channels.or(element.map(|ty| ty.components().min(4) as u8)).unwrap_or(1),
    };
    // Direct3D has no channels of 64 bits, and keeps each in two of 32.
    if let Some(wide) = element.map(|ty| ty.scalar()).filter(|scalar| scalar.bytes() == 8)
        && (format.channel, format.channels % 2) == (Channel::Number(Scalar::U32), 0)
    {
        format = Format { channel: Channel::Number(wide), channels: format.channels / 2 };
    }
    if shape == ResourceShape::TypedBuffer {
        return Ok(Texture { shape, format, extent: [(length / format.bytes()) as u32, 1, 1], layers: 1, mips: 1 });
    }
    let Extent { sides, mips, layers } =
        data.extent.ok_or_else(|| format!("the pipeline's '{name}' has no 'OutputProps'"))?;
    let texture = Texture { shape, format, extent: sides, layers, mips };
    let (faces, dimensions) = if shape.is_cube() { (6, 2) } else { (1, shape.dimensions().into()) };
    let has_layers = if shape.is_arrayed() { layers % faces == 0 } else { layers == faces };
    if sides.contains(&0)
        || sides[dimensions..].iter().any(|&side| side != 1)
        || shape.is_cube() && sides[0] != sides[1]
    {
        Err(format!("the pipeline's '{name}' is {} by {} by {} texels", sides[0], sides[1], sides[2]))
    } else if !has_layers {
        Err(format!("the pipeline's '{name}' has {layers} 'ArraySlices'"))
    } else if texture.bytes() != length as u64 {
        Err(format!(
            "the pipeline's '{name}' has {length} bytes, where its size and its channels make {}",
            texture.bytes()
        ))
    } else {
        Ok(texture)
    }
}
