//! Finding the files of a project that name something, each with a unit in which to read it.
//!
//! A file is checked only if it has the word, and only in a unit that can see the declaration.

use std::ops::Range;
use std::rc::Rc;

use hilsa_sema::observer::Role;
use rustc_hash::FxHashSet;

use crate::model::{Entry, Index, Key, Keys, View};
use crate::tokens::Tokens;
use crate::{Access, Document, Kind, Unit};

/// The most units in which one file is read, in search of those that take its other branches.
const MOST_UNITS: usize = 32;
/// The most branches of one file that are then entered by assumption.
const MOST_ENTERED: usize = 64;

/// What the name at a cursor stands for.
pub struct Subject {
    pub name: String,
    pub range: Range<usize>,
    pub kind: Kind,
    /// The places of its declarations. A macro has none.
    pub keys: FxHashSet<Key>,
    /// The files that declare it.
    pub homes: Vec<String>,
    /// For a local that no other file names, the bytes of this one in which it is visible.
    pub scope: Option<Range<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Each file is read in one unit.
    Quick,
    /// A file is read in more units, and then in its skipped branches, while some mention has no meaning.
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
        let declaration = declared.first().filter(|key| is_confined && *key.path == view.path);
        let token = declaration.and_then(|key| view.tokens.starting_at(key.offset as usize));
        Some(Subject {
            scope: token.map(|token| view.tokens.scope(token, first.kind)),
            name: view.spelling(first).to_owned(),
            range: first.range.clone(),
            kind: first.kind,
            keys: declared.into_iter().filter(|_| first.kind != Kind::Macro).collect(),
            homes,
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

/// A search for one word.
struct Search<'s> {
    word: &'s str,
    effort: Effort,
    /// No more units are tried for a mention that is outside these bytes, unless it is in a directive.
    pursued: Range<usize>,
    /// The files that have the word.
    paths: Vec<String>,
    found: Vec<Rc<Index>>,
}

impl Document<'_> {
    /// The files that have `word` and may see the subject. This one is among them, as this unit reads it.
    pub(crate) fn search(&mut self, subject: &Subject, word: &str, effort: Effort) -> Vec<Rc<Index>> {
        let mut search = Search { word, effort, pursued: 0..usize::MAX, paths: Vec::new(), found: Vec::new() };
        if let Some(scope) = &subject.scope {
            // Brackets show well enough where a local is meant, and a long function has too many branches to enter.
            search.pursued = if word == subject.name { 0..0 } else { scope.clone() };
            let (unit, path) = (self.unit.clone(), self.path.clone());
            search.paths.push(path.clone());
            self.read_in(&[unit], &path, &mut search);
            return search.found;
        }
        let inputs = self.check().inputs.clone();
        let mut pending = if subject.homes.is_empty() { Vec::new() } else { self.project.files() };
        pending.extend(inputs.paths().map(str::to_owned));
        pending.sort();
        pending.dedup();
        let has_word = |source: hilsa::Source| mentions(source.text(), word).next().is_some();
        pending.retain(|path| self.project.load(path).ok().flatten().is_some_and(has_word));
        search.paths.clone_from(&pending);

        let (mut homes, mut readers) = (subject.homes.clone(), FxHashSet::default());
        loop {
            readers.extend(self.readers(&std::mem::take(&mut homes)));
            pending.retain(|path| {
                let mut units = Vec::from_iter(inputs.text(path).map(|_| self.unit.clone()));
                if units.is_empty() || effort == Effort::Thorough {
                    units.extend(self.project.units(path).into_iter().filter(|unit| readers.contains(&unit.path)));
                }
                let is_read = self.read_in(&units, path, &mut search)
                    || effort == Effort::Thorough && self.read_if_included(&units, path, &mut search);
                // Whatever else reads a file that tests a macro may define the macro too.
                homes.extend((is_read && subject.kind == Kind::Macro).then(|| path.clone()));
                !is_read
            });
            if homes.is_empty() {
                return search.found;
            }
        }
    }

    /// The main files of this unit, and of those that may read one of these files.
    pub(crate) fn readers(&mut self, paths: &[String]) -> FxHashSet<String> {
        let paths: FxHashSet<_> = paths.iter().filter(|path| !path.starts_with('<')).collect();
        let units = paths.into_iter().flat_map(|path| self.project.units(path));
        units.map(|unit| unit.path).chain([self.unit.path.clone()]).collect()
    }

    /// Adds indexes of the file at `path`, and tells whether any of the units reads it.
    fn read_in(&mut self, units: &[Unit], path: &str, search: &mut Search) -> bool {
        let mut units = units.iter().take(MOST_UNITS);
        let Some(first) = units.find_map(|unit| self.index_for(search, unit, path)) else { return false };
        if search.effort == Effort::Quick {
            search.found.push(first);
            return true;
        }
        let tokens = Tokens::new(first.text(), &[]);
        let mut unexplained = first.unexplained(&tokens, search.word);
        unexplained.retain(|&token| search.pursued.contains(&tokens.range(token).start) || !tokens.is_code(token));
        self.add_unit(search, &first);

        while !unexplained.is_empty()
            && let Some(index) = units.find_map(|unit| self.index_for(search, unit, path))
        {
            self.add_if_it_explains(search, &index, &tokens, &mut unexplained);
        }
        let mut allowance = 0..MOST_ENTERED;
        for token in unexplained.clone() {
            let mut index = first.clone();
            while unexplained.contains(&token)
                && let Some(unit) = index.unit.entering(&tokens, &index.inactive, tokens.range(token).start)
                && let Some(entered) = allowance.next().and_then(|_| self.index_for(search, &unit, path))
            {
                self.add_if_it_explains(search, &entered, &tokens, &mut unexplained);
                index = entered;
            }
        }
        true
    }

    /// The same for a file whose `#include` the first of the units skips.
    fn read_if_included(&mut self, units: &[Unit], path: &str, search: &mut Search) -> bool {
        let (Some(unit), name) = (units.first(), path.rsplit('/').next().unwrap_or(path)) else { return false };
        let inputs = self.analysis.index(self.project, unit, path).inputs.clone();
        let mut includers: Vec<_> = inputs.paths().filter_map(|it| Some((it, inputs.text(it)?))).collect();
        includers.sort_unstable();
        let mut entered = Vec::new();
        for (includer, text) in includers.into_iter().filter(|(_, text)| text.contains(name)) {
            let tokens = Tokens::new(text, &[]);
            let includes = tokens.directives().filter(|directive| tokens.directive_name(directive) == "include");
            for line in includes.map(|it| tokens.between(it.start, it.end - 1)) {
                if text[line.clone()].contains(name) {
                    entered.push(self.analysis.document(self.project, unit, includer).at(line.start).unit);
                }
            }
        }
        self.read_in(&entered, path, search)
    }

    /// `None` unless the unit reads the file.
    fn index_for(&mut self, search: &Search, unit: &Unit, path: &str) -> Option<Rc<Index>> {
        let known = search.found.iter().find(|index| index.unit == *unit && index.path == path).cloned();
        Some(known.unwrap_or_else(|| self.analysis.index(self.project, unit, path))).filter(|index| index.is_read())
    }

    fn add_if_it_explains(&mut self, search: &mut Search, index: &Index, tokens: &Tokens, left: &mut Vec<usize>) {
        let (here, count) = (index.unexplained(tokens, search.word), left.len());
        left.retain(|token| here.binary_search(token).is_ok());
        if left.len() < count {
            self.add_unit(search, index);
        }
    }

    /// Adds each file with the word that the index's unit reads, since a name there may mean another declaration now.
    fn add_unit(&mut self, search: &mut Search, index: &Index) {
        if search.found.iter().all(|known| known.unit != index.unit) {
            let read = search.paths.iter().filter(|path| index.inputs.text(path).is_some());
            search.found.extend(read.map(|path| self.analysis.index(self.project, &index.unit, path)));
        }
    }
}
