//! Metadata: strings, constants, and nodes that list other metadata.

use smallvec::SmallVec;

use super::{Module, Value};

/// One more than a position in the module's table of metadata, as a node's record holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Metadata(pub(super) u32);

impl Metadata {
    pub const NULL: Metadata = Metadata(0);
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum MetadataKind {
    String(String),
    Value(Value),
    Node(SmallVec<[Metadata; 10]>),
    /// A distinct node whose first operand is itself. The number keeps it apart from its equals.
    SelfReference(u32, Vec<Metadata>),
    Debug(DebugNode),
}

/// What line tables need of LLVM's debug information. Names and paths are strings, and lists are nodes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum DebugNode {
    File {
        path: Metadata,
        directory: Metadata,
    },
    FunctionType {
        types: Metadata,
    },
    Function {
        name: Metadata,
        file: Metadata,
        line: u32,
        ty: Metadata,
        function: Metadata,
    },
    /// The part of a function that comes from another file.
    FunctionInFile {
        function: Metadata,
        file: Metadata,
    },
    Unit {
        file: Metadata,
        producer: Metadata,
        functions: Metadata,
    },
}

impl Module {
    fn intern_metadata(&mut self, kind: MetadataKind) -> Metadata {
        Metadata(self.metadata.insert_full(kind).0 as u32 + 1)
    }

    pub fn metadata_string(&mut self, text: &str) -> Metadata {
        self.intern_metadata(MetadataKind::String(text.to_owned()))
    }

    /// A constant, global or function.
    pub fn metadata_value(&mut self, value: Value) -> Metadata {
        self.intern_metadata(MetadataKind::Value(value))
    }

    pub fn metadata_i32(&mut self, number: u32) -> Metadata {
        self.small_metadata.get(number).unwrap_or_else(|| {
            let value = self.i32(number);
            let metadata = self.metadata_value(value);
            self.small_metadata.keep(number, metadata)
        })
    }

    pub fn metadata_node(&mut self, operands: &[Metadata]) -> Metadata {
        self.intern_metadata(MetadataKind::Node(SmallVec::from_slice(operands)))
    }

    /// `distinct !{itself, rest…}`, the form of a hint on a branch or loop.
    pub fn metadata_self_reference(&mut self, rest: &[Metadata]) -> Metadata {
        self.intern_metadata(MetadataKind::SelfReference(self.metadata.len() as u32, rest.to_vec()))
    }

    pub fn metadata_debug(&mut self, node: DebugNode) -> Metadata {
        self.intern_metadata(MetadataKind::Debug(node))
    }

    /// `!name = !{nodes…}`.
    pub fn add_named_metadata(&mut self, name: &'static str, nodes: &[Metadata]) {
        self.named_metadata.push((name, nodes.to_vec()));
    }
}
