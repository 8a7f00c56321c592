//! The intrinsics of `hilsa run` and `hilsa test`.

use super::row::{Action, Builtin, Special, plain};
use super::signature::*;
use crate::types::Scalar;

pub(super) const FUNCTIONS: &[Builtin] =
    &[plain("assert", returns(VOID, &[input("condition", shaped(Scalar::Bool))]), Action::Special(Special::Assert))];
