//! Writes a module as LLVM 3.7 bitcode.
//!
//! Values are numbered as the reader meets them: globals, functions, constants, and then, within a function, its
//! arguments, its own constants and the instructions that have results. Blocks and records are those that DXC writes,
//! in its order, since drivers were tested on no others.

mod body;
mod numbering;
mod stream;

use self::numbering::Numbering;
use self::stream::{Stream, signed};
use super::metadata::{Field, MetadataKind};
use super::{Attachment, Attribute, Cast, Constant, Linkage, Module, TRIPLE, Type, TypeKind};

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
    pub const LABEL: u32 = 5;
    pub const INTEGER: u32 = 7;
    pub const POINTER: u32 = 8;
    pub const HALF: u32 = 10;
    pub const ARRAY: u32 = 11;
    pub const VECTOR: u32 = 12;
    pub const METADATA: u32 = 16;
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
    pub const CAST: u32 = 11;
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

struct Writer<'a> {
    module: &'a Module,
    numbering: Numbering<'a>,
    stream: Stream,
}

impl Module {
    /// A whole number of 32-bit words.
    pub fn to_bitcode(&self) -> Vec<u8> {
        let bodies = || self.functions.values().filter_map(|function| Some((function, function.body.as_ref()?)));
        let instructions: usize = bodies().map(|(_, body)| body.instructions.len()).sum();
        let mut writer =
            Writer { module: self, numbering: Numbering::new(self), stream: Stream::new(4096 + 16 * instructions) };
        writer.stream.enter(block::MODULE);
        writer.stream.record(code::VERSION, &[1]);
        writer.attributes();
        writer.types();
        writer.declarations();
        writer.constants(&writer.numbering.constants.clone());
        writer.metadata();
        writer.symbols();
        for ((function, body), constants) in bodies().zip(std::mem::take(&mut writer.numbering.local_constants)) {
            writer.body(function.ty, body, &constants);
        }
        writer.stream.leave();
        writer.stream.finish()
    }
}

/// An alignment as a field, where zero stays zero.
fn alignment_field(bytes: u32) -> u64 {
    bytes.checked_ilog2().map_or(0, |power| power + 1).into()
}

impl Writer<'_> {
    /// Records count the sets from one.
    fn attributes(&mut self) {
        const ON_THE_FUNCTION: u64 = u32::MAX as u64;
        let sets = self.module.attribute_sets();
        if sets.is_empty() {
            return;
        }
        self.stream.enter(block::ATTRIBUTE_GROUPS);
        for (group, set) in (1..).zip(&sets) {
            let mut fields = vec![group, ON_THE_FUNCTION];
            for attribute in set.each() {
                match attribute {
                    Attribute::Known(number) => fields.extend([0, number]),
                    Attribute::Text(key, value) => {
                        fields.push(if value.is_empty() { 3 } else { 4 });
                        let texts = [key, value].into_iter().filter(|text| !text.is_empty());
                        fields.extend(texts.flat_map(|text| text.bytes().chain([0])).map(u64::from));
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
        let (stream, number) = (&mut self.stream, |ty| self.numbering.ty(ty));
        let list = |stream: &mut Stream, code, types: &[Type]| {
            stream.record_with(code, &[0], types.iter().copied().map(number));
        };
        stream.enter(block::TYPES);
        stream.record(code::TYPE_COUNT, &[self.numbering.types.len() as u64]);
        for &ty in &self.numbering.types {
            match *self.module.kind(ty) {
                TypeKind::Metadata => stream.record(code::METADATA, &[]),
                TypeKind::Label => stream.record(code::LABEL, &[]),
                TypeKind::Void => stream.record(code::VOID, &[]),
                TypeKind::Integer(width) => stream.record(code::INTEGER, &[width.into()]),
                TypeKind::Half => stream.record(code::HALF, &[]),
                TypeKind::Float => stream.record(code::FLOAT, &[]),
                TypeKind::Double => stream.record(code::DOUBLE, &[]),
                TypeKind::Pointer(pointee, space) => stream.record(code::POINTER, &[number(pointee), space as u64]),
                TypeKind::Array(element, length) => stream.record(code::ARRAY, &[length.into(), number(element)]),
                TypeKind::Vector(element, lanes) => stream.record(code::VECTOR, &[lanes.into(), number(element)]),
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
            let initializer = global.initializer.map_or(0, |value| self.numbering.value(value) + 1);
            let (ty, alignment) = (self.numbering.ty(ty), alignment_field(global.alignment));
            let has_unnamed_address = global.is_constant && global.linkage == Linkage::Internal && alignment != 0;
            let rest: &[u64] = if has_unnamed_address { &[0, 0, 1, 0, 0, 0] } else { &[] };
            let fields = [ty, flags, initializer, global.linkage as u64, alignment, 0];
            self.stream.record_with(code::GLOBAL, &fields, rest.iter().copied());
        }
        let sets = module.attribute_sets();
        for function in module.functions.values() {
            let set = sets.get_index_of(&function.attributes).map_or(0, |index| index + 1);
            let fields = [
                self.numbering.ty(function.ty),
                0,
                function.body.is_none().into(),
                function.linkage as u64,
                set as u64,
            ];
            self.stream.record_with(code::FUNCTION, &fields, std::iter::repeat_n(0, 10));
        }
    }

    fn constants(&mut self, constants: &[u32]) {
        if constants.is_empty() {
            return;
        }
        let (module, numbering) = (self.module, &self.numbering);
        self.stream.enter(block::CONSTANTS);
        let mut current = Type::VOID;
        for &(ty, ref constant) in constants.iter().map(|&constant| &module.constants[constant as usize]) {
            if std::mem::replace(&mut current, ty) != ty {
                self.stream.record(code::SET_TYPE, &[numbering.ty(ty)]);
            }
            match constant {
                Constant::Undefined => self.stream.record(code::UNDEFINED, &[]),
                Constant::Null => self.stream.record(code::NULL, &[]),
                &Constant::Integer(number) => self.stream.record(code::INTEGER_CONSTANT, &[signed(number)]),
                &Constant::Float(bits) => self.stream.record(code::FLOAT_CONSTANT, &[bits]),
                Constant::Data(elements) => self.stream.record(code::DATA, elements),
                Constant::Aggregate(parts) => {
                    self.stream.record_with(code::AGGREGATE, &[], parts.iter().map(|&part| numbering.value(part)));
                }
                &Constant::Cast(global) => {
                    let fields = [Cast::Bits as u64, numbering.ty(module.type_of(global)), numbering.value(global)];
                    self.stream.record(code::CAST, &fields);
                }
                Constant::ElementPointer(operands) => {
                    let typed = |&value| [numbering.ty(module.type_of(value)), numbering.value(value)];
                    let mut fields = vec![numbering.ty(module.pointee(module.type_of(operands[0])).0)];
                    fields.extend(operands.iter().flat_map(typed));
                    self.stream.record(code::ELEMENT_POINTER, &fields);
                }
            }
        }
        self.stream.leave();
    }

    fn metadata(&mut self) {
        let (module, numbering) = (self.module, &self.numbering);
        let number = |&node: &_| numbering.node(node);
        self.stream.enter(block::METADATA);
        for own in &numbering.metadata {
            match module.metadata_kind(*own) {
                MetadataKind::String(text) => self.stream.text(code::STRING, &[], text),
                &MetadataKind::Value(value) => {
                    self.stream.record(code::VALUE, &[numbering.ty(module.type_of(value)), numbering.value(value)]);
                }
                MetadataKind::Node(operands) => self.stream.record_with(code::NODE, &[], operands.iter().map(number)),
                MetadataKind::Debug(node) => {
                    let (code, fields) = node.record();
                    let fields = fields.into_iter().map(|field| match field {
                        Field::Number(number) => number.into(),
                        Field::Node(node) => number(&node),
                    });
                    self.stream.record_with(code, &[], fields);
                }
                MetadataKind::SelfReference(_, rest) => {
                    self.stream.record_with(code::DISTINCT_NODE, &[number(own)], rest.iter().map(number));
                }
            }
        }
        for (name, nodes) in &module.named_metadata {
            self.stream.text(code::NAME, &[], name);
            self.stream.record_with(code::NAMED_NODE, &[], nodes.iter().map(|node| number(node) - 1));
        }
        self.stream.leave();
        self.stream.enter(block::METADATA);
        (0..).zip(Attachment::NAMES).for_each(|(kind, name)| self.stream.text(code::KIND, &[kind], name));
        self.stream.leave();
    }

    fn symbols(&mut self) {
        let module = self.module;
        let names = module.globals.values().map(|global| &global.name);
        let names = names.chain(module.functions.values().map(|function| &function.name));
        let mut symbols: Vec<_> = names.zip(0..).filter(|(name, _)| !name.is_empty()).collect();
        symbols.sort_unstable();
        self.stream.enter(block::SYMBOLS);
        symbols.into_iter().for_each(|(name, number)| self.stream.text(code::SYMBOL, &[number], name));
        self.stream.leave();
    }
}
