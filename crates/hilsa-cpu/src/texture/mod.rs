//! Textures, typed buffers and samplers, as functions of one lane.
//!
//! The rules are those of chapters 3.2 and 7.18 of
//! [Direct3D 11.3's specification](https://microsoft.github.io/DirectX-Specs/d3d/archive/D3D11_3_FunctionalSpec.htm).

mod cube;
mod filter;
mod format;
mod sampler;

use hilsa_ir::{ResourceShape, Scalar};

pub use self::filter::{Gradients, Level, Request, Sampled};
pub use self::format::{Channel, Format, Texel, little_endian};
pub use self::sampler::{Address, Comparison, Filter, Reduction, Sampler};

/// How the bytes of a texture or a typed buffer are arranged: rows of texels, then mips, then layers.
#[derive(Clone, Copy, Debug)]
pub struct Texture {
    pub shape: ResourceShape,
    pub format: Format,
    /// The width, height and depth of the first mip. A null descriptor has zeros.
    pub extent: [u32; 3],
    /// Each face of a cube is a layer.
    pub layers: u32,
    pub mips: u32,
}

impl Texture {
    /// What an unbound descriptor holds: it reads as zeros, and ignores writes.
    pub fn null(shape: ResourceShape) -> Texture {
        let format = Format { channel: Channel::Number(Scalar::U32), channels: 4 };
        Texture { shape, format, extent: [0; 3], layers: 0, mips: 0 }
    }

    /// How many bytes it takes. The count saturates.
    pub fn bytes(&self) -> u64 {
        self.texels_before(self.mips).saturating_mul(u64::from(self.layers) * self.format.bytes() as u64)
    }

    /// The extents of a mip, and then the layers or cubes of an array. A mip that is not there has zeros.
    pub fn size(&self, mip: u32) -> [u32; 3] {
        if mip >= self.mips {
            return [0; 3];
        }
        let mut size = self.extent_of(mip);
        if self.shape.is_arrayed() {
            size[usize::from(self.shape.extents()) - 1] = self.layers / if self.shape.is_cube() { 6 } else { 1 };
        }
        size
    }

    /// Where the texels of a mip lie. The layer follows the coordinates that the shape has, and any others are zero.
    pub fn lattice(&self, mip: u32) -> Lattice {
        if mip >= self.mips {
            return Lattice::default();
        }
        let image = self.image(0, mip);
        let (first, mut limits) = (image.offset([0; 3]), image.extent);
        let mut strides = [[1, 0, 0], [0, 1, 0], [0, 0, 1]].map(|step| (image.offset(step) - first) as u32);
        if let Some(axis) =
            Some(usize::from(self.shape.dimensions())).filter(|&axis| self.shape.is_arrayed() && axis < 3)
        {
            (limits[axis], strides[axis]) = (self.layers, (self.image(1, mip).offset([0; 3]) - first) as u32);
        }
        Lattice { first: first as u32, limits, strides }
    }

    /// The subscript of the texel of the first mip in which a byte lies.
    pub(crate) fn coordinates(&self, offset: u32) -> String {
        let strides = &self.lattice(0).strides[..self.shape.extents().into()];
        let along = |axis: usize| strides[axis + 1..].iter().rfold(offset, |rest, outer| rest % outer) / strides[axis];
        (0..strides.len()).map(|axis| along(axis).to_string()).collect::<Vec<_>>().join(", ")
    }

    #[inline]
    fn extent_of(&self, mip: u32) -> [u32; 3] {
        if mip == 0 { self.extent } else { self.extent.map(|side| side.unbounded_shr(mip).max(1)) }
    }

    /// Within one layer.
    #[inline]
    fn texels_before(&self, mip: u32) -> u64 {
        let texels = |mip| self.extent_of(mip).map(u64::from).into_iter().fold(1, u64::saturating_mul);
        (0..mip).map(texels).fold(0, u64::saturating_add)
    }

    #[inline]
    fn image(&self, layer: u32, mip: u32) -> Image {
        let earlier_layers = if layer == 0 { 0 } else { u64::from(layer) * self.texels_before(self.mips) };
        let first = (earlier_layers + self.texels_before(mip)) as usize;
        Image { first, extent: self.extent_of(mip), texel_bytes: self.format.bytes() }
    }
}

/// One mip of one layer.
#[derive(Clone, Copy)]
struct Image {
    /// The index of its first texel in the texture.
    first: usize,
    extent: [u32; 3],
    texel_bytes: usize,
}

impl Image {
    #[inline]
    fn offset(self, place: [u32; 3]) -> usize {
        let ([x, y, z], [width, height, _]) = (place.map(|it| it as usize), self.extent.map(|it| it as usize));
        (self.first + (z * height + y) * width + x) * self.texel_bytes
    }
}

/// The offsets of the texels of one mip, in every layer.
#[derive(Clone, Copy, Default)]
pub struct Lattice {
    first: u32,
    limits: [u32; 3],
    strides: [u32; 3],
}

impl Lattice {
    /// Outside the texture, an offset that is past the end of any buffer.
    #[inline(always)]
    pub fn offset(self, [x, y, z]: [u32; 3]) -> u32 {
        let Lattice { first, limits, strides } = self;
        let along = |coordinate: u32, axis: usize| coordinate.wrapping_mul(strides[axis]);
        let offset = first.wrapping_add(along(x, 0)).wrapping_add(along(y, 1)).wrapping_add(along(z, 2));
        if (x < limits[0]) & (y < limits[1]) & (z < limits[2]) { offset } else { crate::MOST_BYTES }
    }
}
