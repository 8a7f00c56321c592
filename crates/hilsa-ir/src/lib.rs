//! Internal to hilsa: the structured SSA form that lies between the front end and both back ends.
//!
//! A [`Module`] holds functions and the [`Context`] that they share. A function's [`Body`] is one flat list of
//! instructions, in which regions open and close as brackets do. Bodies are made only by the [`Builder`], which
//! folds and numbers values as it goes, so a pass is a loop that copies one body into another through a [`Copier`].

mod barrier;
mod body;
mod builder;
mod compact;
mod context;
mod copier;
pub mod debug;
mod fingerprint;
mod global;
mod ids;
pub mod interface;
mod memory;
mod module;
mod numbering;
mod op;
mod range;
mod text;
mod types;
mod verify;

pub use barrier::{BarrierFlags, BarrierMemory, BarrierSemantics};
pub use body::{Body, Folding, Inst, Region, RegionKind};
pub use builder::{Builder, Checkpoint, expand};
pub use context::{Constant, Context};
pub use copier::Copier;
pub use global::{Binding, Coherence, Global, GlobalKind, PayloadKind};
pub use ids::*;
pub use interface::Decoration;
pub use memory::{Path, Root};
pub use module::{Function, Linkage, Module, Restriction};
pub use op::*;
pub use range::Range;
pub use text::ParseError;
pub use types::*;
pub use verify::{verify, verify_function};
