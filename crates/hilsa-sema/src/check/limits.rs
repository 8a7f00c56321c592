//! The bounds that keep runaway templates and types from exhausting the stack, memory or time.

use hilsa_base::{Reported, Span};

use super::{Checked, Checker};
use crate::types::TypeId;

/// Instantiations and default arguments within each other.
const INSTANTIATION_DEPTH: u32 = 256;
/// The times that a template or a default argument is checked anew.
const INSTANTIATIONS: u32 = 200_000;
/// Expressions within each other, counted through instantiations.
pub const EXPRESSION_DEPTH: u32 = 1024;
/// Arrays and structs within each other.
const TYPE_DEPTH: u32 = 128;
/// The scalars and objects in one type.
const TYPE_ELEMENTS: u64 = 1 << 28;
/// The scalars and objects that one cast fills, or one list that does not spell them out.
const FILLED_ELEMENTS: u64 = 1 << 18;

/// How much of each allowance is in use.
#[derive(Default)]
pub struct Usage {
    pub instantiation_depth: u32,
    pub expression_depth: u32,
    instantiations: u32,
    /// Once templates have run away, no more are instantiated: each would only fail in the same way.
    is_exhausted: bool,
}

impl Checker<'_, '_> {
    /// Runs `work` one instantiation deeper.
    pub(super) fn nested<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        self.usage.instantiations += 1;
        if self.usage.is_exhausted {
            return Err(Reported);
        } else if self.usage.instantiation_depth >= INSTANTIATION_DEPTH {
            return Err(self.exhausted(span, format!("templates nest deeper than the limit of {INSTANTIATION_DEPTH}")));
        } else if self.usage.instantiations > INSTANTIATIONS {
            return Err(self
                .exhausted(span, format!("templates are instantiated more than the limit of {INSTANTIATIONS} times")));
        }
        self.usage.instantiation_depth += 1;
        let result = work(self);
        self.usage.instantiation_depth -= 1;
        result
    }

    #[cold]
    pub(super) fn too_deep(&mut self, span: Span) -> Reported {
        self.exhausted(span, format!("expressions nest deeper than the limit of {EXPRESSION_DEPTH}"))
    }

    fn exhausted(&mut self, span: Span, message: String) -> Reported {
        if !std::mem::replace(&mut self.usage.is_exhausted, true) {
            self.error(span, message);
            self.lasting_diagnostics = self.diagnostics.as_slice().len();
        }
        Reported
    }

    /// Fails if a type that holds `count` values of type `part`, after `earlier` elements, would be too large.
    pub(super) fn check_size(&mut self, part: TypeId, count: u32, earlier: u64, span: Span) -> Checked<u64> {
        let extent = self.program.types.extent(part);
        let elements = extent.elements.saturating_mul(count.into()).saturating_add(earlier);
        if extent.depth >= TYPE_DEPTH {
            self.fail(span, format!("arrays and structs nest deeper than the limit of {TYPE_DEPTH}"))
        } else if elements > TYPE_ELEMENTS {
            self.fail(span, format!("this type has more elements than the limit of {TYPE_ELEMENTS}"))
        } else {
            Ok(elements)
        }
    }

    pub(super) fn can_be_filled(&self, ty: TypeId) -> bool {
        self.program.types.extent(ty).elements <= FILLED_ELEMENTS
    }

    #[cold]
    pub(super) fn too_large_to_fill(&mut self, ty: TypeId, span: Span) -> Reported {
        self.error(
            span,
            format!("{} has more elements than the {FILLED_ELEMENTS} that can be filled at once", self.show(ty)),
        )
    }
}
