//! Internal to hilsa: what every stage shares. Spans, names, diagnostics as data, and settings.

pub mod config;
mod diagnostic;
pub mod error;
pub mod layered;
mod names;
mod profile;
pub mod root_signature;
mod source_map;
mod span;
mod stack;
pub mod subobject;
pub mod sym;
pub mod target;
pub mod text;
pub mod warning;

pub use config::Config;
pub use diagnostic::{Diagnostic, Diagnostics, Note, Severity};
pub use error::{Error, Reported};
pub use names::Names;
pub use profile::{Profile, ShaderModel, Stage, Stages};
pub use source_map::{
    BUILT_IN_PATH, COMMAND_LINE_PATH, Extent, FileId, FrozenSourceMap, Location, MacroCalls, MacroStep, SourceFile,
    SourceMap,
};
pub use span::Span;
pub use stack::Stack;
pub use sym::Symbol;
pub use warning::Warning;
