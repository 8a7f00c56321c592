//! Packs the grammar that `rspirv` generates from Khronos's JSON into the tables of `src/grammar.rs`.
//!
//! rspirv's own tables hold four pointers in each row, all of which the loader must relocate whenever a
//! position-independent program starts. These hold offsets instead, and keep rspirv itself out of the binary.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rspirv::binary::Disassemble;
use rspirv::dr::Operand;
use rspirv::grammar::{
    BaseInstruction, GLSL_STD_450_INSTRUCTION_TABLE, INSTRUCTION_TABLE, LogicalOperand,
    NONSEMANTIC_SHADER_DEBUGINFO_100_INSTRUCTION_TABLE,
};
use rspirv::spirv::{self, Capability};

struct Entry {
    name: String,
    operands: Vec<LogicalOperand>,
    capabilities: Vec<Capability>,
    extensions: Vec<&'static str>,
}

/// The entries, by the name of their operand kind and by their number.
type Entries = BTreeMap<(&'static str, u32), Entry>;

fn instruction<Op: Copy + Into<u32>>(prefix: &str, row: &BaseInstruction<'static, Op>) -> Entry {
    let (operands, capabilities, extensions) = (row.operands.into(), row.capabilities.into(), row.extensions.into());
    Entry { name: format!("{prefix}{}", row.opname), operands, capabilities, extensions }
}

fn enumerant(name: String, value: Operand) -> Entry {
    let (capabilities, extensions) = (value.required_capabilities(), value.required_extensions());
    Entry { name, operands: value.additional_operands(), capabilities, extensions }
}

/// rspirv has a Rust type for each enumeration, and no way to iterate over those types.
macro_rules! enumerations {
    (masks: $($mask:ident)*; values: $($value:ident)*) => {
        const MASKS: &[&str] = &[$(stringify!($mask)),*];

        fn add_enumerants(entries: &mut Entries) {
            $(for bits in spirv::$mask::all().iter().chain([spirv::$mask::empty()]) {
                entries.insert((stringify!($mask), bits.bits()), enumerant(bits.disassemble(), Operand::$mask(bits)));
            })*
            $(for value in (0..=u16::MAX.into()).filter_map(spirv::$value::from_u32) {
                let operand = Operand::$value(value);
                entries.insert((stringify!($value), value as u32), enumerant(operand.to_string(), operand));
            })*
        }
    };
}

// Those that a shader's instructions and decorations take as literals. A listing shows any other as a number.
enumerations! {
    masks: CooperativeMatrixOperands FPFastMathMode FunctionControl ImageOperands LoopControl MemoryAccess
        SelectionControl;
    values: AddressingModel BuiltIn Capability Decoration Dim ExecutionMode ExecutionModel FPRoundingMode GroupOperation
        ImageFormat LinkageType MemoryModel PackedVectorFormat SourceLanguage StorageClass
}

/// Finds `items` in `pool`, or appends them to it. Gives their position as a `Slice` of the generated code.
fn pooled<T: Clone + PartialEq>(pool: &mut Vec<T>, items: &[T]) -> String {
    let start = (0..pool.len()).find(|&start| pool[start..].starts_with(items)).unwrap_or_else(|| {
        pool.extend_from_slice(items);
        pool.len() - items.len()
    });
    format!("Slice({start}, {})", items.len())
}

fn main() {
    let mut entries = Entries::new();
    entries.extend(INSTRUCTION_TABLE.iter().map(|row| (("Opcode", row.opcode.into()), instruction("Op", row))));
    let glsl = GLSL_STD_450_INSTRUCTION_TABLE.iter();
    entries.extend(glsl.map(|row| (("GlslOpcode", row.opcode.into()), instruction("", row))));
    let debug = NONSEMANTIC_SHADER_DEBUGINFO_100_INSTRUCTION_TABLE.iter();
    entries.extend(debug.map(|row| (("DebugOpcode", row.opcode.into()), instruction("", row))));
    add_enumerants(&mut entries);

    let (mut text, mut operands, mut rows) = (String::new(), Vec::new(), String::new());
    let mut add_text = |name: &str| {
        let start = text.find(name).unwrap_or_else(|| {
            text += name;
            text.len() - name.len()
        });
        format!("Slice({start}, {})", name.len())
    };
    for ((kind, number), entry) in &entries {
        let extension = if let ("Capability", &[only]) = (*kind, &entry.extensions[..]) { only } else { "" };
        let (name, extension) = (add_text(&entry.name), add_text(extension));
        let capability = entry.capabilities.first().map(|&first| first as u16);
        let fields = format!("name: {name}, operands: {}", pooled(&mut operands, &entry.operands));
        rows += &format!("Entry {{ kind: Kind::{kind}, number: {number}, {fields}, ");
        rows += &format!("capability: {capability:?}, extension: {extension} }},\n");
    }
    let kinds = operands.iter().map(|operand| format!("{:?}", operand.kind));
    let kinds: BTreeSet<String> = kinds.chain(entries.keys().map(|key| key.0.to_owned())).collect();
    let operand = |it: &LogicalOperand| format!("Operand(Kind::{:?}, Quantifier::{:?}),\n", it.kind, it.quantifier);
    let code = format!(
        "#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)] pub enum Kind {{ {} }}
        const MASKS: &[Kind] = &[Kind::{}];
        static TEXT: &str = {text:?};
        static OPERANDS: &[Operand] = &[{}];
        static ENTRIES: &[Entry] = &[{rows}];",
        Vec::from_iter(kinds).join(", "),
        MASKS.join(", Kind::"),
        String::from_iter(operands.iter().map(operand)),
    );
    let folder = std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    std::fs::write(Path::new(&folder).join("grammar.rs"), code).expect("OUT_DIR is writable");
    println!("cargo::rerun-if-changed=build.rs");
}
