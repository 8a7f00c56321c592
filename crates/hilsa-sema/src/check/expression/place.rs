//! Which expressions can be written to, and what is known of the variables that they lie in.

use hilsa_base::Span;
use hilsa_syntax::ast;

use crate::check::{Checked, Checker, Node};
use crate::tree::{Category, Conversion, ExprKind, Swizzle};
use crate::types::{BitRange, Modifiers, Numeric, Qualified, Shape, TypeId};

/// Whether naming a place again gives the same place, and has no effect.
fn is_stable(expr: Node) -> bool {
    match expr.kind {
        ExprKind::Constant(_) | ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::This => true,
        ExprKind::Field { base, .. } | ExprKind::Swizzle { base, .. } => is_stable(base),
        ExprKind::Index { base, index } => is_stable(base) && is_stable(index),
        _ => false,
    }
}

impl<'a> Checker<'a, '_> {
    /// The place that `target` names, if it can be written. As in C++, `++a` and `a = b` name `a`; and a cast that
    /// only truncates names part of its operand.
    pub(super) fn as_writable(&self, target: Node<'a>) -> Option<Node<'a>> {
        let kind = match target.kind {
            _ if target.category == Category::Place => return Some(target),
            ExprKind::Assign { place, .. } | ExprKind::Update { place, gives_old_value: false, .. } => {
                let place = if let ExprKind::Sequence(&[.., last]) = place.kind { last } else { place };
                is_stable(place).then(|| ExprKind::Sequence(self.slice(&[target, place])))?
            }
            ExprKind::Convert(Conversion::Flatten, base) => {
                self.leading_components(self.as_writable(base)?, target.ty)?
            }
            ExprKind::Index {
                base: &crate::tree::Expr { kind: ExprKind::Convert(Conversion::Submatrix, base), .. },
                index,
            } => {
                let Numeric { scalar, shape } = base.ty.as_numeric()?;
                let row = ExprKind::Index { base: self.as_writable(base)?, index };
                let row = self.node(row, TypeId::vector(scalar, shape.dimensions().1), Category::Place, target.span);
                self.leading_components(row, target.ty)?
            }
            _ => return None,
        };
        Some(self.node(kind, target.ty, Category::Place, target.span))
    }

    fn leading_components(&self, base: Node<'a>, ty: TypeId) -> Option<ExprKind<'a>> {
        let (whole, part) = (base.ty.as_numeric()?, ty.as_numeric()?);
        let components = (0..part.shape.components()).try_fold(Swizzle::default(), Swizzle::push)?;
        (whole.scalar == part.scalar && part.shape == Shape::with_length(part.shape.components()))
            .then_some(ExprKind::Swizzle { base, components })
    }

    /// A cast that changes nothing names its operand, but DXC assigns through none of a scalar.
    pub(super) fn refuse_scalar_cast(
        &mut self,
        written: &ast::Expression<'a>,
        target: Node<'a>,
        span: Span,
    ) -> Checked<()> {
        let is_scalar = || target.ty.as_numeric().is_some_and(|numeric| numeric.shape == Shape::Scalar);
        if matches!(written.kind, ast::ExpressionKind::Cast { .. }) && target.category == Category::Place && is_scalar()
        {
            return self.fail(span, "this cannot be assigned to: it is a cast");
        }
        Ok(())
    }

    pub(super) fn writable(&mut self, target: Node<'a>, span: Span) -> Checked<Node<'a>> {
        self.frame.flow.writes += 1;
        self.as_writable(target).ok_or_else(|| {
            let reason = match (target.kind, target.category) {
                (ExprKind::Constant(_), _) => "it is a constant",
                (ExprKind::Swizzle { base, .. }, _) if base.category == Category::Place => {
                    "its swizzle repeats a component"
                }
                (_, Category::ReadOnlyPlace) => "it is read-only",
                _ => "it is a value, not a variable",
            };
            self.error(span, format!("this cannot be assigned to: {reason}"))
        })
    }

    pub(super) fn bits_of(&self, expr: Node<'a>) -> Option<BitRange> {
        if let ExprKind::Field { base, index } = expr.kind { self.fields(base.ty)[index as usize].bits } else { None }
    }

    /// A place's type, with the modifiers of the variable and the fields that it lies in.
    pub(in crate::check) fn declared_type(&self, place: Node<'a>) -> Qualified {
        let modifiers = match place.kind {
            ExprKind::Local(id) => self.local(id).modifiers,
            ExprKind::Global(id) => self.program.globals[id].variable.modifiers,
            ExprKind::Field { base, index } => {
                self.fields(base.ty)[index as usize].variable.modifiers | self.declared_type(base).modifiers
            }
            ExprKind::Index { base, .. } | ExprKind::Swizzle { base, .. } | ExprKind::Convert(_, base) => {
                self.declared_type(base).modifiers
            }
            _ => Modifiers::empty(),
        };
        Qualified { ty: place.ty, modifiers }
    }

    /// Vulkan keeps the values of each vertex only for inputs that are marked, all the way to where they are read.
    pub(super) fn require_per_vertex(&mut self, argument: Node<'a>) -> Checked<()> {
        if self.is_vulkan() && !self.declared_type(argument).modifiers.contains(Modifiers::NOINTERPOLATION) {
            return self.fail(argument.span, "on Vulkan this argument must be declared 'nointerpolation'");
        }
        Ok(())
    }
}
