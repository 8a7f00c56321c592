//! The types and metadata of a DXIL module, which is all that reflection reads of its bitcode.

use super::bitstream::{Record, read_module};
use crate::container::word;

#[derive(Default)]
pub struct Module {
    types: Vec<Type>,
    /// Zero for what is not an integer.
    values: Vec<u64>,
    metadata: Vec<Metadata>,
    named: Vec<(String, Vec<u64>)>,
}

pub type TypeId = u64;

/// A type's parts come before it, so none holds itself.
pub enum Type {
    /// Its bits.
    Number(u32),
    Vector(u32, TypeId),
    Array(u32, TypeId),
    Struct(String, Vec<TypeId>),
    Pointer(TypeId),
    Other,
}

enum Metadata {
    Text(String),
    Value(TypeId, u64),
    /// Each is one more than an index, and zero is null.
    Tuple(Vec<u64>),
    Other,
}

const CONSTANTS_BLOCK: u64 = 11;
const METADATA_BLOCK: u64 = 15;
const TYPES_BLOCK: u64 = 17;

fn text(operands: &[u64]) -> String {
    String::from_utf8_lossy(&operands.iter().map(|&byte| byte as u8).collect::<Vec<_>>()).into_owned()
}

impl Module {
    /// Reads a program part: two words, then a header that says where the bitcode lies.
    pub fn read(program: &[u8]) -> Option<Module> {
        const GLOBAL_RECORDS: [u64; 3] = [7, 8, 14];
        let header = program.get(8..)?;
        let bitcode = header.get(word(header, 8)? as usize..)?.get(..word(header, 12)? as usize)?;
        let top = read_module(bitcode, &[TYPES_BLOCK, CONSTANTS_BLOCK, METADATA_BLOCK])?;
        let globals = top.records.iter().filter(|(code, _)| GLOBAL_RECORDS.contains(code)).count();
        let mut module = Module { values: vec![0; globals], ..Module::default() };
        for block in top.blocks {
            match block.id {
                TYPES_BLOCK => module.read_types(block.records),
                CONSTANTS_BLOCK => module.read_constants(block.records),
                METADATA_BLOCK => module.read_metadata(block.records),
                _ => {}
            }
        }
        Some(module)
    }

    fn read_types(&mut self, records: Vec<Record>) {
        const COUNT: u64 = 1;
        const FLOAT: u64 = 3;
        const DOUBLE: u64 = 4;
        const INTEGER: u64 = 7;
        const POINTER: u64 = 8;
        const HALF: u64 = 10;
        const ARRAY: u64 = 11;
        const VECTOR: u64 = 12;
        const ANONYMOUS_STRUCT: u64 = 18;
        const STRUCT_NAME: u64 = 19;
        const NAMED_STRUCT: u64 = 20;
        let mut name = String::new();
        for (code, operands) in records {
            let is_known = |part: &TypeId| *part < self.types.len() as u64;
            let ty = match (code, &operands[..]) {
                (COUNT, _) => continue,
                (STRUCT_NAME, letters) => {
                    name = text(letters);
                    continue;
                }
                (HALF, _) => Type::Number(16),
                (FLOAT, _) => Type::Number(32),
                (DOUBLE, _) => Type::Number(64),
                (INTEGER, &[bits]) => Type::Number(bits as u32),
                (POINTER, &[pointee, ..]) => Type::Pointer(pointee),
                (ARRAY, &[length, element]) if is_known(&element) => Type::Array(length as u32, element),
                (VECTOR, &[length, element]) if is_known(&element) => Type::Vector(length as u32, element),
                (ANONYMOUS_STRUCT | NAMED_STRUCT, [_, fields @ ..]) if fields.iter().all(is_known) => {
                    Type::Struct(std::mem::take(&mut name), fields.to_vec())
                }
                _ => Type::Other,
            };
            self.types.push(ty);
        }
    }

    fn read_constants(&mut self, records: Vec<Record>) {
        const SET_TYPE: u64 = 1;
        const INTEGER: u64 = 4;
        for (code, operands) in records.into_iter().filter(|&(code, _)| code != SET_TYPE) {
            self.values.push(match (code, &operands[..]) {
                // The sign is the lowest bit.
                (INTEGER, &[bits]) if bits & 1 == 0 => bits >> 1,
                (INTEGER, &[bits]) => (bits >> 1).wrapping_neg(),
                _ => 0,
            });
        }
    }

    fn read_metadata(&mut self, records: Vec<Record>) {
        const STRING: u64 = 1;
        const VALUE: u64 = 2;
        const NODE: u64 = 3;
        const NAME: u64 = 4;
        const DISTINCT_NODE: u64 = 5;
        const KIND: u64 = 6;
        const NAMED_NODE: u64 = 10;
        let mut name = String::new();
        for (code, operands) in records {
            match (code, &operands[..]) {
                (KIND, _) => {}
                (NAME, letters) => name = text(letters),
                (NAMED_NODE, nodes) => {
                    self.named.push((std::mem::take(&mut name), nodes.iter().map(|node| node + 1).collect()));
                }
                (STRING, letters) => self.metadata.push(Metadata::Text(text(letters))),
                (VALUE, &[ty, value]) => self.metadata.push(Metadata::Value(ty, value)),
                (NODE | DISTINCT_NODE, _) => self.metadata.push(Metadata::Tuple(operands)),
                _ => self.metadata.push(Metadata::Other),
            }
        }
    }

    pub fn ty(&self, id: TypeId) -> &Type {
        self.types.get(id as usize).unwrap_or(&Type::Other)
    }

    /// What lies under every level of array, and how many levels there are.
    pub fn innermost(&self, mut id: TypeId) -> (TypeId, usize) {
        let mut levels = 0;
        while let &Type::Array(_, element) = self.ty(id) {
            (id, levels) = (element, levels + 1);
        }
        (id, levels)
    }

    pub fn fields(&self, id: TypeId) -> &[TypeId] {
        if let Type::Struct(_, fields) = self.ty(id) { fields } else { &[] }
    }

    /// The nodes of named metadata.
    pub fn named(&self, name: &str) -> impl Iterator<Item = Node<'_>> {
        let found = self.named.iter().filter(move |(own, _)| own == name);
        found.flat_map(|(_, nodes)| nodes).map(|&reference| self.node(reference))
    }

    /// The first node of named metadata.
    pub fn first(&self, name: &str) -> Node<'_> {
        self.named(name).next().unwrap_or(self.node(0))
    }

    fn node(&self, reference: u64) -> Node<'_> {
        let metadata = reference.checked_sub(1).and_then(|index| self.metadata.get(index as usize));
        Node { module: self, metadata: metadata.unwrap_or(&Metadata::Other) }
    }
}

/// A piece of metadata. What is null, missing or of another kind reads as zero or as empty.
#[derive(Clone, Copy)]
pub struct Node<'m> {
    module: &'m Module,
    metadata: &'m Metadata,
}

impl<'m> Node<'m> {
    fn references(self) -> &'m [u64] {
        if let Metadata::Tuple(references) = self.metadata { references } else { &[] }
    }

    pub fn items(self) -> impl Iterator<Item = Node<'m>> {
        self.references().iter().map(move |&reference| self.module.node(reference))
    }

    pub fn at(self, index: usize) -> Node<'m> {
        self.module.node(self.references().get(index).copied().unwrap_or(0))
    }

    /// The items from `start` on, two by two.
    pub fn pairs(self, start: usize) -> impl Iterator<Item = (Node<'m>, Node<'m>)> {
        (start..self.references().len()).step_by(2).map(move |index| (self.at(index), self.at(index + 1)))
    }

    /// The value with a tag, in a list of tags and values.
    pub fn tagged(self, tag: u32) -> Node<'m> {
        self.pairs(0).find(|(own, _)| own.number() == tag).map_or(self.module.node(0), |(_, value)| value)
    }

    pub fn exists(self) -> bool {
        !matches!(self.metadata, Metadata::Other)
    }

    pub fn text(self) -> &'m str {
        if let Metadata::Text(text) = self.metadata { text } else { "" }
    }

    pub fn wide_number(self) -> u64 {
        let &Metadata::Value(_, value) = self.metadata else { return 0 };
        self.module.values.get(value as usize).copied().unwrap_or(0)
    }

    pub fn number(self) -> u32 {
        self.wide_number() as u32
    }

    /// The type of a value, or the type that it points to.
    pub fn ty(self) -> TypeId {
        let &Metadata::Value(ty, _) = self.metadata else { return TypeId::MAX };
        if let &Type::Pointer(pointee) = self.module.ty(ty) { pointee } else { ty }
    }
}
