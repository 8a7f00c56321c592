//! Expressions, as values or as places.

use hilsa_base::config::FlowHint;
use hilsa_base::{ShaderModel, Stages};
use hilsa_ir::layout::Rule;
use hilsa_ir::{Folding, Op, ResourceShape, Scalar, SpirvOp, Type, Value};
use hilsa_sema::tree::{Argument, BinaryOp, Category, Conversion, Expr, ExprKind, Storage, UnaryOp};
use hilsa_sema::types::{Object, TypeId};
use smallvec::SmallVec;

use crate::function::Lowerer;
use crate::place::{Place, PlaceKind};

/// How deep an expression may be and still be computed whether or not it is needed, to save a branch.
const SPECULATION_DEPTH: u32 = 4;
/// How deep an operand may be and still be skipped where the language would evaluate it.
const GUARDED_DEPTH: u32 = 16;

/// Whether an expression has no effects, and does not depend on which other lanes evaluate it.
fn only_reads(expr: &Expr, depth: u32) -> bool {
    let all = |operands: &[&Expr]| depth > 0 && operands.iter().all(|operand| only_reads(operand, depth - 1));
    match expr.kind {
        ExprKind::Constant(_) | ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::This => true,
        ExprKind::Field { base, .. }
        | ExprKind::Swizzle { base, .. }
        | ExprKind::Contents(base)
        | ExprKind::Convert(_, base)
        | ExprKind::Unary(_, base) => all(&[base]),
        ExprKind::Index { base, index } | ExprKind::ResourceElement { resource: base, index, level: None } => {
            all(&[base, index])
        }
        ExprKind::Binary(_, left, right) => all(&[left, right]),
        ExprKind::Construct(operands) => all(operands),
        ExprKind::Select(operands) => all(operands),
        ExprKind::Builtin(call) if call.object.is_none() && call.callee.builtin.is_pure() => {
            call.arguments.iter().all(|argument| matches!(*argument, Argument::In(operand) if all(&[operand])))
        }
        _ => false,
    }
}

impl Lowerer<'_, '_> {
    pub fn value(&mut self, expr: &Expr) -> Value {
        let outer = std::mem::replace(&mut self.builder.span, expr.span);
        let value = self.evaluate(expr);
        self.builder.span = outer;
        value
    }

    pub fn place(&mut self, expr: &Expr) -> Place {
        let outer = std::mem::replace(&mut self.builder.span, expr.span);
        let place = self.locate(expr);
        self.builder.span = outer;
        place
    }

    fn locate(&mut self, expr: &Expr) -> Place {
        match expr.kind {
            ExprKind::Local(id) => self.local(id),
            ExprKind::Global(id) => self.global(id),
            ExprKind::This => self.this.clone().expect("only a method names `this`"),
            ExprKind::Field { base, index } => {
                let base = self.place(base);
                self.field(base, index)
            }
            ExprKind::Index { base, index } => {
                let (base, index) = (self.place(base), self.index(index));
                self.part(base, index, expr.ty)
            }
            ExprKind::Swizzle { base, components } => {
                let base = self.place(base);
                self.swizzle(base, components, expr.ty)
            }
            ExprKind::ResourceElement { resource, index, level } => self.element(resource, index, level, expr.ty),
            ExprKind::Contents(holder) => self.contents_of(holder, expr.ty),
            ExprKind::Convert(_, operand)
                if operand.category != Category::Value && self.ty(operand.ty) == self.ty(expr.ty) =>
            {
                Place { ty: expr.ty, ..self.place(operand) }
            }
            ExprKind::Convert(_, operand) if expr.category == Category::Place => {
                Place::new(PlaceKind::Leading(Box::new(self.place(operand))), expr.ty)
            }
            // An array of resources keeps its length where a parameter leaves that open.
            ExprKind::Convert(Conversion::Object, operand) if self.unit.program.types.is_aggregate(expr.ty) => {
                self.place(operand)
            }
            ExprKind::Sequence([steps @ .., last]) => {
                for step in steps {
                    self.value(step);
                }
                self.place(last)
            }
            _ => Place::value(self.evaluate(expr), expr.ty),
        }
    }

    fn evaluate(&mut self, expr: &Expr) -> Value {
        match expr.kind {
            ExprKind::Constant(leaves) => self.constant(leaves, expr.ty),
            ExprKind::String(_) => {
                let ty = self.ty(expr.ty);
                self.builder.context.undefined(ty)
            }
            ExprKind::HeapElement { index, coherence, sampler_heap } => {
                let name = if sampler_heap { "SamplerDescriptorHeap" } else { "ResourceDescriptorHeap" };
                self.restrict(name, Stages::ALL, Some(ShaderModel(6)));
                let (index, ty) = (self.index(index), self.ty(expr.ty));
                self.builder.emit(Op::HeapHandle(coherence, sampler_heap), ty, &[index])
            }
            ExprKind::Convert(conversion, operand) => {
                let value = self.value(operand);
                self.convert(conversion, value, operand.ty, expr.ty)
            }
            ExprKind::Construct(operands) => self.construct(operands, expr.ty),
            ExprKind::Unary(op, operand) => {
                let operand = self.value(operand);
                if op == UnaryOp::Negate { self.builder.neg(operand) } else { self.builder.not(operand) }
            }
            ExprKind::Binary(..) | ExprKind::ShortCircuit(..) => self.chain(expr),
            ExprKind::Conditional(operands @ &[_, if_true, if_false]) if !self.is_cheap_choice(if_true, if_false) => {
                self.conditional(operands, expr.ty)
            }
            ExprKind::Select(operands @ &[condition, if_true, if_false])
                if self.guards(condition, &[if_true, if_false]) =>
            {
                self.conditional(operands, expr.ty)
            }
            ExprKind::Conditional(operands) | ExprKind::Select(operands) => {
                let [condition, if_true, if_false] = operands.map(|operand| self.value(operand));
                if expr.ty == TypeId::VOID { Value::ABSENT } else { self.builder.select(condition, if_true, if_false) }
            }
            ExprKind::Assign { place, value } => {
                let (value, place) = (self.value(value), self.place(place));
                self.assign(&place, value)
            }
            ExprKind::Update { op, place, operand, gives_old_value } => {
                let (operand, place) = (self.value(operand), self.place(place));
                let old = self.load(&place);
                let widened = self.builder.convert(old, self.builder.ty(operand).scalar());
                let result = self.binary(op, widened, operand);
                let new = self.builder.convert(result, self.builder.ty(old).scalar());
                let new = self.assign(&place, new);
                if gives_old_value { old } else { new }
            }
            ExprKind::Sequence(steps) => steps.iter().fold(Value::ABSENT, |_, step| self.value(step)),
            ExprKind::Call(call) => self.call(call),
            ExprKind::Builtin(call) => self.builtin(call, expr.ty),
            ExprKind::Error(_) => unreachable!("a program with errors is not lowered"),
            ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::This
            | ExprKind::Field { .. }
            | ExprKind::Index { .. }
            | ExprKind::Swizzle { .. }
            | ExprKind::ResourceElement { .. }
            | ExprKind::Contents(_) => {
                let place = self.locate(expr);
                self.load(&place)
            }
        }
    }

    /// Gives what the place then holds.
    fn assign(&mut self, place: &Place, value: Value) -> Value {
        self.store(place, value);
        if matches!(place.kind, PlaceKind::Bits(..)) { self.load(place) } else { value }
    }

    fn index(&mut self, index: &Expr) -> Value {
        let index = self.value(index);
        if self.builder.ty(index) == Type::I32 { index } else { self.builder.convert(index, Scalar::U32) }
    }

    fn element(&mut self, resource: &Expr, index: &Expr, level: Option<&Expr>, element: TypeId) -> Place {
        let handle = self.value(resource);
        let level = level.map_or(Value::ABSENT, |level| self.value(level));
        let resource = self.unit.program.types.as_resource(resource.ty).expect("only a resource has elements");
        if resource.kind().shape.is_typed() {
            return Place::new(PlaceKind::Texel { handle, coordinate: self.value(index), level }, element);
        }
        let (index, ty) = (self.index(index), self.ty(element));
        Place::pointer(self.builder.element(handle, index, ty), element)
    }

    /// What a `ConstantBuffer`, a `TextureBuffer` or a `vk::BufferPointer` holds.
    fn contents_of(&mut self, holder: &Expr, contents: TypeId) -> Place {
        let (place, ty) = (self.place(holder), self.ty(contents));
        // Push constants, shader records and buffers that hold resources are their contents, with no handle.
        let is_contents = match place.kind {
            PlaceKind::Value(value) => self.builder.ty(value) == ty,
            PlaceKind::Pointer(pointer) => self.builder.pointee(pointer) == ty,
            _ => matches!(place.kind, PlaceKind::Scattered(..)),
        };
        if is_contents && self.unit.program.types.as_resource(holder.ty).is_some() {
            return Place { ty: contents, ..place };
        }
        let handle = self.load(&place);
        let Some(Object::BufferPointer { alignment, .. }) = self.unit.program.types.as_object(holder.ty) else {
            return Place::pointer(self.builder.element(handle, Value::ABSENT, ty), contents);
        };
        let types = &mut self.builder.context.types;
        let rule = Rule::of(self.unit.config, ResourceShape::StructuredBuffer);
        let alignment = alignment.unwrap_or_else(|| rule.layout(types, ty, Default::default()).alignment);
        let (op, pointer) = (SpirvOp::BufferAddress { alignment: alignment as u16 }, types.pointer(ty));
        Place::pointer(self.builder.emit(Op::Spirv(op), pointer, &[handle]), contents)
    }

    /// Binary operators, which may nest very deeply on the left.
    fn chain(&mut self, mut expr: &Expr) -> Value {
        let mut links = SmallVec::<[&Expr; 8]>::new();
        while let ExprKind::Binary(_, left, _) | ExprKind::ShortCircuit(_, left, _) = expr.kind {
            links.push(expr);
            expr = left;
        }
        let mut left = self.value(expr);
        while let Some(link) = links.pop() {
            self.builder.span = link.span;
            left = match link.kind {
                ExprKind::ShortCircuit(op, _, right) if !self.is_cheap(right, SPECULATION_DEPTH) => {
                    self.short_circuit(op, left, right)
                }
                ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), condition, right)
                    if self.guards(condition, &[right]) =>
                {
                    self.short_circuit(op, left, right)
                }
                ExprKind::Binary(op, _, right) | ExprKind::ShortCircuit(op, _, right) => {
                    let right = self.value(right);
                    self.binary(op, left, right)
                }
                _ => unreachable!("a chain holds only binary operators"),
            };
        }
        left
    }

    pub fn binary(&mut self, op: BinaryOp, mut left: Value, mut right: Value) -> Value {
        use BinaryOp::*;
        let scalar = self.builder.ty(left).scalar();
        if op.is_shift() {
            let width = if self.builder.context.folds_in_16_bits { scalar.least_precision() } else { scalar }.bits();
            right = self.with_bits(Op::And, right, u64::from(width) - 1);
        }
        if scalar == Scalar::Bool && matches!(op, Less | LessEqual | Greater | GreaterEqual) {
            [left, right] = [left, right].map(|operand| self.builder.convert(operand, Scalar::U32));
        }
        let (operation, operands) = op.applied_to([left, right]);
        if op.is_comparison() {
            self.builder.test(operation, &operands)
        } else {
            self.builder.apply(operation, &operands)
        }
    }

    fn conditional(&mut self, &[condition, if_true, if_false]: &[&Expr; 3], ty: TypeId) -> Value {
        let condition = self.value(condition);
        self.choose(condition, ty, |this, taken| this.value(if taken { if_true } else { if_false }))
    }

    fn short_circuit(&mut self, op: BinaryOp, left: Value, right: &Expr) -> Value {
        let goes_on = op == BinaryOp::And;
        self.choose(left, TypeId::BOOL, |this, truth| if truth == goes_on { this.value(right) } else { truth.into() })
    }

    /// Whether to skip operands that the language evaluates and then throws away, as in `i > 0 ? a[i - 1] : 0` before
    /// HLSL 2021. Code that is run on the CPU does, so that no fault is found in them.
    fn guards(&self, condition: &Expr, operands: &[&Expr]) -> bool {
        self.builder.mode == Folding::Constants
            && condition.ty == TypeId::BOOL
            && operands.iter().all(|operand| only_reads(operand, GUARDED_DEPTH))
    }

    /// Branches on `condition`, and gives what `side` makes in the arm that runs.
    fn choose(&mut self, condition: Value, ty: TypeId, mut side: impl FnMut(&mut Self, bool) -> Value) -> Value {
        let region = self.builder.open_if(condition, FlowHint::None);
        for truth in [true, false] {
            if !truth {
                self.builder.otherwise();
            }
            if self.builder.is_reachable() {
                let value = side(self, truth);
                self.builder.exit(region, value.present().filter(|_| ty != TypeId::VOID).as_slice());
            }
        }
        self.builder.close().first().copied().unwrap_or_else(|| self.undefined(ty))
    }

    fn is_cheap_choice(&self, if_true: &Expr, if_false: &Expr) -> bool {
        [if_true, if_false].iter().all(|side| side.ty.as_numeric().is_some() && self.is_cheap(side, SPECULATION_DEPTH))
    }

    /// Whether an expression may be speculated: it is small, has no effects and cannot fault.
    fn is_cheap(&self, expr: &Expr, depth: u32) -> bool {
        match expr.kind {
            _ if self.builder.mode == Folding::Constants => false,
            ExprKind::Constant(_) | ExprKind::Local(_) => true,
            ExprKind::Global(id) => self.unit.program.globals[id].storage == Storage::Static,
            _ if depth == 0 => false,
            ExprKind::Field { base, .. }
            | ExprKind::Swizzle { base, .. }
            | ExprKind::Convert(_, base)
            | ExprKind::Unary(_, base) => self.is_cheap(base, depth - 1),
            ExprKind::Binary(BinaryOp::Divide | BinaryOp::Remainder, ..) => false,
            ExprKind::Binary(_, left, right) => self.is_cheap(left, depth - 1) && self.is_cheap(right, depth / 2),
            _ => false,
        }
    }
}
