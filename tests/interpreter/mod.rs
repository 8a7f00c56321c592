//! Runs one thread group of a compute shader, as one wave, with no code of the compiler's.
//!
//! A driver takes a hundred times as long to compile a seeded program as this takes to run it. This is also stricter:
//! it tracks undefined values, and fails if one decides a branch or reaches a buffer, or if an index is out of range.
//! It knows only the instructions that seeded programs come to, and fails on any other.

mod arithmetic;
pub mod dxil;
pub mod spirv;
pub mod wave;

use std::collections::HashMap;

use crate::Checked;

/// The bits of a scalar, unless it is undefined.
type Lane = Option<u64>;
type Words = Vec<Option<u32>>;
/// A buffer's binding and its bytes, which are replaced by what the shader leaves there.
pub type Bound = (u32, Vec<u8>);

const MOST_STEPS: u32 = 10_000_000;

/// What a debugger shows as a statement begins.
#[derive(Default)]
pub struct Stop {
    pub line: usize,
    /// The functions, from the innermost.
    pub stack: Vec<String>,
    /// The scalars of each variable that is in scope.
    pub variables: HashMap<String, Vec<Option<f64>>>,
}

#[derive(Clone, Copy)]
enum Encoding {
    Float,
    /// Of so many bits.
    Signed(u32),
    Unsigned,
}

impl Encoding {
    fn decode(self, lane: Lane) -> Option<f64> {
        lane.map(|bits| match self {
            Encoding::Float => f32::from_bits(bits as u32).into(),
            Encoding::Signed(width) => ((bits << (64 - width)).cast_signed() >> (64 - width)) as f64,
            Encoding::Unsigned => bits as f64,
        })
    }
}

fn copy_in(buffers: &[Bound]) -> Vec<Words> {
    let words = |(_, bytes): &Bound| bytes.as_chunks().0.iter().map(|&word| Some(u32::from_le_bytes(word))).collect();
    buffers.iter().map(words).collect()
}

fn copy_out(contents: Vec<Words>, buffers: &mut [Bound]) -> Checked {
    for ((binding, bytes), words) in buffers.iter_mut().zip(contents) {
        let words: Option<Vec<u32>> = words.into_iter().collect();
        let words = words.ok_or_else(|| format!("binding {binding} is left with an undefined value"))?;
        *bytes = words.into_iter().flat_map(u32::to_le_bytes).collect();
    }
    Ok(())
}
