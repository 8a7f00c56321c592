//! Hands each lane of a texture operation to [`crate::texture`].

use std::array::from_fn;

use hilsa_ir::{Lod, Scalar};

use super::buffers::{View, replace};
use super::checks::Use;
use super::{Machine, Step};
use crate::Descriptor;
use crate::lanes::{CHUNK, ones};
use crate::memory::{Buffer, COARSEST};
use crate::program::{Access, Instruction, Kind, Sampling, SamplingKind, Space, Table, TableSource, words};
use crate::texture::{Channel, Level, Request, Sampled, Texel, Texture, little_endian};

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

    pub(super) fn locate(&mut self, at: &Instruction) -> Step {
        self.require(&at.inputs, Use::Address)?;
        self.registers.define(&at.outputs);
        self.for_each_view(at.inputs[0], self.active, |machine, view, lanes| {
            let (texture, output) = (machine.texture(view)?.1, at.outputs[0]);
            match machine.registers.values.uniform(at.inputs[4]).map(|mip| texture.lattice(mip)) {
                Some(lattice) => machine.compute(output, &at.inputs[1..], lanes, |place| lattice.offset(place)),
                None => machine
                    .compute(output, &at.inputs[1..], lanes, |[x, y, z, mip]| texture.lattice(mip).offset([x, y, z])),
            }
            Ok(())
        })
    }

    pub(super) fn fetch(&mut self, access: Access, scalar: Scalar, at: &Instruction, memory: &[Buffer]) -> Step {
        self.registers.define(&at.outputs);
        self.for_each_view(at.inputs[0], self.active, |machine, view, lanes| {
            let (index, &Texture { format, .. }) = machine.texture(view)?;
            let (channel, length, component) = (format.channel, format.channel.bytes(), access.offset as usize);
            let access = Access { offset: (component * length) as u32, ..access };
            if component >= format.channels.into() {
                let blank = format.blank(scalar)[component].into();
                lanes.lanes().for_each(|lane| machine.registers.write(&at.outputs, lane, blank));
            } else if channel == Channel::Number(scalar) && length == 4 {
                machine.load_words::<4>(access, at, (view, index), lanes, memory, |word| word)?;
            } else if (channel, scalar) == (Channel::Unorm8, Scalar::F32) {
                machine.load_words::<1>(access, at, (view, index), lanes, memory, |byte| {
                    (f32::from(byte as u8) / 255.0).to_bits()
                })?;
            } else {
                let target = machine.target(view, index, access.kind, memory);
                for lane in lanes.lanes() {
                    let offset = (machine.registers.values.get(at.inputs[1], lane) + access.offset) as usize;
                    let mut bits = memory[index].bytes.get(offset..offset + length).map_or(0, little_endian);
                    if access.space == Space::Writable {
                        machine.touch(&target, lane, (offset, length), |bytes| {
                            bits = little_endian(bytes);
                            false
                        })?;
                    }
                    machine.registers.write(&at.outputs, lane, channel.decode(bits, scalar).into());
                }
            }
            Ok(())
        })
    }

    pub(super) fn store_texel(&mut self, scalar: Scalar, at: &Instruction, memory: &[Buffer]) -> Step {
        self.for_each_view(at.inputs[0], self.real(), |machine, view, lanes| {
            let (index, &Texture { format, .. }) = machine.texture(view)?;
            // What the format has no room for is not stored.
            let (target, size) = (machine.target(view, index, Kind::Write, memory), words(scalar));
            let value = &at.inputs[2..at.inputs.len().min(2 + usize::from(format.channels) * size)];
            machine.require(value, Use::Store)?;
            let is_plain = format.channel == Channel::Number(scalar) && scalar.bytes() >= 4;
            // A page's end cannot fall within a piece of this length.
            let (total, length) = (format.bytes(), COARSEST.min(1 << format.bytes().trailing_zeros()));
            for (chunk, bits) in lanes.words() {
                let (offsets, mut texels) =
                    (*machine.registers.values.chunk(at.inputs[1], chunk), [[0; size_of::<Texel>()]; CHUNK]);
                for (position, &word) in value.iter().enumerate() {
                    let pairs = texels.iter_mut().zip(machine.registers.values.chunk(word, chunk));
                    pairs.for_each(|(texel, word)| texel.as_chunks_mut().0[position] = word.to_le_bytes());
                }
                for index in ones(bits) {
                    let bytes = &mut texels[index];
                    if !is_plain {
                        format.encode(
                            from_fn(|component| little_endian(&bytes[4 * size * component..][..4 * size])),
                            scalar,
                            bytes,
                        );
                    }
                    for start in (0..total).step_by(length) {
                        let place = (offsets[index] as usize + start, length);
                        machine.touch(&target, chunk * CHUNK + index, place, |old| {
                            replace(old, &bytes[start..][..length])
                        })?;
                    }
                }
            }
            Ok(())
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
                let (values, size) = (&mut machine.registers.values, words(sampling.scalar));
                for (chunk, bits) in lanes.words() {
                    let inputs: [_; 16] = from_fn(|input| values.chunk(at.inputs[2 + input], chunk));
                    let mut texels = [Texel::default(); CHUNK];
                    ones(bits).for_each(|index| {
                        texels[index] = sample(sampled, sampling, from_fn(|input| inputs[input][index]))
                    });
                    for (word, &output) in at.outputs.iter().enumerate() {
                        let (lanes, component) =
                            (&mut values.overwrite(output)[chunk * CHUNK..][..CHUNK], word / size % 4);
                        ones(bits)
                            .for_each(|index| lanes[index] = (texels[index][component] >> (32 * (word % size))) as u32);
                    }
                }
                Ok(())
            })
        })
    }
}

#[inline]
fn sample(sampled: Sampled, Sampling { kind, scalar, compares, clamps }: Sampling, operands: [u32; 16]) -> Texel {
    let [x, y, z, w, _, _, _, reference, level, gradients @ .., clamp] =
        from_fn::<_, 16, _>(|index| f32::from_bits(operands[index]));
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
