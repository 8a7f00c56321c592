//! [Metadata]: strings, values, and nodes that refer to other metadata.
//!
//! [Metadata]: https://releases.llvm.org/3.7.0/docs/LangRef.html#metadata

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{DebugNode, Metadata, Module, Value};

#[derive(PartialEq, Eq, Hash)]
pub enum MetadataKind {
    Null,
    String(String),
    Value(Value),
    Tuple(SmallVec<[Metadata; 10]>),
    Debug(DebugNode),
}

pub(super) struct MetadataTable {
    /// Each with whether it is `distinct`, which keeps a node apart from its equals.
    pub entries: Vec<(MetadataKind, bool)>,
    /// The entries that have been interned, with their hashes. Those that were read from bitcode are not among them.
    interned: HashTable<(u64, Metadata)>,
    /// The names of the kinds of attachment that follow [`Attachment::NAMES`].
    pub other_attachments: Vec<String>,
}

impl MetadataTable {
    pub fn with_capacity(count: usize) -> MetadataTable {
        let mut entries = Vec::with_capacity(count);
        entries.push((MetadataKind::Null, false));
        MetadataTable { entries, interned: HashTable::with_capacity(count), other_attachments: Vec::new() }
    }
}

/// A kind of metadata that an instruction can carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Attachment(pub(super) u32);

impl Attachment {
    pub const PRECISE: Attachment = Attachment(14);
    pub const CONTROL_FLOW_HINTS: Attachment = Attachment(15);
    pub const LOOP: Attachment = Attachment(16);
    pub const NON_UNIFORM: Attachment = Attachment(17);

    /// The kinds whose numbers LLVM fixes, and then DXIL's.
    #[rustfmt::skip]
    pub(super) const NAMES: [&str; 18] = [
        "dbg", "tbaa", "prof", "fpmath", "range", "tbaa.struct", "invariant.load", "alias.scope", "noalias",
        "nontemporal", "llvm.mem.parallel_loop_access", "nonnull", "dereferenceable", "dereferenceable_or_null",
        "dx.precise", "dx.controlflow.hints", "llvm.loop", "dx.nonuniform",
    ];

    /// The kind with a name, which is added to the module if it is new.
    pub fn named(module: &mut Module, name: &str) -> Attachment {
        let others = &mut module.metadata.other_attachments;
        let known = Attachment::NAMES.into_iter().chain(others.iter().map(String::as_str)).position(|it| it == name);
        Attachment(known.unwrap_or_else(|| {
            others.push(name.to_owned());
            Attachment::NAMES.len() + others.len() - 1
        }) as u32)
    }

    pub fn name(self, module: &Module) -> &str {
        let other = (self.0 as usize).checked_sub(Attachment::NAMES.len());
        other.map_or_else(|| Attachment::NAMES[self.0 as usize], |other| &module.metadata.other_attachments[other])
    }
}

impl Module {
    pub fn metadata(&self, metadata: Metadata) -> &MetadataKind {
        &self.metadata.entries[metadata.0 as usize].0
    }

    pub fn is_distinct(&self, metadata: Metadata) -> bool {
        self.metadata.entries[metadata.0 as usize].1
    }

    /// The operands of a tuple. Any other metadata has none.
    pub fn tuple(&self, metadata: Metadata) -> &[Metadata] {
        if let MetadataKind::Tuple(operands) = self.metadata(metadata) { operands } else { &[] }
    }

    pub fn distinct_metadata(&mut self, kind: MetadataKind) -> Metadata {
        self.metadata.entries.push((kind, true));
        Metadata(self.metadata.entries.len() as u32 - 1)
    }

    pub fn intern_metadata(&mut self, kind: MetadataKind) -> Metadata {
        let (hash, MetadataTable { entries, interned, .. }) = (FxBuildHasher.hash_one(&kind), &mut self.metadata);
        let entry = interned.entry(hash, |known| entries[known.1.0 as usize].0 == kind, |known| known.0);
        let add = || {
            entries.push((kind, false));
            (hash, Metadata(entries.len() as u32 - 1))
        };
        entry.or_insert_with(add).get().1
    }

    pub fn metadata_string(&mut self, text: &str) -> Metadata {
        self.intern_metadata(MetadataKind::String(text.to_owned()))
    }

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
        self.intern_metadata(MetadataKind::Tuple(SmallVec::from_slice(operands)))
    }

    /// `distinct !{itself, rest…}`, the form of a hint on a branch or loop.
    pub fn metadata_self_reference(&mut self, rest: &[Metadata]) -> Metadata {
        let itself = Metadata(self.metadata.entries.len() as u32);
        self.distinct_metadata(MetadataKind::Tuple([itself].iter().chain(rest).copied().collect()))
    }

    /// `!name = !{nodes…}`, in place of any that has the name.
    pub fn add_named_metadata(&mut self, name: &'static str, nodes: &[Metadata]) {
        self.named_metadata.insert(name.into(), nodes.to_vec());
    }
}
