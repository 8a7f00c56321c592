//! Formats: how a texel lies in memory, and its conversion to and from the shader's type.

use hilsa_ir::Scalar;

/// Four components, each with the bits that [`Scalar::encode`] gives.
pub type Texel = [u64; 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub channel: Channel,
    /// From one to four.
    pub channels: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// An integer or a float of 16, 32 or 64 bits.
    Number(Scalar),
    Uint8,
    Unorm8,
    Unorm16,
}

impl Format {
    #[inline]
    pub fn bytes(self) -> usize {
        self.channel.bytes() * usize::from(self.channels)
    }

    /// Reads the texel at the start of `bytes`.
    #[inline]
    pub fn decode(self, bytes: &[u8], scalar: Scalar) -> Texel {
        let mut texel = self.blank(scalar);
        for (component, channel) in texel.iter_mut().zip(bytes[..self.bytes()].chunks_exact(self.channel.bytes())) {
            *component = self.channel.decode(little_endian(channel), scalar);
        }
        texel
    }

    /// Writes a texel at the start of `bytes`.
    #[inline]
    pub fn encode(self, texel: Texel, scalar: Scalar, bytes: &mut [u8]) {
        for (component, channel) in texel.into_iter().zip(bytes[..self.bytes()].chunks_exact_mut(self.channel.bytes()))
        {
            channel.copy_from_slice(&self.channel.encode(component, scalar).to_le_bytes()[..channel.len()]);
        }
    }

    /// What is read outside a texture: zeros, but for an alpha that the format lacks.
    #[inline]
    pub fn blank(self, scalar: Scalar) -> Texel {
        [0, 0, 0, if self.channels < 4 { scalar.encode(1.0) } else { 0 }]
    }

    /// As [`decode`](Self::decode) to `float`, for filtering.
    #[inline]
    pub(super) fn floats(self, bytes: &[u8]) -> [f32; 4] {
        let (mut texel, bytes) = ([0.0, 0.0, 0.0, 1.0], &bytes[..self.bytes()]);
        match self.channel {
            Channel::Number(Scalar::F32) => {
                texel.iter_mut().zip(bytes.as_chunks().0).for_each(|(it, &word)| *it = f32::from_le_bytes(word));
            }
            Channel::Unorm8 => texel.iter_mut().zip(bytes).for_each(|(it, &byte)| *it = f32::from(byte) / 255.0),
            _ => texel = self.decode(bytes, Scalar::F32).map(|bits| f32::from_bits(bits as u32)),
        }
        texel
    }
}

/// The number in up to eight bytes.
#[inline]
pub fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
}

impl Channel {
    #[inline]
    pub fn bytes(self) -> usize {
        match self {
            Channel::Number(scalar) => scalar.bytes() as usize,
            Channel::Uint8 | Channel::Unorm8 => 1,
            Channel::Unorm16 => 2,
        }
    }

    /// The type that holds its values.
    pub fn scalar(self) -> Scalar {
        match self {
            Channel::Number(scalar) => scalar,
            Channel::Uint8 => Scalar::U32,
            Channel::Unorm8 | Channel::Unorm16 => Scalar::F32,
        }
    }

    pub fn is_normalized(self) -> bool {
        matches!(self, Channel::Unorm8 | Channel::Unorm16)
    }

    fn mask(self) -> u64 {
        u64::MAX >> (64 - 8 * self.bytes())
    }

    /// A float is converted to a float, and an integer to an integer. Between the two kinds, the bits are kept.
    #[inline]
    pub fn decode(self, bits: u64, scalar: Scalar) -> u64 {
        match self {
            Channel::Number(stored) if stored == scalar => bits,
            _ if scalar == Scalar::Bool => u64::from(bits != 0),
            Channel::Number(stored) if stored.is_float() && scalar.is_float() => scalar.encode(stored.decode(bits)),
            Channel::Number(stored) => stored.extend(bits) as u64 & scalar.mask(),
            Channel::Unorm8 | Channel::Unorm16 if scalar.is_float() => scalar.encode(bits as f64 / self.mask() as f64),
            Channel::Uint8 | Channel::Unorm8 | Channel::Unorm16 => bits,
        }
    }

    /// The reverse of [`decode`](Self::decode). What a narrower channel cannot hold is clamped.
    #[inline]
    pub fn encode(self, bits: u64, scalar: Scalar) -> u64 {
        let most = i128::from(self.mask());
        match self {
            Channel::Number(stored) if stored == scalar => bits,
            Channel::Number(stored) if stored.is_float() && scalar.is_float() => stored.encode(scalar.decode(bits)),
            Channel::Unorm8 | Channel::Unorm16 if scalar.is_float() => {
                (scalar.decode(bits).clamp(0.0, 1.0) * most as f64 + 0.5) as u64
            }
            _ if self.bytes() >= scalar.bytes() as usize => scalar.extend(bits) as u64 & self.mask(),
            Channel::Number(stored) if stored.is_signed() => {
                scalar.extend(bits).clamp(!(most / 2), most / 2) as u64 & self.mask()
            }
            _ => scalar.extend(bits).clamp(0, most) as u64,
        }
    }
}
