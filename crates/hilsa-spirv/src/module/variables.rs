//! Module-level variables other than resources and stage variables.

use hilsa_base::{Stage, Stages, error};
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
    /// The groupshared globals that the current entry point has declared.
    group_shared: Vec<GlobalId>,
    /// The specialisation constants that have been declared.
    pub specialized: Vec<GlobalId>,
    pub built_in_inputs: FxHashMap<(BuiltIn, Type, Stage), Variable>,
    /// The payloads and attributes that are passed to other shaders, in the order of first use.
    outgoing: Vec<(Type, Variable)>,
}

impl<'a> Emitter<'a> {
    /// A global's variable, which the current function names.
    pub fn variable(&mut self, global: GlobalId) -> Variable {
        let variable = match self.declared(global) {
            Some(variable) => variable,
            None if let Some(first) = self.first_of_built_in(global).filter(|&first| first != global) => {
                return self.variable(first);
            }
            None => {
                let variable = self.declare_global(&self.context.globals[global]);
                self.record_global(global, variable)
            }
        };
        if variable.class == StorageClass::ShaderRecordBufferKHR && !Stages::RAY_TRACING.contains(self.stage) {
            self.error(error::spirv_shader_record_stage());
        }
        self.add_to_interface(variable)
    }

    fn record_global(&mut self, global: GlobalId, variable: Variable) -> Variable {
        let is_shared = matches!(self.context.globals[global].kind, GlobalKind::GroupShared);
        self.variables.group_shared.extend(is_shared.then_some(global));
        self.variables.globals.insert(global, variable);
        variable
    }

    /// An entry point has one variable for a built-in, however many declarations name it.
    fn first_of_built_in(&mut self, global: GlobalId) -> Option<GlobalId> {
        let declaration = &self.context.globals[global];
        let (variable, siblings) = match &declaration.kind {
            GlobalKind::Input(variable) => (variable, &self.entry?.inputs),
            GlobalKind::Output(variable) => (variable, &self.entry?.outputs),
            _ => return None,
        };
        let first = self.find_built_in(siblings, variable.vulkan.builtin_number?)?;
        if self.context.globals[first].ty != declaration.ty {
            self.error(error::spirv_built_in_redeclared(&declaration.name));
        }
        Some(first)
    }

    pub(super) fn find_built_in(&self, globals: &[GlobalId], number: u32) -> Option<GlobalId> {
        let built_in = |global: GlobalId| self.context.globals[global].kind.stage_variable()?.vulkan.builtin_number;
        globals.iter().copied().find(|&global| built_in(global) == Some(number))
    }

    /// A groupshared variable's storage class depends on the stage, so each entry point has its own.
    pub(super) fn reset_group_shared(&mut self) {
        for global in self.variables.group_shared.drain(..) {
            self.variables.globals.remove(&global);
        }
    }

    pub(super) fn declared(&self, global: GlobalId) -> Option<Variable> {
        self.variables.globals.get(&global).copied()
    }

    pub(super) fn is_declared(&self, global: GlobalId) -> bool {
        self.variables.globals.contains_key(&global) || self.variables.specialized.contains(&global)
    }

    /// Notes that the current function names a variable.
    pub(super) fn add_to_interface(&mut self, variable: Variable) -> Variable {
        self.interface.insert(variable);
        variable
    }

    fn declare_global(&mut self, global: &'a Global) -> Variable {
        let Global { name, ty, kind, .. } = global;
        let variable = match *kind {
            GlobalKind::Static(initializer) | GlobalKind::Constant(initializer) => {
                let initializer = (!self.context.is_undefined(initializer)).then(|| self.constant(initializer));
                self.plain_variable(StorageClass::Private, *ty, initializer)
            }
            GlobalKind::GroupShared => {
                if !Stages::GROUPED.contains(self.stage) && self.stage != Stage::Library {
                    self.error(error::spirv_group_shared_without_group(name, self.stage));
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
                let id = self.error_id(error::spirv_passed_by_reference(name));
                Variable { id, class: StorageClass::UniformConstant, storage: Storage::Plain }
            }
        };
        self.name(variable.id, name);
        variable
    }

    pub(super) fn new_variable(&mut self, class: StorageClass, ty: Id, initializer: Option<Id>) -> Id {
        let (pointer, id) = (self.pointer_type(class, ty), self.fresh());
        self.sections.declarations.add_joined(
            Op::Variable as u32,
            &[pointer, id, class as u32],
            initializer.as_slice(),
        );
        id
    }

    pub(super) fn plain_variable(&mut self, class: StorageClass, ty: Type, initializer: Option<Id>) -> Variable {
        let pointee = self.ty(ty);
        let id = self.new_variable(class, pointee, initializer);
        self.allow_aliasing(id, ty);
        Variable { id, class, storage: Storage::Plain }
    }

    fn block_variable(&mut self, class: StorageClass, kind: &str, ty: Type) -> Variable {
        let storage = Storage::Buffer(Rule::of(self.config, ResourceShape::StructuredBuffer));
        let block = self.new_struct_type(&format!("type.{kind}.{}", self.definition(ty).0), ty, storage);
        self.decorate(block, Decoration::Block, &[]);
        Variable { id: self.new_variable(class, block, None), class, storage }
    }

    /// Makes a groupshared global the payload of the mesh shaders that this one launches.
    pub fn share_with_meshes(&mut self, global: GlobalId) {
        if !self.variables.globals.contains_key(&global) {
            let Global { name, ty, .. } = &self.context.globals[global];
            let variable = self.plain_variable(StorageClass::TaskPayloadWorkgroupEXT, *ty, None);
            self.name(variable.id, name);
            self.record_global(global, variable);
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
        let variable = self.variables.outgoing[location].1;
        if class == StorageClass::HitAttributeKHR
            && self.interface.iter().any(|it| it.class == class && *it != variable)
        {
            self.error(error::spirv_hit_attribute_types());
        }
        (self.add_to_interface(variable), location as u32)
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
