//! The Rust types of the numbers in buffers.

use hilsa_cpu::texture::Channel;
use hilsa_ir::Scalar;

/// The integers and floats that a buffer can be made of, or read as.
pub trait Number: sealed::Bytes {}

mod sealed {
    pub trait Bytes: Sized {
        const CHANNEL: super::Channel;
        fn to_bytes(numbers: &[Self]) -> Vec<u8>;
        fn from_bytes(bytes: &[u8]) -> Vec<Self>;
    }
}

macro_rules! numbers {
    ($($ty:ty: $channel:expr),*) => {$(
        impl Number for $ty {}

        impl sealed::Bytes for $ty {
            const CHANNEL: Channel = { use {Channel::*, Scalar::*}; $channel };

            fn to_bytes(numbers: &[$ty]) -> Vec<u8> {
                numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
            }

            fn from_bytes(bytes: &[u8]) -> Vec<$ty> {
                bytes.as_chunks().0.iter().map(|&chunk| <$ty>::from_le_bytes(chunk)).collect()
            }
        }
    )*};
}

numbers! {
    u16: Number(U16), u32: Number(U32), u64: Number(U64), i16: Number(I16), i32: Number(I32), i64: Number(I64),
    f32: Number(F32), f64: Number(F64)
}
