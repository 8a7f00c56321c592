//! Prints a module as LLVM 3.7 assembly.

mod body;

use std::fmt::{self, Display, Formatter, from_fn};

use hilsa_base::text::list;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::metadata::MetadataKind;
use super::{AddressSpace, Attribute, Constant, DebugNode, Function, Global, Linkage, Metadata, Module, TRIPLE};
use super::{Attributes, Type, TypeKind, Value};

fn quoted(text: &str) -> impl Display {
    from_fn(move |f| {
        f.write_str("\"")?;
        text.bytes().try_for_each(|byte| match byte {
            b' '..=b'~' if !b"\"\\".contains(&byte) => write!(f, "{}", char::from(byte)),
            _ => write!(f, "\\{byte:02X}"),
        })?;
        f.write_str("\"")
    })
}

/// A name, in quotes if it needs them.
fn name(text: &str) -> impl Display {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "._-".contains(letter);
    let is_plain = text.chars().all(is_plain) && !text.starts_with(|first: char| first.is_ascii_digit());
    from_fn(move |f| if is_plain { f.write_str(text) } else { quoted(text).fmt(f) })
}

/// In decimal if six places keep the number exactly, and else by its bits.
fn float(f: &mut Formatter, ty: Type, bits: u64) -> fmt::Result {
    let number = match ty {
        Type::HALF => return write!(f, "0xH{bits:04X}"),
        Type::FLOAT => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    };
    let decimal = format!("{number:.6e}");
    match decimal.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) if decimal.parse() == Ok(number) => write!(f, "{digits}e{power:+03}"),
        _ => write!(f, "0x{:X}", number.to_bits()),
    }
}

struct Printer<'a> {
    module: &'a Module,
    /// The number of each node. Strings and values are printed where they are used.
    node_numbers: Vec<usize>,
    attribute_sets: IndexSet<Attributes, FxBuildHasher>,
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let mut nodes = 0;
        let number = |kind: &MetadataKind| {
            let own = nodes;
            nodes += usize::from(!matches!(kind, MetadataKind::String(_) | MetadataKind::Value(_)));
            own
        };
        let printer = Printer {
            module: self,
            attribute_sets: self.attribute_sets(),
            node_numbers: self.metadata.iter().map(number).collect(),
        };
        writeln!(f, "target datalayout = \"{}\"\ntarget triple = \"{TRIPLE}\"\n", self.data_layout())?;
        printer.structs(f)?;
        self.globals.values().try_for_each(|global| printer.global(f, global))?;
        let (mut defined, declared): (Vec<_>, Vec<_>) =
            self.functions.values().partition(|function| function.body.is_some());
        defined.extend(declared);
        defined.into_iter().try_for_each(|function| printer.function(f, function))?;
        printer.attributes(f)?;
        printer.all_metadata(f)
    }
}

impl Printer<'_> {
    fn ty(&self, ty: Type) -> impl Display {
        from_fn(move |f| self.write_type(f, ty))
    }

    fn types(&self, types: &[Type]) -> impl Display {
        list(types.iter().map(|&ty| self.ty(ty)))
    }

    fn write_type(&self, f: &mut Formatter, ty: Type) -> fmt::Result {
        match self.module.kind(ty) {
            TypeKind::Void => f.write_str("void"),
            TypeKind::Integer(width) => write!(f, "i{width}"),
            TypeKind::Half => f.write_str("half"),
            TypeKind::Float => f.write_str("float"),
            TypeKind::Double => f.write_str("double"),
            &TypeKind::Pointer(pointee, AddressSpace::Default) => write!(f, "{}*", self.ty(pointee)),
            &TypeKind::Pointer(pointee, space) => write!(f, "{} addrspace({})*", self.ty(pointee), space as u8),
            &TypeKind::Array(element, length) => write!(f, "[{length} x {}]", self.ty(element)),
            &TypeKind::Vector(element, lanes) => write!(f, "<{lanes} x {}>", self.ty(element)),
            TypeKind::Struct(own, fields) if own.is_empty() => write!(f, "{{ {} }}", self.types(fields)),
            TypeKind::Struct(own, _) => write!(f, "%{}", name(own)),
            TypeKind::Function(types) => write!(f, "{} ({})", self.ty(types[0]), self.types(&types[1..])),
        }
    }

    fn structs(&self, f: &mut Formatter) -> fmt::Result {
        for kind in &self.module.types {
            if let TypeKind::Struct(own, fields) = kind
                && !own.is_empty()
            {
                writeln!(f, "%{} = type {{ {} }}", name(own), self.types(fields))?;
            }
        }
        if self.module.globals.is_empty() { Ok(()) } else { writeln!(f) }
    }

    /// A global, function or constant, after its type.
    fn typed(&self, value: Value) -> impl Display {
        from_fn(move |f| {
            write!(f, "{} ", self.ty(self.module.type_of(value)))?;
            self.write_value(f, value)
        })
    }

    fn write_value(&self, f: &mut Formatter, value: Value) -> fmt::Result {
        let module = self.module;
        let (ty, constant) = match value {
            Value::Global(id) => return write!(f, "@{}", name(&module.globals[id].name)),
            Value::Function(id) => return write!(f, "@{}", name(&module.functions[id].name)),
            _ => (module.type_of(value), module.as_constant(value).unwrap_or(&Constant::Undefined)),
        };
        match (constant, module.kind(ty)) {
            (Constant::Undefined, _) => f.write_str("undef"),
            (Constant::Null, TypeKind::Array(..) | TypeKind::Vector(..) | TypeKind::Struct(..)) => {
                f.write_str("zeroinitializer")
            }
            (Constant::Null, _) => self.write_scalar(f, ty, 0),
            (&Constant::Integer(number), _) => self.write_scalar(f, ty, number.cast_unsigned()),
            (&Constant::Float(bits), _) => float(f, ty, bits),
            (Constant::Data(elements), kind) => {
                let element = if let &TypeKind::Array(element, _) = kind { element } else { ty };
                let typed = |&bits| {
                    from_fn(move |f| write!(f, "{} ", self.ty(element)).and(self.write_scalar(f, element, bits)))
                };
                write!(f, "[{}]", list(elements.iter().map(typed)))
            }
            (Constant::Aggregate(parts), kind) => {
                let parts = list(parts.iter().map(|&part| self.typed(part)));
                match kind {
                    TypeKind::Array(..) => write!(f, "[{parts}]"),
                    TypeKind::Vector(..) => write!(f, "<{parts}>"),
                    _ => write!(f, "{{ {parts} }}"),
                }
            }
            (Constant::ElementPointer(operands), _) => {
                let whole = self.ty(module.pointee(module.type_of(operands[0])).0);
                write!(
                    f,
                    "getelementptr inbounds ({whole}, {})",
                    list(operands.iter().map(|&operand| self.typed(operand)))
                )
            }
        }
    }

    fn write_scalar(&self, f: &mut Formatter, ty: Type, bits: u64) -> fmt::Result {
        match *self.module.kind(ty) {
            TypeKind::Integer(1) => write!(f, "{}", bits != 0),
            TypeKind::Integer(width) => write!(f, "{}", (bits << (64 - width)).cast_signed() >> (64 - width)),
            _ => float(f, ty, bits),
        }
    }

    fn global(&self, f: &mut Formatter, global: &Global) -> fmt::Result {
        let (ty, space) = self.module.pointee(global.pointer);
        write!(f, "@{} = ", name(&global.name))?;
        match (global.linkage, global.initializer) {
            (Linkage::Internal, _) => f.write_str("internal ")?,
            (Linkage::External, None) => f.write_str("external ")?,
            (Linkage::External, Some(_)) => {}
        }
        if space != AddressSpace::Default {
            write!(f, "addrspace({}) ", space as u8)?;
        }
        f.write_str(if global.is_constant { "constant " } else { "global " })?;
        match global.initializer {
            Some(contents) => self.typed(contents).fmt(f)?,
            None => self.write_type(f, ty)?,
        }
        if global.alignment != 0 {
            write!(f, ", align {}", global.alignment)?;
        }
        writeln!(f)
    }

    fn function(&self, f: &mut Formatter, function: &Function) -> fmt::Result {
        let (result, parameters) = self.module.signature(function.ty);
        let keywords = match (&function.body, function.linkage) {
            (None, _) => "declare",
            (Some(_), Linkage::External) => "define",
            (Some(_), Linkage::Internal) => "define internal",
        };
        write!(f, "\n{keywords} {} @{}({})", self.ty(result), name(&function.name), self.types(parameters))?;
        if let Some(set) = self.attribute_sets.get_index_of(&function.attributes) {
            write!(f, " #{set}")?;
        }
        function.body.as_ref().map_or(Ok(()), |body| self.body(f, body, parameters))?;
        writeln!(f)
    }

    fn attributes(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f)?;
        for (number, set) in self.attribute_sets.iter().enumerate() {
            write!(f, "attributes #{number} = {{")?;
            set.each().try_for_each(|attribute| match attribute {
                Attribute::Known(keyword, _) => write!(f, " {keyword}"),
                Attribute::Text(key, "") => write!(f, " {}", quoted(key)),
                Attribute::Text(key, value) => write!(f, " {}={}", quoted(key), quoted(value)),
            })?;
            writeln!(f, " }}")?;
        }
        writeln!(f)
    }

    /// Metadata as an operand.
    fn metadata(&self, metadata: Metadata) -> impl Display {
        from_fn(move |f| {
            match (metadata.0 as usize).checked_sub(1).map(|index| (index, &self.module.metadata[index])) {
                None => f.write_str("null"),
                Some((_, MetadataKind::String(text))) => write!(f, "!{}", quoted(text)),
                Some((_, &MetadataKind::Value(value))) => self.typed(value).fmt(f),
                Some((index, _)) => write!(f, "!{}", self.node_numbers[index]),
            }
        })
    }

    fn operands(&self, operands: &[Metadata]) -> impl Display {
        list(operands.iter().map(|&operand| self.metadata(operand)))
    }

    fn all_metadata(&self, f: &mut Formatter) -> fmt::Result {
        for (own, nodes) in &self.module.named_metadata {
            writeln!(f, "!{own} = !{{{}}}", self.operands(nodes))?;
        }
        writeln!(f)?;
        self.module.metadata.iter().zip(&self.node_numbers).try_for_each(|(kind, number)| match kind {
            MetadataKind::String(_) | MetadataKind::Value(_) => Ok(()),
            MetadataKind::Node(operands) => writeln!(f, "!{number} = !{{{}}}", self.operands(operands)),
            MetadataKind::SelfReference(_, rest) => {
                writeln!(f, "!{number} = distinct !{{!{number}, {}}}", self.operands(rest))
            }
            &MetadataKind::Debug(node) => writeln!(f, "!{number} = {}", self.debug_node(node)),
        })
    }

    fn debug_node(&self, node: DebugNode) -> String {
        // A field that is a string has no `!`.
        let show = |metadata| self.metadata(metadata).to_string().replacen("!\"", "\"", 1);
        match node {
            DebugNode::File { path, directory } => {
                format!("!DIFile(filename: {}, directory: {})", show(path), show(directory))
            }
            DebugNode::FunctionType { types } => format!("!DISubroutineType(types: {})", show(types)),
            DebugNode::Function { name, file, line, ty, function } => {
                let [name, file, ty] = [name, file, ty].map(show);
                let place = format!("scope: {file}, file: {file}, line: {line}, scopeLine: {line}");
                format!("!DISubprogram(name: {name}, {place}, type: {ty}, function: {})", self.metadata(function))
            }
            DebugNode::FunctionInFile { function, file } => {
                format!("!DILexicalBlockFile(scope: {}, file: {}, discriminator: 0)", show(function), show(file))
            }
            DebugNode::Unit { file, producer, functions } => {
                let [file, producer, functions] = [file, producer, functions].map(show);
                let fields = format!("file: {file}, producer: {producer}, emissionKind: 1, subprograms: {functions}");
                format!("distinct !DICompileUnit(language: DW_LANG_C_plus_plus, {fields})")
            }
        }
    }
}
