//! Trying a rename: each word with the old or the new name must still mean the same declaration, and no error may
//! appear.

use std::collections::BTreeSet;
use std::rc::Rc;

use hilsa::Severity;
use hilsa_syntax::Sight;

use super::{Refusal, Sites};
use crate::Document;
use crate::check::{Check, Overlay};
use crate::model::{Index, Key, Keys};

/// The place of a word, and that of the declaration that it means.
type Binding = (Key, Option<Key>);

pub fn line_of(path: &str, text: &str, offset: usize) -> String {
    let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    format!("{}:{line}", path.rsplit('/').next().unwrap_or(path))
}

impl Document<'_> {
    /// Tries the units of these indexes.
    pub(super) fn verify<'i>(
        &mut self,
        indexes: impl Iterator<Item = &'i Rc<Index>>,
        sites: &Sites,
        old: &str,
        new: &str,
    ) -> Result<(), Refusal> {
        let mut units = Vec::new();
        for index in indexes.filter(|index| sites.keys().any(|path| index.inputs.text(path).is_some())) {
            units.extend((!units.contains(&&index.unit)).then_some(&index.unit));
        }
        let renamed = |(path, starts): (&String, &BTreeSet<usize>)| {
            let mut text = self.project.load(path).ok()??.text().to_owned();
            starts.iter().rev().for_each(|&start| text.replace_range(start..start + old.len(), new));
            Some((path.clone(), text.as_str().into()))
        };
        let texts = sites.iter().filter_map(renamed).collect();
        let moved = |Key { offset, path }| {
            let earlier = sites.get(&*path).map_or(0, |starts| starts.range(..offset as usize).count());
            Key { offset: (offset as usize + earlier * new.len() - earlier * old.len()) as u32, path }
        };
        let places = sites.iter().flat_map(|(path, starts)| starts.iter().map(move |&start| (path.as_str(), start)));
        let renamed_sites: BTreeSet<_> =
            places.map(|(path, start)| moved(Key { offset: start as u32, path: path.into() })).collect();
        let (mut overlay, mut fork) = (Overlay { files: self.project, texts }, self.analysis.fork());
        for unit in units {
            let (before, after) = (self.analysis.check_for_search(overlay.files, unit), fork.check(&mut overlay, unit));
            let (known, errors) = (errors(&before), errors(&after));
            if errors.len() > known.len() {
                let added = errors.iter().find(|it| known.iter().all(|known| known.message != it.message));
                let error = added.unwrap_or(&errors[0]);
                let place = error
                    .location
                    .as_ref()
                    .map(|it| format!("{}:{}", it.path.rsplit('/').next().unwrap_or_default(), it.line));
                return Err(Refusal(format!(
                    "it would cause an error at {}: {}",
                    place.unwrap_or_default(),
                    error.message
                )));
            }
            let expected = bindings(&before, [old, new]).into_iter().map(|(at, meant)| (moved(at), meant.map(moved)));
            let (expected, found): (BTreeSet<_>, _) = (expected.collect(), bindings(&after, [old, new]));
            // A redefinition has no meaning, and comes to have one when it is renamed.
            let had_none = |at: &Key| expected.iter().all(|(known, _)| known != at);
            let is_site = |at: &Key| renamed_sites.contains(at);
            let mut changed = expected.symmetric_difference(&found);
            if let Some((at, _)) = changed.find(|(at, _)| !(is_site(at) && had_none(at))) {
                let place = line_of(&at.path, after.inputs.text(&at.path).unwrap_or_default(), at.offset as usize);
                return Err(Refusal(format!("the name at {place} would then mean something else")));
            }
        }
        Ok(())
    }
}

/// A missing entry point has no place, and is left out: the flags that name it are the user's to change.
fn errors(check: &Check) -> Vec<hilsa::Diagnostic> {
    let mut all = check.observed.diagnostics(&check.options);
    all.retain(|it| it.severity == Severity::Error && it.location.is_some());
    all
}

fn bindings(check: &Check, words: [&str; 2]) -> BTreeSet<Binding> {
    let macros = check.sightings().filter_map(|sighting| match sighting.sight {
        Sight::Macro { definition, .. } => Some((sighting.span, definition)),
        _ => None,
    });
    let all = macros.chain(check.occurrences().map(|it| (it.span, it.referent.declaration)));
    let (named, mut keys) =
        (all.filter(|&(span, _)| words.iter().any(|word| check.spells(span, word))), Keys::new(check));
    named.filter_map(|(span, declaration)| Some((keys.of(span)?, keys.of(declaration)))).collect()
}
