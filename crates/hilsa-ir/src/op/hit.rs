//! The operations of [shader execution reordering]. A hit object is a value: none of them changes one.
//! SPIR-V's legaliser leaves only `Trace`, `Invoke` and `Attributes`, each with a pointer to a hit object first.
//!
//! [shader execution reordering]: https://github.com/microsoft/hlsl-specs/blob/main/proposals/0027-shader-execution-reordering.md

use super::{Effect, RayValue, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HitOp {
    /// With the operands of [`Op::TraceRay`](super::Op::TraceRay): the hit or miss, whose shader has not run.
    Trace,
    /// `(query)`, or `(query, kind, pointer to the attributes)`: the committed hit.
    FromQuery,
    /// `(flags, miss index, ray…)`.
    Miss,
    /// Neither a hit nor a miss.
    Nop,
    /// `(hit, pointer to the payload)`: runs the closest-hit or miss shader.
    Invoke,
    /// `(hit, hint, count of the hint's low bits that matter)`: `MaybeReorderThread`.
    Reorder,
    IsHit,
    IsMiss,
    IsNop,
    Value(RayValue),
    /// `(hit, pointer)`: stores the attributes.
    Attributes,
    /// `(hit)`: the index of its record in the shader table.
    TableIndex,
    /// `(hit, index)`: the same hit with another record.
    WithTableIndex,
    /// `(hit, offset in bytes)`: a `uint` of the record's local root arguments.
    RootConstant,
}

impl HitOp {
    pub(super) fn row(self) -> (Effect, Shape) {
        use HitOp::*;
        let (effect, operands) = match self {
            Trace | FromQuery => return (Effect::Write, Shape::Variadic),
            Miss => (Effect::Pure, 6),
            Nop => (Effect::Pure, 0),
            Invoke | Attributes => (Effect::Write, 2),
            Reorder => (Effect::Write, 3),
            IsHit | IsMiss | IsNop | Value(_) | TableIndex => (Effect::Pure, 1),
            WithTableIndex => (Effect::Pure, 2),
            RootConstant => (Effect::Convergent, 2),
        };
        (effect, Shape::Fixed(operands))
    }
}
