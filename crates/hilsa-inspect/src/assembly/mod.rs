//! Prints a module as LLVM 3.7 assembly. Printing fails on what is damaged, or what DXIL never holds.

mod attributes;
mod body;
mod debug;
mod instruction;
mod metadata;
mod values;

use std::fmt::{self, Display, Write, from_fn};

use hilsa_base::text::list;
use rustc_hash::FxHashMap;

use self::attributes::{Attributes, Place};
use self::metadata::Nodes;
use crate::bitcode::{Metadata, Module, Type, TypeId, Value};

type Printed<T = ()> = Result<T, fmt::Error>;

/// A missing thing is damage.
trait Needed<T> {
    fn needed(self) -> Printed<T>;
}

impl<T> Needed<T> for Option<T> {
    fn needed(self) -> Printed<T> {
        self.ok_or(fmt::Error)
    }
}

fn quoted(text: &str) -> impl Display {
    from_fn(move |f| write!(f, "\"{}\"", escaped(text.bytes())))
}

fn escaped(bytes: impl Iterator<Item = u8> + Clone) -> impl Display {
    from_fn(move |f| {
        bytes.clone().try_for_each(|byte| match byte {
            b' '..=b'~' if !b"\"\\".contains(&byte) => f.write_char(byte.into()),
            _ => write!(f, "\\{byte:02X}"),
        })
    })
}

/// A name, in quotes if it needs them.
fn name(text: &str) -> impl Display {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "._-".contains(letter);
    let is_plain = text.chars().all(is_plain) && !text.starts_with(|first: char| first.is_ascii_digit());
    from_fn(move |f| if is_plain { f.write_str(text) } else { quoted(text).fmt(f) })
}

/// The names of the unnamed things in one scope, which are numbers in turn.
#[derive(Default)]
struct Numbers(u32);

impl Numbers {
    fn or(&mut self, own: Option<&String>) -> String {
        own.map(|own| name(own).to_string()).unwrap_or_else(|| {
            self.0 += 1;
            (self.0 - 1).to_string()
        })
    }
}

fn linkage(number: u64) -> Printed<&'static str> {
    Ok(match number {
        0 => "",
        2 => "appending ",
        3 => "internal ",
        9 => "private ",
        12 => "available_externally ",
        16 => "weak ",
        17 => "weak_odr ",
        18 => "linkonce ",
        19 => "linkonce_odr ",
        _ => return Err(fmt::Error),
    })
}

/// An alignment after `prefix`, from a field that holds one more than its logarithm, or zero for none.
fn alignment(prefix: &str, field: u64) -> impl Display {
    from_fn(move |f| (field & 31).checked_sub(1).map_or(Ok(()), |power| write!(f, "{prefix}align {}", 1u64 << power)))
}

fn calling_convention(number: u64) -> &'static str {
    const FAST: u64 = 8;
    if number == FAST { "fastcc " } else { "" }
}

struct Printer<'m> {
    module: &'m Module,
    type_ids: FxHashMap<&'m Type, TypeId>,
    attributes: Attributes,
    nodes: Nodes,
    /// Of each value of the module, and then of the function that is being printed. A constant's is empty.
    value_names: Vec<String>,
    /// What that function adds to the module's values and metadata.
    locals: Vec<Value>,
    local_metadata: Vec<Metadata>,
    block_names: Vec<String>,
}

pub fn write(out: &mut dyn Write, module: &Module) -> Printed {
    let mut numbers = Numbers::default();
    let value_name = |(id, value): (u64, &Value)| match value {
        Value::Global(_) | Value::Function(_) => format!("@{}", numbers.or(module.value_names.get(&id))),
        _ => String::new(),
    };
    let mut printer = Printer {
        module,
        type_ids: module.types.iter().zip(0..).collect(),
        attributes: Attributes::read(module)?,
        nodes: Nodes::default(),
        value_names: (0..).zip(&module.values).map(value_name).collect(),
        locals: Vec::new(),
        local_metadata: Vec::new(),
        block_names: Vec::new(),
    };
    writeln!(out, "target datalayout = {}\ntarget triple = {}\n", quoted(&module.data_layout), quoted(&module.triple))?;
    printer.structs(out)?;
    module.named.iter().flat_map(|(_, nodes)| nodes).for_each(|&node| printer.nodes.number(module, node));
    printer.definitions(out)?;
    printer.attributes.write_sets(out)?;
    printer.all_metadata(out)
}

impl Printer<'_> {
    fn structs(&self, out: &mut dyn Write) -> Printed {
        for ty in &self.module.types {
            match ty {
                Type::Struct(own, fields) if !own.is_empty() => {
                    writeln!(out, "%{} = type {}", name(own), self.fields(fields))?
                }
                Type::Opaque(own) => writeln!(out, "%{} = type opaque", name(own))?,
                _ => {}
            }
        }
        Ok(())
    }

    fn definitions(&mut self, out: &mut dyn Write) -> Printed {
        let (module, mut bodies) = (self.module, self.module.bodies.iter());
        for (id, value) in module.values.iter().enumerate() {
            match value {
                Value::Global(fields) => self.global(out, id, fields)?,
                Value::Function(fields) => {
                    let &[ty, _, is_declaration, ..] = &fields[..] else { return Err(fmt::Error) };
                    let parameters = self.signature(ty)?.1;
                    let body = if is_declaration == 0 { Some(bodies.next().needed()?) } else { None };
                    self.enter(parameters, body)?;
                    self.function_head(out, id, fields)?;
                    body.map_or(Ok(()), |body| self.body(out, body))?;
                    writeln!(out)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn global(&self, out: &mut dyn Write, id: usize, fields: &[u64]) -> Printed {
        let &[ty, flags, initializer, linked, aligned, ..] = fields else { return Err(fmt::Error) };
        let linkage = if initializer == 0 && linked == 0 { "external " } else { linkage(linked)? };
        let is_unnamed = fields.get(8).is_some_and(|&flag| flag != 0);
        let gap = if id == 0 { "\n" } else { "" };
        write!(out, "{gap}{} = {linkage}{}", self.value_names[id], if is_unnamed { "unnamed_addr " } else { "" })?;
        if flags >> 2 != 0 {
            write!(out, "addrspace({}) ", flags >> 2)?;
        }
        write!(out, "{} {}", if flags & 1 != 0 { "constant" } else { "global" }, self.ty(ty))?;
        if let Some(contents) = initializer.checked_sub(1) {
            write!(out, " {}", self.value(contents))?;
        }
        writeln!(out, "{}", alignment(", ", aligned))
    }

    fn function_head(&self, out: &mut dyn Write, id: usize, fields: &[u64]) -> Printed {
        let &[ty, convention, is_declaration, linked, set, aligned, ..] = fields else { return Err(fmt::Error) };
        let (result, parameters) = self.signature(ty)?;
        let keyword = if is_declaration == 0 { "define" } else { "declare" };
        let names = &self.value_names[self.module.values.len()..];
        let parameter = |(index, &ty): (usize, &TypeId)| {
            from_fn(move |f| {
                write!(f, "{}{}", self.ty(ty), self.attributes.at(set, Place::Parameter(index)))?;
                let own = names.get(index).filter(|own| !own[1..].starts_with(|first: char| first.is_ascii_digit()));
                own.map_or(Ok(()), |own| write!(f, " {own}"))
            })
        };
        write!(out, "\n{keyword} {}{}", linkage(linked)?, calling_convention(convention))?;
        write!(out, "{}{} ", self.attributes.at(set, Place::Result), self.ty(result))?;
        write!(out, "{}({})", self.value_names[id], list(parameters.iter().enumerate().map(parameter)))?;
        write!(out, "{}{}", self.attributes.at(set, Place::Function), alignment(" ", aligned))
    }
}
