//! Static and groupshared variables, each declared when it is first named, and the code that initialises them.

use std::collections::BTreeSet;

use hilsa_base::Span;
use hilsa_base::config::FlowHint;
use hilsa_ir::{Context, Effect, Function, FunctionId, Global, GlobalId, GlobalKind, Linkage, Op, Type, Value, Values};
use hilsa_sema::tree::{self, Storage};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Unit;
use crate::function::Lowerer;
use crate::place::{Place, PlaceKind};
use crate::types::is_precise;

#[derive(Default)]
pub struct Statics {
    /// The global that holds each constant which is indexed.
    tables: FxHashMap<Value, GlobalId>,
    origins: FxHashMap<GlobalId, tree::GlobalId>,
    /// A function for each variable whose first value is not a constant.
    initializers: Vec<(tree::GlobalId, FunctionId)>,
    /// For each entry point and export, the function that calls the initialisers. These are defined last of all.
    prologues: Vec<FunctionId>,
}

impl Statics {
    /// The address of a global that holds the constant `contents`.
    pub fn table(&mut self, context: &mut Context, contents: Value, name: &str, span: Span) -> Value {
        let global = *self.tables.entry(contents).or_insert_with(|| {
            let ty = context.constant_type(contents.as_constant().expect("a table holds a constant"));
            context.globals.push(Global { name: name.to_owned(), ty, kind: GlobalKind::Constant(contents), span })
        });
        context.address(global)
    }

    /// The static or groupshared variable that `global` was made for.
    pub fn origin(&self, global: GlobalId) -> Option<tree::GlobalId> {
        self.origins.get(&global).copied()
    }
}

impl Lowerer<'_, '_> {
    pub fn global(&mut self, id: tree::GlobalId) -> Place {
        let known = self.unit.globals.get(&id).cloned();
        let place = known.unwrap_or_else(|| self.unit.declare_variable(self.builder.context, id));
        match place.kind {
            PlaceKind::Scattered(node, _) => Place { kind: self.gather(node, Values::new()), ..place },
            _ => place,
        }
    }

    /// Gives the statics their first values. Every entry point and export begins with this.
    pub fn initialize_statics(&mut self) {
        let prologue = self.unit.reserve_function("statics", Linkage::Inline, Span::NONE);
        self.unit.statics.prologues.push(prologue);
        self.builder.emit(Op::Call(prologue), Type::VOID, &[]);
    }
}

impl Unit<'_> {
    /// First declares, in order, the statics that its initialiser depends on, so that a long chain needs no recursion.
    fn declare_variable(&mut self, context: &mut Context, id: tree::GlobalId) -> Place {
        let (mut needed, mut pending) = (BTreeSet::new(), self.usages.globals[id].needs.clone());
        while let Some(other) = pending.pop() {
            if other < id && !self.globals.contains_key(&other) && needed.insert(other) {
                pending.extend_from_slice(&self.usages.globals[other].needs);
            }
        }
        for other in needed {
            if !self.globals.contains_key(&other) {
                self.declare_alone(context, other);
            }
        }
        self.globals.get(&id).cloned().unwrap_or_else(|| self.declare_alone(context, id))
    }

    pub fn declare_alone(&mut self, context: &mut Context, id: tree::GlobalId) -> Place {
        let place = self.allocate(context, id);
        self.describe_static(context, &self.program.globals[id].variable, &place);
        place
    }

    /// A static that is never written and has a constant initialiser is bound to that value.
    fn allocate(&mut self, context: &mut Context, id: tree::GlobalId) -> Place {
        let source = &self.program.globals[id];
        let (variable, ty) = (&source.variable, self.types.get(context, source.variable.ty));
        let is_shared = source.storage == Storage::GroupShared;
        let holds_addresses = context.types.holds_addresses(ty);
        let kind = match (is_shared, holds_addresses) {
            (true, _) => GlobalKind::GroupShared,
            (false, true) => GlobalKind::Static(context.undefined(ty)),
            (false, false) => GlobalKind::Static(context.zero(ty)),
        };
        let name = self.types.variable_name(variable);
        let global = context.globals.push(Global { name: name.clone(), ty, kind, span: variable.span });
        let mut place = Place { precise: is_precise(variable), ..Place::pointer(context.address(global), variable.ty) };
        self.statics.origins.insert(global, id);
        self.globals.insert(id, place.clone());
        let contents = self.types.contents(context, variable.ty);
        if is_shared || source.initializer.is_none() && !contents.constructed && !holds_addresses {
            return place;
        }
        let Some(value) = self.initialize(context, id, &place) else { return place };
        if self.usages.globals[id].is_written {
            context.globals[global].kind = GlobalKind::Static(value);
            return place;
        }
        if contents.arrays {
            self.statics.table(context, value, &name, variable.span);
        }
        place.kind = PlaceKind::Value(value);
        self.globals.insert(id, place.clone());
        place
    }

    /// Gives a static's first value if that is a constant, and otherwise arranges for it to be stored.
    fn initialize(&mut self, context: &mut Context, id: tree::GlobalId, place: &Place) -> Option<Value> {
        let source = &self.program.globals[id];
        let function = self.reserve_function("initializer", Linkage::Inline, source.variable.span);
        self.define(context, function, |lowerer| {
            lowerer.open_scopes("initializer", source.variable.span, &[]);
            let value = match source.initializer {
                Some(initializer) => lowerer.value(initializer),
                None => lowerer.default_value(place.ty).unwrap_or_else(|| {
                    let ty = lowerer.ty(place.ty);
                    lowerer.zero(ty)
                }),
            };
            if value.is_constant() && lowerer.builder.body().insts().all(|(_, it)| it.op.effect() != Effect::Write) {
                return Some(value);
            }
            lowerer.store(place, value);
            lowerer.unit.statics.initializers.push((id, function));
            None
        })
    }

    /// Makes the prologues. An export may be called many times in one invocation, so a flag guards initialisers that
    /// must not run twice.
    pub fn finish_statics(&mut self, context: &mut Context, has_exports: bool) {
        for id in self.program.globals.keys() {
            if self.usages.globals[id].initializer_has_effects && !self.globals.contains_key(&id) {
                self.declare_variable(context, id);
            }
        }
        self.lower_queued_functions(context);
        let mut initializers = std::mem::take(&mut self.statics.initializers);
        initializers.sort_unstable();
        let is_repeatable = |&(id, _): &(tree::GlobalId, FunctionId)| {
            !self.usages.globals[id].is_written && !self.usages.globals[id].initializer_has_effects
        };
        let is_guarded = has_exports && !initializers.iter().all(is_repeatable);
        let prologues = std::mem::take(&mut self.statics.prologues);
        if !is_guarded && prologues.len() > 1 {
            return self.define_own_prologues(context, &prologues, &initializers);
        }
        let Some((&first, others)) = prologues.split_first() else { return };
        others.iter().for_each(|&other| self.define_as_calls(context, other, [first]));
        self.define(context, first, |Lowerer { builder, .. }| {
            if is_guarded {
                let (name, kind) = ("uninitialized".to_owned(), GlobalKind::Static(Value::TRUE));
                let flag = builder.context.globals.push(Global { name, ty: Type::BOOL, kind, span: Span::NONE });
                let flag = builder.context.address(flag);
                let is_first = builder.load(flag);
                builder.open_if(is_first, FlowHint::None);
                builder.store(flag, Value::FALSE);
            }
            for (_, initializer) in initializers {
                builder.emit(Op::Call(initializer), Type::VOID, &[]);
            }
            if is_guarded {
                builder.close();
            }
        });
    }

    /// Each root runs only the initialisers that it needs, so that a library does not grow as roots times initialisers.
    fn define_own_prologues(
        &mut self,
        context: &mut Context,
        prologues: &[FunctionId],
        initializers: &[(tree::GlobalId, FunctionId)],
    ) {
        let has_effects = |&&(id, _): &&(tree::GlobalId, FunctionId)| self.usages.globals[id].initializer_has_effects;
        let always: Vec<_> = initializers.iter().filter(has_effects).copied().collect();
        let prologue_of = |(root, function): (FunctionId, &Function)| {
            Some((root, function.body.callees().find(|callee| prologues.binary_search(callee).is_ok())?))
        };
        for (root, prologue) in self.functions.iter().filter_map(prologue_of).collect::<Vec<_>>() {
            let mut needed: BTreeSet<_> = always.iter().copied().collect();
            let mut pending: Vec<_> = always.iter().map(|&(_, function)| function).chain([root]).collect();
            let mut seen = FxHashSet::default();
            while let Some(body) = pending.pop().map(|function| &self.functions[function].body) {
                pending.extend(body.callees().filter(|&callee| seen.insert(callee)));
                for origin in body.named_globals(context).filter_map(|global| self.statics.origin(global)) {
                    let found = initializers.binary_search_by_key(&origin, |&(id, _)| id).map(|at| initializers[at]);
                    pending.extend(found.ok().filter(|&it| needed.insert(it)).map(|(_, function)| function));
                }
            }
            self.define_as_calls(context, prologue, needed.into_iter().map(|(_, function)| function));
        }
    }

    fn define_as_calls(
        &mut self,
        context: &mut Context,
        id: FunctionId,
        callees: impl IntoIterator<Item = FunctionId>,
    ) {
        self.define(context, id, |Lowerer { builder, .. }| {
            callees.into_iter().for_each(|callee| _ = builder.emit(Op::Call(callee), Type::VOID, &[]));
        });
    }
}
