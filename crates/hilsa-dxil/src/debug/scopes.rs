//! Functions, blocks and the calls that were inlined.
//!
//! PIX tells the copies of a function apart only by their outermost call's scope, and with `llvm.dbg.value` not at all.
//! So each copy has a subprogram, blocks and variables of its own.

use hilsa_base::Span;
use hilsa_ir::ScopeId;
use hilsa_ir::debug::{Location, Scope};
use rustc_hash::FxHashMap;

use super::Describer;
use crate::llvm::{self, DebugKind, Metadata};

/// A scope's node, and that of its file.
type InFile = (Metadata, Metadata);

#[derive(Default)]
pub(super) struct Scopes {
    /// The function that holds the code.
    root: InFile,
    root_span: Option<Span>,
    /// By the scope of the source, and the call that it was inlined for.
    nodes: FxHashMap<(ScopeId, Option<Location>), InFile>,
    calls: FxHashMap<Location, Metadata>,
}

impl Describer<'_> {
    pub(super) fn begin_function(&mut self, source: &hilsa_ir::Function, id: llvm::FunctionId) {
        let code = self.module.metadata_value(llvm::Value::Function(id));
        let root = self.subprogram(&source.name, source.span, code);
        self.scopes = Scopes { root, root_span: Some(source.span), ..Scopes::default() };
    }

    fn subprogram(&mut self, name: &str, span: Span, code: Metadata) -> InFile {
        let ((file, line, _), returns_nothing) = (self.place(span), self.module.metadata_node(&[Metadata::NULL]));
        let name = self.module.metadata_string(name);
        let ty = self.node(DebugKind::SubroutineType, &[], &[("types", returns_nothing)]);
        let references = [("scope", file), ("name", name), ("file", file), ("type", ty), ("function", code)];
        let numbers = [("line", line), ("scopeLine", line), ("isDefinition", 1)];
        let function = self.distinct_node(DebugKind::Subprogram, &numbers, &references);
        self.subprograms.push(function);
        (function, file)
    }

    /// The location of an instruction.
    pub(super) fn location(&mut self, place: Location) -> llvm::Location {
        let inlined_at = self.inlined_at(place.scope);
        self.location_in_call(place, inlined_at)
    }

    fn location_in_call(&mut self, place: Location, inlined_at: Metadata) -> llvm::Location {
        let ((mut scope, own_file), (file, line, column)) = (self.scope(place.scope), self.place(place.span));
        if file != own_file {
            scope = self.node(DebugKind::LexicalBlockFile, &[], &[("scope", scope), ("file", file)]);
        }
        llvm::Location { line, column, scope, inlined_at }
    }

    pub(super) fn scope(&mut self, scope: ScopeId) -> InFile {
        let debug = &self.context.debug;
        let (scope, call) = debug.origin(scope);
        let is_new = |&scope: &ScopeId| !self.scopes.nodes.contains_key(&(scope, call));
        for new in debug.enclosing(scope).take_while(is_new).collect::<Vec<_>>().into_iter().rev() {
            let node = match debug.scopes[new] {
                Scope::Function { ref name, span } if call.is_some() || Some(span) != self.scopes.root_span => {
                    self.subprogram(name, span, Metadata::NULL)
                }
                Scope::Block { parent, span } => {
                    let ((file, line, column), (parent, _)) = (self.place(span), self.scopes.nodes[&(parent, call)]);
                    let (numbers, references) =
                        ([("line", line), ("column", column)], [("scope", parent), ("file", file)]);
                    (self.distinct_node(DebugKind::LexicalBlock, &numbers, &references), file)
                }
                _ => self.scopes.root,
            };
            self.scopes.nodes.insert((new, call), node);
        }
        self.scopes.nodes[&(scope, call)]
    }

    /// The node of the innermost call that a scope was inlined for, or null.
    pub(super) fn inlined_at(&mut self, scope: ScopeId) -> Metadata {
        let root = self.scopes.root_span.expect("a function is being described");
        let calls = || self.context.debug.calls_from(root, scope);
        let new: Vec<_> = calls().take_while(|call| !self.scopes.calls.contains_key(call)).collect();
        let mut outer = calls().nth(new.len()).map_or(Metadata::NULL, |known| self.scopes.calls[&known]);
        for &call in new.iter().rev() {
            let llvm::Location { line, column, scope, inlined_at } = self.location_in_call(call, outer);
            let references = [("scope", scope), ("inlinedAt", inlined_at)];
            outer = self.distinct_node(DebugKind::Location, &[("line", line), ("column", column)], &references);
            self.scopes.calls.insert(call, outer);
        }
        outer
    }
}
