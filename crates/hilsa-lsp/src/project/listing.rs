//! The files of the workspace that may be HLSL. The walk is bounded, and starts around the open files, so that those
//! have their neighbours even in a folder that is too large.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};

use super::files::Stamp;
use super::paths;

/// How many files and folders, of any kind, are looked at.
pub const MOST_ENTRIES: usize = 200_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Shader,
    Header,
    /// It is HLSL only if a shader includes it.
    SharedHeader,
}

impl Role {
    pub fn of(path: &str) -> Option<Role> {
        const EXTENSIONS: [(Role, &str); 3] = [
            (
                Role::Shader,
                "hlsl fx usf compute raytrace vsh psh vert frag geom tesc tese comp mesh task rgen rchit rmiss",
            ),
            (Role::Header, "hlsli fxh ush cginc"),
            (Role::SharedHeader, "h hh hpp inc inl"),
        ];
        let extension = paths::extension(path);
        EXTENSIONS.iter().find(|row| row.1.split(' ').any(|known| known == extension)).map(|row| row.0)
    }

    pub fn is_header(path: &str) -> bool {
        Role::of(path).is_some_and(|role| role != Role::Shader)
    }
}

pub struct Listing {
    pub files: BTreeSet<String>,
    /// Whether the walk reached its bound.
    pub is_partial: bool,
    by_name: FxHashMap<String, Vec<String>>,
    folders: FxHashMap<String, Arc<Folder>>,
    expires: Instant,
}

#[derive(Default)]
struct Folder {
    stamp: Option<Stamp>,
    entry_count: usize,
    files: Vec<String>,
    folders: Vec<String>,
}

impl Listing {
    /// Reads only those folders that have changed since `old`.
    pub fn walk<'a>(
        roots: &[String],
        open: impl Iterator<Item = &'a str>,
        old: Option<&Listing>,
        bound: usize,
    ) -> Listing {
        let started = Instant::now();
        let mut files: BTreeSet<_> = open.map(str::to_owned).collect();
        let (mut folders, mut entry_count) = (FxHashMap::default(), 0);
        for start in starts(roots, &files) {
            let mut due = VecDeque::from([start]);
            while let Some(path) = due.pop_front().filter(|_| entry_count < bound) {
                folders.entry(path).or_insert_with_key(|path| {
                    let stamp = fs::metadata(path).ok().as_ref().map(Stamp::of);
                    let known = old.and_then(|old| old.folders.get(path)).filter(|known| known.stamp == stamp);
                    let folder = known.cloned().unwrap_or_else(|| Arc::new(Folder::read(path, stamp)));
                    entry_count += folder.entry_count;
                    files.extend(folder.files.iter().cloned());
                    due.extend(folder.folders.iter().cloned());
                    folder
                });
            }
        }
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        files.iter().for_each(|path| by_name.entry(paths::name(path).to_lowercase()).or_default().push(path.clone()));
        // An idle server spends at most a hundredth of its time on this.
        let expires = Instant::now() + (100 * started.elapsed()).min(Duration::from_secs(60));
        Listing { files, is_partial: entry_count >= bound, by_name, folders, expires }
    }

    pub fn has_expired(&self) -> bool {
        Instant::now() >= self.expires
    }

    /// The files whose names differ from that of `path` in letter case at most.
    pub fn namesakes(&self, path: &str) -> impl Iterator<Item = &String> + use<'_> {
        self.by_name.get(&paths::name(path).to_lowercase()).into_iter().flatten()
    }
}

/// The folders around each open file as far as its root, innermost first, and then the roots.
fn starts(roots: &[String], open: &BTreeSet<String>) -> Vec<String> {
    let is_inside = |folder: &str| roots.iter().any(|root| paths::within(root, folder).is_some());
    let around = open.iter().flat_map(|path| paths::ancestors(path).enumerate());
    let mut around: Vec<_> = around.filter(|&(height, folder)| height == 0 || is_inside(folder)).collect();
    around.sort_unstable();
    let mut seen = FxHashSet::default();
    let all = around.into_iter().map(|(_, folder)| folder).chain(roots.iter().map(String::as_str));
    all.filter(|&folder| seen.insert(folder)).map(str::to_owned).collect()
}

impl Folder {
    /// Leaves out hidden folders, links to folders, and what tools have fetched or built.
    fn read(path: &str, stamp: Option<Stamp>) -> Folder {
        let mut folder = Folder { stamp, ..Folder::default() };
        for entry in fs::read_dir(path).into_iter().flatten().flatten().take(MOST_ENTRIES) {
            folder.entry_count += 1;
            let Ok(name) = entry.file_name().into_string() else { continue };
            if name == "CACHEDIR.TAG" {
                return Folder { stamp, ..Folder::default() };
            } else if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folder.files.extend(Role::of(&name).map(|_| paths::join(path, &name)));
            } else if !name.starts_with('.') && name != "node_modules" {
                folder.folders.push(paths::join(path, &name));
            }
        }
        folder.folders.sort_unstable();
        folder
    }
}

#[test]
fn a_walk_that_is_cut_short_has_the_neighbours_of_the_open_files() {
    let scratch = tempfile::tempdir().unwrap();
    let root = paths::spell(scratch.path());
    let path = |name: &str| paths::join(&root, name);
    for name in (0..20).map(|number| format!("a{number}/far.hlsl")).chain(["z/y/x/a.hlsl".into(), "z/y/b.h".into()]) {
        fs::create_dir_all(paths::folder(&path(&name))).unwrap();
        fs::write(path(&name), "").unwrap();
    }
    let walk = |bound| Listing::walk(std::slice::from_ref(&root), [&*path("z/y/x/a.hlsl")].into_iter(), None, bound);
    let (short, whole) = (walk(10), walk(100));
    assert_eq!((short.is_partial, short.files), (true, [path("z/y/b.h"), path("z/y/x/a.hlsl")].into()));
    assert_eq!((whole.is_partial, whole.files.len()), (false, 22));
}
