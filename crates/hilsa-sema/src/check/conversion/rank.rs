//! Ranking as DXC's overload resolution does it: each argument's conversion has a score, and the lowest sum wins.

use std::cmp::Ordering;

use super::{Context, Conversions, Route};
use crate::types::{Modifiers, Scalar, TypeId, Variable};

/// What a conversion does, from the least costly to the most. Each outweighs any number of the ones before it.
/// An element takes two steps: *from* the argument to the type that both sides combine to, and then *to* the parameter.
#[derive(Clone, Copy)]
pub enum Cost {
    /// Breaks the tie between types that DXC scores alike, such as `float` and `float1`.
    Respelling,
    Splat,
    PromotionTo,
    PromotionFrom,
    SignChangeTo,
    SignChangeFrom,
    CastTo,
    CastFrom,
    Truncation,
    Operator,
}

pub type Score = u128;

impl Cost {
    pub const fn score(self) -> Score {
        1 << (12 * self as u32)
    }
}

/// The score of one step between scalars, given the costs of a promotion, a change of sign and a cast.
fn step_score(to: Scalar, from: Scalar, [promotion, sign_change, cast]: [Cost; 3]) -> Score {
    use Scalar::*;
    let is_sized_integer = |scalar| matches!(scalar, Int16 | Uint16 | Int | Uint | Int64 | Uint64);
    let takes = |literal, other: Scalar| match literal {
        LiteralInt => is_sized_integer(other),
        LiteralFloat => other.is_float() && !other.is_min_precision(),
        _ => false,
    };
    match (to, from) {
        _ if to == from || takes(to, from) || takes(from, to) => 0,
        _ if to.is_float() && from.is_float() && !from.is_literal() && to > from => promotion.score(),
        (Min16Int, Min12Int) | (Int | Int64, Min12Int | Min16Int) | (Uint | Uint64, Min16Uint) => promotion.score(),
        _ if !is_sized_integer(to) || !is_sized_integer(from) || to.rank_bits() < from.rank_bits() => cast.score(),
        _ if to.rank_bits() == from.rank_bits() => sign_change.score(),
        _ => promotion.score(),
    }
}

fn element_score(to: Scalar, from: Scalar) -> Score {
    let combined = to.combine(from);
    step_score(to, combined, [Cost::PromotionTo, Cost::SignChangeTo, Cost::CastTo])
        + step_score(combined, from, [Cost::PromotionFrom, Cost::SignChangeFrom, Cost::CastFrom])
}

impl Conversions<'_, '_> {
    /// `None` if there is no implicit conversion.
    #[inline]
    pub fn score(self, from: TypeId, to: TypeId) -> Option<Score> {
        if from == to { Some(0) } else { self.score_unlike(from, to) }
    }

    #[inline(never)]
    fn score_unlike(self, from: TypeId, to: TypeId) -> Option<Score> {
        let types = self.types;
        Some(match (self.route(from, to, Context::Implicit)?, types.arithmetic(from), to.as_numeric()) {
            (Route::Operator(_), ..) => Cost::Operator.score(),
            (Route::ToBase(base), ..) => {
                Cost::Truncation.score() + types.base_path(types.as_struct(from)?, base)?.len() as Score
            }
            (_, Some(given), Some(wanted)) => {
                let shape = match given.shape.components().cmp(&wanted.shape.components()) {
                    Ordering::Less => Cost::Splat.score(),
                    Ordering::Equal => Score::from(given.shape != wanted.shape) * Cost::Respelling.score(),
                    Ordering::Greater => Cost::Truncation.score(),
                };
                let from_enum = Score::from(!from.is_numeric()) * Cost::CastFrom.score();
                shape + element_score(wanted.scalar, given.scalar) + from_enum
            }
            _ => Cost::Respelling.score(),
        })
    }

    /// The score of passing an argument of type `ty`: the sum of copying it in and copying it out.
    #[inline]
    pub fn argument_score(self, ty: TypeId, parameter: &Variable) -> Option<Score> {
        let copy_in = if parameter.modifiers.contains(Modifiers::IN) { self.score(ty, parameter.ty)? } else { 0 };
        if !parameter.modifiers.contains(Modifiers::OUT) {
            return Some(copy_in);
        }
        let is_derived = || matches!(self.route(ty, parameter.ty, Context::Implicit), Some(Route::ToBase(_)));
        Some(copy_in + self.score(parameter.ty, ty).or_else(|| is_derived().then_some(1))?)
    }

    /// The least that it can cost to pass a value of type `ty` as any other type.
    pub fn least_mismatch(self, ty: TypeId) -> Score {
        match self.types.as_struct(ty) {
            Some(_) if self.has_strict_structs => Cost::Truncation.score(),
            _ if ty.is_literal() => 0,
            _ => Cost::Respelling.score(),
        }
    }
}
