//! Internal to hilsa: the target-neutral optimiser.
//!
//! [`prepare`] runs before a back end legalises, and makes the IR simple enough to be legalised. [`finish`] runs
//! after, and only makes it smaller. Each is a fixed sequence of rows of [`PASSES`], any of which can also run alone.

mod analysis;
pub mod lint;
mod passes;
mod pieces;
mod pipeline;
mod rewrite;

pub use self::passes::{PASSES, Pass};
pub use self::pipeline::{finish, observe, prepare, scalarize, scalarize_long_vectors};
