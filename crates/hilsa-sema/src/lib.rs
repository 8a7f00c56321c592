//! Internal to hilsa: semantic analysis. Turns a syntax tree into a typed [`tree`] and diagnostics.

mod attribute;
pub mod builtins;
mod check;
mod ids;
pub mod observer;
mod settings;
pub mod tree;
pub mod types;

pub use check::{Check, FrozenCheck, attribute_names};
pub use settings::Settings;
