//! The text of files: the editor's buffers, and behind them a cache of the disk.
//!
//! Nothing is watched. A file's size and time are looked at again in each *turn* that needs it, which works with every
//! editor and file system, and within a turn it cannot change.

use std::fs::{self, Metadata};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use hilsa::Source;
use rustc_hash::FxHashMap;

use super::paths;

#[derive(Clone, Default)]
pub struct Files {
    buffers: FxHashMap<String, Source>,
    disk: FxHashMap<String, Entry>,
    turn: u64,
}

#[derive(Clone)]
struct Entry {
    turn: u64,
    /// `None` if no file is there.
    stamp: Option<Stamp>,
    real_path: String,
    /// The text when it was last read, and the stamp that it had then.
    text: Option<(Source, Stamp)>,
}

/// Tells whether a file or folder has changed, without reading it.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// When it was taken, if that was so soon after a change that another could get the same time.
    too_early: Option<SystemTime>,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Stamp {
        const COARSEST_CLOCK: Duration = Duration::from_secs(2);
        let modified = metadata.modified().ok();
        let is_recent = modified.and_then(|time| time.elapsed().ok()).is_some_and(|age| age < COARSEST_CLOCK);
        Stamp { length: metadata.len(), modified, too_early: is_recent.then(SystemTime::now) }
    }
}

impl Files {
    pub fn next_turn(&mut self) {
        self.turn += 1;
    }

    pub fn turn(&self) -> u64 {
        self.turn
    }

    pub fn set_buffer(&mut self, path: &str, text: Option<Source>) {
        match text {
            Some(text) => self.buffers.insert(path.to_owned(), text),
            None => self.buffers.remove(path),
        };
    }

    pub fn open_paths(&self) -> impl Iterator<Item = &str> {
        self.buffers.keys().map(String::as_str)
    }

    pub fn is_open(&self, path: &str) -> bool {
        self.buffers.contains_key(path)
    }

    /// The one name of the file at `path`, if there is such a file.
    pub fn find(&mut self, path: &str) -> Option<String> {
        if self.is_open(path) {
            return Some(path.to_owned());
        }
        let Entry { stamp, real_path, .. } = self.entry(path);
        let (exists, real_path) = (stamp.is_some(), real_path.clone());
        (exists || self.is_open(&real_path)).then_some(real_path)
    }

    /// Gives the same `Source` for as long as the text is the same.
    pub fn read(&mut self, path: &str) -> io::Result<Option<Source>> {
        if let Some(buffer) = self.buffers.get(path) {
            return Ok(Some(buffer.clone()));
        }
        let Entry { stamp: Some(stamp), text, .. } = self.entry(path) else { return Ok(None) };
        let source = match text.take() {
            Some((old, then)) if then == *stamp => old,
            old => {
                let new = Source::read(path)?;
                old.map(|old| old.0).filter(|old| old.text() == new.text()).unwrap_or(new)
            }
        };
        *text = Some((source.clone(), *stamp));
        Ok(Some(source))
    }

    /// Forgets the missing files that this turn has not asked for: a half-typed `#include` leaves many.
    pub fn forget_misses(&mut self) {
        self.disk.retain(|_, entry| entry.stamp.is_some() || entry.turn == self.turn);
    }

    fn entry(&mut self, path: &str) -> &mut Entry {
        let (turn, old) = (self.turn, self.disk.get(path));
        if old.is_none_or(|old| old.turn != turn) {
            let stamp = fs::metadata(path).ok().filter(Metadata::is_file).as_ref().map(Stamp::of);
            let known = old.filter(|old| old.stamp == stamp).map(|old| old.real_path.clone());
            let text = old.and_then(|old| old.text.clone());
            let real_path = known.unwrap_or_else(|| real_path(path));
            self.disk.insert(path.to_owned(), Entry { turn, stamp, real_path, text });
        }
        self.disk.get_mut(path).expect("it has been inserted")
    }
}

/// Follows links to folders, and takes the letter case that the disk has. A link to a file stays a file of its own, since
/// its includes are looked for beside the link.
pub fn real_path(path: &str) -> String {
    let resolved = if Path::new(path).is_symlink() { None } else { dunce::canonicalize(path).ok() };
    resolved.map_or_else(|| paths::join(&real_folder(paths::folder(path)), paths::name(path)), |it| paths::spell(&it))
}

pub fn real_folder(path: &str) -> String {
    dunce::canonicalize(path).map_or_else(|_| path.to_owned(), |resolved| paths::spell(&resolved))
}

/// What was read in the course of some work, missing files too.
#[derive(Clone, Default)]
pub struct Readings(FxHashMap<String, Option<Source>>);

impl Readings {
    pub fn add(&mut self, path: &str, found: &io::Result<Option<Source>>) {
        if !self.0.contains_key(path) {
            self.0.insert(path.to_owned(), found.as_ref().ok().cloned().flatten());
        }
    }

    pub fn extend(&mut self, more: Readings) {
        self.0.extend(more.0);
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Whether the file was read, and was then not what it is `now`.
    pub fn differs(&self, path: &str, now: &io::Result<Option<Source>>) -> bool {
        self.0.get(path).is_some_and(|old| match (old, now.as_ref().unwrap_or(&None)) {
            (Some(old), Some(new)) => !is_same(old, new),
            (old, new) => old.is_some() != new.is_some(),
        })
    }

    pub fn have_changed(&self, mut read: impl FnMut(&str) -> io::Result<Option<Source>>) -> bool {
        self.paths().any(|path| self.differs(path, &read(path)))
    }
}

pub fn is_same(first: &Source, second: &Source) -> bool {
    std::ptr::eq(first.text(), second.text()) || first.text() == second.text()
}
