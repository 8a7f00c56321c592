//! Internal to hilsa: what every stage shares. Spans, names, diagnostics as data, and settings.

pub mod config;
mod diagnostic;
mod profile;
mod span;

pub use config::Config;
pub use diagnostic::{Diagnostic, Diagnostics, Note, Reported, Severity};
pub use profile::{Profile, ShaderModel, Stage, Stages};
pub use span::Span;
