//! Parameters and local variables.

use hilsa_base::config::FlowHint;
use hilsa_base::{Reported, Span, Warning, error};
use hilsa_syntax::ast::{self, Declaration, Identifier};
use hilsa_syntax::lookup::Key;

use super::StmtChecker;
use crate::check::limits::DECLARATION_STEPS;
use crate::check::modifiers::Subject;
use crate::check::scope::{Binding, Entity};
use crate::check::{Checked, Node};
use crate::observer::{Kind, Role};
use crate::tree::{
    AttributeKind, Attributes, Category, ExprKind, Global, GlobalId, IfArm, LocalId, Program, StmtKind, Storage,
    UnaryOp, Variable,
};
use crate::types::{Modifiers, TypeId};

impl<'a> StmtChecker<'_, 'a> {
    pub(super) fn parameters(&mut self, parameters: &[Variable<'a>], written: &[ast::Variable<'a>]) {
        for (&(mut parameter), written) in parameters.iter().zip(written) {
            if self.unit.resolver(self.body).require_concrete(parameter.ty, parameter.span).is_err() {
                parameter.ty = TypeId::ERROR;
            }
            self.add_local(parameter, written, Kind::Parameter);
        }
    }

    pub(super) fn declarations(&mut self, declarations: &'a [Declaration<'a>]) {
        for declaration in declarations {
            match declaration {
                Declaration::Variable(variable) => self.local_variable(variable),
                _ => self.unit.declarer(self.body).declarations(std::slice::from_ref(declaration)),
            }
        }
    }

    /// `declarations` are about to be made by a `for`. Only before HLSL 2021 can its block have other variables.
    pub(super) fn warn_of_hidden_variables(&self, declarations: &[Declaration]) {
        for declaration in declarations {
            if let Declaration::Variable(variable) = declaration
                && let name = variable.name.last.name
                && self.unit.scopes.find_here(Key::Value(name.symbol)).is_some()
            {
                let message =
                    format!("this hides an earlier {} for the rest of the block", self.unit.quote(name.symbol));
                self.unit.report().warn(Warning::ForRedefinition, name.span, message);
            }
        }
    }

    fn add_local(&mut self, variable: Variable<'a>, written: &ast::Variable<'a>, kind: Kind) -> (LocalId, Binding<'a>) {
        let is_independent = !self.unit.lookup(self.body).is_dependent_type(&written.ty);
        let id = self.body.add_local(variable);
        let binding = Binding { entity: Entity::Local(id), kind, span: variable.span, is_independent };
        if let Some(symbol) = variable.name {
            if let Some(earlier) = self.unit.scopes.find_here(Key::Value(symbol)) {
                self.unit.lookup(self.body).redefinition(Identifier { symbol, span: variable.span }, earlier.span);
            }
            self.unit.scopes.bind_here(Key::Value(symbol), binding);
        }
        (id, binding)
    }

    fn local_variable(&mut self, written: &'a ast::Variable<'a>) {
        self.unit.budget.spend(DECLARATION_STEPS);
        if let Some(width) = written.bit_width {
            self.unit.error(width.span, error::misplaced_bit_field());
        }
        let mut variable = self.unit.declarer(self.body).variable(written, Subject::LOCAL);
        const FUNCTION_CLASS: u32 = 7;
        if variable.modifiers.contains(Modifiers::STATIC) {
            return self.static_local(written, variable);
        } else if variable
            .attributes
            .any(|it| matches!(it, AttributeKind::ExtStorageClass(class) if class != FUNCTION_CLASS))
        {
            return self.local_in_storage_class(written, variable);
        }
        let (id, mut binding) = self.add_local(variable, written, Kind::Local);
        let value = self.unit.expressions(self.body).initialize(&mut variable, written.initializer).transpose();
        self.body.local_mut(id).ty = variable.ty;
        match value.map(|value| self.or_error(value, variable.span)) {
            // A `const` with a constant value needs no local storage, and can be used in constant expressions.
            Some(value)
                if variable.modifiers.contains(Modifiers::CONST)
                    && let Some(leaves) = self.unit.build().leaves_of(value) =>
            {
                self.body.add_constant(id, leaves);
                let entity = match self.unit.types().is_aggregate(variable.ty) {
                    true => Entity::Global(self.add_static(variable, Some(value))),
                    false => Entity::Constant(value),
                };
                binding = Binding::new(entity, Kind::Local, variable.span);
                self.unit.scopes.bind_here(Key::Value(written.name.last.name.symbol), binding);
            }
            value => self.body.emit(StmtKind::Declare(id, value), variable.span),
        }
        self.unit.lookup(self.body).observe(variable.span, Role::Declaration, binding);
    }

    /// `if (int x = f())`. The result assigns to the variable, since a loop tests it more than once.
    pub(super) fn condition_variable(&mut self, written: &'a ast::Variable<'a>) -> Checked<Node<'a>> {
        let mut variable = self.unit.declarer(self.body).variable(written, Subject::LOCAL);
        let (id, binding) = self.add_local(variable, written, Kind::Local);
        self.unit.lookup(self.body).observe(variable.span, Role::Declaration, binding);
        let value = self.unit.expressions(self.body).initialize(&mut variable, written.initializer);
        self.body.emit(StmtKind::Declare(id, None), value.ok().flatten().map_or(variable.span, |value| value.span));
        let value = value?.ok_or(Reported)?;
        Ok(self.assignment(ExprKind::Local(id), value, value.span))
    }

    /// A static local whose initialiser is not invariant gets its value when control first reaches it.
    fn static_local(&mut self, written: &'a ast::Variable<'a>, mut variable: Variable<'a>) {
        let (span, name) = (variable.span, written.name.last.name.symbol);
        let value = self.unit.expressions(self.body).initialize(&mut variable, written.initializer).transpose();
        let value = value.map(|value| self.or_error(value, span));
        let late_value = value.filter(|value| !is_invariant(value, &self.unit.program));
        let id = self.add_static(variable, value.filter(|_| late_value.is_none()));
        self.unit.declarer(self.body).declare(Key::Value(name), Binding::new(Entity::Global(id), Kind::Local, span));
        let Some(value) = late_value else { return };

        let (ty, modifiers, attributes) = (TypeId::BOOL, Modifiers::STATIC, Attributes::default());
        let guard = self.add_static(Variable { name: None, ty, modifiers, attributes, ..variable }, None);
        let (build, start) = (self.unit.build(), self.body.statements().len());
        for (global, value) in [(id, value), (guard, build.integer(1, TypeId::BOOL, span))] {
            let store = self.assignment(ExprKind::Global(global), value, span);
            self.body.emit(StmtKind::Expr(store), span);
        }
        let condition = build.value(ExprKind::Unary(UnaryOp::Not, build.global(guard, span)), TypeId::BOOL, span);
        let arm = IfArm { hint: FlowHint::None, condition, body: self.body.take_statements(start, self.unit.arena) };
        self.body.emit(StmtKind::If(self.unit.slice(&[arm]), &[]), span);
    }

    /// SPIR-V declares such a variable outside the function. It still gets its value each time that control reaches it.
    fn local_in_storage_class(&mut self, written: &'a ast::Variable<'a>, mut variable: Variable<'a>) {
        let (span, name) = (variable.span, written.name.last.name.symbol);
        let value = self.unit.expressions(self.body).initialize(&mut variable, written.initializer).transpose();
        let id = self.unit.declarer(self.body).add_global(variable, Storage::StageVariable, None);
        self.unit.declarer(self.body).declare(Key::Value(name), Binding::new(Entity::Global(id), Kind::Local, span));
        if let Some(value) = value.map(|value| self.or_error(value, span)) {
            let store = self.assignment(ExprKind::Global(id), value, span);
            self.body.emit(StmtKind::Expr(store), span);
        }
    }

    fn add_static(&mut self, variable: Variable<'a>, value: Option<Node<'a>>) -> GlobalId {
        self.unit.declarer(self.body).add_global(variable, Storage::Static, value)
    }

    fn assignment(&self, variable: ExprKind<'a>, value: Node<'a>, span: Span) -> Node<'a> {
        let place = self.unit.build().node(variable, value.ty, Category::Place, span);
        self.unit.build().value(ExprKind::Assign { place, value }, value.ty, span)
    }
}

/// Whether an expression has no effects, and has the same value before the entry point as anywhere in it.
fn is_invariant<'a>(value: Node<'a>, program: &Program<'a>) -> bool {
    let mut unvisited = vec![value];
    while let Some(part) = unvisited.pop() {
        match part.kind {
            ExprKind::Constant(_) => {}
            ExprKind::Global(id) if part.category == Category::ReadOnlyPlace => match program.globals[id] {
                Global { storage: Storage::Static, initializer: None, .. }
                | Global { storage: Storage::GroupShared | Storage::StageVariable, .. } => return false,
                _ => {}
            },
            ExprKind::Contents(buffer) if program.types.as_resource(buffer.ty).is_some() => unvisited.push(buffer),
            ExprKind::Field { .. }
            | ExprKind::Swizzle { .. }
            | ExprKind::Index { .. }
            | ExprKind::HeapElement { .. }
            | ExprKind::Convert(..)
            | ExprKind::Construct(_)
            | ExprKind::Unary(..)
            | ExprKind::Binary(..) => part.for_each_operand(|operand| unvisited.push(operand)),
            _ => return false,
        }
    }
    true
}
