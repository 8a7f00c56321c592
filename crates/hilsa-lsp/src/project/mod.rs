//! The workspace as a set of compiles: which files there are, and with what flags each is compiled. It checks no code.

pub mod files;
mod graph;
pub mod listing;
pub mod paths;
mod permutation;
mod settings;
pub mod sources;

use std::io;
use std::sync::{Arc, Weak};

use hilsa::command::Job;
use hilsa::{FileSystem, Includes, Options, Source};
use hilsa_analysis::Unit;
use rustc_hash::FxHashMap;

use self::graph::Graph;
use self::listing::Role;
pub use self::permutation::{DIALECTS, Entry, Guess, Origin, Permutation};
pub use self::settings::{Extent, Problem};
use self::settings::{Settings, ShaderSettings};
use self::sources::Sources;

#[derive(Default)]
pub struct Project {
    pub sources: Sources,
    /// The editor's, for every file.
    arguments: Vec<String>,
    settings: Settings,
    guesses: FxHashMap<String, Guess>,
    /// It is made when it is first needed.
    graph: Option<Graph>,
    /// The turn in which the graph was last brought up to date.
    graph_turn: u64,
    /// The compiles that may read each file, for as long as the settings, the guesses and the graph stay.
    units: FxHashMap<String, Vec<Unit>>,
    /// The analysis knows a compile again only by the same `Arc`.
    options: FxHashMap<(Vec<String>, bool), Weak<Options>>,
}

/// The ways to compile a shader, of which there is at least one, and what is wrong with its settings.
pub struct Plan {
    pub permutations: Vec<Permutation>,
    pub problems: Vec<Problem>,
    /// Whether it is certainly no header: a batch compiles it, or it has tests.
    pub stands_alone: bool,
}

impl Project {
    pub fn new(arguments: Vec<String>) -> Project {
        Project { arguments, ..Project::default() }
    }

    pub fn have_settings_changed(&mut self) -> bool {
        self.settings.have_changed(&mut self.sources)
    }

    pub fn forget_settings(&mut self) {
        self.settings = Settings::default();
        self.sources.virtual_folders.clear();
        self.guesses.clear();
        self.units.clear();
        self.graph = None;
    }

    /// Gives the guess that it replaces.
    pub fn set_guess(&mut self, shader: &str, guess: Option<Guess>) -> Option<Guess> {
        self.units.clear();
        match guess {
            Some(guess) => self.guesses.insert(shader.to_owned(), guess),
            None => self.guesses.remove(shader),
        }
    }

    pub fn plan(&mut self, shader: &str, extent: Extent) -> Plan {
        let has_tests = self.has_tests(shader);
        let settings = self.settings.of(shader, &self.arguments, extent, &mut self.sources);
        let guess = self.guesses.get(shader).cloned().unwrap_or_default();
        let permutations = Permutation::all(shader, &settings, &guess, has_tests);
        Plan { permutations, stands_alone: has_tests || !settings.jobs.is_empty(), problems: settings.problems }
    }

    pub fn has_tests(&mut self, shader: &str) -> bool {
        self.sources.files.read(shader).is_ok_and(|found| found.is_some_and(|source| graph::has_tests(&source)))
    }

    /// Fails if the flags do not go together.
    pub fn unit(&mut self, permutation: &Permutation) -> Result<Unit, String> {
        let (key, path) = ((permutation.words(), permutation.origin == Origin::Tests), permutation.shader.clone());
        if let Some(options) = self.options.get(&key).and_then(Weak::upgrade) {
            return Ok(Unit::new(path, options));
        }
        let mut job = Job::parse_for_client(&key.0, &path).map_err(|error| error.to_string())?;
        job.attach_files(|path| std::fs::read(path))?;
        let options = Arc::new(if key.1 { job.options.for_cpu().with_test_macro() } else { job.options });
        self.options.retain(|_, options| options.strong_count() > 0);
        self.options.insert(key, Arc::downgrade(&options));
        Ok(Unit::new(path, options))
    }

    /// A way to check a file that needs no settings.
    pub fn fallback(&mut self, shader: &str) -> (Permutation, Unit) {
        let permutation = Permutation::all(shader, &ShaderSettings::default(), &Guess::default(), false).remove(0);
        let unit = self.unit(&permutation).expect("the default flags go together");
        (permutation, unit)
    }

    /// The shaders that may include `path`, likeliest first.
    pub fn includers(&mut self, path: &str) -> Vec<String> {
        self.update_graph();
        self.known_includers(path)
    }

    fn known_includers(&self, path: &str) -> Vec<String> {
        let is_open = |shader: &str| self.sources.files.is_open(shader);
        self.graph.as_ref().map(|graph| graph.shaders_that_include(path, is_open)).unwrap_or_default()
    }

    fn update_graph(&mut self) -> &Graph {
        let turn = self.sources.files.turn();
        let is_checked = std::mem::replace(&mut self.graph_turn, turn) == turn;
        self.graph.take_if(|graph| !is_checked && !graph.still_holds(&mut self.sources));
        self.graph.get_or_insert_with(|| {
            self.units.clear();
            // The settings name virtual folders, and shaders with unusual extensions.
            for root in self.sources.roots.clone() {
                self.settings.of(&paths::join(&root, "*"), &self.arguments, Extent::Ends, &mut self.sources);
            }
            Graph::new(&mut self.sources, self.settings.batched_shaders())
        })
    }

    fn find_units(&mut self, path: &str) -> Vec<Unit> {
        let (own, includers) = (self.plan(path, Extent::Ends), self.known_includers(path));
        let mut permutations = match own.stands_alone || !Role::is_header(path) {
            true => own.permutations,
            false if includers.is_empty() => vec![own.permutations[0].as_library()],
            false => Vec::new(),
        };
        includers.iter().for_each(|shader| permutations.extend(self.plan(shader, Extent::Ends).permutations));
        permutations.iter().map(|it| self.unit(it).unwrap_or_else(|_| self.fallback(&it.shader).1)).collect()
    }
}

impl Includes for Project {
    fn load(&mut self, path: &str) -> io::Result<Option<Source>> {
        self.sources.load(path)
    }

    fn disk(&self) -> Option<FileSystem> {
        self.sources.disk()
    }
}

impl hilsa_analysis::Project for Project {
    fn files(&mut self) -> Vec<String> {
        self.update_graph().files()
    }

    /// It goes by the graph as `files` left it, so that a question about one shader does not search the workspace.
    fn units(&mut self, path: &str) -> Vec<Unit> {
        self.units.get(path).cloned().unwrap_or_else(|| {
            let units = self.find_units(path);
            self.units.insert(path.to_owned(), units.clone());
            units
        })
    }

    fn list(&mut self, folder: &str) -> Vec<String> {
        self.sources.names_in(folder)
    }
}
