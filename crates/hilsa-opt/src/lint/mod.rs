//! The warnings of `-Wextra`, which need to follow values through calls and control flow. They change no code.
//!
//! A warning on a right shader is worse than none on a wrong one, so whatever the IR does not show is taken to be right.

mod divergence;
mod unwritten;

pub use self::divergence::divergence;
pub use self::unwritten::unwritten;

const BARRIER: &str = "divergent-barrier";
const DERIVATIVE: &str = "divergent-derivative";
const INDEX: &str = "divergent-index";

/// The warnings that [`divergence`] gives.
pub const DIVERGENCE: &[&str] = &[BARRIER, DERIVATIVE, INDEX];
/// The warning that [`unwritten`] gives.
pub const UNWRITTEN: &str = "maybe-uninitialized";
