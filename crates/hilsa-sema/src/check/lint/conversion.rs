//! Conversions that lose something.

use hilsa_base::{Span, Warning};

use super::Lints;
use crate::check::Node;
use crate::tree::{Constant, ExprKind};
use crate::types::{BitRange, Modifiers, Numeric, Qualified, Scalar, ScalarClass, Shape, TypeId, coherence};

/// DXC does not give these within the operands of a comparison.
pub const IGNORED_IN_COMPARISONS: [Warning; 2] = [Warning::LiteralConversion, Warning::ConstantConversion];

/// The least and the greatest of the integers of a type, when it is cut to `bits`.
pub(super) fn value_range(scalar: Scalar, bits: u8) -> std::ops::RangeInclusive<i128> {
    if scalar.class() == ScalarClass::Signed { -(1 << (bits - 1))..=(1 << (bits - 1)) - 1 } else { 0..=(1 << bits) - 1 }
}

pub(super) fn width(scalar: Scalar) -> u8 {
    match scalar {
        Scalar::Bool => 1,
        Scalar::LiteralInt => 64,
        _ => scalar.rank_bits().max(16),
    }
}

fn integer(value: i64, scalar: Scalar) -> i128 {
    if scalar.is_unsigned() { (value as u64).into() } else { value.into() }
}

/// Whether `expr` is a constant that DXC narrows without a warning. It never does for a vector or a negative float.
fn survives_narrowing(expr: Node, from: Numeric, to: Scalar) -> bool {
    let (ExprKind::Constant(&[leaf]), Shape::Scalar) = (expr.kind, from.shape) else { return false };
    let largest = if to.rank_bits() <= 16 { 65504.0 } else { f32::MAX.into() };
    match leaf {
        Constant::Float(value) => to.is_float() && (0.0..=largest).contains(&value),
        Constant::Int(value) if to.is_float() => (0.0..=largest).contains(&(integer(value, from.scalar) as f64)),
        Constant::Int(value) => value_range(to, width(to)).contains(&integer(value, from.scalar)),
    }
}

impl<'a> Lints<'_, 'a> {
    /// An implicit conversion between numeric types.
    #[inline]
    pub fn conversion(self, expr: Node<'a>, from: Numeric, to: Numeric) {
        self.narrowing(expr, from, to);
        if (from.shape, to.shape) == (Shape::Scalar, Shape::Scalar) && !to.scalar.is_float() {
            self.changed_constant(expr, to.scalar);
        }
    }

    #[inline(always)]
    pub fn narrowing(self, expr: Node<'a>, from: Numeric, to: Numeric) {
        let loss = if to.shape.components() < from.shape.components() {
            "drops components"
        } else if (1..from.scalar.rank_bits()).contains(&to.scalar.rank_bits())
            && !survives_narrowing(expr, from, to.scalar)
        {
            "may lose precision"
        } else {
            return;
        };
        self.warn_of_loss(expr.span, from, to, loss);
    }

    #[cold]
    fn warn_of_loss(self, span: Span, from: Numeric, to: Numeric, loss: &str) {
        self.report.warn(Warning::Conversion, span, format!("the implicit conversion from '{from}' to '{to}' {loss}"));
    }

    /// A scalar constant whose value changes when it is implicitly converted to `to`.
    pub fn changed_constant(self, expr: Node<'a>, to: Scalar) {
        match expr.kind {
            _ if to.is_float() => {}
            ExprKind::Constant(&[Constant::Float(value)])
                if expr.is_float_literal
                    && (value.fract() != 0.0 || !value_range(to, width(to)).contains(&(value.abs() as i128))) =>
            {
                self.report.warn(
                    Warning::LiteralConversion,
                    expr.span,
                    format!("'{}' cannot hold {value:?}", to.name()),
                );
            }
            ExprKind::Constant(&[Constant::Int(value)]) if to != Scalar::Bool && !self.body.flow.is_unreachable => {
                let value = integer(value, expr.ty.as_numeric().map_or(to, |from| from.scalar));
                // A change of sign alone keeps every bit.
                if !(-(1 << (width(to) - 1))..1 << width(to)).contains(&value) {
                    self.report.warn(
                        Warning::ConstantConversion,
                        expr.span,
                        format!("'{}' cannot hold {value}", to.name()),
                    );
                }
            }
            ExprKind::Conditional(&[_, first, second]) | ExprKind::Select(&[_, first, second]) => {
                self.changed_constant(first, to);
                self.changed_constant(second, to);
            }
            _ => {}
        }
    }

    /// DXC checks the range of a float that becomes an integer only in an assignment and in a global's list.
    fn out_of_range(self, expr: Node<'a>, to: TypeId) {
        if let ExprKind::Constant(&[Constant::Float(value)]) = expr.kind
            && let Some(to) = to.as_numeric()
            && to.scalar.is_integer()
            && to.shape == Shape::Scalar
            && (value.is_nan() || !value_range(to.scalar, width(to.scalar)).contains(&(value as i128)))
        {
            self.report.warn(Warning::ConstExprOverflow, expr.span, format!("{value:?} is out of the range of '{to}'"));
        }
    }

    /// The operands of a constructor or an initialiser list, whose leaves have the type `element`.
    #[inline]
    pub fn list_elements(self, operands: &[Node<'a>], element: TypeId) {
        let Some(to) = element.as_numeric().map(|it| it.scalar).filter(|to| !to.is_float()) else { return };
        for operand in operands.iter().filter(|operand| operand.ty.as_scalar().is_some()) {
            self.changed_constant(operand, to);
            if !self.body.is_function() {
                self.out_of_range(operand, TypeId::scalar(to));
            }
        }
    }

    /// A constant that is assigned to a place of type `to`, which is a bit-field if it has `bits`.
    pub fn assigned_constant(self, value: Node<'a>, to: TypeId, bits: Option<BitRange>) {
        if let Some(BitRange { width: bits @ 1.., .. }) = bits
            && let Some(number) = value.as_integer()
            && let Some(field) = self.program.types.integral(to).filter(|&field| bits < width(field))
            && !value_range(field, bits).contains(&number.into())
            && (bits, number) != (1, 1)
        {
            let message = format!("a field of {bits} bits cannot hold {number}");
            self.report.warn(Warning::BitfieldConstantConversion, value.span, message);
        }
        self.out_of_range(value, to);
    }

    /// Coherence is a property of the resource itself, so a conversion cannot add or drop it.
    pub fn coherence(self, expr: Node<'a>, to: Qualified) {
        let types = &self.program.types;
        if types.as_resource(types.innermost(expr.ty)).is_none() {
            return;
        }
        let given = match expr.kind {
            ExprKind::Call(call) => self.program.functions[call.function].modifiers,
            ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Field { .. } | ExprKind::Index { .. } => {
                self.body.declared_type(expr, self.program).modifiers
            }
            _ => return,
        };
        let (change, stronger) = match coherence(given).cmp(&coherence(to.modifiers)) {
            std::cmp::Ordering::Greater => ("drops", given),
            std::cmp::Ordering::Less => ("adds", to.modifiers),
            std::cmp::Ordering::Equal => return,
        };
        let keyword = (stronger & Modifiers::COHERENCE).keyword();
        self.report.warn(
            Warning::Conversion,
            expr.span,
            format!("the implicit conversion of this resource {change} '{keyword}'"),
        );
    }

    #[cold]
    pub fn literal_shift(self, span: Span, scalar: Scalar) {
        let message = format!(
            "the shifted literal has no type, and is taken as '{}'; give it a suffix, as in '1u'",
            scalar.name()
        );
        self.report.warn(Warning::AmbigLitShift, span, message);
    }
}
