//! What the preprocessor and the checker tell an editor, as it is kept.

use hilsa_base::Symbol;
use hilsa_sema::observer::{Observer, Occurrence};
use hilsa_syntax::Sighting;

/// What was seen in one stretch of a check. A prefix's also has sightings outside its segments, whose addresses no
/// later job forwards.
#[derive(Default)]
pub struct Log<'a> {
    /// The checker's.
    pub occurrences: Vec<Occurrence<'a>>,
    /// The preprocessor's.
    pub sightings: Vec<Sighting>,
    pub(crate) completed_name: Option<Symbol>,
}

impl Log<'_> {
    pub(crate) fn close(&mut self, sightings: Vec<Sighting>) {
        self.sightings = sightings;
        self.sightings.shrink_to_fit();
        self.occurrences.shrink_to_fit();
    }

    pub(crate) fn bytes_of_memory(&self) -> usize {
        size_of_val(&*self.occurrences) + size_of_val(&*self.sightings)
    }
}

impl<'a> Observer<'a> for Log<'a> {
    fn observe(&mut self, occurrence: Occurrence<'a>) {
        self.occurrences.push(occurrence);
    }

    fn completed_name(&self) -> Option<Symbol> {
        self.completed_name
    }
}
