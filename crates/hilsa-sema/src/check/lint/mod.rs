//! Warnings about the bodies of functions.

use super::Checker;
use crate::tree::FunctionId;

impl Checker<'_, '_> {
    pub(super) fn lint_program(&mut self, _is_reached: &dyn Fn(FunctionId) -> bool) {}
}
