//! Functions, blocks, the calls that were inlined, and the variables in them.
//!
//! RenderDoc takes a variable's latest `DebugValue` in its scope, whichever call that was made in. So each inlined copy
//! of a function has scopes and variables of its own.

use hilsa_base::Span;
use hilsa_ir::debug::{Location, Scope};
use hilsa_ir::{Function, GlobalKind, ScopeId, Type, VariableId};
use rustc_hash::FxHashMap;
use spirv::StorageClass;

use super::{Debug, Emitter, IS_PUBLIC};
use crate::words::{Id, Section, Words};

const IS_LOCAL: u32 = 4;
const IS_DEFINITION: u32 = 8;

/// Those of the function that is being written.
#[derive(Default)]
pub struct Scopes {
    /// Its own `DebugFunction` and declaration.
    root: Option<(Id, Span)>,
    /// By the scope of the source, and the call that it was inlined for.
    ids: FxHashMap<(ScopeId, Option<Location>), Id>,
    calls: FxHashMap<Location, Id>,
    locals: FxHashMap<(ScopeId, VariableId), Id>,
}

impl Emitter<'_> {
    /// Ties the function `id` to its source, in its first block.
    pub fn describe_function(&mut self, function: &Function, id: Id, code: &mut Section) {
        let root = self.debug_function(&function.name, function.span);
        self.debugger.scopes = Scopes { root: Some((root, function.span)), ..Scopes::default() };
        self.add_debug(code, Debug::DebugFunctionDefinition, &[root, id]);
    }

    fn debug_function(&mut self, name: &str, span: Span) -> Id {
        let (unit, [source, line, column]) = (self.unit(), self.place(span));
        let (name, flags, void) = (self.debug_name(name), self.debug_number(IS_PUBLIC), self.ty(Type::VOID));
        let ty = self.intern_debug(Debug::DebugTypeFunction, &[flags, void]);
        self.declare_debug(Debug::DebugFunction, &[name, ty, source, line, column, unit, name, flags, line])
    }

    /// It lasts to the end of the block.
    pub fn enter_scope(&mut self, scope: ScopeId, code: &mut Section) {
        let operands: Words = [self.scope(scope)].into_iter().chain(self.inlined_at(scope)).collect();
        self.add_debug(code, Debug::DebugScope, &operands);
    }

    fn root(&self) -> (Id, Span) {
        self.debugger.scopes.root.expect("a function is being written")
    }

    fn scope(&mut self, scope: ScopeId) -> Id {
        let (debug, (root, root_span)) = (&self.context.debug, self.root());
        let (scope, call) = debug.origin(scope);
        let is_new = |&scope: &ScopeId| !self.debugger.scopes.ids.contains_key(&(scope, call));
        for new in debug.enclosing(scope).take_while(is_new).collect::<Vec<_>>().into_iter().rev() {
            let id = match debug.scopes[new] {
                Scope::Function { ref name, span } if call.is_some() || span != root_span => {
                    self.debug_function(name, span)
                }
                Scope::Block { parent, span } => {
                    let ([source, line, column], parent) =
                        (self.place(span), self.debugger.scopes.ids[&(parent, call)]);
                    self.declare_debug(Debug::DebugLexicalBlock, &[source, line, column, parent])
                }
                _ => root,
            };
            self.debugger.scopes.ids.insert((new, call), id);
        }
        self.debugger.scopes.ids[&(scope, call)]
    }

    fn inlined_at(&mut self, scope: ScopeId) -> Option<Id> {
        let (debug, (_, root)) = (&self.context.debug, self.root());
        let new: Vec<_> =
            debug.calls_from(root, scope).take_while(|call| !self.debugger.scopes.calls.contains_key(call)).collect();
        let mut outer = debug.calls_from(root, scope).nth(new.len()).map(|known| self.debugger.scopes.calls[&known]);
        for &call in new.iter().rev() {
            let operands: Words = [self.place(call.span)[1], self.scope(call.scope)].into_iter().chain(outer).collect();
            let id = self.declare_debug(Debug::DebugInlinedAt, &operands);
            outer = Some(*self.debugger.scopes.calls.entry(call).or_insert(id));
        }
        outer
    }

    /// The operands with which a `DebugLocalVariable` and a `DebugGlobalVariable` both begin.
    fn variable_head(&mut self, id: VariableId, parent: Id) -> Words {
        let variable = &self.context.debug.variables[id];
        let (name, ty, [source, line, column]) =
            (self.debug_name(&variable.name), self.debug_type(variable.ty).id, self.place(variable.location.span));
        Words::from_slice(&[name, ty, source, line, column, parent])
    }

    pub fn debug_local(&mut self, scope: ScopeId, variable: VariableId) -> Id {
        if let Some(&known) = self.debugger.scopes.locals.get(&(scope, variable)) {
            return known;
        }
        let parent = self.scope(scope);
        let mut operands = self.variable_head(variable, parent);
        let numbers = [IS_LOCAL].into_iter().chain(self.context.debug.argument_number(variable));
        operands.extend(numbers.map(|number| self.debug_number(number)));
        let id = self.declare_debug(Debug::DebugLocalVariable, &operands);
        *self.debugger.scopes.locals.entry((scope, variable)).or_insert(id)
    }

    fn describe_global(&mut self, variable: VariableId, memory: Id) {
        let unit = self.unit();
        let mut operands = self.variable_head(variable, unit);
        operands.extend([operands[0], memory, self.debug_number(IS_DEFINITION)]);
        self.declare_debug(Debug::DebugGlobalVariable, &operands);
    }

    /// A private variable that is to be kept equal to a static, for a debugger to show in every function.
    pub fn mirror_of_static(&mut self, variable: VariableId) -> Id {
        let mirror = self.debugger.mirrors.get(&variable).copied().unwrap_or_else(|| {
            let mirror = self.plain_variable(StorageClass::Private, self.context.debug.type_of(variable), None);
            self.name(mirror.id, &self.context.debug.variables[variable].name);
            self.describe_global(variable, mirror.id);
            *self.debugger.mirrors.entry(variable).or_insert(mirror)
        });
        self.add_to_interface(mirror).id
    }

    /// Describes the groupshared variables that have been declared since this was last called.
    pub fn describe_group_shared(&mut self) {
        let context = self.context;
        for &(variable, address) in &context.debug.statics {
            let global = context
                .as_global(address)
                .filter(|&global| matches!(context.globals[global].kind, GlobalKind::GroupShared));
            if let Some(memory) = global.and_then(|global| self.declared(global))
                && self.debugger.group_shared.insert(memory.id)
            {
                self.describe_global(variable, memory.id);
            }
        }
    }
}
