//! What an editor needs to know of the directives and macros, which leave no trace in the tokens.

use hilsa_base::{FileId, Span};

use super::Preprocessor;

#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub span: Span,
    pub sight: Sight,
}

#[derive(Clone, Copy, Debug)]
pub enum Sight {
    /// A macro's name. `definition` runs from the name in its `#define` to the end of its body, or is [`Span::NONE`].
    Macro { role: MacroRole, definition: Span },
    /// The file name in an `#include`.
    Include(FileId),
    /// A branch that is not read, from somewhere on the line of its directive to the `#` of the next.
    Skipped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MacroRole {
    Defined,
    Undefined,
    /// In a conditional, which takes no more from it than whether it is defined.
    Tested,
    /// With the address at which the call ends.
    Called(u32),
}

impl Preprocessor<'_> {
    /// What has been seen since the last call, if the configuration says that the compile is observed.
    pub fn take_sightings(&mut self) -> Vec<Sighting> {
        std::mem::take(&mut self.directives.sightings)
    }

    #[inline]
    pub(super) fn sight(&mut self, span: Span, sight: Sight) {
        if self.context.config.is_observed {
            self.directives.sightings.push(Sighting { span, sight });
        }
    }
}
