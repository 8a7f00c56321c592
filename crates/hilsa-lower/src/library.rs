//! The roots of a module, and the functions that cross a library's edge.
//!
//! Those take their arguments as DXC's do: structs and arrays by pointer, and such a result through a first pointer.

use hilsa_base::{Config, Diagnostics, Span, Stage};
use hilsa_ir::{Context, Linkage, Op, Type, Value, Values};
use hilsa_sema::tree::{Function, FunctionId, Program, Variable};
use hilsa_sema::types::{Modifiers, TypeId};

use rustc_hash::FxHashSet;

use crate::Unit;
use crate::function::Lowerer;
use crate::mangle::mangle;
use crate::place::{Place, PlaceKind};

/// An entry point, or an export if it has no stage.
pub struct Root {
    pub function: FunctionId,
    pub stage: Option<Stage>,
    /// The name that it has in the output.
    pub name: String,
}

pub fn roots(
    program: &Program,
    names: &hilsa_base::Names,
    config: &Config,
    diagnostics: &mut Diagnostics,
) -> Vec<Root> {
    let root = |function, stage| Root { function, stage, name: names[program.functions[function].name].to_owned() };
    if config.profile.stage != Stage::Library {
        return program.entry.map(|entry| root(entry, Some(config.profile.stage))).into_iter().collect();
    }
    let candidate = |(id, function): (FunctionId, &Function)| {
        let stage = function.attributes.stage(config.target);
        let is_internal = function.modifiers.intersects(Modifiers::STATIC | Modifiers::INLINE)
            || !function.template_arguments.is_empty();
        let is_external = function.modifiers.contains(Modifiers::EXPORT) || config.export_by_default && !is_internal;
        (function.body.is_some() && function.this.is_none() && (stage.is_some() || is_external))
            .then(|| root(id, stage))
    };
    let mut all: Vec<Root> = program.functions.iter().filter_map(candidate).collect();
    let patch_functions: Vec<_> =
        all.iter().filter_map(|root| program.functions[root.function].patch_constant_function).collect();
    all.retain(|root| {
        root.stage.is_some() || !config.exports_only_shaders && !patch_functions.contains(&root.function)
    });
    let mut entry_names = FxHashSet::default();
    for entry in all.iter().filter(|&root| root.stage.is_some() && !entry_names.insert(&root.name)) {
        diagnostics.error(
            program.functions[entry.function].span,
            format!("the entry point '{}' is defined more than once", entry.name),
        );
    }
    if config.exports.is_empty() {
        return all;
    }
    let mut chosen = Vec::new();
    for (exported, source) in &config.exports {
        let before = chosen.len();
        for root in &all {
            let is_mangled = || *source == mangle(program, names, root.function, &root.name);
            if root.name == *source || is_mangled() {
                let name = if exported == source { root.name.clone() } else { exported.clone() };
                chosen.push(Root { name, ..*root });
            }
        }
        let is_patch_function = patch_functions.iter().any(|&id| names[program.functions[id].name] == **source);
        if chosen.len() == before && !is_patch_function {
            diagnostics.error(Span::NONE, format!("-exports names '{source}', which this library does not export"));
        }
    }
    let mut symbols = FxHashSet::default();
    for root in &chosen {
        let symbol =
            root.stage.map_or_else(|| mangle(program, names, root.function, &root.name), |_| root.name.clone());
        if !symbols.insert(symbol) {
            let message = format!("-exports gives the name '{}' to this function and to another", root.name);
            diagnostics.error(program.functions[root.function].span, message);
        }
    }
    chosen
}

impl Unit<'_> {
    fn crosses_by_pointer(&self, parameter: &Variable) -> bool {
        parameter.modifiers.contains(Modifiers::OUT) || self.program.types.is_aggregate(parameter.ty)
    }

    fn has_result_pointer(&self, function: &Function) -> bool {
        self.is_dxil() && self.program.types.is_aggregate(function.result)
    }

    fn reserve_linked(
        &mut self,
        context: &mut Context,
        source: FunctionId,
        name: &str,
        linkage: Linkage,
    ) -> hilsa_ir::FunctionId {
        let function = &self.program.functions[source];
        let mut types = function.parameters().iter().map(|parameter| parameter.ty).chain([function.result]);
        if types.any(|ty| self.program.types.holds_objects(ty)) {
            let message = format!("'{name}' is linked between libraries, so it can neither take nor return a resource");
            self.diagnostics.error(function.span, message);
        }
        let id = self.reserve_function(name, linkage, function.span);
        self.functions[id].mangled_name = Some(mangle(self.program, self.names, source, name));
        if !self.has_result_pointer(function) {
            self.functions[id].result = self.types.get(context, function.result);
        }
        id
    }

    /// Wraps the function, which its callers in this library go on inlining.
    pub fn export(&mut self, context: &mut Context, root: &Root) {
        let function = &self.program.functions[root.function];

        let id = self.reserve_linked(context, root.function, &root.name, Linkage::Export);
        self.define(context, id, |lowerer| {
            let result = lowerer.unit.has_result_pointer(function).then(|| lowerer.pointer_parameter(function.result));
            let mut arguments = Vec::new();
            for (index, parameter) in function.parameters().iter().enumerate() {
                let place = if lowerer.unit.crosses_by_pointer(parameter) {
                    lowerer.pointer_parameter(parameter.ty)
                } else {
                    let ty = lowerer.ty(parameter.ty);
                    Place::value(lowerer.parameter(ty), parameter.ty)
                };
                let is_out = parameter.modifiers.contains(Modifiers::OUT);
                arguments.push(if is_out { place } else { lowerer.pass_in(place, root.function, index, &[]) });
            }
            lowerer.initialize_statics();
            let value = lowerer.invoke(root.function, &arguments);
            match result {
                Some(result) => lowerer.store(&result, value),
                None => lowerer.builder.ret(if function.result == TypeId::VOID { Value::ABSENT } else { value }),
            }
        });
    }
}

impl Lowerer<'_, '_> {
    fn pointer_parameter(&mut self, ty: TypeId) -> Place {
        let pointee = self.ty(ty);
        let pointer = self.builder.context.types.pointer(pointee);
        Place::pointer(self.parameter(pointer), ty)
    }

    /// Calls a function that has no body, which a library imports.
    pub fn call_undefined(&mut self, source: FunctionId, arguments: &[Place]) -> Value {
        let function = &self.unit.program.functions[source];
        let name = &self.unit.names[function.name];
        if self.unit.config.profile.stage != Stage::Library || !self.unit.is_dxil() {
            self.error(format!("'{name}' is called but never defined"));
            self.unit.diagnostics.note(function.span, "it is declared here");
            return self.undefined(function.result);
        }
        // The callee may write what it is pointed to, and can reach only plain memory: so it gets copies.
        let (this, parameters) = (usize::from(function.this.is_some()), function.parameters());
        let (mut operands, mut copies) = (Values::new(), Vec::new());
        for (index, argument) in arguments.iter().enumerate() {
            let parameter = index.checked_sub(this).map(|index| &parameters[index]);
            let mut operand = self.load(argument);
            if parameter.is_none_or(|parameter| self.unit.crosses_by_pointer(parameter)) {
                operand = self.temporary(operand);
                if parameter.is_none_or(|parameter| parameter.modifiers.contains(Modifiers::OUT)) {
                    copies.push((argument, operand));
                }
            }
            operands.push(operand);
        }
        let result = self.unit.has_result_pointer(function).then(|| self.new_variable(function.result));
        if let Some(Place { kind: PlaceKind::Pointer(pointer), .. }) = result {
            operands.insert(this, pointer);
        }
        let callee = self.unit.instances.imports.get(&source).copied().unwrap_or_else(|| {
            let id = self.unit.reserve_linked(self.builder.context, source, name, Linkage::Import);
            self.unit.functions[id].parameters = operands.iter().map(|&it| self.builder.ty(it)).collect::<Vec<Type>>();
            self.unit.instances.imports.insert(source, id);
            id
        });
        let value = self.builder.emit(Op::Call(callee), self.unit.functions[callee].result, &operands);
        for (argument, copy) in copies {
            let value = self.builder.load(copy);
            self.store(argument, value);
        }
        result.map_or(value, |result| self.load(&result))
    }
}
