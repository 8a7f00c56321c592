//! A module's metadata, and walks through it that forgive what is missing.

use super::stream::Record;
use super::{Module, Type, TypeId, Value, text};

pub(crate) enum Metadata {
    Text(String),
    Value(TypeId, u64),
    /// A reference is one more than an index, and zero is null.
    Tuple {
        references: Vec<u64>,
        is_distinct: bool,
    },
    Debug(Record),
    Null,
}

const STRING: u64 = 1;
const VALUE: u64 = 2;
const NODE: u64 = 3;
const NAME: u64 = 4;
const DISTINCT_NODE: u64 = 5;
const KIND: u64 = 6;
const NAMED_NODE: u64 = 10;

impl Metadata {
    pub(crate) fn new((code, operands): Record) -> Metadata {
        match (code, &operands[..]) {
            (STRING, letters) => Metadata::Text(text(letters)),
            (VALUE, &[ty, value]) => Metadata::Value(ty, value),
            (NODE | DISTINCT_NODE, _) => Metadata::Tuple { references: operands, is_distinct: code == DISTINCT_NODE },
            _ => Metadata::Debug((code, operands)),
        }
    }
}

impl Module {
    pub(super) fn read_metadata(&mut self, records: Vec<Record>) {
        let mut name = String::new();
        for (code, operands) in records {
            match (code, &operands[..]) {
                (KIND, &[kind, ref letters @ ..]) => _ = self.attachment_names.insert(kind, text(letters)),
                (NAME, letters) => name = text(letters),
                (NAMED_NODE, nodes) => {
                    self.named
                        .push((std::mem::take(&mut name), nodes.iter().map(|node| node.wrapping_add(1)).collect()));
                }
                _ => self.metadata.push(Metadata::new((code, operands))),
            }
        }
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
        Node { module: self, metadata: metadata.unwrap_or(&Metadata::Null) }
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
        if let Metadata::Tuple { references, .. } = self.metadata { references } else { &[] }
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
        !matches!(self.metadata, Metadata::Null)
    }

    pub fn text(self) -> &'m str {
        if let Metadata::Text(text) = self.metadata { text } else { "" }
    }

    pub fn wide_number(self) -> u64 {
        let &Metadata::Value(_, value) = self.metadata else { return 0 };
        self.module.values.get(value as usize).map_or(0, Value::integer)
    }

    pub fn number(self) -> u32 {
        self.wide_number() as u32
    }

    /// The type of a value, or the type that it points to.
    pub fn ty(self) -> TypeId {
        let &Metadata::Value(ty, _) = self.metadata else { return TypeId::MAX };
        if let &Type::Pointer(pointee, _) = self.module.ty(ty) { pointee } else { ty }
    }
}
