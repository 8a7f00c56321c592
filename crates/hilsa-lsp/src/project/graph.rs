//! Which files may include which, going by their `#include` lines alone.
//!
//! It has too many edges rather than too few, since it knows neither macros nor `-I`. It only proposes shaders: whether one
//! does read a file is for the compiler to say.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use hilsa::Source;
use rustc_hash::{FxHashMap, FxHashSet};

use super::listing::{Listing, Role};
use super::sources::Sources;
use super::{files, paths};

#[derive(Default)]
pub struct Graph {
    listed: BTreeSet<String>,
    /// Every file that has been reached, with the text that was scanned.
    scans: BTreeMap<String, (Source, Scan)>,
    includers: FxHashMap<String, Vec<String>>,
    /// The files in which a macro names what is included.
    computing: Vec<String>,
}

/// What in a file's text bears on the compiles that there are.
#[derive(Default, PartialEq)]
struct Scan {
    /// Of each `#include`. `None` for a macro.
    names: Vec<Option<String>>,
    is_glsl: bool,
    has_tests: bool,
}

impl Scan {
    fn new(source: &Source) -> Scan {
        let text = source.text();
        let mut directives =
            text.match_indices('#').map(|(at, _)| text[at + 1..].trim_start_matches([' ', '\t'])).peekable();
        if directives.peek().is_some_and(|first| first.starts_with("version ")) {
            return Scan { is_glsl: true, ..Scan::default() };
        }
        let names = directives.filter_map(|directive| {
            let operand = directive.strip_prefix("include")?.trim_start();
            let name = operand.strip_prefix(['"', '<']).and_then(|rest| rest.split(['"', '>', '\n']).next());
            let is_macro = operand.starts_with(|letter: char| letter.is_uppercase() || letter == '_');
            (name.is_some() || is_macro).then(|| name.map(|name| name.replace('\\', "/")))
        });
        Scan { names: names.collect(), is_glsl: false, has_tests: has_tests(source) }
    }
}

pub fn has_tests(source: &Source) -> bool {
    ["[test]", "__HILSA_TEST__"].iter().any(|mark| source.text().contains(mark))
}

impl Graph {
    /// `shaders` are more files to start from than those of the listing.
    pub fn new(sources: &mut Sources, shaders: Vec<String>) -> Graph {
        let listing = sources.list_again();
        let mut graph = Graph { listed: listing.files.clone(), ..Graph::default() };
        let is_start = |path: &&String| Role::of(path) != Some(Role::SharedHeader) || sources.files.is_open(path);
        let mut due: Vec<_> = listing.files.iter().filter(is_start).cloned().chain(shaders).collect();
        while let Some(path) = due.pop() {
            if graph.scans.contains_key(&path) {
                continue;
            }
            let Ok(Some(source)) = sources.files.read(&path) else { continue };
            let scan = Scan::new(&source);
            for header in scan.names.iter().flatten().flat_map(|name| candidates(sources, &listing, &path, name)) {
                graph.includers.entry(header.clone()).or_default().push(path.clone());
                due.push(header);
            }
            graph.computing.extend(scan.names.contains(&None).then(|| path.clone()));
            graph.scans.insert(path, (source, scan));
        }
        graph
    }

    /// Looks at the whole workspace again. Most edits leave the graph as it is.
    pub fn still_holds(&mut self, sources: &mut Sources) -> bool {
        self.listed == sources.list_again().files
            && self.scans.iter_mut().all(|(path, (old, scan))| {
                let Ok(Some(new)) = sources.files.read(path) else { return false };
                let holds = files::is_same(old, &new) || *scan == Scan::new(&new);
                *old = new;
                holds
            })
    }

    /// Every file that is HLSL.
    pub fn files(&self) -> Vec<String> {
        self.scans.iter().filter(|(_, (_, scan))| !scan.is_glsl).map(|(path, _)| path.clone()).collect()
    }

    /// The shaders that may include `path`, likeliest first. `is_preferred` chooses among those that name it.
    pub fn shaders_that_include(&self, path: &str, is_preferred: impl Fn(&str) -> bool) -> Vec<String> {
        let (mut seen, mut found) = (FxHashSet::from_iter([path]), Vec::new());
        let direct = self.includers.get(path).map_or(&[][..], Vec::as_slice);
        for (is_doubtful, start) in [(false, direct), (true, &self.computing)] {
            let mut due: VecDeque<_> = start.iter().map(|file| (file, 0)).collect();
            while let Some((file, depth)) = due.pop_front() {
                if !seen.insert(file) {
                    continue;
                }
                let outer = self.includers.get(file);
                due.extend(outer.into_iter().flatten().map(|outer| (outer, depth + 1)));
                if !Role::is_header(file) {
                    let rank = (is_doubtful, outer.is_some(), !is_preferred(file), paths::distance(path, file), depth);
                    found.push((rank, file));
                }
            }
        }
        found.sort_unstable();
        found.into_iter().map(|(_, file)| file.clone()).collect()
    }
}

/// The files that `name` may mean in `includer`.
fn candidates(sources: &mut Sources, listing: &Listing, includer: &str, name: &str) -> Vec<String> {
    let spellings = [paths::join(paths::folder(includer), name), paths::join("/", name)];
    if let Some(found) = spellings.iter().find_map(|path| sources.resolve(path)) {
        return vec![found];
    }
    let tail = spellings[1].trim_start_matches('/').to_lowercase();
    listing.namesakes(name).filter(|path| paths::ends_with(&path.to_lowercase(), &tail)).cloned().collect()
}
