//! Going from a name to its definition, and from an `#include` to its file.

use hilsa_base::Span;
use hilsa_sema::observer::Role;

use crate::check::Check;
use crate::model::{Describer, Name, View};
use crate::{Document, Kind, Place};

impl Document<'_> {
    /// There are several for a call that fits no overload, and for a name in a template or a macro.
    pub fn definitions(&mut self, offset: usize) -> Vec<Place> {
        let check = self.check();
        let view = View::new(&check, &self.path);
        if let Some(path) = view.included_at(offset) {
            return Vec::from_iter(Place::new(path, 0..0));
        }
        let mut places = Vec::new();
        for name in view.meanings_at(offset) {
            let mut found = definitions_of(&check, &name);
            // From a definition, the useful place is the declaration before it.
            if found == [self.place(name.range.clone())] {
                found = Vec::from_iter(place_of(&check, name.declaration));
            }
            found.retain(|place| !places.contains(place));
            places.append(&mut found);
        }
        places
    }
}

impl View<'_> {
    /// The path of the file that the `#include` at a cursor has found.
    fn included_at(&self, offset: usize) -> Option<&str> {
        let token = self.tokens.count_before(offset + 1).checked_sub(1)?;
        let directive = self.tokens.directive_around(token)?;
        let line = self.tokens.between(directive.start, directive.end - 1);
        let &(_, file) = self.includes.iter().find(|(start, _)| line.contains(start) && offset <= line.end)?;
        Some(&self.check.observed.sources().file(file).path)
    }
}

/// The declarations that have a body, or else the first.
pub(super) fn definitions_of(check: &Check, name: &Name) -> Vec<Place> {
    let mut spans = Vec::new();
    if matches!(name.kind, Kind::Function | Kind::Method | Kind::Struct | Kind::Enum) && !name.declaration.is_none() {
        let repeats = check.occurrences().filter(|it| it.referent.declaration == name.declaration);
        spans.extend(repeats.filter(|it| it.role == Role::Declaration).map(|it| it.span));
        spans.sort();
        spans.dedup();
    }
    if spans.len() > 1 {
        spans.retain(|&span| Describer::new(check).written(span, name.kind).is_some_and(|it| it.has_body()));
    }
    spans.extend(spans.is_empty().then_some(name.declaration));
    spans.into_iter().filter_map(|span| place_of(check, span)).collect()
}

/// That of the first word in a span.
fn place_of(check: &Check, span: Span) -> Option<Place> {
    let extent = check.written(span)?;
    let length = hilsa_syntax::lexemes(extent.text()).next().map_or(0, |(_, word)| word.end);
    Place::new(&extent.file.path, extent.range.start..extent.range.start + length)
}
