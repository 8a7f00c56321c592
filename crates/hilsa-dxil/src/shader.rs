//! A translated shader: all that its metadata and its container's parts are written from.

use cranelift_entity::SecondaryMap;
use hilsa_base::root_signature::RootSignature;
use hilsa_base::{Config, Stage};
use hilsa_ir::interface::EntryPoint;
use hilsa_ir::{FunctionId, Module};

use crate::codegen::Notes;
use crate::dependence::Dependence;
use crate::requirements::{Needs, Requirements};
use crate::signature::EntrySignatures;
use crate::{Interface, llvm};

pub struct Shader<'m> {
    pub module: &'m Module,
    pub config: &'m Config,
    /// That of each entry point.
    pub root_signatures: &'m [Option<RootSignature>],
    pub interface: Interface<'m>,
    /// What each live function became in the LLVM module that holds the code.
    pub functions: SecondaryMap<FunctionId, Option<llvm::Value>>,
    pub notes: Vec<(FunctionId, Notes)>,
    pub requirements: Requirements,
    /// Empty in a library.
    pub dependence: Dependence,
}

impl<'m> Shader<'m> {
    /// `None` in a library.
    pub fn sole_entry_point(&self) -> Option<(&EntryPoint, &EntrySignatures<'m>)> {
        let first = self.module.entry_points.first().zip(self.interface.signatures.entries.first());
        first.filter(|_| self.config.profile.stage != Stage::Library)
    }

    /// What a live function became.
    pub fn translated(&self, function: FunctionId) -> llvm::FunctionId {
        let Some(llvm::Value::Function(id)) = self.functions[function] else { unreachable!("{function} is not live") };
        id
    }

    pub fn needs(&self, function: FunctionId) -> Needs {
        self.requirements.functions[self.translated(function)]
    }
}
