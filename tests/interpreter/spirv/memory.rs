//! Buffers, laid out as their decorations say, and variables, which have two words for each scalar.

use spirv::Decoration;

use super::Id;
use super::types::{Type, Types};
use crate::Checked;
use crate::interpreter::{Bound, Lane, Words, copy_in};

const WORD: usize = 4;
const SCALAR_ROOM: usize = 2 * WORD;
const TEXEL: usize = 16;

#[derive(Clone, Copy, Default)]
pub struct Pointer {
    /// `None` for a binding that was not given.
    area: Option<usize>,
    is_buffer: bool,
    /// In bytes.
    offset: usize,
    pointee: Id,
    /// Within a member that is a matrix, or an array of them.
    matrix: Option<MatrixLayout>,
}

#[derive(Clone, Copy)]
struct MatrixLayout {
    stride: usize,
    is_row_major: bool,
}

impl Pointer {
    pub fn texel(self, pointee: Id, index: u64) -> Pointer {
        Pointer { pointee, offset: TEXEL * index as usize, ..self }
    }

    pub fn part(mut self, types: &Types, index: u64) -> Checked<Pointer> {
        let (whole, index) = (self.pointee, index as usize);
        if types.count(whole).is_some_and(|count| index >= count) {
            return Err(format!("the index {index} is outside the type %{whole}").into());
        }
        let find = |member, kind| types.decoration(whole, member, kind).map(|value| value as usize);
        let need = |member, kind| find(member, kind).ok_or_else(|| format!("%{whole} lacks its {kind:?}"));
        self.offset += match (&types[whole], self.matrix) {
            _ if !self.is_buffer => SCALAR_ROOM * types.start(whole, &[index as u32]),
            (Type::Struct(_), _) => {
                let is_row_major = find(Some(index), Decoration::RowMajor).is_some();
                self.matrix =
                    find(Some(index), Decoration::MatrixStride).map(|stride| MatrixLayout { stride, is_row_major });
                need(Some(index), Decoration::Offset)?
            }
            (Type::Array(..), _) => index * need(None, Decoration::ArrayStride)?,
            (Type::Matrix(..), Some(MatrixLayout { stride, is_row_major: false }))
            | (Type::Vector(..), Some(MatrixLayout { stride, is_row_major: true })) => index * stride,
            _ => index * types.bits(whole) as usize / 8,
        };
        Ok(Pointer { pointee: types.part(whole, index), ..self })
    }
}

pub struct Memory {
    /// The words of each buffer and then of each variable. `None` is undefined.
    pub areas: Vec<Words>,
    bindings: Vec<u32>,
}

impl Memory {
    pub fn new(buffers: &[Bound]) -> Memory {
        Memory { areas: copy_in(buffers), bindings: buffers.iter().map(|buffer| buffer.0).collect() }
    }

    pub fn bound(&self, binding: u32, pointee: Id) -> Pointer {
        let area = self.bindings.iter().position(|&given| given == binding);
        Pointer { area, is_buffer: true, pointee, ..Pointer::default() }
    }

    pub fn allocate(&mut self, types: &Types, pointee: Id) -> Pointer {
        self.areas.push(vec![None; types.size(pointee) * SCALAR_ROOM / WORD]);
        Pointer { area: Some(self.areas.len() - 1), pointee, ..Pointer::default() }
    }

    pub fn load(&mut self, types: &Types, pointer: Pointer) -> Checked<Vec<Lane>> {
        let mut lanes = Vec::with_capacity(types.size(pointer.pointee));
        self.visit(types, pointer, &mut |words| {
            lanes.push(words.iter().try_rfold(0, |bits, &word| Some(bits << 32 | u64::from(word?))));
        })?;
        Ok(lanes)
    }

    pub fn store(&mut self, types: &Types, pointer: Pointer, mut lanes: &[Lane]) -> Checked {
        self.visit(types, pointer, &mut |words| {
            let lane = lanes.split_off_first().expect("the module is valid");
            for (word, shift) in words.iter_mut().zip([0, 32]) {
                *word = lane.map(|bits| (bits >> shift) as u32);
            }
        })
    }

    /// Calls `scalar` with the words of each scalar behind a pointer.
    fn visit(&mut self, types: &Types, pointer: Pointer, scalar: &mut dyn FnMut(&mut [Option<u32>])) -> Checked {
        if let Some(count) = types.count(pointer.pointee) {
            return (0..count as u64).try_for_each(|index| self.visit(types, pointer.part(types, index)?, scalar));
        }
        let area = &mut self.areas[pointer.area.ok_or("a binding is used that the test does not give")?];
        let (first, count) = (pointer.offset / WORD, types.bits(pointer.pointee).div_ceil(32) as usize);
        scalar(area.get_mut(first..first + count).ok_or("an access lies outside its buffer")?);
        Ok(())
    }
}
