//! Debug information: the scopes, statements and variables of the source, and the variables' declared types.

use cranelift_entity::EntityRef;
use hilsa_base::Span;
use hilsa_base::config::IrDetail;
use hilsa_ir::debug::{self, Binding, DeclaredType, Event, Location, Member, Scope, VariableKind};
use hilsa_ir::{Context, DeclaredTypeId, ScopeId, TypeKind, Value};
use hilsa_sema::tree::{Block, BlockId, Expr, ExprKind, GlobalId, LocalConstant, LocalId, Stmt, Storage, Variable};
use hilsa_sema::types::{Field, Modifiers, Type, TypeId};
use rustc_hash::FxHashSet;

use crate::Unit;
use crate::function::Lowerer;
use crate::place::{Node, NodeId, Place, PlaceKind};
use crate::types::as_array;

impl Unit<'_> {
    fn describes_variables(&self) -> bool {
        self.config.ir_detail >= IrDetail::Variables
    }

    pub fn describe_static(&mut self, context: &mut Context, variable: &Variable, place: &Place) {
        if self.describes_variables() && variable.name.is_some() {
            let (name, location) =
                (self.types.variable_name(variable), Location { span: variable.span, scope: ScopeId::GLOBAL });
            let ty = self.declared_type(context, variable.ty);
            let id = context.debug.variables.push(debug::Variable { name, ty, kind: VariableKind::Global, location });
            context.debug.statics.push((id, bound_value(place)));
        }
    }

    /// Describes the statics that no code names, as most that are folded are not, if constants alone give their values.
    /// Their initialisers never run, so nothing in those is reported.
    pub fn describe_unnamed_statics(&mut self, context: &mut Context) {
        let (mut closed, reported) = (FxHashSet::default(), self.diagnostics.as_slice().len());
        for (id, global) in self.program.globals.iter().filter(|(_, global)| global.storage == Storage::Static) {
            if global.initializer.is_some_and(|value| is_closed(value, &closed)) {
                closed.insert(id);
                if !self.globals.contains_key(&id) {
                    self.declare_alone(context, id);
                }
            }
        }
        self.diagnostics.truncate(reported);
    }

    fn declared_type(&mut self, context: &mut Context, id: TypeId) -> DeclaredTypeId {
        if let Some(&known) = self.declared_types.get(&id) {
            return known;
        }
        let element = as_array(&self.program.types, id).map(|(element, _)| self.declared_type(context, element));
        let fields = self.types.fields(id);
        let member = |(index, field): (u32, &Field)| Member {
            name: self.types.variable_name(&field.variable),
            ty: self.declared_type(context, field.variable.ty),
            field: self.types.slot(context, id, index),
            bits: field.bits.map(|bits| (bits.offset, bits.width)),
        };
        let members = (0..).zip(fields).map(member).collect();
        let enumerators = pick!(self.program.types.get(id), Type::Enum(id) => self.program.types.enums[id].enumerators);
        let enumerators = enumerators.flatten().unwrap_or_default().iter();
        let enumerators = enumerators.map(|&(name, value)| (self.names[name].to_owned(), value)).collect();
        let (name, ty) = (self.types.name(id), self.types.get(context, id));
        let declared = DeclaredType { name, ty, element, members, enumerators };
        *self.declared_types.entry(id).or_insert(context.debug.types.push(declared))
    }
}

impl Lowerer<'_, '_> {
    /// Makes the scopes of the function that is being lowered, and enters its outermost.
    pub fn open_scopes(&mut self, name: &str, span: Span, blocks: &[Block]) {
        let scopes = &mut self.builder.context.debug.scopes;
        self.builder.scope = scopes.push(Scope::Function { name: name.to_owned(), span });
        if self.unit.describes_variables() {
            self.scopes.push(self.builder.scope);
            for &Block { span, parent } in blocks {
                self.scopes.push(scopes.push(Scope::Block { parent: self.scopes[position(parent)], span }));
            }
        }
    }

    pub fn begin_statement(&mut self, statement: &Stmt) {
        self.builder.span = statement.span;
        if self.unit.describes_variables() {
            self.builder.scope = self.scopes[position(statement.block)];
            self.builder.record(self.builder.location(), Event::Statement);
        }
    }

    /// A place within a statement at which the CPU's debugger stops, and which its coverage counts.
    pub fn resume_statement(&mut self, span: Span) {
        if self.unit.config.ir_detail == IrDetail::Source && self.builder.is_reachable() {
            self.builder.record(Location { span, ..self.builder.location() }, Event::Statement);
        }
    }

    /// They have no statements, so each has its value from the start of its function.
    pub fn describe_constants(&mut self, constants: &[LocalConstant]) {
        if self.unit.describes_variables() {
            for &LocalConstant { local, block, leaves } in constants {
                let ty = self.variables[local.index()].ty;
                let place = Place::value(self.constant(leaves, ty), ty);
                self.builder.scope = self.scopes[position(block)];
                self.describe_local(local, &place);
            }
            self.builder.scope = self.scopes[position(None)];
        }
    }

    pub fn describe_local(&mut self, id: LocalId, place: &Place) {
        let (variable, index) = (&self.variables[id.index()], id.as_u32());
        let [is_in, is_out] = [Modifiers::IN, Modifiers::OUT].map(|direction| variable.modifiers.contains(direction));
        let kind = if is_in || is_out { VariableKind::Parameter { index, is_in, is_out } } else { VariableKind::Local };
        self.describe(Some(variable), kind, place);
    }

    /// Binds a variable to its place from here on. Only `this` has no declaration.
    pub fn describe(&mut self, declaration: Option<&Variable>, kind: VariableKind, place: &Place) {
        if self.unit.describes_variables() {
            let name = declaration.map_or("this", |it| it.name.map_or("", |name| &self.unit.names[name])).to_owned();
            let location =
                Location { span: declaration.map_or(self.builder.span, |it| it.span), scope: self.builder.scope };
            let ty = self.unit.declared_type(self.builder.context, declaration.map_or(place.ty, |it| it.ty));
            let variable = self.builder.context.debug.variables.push(debug::Variable { name, ty, kind, location });
            let binding = Binding::new(variable, bound_value(place));
            self.builder.record(location, Event::Binding(binding.clone()));
            if let PlaceKind::Scattered(node, pending) = &place.kind
                && pending.is_empty()
            {
                self.bind_scattered(location, binding, *node);
            }
        }
    }

    /// Binds each part of a variable that is a global of its own.
    fn bind_scattered(&mut self, location: Location, binding: Binding, node: NodeId) {
        let context = &mut *self.builder.context;
        let is_array =
            matches!(context.types.kind(context.type_of_part(binding.variable, &binding.path)), TypeKind::Array(..));
        match &self.unit.nodes[node] {
            Node::Leaf(leaf) if !leaf.in_buffer => {
                let value = context.address(leaf.global);
                self.builder.record(location, Event::Binding(Binding { value, ..binding }));
            }
            Node::Fields(_) if is_array => self.bind_scattered(location, binding.inner(Binding::EVERY), node),
            Node::Fields(parts) | Node::Elements(parts) => {
                (0..)
                    .zip(parts.clone())
                    .for_each(|(index, part)| self.bind_scattered(location, binding.inner(index), part));
            }
            Node::Leaf(_) | Node::Stream(..) | Node::Nothing => {}
        }
    }
}

/// Whether an expression calls no function of the source, and names no variable but `known` ones.
fn is_closed(expr: &Expr, known: &FxHashSet<GlobalId>) -> bool {
    let mut unvisited = vec![expr];
    while let Some(part) = unvisited.pop() {
        match part.kind {
            ExprKind::Global(id) if !known.contains(&id) => return false,
            ExprKind::Call(_) | ExprKind::HeapElement { .. } | ExprKind::String(_) => return false,
            _ => part.for_each_operand(|operand| unvisited.push(operand)),
        }
    }
    true
}

/// Where a block's scope is in [`Lowerer::scopes`].
fn position(block: Option<BlockId>) -> usize {
    block.map_or(0, |block| block.index() + 1)
}

/// A scattered place has no one value or address.
fn bound_value(place: &Place) -> Value {
    pick!(place.kind, PlaceKind::Value(value) | PlaceKind::Pointer(value) => value).unwrap_or(Value::ABSENT)
}
