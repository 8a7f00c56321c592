//! Which types, constants and metadata a module's bitcode holds, and the number of each.
//!
//! The order is that of LLVM's own writer, which is all that drivers were tested on: only what is used, each after its
//! parts, and a constant that only instructions use in the function of those instructions.

use cranelift_entity::EntityRef;

use crate::llvm::metadata::{Field, MetadataKind};
use crate::llvm::{Body, Constant, Metadata, Module, Type, TypeKind, Value};

const UNUSED: u32 = u32::MAX;
/// Of a constant that has been listed, until its list is sorted.
const LISTED: u32 = u32::MAX - 1;

pub(super) struct Numbering<'a> {
    module: &'a Module,
    pub types: Vec<Type>,
    /// Positions in the module's table.
    pub constants: Vec<u32>,
    /// The same for each function that has a body.
    pub local_constants: Vec<Vec<u32>>,
    pub metadata: Vec<Metadata>,
    type_numbers: Vec<u32>,
    constant_numbers: Vec<u32>,
    /// They count from one, and the first is that of null.
    metadata_numbers: Vec<u32>,
}

impl<'a> Numbering<'a> {
    pub fn new(module: &'a Module) -> Numbering<'a> {
        let mut numbering = Numbering {
            module,
            types: Vec::with_capacity(module.types.len()),
            constants: Vec::with_capacity(module.constants.len()),
            local_constants: Vec::new(),
            metadata: Vec::with_capacity(module.metadata.len()),
            type_numbers: vec![UNUSED; module.types.len()],
            constant_numbers: vec![UNUSED; module.constants.len()],
            metadata_numbers: vec![UNUSED; module.metadata.len() + 1],
        };
        numbering.metadata_numbers[0] = 0;
        numbering.add_module();
        numbering
    }

    fn add_module(&mut self) {
        let module = self.module;
        let bodies = || module.functions.values().filter_map(|function| function.body.as_ref());
        module.globals.values().for_each(|global| self.add_type(global.pointer));
        module.functions.values().for_each(|function| self.add_type(function.pointer));
        module.globals.values().filter_map(|global| global.initializer).for_each(|value| self.add_value(value));
        self.add_type(Type::METADATA);
        module.named_metadata.iter().flat_map(|(_, nodes)| nodes).for_each(|&node| self.add_metadata(node));
        for body in bodies() {
            body.attachments.iter().for_each(|&(_, _, node)| self.add_metadata(node));
            body.locations.iter().for_each(|location| self.add_metadata(location.scope));
        }
        let constants = self.take_constants();
        self.number_constants(&constants, module.globals.len() + module.functions.len());
        self.local_constants = bodies().map(|body| self.add_body(body)).collect();
        self.constants = constants;
    }

    fn add_body(&mut self, body: &Body) -> Vec<u32> {
        for instruction in &body.instructions {
            body.operands(instruction).iter().for_each(|&operand| self.add_value(operand));
            self.add_type(instruction.ty);
        }
        if body.block_count > 1 {
            self.add_type(Type::LABEL);
        }
        let constants = self.take_constants();
        constants.iter().for_each(|&constant| self.constant_numbers[constant as usize] = UNUSED);
        constants
    }

    /// Those listed so far: the integers first, and those of one type together.
    fn take_constants(&mut self) -> Vec<u32> {
        let mut constants = std::mem::take(&mut self.constants);
        constants.sort_by_key(|&constant| {
            let ty = self.module.constants[constant as usize].0;
            (!ty.is_integer(), self.type_numbers[ty.0 as usize])
        });
        constants
    }

    pub fn number_constants(&mut self, constants: &[u32], first: usize) {
        for (number, &constant) in (first as u32..).zip(constants) {
            self.constant_numbers[constant as usize] = number;
        }
    }

    #[inline]
    fn add_type(&mut self, ty: Type) {
        if self.type_numbers[ty.0 as usize] == UNUSED {
            self.add_new_type(ty);
        }
    }

    fn add_new_type(&mut self, ty: Type) {
        match self.module.kind(ty) {
            &(TypeKind::Pointer(part, _) | TypeKind::Array(part, _) | TypeKind::Vector(part, _)) => self.add_type(part),
            TypeKind::Struct(_, parts) | TypeKind::Function(parts) => parts.iter().for_each(|&ty| self.add_type(ty)),
            _ => {}
        }
        self.type_numbers[ty.0 as usize] = self.types.len() as u32;
        self.types.push(ty);
    }

    #[inline]
    fn add_value(&mut self, value: Value) {
        if let Value::Constant(constant) = value
            && self.constant_numbers[constant as usize] == UNUSED
        {
            self.add_new_constant(constant);
        }
    }

    fn add_new_constant(&mut self, constant: u32) {
        let (ty, contents) = &self.module.constants[constant as usize];
        self.add_type(*ty);
        if let Constant::Aggregate(parts) | Constant::ElementPointer(parts) = contents {
            parts.iter().for_each(|&part| self.add_value(part));
        }
        self.constant_numbers[constant as usize] = LISTED;
        self.constants.push(constant);
    }

    fn add_metadata(&mut self, node: Metadata) {
        if self.metadata_numbers[node.0 as usize] != UNUSED {
            return;
        }
        match self.module.metadata_kind(node) {
            MetadataKind::String(_) => {}
            &MetadataKind::Value(value) => self.add_value(value),
            MetadataKind::Node(parts) => parts.iter().for_each(|&part| self.add_metadata(part)),
            MetadataKind::SelfReference(_, parts) => parts.iter().for_each(|&part| self.add_metadata(part)),
            MetadataKind::Debug(node) => {
                for field in node.record().1 {
                    if let Field::Node(part) = field {
                        self.add_metadata(part);
                    }
                }
            }
        }
        self.metadata.push(node);
        self.metadata_numbers[node.0 as usize] = self.metadata.len() as u32;
    }

    pub fn ty(&self, ty: Type) -> u64 {
        self.type_numbers[ty.0 as usize].into()
    }

    /// Counting from one, so that null is zero.
    pub fn node(&self, node: Metadata) -> u64 {
        self.metadata_numbers[node.0 as usize].into()
    }

    /// How many values the module itself has. A function's arguments follow them.
    pub fn module_values(&self) -> usize {
        self.module.globals.len() + self.module.functions.len() + self.constants.len()
    }

    /// Of anything but an instruction or a block.
    #[inline]
    pub fn value(&self, value: Value) -> u64 {
        let number = match value {
            Value::Global(id) => id.index(),
            Value::Function(id) => self.module.globals.len() + id.index(),
            Value::Constant(constant) => self.constant_numbers[constant as usize] as usize,
            Value::Argument(index) => self.module_values() + index as usize,
            Value::Instruction(_) | Value::Block(_) => panic!("{value:?} belongs to a body"),
        };
        number as u64
    }
}
