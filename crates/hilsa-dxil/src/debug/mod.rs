//! [Debug information]: the sources, the place and scope of each instruction, and the variables with their types.
//!
//! It is added to the module after the module's own bitcode has been written, so it cannot change the code.
//!
//! [Debug information]: https://github.com/microsoft/DirectXShaderCompiler/blob/main/docs/SourceLevelDebuggingHLSL.rst

mod scopes;
mod types;
mod variables;

use hilsa_base::{SourceMap, Span};
use hilsa_ir::debug::Location;
use hilsa_ir::{Context, ScopeId};
use rustc_hash::FxHashMap;

use self::scopes::Scopes;
use crate::Shader;
use crate::codegen::{Note, Notes};
use crate::llvm::{self, DebugKind, DebugNode, Metadata, MetadataKind};

/// LLVM's module flags. A linker only warns if modules differ in them.
const MODULE_FLAGS: [(&str, u32); 2] = [("Dwarf Version", 4), ("Debug Info Version", 3)];
const WARN_IF_DIFFERENT: u32 = 2;
const DW_LANG_C_PLUS_PLUS: u32 = 4;
const FULL_DEBUG: u32 = 1;

struct Describer<'a> {
    context: &'a Context,
    sources: &'a SourceMap,
    module: &'a mut llvm::Module,
    files: FxHashMap<&'a str, Metadata>,
    main_path: &'a str,
    subprograms: Vec<Metadata>,
    /// Of the function that is being described.
    scopes: Scopes,
    types: types::Cache,
    variables: variables::Cache,
}

pub fn describe(shader: &Shader, sources: &SourceMap, module: &mut llvm::Module) {
    let main_path = sources.files().next().map_or("", |file| &file.path);
    let (context, (files, subprograms, scopes, types, variables)) = (&shader.module.context, Default::default());
    let mut describer = Describer { context, sources, module, files, main_path, subprograms, scopes, types, variables };
    for (id, notes) in &shader.notes {
        describer.function(&shader.module.functions[*id], shader.translated(*id), notes);
    }
    describer.unit();

    let contents: Vec<_> = sources.files().map(|file| describer.strings([&*file.path, &*file.text])).collect();
    describer.module.add_named_metadata("dx.source.contents", &contents);
    let defines: Vec<_> = shader.config.defines.iter().map(|(name, body)| format!("{name}={body}")).collect();
    describer.name_strings("dx.source.defines", defines.iter().map(String::as_str));
    describer.name_strings("dx.source.mainFileName", [main_path]);
    describer.name_strings("dx.source.args", shader.config.arguments.iter().map(String::as_str));
}

impl<'a> Describer<'a> {
    fn strings<'t>(&mut self, texts: impl IntoIterator<Item = &'t str>) -> Metadata {
        let strings: Vec<_> = texts.into_iter().map(|text| self.module.metadata_string(text)).collect();
        self.module.metadata_node(&strings)
    }

    fn name_strings<'t>(&mut self, name: &'static str, texts: impl IntoIterator<Item = &'t str>) {
        let node = self.strings(texts);
        self.module.add_named_metadata(name, &[node]);
    }

    fn node(&mut self, kind: DebugKind, numbers: &[(&str, u32)], references: &[(&str, Metadata)]) -> Metadata {
        self.module.intern_metadata(MetadataKind::Debug(DebugNode::new(kind, numbers, references)))
    }

    fn distinct_node(&mut self, kind: DebugKind, numbers: &[(&str, u32)], references: &[(&str, Metadata)]) -> Metadata {
        self.module.distinct_metadata(MetadataKind::Debug(DebugNode::new(kind, numbers, references)))
    }

    /// The file, line and column.
    fn place(&mut self, span: Span) -> (Metadata, u32, u32) {
        let (path, line, column) =
            self.sources.locate(span).map_or((self.main_path, 0, 0), |at| (at.path, at.line, at.column));
        (self.file(path), line, column)
    }

    fn file(&mut self, path: &'a str) -> Metadata {
        self.files.get(path).copied().unwrap_or_else(|| {
            let [name, directory] = [path, ""].map(|text| self.module.metadata_string(text));
            let file = self.node(DebugKind::File, &[], &[("filename", name), ("directory", directory)]);
            *self.files.entry(path).or_insert(file)
        })
    }

    fn unit(&mut self) {
        let (file, functions) = (self.file(self.main_path), self.module.metadata_node(&self.subprograms));
        let producer = self.module.metadata_string(crate::PRODUCER);
        let numbers = [("language", DW_LANG_C_PLUS_PLUS), ("emissionKind", FULL_DEBUG)];
        let references = [("file", file), ("producer", producer), ("subprograms", functions)];
        let unit = self.distinct_node(DebugKind::CompileUnit, &numbers, &references);
        self.module.add_named_metadata("llvm.dbg.cu", &[unit]);
        let module = &mut *self.module;
        let flags = MODULE_FLAGS.map(|(name, number)| {
            let operands =
                [module.metadata_i32(WARN_IF_DIFFERENT), module.metadata_string(name), module.metadata_i32(number)];
            module.metadata_node(&operands)
        });
        module.add_named_metadata("llvm.module.flags", &flags);
    }

    /// Describes a function, unless another that has the same code already stands for it.
    fn function(&mut self, source: &hilsa_ir::Function, id: llvm::FunctionId, notes: &Notes) {
        let Some(mut body) = self.module.functions[id].body.take_if(|body| body.locations.is_empty()) else { return };
        self.begin_function(source, id);

        // An instruction with no span of its own gets the location of the one before it.
        let mut place = Location { span: source.span, scope: ScopeId::GLOBAL };
        let (mut location, mut pending) = (self.location(place), notes.placed.iter().peekable());
        for position in 0..body.instructions().len() as u32 {
            let before = place;
            while let Some((_, note)) = pending.next_if(|(at, _)| *at <= position) {
                match *note {
                    Note::Place(new) if new.span != Span::NONE => place = new,
                    _ => {}
                }
            }
            if place != before {
                location = self.location(place);
            }
            body.locations.push(location);
        }
        self.add_variables(&mut body, notes);
        self.module.functions[id].body = Some(body);
    }
}
