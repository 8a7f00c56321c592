//! Operations that only DXIL's legaliser makes, so that the shared passes can number and remove them.

use super::{Effect, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DxilOp {
    /// `(handle, row)`: sixteen bytes of a cbuffer, as a vector.
    ConstantRow,
}

impl DxilOp {
    pub(super) fn row(self) -> (Effect, Shape) {
        match self {
            DxilOp::ConstantRow => (Effect::Pure, Shape::Fixed(2)),
        }
    }
}
