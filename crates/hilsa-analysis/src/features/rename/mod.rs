//! Renaming by meaning, in every file of the project.
//!
//! The edits are tried before they are given: each unit that they touch is checked again, and must [mean what it
//! did](verify). So capture and collision need rules of their own only in [text that no unit reads](unread).

mod unread;
mod verify;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use hilsa_base::{Names, sym};
use hilsa_sema::tree::Function;
use hilsa_syntax::ast::{BuiltinType, NumericType};
use hilsa_syntax::{Lexeme, lexemes};

use crate::check::Check;
use crate::model::{Entry, Index, Keys, View};
use crate::search::{Effort, Subject};
use crate::{Document, Edit, Kind, Place};

/// Why a name cannot be changed, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(String);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Renaming {
    pub edits: Vec<Edit>,
    /// The `FILE:LINE` of each mention that is left, though it may be meant.
    pub doubts: Vec<String>,
}

/// The offsets at which the name is to change, by the path of their file.
type Sites = BTreeMap<String, BTreeSet<usize>>;

impl Document<'_> {
    /// The name that a rename at a cursor would change.
    pub fn prepare_rename(&mut self, offset: usize) -> Result<Range<usize>, Refusal> {
        self.renamable(offset).map(|subject| subject.range)
    }

    /// A function is renamed with the other overloads in its scope.
    pub fn rename(&mut self, offset: usize, new_name: &str) -> Result<Renaming, Refusal> {
        let mut subject = self.renamable(offset)?;
        require_name(new_name)?;
        if new_name == subject.name {
            return Ok(Renaming::default());
        }
        add_overloads(&self.check(), &mut subject, new_name)?;
        let (indexes, mut sites) = self.find_sites(&mut subject)?;
        let doubts = unread::add_sites(&subject, &indexes, &mut sites);
        unread::rule_out_capture(&subject, &indexes, &sites, new_name)?;
        if subject.kind == Kind::Macro && sites.keys().any(|path| self.has_flag_for(path, &subject.name)) {
            return Err(cannot_rename(&subject, "the flags define it"));
        }

        let neighbours = self.search(&subject, new_name, Effort::Thorough);
        self.verify(indexes.iter().chain(&neighbours), &sites, &subject.name, new_name)?;
        let edit = |path: &String, start| Edit {
            place: Place { path: path.clone(), range: start..start + subject.name.len() },
            text: new_name.to_owned(),
        };
        let edits = sites.iter().flat_map(|(path, starts)| starts.iter().map(|&start| edit(path, start)));
        Ok(Renaming { edits: edits.collect(), doubts })
    }

    /// A header may use a name that each of its shaders declares. So whatever reads a file that changes is searched too.
    fn find_sites(&mut self, subject: &mut Subject) -> Result<(Vec<Rc<Index>>, Sites), Refusal> {
        loop {
            let indexes = self.search(subject, &subject.name, Effort::Thorough);
            let sites = sites_of(subject, &indexes)?;
            if subject.scope.is_some() {
                return Ok((indexes, sites));
            }
            let searched = self.readers(&subject.homes);
            subject.homes.extend(sites.keys().cloned());
            if subject.kind == Kind::Macro || self.readers(&subject.homes) == searched {
                return Ok((indexes, sites));
            }
        }
    }

    /// Whether some compile that may read a file defines a macro by `-D`.
    fn has_flag_for(&mut self, path: &str, name: &str) -> bool {
        let is_named = |(head, _): &(String, String)| head.split('(').next() == Some(name);
        self.project.units(path).iter().any(|unit| unit.options.config().defines.iter().any(is_named))
    }

    fn renamable(&mut self, offset: usize) -> Result<Subject, Refusal> {
        let check = self.check();
        let view = View::new(&check, &self.path);
        let subject = Subject::at(&view, offset).ok_or_else(|| Refusal("there is no declared name here".to_owned()))?;
        let is_written = |key: &crate::model::Key| {
            check.inputs.text(&key.path).is_some_and(|text| text[key.offset as usize..].starts_with(&subject.name))
        };
        let reason = if subject.homes.iter().any(|home| home == hilsa_base::COMMAND_LINE_PATH) {
            "the flags define it"
        } else if subject.homes.is_empty()
            || subject.homes.iter().any(|home| home.starts_with('<'))
            || subject.name == "operator"
        {
            "it is built in"
        } else if !subject.keys.iter().all(is_written) {
            "a macro pastes its name together"
        } else {
            return Ok(subject);
        };
        Err(cannot_rename(&subject, reason))
    }
}

fn cannot_rename(subject: &Subject, reason: &str) -> Refusal {
    Refusal(format!("'{}' cannot be renamed: {reason}", subject.name))
}

fn require_name(name: &str) -> Result<(), Refusal> {
    let reason = if lexemes(name).next() != Some((Lexeme::Word, 0..name.len())) {
        "is not a name"
    } else if Names::default().find(name).is_some_and(sym::is_keyword) {
        "is a keyword"
    } else if NumericType::from_name(name).is_some() || BuiltinType::global().any(|ty| ty.name() == name) {
        "is a built-in type"
    } else {
        return Ok(());
    };
    Err(Refusal(format!("'{name}' {reason}")))
}

/// Joining them to the overloads of another function would change no call today, but is a collision all the same.
fn add_overloads(check: &Check, subject: &mut Subject, new_name: &str) -> Result<(), Refusal> {
    let (functions, names, mut keys) = (&check.observed.program().functions, check.observed.names(), Keys::new(check));
    let named = |name: &str| {
        let symbol = names.find(name).filter(|_| subject.kind.is_function());
        functions.values().filter(move |function| Some(function.name) == symbol)
    };
    // A function's span is that of its definition, and its key is its first declaration.
    let mut key_of = |function: &Function| {
        let declared = check.occurrences().find(|it| it.span == function.span && !it.referent.declaration.is_none());
        keys.of(declared.map_or(function.span, |it| it.referent.declaration))
    };
    let mut namesakes: Vec<_> = named(&subject.name).collect();
    namesakes.dedup_by_key(|function| (function.span, function.path));
    let namesakes: Vec<_> =
        namesakes.into_iter().filter_map(|function| Some((function.path, key_of(function)?))).collect();
    let scopes: Vec<_> =
        namesakes.iter().filter(|(_, key)| subject.keys.contains(key)).map(|&(path, _)| path).collect();
    if named(new_name).any(|function| scopes.contains(&function.path)) {
        return Err(Refusal(format!("there is already a function named '{new_name}' in the same scope")));
    }
    for (_, key) in namesakes.into_iter().filter(|(path, key)| scopes.contains(path) && !key.path.starts_with('<')) {
        subject.homes.push(key.path.to_string());
        subject.keys.insert(key);
    }
    Ok(())
}

/// Where two units take one word for different declarations, as in the branches of an `#if`, both are renamed. Where
/// one unit does, as in a template, neither can be.
fn sites_of(subject: &mut Subject, indexes: &[Rc<Index>]) -> Result<Sites, Refusal> {
    let (name, mut sites) = (subject.name.clone(), Sites::new());
    loop {
        subject.follow_declarations(indexes);
        let (known, mut shared) = (subject.keys.len() + sites.values().map(BTreeSet::len).sum::<usize>(), None);
        for index in indexes {
            let entries: Vec<&Entry> = index.named(&name).collect();
            for meanings in entries.chunk_by(|first, second| first.range() == second.range()) {
                let start = meanings[0].range().start;
                if meanings.iter().any(|entry| subject.is_meant_by(entry)) {
                    sites.entry(index.path.clone()).or_default().insert(start);
                    let is_other = |entry: &&Entry| entry.key.is_some() && !subject.is_meant_by(entry);
                    shared = shared.or(meanings.iter().any(is_other).then_some((index, start)));
                } else if subject.kind != Kind::Macro && sites.get(&index.path).is_some_and(|it| it.contains(&start)) {
                    subject.keys.extend(meanings.iter().filter_map(|entry| entry.key.clone()));
                }
            }
        }
        if known == subject.keys.len() + sites.values().map(BTreeSet::len).sum::<usize>() {
            return shared.map_or(Ok(sites), |(index, start)| {
                let place = verify::line_of(&index.path, index.text(), start);
                Err(Refusal(format!("the '{name}' at {place} also stands for something else")))
            });
        }
    }
}
