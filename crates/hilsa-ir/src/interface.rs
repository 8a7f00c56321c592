//! Entry points, and the flat variables through which a stage talks to its neighbours.

use hilsa_base::{Span, Stage};

use crate::{FunctionId, GlobalId};

#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub name: String,
    pub stage: Stage,
    pub function: FunctionId,
    /// In declaration order, used or not.
    pub inputs: Vec<GlobalId>,
    pub outputs: Vec<GlobalId>,
    pub span: Span,
}

/// One leaf of an entry point's parameters or result.
#[derive(Clone, Debug)]
pub struct StageVariable {
    pub semantic: String,
    pub index: u32,
}
