//! Writes a module as LLVM 3.7 bitcode.
//!
//! Values are numbered as the reader meets them: globals, functions, constants, and then, within a function, its
//! arguments and the instructions that have results. Every constant belongs to the module.

mod body;
mod stream;

use cranelift_entity::EntityRef;

use self::stream::{Stream, signed};
use super::metadata::MetadataKind;
use super::{Attachment, Attributes, Constant, Module, Type, TypeKind, Value};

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

    pub const SYMBOL: u32 = 1;
}

const MIN_PRECISION_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64";
const NATIVE_16BIT_LAYOUT: &str = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64";

/// The attributes that LLVM knows by number.
const NUMBERED_ATTRIBUTES: [(Attributes, u64); 6] = [
    (Attributes::NO_DUPLICATE, 12),
    (Attributes::NO_INLINE, 14),
    (Attributes::NO_RETURN, 17),
    (Attributes::NO_UNWIND, 18),
    (Attributes::READ_NONE, 20),
    (Attributes::READ_ONLY, 21),
];

/// The others, each as a key and a value that end with zeros.
const TEXT_ATTRIBUTES: [(Attributes, &str); 3] = [
    (Attributes::PRESERVE_DENORMALS, "fp32-denorm-mode\0preserve\0"),
    (Attributes::FLUSH_DENORMALS, "fp32-denorm-mode\0ftz\0"),
    (Attributes::WAVES_INCLUDE_HELPER_LANES, "waveops-include-helper-lanes\0\0"),
];

const ATTACHMENT_NAMES: [(Attachment, &str); 4] = [
    (Attachment::Precise, "dx.precise"),
    (Attachment::FlowHints, "dx.controlflow.hints"),
    (Attachment::Loop, "llvm.loop"),
    (Attachment::NonUniform, "dx.nonuniform"),
];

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
        let attribute_sets = writer.attributes();
        writer.types();
        writer.declarations(&attribute_sets);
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

    /// Gives the distinct sets, which records count from one.
    fn attributes(&mut self) -> Vec<Attributes> {
        const ON_THE_FUNCTION: u64 = u32::MAX as u64;
        let mut sets = Vec::new();
        for function in self.module.functions.values() {
            if !function.attributes.is_empty() && !sets.contains(&function.attributes) {
                sets.push(function.attributes);
            }
        }
        self.stream.enter(block::ATTRIBUTE_GROUPS);
        for (group, set) in (1..).zip(&sets) {
            let mut fields = vec![group, ON_THE_FUNCTION];
            fields.extend(NUMBERED_ATTRIBUTES.iter().filter(|row| set.contains(row.0)).flat_map(|row| [0, row.1]));
            for (_, text) in TEXT_ATTRIBUTES.iter().filter(|row| set.contains(row.0)) {
                fields.push(4);
                fields.extend(text.bytes().map(u64::from));
            }
            self.stream.record(code::ATTRIBUTE_GROUP, &fields);
        }
        self.stream.leave();
        self.stream.enter(block::ATTRIBUTES);
        (1..=sets.len() as u64).for_each(|group| self.stream.record(code::ATTRIBUTE_SET, &[group]));
        self.stream.leave();
        sets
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

    fn declarations(&mut self, attribute_sets: &[Attributes]) {
        const EXPLICIT_TYPE: u64 = 2;
        let module = self.module;
        self.stream.text(code::TRIPLE, &[], "dxil-ms-dx");
        let layout = if module.native_16bit_types { NATIVE_16BIT_LAYOUT } else { MIN_PRECISION_LAYOUT };
        self.stream.text(code::DATA_LAYOUT, &[], layout);
        for global in module.globals.values() {
            let (ty, space) = module.pointee(global.pointer);
            let flags = (space as u64) << 2 | EXPLICIT_TYPE | u64::from(global.is_constant);
            let initializer = global.initializer.map_or(0, |value| self.number(value) + 1);
            let fields = [ty.into(), flags, initializer, global.linkage as u64, alignment_field(global.alignment), 0];
            self.stream.record(code::GLOBAL, &fields);
        }
        for function in module.functions.values() {
            let set = attribute_sets.iter().position(|&set| set == function.attributes).map_or(0, |index| index + 1);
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
        ATTACHMENT_NAMES.iter().for_each(|&(kind, name)| self.stream.text(code::KIND, &[kind as u64], name));
        self.stream.leave();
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
