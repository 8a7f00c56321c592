//! The intrinsics of `hilsa run` and `hilsa test`.

use super::row::{Action, Rows, Special, plain, rows};
use super::signature::*;
use crate::types::Scalar;

pub(super) const FUNCTIONS: Rows = rows![
    /// Fails the test or the run unless every component of the condition holds.
    plain("assert", returns(VOID, &[input("condition", shaped(Scalar::Bool))]), Action::Special(Special::Assert)),
];
