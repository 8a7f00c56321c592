//! Hands each lane of a texture operation to [`crate::texture`].

use std::array::from_fn;

use hilsa_ir::{Lod, Scalar};

use super::buffers::{View, replace};
use super::checks::Use;
use super::{Machine, Step};
use crate::lanes::{CHUNK, Chunk, Mask, ones};
use crate::memory::races::Kind;
use crate::memory::{Buffer, COARSEST};
use crate::program::{Instruction, Register, Sampling, SamplingKind, Table, TableSource, words};
use crate::texture::{Level, Request, Sampled, Texel, Texture};
use crate::{Descriptor, MOST_BYTES};

const MOST_TEXEL_BYTES: usize = size_of::<Texel>();

impl Table {
    /// The shape of what is bound by name is the binder's to check, but any shader may read any part of a heap.
    fn takes(&self, texture: &Texture) -> bool {
        self.source != TableSource::ResourceHeap || self.shape == Some(texture.shape)
    }
}

impl<'a> Machine<'a> {
    /// With the index of its buffer.
    pub(super) fn texture(&self, view: View<'a>) -> Step<(usize, &'a Texture)> {
        match view.descriptor {
            Descriptor::Texture { buffer, texture, .. } if self.table(view).takes(texture) => Ok((*buffer, texture)),
            _ => Err(self.unsuitable(view, "texture or typed buffer of the declared shape")),
        }
    }

    /// Gives `outputs` the texel that `read` makes of each lane's `inputs`.
    #[inline]
    fn read_texels<const N: usize>(
        &mut self,
        (outputs, scalar): (&[Register], Scalar),
        inputs: &[Register],
        lanes: &Mask,
        mut read: impl FnMut(&mut Self, usize, [u32; N]) -> Step<Texel>,
    ) -> Step {
        for (chunk, bits) in lanes.words() {
            let inputs: [Chunk; N] = from_fn(|input| *self.registers.values.chunk(inputs[input], chunk));
            let mut texels = [Texel::default(); CHUNK];
            for index in ones(bits) {
                texels[index] = read(self, chunk * CHUNK + index, from_fn(|input| inputs[input][index]))?;
            }
            for (word, &output) in outputs.iter().enumerate() {
                let (component, shift) = (word / words(scalar) % 4, 32 * (word % words(scalar)));
                let values = &mut self.registers.values.overwrite(output)[chunk * CHUNK..][..CHUNK];
                ones(bits).for_each(|index| values[index] = (texels[index][component] >> shift) as u32);
            }
        }
        Ok(())
    }

    pub(super) fn fetch(&mut self, scalar: Scalar, is_writable: bool, at: &Instruction, memory: &[Buffer]) -> Step {
        self.require(&at.inputs, Use::Address)?;
        self.registers.define(&at.outputs);
        self.for_each_view(at.inputs[0], self.active, |machine, view, lanes| {
            let ((index, texture), outputs) = (machine.texture(view)?, (&at.outputs[..], scalar));
            if !is_writable {
                return machine.read_texels(outputs, &at.inputs[1..], lanes, |_, _, [x, y, z, mip]| {
                    Ok(texture.fetch(memory[index].bytes, [x, y, z], mip, scalar))
                });
            }
            let target = machine.target(view, index, Kind::Read, memory);
            machine.read_texels(outputs, &at.inputs[1..], lanes, |machine, lane, [x, y, z, mip]| {
                let Some(offset) = texture.locate([x, y, z], mip) else { return Ok(texture.format.blank(scalar)) };
                let mut texel = [0; MOST_TEXEL_BYTES];
                for (start, length) in pieces(texture) {
                    machine.touch(&target, lane, (offset + start, length), |bytes| {
                        texel[start..][..length].copy_from_slice(bytes);
                        false
                    })?;
                }
                Ok(texture.format.decode(&texel, scalar))
            })
        })
    }

    pub(super) fn store_texel(&mut self, scalar: Scalar, at: &Instruction, memory: &[Buffer]) -> Step {
        let (address, value) = at.inputs.split_at(4);
        self.require(address, Use::Address)?;
        self.for_each_view(address[0], self.real(), |machine, view, lanes| {
            let (index, texture) = machine.texture(view)?;
            // What the format has no room for is not stored.
            let value = &value[..value.len().min(usize::from(texture.format.channels) * words(scalar))];
            machine.require(value, Use::Store)?;
            let target = machine.target(view, index, Kind::Write, memory);
            lanes.lanes().try_for_each(|lane| {
                let Machine { registers, .. } = machine;
                let coordinate = from_fn(|axis| registers.values.get(address[1 + axis], lane));
                let Some(offset) = texture.locate(coordinate, 0) else { return Ok(()) };
                let (mut components, mut bytes) = (value.chunks(words(scalar)), [0; MOST_TEXEL_BYTES]);
                let texel = from_fn(|_| components.next().map_or(0, |words| registers.read(words, lane).bits));
                texture.format.encode(texel, scalar, &mut bytes);
                pieces(texture).try_for_each(|(start, length)| {
                    machine
                        .touch(&target, lane, (offset + start, length), |old| replace(old, &bytes[start..][..length]))
                })
            })
        })
    }

    pub(super) fn locate(&mut self, at: &Instruction) -> Step {
        self.require(&at.inputs, Use::Address)?;
        self.registers.define(&at.outputs);
        self.for_each_view(at.inputs[0], self.active, |machine, view, lanes| {
            let texture = machine.texture(view)?.1;
            machine.read_texels((&at.outputs, Scalar::U32), &at.inputs[1..], lanes, |_, _, coordinate| {
                Ok([texture.locate(coordinate, 0).map_or(MOST_BYTES.into(), |offset| offset as u64); 4])
            })
        })
    }

    pub(super) fn sample(&mut self, sampling: Sampling, at: &Instruction, memory: &[Buffer]) -> Step {
        self.require(&at.inputs, Use::Address)?;
        self.registers.define(&at.outputs);
        self.for_each_view(at.inputs[0], self.active, |machine, view, lanes| {
            let (index, texture) = machine.texture(view)?;
            machine.for_each_view(at.inputs[1], *lanes, |machine, view, lanes| {
                let (Descriptor::Sampler(sampler) | Descriptor::Texture { sampler: Some(sampler), .. }) =
                    view.descriptor
                else {
                    return Err(machine.unsuitable(view, "sampler"));
                };
                let sampled = Sampled { texture, bytes: memory[index].bytes, sampler };
                let read = |_: &mut Self, _, operands| Ok(sample(sampled, sampling, operands));
                machine.read_texels((&at.outputs, sampling.scalar), &at.inputs[2..], lanes, read)
            })
        })
    }
}

#[inline]
fn sample(sampled: Sampled, Sampling { kind, scalar, compares, clamps }: Sampling, operands: [u32; 16]) -> Texel {
    let [x, y, z, w, _, _, _, reference, level, gradients @ .., clamp] = operands.map(f32::from_bits);
    let request = &Request {
        coordinate: [x, y, z, w],
        offset: from_fn(|axis| operands[4 + axis].cast_signed()),
        compare: compares.then_some(reference),
        clamp: clamps.then_some(clamp),
    };
    let gradients = from_fn(|direction| from_fn(|axis| gradients[3 * direction + axis]));
    match kind {
        SamplingKind::Filter(Lod::Level) => sampled.sample(request, Level::Explicit(level), scalar),
        SamplingKind::Filter(_) => sampled.sample(request, Level::Gradients { gradients, bias: level }, scalar),
        SamplingKind::Gather(channel) => sampled.gather(request, channel, scalar),
        SamplingKind::GatherRaw => sampled.gather_raw(request, scalar),
        SamplingKind::Lod { is_clamped } => [sampled.lod(request, gradients, is_clamped).to_bits().into(); 4],
    }
}

/// Cuts a texel into parts, each with its start and length, that no page's end can fall within.
#[inline]
fn pieces(texture: &Texture) -> impl Iterator<Item = (usize, usize)> {
    let bytes = texture.format.bytes();
    let length = COARSEST.min(1 << bytes.trailing_zeros());
    (0..bytes >> length.trailing_zeros()).map(move |piece| (piece * length, length))
}
