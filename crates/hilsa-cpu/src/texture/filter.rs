//! Sampling and gathering: the level of detail, the texels around a place, and their weights.

use hilsa_ir::Scalar;

use super::format::little_endian;
use super::{Filter, Image, Reduction, Sampler, Texel, Texture, cube};

/// Hardware finds texels and their weights in fixed point, with so many steps to a texel.
const SUBTEXELS: i64 = 256;

/// A texture with its bytes, seen through a sampler.
#[derive(Clone, Copy)]
pub struct Sampled<'a> {
    pub texture: &'a Texture,
    pub bytes: &'a [u8],
    pub sampler: &'a Sampler,
}

/// The operands of a sample or a gather. Components that the shape lacks are ignored.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request {
    /// With the layer of an array after the others.
    pub coordinate: [f32; 4],
    pub offset: [i32; 3],
    /// The reference value of a comparison.
    pub compare: Option<f32>,
    /// The lowest level of detail.
    pub clamp: Option<f32>,
}

/// How the coordinate changes to the next pixel in x, and in y.
pub type Gradients = [[f32; 3]; 2];

#[derive(Clone, Copy, Debug)]
pub enum Level {
    Explicit(f32),
    Gradients { gradients: Gradients, bias: f32 },
}

/// The texels of one mip around a place.
struct Footprint {
    image: Image,
    layer: u32,
    mip: u32,
    /// The least indices, before addressing.
    corner: [i64; 3],
    /// How far the place is towards the next texel on each axis, from 0 to 1.
    fraction: [f32; 3],
}

impl Sampled<'_> {
    /// The result of a comparison is the first component.
    pub fn sample(self, request: &Request, level: Level, scalar: Scalar) -> Texel {
        if self.texture.mips == 0 {
            return [0; 4];
        }
        let lod = self.clamp(self.unclamped_lod(request, level), request);
        let filter = if lod > 0.0 { self.sampler.minify } else { self.sampler.magnify };
        let lod = self.within_mips(lod);
        let (nearest, finer) = ((lod + 0.5) as u32, lod as u32);
        if !scalar.is_float() {
            let footprint = self.footprint(request, nearest, Filter::Nearest);
            return self.texel(&footprint, [0; 3], scalar);
        }
        let mips = match self.sampler.mip {
            Filter::Nearest => [(nearest, 1.0), (0, 0.0)],
            Filter::Linear => [(finer, (finer + 1) as f32 - lod), (finer + 1, lod - finer as f32)],
        };
        let mut blend = Blend { reduction: self.sampler.reduction, sum: None };
        for (mip, weight) in mips.into_iter().filter(|&(_, weight)| weight > 0.0) {
            self.blend(&self.footprint(request, mip, filter), request, weight, &mut blend);
        }
        blend.sum.unwrap_or_default().map(|number| scalar.encode(number.into()))
    }

    /// One channel of the four texels that a linear filter would read from the first mip, or their comparisons.
    pub fn gather(self, request: &Request, channel: u8, scalar: Scalar) -> Texel {
        self.four(request, |footprint, step| match request.compare {
            Some(_) => scalar.encode(self.compared(self.floats(footprint, step), request)[usize::from(channel)].into()),
            None => self.texel(footprint, step, scalar)[usize::from(channel)],
        })
    }

    /// The bits of those four texels.
    pub fn gather_raw(self, request: &Request, scalar: Scalar) -> Texel {
        let bits = |offset: usize| little_endian(&self.bytes[offset..][..self.texture.format.bytes()]) & scalar.mask();
        self.four(request, |footprint, step| self.offset(footprint, step).map_or(0, bits))
    }

    /// `CalculateLevelOfDetail`, and its unclamped form.
    pub fn lod(self, request: &Request, gradients: Gradients, is_clamped: bool) -> f32 {
        let lod = self.unclamped_lod(request, Level::Gradients { gradients, bias: 0.0 });
        match self.texture.mips {
            0 => 0.0,
            _ if is_clamped => self.within_mips(self.clamp(lod, request)),
            _ => lod,
        }
    }

    fn four(self, request: &Request, read: impl Fn(&Footprint, [i64; 3]) -> u64) -> Texel {
        if self.texture.mips == 0 {
            return [0; 4];
        }
        let footprint = self.footprint(request, 0, Filter::Linear);
        [[0, 1, 0], [1, 1, 0], [1, 0, 0], [0, 0, 0]].map(|step| read(&footprint, step))
    }

    /// Of the image that is filtered, which for a cube is one face.
    fn dimensions(self) -> usize {
        usize::from(self.texture.shape.dimensions()) - usize::from(self.texture.shape.is_cube())
    }

    fn unclamped_lod(self, request: &Request, level: Level) -> f32 {
        let squared_length = |gradient| {
            let [x, y, z, _] = request.coordinate;
            let gradient = if self.texture.shape.is_cube() { cube::gradient([x, y, z], gradient) } else { gradient };
            let texels = (0..self.dimensions()).map(|axis| gradient[axis] * self.texture.extent[axis] as f32);
            texels.map(|count| count * count).sum::<f32>()
        };
        let lod = match level {
            Level::Explicit(lod) => lod,
            Level::Gradients { gradients: [x, y], bias } => {
                0.5 * libm::log2f(squared_length(x).max(squared_length(y))) + bias
            }
        };
        lod + self.sampler.lod_bias
    }

    fn clamp(self, lod: f32, request: &Request) -> f32 {
        let lod = lod.max(self.sampler.min_lod).min(self.sampler.max_lod.max(self.sampler.min_lod));
        request.clamp.map_or(lod, |least| lod.max(least))
    }

    fn within_mips(self, lod: f32) -> f32 {
        lod.max(0.0).min((self.texture.mips - 1) as f32)
    }

    #[inline]
    fn footprint(self, request: &Request, mip: u32, filter: Filter) -> Footprint {
        let (texture, [x, y, z, _]) = (self.texture, request.coordinate);
        let slice = |count: u32| match texture.shape.is_arrayed() {
            true => (libm::rintf(request.coordinate[usize::from(texture.shape.dimensions())]) as u32).min(count - 1),
            false => 0,
        };
        let (layer, place) = if texture.shape.is_cube() {
            let (face, [s, t]) = cube::project([x, y, z]);
            (6 * slice(texture.layers / 6) + face, [s, t, 0.0])
        } else {
            (slice(texture.layers), [x, y, z])
        };
        let image = texture.image(layer, mip);
        let mut footprint = Footprint { image, layer, mip, corner: [0; 3], fraction: [0.0; 3] };
        for (axis, along) in place.into_iter().enumerate().take(self.dimensions()) {
            let steps = f64::from(along) * (i64::from(image.extent[axis]) * SUBTEXELS) as f64;
            let mut fixed = (steps + 0.5f64.copysign(steps)) as i64;
            if filter == Filter::Linear {
                fixed = fixed.saturating_sub(SUBTEXELS / 2);
                footprint.fraction[axis] = fixed.rem_euclid(SUBTEXELS) as f32 / SUBTEXELS as f32;
            } else if texture.shape.is_cube() {
                fixed = fixed.min(i64::from(image.extent[axis]) * SUBTEXELS - 1);
            }
            footprint.corner[axis] = fixed.div_euclid(SUBTEXELS) + i64::from(request.offset[axis]);
        }
        footprint
    }

    #[inline]
    fn blend(self, footprint: &Footprint, request: &Request, weight: f32, blend: &mut Blend) {
        for corner in 0..1 << self.dimensions() {
            let step = [corner & 1, corner >> 1 & 1, corner >> 2];
            let share =
                |axis: usize| if step[axis] == 0 { 1.0 - footprint.fraction[axis] } else { footprint.fraction[axis] };
            let weight = weight * share(0) * share(1) * share(2);
            if weight > 0.0 {
                blend.add(self.compared(self.floats(footprint, step), request), weight);
            }
        }
    }

    /// Where the texel lies that is `step` from the footprint's corner. `None` for the border.
    #[inline]
    fn offset(self, footprint: &Footprint, step: [i64; 3]) -> Option<usize> {
        let (&Footprint { image, layer, mip, corner, .. }, address) = (footprint, self.sampler.address);
        let [x, y, z] = [0, 1, 2].map(|axis| corner[axis] + step[axis]);
        if self.texture.shape.is_cube() {
            let (face, place) = cube::texel(layer % 6, [x, y], image.extent[0]);
            return Some(self.texture.image(layer - layer % 6 + face, mip).offset(place));
        }
        let [width, height, depth] = image.extent;
        Some(image.offset([address[0].apply(x, width)?, address[1].apply(y, height)?, address[2].apply(z, depth)?]))
    }

    fn texel(self, footprint: &Footprint, step: [i64; 3], scalar: Scalar) -> Texel {
        match self.offset(footprint, step) {
            Some(offset) => self.texture.format.decode(&self.bytes[offset..], scalar),
            None => self.border().map(|number| scalar.encode(number.into())),
        }
    }

    #[inline]
    fn floats(self, footprint: &Footprint, step: [i64; 3]) -> [f32; 4] {
        self.offset(footprint, step).map_or_else(|| self.border(), |at| self.texture.format.floats(&self.bytes[at..]))
    }

    /// It has only the format's channels.
    fn border(self) -> [f32; 4] {
        let (mut color, channels) = ([0.0, 0.0, 0.0, 1.0], usize::from(self.texture.format.channels));
        color[..channels].copy_from_slice(&self.sampler.border[..channels]);
        color
    }

    #[inline]
    fn compared(self, texel: [f32; 4], request: &Request) -> [f32; 4] {
        let Some(reference) = request.compare else { return texel };
        let reference = if self.texture.format.channel.is_normalized() { reference.clamp(0.0, 1.0) } else { reference };
        texel.map(|channel| f32::from(self.sampler.comparison.holds(reference, channel)))
    }
}

struct Blend {
    reduction: Reduction,
    sum: Option<[f32; 4]>,
}

impl Blend {
    #[inline]
    fn add(&mut self, texel: [f32; 4], weight: f32) {
        let texel = if self.reduction == Reduction::Average { texel.map(|channel| channel * weight) } else { texel };
        let joined = |sum: [f32; 4]| {
            std::array::from_fn(|index| match self.reduction {
                Reduction::Average => sum[index] + texel[index],
                Reduction::Minimum => sum[index].min(texel[index]),
                Reduction::Maximum => sum[index].max(texel[index]),
            })
        };
        self.sum = Some(self.sum.map_or(texel, joined));
    }
}
