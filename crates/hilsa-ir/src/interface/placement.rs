//! Where a back end has put things, for reflection.

use crate::GlobalId;

/// Lists only what the output holds.
#[derive(Clone, Debug, Default)]
pub struct Placements {
    pub resources: Vec<ResourcePlacement>,
    pub variables: Vec<VariablePlacement>,
    /// Push constants, shader records and specialisation constants.
    pub constants: Vec<GlobalId>,
}

#[derive(Clone, Copy, Debug)]
pub struct ResourcePlacement {
    pub global: GlobalId,
    /// The element of an array that has been flattened into a binding for each.
    pub element: Option<u32>,
    /// The register space and the first register, or the descriptor set and the binding. `None` where a library
    /// leaves them to the linker.
    pub binding: Option<(u32, u32)>,
    pub has_counter: bool,
    /// Vulkan's binding for the counter, in the same set.
    pub counter_binding: Option<u32>,
}

/// A stage's input or output.
#[derive(Clone, Copy, Debug)]
pub struct VariablePlacement {
    pub global: GlobalId,
    /// The first register or location, with the first component in it. `None` for a built-in that takes neither.
    pub location: Option<(u32, u32)>,
}
