//! Checking a file with a placeholder in the place that is being typed, and the brackets around it closed.
//!
//! The placeholder is never declared. So the checker tells what could stand there, and lists the overloads of a call
//! that has it as an argument.

use std::ops::Range;

use hilsa::observed::COMPLETED_NAME;

use crate::Document;
use crate::check::Check;
use crate::tokens::Tokens;

impl Document<'_> {
    /// The text as it is now, without checking it.
    pub(super) fn source(&mut self) -> hilsa::Source {
        self.project.load(&self.path).ok().flatten().unwrap_or_else(|| "".into())
    }

    /// Offsets before `replaced` are the same in the result.
    pub(super) fn check_with_placeholder(&mut self, tokens: &Tokens, replaced: Range<usize>) -> Check {
        let previous = tokens.count_before(replaced.start).checked_sub(1);
        let open = previous.into_iter().flat_map(|previous| tokens.open_brackets(previous));
        // The brackets that the rest of the statement closes are taken to be the outer ones.
        let (open, closed): (Vec<_>, Vec<_>) = open.partition(|&opener| tokens.closer(opener).is_none());
        let is_loop = |&opener: &usize| tokens.previous_spelling(opener) == "for";
        let mut all: Vec<_> = closed.into_iter().chain(open.iter().copied()).filter(|it| !is_loop(it)).collect();
        all.truncate(open.iter().filter(|it| !is_loop(it)).count());
        let closers: String =
            all.into_iter().map(|opener| if tokens.spelling(opener) == "(" { ')' } else { ']' }).collect();
        let text =
            [&tokens.text[..replaced.start], COMPLETED_NAME, &closers, " ", &tokens.text[replaced.end..]].concat();
        self.check_text(&text)
    }
}
