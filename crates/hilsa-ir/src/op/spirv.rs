//! Operations that only Vulkan has.

use super::{Effect, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SpirvOp {
    /// `(scope)`: `vk::ReadClock`, a `uint64_t`.
    ReadClock,
    /// `(address)`: a pointer to the memory at a `uint64_t` address, which has the given alignment.
    BufferAddress { alignment: u16 },
}

impl SpirvOp {
    pub(super) fn row(self) -> (Effect, Shape) {
        match self {
            SpirvOp::ReadClock => (Effect::Write, Shape::Fixed(1)),
            SpirvOp::BufferAddress { .. } => (Effect::Pure, Shape::Fixed(1)),
        }
    }
}
