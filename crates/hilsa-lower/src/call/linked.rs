//! Functions that stay functions: a library's exports and imports, and those that are `[noinline]`.
//!
//! They take their arguments as DXC's do. On Vulkan each is a pointer to a copy. On DXIL only `this`, structs, arrays
//! and what is `out` are, and a struct or array comes back through a pointer that precedes the parameters. A matrix behind
//! a pointer lies in its declared order.

use hilsa_base::config::MatrixOrder;
use hilsa_base::target::CallingConvention;
use hilsa_base::{Stage, Warning, error};
use hilsa_ir::{Context, Field, GlobalKind, Linkage, Op, Root, Struct, Type, Value, Values};
use hilsa_sema::tree::{AttributeKind, Function, FunctionId, Variable};
use hilsa_sema::types::{Modifiers, TypeId, matrix_order};

use crate::Unit;
use crate::function::Lowerer;
use crate::library;
use crate::mangle::mangle;
use crate::place::{Place, PlaceKind};
use crate::usage::Access;

/// SPIR-V's limit.
const MOST_PARAMETERS: usize = 255;

fn signature<'f>(function: &'f Function) -> impl Iterator<Item = TypeId> + use<'f> {
    function.parameters().iter().map(|parameter| parameter.ty).chain([function.result])
}

impl Unit<'_> {
    fn is_passed_by_pointer(&self, parameter: &Variable) -> bool {
        self.rules.code.calls == CallingConvention::Pointers
            || parameter.modifiers.contains(Modifiers::OUT)
            || self.program.types.is_aggregate(parameter.ty)
    }

    fn has_result_pointer(&self, function: &Function) -> bool {
        self.rules.code.calls == CallingConvention::Values && self.program.types.is_aggregate(function.result)
    }

    /// The struct in which row-major matrices are passed, since only a field can have an order. The linker knows it by
    /// its name.
    fn row_major_holder(&mut self, context: &mut Context, ty: TypeId, modifiers: Modifiers) -> Option<Type> {
        let (held, order) = (self.types.get(context, ty), matrix_order(modifiers));
        let matrix = context.types.flatten_arrays(held).0;
        let has_orders = matrix.is_matrix() && matrix.rows().min(matrix.lanes()) > 1;
        let holder =
            || Struct { name: "row_major".to_owned(), fields: vec![Field { order, ..Field::new("rows", held) }] };
        (has_orders && order == MatrixOrder::RowMajor && self.rules.code.calls == CallingConvention::Values)
            .then(|| *self.instances.holders.entry(held).or_insert_with(|| context.types.add_struct(holder())))
    }

    fn reserve_linked(
        &mut self,
        context: &mut Context,
        source: FunctionId,
        name: &str,
        linkage: Linkage,
    ) -> hilsa_ir::FunctionId {
        let function = &self.program.functions[source];
        if signature(function).any(|ty| self.program.types.holds_objects(ty)) {
            self.diagnostics.error(function.span, error::resource_in_linked_function(name));
        }
        if let Some(shared) = function.parameters().iter().find(|it| it.modifiers.contains(Modifiers::GROUPSHARED)) {
            self.diagnostics.error(shared.span, error::groupshared_parameter_in_interface());
        }
        let id = self.reserve_function(name, linkage, function.span);
        self.functions[id].mangled_name = Some(mangle(self.program, self.names, source, name));
        if !self.has_result_pointer(function) {
            self.functions[id].result = self.types.get(context, function.result);
        }
        id
    }

    /// Exports a wrapper around the function, so that its callers in this library still inline it.
    pub fn export(&mut self, context: &mut Context, root: &library::Root) {
        let id = self.reserve_linked(context, root.function, &root.name, Linkage::Export);
        self.define(context, id, |lowerer| {
            lowerer.initialize_statics();
            lowerer.wrap(root.function, None);
        });
    }

    /// Whether DXIL can keep a call. Outside a library the validator allows only scalar parameters, and vkd3d-proton
    /// allows no pointers. A graphics stage's callee must also name no static: the analysis of which inputs each output
    /// depends on does not follow memory into a callee.
    fn can_call_with_values(&self, source: FunctionId) -> bool {
        let (function, stage) = (&self.program.functions[source], self.config.profile.stage);
        let is_library = stage == Stage::Library;
        let can_pass = |ty| match self.program.types.arithmetic(ty).map(|numeric| self.types.numeric(numeric)) {
            Some(ty) => ty.is_scalar() || ty.is_vector() && is_library,
            None => ty == TypeId::VOID,
        };
        let is_export = function.modifiers.contains(Modifiers::EXPORT) || self.config.export_by_default;
        !is_export
            && function.this.is_none()
            && signature(function).all(can_pass)
            && !function.parameters().iter().any(|parameter| self.is_passed_by_pointer(parameter))
            && (is_library || stage == Stage::Compute || self.usages.functions[source].variables.is_empty())
    }
}

impl Lowerer<'_, '_> {
    /// Makes the body that takes a linked function's parameters, and hands them to the function itself.
    fn wrap(&mut self, source: FunctionId, this: Option<TypeId>) {
        let function = &self.unit.program.functions[source];
        let mut arguments: Vec<Place> =
            this.map(|ty| self.pointer_parameter(ty, Modifiers::empty())).into_iter().collect();
        let result =
            self.unit.has_result_pointer(function).then(|| self.pointer_parameter(function.result, function.modifiers));
        for (index, parameter) in function.parameters().iter().enumerate() {
            let place = if self.unit.is_passed_by_pointer(parameter) {
                self.pointer_parameter(parameter.ty, parameter.modifiers)
            } else {
                let ty = self.ty(parameter.ty);
                Place::value(self.parameter(ty), parameter.ty)
            };
            let is_out = parameter.modifiers.contains(Modifiers::OUT);
            arguments.push(if is_out { place } else { self.pass_in(place, source, index, &[]) });
        }
        let value = self.invoke(source, &arguments);
        match result {
            Some(result) => self.store(&result, value),
            None => self.builder.ret(if function.result == TypeId::VOID { Value::ABSENT } else { value }),
        }
    }

    fn pointer_parameter(&mut self, ty: TypeId, modifiers: Modifiers) -> Place {
        let parameter = |lowerer: &mut Self, pointee| {
            let pointer = lowerer.builder.context.types.pointer(pointee);
            lowerer.parameter(pointer)
        };
        self.passed_memory(ty, modifiers, parameter).1
    }

    /// The pointer that crosses a call, which `make` gives for its pointee, and the place of the `ty` behind it.
    fn passed_memory(
        &mut self,
        ty: TypeId,
        modifiers: Modifiers,
        make: impl FnOnce(&mut Self, Type) -> Value,
    ) -> (Value, Place) {
        let holder = self.unit.row_major_holder(self.builder.context, ty, modifiers);
        let pointee = holder.unwrap_or_else(|| self.ty(ty));
        let pointer = make(self, pointee);
        (pointer, Place::pointer(holder.map_or(pointer, |_| self.builder.field(pointer, 0)), ty))
    }

    fn passed_variable(&mut self, ty: TypeId, modifiers: Modifiers) -> (Value, Place) {
        self.passed_memory(ty, modifiers, |lowerer, pointee| lowerer.builder.variable(pointee))
    }

    /// Whether the function is `[noinline]`, and copies of these arguments will do for it.
    pub(super) fn keeps_call(&mut self, source: FunctionId, arguments: &[Place]) -> bool {
        let (function, types) = (&self.unit.program.functions[source], &self.unit.program.types);
        if !function.attributes.any(|kind| matches!(kind, AttributeKind::NoInline)) {
            return false;
        }
        let usage = &self.unit.usages.functions[source];
        let uses = || function.parameters().iter().zip(&usage.locals);
        // A function that ignores its resource is a stub for a driver to replace, which inlining defeats.
        if self.unit.rules.language.vulkan_dialect
            && uses().any(|(parameter, used)| types.holds_objects(parameter.ty) && !used.is_named)
        {
            let message = "this call is inlined in spite of [noinline], since SPIR-V cannot pass a resource";
            self.unit.diagnostics.warning(Warning::VkIgnoredFeatures, self.builder.span, message);
        }
        let is_output = |place: &Place| {
            let globals = &self.builder.context.globals;
            matches!(self.root(place), Some(Root::Global(id)) if matches!(globals[id].kind, GlobalKind::Output(_)))
                || matches!(place.kind, PlaceKind::Scattered(..)) && self.unit.stages.contains(Stage::Mesh)
        };
        let is_reference = |it: &Variable| it.attributes.any(|kind| matches!(kind, AttributeKind::ExtReference));
        let can_copy_this = |this: &Place| {
            self.root(this).is_none_or(|root| self.is_private(root)) || usage.this == Access::Read && !usage.has_effects
        };
        arguments.len() <= MOST_PARAMETERS
            && !arguments.iter().any(|argument| types.holds_objects(argument.ty) || is_output(argument))
            && !types.holds_objects(function.result)
            && uses().all(|(parameter, used)| used.access != Access::Reference && !is_reference(parameter))
            && (function.this.is_none() || can_copy_this(&arguments[0]))
            && (self.unit.rules.code.calls == CallingConvention::Pointers || self.unit.can_call_with_values(source))
    }

    /// Calls a function that has no body, which a library imports.
    pub(super) fn call_undefined(&mut self, source: FunctionId, arguments: &[Place]) -> Value {
        if self.unit.config.profile.stage == Stage::Library && self.unit.rules.code.has_imports {
            return self.call_linked(source, arguments);
        }
        let function = &self.unit.program.functions[source];
        self.error(error::undefined_function(format_args!("'{}'", &self.unit.names[function.name])));
        self.unit.diagnostics.note(function.span, "it is declared here");
        self.undefined(function.result)
    }

    /// The arguments are copied, since the callee may write through its pointers and can reach only private memory.
    pub(super) fn call_linked(&mut self, source: FunctionId, arguments: &[Place]) -> Value {
        let function = &self.unit.program.functions[source];
        let (this, parameters) = (function.this.map(|_| arguments[0].ty), function.parameters());
        let (first, writes_this) =
            (usize::from(this.is_some()), self.unit.usages.functions[source].this != Access::Read);
        let (mut operands, mut copies) = (Values::new(), Vec::new());
        for (index, argument) in arguments.iter().enumerate() {
            let parameter = index.checked_sub(first).map(|index| &parameters[index]);
            let mut operand = self.load(argument);
            if parameter.is_none_or(|parameter| self.unit.is_passed_by_pointer(parameter)) {
                let modifiers = parameter.map_or(Modifiers::empty(), |parameter| parameter.modifiers);
                let (pointer, copy) = self.passed_variable(argument.ty, modifiers);
                self.store(&copy, std::mem::replace(&mut operand, pointer));
                if parameter.map_or(writes_this, |parameter| parameter.modifiers.contains(Modifiers::OUT)) {
                    copies.push((argument, copy));
                }
            }
            operands.push(operand);
        }
        let result =
            self.unit.has_result_pointer(function).then(|| self.passed_variable(function.result, function.modifiers));
        if let Some((pointer, _)) = result {
            operands.insert(first, pointer);
        }
        let known = self.unit.instances.linked.get(&source).copied();
        let callee = known.unwrap_or_else(|| self.declare_callee(source, this, &operands));
        let value = self.builder.emit(Op::Call(callee), self.unit.functions[callee].result, &operands);
        for (argument, copy) in copies {
            let value = self.load(&copy);
            self.store(argument, value);
        }
        result.map_or(value, |(_, result)| self.load(&result))
    }

    fn declare_callee(&mut self, source: FunctionId, this: Option<TypeId>, operands: &[Value]) -> hilsa_ir::FunctionId {
        let function = &self.unit.program.functions[source];
        let linkage = if function.body.is_some() { Linkage::Internal } else { Linkage::Import };
        let id = self.unit.reserve_linked(self.builder.context, source, &self.unit.names[function.name], linkage);
        self.unit.instances.linked.insert(source, id);
        self.unit.functions[id].parameters = operands.iter().map(|&operand| self.builder.ty(operand)).collect();
        if let Some(this) = this {
            let owner = self.unit.types.get(self.builder.context, this);
            let owner = self.builder.context.types.as_struct(owner).map_or("", |owner| owner.bare_name());
            self.unit.functions[id].name.insert_str(0, &format!("{owner}."));
        }
        if linkage == Linkage::Internal {
            self.unit.define(self.builder.context, id, |lowerer| lowerer.wrap(source, this));
        }
        id
    }
}
