//! A module of LLVM 3.7 bitcode: its types, values and metadata. The bodies of its functions stay records.

mod metadata;
mod stream;
mod types;

use rustc_hash::FxHashMap;

pub(crate) use self::metadata::Metadata;
pub use self::metadata::Node;
pub(crate) use self::stream::{Block, Record};
pub use self::types::{Type, TypeId};
use crate::container::word;

pub(crate) mod block {
    pub const ATTRIBUTE_SETS: u64 = 9;
    pub const ATTRIBUTE_GROUPS: u64 = 10;
    pub const CONSTANTS: u64 = 11;
    pub const FUNCTION: u64 = 12;
    pub const SYMBOLS: u64 = 14;
    pub const METADATA: u64 = 15;
    pub const ATTACHMENTS: u64 = 16;
    pub const TYPES: u64 = 17;
}

#[derive(Default)]
pub struct Module {
    pub(crate) triple: String,
    pub(crate) data_layout: String,
    pub(crate) types: Vec<Type>,
    pub(crate) values: Vec<Value>,
    pub(crate) value_names: FxHashMap<u64, String>,
    pub(crate) metadata: Vec<Metadata>,
    pub(crate) named: Vec<(String, Vec<u64>)>,
    pub(crate) attachment_names: FxHashMap<u64, String>,
    /// Each lists the ids of groups.
    pub(crate) attribute_sets: Vec<Record>,
    pub(crate) attribute_groups: Vec<Record>,
    /// In the order of the functions that have one.
    pub(crate) bodies: Vec<Block>,
}

pub(crate) enum Value {
    /// The fields of its record.
    Global(Vec<u64>),
    Function(Vec<u64>),
    Constant(TypeId, Record),
    /// An argument, or an instruction's result.
    Local(TypeId),
}

pub(crate) const INTEGER_CONSTANT: u64 = 4;

impl Value {
    pub(crate) fn constants(records: Vec<Record>) -> impl Iterator<Item = Value> {
        const SET_TYPE: u64 = 1;
        let mut ty = TypeId::MAX;
        records.into_iter().filter_map(move |record| match record {
            (SET_TYPE, operands) => {
                ty = operands.first().copied().unwrap_or(TypeId::MAX);
                None
            }
            _ => Some(Value::Constant(ty, record)),
        })
    }

    /// Zero for what is not an integer.
    pub(crate) fn integer(&self) -> u64 {
        match self {
            Value::Constant(_, (INTEGER_CONSTANT, operands)) => operands.first().map_or(0, |&field| signed(field)),
            _ => 0,
        }
    }
}

/// The two's complement of a field that has its sign in the lowest bit. Minus zero is the least number.
pub(crate) fn signed(field: u64) -> u64 {
    match field {
        1 => 1 << 63,
        _ if field & 1 == 0 => field >> 1,
        _ => (field >> 1).wrapping_neg(),
    }
}

pub(crate) fn text(operands: &[u64]) -> String {
    String::from_utf8_lossy(&operands.iter().map(|&byte| byte as u8).collect::<Vec<_>>()).into_owned()
}

/// The names that a table of symbols gives, in its records of one kind.
pub(crate) fn symbols(records: &[Record], kind: u64) -> impl Iterator<Item = (u64, String)> {
    let entries = records.iter().filter(move |record| record.0 == kind);
    entries.filter_map(|(_, operands)| operands.split_first().map(|(&id, letters)| (id, text(letters))))
}

pub(crate) const VALUE_SYMBOL: u64 = 1;

impl Module {
    /// Reads a program part, without its code.
    pub fn declarations(program: &[u8]) -> Option<Module> {
        Module::read(program, &[block::FUNCTION])
    }

    /// A program part has two words, then a header that says where the bitcode lies.
    pub(crate) fn read(program: &[u8], skipped: &[u64]) -> Option<Module> {
        const TRIPLE: u64 = 2;
        const DATA_LAYOUT: u64 = 3;
        const GLOBAL: u64 = 7;
        const FUNCTION: u64 = 8;
        let header = program.get(8..)?;
        let bitcode = header.get(word(header, 8)? as usize..)?.get(..word(header, 12)? as usize)?;
        let (top, mut module) = (stream::read_module(bitcode, skipped)?, Module::default());
        for (code, operands) in top.records {
            match code {
                TRIPLE => module.triple = text(&operands),
                DATA_LAYOUT => module.data_layout = text(&operands),
                GLOBAL => module.values.push(Value::Global(operands)),
                FUNCTION => module.values.push(Value::Function(operands)),
                _ => {}
            }
        }
        for inner in top.blocks {
            match inner.id {
                block::ATTRIBUTE_SETS => module.attribute_sets = inner.records,
                block::ATTRIBUTE_GROUPS => module.attribute_groups = inner.records,
                block::TYPES => module.types = types::read(inner.records)?,
                block::CONSTANTS => module.values.extend(Value::constants(inner.records)),
                block::METADATA => module.read_metadata(inner.records),
                block::SYMBOLS => module.value_names.extend(symbols(&inner.records, VALUE_SYMBOL)),
                block::FUNCTION => module.bodies.push(inner),
                _ => {}
            }
        }
        Some(module)
    }
}
