//! Applying conversions, implicit or by a cast, with their errors and warnings.

use hilsa_base::{Reported, Span, error};
use hilsa_syntax::ast;

use super::ExprChecker;
use crate::check::conversion::{Context, Route};
use crate::check::limits::{FILLED_ELEMENTS, can_be_filled};
use crate::check::{Checked, Node};
use crate::tree::{Conversion, ExprKind};
use crate::types::{Qualified, StructId, TypeId, coherence};

impl<'a> ExprChecker<'_, 'a> {
    /// Converts implicitly, with a warning where something may be lost.
    #[inline]
    pub fn convert(&mut self, expr: Node<'a>, to: TypeId) -> Checked<Node<'a>> {
        if expr.ty == to { Ok(expr) } else { self.convert_other(expr, to.into()) }
    }

    /// [`Self::convert`] to a declared type, whose modifiers matter to a resource.
    #[inline]
    pub fn convert_to_declared(&mut self, expr: Node<'a>, to: Qualified) -> Checked<Node<'a>> {
        if !to.ty.is_numeric() {
            self.unit.lints(self.body).coherence(expr, to);
        }
        if expr.ty == to.ty { Ok(expr) } else { self.convert_other(expr, to) }
    }

    fn convert_other(&mut self, expr: Node<'a>, to: Qualified) -> Checked<Node<'a>> {
        if let (Some(from), Some(wanted)) = (expr.ty.as_numeric(), to.ty.as_numeric())
            && from.shape.converts_to(wanted.shape)
        {
            self.unit.lints(self.body).conversion(expr, from, wanted);
            return Ok(self.unit.build().convert(expr, Conversion::between(from.shape, wanted.shape), to.ty));
        }
        self.convert_by_route(expr, to)
    }

    #[inline(never)]
    fn convert_by_route(&mut self, expr: Node<'a>, to: Qualified) -> Checked<Node<'a>> {
        if to.ty == TypeId::ERROR {
            return Err(Reported);
        }
        match self.unit.conversions().route(expr.ty, to.ty, Context::Implicit) {
            Some(route) => self.follow(route, expr, to),
            None => Err(self.no_conversion(expr.ty, to.ty, expr.span)),
        }
    }

    #[inline(never)]
    pub(super) fn written_cast(
        &mut self,
        ty: &ast::Type<'a>,
        operand: &ast::Expression<'a>,
        span: Span,
    ) -> Checked<Node<'a>> {
        self.unit.lints(self.body).comma(operand);
        let (ty, operand) = (self.unit.resolver(self.body).ty(ty), self.check(operand));
        self.cast(operand?, ty?, span)
    }

    pub(super) fn cast(&mut self, expr: Node<'a>, to: Qualified, span: Span) -> Checked<Node<'a>> {
        if to.ty != TypeId::VOID {
            self.unit.resolver(self.body).require_complete(to.ty, span)?;
        }
        match self.unit.conversions().route(expr.ty, to.ty, Context::Cast) {
            // These two get new nodes only to silence warnings: the cast says that the change is meant.
            Some(_) if expr.ty == to.ty && expr.is_float_literal => Ok(self.unit.build().value(expr.kind, to.ty, span)),
            Some(_) if expr.ty == to.ty && self.unit.types().as_resource(to.ty).is_some() => {
                Ok(self.unit.build().value(ExprKind::Convert(Conversion::Elements, expr), to.ty, span))
            }
            Some(route) => self.follow(route, expr, to),
            None => Err(self.no_conversion(expr.ty, to.ty, span)),
        }
    }

    fn follow(&mut self, route: Route, expr: Node<'a>, to: Qualified) -> Checked<Node<'a>> {
        match route {
            Route::Direct(Conversion::Object) => Ok(self.unit.build().convert_object(expr, to.ty)),
            Route::Direct(conversion) => {
                if matches!(conversion, Conversion::Splat | Conversion::Flatten) && expr.ty != to.ty {
                    self.unit.fill(to.ty, expr.span)?;
                }
                Ok(self.unit.build().convert(expr, conversion, to.ty))
            }
            Route::ToBase(base) => self.base_object(expr, base, expr.span),
            Route::Contents => self.cast(self.unit.build().buffer_contents(expr), to, expr.span),
            Route::FromHeap => self.heap_element(expr, to),
            Route::Operator(function) => {
                let result = self.call_conversion_operator(function, expr)?;
                self.cast(result, to, expr.span)
            }
        }
    }

    /// The part of `object` that is the struct `base`.
    pub fn base_object(&self, object: Node<'a>, base: StructId, span: Span) -> Checked<Node<'a>> {
        let part = self.unit.build().base_object(object, base, span);
        part.ok_or_else(|| self.unit.error(span, error::member_of_other_type(self.unit.show(object.ty))))
    }

    /// Gives an element of a descriptor heap, or each one that a `?:` chooses from, the type `to`.
    fn heap_element(&self, expr: Node<'a>, to: Qualified) -> Checked<Node<'a>> {
        let kind = match expr.kind {
            ExprKind::HeapElement { index, sampler_heap, .. } => {
                ExprKind::HeapElement { index, sampler_heap, coherence: coherence(to.modifiers) }
            }
            ExprKind::Conditional(&[condition, first, second]) | ExprKind::Select(&[condition, first, second]) => {
                let operands = [condition, self.heap_element(first, to)?, self.heap_element(second, to)?];
                ExprKind::Conditional(self.unit.arena.alloc(operands))
            }
            _ => return self.unit.fail(expr.span, error::untyped_heap_element()),
        };
        Ok(self.unit.build().value(kind, to.ty, expr.span))
    }

    #[cold]
    pub fn no_conversion(&self, from: TypeId, to: TypeId, span: Span) -> Reported {
        if let Err(reported) = [to, from].into_iter().try_for_each(|ty| self.require_fillable(ty, span)) {
            return reported;
        }
        let can_be_cast = to != TypeId::VOID && self.unit.conversions().route(from, to, Context::Cast).is_some();
        let error = if can_be_cast { error::conversion_needs_cast } else { error::no_conversion };
        self.unit.error(span, error(self.unit.show(from), self.unit.show(to)))
    }

    pub(super) fn require_fillable(&self, ty: TypeId, span: Span) -> Checked<()> {
        if can_be_filled(self.unit.types(), ty) {
            return Ok(());
        }
        self.unit.fail(span, error::too_large_to_fill(self.unit.show(ty), FILLED_ELEMENTS))
    }
}
