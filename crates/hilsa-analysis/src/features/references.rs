//! Every place that names something: in this file, or in the whole project.

use std::rc::Rc;

use crate::model::{Index, View};
use crate::search::{Effort, Subject};
use crate::{Access, Document, Place};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    pub place: Place,
    pub access: Access,
}

impl Document<'_> {
    /// For what is built in, only those in the files of this unit.
    pub fn references(&mut self, offset: usize) -> Vec<Reference> {
        let Some(mut subject) = self.subject(offset) else { return Vec::new() };
        let indexes = self.search(&subject, &subject.name, Effort::Quick);
        subject.follow_declarations(&indexes);
        indexes.iter().flat_map(|index| references_in(index, &subject)).collect()
    }

    pub fn highlights(&mut self, offset: usize) -> Vec<Reference> {
        let Some(subject) = self.subject(offset) else { return Vec::new() };
        references_in(&self.index(&self.path.clone()), &subject)
    }

    pub(super) fn subject(&mut self, offset: usize) -> Option<Subject> {
        Subject::at(&View::new(&self.check(), &self.path), offset)
    }
}

pub(super) fn references_in(index: &Rc<Index>, subject: &Subject) -> Vec<Reference> {
    let entries = index.named(&subject.name).filter(|entry| subject.is_meant_by(entry));
    let mut found: Vec<_> = entries.map(|it| Reference { place: index.place(it.range()), access: it.access }).collect();
    found.dedup_by(|later, earlier| later.place == earlier.place);
    found
}
