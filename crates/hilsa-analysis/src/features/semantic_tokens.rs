//! What each name of a file is, for colouring, and which branches are skipped.

use std::ops::Range;

use hilsa_sema::observer::{Detail, Role};
use hilsa_sema::tree::Storage;

use crate::model::{Name, View};
use crate::{Document, Kind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SemanticToken {
    pub range: Range<usize>,
    pub kind: Kind,
    pub is_declaration: bool,
    pub is_read_only: bool,
    pub is_built_in: bool,
}

impl Document<'_> {
    /// In order. Each is one word.
    pub fn semantic_tokens(&mut self) -> Vec<SemanticToken> {
        let check = self.check();
        let view = View::new(&check, &self.path);
        let token = |name: &Name| SemanticToken {
            range: name.range.clone(),
            kind: name.kind,
            is_declaration: name.role == Role::Declaration,
            is_read_only: match name.detail {
                _ if name.kind == Kind::Constant => true,
                Detail::Global(id) => {
                    matches!(check.observed.program().globals[id].storage, Storage::Uniform | Storage::BufferMember(_))
                }
                other => matches!(other, Detail::Value(_)),
            },
            is_built_in: name.declaration.is_none() && name.kind != Kind::Macro,
        };
        view.names.chunk_by(|first, second| first.token == second.token).map(|meanings| token(&meanings[0])).collect()
    }

    /// The whole lines between the directives of each branch that the preprocessor skips.
    pub fn inactive_ranges(&mut self) -> Vec<Range<usize>> {
        View::new(&self.check(), &self.path).inactive
    }
}
