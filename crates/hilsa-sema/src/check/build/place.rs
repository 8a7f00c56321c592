//! Which expressions can be written to.

use super::Builder;
use crate::check::Node;
use crate::check::limits::can_be_filled;
use crate::tree::{Category, Conversion, ExprKind};
use crate::types::{BitRange, Numeric, Shape, Type, TypeId};

/// A swizzle picks from at most sixteen leaves.
pub fn repeats(components: &[u16]) -> bool {
    components.iter().fold(0u32, |seen, index| seen | 1 << index).count_ones() < components.len() as u32
}

/// Whether evaluating a place again gives the same place, and has no effect.
fn is_stable(expr: Node) -> bool {
    match expr.kind {
        ExprKind::Constant(_) | ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::This => true,
        ExprKind::Field { base, .. } | ExprKind::Swizzle { base, .. } => is_stable(base),
        ExprKind::Index { base, index } => is_stable(base) && is_stable(index),
        _ => false,
    }
}

fn columns_of(ty: TypeId) -> Option<u16> {
    Some(ty.as_numeric()?.shape.dimensions().1)
}

impl<'a> Builder<'_, 'a> {
    /// The place that `target` names, if it can be written. As in C++, `++a` and `a = b` name `a`; and a cast that
    /// only truncates or reshapes names part of its operand.
    pub fn as_writable(&self, target: Node<'a>) -> Option<Node<'a>> {
        let kind = match target.kind {
            _ if target.category != Category::Value => return Some(target).filter(|it| it.category == Category::Place),
            ExprKind::Assign { place, .. } | ExprKind::Update { place, gives_old_value: false, .. } => {
                let place = if let ExprKind::Sequence(&[.., last]) = place.kind { last } else { place };
                is_stable(place).then(|| ExprKind::Sequence(self.arena.alloc([target, place])))?
            }
            ExprKind::Convert(Conversion::Flatten | Conversion::Splat, base) => {
                self.leading_leaves(self.as_writable(base)?, target.ty)?
            }
            ExprKind::Field { base, index } => ExprKind::Field { base: self.as_writable(base)?, index },
            ExprKind::Index { base, index } => self.writable_element(base, index, target)?,
            ExprKind::Swizzle { base, components } if !repeats(components) => match base.kind {
                ExprKind::Convert(Conversion::Submatrix, whole) => {
                    let (kept, columns) = (columns_of(base.ty)?, columns_of(whole.ty)?);
                    let in_whole = components.iter().map(|index| index / kept * columns + index % kept);
                    let components = self.arena.alloc_slice_fill_iter(in_whole);
                    ExprKind::Swizzle { base: self.cast_operand(base, whole)?, components }
                }
                _ => ExprKind::Swizzle { base: self.as_writable(base)?, components },
            },
            _ => return None,
        };
        Some(self.node(kind, target.ty, Category::Place, target.span))
    }

    /// The bits of a bit-field. `None` for any other expression.
    pub fn bits_of(&self, expr: Node<'a>) -> Option<BitRange> {
        let ExprKind::Field { base, index } = expr.kind else { return None };
        self.program.types.fields(base.ty)[index as usize].bits
    }

    /// The operand of a cast as a place, if the cast keeps the types of the elements.
    fn cast_operand(&self, cast: Node<'a>, whole: Node<'a>) -> Option<Node<'a>> {
        self.as_writable(whole).filter(|_| self.begins_with(whole.ty, cast.ty))
    }

    /// Whether the first leaves of `whole` have the types of those of `part`.
    fn begins_with(&self, whole: TypeId, part: TypeId) -> bool {
        let types = &self.program.types;
        let is_plain = |ty| can_be_filled(types, ty) && !types.holds_bit_fields(ty);
        is_plain(whole) && is_plain(part) && types.leaf_types(&[whole]).starts_with(&types.leaf_types(&[part]))
    }

    /// Indexes the operand of a cast directly where it can, so that a write touches no other element.
    fn writable_element(&self, base: Node<'a>, index: Node<'a>, element: Node<'a>) -> Option<ExprKind<'a>> {
        let holds_element = |ty| matches!(self.program.types.get(ty), Type::Array(held, _) if held == element.ty);
        match base.kind {
            ExprKind::Convert(Conversion::Submatrix, whole) => {
                let row = TypeId::vector(whole.ty.as_numeric()?.scalar, columns_of(whole.ty)?);
                let kind = ExprKind::Index { base: self.cast_operand(base, whole)?, index };
                self.leading_leaves(self.node(kind, row, Category::Place, element.span), element.ty)
            }
            ExprKind::Convert(Conversion::Flatten, whole) if holds_element(whole.ty) => {
                Some(ExprKind::Index { base: self.as_writable(whole)?, index })
            }
            _ => Some(ExprKind::Index { base: self.as_writable(base)?, index }),
        }
    }

    /// The first leaves of the place `base`, as a place of type `ty`.
    fn leading_leaves(&self, base: Node<'a>, ty: TypeId) -> Option<ExprKind<'a>> {
        match (base.ty.as_numeric(), ty.as_numeric()) {
            (Some(Numeric { scalar, shape: Shape::Vector(length) }), Some(part)) => {
                let count = part.shape.components();
                (scalar == part.scalar && count <= length && !ty.is_matrix())
                    .then(|| ExprKind::Swizzle { base, components: self.arena.alloc_slice_fill_iter(0..count) })
            }
            (Some(_), Some(_)) => None,
            _ => self.begins_with(base.ty, ty).then_some(ExprKind::Convert(Conversion::Flatten, base)),
        }
    }
}
