//! Finding the files of a project that name something, each with a unit in which to read it.
//!
//! A file is checked only if it has the word, and only in a unit that can see the declaration.

use std::ops::Range;
use std::rc::Rc;

use hilsa_sema::observer::Role;
use rustc_hash::FxHashSet;

use crate::model::{Entry, Index, Key, Keys, Tokens, View};
use crate::{Access, Document, Kind, Unit};

/// The most units in which one file is read, in search of those that take its other branches.
const MOST_UNITS: usize = 32;

/// What the name at a cursor stands for.
pub struct Subject {
    pub name: String,
    pub range: Range<usize>,
    pub kind: Kind,
    /// The places of its declarations. A macro has none.
    pub keys: FxHashSet<Key>,
    /// The files that declare it.
    pub homes: Vec<String>,
    /// Whether no other file can name it.
    pub is_confined: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Each file is read in one unit.
    Quick,
    /// A file is read in more units while some mention has no meaning.
    Thorough,
}

/// The offset of each whole `word` in a text, be it in a comment.
pub fn mentions<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = usize> {
    let is_letter = |byte: Option<&u8>| byte.is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    memchr::memmem::find_iter(text.as_bytes(), word).filter(move |&start| {
        !is_letter(text.as_bytes()[..start].last()) && !is_letter(text.as_bytes().get(start + word.len()))
    })
}

impl Subject {
    pub fn at(view: &View, offset: usize) -> Option<Subject> {
        let meanings = view.meanings_at(offset);
        let (first, mut keys) = (meanings.first()?, Keys::new(view.check));
        // The overloads of a call that has failed are all meant, but not all that a guess has found.
        let is_guess = view.meanings(first.token).is_empty();
        let meant = &meanings[..if is_guess { 1 } else { meanings.len() }];
        let declared: Vec<_> = meant.iter().filter_map(|name| keys.of(name.declaration)).collect();
        let mut homes: Vec<_> = declared.iter().map(|key| key.path.to_string()).collect();
        homes.extend((first.kind == Kind::Macro).then(|| view.path.clone()));
        let is_here = |span| view.check.written(span).is_some_and(|extent| extent.file.path == view.path);
        let is_confined = first.kind.is_local() && {
            let is_meant = |span| meant.iter().any(|name| name.declaration == span);
            let mut uses = view.check.occurrences().filter(|it| is_meant(it.referent.declaration));
            uses.all(|it| matches!(it.role, Role::Completion(_)) || is_here(it.span))
        };
        Some(Subject {
            name: view.spelling(first).to_owned(),
            range: first.range.clone(),
            kind: first.kind,
            keys: declared.into_iter().filter(|_| first.kind != Kind::Macro).collect(),
            homes,
            is_confined,
        })
    }

    pub fn is_meant_by(&self, entry: &Entry) -> bool {
        match &entry.key {
            Some(key) => self.keys.contains(key),
            None => self.keys.is_empty() && entry.kind == self.kind,
        }
    }

    /// Learns of its other declarations. Which one comes first, and so is the key, may differ between units.
    pub fn follow_declarations(&mut self, indexes: &[Rc<Index>]) {
        let mut pairs = Vec::new();
        for index in indexes {
            let declarations = index.named(&self.name).filter(|entry| entry.access == Access::Declaration);
            pairs.extend(declarations.filter_map(|entry| Some([entry.key.clone()?, index.position(entry)])));
        }
        while let Some(linked) = pairs.iter().position(|pair| pair.iter().any(|key| self.keys.contains(key))) {
            self.keys.extend(pairs.swap_remove(linked));
        }
    }
}

impl Index {
    /// The words of this spelling that have no meaning here, as in a skipped branch or a macro that is never called.
    pub fn unexplained(&self, tokens: &Tokens, name: &str) -> Vec<usize> {
        let explained: FxHashSet<_> = self.named(name).map(|entry| entry.range().start).collect();
        let unknown = mentions(self.text(), name).filter(|start| !explained.contains(start));
        unknown.filter_map(|start| tokens.starting_at(start)).filter(|&token| tokens.spelling(token) == name).collect()
    }
}

impl Document<'_> {
    /// The files that have `word` and may see the subject. This one is among them, as this unit reads it.
    pub(crate) fn search(&mut self, subject: &Subject, word: &str, effort: Effort) -> Vec<Rc<Index>> {
        if subject.is_confined {
            return vec![self.index(&self.path.clone())];
        }
        let inputs = self.check().inputs.clone();
        let mut paths = if subject.homes.is_empty() { Vec::new() } else { self.project.files() };
        paths.extend(inputs.paths().map(str::to_owned));
        paths.sort();
        paths.dedup();
        let has_word = |source: hilsa::Source| mentions(source.text(), word).next().is_some();
        paths.retain(|path| self.project.load(path).ok().flatten().is_some_and(has_word));

        let (mut homes, mut readers) = (subject.homes.clone(), FxHashSet::default());
        let (mut pending, mut found) = (paths.clone(), Vec::new());
        readers.insert(self.unit.path.clone());
        loop {
            homes.sort();
            homes.dedup();
            for home in homes.drain(..).filter(|home| !home.starts_with('<')) {
                readers.extend(self.project.units(&home).into_iter().map(|unit| unit.path));
            }
            pending.retain(|path| {
                let mut units = Vec::from_iter(inputs.text(path).map(|_| self.unit.clone()));
                if units.is_empty() || effort == Effort::Thorough {
                    units.extend(self.project.units(path).into_iter().filter(|unit| readers.contains(&unit.path)));
                }
                let is_read = self.read_in(&units, path, word, effort, &paths, &mut found);
                // Whatever else reads a file that tests a macro may define the macro too.
                homes.extend((is_read && subject.kind == Kind::Macro).then(|| path.clone()));
                !is_read
            });
            if homes.is_empty() {
                return found;
            }
        }
    }

    /// Adds indexes of the file at `path`, and tells whether any of the units reads it. A thorough search also takes
    /// the `others` in each unit that it checks, since a name in them may mean another declaration there.
    fn read_in(
        &mut self,
        units: &[Unit],
        path: &str,
        word: &str,
        effort: Effort,
        others: &[String],
        found: &mut Vec<Rc<Index>>,
    ) -> bool {
        let mut unexplained: Option<Vec<usize>> = None;
        for unit in units.iter().take(MOST_UNITS) {
            let known = found.iter().find(|index| index.unit == *unit && index.path == path).cloned();
            let index = known.clone().unwrap_or_else(|| self.analysis.index(self.project, unit, path));
            if !index.is_read() {
                continue;
            } else if effort == Effort::Quick {
                found.push(index);
                return true;
            }
            let here = index.unexplained(&Tokens::new(index.text(), &[]), word);
            let left: Vec<_> =
                here.into_iter().filter(|it| unexplained.as_ref().is_none_or(|all| all.contains(it))).collect();
            if known.is_none() && unexplained.as_ref().is_none_or(|before| left.len() < before.len()) {
                let read = others.iter().filter(|other| index.inputs.text(other).is_some());
                found.extend(read.map(|other| self.analysis.index(self.project, unit, other)));
            }
            if unexplained.insert(left).is_empty() {
                break;
            }
        }
        unexplained.is_some()
    }
}
