//! The command's diagnostics, each at the place in this file that it concerns.

use std::ops::Range;

use hilsa::{Error, ErrorCode, Location, Severity};
use hilsa_base::error;

use crate::check::Check;
use crate::{Document, Place};

/// How far the unit is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Through the front end, which is quick.
    Checked,
    /// Through the optimiser and the back end too, as the command takes it.
    Compiled,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub range: Range<usize>,
    pub severity: Severity,
    pub code: Option<ErrorCode>,
    /// A warning's, as in `-Wno-NAME`.
    pub name: Option<&'static str>,
    pub message: String,
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub place: Option<Place>,
    pub message: String,
}

pub(super) fn is_one_of(code: Option<ErrorCode>, errors: [hilsa_base::Error; 2]) -> bool {
    code.is_some_and(|code| errors.iter().any(|error| code.to_string() == error.code().to_string()))
}

pub(super) fn is_missing_include(code: Option<ErrorCode>) -> bool {
    is_one_of(code, [error::include_not_found(""), error::include_in_other_case("", "")])
}

fn place_of(location: &Location) -> Option<Place> {
    let (path, range) = location.extent();
    Place::new(path, range)
}

impl Document<'_> {
    /// An error in a file that this one includes is put on the code here that needed it, or else on the `#include`.
    /// What has no place at all is put at the start of the main file.
    pub fn diagnostics(&mut self, depth: Depth) -> Vec<Diagnostic> {
        let check = self.check();
        let all = match (depth == Depth::Compiled).then(|| check.compiled()) {
            Some(Ok(output)) => output.warnings.clone(),
            Some(Err(Error::Rejected(diagnostics))) => diagnostics.clone(),
            _ => check.observed.diagnostics(&check.options),
        };
        all.into_iter().filter_map(|diagnostic| self.localize(&check, diagnostic)).collect()
    }

    /// Whether a location is read before this file.
    fn follows(&self, check: &Check, location: &Location) -> bool {
        let (path, range) = location.extent();
        check.reading_order(path, range.start).is_some_and(|order| Some(order) < check.reading_order(&self.path, 0))
    }

    fn localize(&self, check: &Check, found: hilsa::Diagnostic) -> Option<Diagnostic> {
        let here = |location: &Location| place_of(location).filter(|it| it.path == self.path).map(|it| it.range);
        let note = |note: &hilsa::Note| Note {
            place: note.location.as_ref().and_then(place_of),
            message: note.message.clone(),
        };
        let (mut notes, is_main): (Vec<_>, _) = (found.notes.iter().map(note).collect(), self.path == self.unit.path);
        let range = match (&found.location, found.included_from.iter().find_map(here)) {
            (Some(location), _) if let Some(range) = here(location) => range,
            (Some(location), Some(directive)) => {
                let cause = found.notes.iter().find_map(|note| here(note.location.as_ref()?));
                notes.insert(0, Note { place: place_of(location), message: "it is found here".to_owned() });
                cause.or(Some(directive).filter(|_| found.severity == Severity::Error))?
            }
            // It ends the compile, and with no word of it this file would seem to be faultless.
            (Some(location), None) if is_missing_include(found.code) && self.follows(check, location) => {
                notes.insert(0, Note { place: place_of(location), message: "it is included here".to_owned() });
                notes.push(Note { place: None, message: "the compile ends there, before this file".to_owned() });
                0..0
            }
            _ => Some(0..0).filter(|_| is_main)?,
        };
        let hilsa::Diagnostic { severity, code, name, message, .. } = found;
        Some(Diagnostic { range, severity, code, name, message, notes })
    }
}
