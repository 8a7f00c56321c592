//! Writes a module as LLVM 3.7 bitcode.
//!
//! Values are numbered as the reader meets them: globals, functions, constants, and then, within a function, its
//! arguments and the instructions that have results. Every constant belongs to the module.

mod body;
mod stream;

use cranelift_entity::EntityRef;

use self::stream::{Stream, signed};
use super::metadata::MetadataKind;
use super::{Attachment, Attribute, Constant, DebugNode, Module, TRIPLE, Type, TypeKind, Value};

mod block {
    pub const MODULE: u32 = 8;
    pub const ATTRIBUTES: u32 = 9;
    pub const ATTRIBUTE_GROUPS: u32 = 10;
    pub const CONSTANTS: u32 = 11;
    pub const FUNCTION: u32 = 12;
    pub const SYMBOLS: u32 = 14;
    pub const METADATA: u32 = 15;
    pub const ATTACHMENTS: u32 = 16;
    pub const TYPES: u32 = 17;
}

/// The codes of records. Each block has its own.
mod code {
    pub const VERSION: u32 = 1;
    pub const TRIPLE: u32 = 2;
    pub const DATA_LAYOUT: u32 = 3;
    pub const GLOBAL: u32 = 7;
    pub const FUNCTION: u32 = 8;

    pub const ATTRIBUTE_SET: u32 = 2;
    pub const ATTRIBUTE_GROUP: u32 = 3;

    pub const TYPE_COUNT: u32 = 1;
    pub const VOID: u32 = 2;
    pub const FLOAT: u32 = 3;
    pub const DOUBLE: u32 = 4;
    pub const INTEGER: u32 = 7;
    pub const POINTER: u32 = 8;
    pub const HALF: u32 = 10;
    pub const ARRAY: u32 = 11;
    pub const VECTOR: u32 = 12;
    pub const UNNAMED_STRUCT: u32 = 18;
    pub const STRUCT_NAME: u32 = 19;
    pub const NAMED_STRUCT: u32 = 20;
    pub const FUNCTION_TYPE: u32 = 21;

    pub const SET_TYPE: u32 = 1;
    pub const NULL: u32 = 2;
    pub const UNDEFINED: u32 = 3;
    pub const INTEGER_CONSTANT: u32 = 4;
    pub const FLOAT_CONSTANT: u32 = 6;
    pub const AGGREGATE: u32 = 7;
    pub const ELEMENT_POINTER: u32 = 20;
    pub const DATA: u32 = 22;

    pub const STRING: u32 = 1;
    pub const VALUE: u32 = 2;
    pub const NODE: u32 = 3;
    pub const NAME: u32 = 4;
    pub const DISTINCT_NODE: u32 = 5;
    pub const KIND: u32 = 6;
    pub const NAMED_NODE: u32 = 10;
    pub const FILE: u32 = 16;
    pub const SUBROUTINE_TYPE: u32 = 19;
    pub const UNIT: u32 = 20;
    pub const SUBPROGRAM: u32 = 21;
    pub const BLOCK_IN_FILE: u32 = 23;

    pub const SYMBOL: u32 = 1;
}

struct Writer<'a> {
    module: &'a Module,
    stream: Stream,
}

impl Module {
    /// A whole number of 32-bit words.
    pub fn to_bitcode(&self) -> Vec<u8> {
        let bodies = || self.functions.values().filter_map(|function| Some((function, function.body.as_ref()?)));
        let instructions: usize = bodies().map(|(_, body)| body.instructions.len()).sum();
        let mut writer = Writer { module: self, stream: Stream::new(4096 + 16 * instructions) };
        writer.stream.enter(block::MODULE);
        writer.stream.record(code::VERSION, &[1]);
        writer.attributes();
        writer.types();
        writer.declarations();
        writer.constants();
        writer.metadata();
        writer.symbols();
        bodies().for_each(|(function, body)| writer.body(function.ty, body));
        writer.stream.leave();
        writer.stream.finish()
    }
}

impl From<Type> for u64 {
    fn from(ty: Type) -> u64 {
        ty.0.into()
    }
}

/// An alignment as a field, where zero stays zero.
fn alignment_field(bytes: u32) -> u64 {
    bytes.checked_ilog2().map_or(0, |power| power + 1).into()
}

impl Writer<'_> {
    /// The number of a global, function or constant. An argument follows them all.
    fn number(&self, value: Value) -> u64 {
        let (globals, functions) = (self.module.globals.len(), self.module.functions.len());
        let number = match value {
            Value::Global(id) => id.index(),
            Value::Function(id) => globals + id.index(),
            Value::Constant(index) => globals + functions + index as usize,
            Value::Argument(index) => globals + functions + self.module.constants.len() + index as usize,
            Value::Instruction(_) | Value::Block(_) => panic!("{value:?} belongs to a body"),
        };
        number as u64
    }

    /// Records count the sets from one.
    fn attributes(&mut self) {
        const ON_THE_FUNCTION: u64 = u32::MAX as u64;
        let sets = self.module.attribute_sets();
        self.stream.enter(block::ATTRIBUTE_GROUPS);
        for (group, set) in (1..).zip(&sets) {
            let mut fields = vec![group, ON_THE_FUNCTION];
            for attribute in set.each() {
                match attribute {
                    Attribute::Known(number) => fields.extend([0, number]),
                    Attribute::Text(key, value) => {
                        fields.push(4);
                        fields.extend([key, value].iter().flat_map(|text| text.bytes().chain([0])).map(u64::from));
                    }
                }
            }
            self.stream.record(code::ATTRIBUTE_GROUP, &fields);
        }
        self.stream.leave();
        self.stream.enter(block::ATTRIBUTES);
        (1..=sets.len() as u64).for_each(|group| self.stream.record(code::ATTRIBUTE_SET, &[group]));
        self.stream.leave();
    }

    fn types(&mut self) {
        let stream = &mut self.stream;
        let list = |stream: &mut Stream, code, types: &[Type]| {
            stream.record_with(code, &[0], types.iter().map(|&ty| ty.into()));
        };
        stream.enter(block::TYPES);
        stream.record(code::TYPE_COUNT, &[self.module.types.len() as u64]);
        for kind in &self.module.types {
            match *kind {
                TypeKind::Void => stream.record(code::VOID, &[]),
                TypeKind::Integer(width) => stream.record(code::INTEGER, &[width.into()]),
                TypeKind::Half => stream.record(code::HALF, &[]),
                TypeKind::Float => stream.record(code::FLOAT, &[]),
                TypeKind::Double => stream.record(code::DOUBLE, &[]),
                TypeKind::Pointer(pointee, space) => stream.record(code::POINTER, &[pointee.into(), space as u64]),
                TypeKind::Array(element, length) => stream.record(code::ARRAY, &[length.into(), element.into()]),
                TypeKind::Vector(element, lanes) => stream.record(code::VECTOR, &[lanes.into(), element.into()]),
                TypeKind::Struct(ref name, ref fields) if name.is_empty() => list(stream, code::UNNAMED_STRUCT, fields),
                TypeKind::Struct(ref name, ref fields) => {
                    stream.text(code::STRUCT_NAME, &[], name);
                    list(stream, code::NAMED_STRUCT, fields);
                }
                TypeKind::Function(ref types) => list(stream, code::FUNCTION_TYPE, types),
            }
        }
        stream.leave();
    }

    fn declarations(&mut self) {
        const EXPLICIT_TYPE: u64 = 2;
        let module = self.module;
        self.stream.text(code::TRIPLE, &[], TRIPLE);
        self.stream.text(code::DATA_LAYOUT, &[], module.data_layout());
        for global in module.globals.values() {
            let (ty, space) = module.pointee(global.pointer);
            let flags = (space as u64) << 2 | EXPLICIT_TYPE | u64::from(global.is_constant);
            let initializer = global.initializer.map_or(0, |value| self.number(value) + 1);
            let fields = [ty.into(), flags, initializer, global.linkage as u64, alignment_field(global.alignment), 0];
            self.stream.record(code::GLOBAL, &fields);
        }
        let sets = module.attribute_sets();
        for function in module.functions.values() {
            let set = sets.get_index_of(&function.attributes).map_or(0, |index| index + 1);
            let fields = [function.ty.into(), 0, function.body.is_none().into(), function.linkage as u64, set as u64];
            self.stream.record_with(code::FUNCTION, &fields, std::iter::repeat_n(0, 10));
        }
    }

    fn constants(&mut self) {
        let module = self.module;
        self.stream.enter(block::CONSTANTS);
        let mut current = Type::VOID;
        for &(ty, ref constant) in &module.constants {
            if std::mem::replace(&mut current, ty) != ty {
                self.stream.record(code::SET_TYPE, &[ty.into()]);
            }
            match constant {
                Constant::Undefined => self.stream.record(code::UNDEFINED, &[]),
                Constant::Null | Constant::Integer(0) => self.stream.record(code::NULL, &[]),
                &Constant::Integer(number) => self.stream.record(code::INTEGER_CONSTANT, &[signed(number)]),
                &Constant::Float(bits) => self.stream.record(code::FLOAT_CONSTANT, &[bits]),
                Constant::Data(elements) => self.stream.record(code::DATA, elements),
                Constant::Aggregate(parts) => {
                    let fields: Vec<_> = parts.iter().map(|&part| self.number(part)).collect();
                    self.stream.record(code::AGGREGATE, &fields);
                }
                Constant::ElementPointer(operands) => {
                    let mut fields = vec![module.pointee(module.type_of(operands[0])).0.into()];
                    fields
                        .extend(operands.iter().flat_map(|&value| [module.type_of(value).into(), self.number(value)]));
                    self.stream.record(code::ELEMENT_POINTER, &fields);
                }
            }
        }
        self.stream.leave();
    }

    fn metadata(&mut self) {
        let module = self.module;
        self.stream.enter(block::METADATA);
        for (own_number, kind) in (1..).zip(&module.metadata) {
            match kind {
                MetadataKind::String(text) => self.stream.text(code::STRING, &[], text),
                &MetadataKind::Value(value) => {
                    self.stream.record(code::VALUE, &[module.type_of(value).into(), self.number(value)]);
                }
                MetadataKind::Node(operands) => {
                    self.stream.record_with(code::NODE, &[], operands.iter().map(|node| node.0.into()));
                }
                &MetadataKind::Debug(node) => self.debug_node(node),
                MetadataKind::SelfReference(_, rest) => {
                    self.stream.record_with(code::DISTINCT_NODE, &[own_number], rest.iter().map(|node| node.0.into()));
                }
            }
        }
        for (name, nodes) in &module.named_metadata {
            self.stream.text(code::NAME, &[], name);
            self.stream.record_with(code::NAMED_NODE, &[], nodes.iter().map(|node| u64::from(node.0 - 1)));
        }
        self.stream.leave();
        self.stream.enter(block::METADATA);
        (0..).zip(Attachment::NAMES).for_each(|(kind, name)| self.stream.text(code::KIND, &[kind], name));
        self.stream.leave();
    }

    /// The first field says whether the node is distinct. Zeros stand for what line tables have no use for.
    fn debug_node(&mut self, node: DebugNode) {
        const C_PLUS_PLUS: u32 = 4;
        const FULL_EMISSION: u32 = 1;
        let (code, fields): (_, &[u32]) = match node {
            DebugNode::File { path, directory } => (code::FILE, &[0, path.0, directory.0]),
            DebugNode::FunctionType { types } => (code::SUBROUTINE_TYPE, &[0, 0, types.0]),
            DebugNode::Function { name, file, line, ty, function } => (
                code::SUBPROGRAM,
                &[0, file.0, name.0, 0, file.0, line, ty.0, 0, 1, line, 0, 0, 0, 0, 0, function.0, 0, 0, 0],
            ),
            DebugNode::FunctionInFile { function, file } => (code::BLOCK_IN_FILE, &[0, function.0, file.0, 0]),
            DebugNode::Unit { file, producer, functions } => (
                code::UNIT,
                &[1, C_PLUS_PLUS, file.0, producer.0, 0, 0, 0, 0, FULL_EMISSION, 0, 0, functions.0, 0, 0, 0],
            ),
        };
        self.stream.record_with(code, &[], fields.iter().map(|&field| field.into()));
    }

    fn symbols(&mut self) {
        let module = self.module;
        let names = module.globals.values().map(|global| &global.name);
        self.stream.enter(block::SYMBOLS);
        for (number, name) in (0..).zip(names.chain(module.functions.values().map(|function| &function.name))) {
            if !name.is_empty() {
                self.stream.text(code::SYMBOL, &[number], name);
            }
        }
        self.stream.leave();
    }
}
