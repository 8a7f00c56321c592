//! Internal to hilsa: the DXIL back end.

pub mod component;
pub mod llvm;
pub mod resources;
pub mod signature;
pub mod usage;

use cranelift_entity::SecondaryMap;
use hilsa_ir::GlobalId;

/// What an application sees of a shader, settled before its code is translated.
pub struct Interface<'m> {
    pub usage: usage::Usage,
    pub resources: resources::Resources,
    pub signatures: signature::Signatures<'m>,
    /// What stands for each used resource: in a library its global, and elsewhere an undefined pointer.
    pub symbols: SecondaryMap<GlobalId, Option<llvm::Value>>,
}
