//! Internal to hilsa: what HLSL means. Turns a syntax tree into a typed [`tree`], or into diagnostics.

pub mod builtins;
mod check;
pub mod tree;
pub mod types;

pub use check::Check;
