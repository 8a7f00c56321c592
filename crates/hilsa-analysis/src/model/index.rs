//! What searching a project needs of one file. It is small, and outlasts the check that it was made from.

use std::ops::Range;
use std::rc::Rc;

use hilsa_sema::observer::Role;

use super::items::{Item, outline_of};
use super::view::{Key, Keys, View};
use crate::check::{Check, Inputs};
use crate::{Kind, Place, Unit};

pub struct Index {
    pub unit: Unit,
    pub inputs: Rc<Inputs>,
    pub path: String,
    /// In the order of the text. A name in a macro or a template has one for each thing that it stands for.
    pub entries: Vec<Entry>,
    pub outline: Vec<Item>,
    pub inactive: Vec<Range<usize>>,
}

pub struct Entry {
    range: Range<u32>,
    pub kind: Kind,
    pub access: Access,
    /// `None` for what is built in, and for a macro, which is known by its name alone.
    pub key: Option<Key>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Declaration,
    Read,
    Write,
}

impl Entry {
    pub fn range(&self) -> Range<usize> {
        self.range.start as usize..self.range.end as usize
    }
}

impl Index {
    pub fn new(check: &Check, path: &str) -> Index {
        let (view, mut keys) = (View::new(check, path), Keys::new(check));
        let entries = view.names.iter().map(|name| Entry {
            range: name.range.start as u32..name.range.end as u32,
            kind: name.kind,
            access: match name.role {
                Role::Declaration => Access::Declaration,
                _ if view.tokens.is_assigned(name.token) => Access::Write,
                _ => Access::Read,
            },
            key: if name.kind == Kind::Macro { None } else { keys.of(name.declaration) },
        });
        Index {
            unit: check.unit.clone(),
            inputs: check.inputs.clone(),
            path: path.to_owned(),
            entries: entries.collect(),
            outline: outline_of(&view),
            inactive: view.inactive,
        }
    }

    /// Whether the unit reads the file at all.
    pub fn is_read(&self) -> bool {
        self.inputs.text(&self.path).is_some()
    }

    pub fn text(&self) -> &str {
        self.inputs.text(&self.path).unwrap_or_default()
    }

    pub fn named<'i>(&'i self, name: &'i str) -> impl Iterator<Item = &'i Entry> + Clone {
        let text = self.text();
        self.entries.iter().filter(move |entry| entry.range.len() == name.len() && text[entry.range()] == *name)
    }

    pub fn place(&self, range: Range<usize>) -> Place {
        Place { path: self.path.clone(), range }
    }

    /// The key that a declaration at this entry would have.
    pub fn position(&self, entry: &Entry) -> Key {
        Key { offset: entry.range.start, path: self.path.as_str().into() }
    }
}
