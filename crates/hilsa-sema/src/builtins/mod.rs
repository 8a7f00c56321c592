//! Intrinsics and the methods of objects.

use crate::types::TypeId;

/// A call matched to a row of the table.
#[derive(Clone, Copy, Debug)]
pub struct ResolvedCall<'a> {
    pub parameters: &'a [TypeId],
    pub result: TypeId,
}
