//! Whole modules: their types, globals, entry points and functions.

use std::fmt::{self, Display, Formatter};

use hilsa_base::Span;

use super::body::PartialBody;
use super::reader::{ParseError, Parsed, Reader};
use super::syntax::Syntax;
use super::writer::{Writer, spelled};
use crate::debug::DebugInfo;
use crate::{Body, Field, Function, FunctionId, Global, GlobalId, GlobalKind, InlineTypeId, InstId};
use crate::{DeclaredTypeId, Module, ScopeId, Struct, StructId, Type, VariableId};

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (context, mut functions) = (&self.context, self.live_functions());
        let mut writer = self.writer();
        for (id, definition) in &context.types.structs {
            writer.text("struct ").put(&id).text("\n");
            for field in &definition.fields {
                field.write_attributes(writer.text("  ").text(&spelled(&field.name)).text(": ").put(&field.ty));
                writer.text("\n");
            }
        }
        context.types.inline.iter().for_each(|(id, definition)| writer.definition("inline_type", &id, definition));
        for (id, global) in &context.globals {
            writer.text("global ").put(&id).text(": ").put(&global.ty).text(" = ").put(&global.kind).text("\n");
        }
        self.subobjects.iter().for_each(|subobject| _ = writer.text("subobject ").put(subobject).text("\n"));
        self.entry_points.iter().for_each(|entry| _ = writer.text("entry_point ").put(entry).text("\n"));
        writer.text(if context.folds_in_16_bits { "folds_in_16_bits\n" } else { "" });
        if !context.debug.variables.is_empty() {
            let DebugInfo { scopes, variables, types, statics, keeps_variables: _ } = &context.debug;
            scopes.iter().for_each(|(id, scope)| writer.definition("scope", &id, scope));
            types.iter().for_each(|(id, ty)| writer.definition("declared_type", &id, ty));
            variables.iter().for_each(|(id, variable)| writer.definition("source_variable", &id, variable));
            statics.iter().for_each(|(id, value)| writer.definition("static", id, value));
        }
        functions.sort();
        for id in functions {
            let function @ Function { linkage, parameters, result, body, .. } = &self.functions[id];
            writer.text("\nfunction ").put(&id).text(": ").put(linkage);
            function.write_attributes(writer.text(" (").list(parameters).text(") -> ").put(result));
            writer.text("\n").body(body, None);
        }
        f.write_str(&writer.text)
    }
}

impl Writer<'_> {
    fn definition(&mut self, keyword: &str, label: &impl Syntax, definition: &impl Syntax) {
        self.text(keyword).text(" ").put(label).text(" = ").put(definition).text("\n");
    }
}

impl Reader<'_> {
    fn definition<Label: Syntax, T: Syntax>(&mut self) -> Parsed<(Label, T)> {
        Ok((self.get()?, self.expect("=")?.get()?))
    }
}

impl Module {
    /// Reads what `Display` writes. The result may break rules that only [`verify`](crate::verify) checks.
    pub fn parse(text: &str) -> Result<Module, ParseError> {
        let mut reader = Reader::default();
        // Items may name each other in any order, so their labels are read first.
        for_each_line(text, &mut reader, declare_type)?;
        for_each_line(text, &mut reader, declare_address)?;
        let mut open = Open::Nothing;
        for_each_line(text, &mut reader, |reader| {
            define(reader, &mut open)?;
            if reader.is_at_end() { Ok(()) } else { reader.expected("the end of the line") }
        })?;
        open.close(&mut reader);
        Ok(reader.module)
    }

    /// The text of a body, with an arrow after one instruction.
    pub(crate) fn show_body(&self, body: &Body, marked: Option<InstId>) -> String {
        let mut writer = self.writer();
        writer.body(body, marked);
        writer.text
    }

    fn writer(&self) -> Writer<'_> {
        let (mut writer, types) = (Writer::new(self), &self.context.types);
        types.structs.iter().for_each(|(id, definition)| writer.declare('$', id.as_u32(), &definition.name));
        types.inline.keys().for_each(|id| writer.number('!', id.as_u32(), id.as_u32() as usize));
        self.context.globals.iter().for_each(|(id, global)| writer.declare('@', id.as_u32(), &global.name));
        let debug = &self.context.debug;
        debug.scopes.keys().for_each(|id| writer.number('~', id.as_u32(), id.as_u32() as usize));
        debug.types.iter().for_each(|(id, ty)| writer.declare('\'', id.as_u32(), &ty.name));
        debug.variables.iter().for_each(|(id, variable)| writer.declare('?', id.as_u32(), &variable.name));
        let mut functions = self.live_functions();
        functions.sort();
        functions.into_iter().for_each(|id| writer.declare('&', id.as_u32(), &self.functions[id].name));
        writer
    }
}

fn for_each_line<'t>(
    text: &'t str,
    reader: &mut Reader<'t>,
    mut read: impl FnMut(&mut Reader<'t>) -> Parsed,
) -> Result<(), ParseError> {
    (1..).zip(text.lines()).try_for_each(|(line, rest)| {
        (reader.rest, reader.span) = (rest, Span::new(line, line));
        if reader.is_at_end() { Ok(()) } else { read(reader).map_err(|message| ParseError { line, message }) }
    })
}

/// Takes the keyword that begins an item. A struct's field may have the same name, but no space after it.
fn keyword(reader: &mut Reader, word: &str) -> bool {
    reader.rest.strip_prefix(word).is_some_and(|rest| rest.is_empty() || rest.starts_with(' ')) && reader.eat(word)
}

fn declare_type(reader: &mut Reader) -> Parsed {
    const TABLES: [(&str, &str); 4] =
        [("inline_type", "!"), ("scope", "~"), ("declared_type", "'"), ("source_variable", "?")];
    if keyword(reader, "struct") {
        let name = reader.declare_next("$")?;
        reader.module.context.types.add_struct(Struct { name, fields: Vec::new() });
    } else if let Some((_, sigil)) = TABLES.into_iter().find(|(word, _)| keyword(reader, word)) {
        reader.declare_next(sigil)?;
    }
    Ok(())
}

fn declare_address(reader: &mut Reader) -> Parsed {
    let span = reader.span;
    if keyword(reader, "global") {
        let name = reader.declare_next("@")?;
        let ty = reader.expect(":")?.get()?;
        reader.module.context.globals.push(Global { name, ty, kind: GlobalKind::GroupShared, span });
    } else if keyword(reader, "function") {
        let name = reader.declare_next("&")?;
        let (linkage, parameters) = (reader.expect(":")?.get()?, reader.expect("(")?.list(")")?);
        let (result, body) = (reader.expect("->")?.get()?, Body::default());
        let mut function = Function { name, mangled_name: None, parameters, result, linkage, body, span };
        function.read_attributes(reader)?;
        reader.module.functions.push(function);
    }
    Ok(())
}

/// The item that the next lines add to.
enum Open {
    Nothing,
    Struct(StructId),
    Function(FunctionId, PartialBody),
}

impl Open {
    fn close(&mut self, reader: &mut Reader) {
        if let Open::Function(id, partial) = std::mem::replace(self, Open::Nothing) {
            reader.module.functions[id].body = partial.body;
            reader.forget_local_labels();
        }
    }
}

fn define(reader: &mut Reader, open: &mut Open) -> Parsed {
    if keyword(reader, "struct") {
        open.close(reader);
        *open = Open::Struct(reader.get()?);
    } else if keyword(reader, "function") {
        open.close(reader);
        (*open, reader.rest) = (Open::Function(reader.get()?, PartialBody::default()), "");
    } else if keyword(reader, "inline_type") {
        reader.definition().map(|(_, ty): (InlineTypeId, _)| reader.module.context.types.inline.push(ty))?;
    } else if keyword(reader, "scope") {
        // The first is the global scope, which every module has.
        let (id, scope): (ScopeId, _) = reader.definition()?;
        if id != ScopeId::GLOBAL {
            reader.module.context.debug.scopes.push(scope);
        }
    } else if keyword(reader, "declared_type") {
        reader.definition().map(|(_, ty): (DeclaredTypeId, _)| reader.module.context.debug.types.push(ty))?;
    } else if keyword(reader, "source_variable") {
        reader
            .definition()
            .map(|(_, variable): (VariableId, _)| reader.module.context.debug.variables.push(variable))?;
    } else if keyword(reader, "static") {
        reader.definition().map(|binding| reader.module.context.debug.statics.push(binding))?;
    } else if keyword(reader, "global") {
        let (id, _): (GlobalId, Type) = (reader.get()?, reader.expect(":")?.get()?);
        reader.module.context.globals[id].kind = reader.expect("=")?.get()?;
    } else if keyword(reader, "subobject") {
        reader.get().map(|subobject| reader.module.subobjects.push(subobject))?;
    } else if keyword(reader, "entry_point") {
        reader.get().map(|entry| reader.module.entry_points.push(entry))?;
    } else if keyword(reader, "folds_in_16_bits") {
        reader.module.context.folds_in_16_bits = true;
    } else {
        match open {
            Open::Nothing => return reader.expected("an item"),
            Open::Function(_, partial) => partial.read_instruction(reader)?,
            Open::Struct(id) => {
                let mut field = Field::new(reader.label_and_name("")?.1, reader.expect(":")?.get()?);
                field.read_attributes(reader)?;
                reader.module.context.types.structs[*id].fields.push(field);
            }
        }
    }
    Ok(())
}
