//! Operations that only Vulkan has.

use super::{Effect, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SpirvOp {
    /// `(scope)`: `vk::ReadClock`, a `uint64_t`.
    ReadClock,
    /// `(address)`: a pointer to the memory at an address or a `uint64_t`, which has the given alignment.
    BufferAddress { alignment: u16 },
    /// `(x)`: the same bits, in another number of lanes, or to or from an [address](crate::Types::is_address).
    Reinterpret,
    /// `(operands…, words of its set's name…)`: a `vk::ext_instruction`. The core set has no name. `literals` has a bit
    /// for each operand that is a `vk::ext_literal`, and a `vk::ext_reference` is a pointer.
    Inline { opcode: u16, literals: u16, set_words: u8 },

    // Only the legaliser makes the rest.
    /// `(handle, index)`: a pointer to an integer of a raw buffer, seen as an array of integers of that size.
    Word,
    /// `(target, source)`: copies what one pointer names to another.
    Copy,
    /// `(float2)`: a `uint` of two halves.
    PackHalves,
    /// `(uint)`: a `float2`.
    UnpackHalves,
}

impl SpirvOp {
    pub(super) fn row(self) -> (Effect, Shape) {
        use SpirvOp::*;
        match self {
            ReadClock => (Effect::Write, Shape::Fixed(1)),
            Inline { .. } => (Effect::Write, Shape::Variadic),
            Copy => (Effect::Write, Shape::Fixed(2)),
            Word => (Effect::Pure, Shape::Fixed(2)),
            BufferAddress { .. } | Reinterpret | PackHalves | UnpackHalves => (Effect::Pure, Shape::Fixed(1)),
        }
    }
}
