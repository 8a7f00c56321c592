//! Prints the nodes of debug information. DWARF's tags, encodings and flags stay numbers, which LLVM also reads.

use std::fmt::{Display, Write, from_fn};

use hilsa_base::text::list;

use super::{Needed, Printed, Printer, quoted};
use crate::bitcode::{Metadata, Record};

const EXPRESSION: u64 = 29;

/// The code, name and fields of each kind of node. A field is a number, unless it is marked: `!` is a reference,
/// `#` an index of metadata, `?` a truth and `-` a number with a sign.
const KINDS: [(u64, &str, &str); 18] = [
    (7, "Location", "line column #scope !inlinedAt"),
    (13, "Subrange", "count -lowerBound"),
    (14, "Enumerator", "-value !name"),
    (15, "BasicType", "tag !name size align encoding"),
    (16, "File", "!filename !directory"),
    (17, "DerivedType", "tag !name !file line !scope !baseType size align offset flags !extraData"),
    (
        18,
        "CompositeType",
        "tag !name !file line !scope !baseType size align offset flags !elements runtimeLang \
                           !vtableHolder !templateParams !identifier",
    ),
    (19, "SubroutineType", "flags !types"),
    (
        20,
        "CompileUnit",
        "language !file !producer ?isOptimized !flags runtimeVersion !splitDebugFilename emissionKind \
                         !enums !retainedTypes !subprograms !globals !imports dwoId",
    ),
    (
        21,
        "Subprogram",
        "!scope !name !linkageName !file line !type ?isLocal ?isDefinition scopeLine !containingType \
                        virtuality virtualIndex flags ?isOptimized !function !templateParams !declaration !variables",
    ),
    (22, "LexicalBlock", "!scope !file line column"),
    (23, "LexicalBlockFile", "!scope !file discriminator"),
    (24, "Namespace", "!scope !file !name line"),
    (25, "TemplateTypeParameter", "!name !type"),
    (26, "TemplateValueParameter", "tag !name !type !value"),
    (27, "GlobalVariable", "!scope !name !linkageName !file line !type ?isLocal ?isDefinition !variable !declaration"),
    (28, "LocalVariable", "tag !scope !name !file line !type arg flags"),
    (31, "ImportedEntity", "tag !scope !entity line !name"),
];

#[derive(Clone, Copy)]
enum Field {
    Number(i64),
    Truth(bool),
    Reference(u64),
}

/// A record's first operand says whether it is distinct, and its fields follow.
fn fields((code, operands): &Record) -> impl Iterator<Item = (&'static str, Field)> + Clone {
    let names = KINDS.iter().find(|kind| kind.0 == *code).map_or("", |kind| kind.2);
    names.split_whitespace().zip(operands.iter().skip(1)).map(|(marked, &operand)| match marked.split_at(1) {
        ("!", name) => (name, Field::Reference(operand)),
        ("#", name) => (name, Field::Reference(operand.wrapping_add(1))),
        ("?", name) => (name, Field::Truth(operand != 0)),
        ("-", name) => (name, Field::Number((operand >> 1).cast_signed() ^ -(operand & 1).cast_signed())),
        _ => (marked, Field::Number(operand.cast_signed())),
    })
}

pub(super) fn references(record: &Record) -> impl Iterator<Item = u64> {
    fields(record).filter_map(|(_, field)| if let Field::Reference(reference) = field { Some(reference) } else { None })
}

impl Printer<'_> {
    pub(super) fn debug_node(&self, out: &mut dyn Write, record: &Record) -> Printed {
        let (&is_distinct, operands) = record.1.split_first().needed()?;
        write!(out, "{}", if is_distinct & 1 != 0 { "distinct " } else { "" })?;
        if record.0 == EXPRESSION {
            return writeln!(out, "!DIExpression({})", list(operands.iter()));
        }
        let name = KINDS.iter().find(|kind| kind.0 == record.0).needed()?.1;
        let given = fields(record).filter(|(_, field)| !matches!(field, Field::Reference(0)));
        writeln!(out, "!DI{name}({})", list(given.map(|(name, field)| self.debug_field(name, field))))
    }

    fn debug_field(&self, name: &str, field: Field) -> impl Display {
        from_fn(move |f| match field {
            Field::Number(number) => write!(f, "{name}: {number}"),
            Field::Truth(truth) => write!(f, "{name}: {truth}"),
            Field::Reference(reference) => match self.metadata_at(reference)? {
                Metadata::Text(text) => write!(f, "{name}: {}", quoted(text)),
                _ => write!(f, "{name}: {}", self.metadata(reference)),
            },
        })
    }
}
