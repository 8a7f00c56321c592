//! Functions, and the state that lowers one body.
//!
//! A function is lowered once for each way in which its arguments reach it. So a small struct can arrive as a value
//! and a table by its address, and a function that is handed a stream or a mesh's vertices writes the outputs itself.

use cranelift_entity::EntityRef;
use hilsa_base::config::IrDetail;
use hilsa_base::{Error, Span};
use hilsa_ir::debug::VariableKind;
use hilsa_ir::{
    Body, Builder, Context, Folding, Function, FunctionId, Linkage, Op, RegionId, Scalar, ScopeId, Type, Value, Values,
};
use hilsa_sema::builtins::Emitter;
use hilsa_sema::tree::{self, LocalId, Variable};
use hilsa_sema::types::{Modifiers, Object, TypeId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Unit;
use crate::place::{NodeId, Place, PlaceKind};
use crate::types::{Contents, is_precise};
use crate::usage::{Access, LocalUse};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Passing {
    Value(Type),
    Pointer(Type),
    /// With so many indices, each a `uint` parameter.
    Scattered(NodeId, u8),
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Instance {
    source: tree::FunctionId,
    /// For `this`, if there is one, and then for each parameter.
    passing: SmallVec<[Passing; 4]>,
    this: Option<TypeId>,
}

#[derive(Default)]
pub struct Instances {
    known: FxHashMap<Instance, FunctionId>,
    queue: Vec<(Instance, FunctionId)>,
    /// The imports and `[noinline]` functions that have been called.
    pub linked: FxHashMap<tree::FunctionId, FunctionId>,
    /// The struct in which each type of row-major matrices is passed to those.
    pub holders: FxHashMap<Type, Type>,
}

/// The regions that `break` and `continue` leave.
#[derive(Clone, Copy, Default)]
pub struct Exits {
    pub on_break: Option<RegionId>,
    pub on_continue: Option<RegionId>,
}

pub struct Lowerer<'l, 'a> {
    pub unit: &'l mut Unit<'a>,
    pub builder: Builder<'l>,
    /// `None` in a body that the source does not have, such as an entry point's wrapper.
    pub source: Option<tree::FunctionId>,
    pub variables: &'a [Variable<'a>],
    /// Each of `variables`, once it has been declared.
    pub locals: Vec<Option<Place>>,
    pub this: Option<Place>,
    /// The parameters that are passed by reference, whose pointees something else may therefore change.
    pub references: Values,
    pub has_precise_result: bool,
    pub exits: Exits,
    /// If variables are being described, the function's scope and then that of each of its blocks.
    pub scopes: Vec<ScopeId>,
    parameters: Vec<Type>,
}

impl<'a> Unit<'a> {
    /// A function with no parameters, result or body yet.
    pub fn reserve_function(&mut self, name: impl Into<String>, linkage: Linkage, span: Span) -> FunctionId {
        let (name, parameters, body) = (name.into(), Vec::new(), Body::default());
        self.functions.push(Function { name, mangled_name: None, parameters, result: Type::VOID, linkage, body, span })
    }

    /// Gives a reserved function the body that `build` makes, and the parameters that it takes.
    pub fn define<T>(
        &mut self,
        context: &mut Context,
        id: FunctionId,
        build: impl FnOnce(&mut Lowerer<'_, 'a>) -> T,
    ) -> T {
        let mut builder = Builder::new(context, Folding::Exact);
        builder.span = self.functions[id].span;
        let mut lowerer = Lowerer {
            unit: self,
            builder,
            source: None,
            variables: &[],
            locals: Vec::new(),
            this: None,
            references: Values::new(),
            has_precise_result: false,
            exits: Exits::default(),
            scopes: Vec::new(),
            parameters: Vec::new(),
        };
        let outcome = build(&mut lowerer);
        let (body, parameters) = (lowerer.builder.finish(), lowerer.parameters);
        (self.functions[id].body, self.functions[id].parameters) = (body, parameters);
        outcome
    }

    pub fn lower_queued_functions(&mut self, context: &mut Context) {
        while let Some((instance, id)) = self.instances.queue.pop() {
            self.define(context, id, |lowerer| lowerer.body(&instance));
        }
    }
}

impl<'l> Lowerer<'l, '_> {
    /// Calls a function with a body. Each argument is a value, a pointer or scattered, and `this` comes first.
    pub fn invoke(&mut self, source: tree::FunctionId, arguments: &[Place]) -> Value {
        let function = &self.unit.program.functions[source];
        let mut operands = Values::new();
        let pass = |argument: &Place| match argument.kind {
            PlaceKind::Pointer(pointer) => {
                operands.push(pointer);
                Passing::Pointer(self.builder.ty(pointer))
            }
            PlaceKind::Scattered(node, ref indices) => {
                operands.extend(indices.iter().map(|&index| self.builder.convert(index, Scalar::U32)));
                Passing::Scattered(node, indices.len() as u8)
            }
            _ => {
                let value = self.load(argument);
                operands.push(value);
                Passing::Value(self.builder.ty(value))
            }
        };
        let passing = arguments.iter().map(pass).collect();
        let instance = Instance { source, passing, this: function.this.map(|_| arguments[0].ty) };
        let result = self.ty(function.result);
        let callee = self.unit.instances.known.get(&instance).copied().unwrap_or_else(|| {
            let id = self.unit.reserve_function(&self.unit.names[function.name], Linkage::Inline, function.span);
            self.unit.functions[id].result = result;
            self.unit.instances.known.insert(instance.clone(), id);
            self.unit.instances.queue.push((instance, id));
            id
        });
        self.builder.emit(Op::Call(callee), result, &operands)
    }

    /// The next parameter of the function that is being built.
    pub fn parameter(&mut self, ty: Type) -> Value {
        self.parameters.push(ty);
        self.builder.emit(Op::Argument(self.parameters.len() as u32 - 1), ty, &[])
    }

    fn receive(&mut self, passing: Passing, ty: TypeId) -> Place {
        let kind = match passing {
            Passing::Value(ty) => PlaceKind::Value(self.parameter(ty)),
            Passing::Pointer(ty) => PlaceKind::Pointer(self.parameter(ty)),
            Passing::Scattered(node, count) => {
                PlaceKind::Scattered(node, (0..count).map(|_| self.parameter(Type::U32)).collect())
            }
        };
        Place::new(kind, ty)
    }

    fn body(&mut self, instance: &Instance) {
        let function = &self.unit.program.functions[instance.source];
        if self.unit.config.ir_detail == IrDetail::Source {
            self.builder.mode = Folding::Constants;
        }
        self.open_scopes(&self.unit.names[function.name], function.span, function.blocks);
        self.unit.requests.add_features(function.attributes);
        function.locals.iter().for_each(|local| self.unit.requests.add_features(local.attributes));
        self.source = Some(instance.source);
        self.variables = function.locals;
        self.locals = vec![None; function.locals.len()];
        self.has_precise_result = function.modifiers.contains(Modifiers::PRECISE);
        let mut passing = instance.passing.iter().copied();
        self.this = instance.this.and_then(|ty| Some(self.receive(passing.next()?, ty)));
        if let Some(this) = self.this.clone() {
            self.describe(None, VariableKind::This, &this);
        }
        self.references.extend(self.this.as_ref().and_then(|this| pick!(this.kind, PlaceKind::Pointer(it) => it)));
        for (index, (variable, passing)) in function.parameters().iter().zip(passing).enumerate() {
            let (id, argument) = (LocalId::new(index), self.receive(passing, variable.ty));
            if let (PlaceKind::Pointer(pointer), Access::Reference) = (&argument.kind, self.local_use(id).access) {
                self.references.push(*pointer);
            }
            match argument.kind {
                PlaceKind::Value(_) if self.local_use(id).access == Access::Read => self.bind_constant(id, argument),
                PlaceKind::Value(value) => {
                    let place = self.local(id);
                    self.store(&place, value);
                }
                _ => self.bind(id, Place { precise: is_precise(variable), ..argument }),
            }
        }
        self.describe_constants(function.constants);
        self.statements(function.body.unwrap_or_default());
        let result = self.undefined(function.result);
        self.builder.ret(result);
    }

    /// A local variable, which gets its memory here if it has no place yet.
    pub fn local(&mut self, id: LocalId) -> Place {
        if let Some(place) = &self.locals[id.index()] {
            return place.clone();
        }
        let variable = &self.variables[id.index()];
        let place = Place { precise: is_precise(variable), ..self.new_variable(variable.ty) };
        self.bind(id, place.clone());
        place
    }

    pub fn bind(&mut self, id: LocalId, place: Place) {
        self.describe_local(id, &place);
        self.locals[id.index()] = Some(place);
    }

    pub fn new_variable(&mut self, ty: TypeId) -> Place {
        let held = self.ty(ty);
        Place::pointer(self.builder.variable(held), ty)
    }

    pub fn local_use(&self, id: LocalId) -> LocalUse {
        self.unit.usages.functions[self.source.expect("only a function of the source has locals")].locals[id.index()]
    }

    pub fn ty(&mut self, id: TypeId) -> Type {
        self.unit.types.get(self.builder.context, id)
    }

    pub fn contents(&mut self, id: TypeId) -> Contents {
        self.unit.types.contents(self.builder.context, id)
    }

    /// Absent for `void`.
    pub fn undefined(&mut self, id: TypeId) -> Value {
        let ty = self.ty(id);
        self.builder.context.undefined(ty)
    }

    pub fn is_stream(&self, ty: TypeId) -> bool {
        matches!(self.unit.program.types.as_object(ty), Some(Object::Stream(..)))
    }

    pub fn is_read_only(&self, pointer: Value) -> bool {
        self.builder.body().is_read_only(self.builder.context, pointer)
    }

    pub fn error(&mut self, error: Error) {
        self.unit.diagnostics.error(self.builder.span, error);
    }

    pub fn emitter(&mut self) -> Emitter<'_, 'l> {
        let Unit { config, diagnostics, partitioning, .. } = self.unit;
        Emitter { builder: &mut self.builder, config, diagnostics, partitioning: *partitioning }
    }
}
