//! Expressions: names and `sizeof` here, and each family of operators in a module of its own.

mod access;
mod assertion;
mod constant;
mod convert;
mod decltype;
mod initializer;
mod invocation;
mod operator;
mod swizzle;

use hilsa_base::{Reported, Span, Warning, error};
use hilsa_syntax::ast::{self, ExpressionKind, Identifier};
use hilsa_syntax::lookup::{Key, Qualifier};

use self::access::Bounds;
use super::body::Body;
use super::limits::EXPRESSION_DEPTH;
use super::scope::{Binding, Entity};
use super::unit::Unit;
use super::{Checked, Node};
use crate::builtins::{self, Namespace};
use crate::observer::{Detail, Kind, Referent, Role};
use crate::tree::{Category, Constant, Expr, ExprKind, LocalId, Variable};
use crate::types::{Modifiers, Object, Type, TypeId};

pub struct ExprChecker<'u, 'a> {
    unit: &'u mut Unit<'a>,
    body: &'u mut Body<'a>,
}

impl<'a> Unit<'a> {
    pub fn expressions<'u>(&'u mut self, body: &'u mut Body<'a>) -> ExprChecker<'u, 'a> {
        ExprChecker { unit: self, body }
    }
}

impl<'a> ExprChecker<'_, 'a> {
    pub fn check(&mut self, written: &ast::Expression<'a>) -> Checked<Node<'a>> {
        let result = self.nested(written.span, |checker| checker.any_kind(written));
        if self.unit.budget.expression_depth == 0
            && let Ok(expr) = result
        {
            let own_writes = u32::from(matches!(expr.kind, ExprKind::Assign { .. } | ExprKind::Update { .. }));
            if std::mem::take(&mut self.body.flow.writes) > own_writes {
                self.unit.lints(self.body).sequencing(expr);
            }
        }
        result
    }

    /// Checks an expression that a statement or a declaration holds directly.
    #[inline]
    pub fn check_full(&mut self, written: &ast::Expression<'a>) -> Checked<Node<'a>> {
        let result = self.check(written);
        if let (Some(operator), Ok(expr)) = (self.body.flow.overflow.take(), result) {
            self.unit.lints(self.body).overflow(written, expr, operator);
        }
        result
    }

    /// Checks an expression that never runs, so that what it calls counts as unused.
    pub fn check_unevaluated(&mut self, written: &ast::Expression<'a>) -> Checked<Node<'a>> {
        let (callees, requests, flow) =
            (self.body.callees().len(), self.unit.templates.request_count(), self.body.flow);
        self.body.flow.is_unreachable = true;
        let result = self.check(written);
        self.body.callees().truncate(callees);
        self.unit.templates.truncate_requests(requests);
        self.body.flow = flow;
        result
    }

    /// Checks the operands of something that has failed, for their own errors and for the observer.
    pub fn check_after_error<T>(&mut self, operands: &[&ast::Expression<'a>], reported: Reported) -> Checked<T> {
        for operand in operands {
            let _ = match operand.kind {
                ExpressionKind::List(items) => self.check_after_error(items, reported),
                _ => self.check(operand),
            };
        }
        Err(reported)
    }

    /// Runs `check` for a subexpression. For an observer, it also keeps the result, or an error node in its place.
    #[inline(always)]
    fn nested(&mut self, span: Span, check: impl FnOnce(&mut Self) -> Checked<Node<'a>>) -> Checked<Node<'a>> {
        if self.unit.budget.expression_depth >= EXPRESSION_DEPTH {
            return Err(self.too_deep(span));
        }
        self.unit.step(span)?;
        let first_operand = self.body.orphans().len();
        self.unit.budget.expression_depth += 1;
        let result = check(self);
        self.unit.budget.expression_depth -= 1;
        if self.unit.log.is_observed() {
            self.keep_as_orphan(result, first_operand, span);
        }
        result
    }

    #[cold]
    fn keep_as_orphan(&mut self, result: Checked<Node<'a>>, first_operand: usize, span: Span) {
        let operands = self.body.orphans().split_off(first_operand);
        self.body.orphans().push(result.unwrap_or_else(|Reported| self.unit.build().error(&operands, span)));
    }

    #[cold]
    fn too_deep(&mut self, span: Span) -> Reported {
        self.unit.exceeded(span, error::expression_too_deep(EXPRESSION_DEPTH))
    }

    /// Only the leaves are inlined here. A large frame would cost every node, and stack at each level.
    #[inline(always)]
    fn any_kind(&mut self, written: &ast::Expression<'a>) -> Checked<Node<'a>> {
        let (span, unit) = (written.span, &*self.unit);
        match written.kind {
            ExpressionKind::Bool(value) => Ok(unit.build().integer(value.into(), TypeId::BOOL, span)),
            ExpressionKind::Integer(it, suffix) => Ok(unit.build().integer_literal(it, suffix, &unit.settings, span)),
            ExpressionKind::Float(it, suffix) => Ok(unit.build().float_literal(it, suffix, &unit.settings, span)),
            ExpressionKind::String(text) => Ok(unit.build().value(ExprKind::String(text), TypeId::STRING, span)),
            ExpressionKind::Name(symbol) => self.name(Identifier { symbol, span }),
            ExpressionKind::Path(path) => self.path(path),
            ExpressionKind::This => self.this(span),
            ExpressionKind::Parenthesized(inner) => self.check(inner),
            ExpressionKind::Unary(operator, operand) => self.unary(operator, operand, span),
            ExpressionKind::Binary { first, rest } => self.binary_chain(first, rest),
            ExpressionKind::Assign(assignment) => self.assignment(assignment),
            ExpressionKind::Conditional(operands) => self.conditional(operands, span),
            ExpressionKind::Call { callee, arguments } => self.call(callee, arguments, span),
            ExpressionKind::Construct { ty, arguments } => self.written_constructor(ty, arguments, span),
            ExpressionKind::Cast { ty, operand } => self.written_cast(ty, operand, span),
            ExpressionKind::Index { base, index } => self.index(base, index, Bounds::Strict, span),
            ExpressionKind::Member { base, member } => {
                let base = self.base(base, Bounds::Lenient)?;
                self.member(base, member)
            }
            ExpressionKind::SizeOfType(ty) => self.size_of_type(ty, span),
            ExpressionKind::SizeOfValue(operand) => self.size_of_value(operand, span),
            ExpressionKind::IsSame(types) => self.is_same(&types.map(ast::TemplateArgument::Type), span),
            ExpressionKind::List(items) => {
                self.check_after_error(items, unit.error(span, error::misplaced_initializer_list()))
            }
            ExpressionKind::Recovered(inner) => self.recovered(inner),
            ExpressionKind::Error => Err(Reported),
        }
    }

    /// What the parser could make of an expression with a syntax error. Any error in it would only follow from that.
    #[cold]
    fn recovered(&mut self, inner: &ast::Expression<'a>) -> Checked<Node<'a>> {
        let checkpoint = self.unit.log.checkpoint();
        let result = self.check_after_error(&[inner], Reported);
        self.unit.log.roll_back_diagnostics(checkpoint);
        result
    }

    pub fn this(&mut self, span: Span) -> Checked<Node<'a>> {
        match self.body.this() {
            Some(this) => Ok(self.unit.arena.alloc(Expr { span, ..*this })),
            None => self.unit.fail(span, error::no_this_object()),
        }
    }

    #[inline(always)]
    fn name(&mut self, name: Identifier) -> Checked<Node<'a>> {
        match self.unit.scopes.find_local(Key::Value(name.symbol)) {
            Some(&Binding { entity: Entity::Local(id), .. }) if !self.unit.log.is_observed() => {
                self.local(id, name.span)
            }
            _ => self.any_name(name),
        }
    }

    #[inline(never)]
    fn any_name(&mut self, name: Identifier) -> Checked<Node<'a>> {
        match self.unit.lookup(self.body).find(Qualifier::None, Key::Value(name.symbol), name.span) {
            Some(entity) => self.entity(entity, name),
            None => self.built_in_value(&ast::Path::unqualified(name), Qualifier::None),
        }
    }

    #[inline(always)]
    fn local(&self, id: LocalId, span: Span) -> Checked<Node<'a>> {
        let Variable { ty, modifiers, .. } = *self.body.local(id);
        let category = if modifiers.contains(Modifiers::CONST) { Category::ReadOnlyPlace } else { Category::Place };
        if ty == TypeId::ERROR {
            Err(Reported)
        } else {
            Ok(self.unit.build().node(ExprKind::Local(id), ty, category, span))
        }
    }

    /// The value that a name stands for.
    pub fn entity(&mut self, entity: Entity<'a>, name: Identifier) -> Checked<Node<'a>> {
        let (span, unit) = (name.span, &*self.unit);
        match entity {
            Entity::Local(id) => self.local(id, span),
            Entity::Global(id) => Ok(unit.build().global(id, span)),
            Entity::Constant(constant) => Ok(unit.arena.alloc(Expr { span, is_float_literal: false, ..*constant })),
            Entity::Field(owner, index) => {
                let this = self.this(span)?;
                self.field(this, owner, index, span)
            }
            Entity::Functions(overloads) => {
                unit.lookup(self.body).observe_overloads(span, Role::Candidate, overloads);
                unit.fail(span, error::function_as_value(unit.quote(name.symbol)))
            }
            Entity::Ambiguous => Err(unit.lookup(self.body).ambiguous(name)),
            Entity::Error => Err(Reported),
            _ => unit.fail(span, error::not_a_value(unit.quote(name.symbol))),
        }
    }

    #[inline(never)]
    fn path(&mut self, path: &'a ast::Path<'a>) -> Checked<Node<'a>> {
        let last = path.last.name;
        if let [namespace, ast::Segment { name, arguments: Some(types @ [_, _]) }] = path.qualifiers
            && [namespace.name, *name, last].map(|name| &self.unit.names[name.symbol]) == ["std", "is_same", "value"]
            && self.unit.scopes.find(Key::Type(namespace.name.symbol)).is_none()
        {
            let lookup = self.unit.lookup(self.body);
            lookup.observe_built_in(namespace.name.span, Kind::Namespace, TypeId::VOID);
            lookup.observe_built_in(name.span, Kind::Template, TypeId::VOID);
            lookup.observe_built_in(last.span, Kind::Global, TypeId::BOOL);
            return self.is_same(types, path.span());
        }
        let qualifier = self.unit.resolver(self.body).qualifier(path)?;
        let entity = match self.unit.lookup(self.body).find(qualifier, Key::Value(last.symbol), last.span) {
            Some(Entity::Template(template)) => self.unit.instantiator(self.body).instance(template, &path.last)?,
            Some(entity) => entity,
            None => return self.built_in_value(path, qualifier),
        };
        self.entity(entity, last)
    }

    fn is_same(&mut self, types: &[ast::TemplateArgument<'a>], span: Span) -> Checked<Node<'a>> {
        let [first, second] = [0, 1].map(|index| self.unit.resolver(self.body).type_argument(&types[index]));
        Ok(self.unit.build().integer((first?.ty == second?.ty).into(), TypeId::BOOL, span))
    }

    /// A built-in constant or a descriptor heap. Any other name that reaches this is undeclared.
    fn built_in_value(&mut self, path: &ast::Path<'a>, qualifier: Qualifier) -> Checked<Node<'a>> {
        let (Identifier { symbol, span }, lookup) = (path.last.name, self.unit.lookup(self.body));
        let (text, namespace) = (&self.unit.names[symbol], lookup.built_in_namespace(path));
        let (ty, leaves) = match (namespace, text) {
            (Some(namespace), _) if let Some((ty, value)) = builtins::constant(text, namespace) => {
                (ty, self.unit.slice(&[Constant::Int(value)]))
            }
            (Some(Namespace::Global), "ResourceDescriptorHeap" | "SamplerDescriptorHeap") => {
                let heap = Object::Heap { samplers: text == "SamplerDescriptorHeap" };
                (self.unit.program.types.intern(Type::Object(heap)), &[][..])
            }
            _ => return Err(lookup.undeclared(qualifier, Key::Value(symbol), span)),
        };
        self.unit.log.observe(span, Role::Use, || Referent::built_in(Kind::Global, ty, Detail::Value(leaves)));
        Ok(self.unit.build().value(ExprKind::Constant(leaves), ty, span))
    }

    #[inline(never)]
    fn size_of_type(&mut self, written: &ast::Type<'a>, span: Span) -> Checked<Node<'a>> {
        let ty = self.unit.resolver(self.body).ty(written)?.ty;
        self.size_of(ty, span)
    }

    #[inline(never)]
    fn size_of_value(&mut self, operand: &ast::Expression<'a>, span: Span) -> Checked<Node<'a>> {
        let operand = self.check_unevaluated(operand)?;
        if matches!(operand.kind, ExprKind::Assign { .. } | ExprKind::Update { .. }) {
            let message = "'sizeof' does not run its operand, so this changes nothing";
            self.unit.report().warn(Warning::UnevaluatedExpression, operand.span, message);
        }
        if self.unit.build().bits_of(operand).is_some() {
            return self.unit.fail(span, error::sizeof_bit_field());
        }
        self.size_of(operand.ty, span)
    }

    fn size_of(&mut self, ty: TypeId, span: Span) -> Checked<Node<'a>> {
        self.unit.resolver(self.body).require_complete(ty, span)?;
        let types = self.unit.types();
        if ty.is_literal() || types.holds_objects(ty) || matches!(types.get(ty), Type::String | Type::Array(_, None)) {
            return self.unit.fail(span, error::sizeof_unsized_type(self.unit.show(ty)));
        }
        // DXC counts two bytes for a scalar of minimum precision, but only outside any vector, matrix or struct.
        let has_16bit_types = self.unit.settings.native_16bit_types || types.innermost(ty).as_scalar().is_some();
        Ok(self.unit.build().integer(types.layout(ty, has_16bit_types).size.into(), TypeId::UINT, span))
    }
}
