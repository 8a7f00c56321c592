//! Operations on textures, with their operands in the fixed places that the machine expects.

use hilsa_ir::{Axis, Coherence, Effect, Granularity, Lod, Op, ResourceShape, Scalar, TextureOperands, Type, Value};

use super::{Activation, Translator};
use crate::Fault;
use crate::program::{Access, Action, Kind, Measure, Sampling, SamplingKind, Space, Table, TableSource, Words, words};
use crate::registers::Register;

impl Translator<'_> {
    pub(super) fn heap_handle(
        &mut self,
        activation: &Activation,
        ty: Type,
        index: Value,
        coherence: Coherence,
    ) -> Result<Register, Fault> {
        let shape = self.context.types.resource(ty).map(|resource| resource.kind.shape);
        let (name, source) = match shape.is_some_and(ResourceShape::is_sampler) {
            true => ("SamplerDescriptorHeap", TableSource::SamplerHeap),
            false => ("ResourceDescriptorHeap", TableSource::ResourceHeap),
        };
        let is_coherent = coherence == Coherence::Device;
        let table = self.table(Table { is_array: true, is_coherent, ..self.table_of(name.to_owned(), source, ty) })?;
        let index = self.converted(activation, index, Scalar::U32)?[0];
        self.check_uniform(table, index);
        Ok(self.handle(table, 0, index))
    }

    /// So many words of a value, which may be absent or shorter.
    fn padded(&mut self, activation: &Activation, value: Value, scalar: Scalar, count: usize) -> Result<Words, Fault> {
        let mut words = self.converted(activation, value, scalar)?;
        words.resize(count, Register::ZERO);
        Ok(words)
    }

    /// The handle of a texture, and the offset of the texel that the operands name.
    pub(super) fn texel(&mut self, activation: &Activation, operands: TextureOperands) -> Result<[Register; 2], Fault> {
        let TextureOperands { texture, coordinate, offset, level, .. } = operands;
        match activation.body.resource(self.context, texture).kind.shape {
            shape if shape.is_multisampled() => return Err(self.unsupported("a multisampled texture")),
            ResourceShape::SubpassInput => return Err(self.unsupported("a subpass input")),
            _ => {}
        }
        let (handle, mut place) =
            (self.words(activation, texture)?[0], self.padded(activation, coordinate, Scalar::U32, 3)?);
        for (coordinate, offset) in place.iter_mut().zip(self.converted(activation, offset, Scalar::I32)?) {
            *coordinate = self.binary(Op::Add, Scalar::U32, *coordinate, offset);
        }
        let mip = self.padded(activation, level, Scalar::U32, 1)?[0];
        Ok([handle, self.emit_one(Action::Locate, &[handle, place[0], place[1], place[2], mip])])
    }

    pub(super) fn fetch(&mut self, activation: &Activation, ty: Type, operands: &[Value]) -> Result<Words, Fault> {
        let texel = self.texel(activation, TextureOperands::from_slice(operands))?;
        let (space, scalar) =
            (Space::of(activation.body.resource(self.context, operands[0])), ty.scalar().full_precision());
        let fetch = |offset| {
            self.emit(
                Action::Fetch(Access { space, offset, bytes: 0, kind: Kind::Read }, scalar),
                words(scalar),
                &texel,
            )
        };
        Ok((0..ty.lanes().into()).flat_map(fetch).collect())
    }

    pub(super) fn store_texel(&mut self, activation: &Activation, operands: &[Value]) -> Result<Words, Fault> {
        let texel = self.texel(
            activation,
            TextureOperands { texture: operands[0], coordinate: operands[1], ..Default::default() },
        )?;
        let inputs = [&texel[..], &self.words(activation, operands[2])?].concat();
        Ok(self.emit(Action::StoreTexel(self.ty(activation, operands[2]).scalar().full_precision()), 0, &inputs))
    }

    pub(super) fn measure(
        &mut self,
        activation: &Activation,
        op: Op,
        ty: Type,
        operands: &[Value],
    ) -> Result<Words, Fault> {
        let resource = activation.body.resource(self.context, operands[0]);
        let measure = match resource.kind.shape {
            _ if op == Op::MipLevels => Measure::Mips,

            shape if shape.is_typed() => Measure::Extents,
            _ => Measure::Elements(self.stride(resource)),
        };
        let level = self.padded(activation, operands.get(1).copied().unwrap_or_default(), Scalar::U32, 1)?[0];
        let handle = self.words(activation, operands[0])?[0];
        Ok(self.emit(Action::Measure(measure), ty.lanes().into(), &[handle, level]))
    }

    pub(super) fn sample(
        &mut self,
        activation: &Activation,
        op: Op,
        ty: Type,
        operands: &[Value],
    ) -> Result<Words, Fault> {
        let TextureOperands { texture, sampler, coordinate, offset, compare, level, gradient_y, clamp } =
            TextureOperands::from_slice(operands);
        let kind = match op {
            Op::Sample(lod) => SamplingKind::Filter(lod),
            Op::Gather(channel) => SamplingKind::Gather(channel),
            Op::QueryLod(is_clamped) => SamplingKind::Lod { is_clamped },
            _ => SamplingKind::GatherRaw,
        };
        // A combined texture is its own sampler.
        let mut inputs = self.all_words(activation, &[texture, sampler.present().unwrap_or(texture)])?;
        let place = self.padded(activation, coordinate, Scalar::F32, 4)?;
        inputs.extend_from_slice(&place);
        inputs.extend(self.padded(activation, offset, Scalar::I32, 3)?);
        inputs.extend(self.padded(activation, compare, Scalar::F32, 1)?);
        let has_gradients = op == Op::Sample(Lod::Gradient);
        inputs.extend(self.padded(activation, if has_gradients { Value::ABSENT } else { level }, Scalar::F32, 1)?);
        let dimensions = activation.body.resource(self.context, texture).kind.shape.dimensions();
        for (axis, given) in [(Axis::X, level), (Axis::Y, gradient_y)] {
            let mut gradient = match op.effect() {
                Effect::Derivative => {
                    self.derivative(&place[..dimensions.into()], Scalar::F32, axis, Granularity::Coarse)
                }
                _ => self.converted(activation, if has_gradients { given } else { Value::ABSENT }, Scalar::F32)?,
            };
            gradient.resize(3, Register::ZERO);
            inputs.extend(gradient);
        }
        inputs.extend(self.padded(activation, clamp, Scalar::F32, 1)?);
        let (compares, clamps) = (compare.present().is_some(), clamp.present().is_some());
        let (sampling, outputs) =
            (Sampling { kind, scalar: ty.scalar().full_precision(), compares, clamps }, self.size(ty));
        Ok(self.emit(Action::Sample(sampling), outputs as usize, &inputs))
    }
}
