//! The questions that an editor asks, each in a file with the types of its answer.

mod calls;
mod completion;
mod definition;
mod diagnostics;
mod entry_points;
mod fixes;
mod folding;
mod hover;
mod inlay_hints;
mod listing;
mod outline;
mod placeholder;
mod references;
mod rename;
mod semantic_tokens;
mod signature_help;

pub use calls::Call;
pub use completion::{Completion, Completions};
pub use diagnostics::{Depth, Diagnostic, Note};
pub use entry_points::EntryPoint;
pub use fixes::Fix;
pub use folding::{Fold, FoldKind};
pub use hover::Hover;
pub use inlay_hints::{HintKind, InlayHint};
pub use references::Reference;
pub use rename::{Refusal, Renaming};
pub use semantic_tokens::SemanticToken;
pub use signature_help::{Signature, SignatureHelp};
