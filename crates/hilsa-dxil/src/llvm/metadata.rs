//! Metadata: strings, constants, and nodes that list other metadata.

use smallvec::SmallVec;

use super::{Module, Value};

/// One more than a position in the module's table of metadata.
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

/// Of the record of a [`DebugNode`].
#[derive(Clone, Copy)]
pub(super) enum Field {
    Number(u32),
    Node(Metadata),
}

impl DebugNode {
    /// Its code in bitcode, and its fields. The first says whether the node is distinct. Zeros stand for what line
    /// tables have no use for.
    pub(super) fn record(self) -> (u32, Vec<Field>) {
        use Field::{Node, Number};
        const FILE: u32 = 16;
        const SUBROUTINE_TYPE: u32 = 19;
        const UNIT: u32 = 20;
        const SUBPROGRAM: u32 = 21;
        const BLOCK_IN_FILE: u32 = 23;
        const C_PLUS_PLUS: Field = Number(4);
        const FULL_EMISSION: Field = Number(1);
        const NO: Field = Number(0);
        const YES: Field = Number(1);
        match self {
            DebugNode::File { path, directory } => (FILE, vec![NO, Node(path), Node(directory)]),
            DebugNode::FunctionType { types } => (SUBROUTINE_TYPE, vec![NO, NO, Node(types)]),
            DebugNode::Function { name, file, line, ty, function } => {
                let (file, line) = (Node(file), Number(line));
                let head = [NO, file, Node(name), NO, file, line, Node(ty), NO, YES, line];
                (SUBPROGRAM, [&head[..], &[NO; 5], &[Node(function)], &[NO; 3]].concat())
            }
            DebugNode::FunctionInFile { function, file } => (BLOCK_IN_FILE, vec![NO, Node(function), Node(file), NO]),
            DebugNode::Unit { file, producer, functions } => {
                let head = [YES, C_PLUS_PLUS, Node(file), Node(producer)];
                (UNIT, [&head[..], &[NO; 4], &[FULL_EMISSION, NO, NO, Node(functions)], &[NO; 3]].concat())
            }
        }
    }
}

impl Module {
    pub(super) fn metadata_kind(&self, metadata: Metadata) -> &MetadataKind {
        &self.metadata[metadata.0 as usize - 1]
    }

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

    /// `!name = !{nodes…}`, in place of any that has the name.
    pub fn add_named_metadata(&mut self, name: &'static str, nodes: &[Metadata]) {
        self.named_metadata.insert(name, nodes.to_vec());
    }
}
