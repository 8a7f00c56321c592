//! SPIR-V's [grammar]: the name and operands of each instruction and enumerant, and what enables it. The build script
//! generates the tables, and [`Kind`] with the grammar's names for operand kinds.
//!
//! [grammar]: https://registry.khronos.org/SPIR-V/specs/unified1/MachineReadableGrammar.html

use std::ops::Range;

use spirv::Capability;

include!(concat!(env!("OUT_DIR"), "/grammar.rs"));

/// A core instruction (`Kind::Opcode`), an extended one (`Kind::GlslOpcode`, `Kind::DebugOpcode`), an enumerant or a
/// bit of a mask.
pub struct Entry {
    kind: Kind,
    number: u32,
    name: Slice,
    operands: Slice,
    capability: Option<u16>,
    extension: Slice,
}

#[derive(Clone, Copy)]
pub struct Operand(pub Kind, pub Quantifier);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quantifier {
    One,
    ZeroOrOne,
    ZeroOrMore,
}

/// A start and a length in one of the tables.
#[derive(Clone, Copy)]
struct Slice(u16, u16);

impl Slice {
    fn range(self) -> Range<usize> {
        self.0.into()..(self.0 + self.1).into()
    }
}

impl Kind {
    /// Whether an operand of this kind is a set of bits, each with an entry of its own.
    pub fn is_mask(self) -> bool {
        MASKS.contains(&self)
    }

    pub fn entry(self, number: u32) -> Option<&'static Entry> {
        ENTRIES.binary_search_by_key(&(self, number), |entry| (entry.kind, entry.number)).ok().map(|at| &ENTRIES[at])
    }

    /// Empty for a number that the grammar lacks.
    pub fn name(self, number: u32) -> &'static str {
        self.entry(number).map_or("", Entry::name)
    }
}

impl Entry {
    pub fn name(&self) -> &'static str {
        &TEXT[self.name.range()]
    }

    /// An instruction's operands, or those that follow an enumerant.
    pub fn operands(&self) -> &'static [Operand] {
        &OPERANDS[self.operands.range()]
    }

    pub fn has_result_type(&self) -> bool {
        matches!(self.operands(), [Operand(Kind::IdResultType, _), ..])
    }

    /// The first of the capabilities that enable it.
    pub fn capability(&self) -> Option<Capability> {
        Capability::from_u32(self.capability?.into())
    }

    /// For a capability, the extension that provides it, if exactly one does.
    pub fn extension(&self) -> Option<&'static str> {
        Some(&TEXT[self.extension.range()]).filter(|name| !name.is_empty())
    }
}
