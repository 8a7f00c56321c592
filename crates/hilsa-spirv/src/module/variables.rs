//! Module-level variables other than resources and stage variables.

use hilsa_base::{Stage, Stages};
use hilsa_ir::layout::Rule;
use hilsa_ir::{Global, GlobalId, GlobalKind, PayloadKind, ResourceShape, Type};
use rustc_hash::FxHashMap;
use spirv::{BuiltIn, Capability, Decoration, Op, StorageClass};

use super::{Emitter, Storage};
use crate::words::Id;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variable {
    pub id: Id,
    pub class: StorageClass,
    pub storage: Storage,
}

#[derive(Default)]
pub struct Cache {
    globals: FxHashMap<GlobalId, Variable>,
    /// The specialisation constants that have been declared.
    pub specialized: Vec<GlobalId>,
    pub built_in_inputs: FxHashMap<(BuiltIn, Type, Stage), Variable>,
    /// What is handed to other shaders, in the order of first use.
    outgoing: Vec<(Type, Variable)>,
}

impl<'a> Emitter<'a> {
    /// A global's variable, which the current function names.
    pub fn variable(&mut self, global: GlobalId) -> Variable {
        let variable = match self.variables.globals.get(&global) {
            Some(&variable) => variable,
            None => {
                let variable = self.declare_global(&self.context.globals[global]);
                self.variables.globals.insert(global, variable);
                variable
            }
        };
        self.named(variable)
    }

    pub(super) fn declared(&self, global: GlobalId) -> Option<Variable> {
        self.variables.globals.get(&global).copied()
    }

    pub(super) fn is_declared(&self, global: GlobalId) -> bool {
        self.variables.globals.contains_key(&global) || self.variables.specialized.contains(&global)
    }

    /// Notes that the current function names a variable.
    pub(super) fn named(&mut self, variable: Variable) -> Variable {
        self.interface.insert(variable);
        variable
    }

    fn declare_global(&mut self, global: &'a Global) -> Variable {
        let Global { name, ty, kind, .. } = global;
        let variable = match *kind {
            GlobalKind::Static(first) | GlobalKind::Constant(first) => {
                let first = (!self.context.is_undefined(first)).then(|| self.constant(first));
                self.plain_variable(StorageClass::Private, *ty, first)
            }
            GlobalKind::GroupShared => {
                if !Stages::GROUPED.contains(self.stage) && self.stage != Stage::Library {
                    self.error(format!("'{name}' is groupshared, and a {} shader has no thread group", self.stage));
                }
                self.plain_variable(StorageClass::Workgroup, *ty, None)
            }
            GlobalKind::Payload(kind) => self.plain_variable(payload_class(kind), *ty, None),
            GlobalKind::Input(ref stage) => return self.stage_variable(global, stage, StorageClass::Input),
            GlobalKind::Output(ref stage) => return self.stage_variable(global, stage, StorageClass::Output),
            GlobalKind::PushConstant => {
                self.require_for_16_bits(*ty, Capability::StoragePushConstant16);
                self.block_variable(StorageClass::PushConstant, "PushConstant", *ty)
            }
            GlobalKind::ShaderRecord => {
                self.require_for_16_bits(*ty, Capability::StorageBuffer16BitAccess);
                self.block_variable(StorageClass::ShaderRecordBufferKHR, "ShaderRecordBufferKHR", *ty)
            }
            GlobalKind::Resource(_) | GlobalKind::SpecializationConstant { .. } => {
                let id = self.error(format!("on Vulkan '{name}' cannot be passed by reference"));
                Variable { id, class: StorageClass::UniformConstant, storage: Storage::Plain }
            }
        };
        self.name(variable.id, name);
        variable
    }

    pub(super) fn new_variable(&mut self, class: StorageClass, ty: Id, first: Option<Id>) -> Id {
        let (pointer, id) = (self.pointer_type(class, ty), self.fresh());
        self.sections.declarations.add_joined(Op::Variable as u32, &[pointer, id, class as u32], first.as_slice());
        id
    }

    fn plain_variable(&mut self, class: StorageClass, ty: Type, first: Option<Id>) -> Variable {
        let ty = self.ty(ty);
        Variable { id: self.new_variable(class, ty, first), class, storage: Storage::Plain }
    }

    fn block_variable(&mut self, class: StorageClass, kind: &str, ty: Type) -> Variable {
        let storage = Storage::Buffer(Rule::of(self.config, ResourceShape::StructuredBuffer));
        let (name, fields) = self.definition(ty);
        let block = self.new_struct_type(&format!("type.{kind}.{name}"), fields, storage);
        self.decorate(block, Decoration::Block, &[]);
        Variable { id: self.new_variable(class, block, None), class, storage }
    }

    /// Makes a groupshared global the payload of the mesh shaders that this one launches.
    pub fn share_with_meshes(&mut self, global: GlobalId) {
        if !self.variables.globals.contains_key(&global) {
            let Global { name, ty, .. } = &self.context.globals[global];
            let variable = self.plain_variable(StorageClass::TaskPayloadWorkgroupEXT, *ty, None);
            self.name(variable.id, name);
            self.variables.globals.insert(global, variable);
        }
    }

    /// The variable through which a `ty` is handed to another shader, and its location.
    pub fn outgoing_variable(&mut self, class: StorageClass, ty: Type) -> (Variable, u32) {
        let known = self.variables.outgoing.iter().position(|&(held, variable)| held == ty && variable.class == class);
        let location = known.unwrap_or_else(|| {
            let (variable, location) = (self.plain_variable(class, ty, None), self.variables.outgoing.len());
            if self.dialect.nvidia_rays && matches!(class, StorageClass::RayPayloadKHR | StorageClass::CallableDataKHR)
            {
                self.decorate(variable.id, Decoration::Location, &[location as u32]);
            }
            self.variables.outgoing.push((ty, variable));
            location
        });
        (self.named(self.variables.outgoing[location].1), location as u32)
    }
}

fn payload_class(kind: PayloadKind) -> StorageClass {
    match kind {
        PayloadKind::Ray => StorageClass::IncomingRayPayloadKHR,
        PayloadKind::HitAttributes => StorageClass::HitAttributeKHR,
        PayloadKind::Callable => StorageClass::IncomingCallableDataKHR,
        PayloadKind::Mesh => StorageClass::TaskPayloadWorkgroupEXT,
    }
}
