//! What is kept between requests: the latest checks, and an index of each file that has been searched.
//!
//! Each entry knows the files that it was made from, and is used only if they are unchanged. So none can go stale.

use std::rc::Rc;

use hilsa::Includes;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Unit;
use crate::check::prefixes::{self, Growth};
use crate::check::{Check, Target, is_same_text};
use crate::model::Index;

/// Beyond either, the check that has gone unused for longest is dropped.
const MOST_CHECKS: usize = 128;
/// By estimates that count all of each arena. The pages in use are about two thirds of that.
const MOST_BYTES: usize = 56 << 20;
const MOST_FORKED: usize = 8;
/// For one file, each in another unit.
const MOST_INDEXES: usize = 3;

/// A bounded cache of checks. Its thread needs a stack of [`STACK_BYTES`](crate::STACK_BYTES).
#[derive(Default)]
pub struct Analysis {
    /// The latest to be used comes first, here and among a file's indexes.
    checks: Vec<Rc<Check>>,
    indexes: FxHashMap<String, Vec<Rc<Index>>>,
    /// The last unit that was checked only for an index.
    searched: Option<Unit>,
    is_fork: bool,
}

impl Analysis {
    pub(crate) fn check(&mut self, files: &mut dyn Includes, unit: &Unit) -> Rc<Check> {
        self.check_for(files, unit, Target::Own)
    }

    pub(crate) fn check_for(&mut self, files: &mut dyn Includes, unit: &Unit, target: Target) -> Rc<Check> {
        let last = self.position(unit, target).map(|position| self.checks.remove(position));
        if let Some(last) = last.as_ref().filter(|last| last.inputs.are_current(files)) {
            self.checks.insert(0, last.clone());
        } else {
            let check = Check::new(files, unit, target, last.as_deref(), &self.checks, Growth::Allowed);
            self.checks.insert(0, Rc::new(check));
            self.trim();
        }
        self.checks[0].clone()
    }

    /// A check of text that nobody has typed, which is not kept.
    pub(crate) fn check_once(&self, files: &mut dyn Includes, unit: &Unit) -> Check {
        let last = self.position(unit, Target::Own).map(|position| &*self.checks[position]);
        Check::new(files, unit, Target::Own, last, &self.checks, Growth::Forbidden)
    }

    /// A store for checking many units with such text. It keeps only enough for them to share their headers.
    pub(crate) fn fork(&self) -> Analysis {
        let checks = self.checks.iter().take(MOST_FORKED).cloned().collect();
        Analysis { checks, is_fork: true, ..Analysis::default() }
    }

    pub(crate) fn index(&mut self, files: &mut dyn Includes, unit: &Unit, path: &str) -> Rc<Index> {
        let mut known = self.indexes.remove(path).unwrap_or_default();
        let last = known.iter().position(|index| index.unit == *unit).map(|position| known.remove(position));
        let index = last.filter(|last| last.inputs.are_current(files));
        let index = index.unwrap_or_else(|| Rc::new(Index::new(&self.check_for_search(files, unit), path)));
        known.insert(0, index.clone());
        known.truncate(MOST_INDEXES);
        self.indexes.insert(path.to_owned(), known);
        index
    }

    /// One that was made from this text of the file, in any unit, and perhaps with other headers than it now has.
    pub(crate) fn latest_index(&self, path: &str, text: &str) -> Option<Rc<Index>> {
        self.indexes.get(path)?.iter().find(|index| is_same_text(index.text(), text)).cloned()
    }

    /// A search passes through many units, which must not push out those that are being edited.
    pub(crate) fn check_for_search(&mut self, files: &mut dyn Includes, unit: &Unit) -> Rc<Check> {
        if self.position(unit, Target::Own).is_none()
            && let Some(last) = self.searched.replace(unit.clone())
            && let Some(position) = self.position(&last, Target::Own)
        {
            self.checks[position..].rotate_left(1);
        }
        self.check(files, unit)
    }

    fn position(&self, unit: &Unit, target: Target) -> Option<usize> {
        self.checks.iter().position(|check| check.unit == *unit && check.target == target)
    }

    fn trim(&mut self) {
        let (mut counted, mut bytes) = (FxHashSet::default(), 0);
        let fits = |check: &&Rc<Check>| {
            let links = prefixes::chain(check.observed.prefix()).filter(|link| counted.insert(prefixes::id(link)));
            bytes += check.observed.bytes_of_memory() + links.map(|link| link.bytes_of_memory()).sum::<usize>();
            bytes <= MOST_BYTES
        };
        let kept = self.checks.iter().take_while(fits).count();
        self.checks.truncate(kept.clamp(1, if self.is_fork { MOST_FORKED } else { MOST_CHECKS }));
    }
}
