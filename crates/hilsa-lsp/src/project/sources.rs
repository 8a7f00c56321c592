//! What the preprocessor finds at each path.
//!
//! A file can be reached by other paths than its own: through a virtual folder, a link, another letter case, or the search
//! that stands in for `-I`. Each of those gets a *forwarding header*, which only includes the file by its own path. So the
//! compiler needs to know of none of them, and sees each file under one name.

use std::io;
use std::sync::Arc;

use hilsa::{FileSystem, Includes, Source};
use rustc_hash::FxHashMap;

use super::files::{Files, Readings};
use super::listing::{Listing, MOST_ENTRIES};
use super::paths;

/// A folder of this name seems to hold, under each name, the nearest file of the workspace whose path ends so.
pub const NEAREST: &str = "<nearest>";

#[derive(Clone, PartialEq)]
pub struct VirtualFolder {
    /// It starts with a slash.
    pub name: String,
    pub real: String,
}

#[derive(Clone, Default)]
pub struct Sources {
    pub files: Files,
    pub roots: Vec<String>,
    pub virtual_folders: Vec<VirtualFolder>,
    /// The file that is being worked on. Where projects give one virtual folder several meanings, the nearest holds.
    pub focus: String,
    /// What `load` has given since this was last taken.
    pub readings: Readings,
    /// It is made when it is first needed.
    listing: Option<Arc<Listing>>,
    forwarders: FxHashMap<String, Source>,
}

impl Sources {
    /// The file that `path` leads to.
    pub fn resolve(&mut self, path: &str) -> Option<String> {
        if let Some((folder, name)) = split_search(path) {
            return self.nearest(folder, name);
        }
        self.meanings(path).into_iter().find_map(|real| self.files.find(&real))
    }

    /// The names in a folder, those of folders with a final slash.
    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let folders = match split_search(folder) {
            Some((start, name)) => self.around(start).map(|around| paths::join(around, name)).collect(),
            None => self.meanings(folder),
        };
        let entries = folders.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let real = entries.filter_map(|entry| {
            Some(entry.file_name().into_string().ok()? + if entry.path().is_dir() { "/" } else { "" })
        });
        let inner = self.virtual_folders.iter().filter_map(|it| paths::within(folder, &it.name)?.split('/').next());
        let mut names: Vec<_> = real.chain(inner.filter(|it| !it.is_empty()).map(|it| format!("{it}/"))).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    pub fn listing(&mut self) -> Arc<Listing> {
        self.listing.clone().unwrap_or_else(|| self.list_again())
    }

    pub fn known_listing(&self) -> Option<Arc<Listing>> {
        self.listing.clone()
    }

    pub fn list_again(&mut self) -> Arc<Listing> {
        let listing = Listing::walk(&self.roots, self.files.open_paths(), self.listing.as_deref(), MOST_ENTRIES);
        self.listing.insert(Arc::new(listing)).clone()
    }

    /// The `-I` folders with which the command would find what the search has in this turn.
    pub fn searched_folders(&mut self) -> Vec<String> {
        let readings = self.readings.clone();
        let folder = |(start, name): (&str, &str)| {
            paths::ancestors(&self.nearest(start, name)?).nth(name.matches('/').count()).map(str::to_owned)
        };
        let mut folders: Vec<_> = readings.paths().filter_map(split_search).filter_map(folder).collect();
        folders.sort_unstable();
        folders.dedup();
        folders
    }

    /// The real paths that `path` may stand for, best first.
    fn meanings(&self, path: &str) -> Vec<String> {
        let inside =
            self.virtual_folders.iter().filter_map(|folder| Some((paths::within(&folder.name, path)?, folder)));
        let mut inside: Vec<_> = inside.collect();
        inside.sort_by_key(|(rest, folder)| (rest.len(), paths::distance(&self.focus, &folder.real).0));
        inside.iter().map(|(rest, folder)| paths::join(&folder.real, rest)).chain([path.to_owned()]).collect()
    }

    /// `folder` and those around it, as far as its root. Outside every root, they are the next few.
    fn around<'a>(&self, folder: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let inside = self.roots.iter().filter_map(|root| paths::within(root, folder));
        let height = inside.map(|rest| rest.split_terminator('/').count()).max().unwrap_or(2);
        [folder].into_iter().chain(paths::ancestors(folder).take(height))
    }

    fn nearest(&mut self, folder: &str, name: &str) -> Option<String> {
        self.around(folder).find_map(|around| self.files.find(&paths::join(around, name))).or_else(|| {
            let listing = self.listing();
            let candidates = listing.namesakes(name).filter(|path| paths::ends_with(path, name));
            self.files.find(candidates.min_by_key(|path| paths::distance(folder, path))?)
        })
    }
}

/// The folder that a search starts from, and what it looks for.
fn split_search(path: &str) -> Option<(&str, &str)> {
    let (folder, name) = path.split_once(NEAREST)?;
    Some((folder.trim_end_matches('/'), name.trim_start_matches('/')))
}

impl Includes for Sources {
    fn load(&mut self, path: &str) -> io::Result<Option<Source>> {
        let found = match self.resolve(path) {
            None => Ok(None),
            Some(real) if real == path => self.files.read(path),
            Some(real) => {
                let forward = |real: &String| format!("#include \"{real}\"\n").as_str().into();
                Ok(Some(self.forwarders.entry(real).or_insert_with_key(forward).clone()))
            }
        };
        self.readings.add(path, &found);
        found
    }

    fn disk(&self) -> Option<FileSystem> {
        Some(FileSystem)
    }
}
