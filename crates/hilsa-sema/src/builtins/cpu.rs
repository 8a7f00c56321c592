//! The intrinsics of `hilsa run` and `hilsa test`.

use super::row::{Action, Rows, Special, plain, rows};
use super::signature::*;
use crate::types::Scalar;

const ASSERT: Signature =
    returns(VOID, &[input("condition", shaped(Scalar::Bool)), input("values", Pattern::Rest).optional()]);

pub(super) const FUNCTIONS: Rows = rows![
    /// Fails the test or the run unless every component of the condition holds. A failure shows the values.
    plain("assert", ASSERT, Action::Special(Special::Assert)),
];
