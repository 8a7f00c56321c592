//! Internal to hilsa: the structured SSA form that lies between the front end and both back ends.
//!
//! A [`Module`] holds functions and the [`Context`] that they share. A function's [`Body`] is one flat list of
//! instructions, in which regions open and close as brackets do. Bodies are made only by the [`Builder`], which
//! folds and numbers values as it goes, so a pass is a loop that copies one body into another through a [`Copier`].

mod barrier;
mod body;
mod builder;
mod compact;
mod constant;
mod copier;
pub mod expand;
mod fold;
mod global;
pub mod interface;
pub mod layout;
mod memory;
mod module;
mod op;
mod print;
mod range;
mod resource;
mod scalar;
mod types;
mod verify;

pub use barrier::{BarrierFlags, BarrierMemory, BarrierSemantics};
pub use body::{Body, Inst, InstId, Region, RegionId, RegionKind, Value, Values};
pub use builder::{Builder, Checkpoint, FloatMode};
pub use constant::{Constant, ConstantId};
pub use copier::Copier;
pub use global::{Binding, Decoration, Global, GlobalId, GlobalKind, PayloadKind};
pub use memory::{Path, Root};
pub use module::{Context, Function, FunctionId, Linkage, Module, Restriction};
pub use op::*;
pub use range::Range;
pub use resource::{Normalization, ResourceAccess, ResourceKind, ResourceShape, ResourceType};
pub use scalar::Scalar;
pub use types::{Field, InlineOperand, InlineType, InlineTypeId, Spelling, Struct, StructId, Type, TypeKind, Types};
pub use verify::{verify, verify_function};
