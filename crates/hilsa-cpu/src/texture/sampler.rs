//! Samplers: the settings of filtering and addressing.

use hilsa_base::root_signature::StaticSampler;

#[derive(Clone, Copy, Debug)]
pub struct Sampler {
    pub minify: Filter,
    pub magnify: Filter,
    pub mip: Filter,
    pub reduction: Reduction,
    pub address: [Address; 3],
    pub border: [f32; 4],
    pub comparison: Comparison,
    pub lod_bias: f32,
    pub min_lod: f32,
    pub max_lod: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    Nearest,
    Linear,
}

/// What is made of the texels that a filter gives any weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    Average,
    Minimum,
    Maximum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Address {
    Repeat,
    Mirror,
    Clamp,
    Border,
    MirrorOnce,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Never,
    Less,
    Equal,
    LessEqual,
    Greater,
    NotEqual,
    GreaterEqual,
    Always,
}

impl Default for Sampler {
    fn default() -> Sampler {
        Sampler {
            minify: Filter::Linear,
            magnify: Filter::Linear,
            mip: Filter::Nearest,
            reduction: Reduction::Average,
            address: [Address::Clamp; 3],
            border: [0.0; 4],
            comparison: Comparison::Never,
            lod_bias: 0.0,
            min_lod: 0.0,
            max_lod: f32::MAX,
        }
    }
}

/// An anisotropic filter is taken for the linear one that its bits also name.
impl From<&StaticSampler> for Sampler {
    fn from(given: &StaticSampler) -> Sampler {
        use {Address::*, Comparison::*, Reduction::*};
        // Each list is in the order of Direct3D's numbers, which the root signature's parser has checked.
        let filter = |bit: u32| if given.filter >> bit & 1 == 0 { Filter::Nearest } else { Filter::Linear };
        let comparisons = [Never, Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always];
        Sampler {
            minify: filter(4),
            magnify: filter(2),
            mip: filter(0),
            reduction: [Average, Average, Minimum, Maximum][given.filter as usize >> 7 & 3],
            address: given.address.map(|mode| [Repeat, Repeat, Mirror, Clamp, Border, MirrorOnce][mode as usize % 6]),
            border: match given.border_color {
                0 => [0.0; 4],
                1 | 3 => [0.0, 0.0, 0.0, 1.0],
                _ => [1.0; 4],
            },
            comparison: comparisons[given.comparison as usize % comparisons.len()],
            lod_bias: given.lod_bias,
            min_lod: given.min_lod,
            max_lod: given.max_lod,
        }
    }
}

impl Address {
    /// The texel that an index names along a side of `length` texels, or `None` for the border.
    #[inline]
    pub(super) fn apply(self, index: i64, length: u32) -> Option<u32> {
        let length = i64::from(length);
        let inside = match self {
            _ if (0..length).contains(&index) => index,
            Address::Repeat => index.rem_euclid(length),
            Address::Mirror => index.rem_euclid(2 * length).min((!index).rem_euclid(2 * length)),
            Address::Clamp => index.clamp(0, length - 1),
            Address::Border => return None,
            Address::MirrorOnce => index.max(!index).min(length - 1),
        };
        Some(inside as u32)
    }
}

impl Comparison {
    pub(super) fn holds(self, reference: f32, texel: f32) -> bool {
        match self {
            Comparison::Never => false,
            Comparison::Less => reference < texel,
            Comparison::Equal => reference == texel,
            Comparison::LessEqual => reference <= texel,
            Comparison::Greater => reference > texel,
            Comparison::NotEqual => reference != texel,
            Comparison::GreaterEqual => reference >= texel,
            Comparison::Always => true,
        }
    }
}
