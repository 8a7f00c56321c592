//! The compile in which each file is seen: its *context*. A shader's is one of its permutations, and a header's is one of
//! a shader that includes it. A context lasts until the settings change, or until an edit shows that it no longer fits.

use std::rc::Rc;

use hilsa::Severity;
use hilsa_analysis::{Analysis, Depth, Document, Unit};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::project::listing::Role;
use crate::project::{DIALECTS, Entry, Extent, Guess, Origin, Permutation, Problem, Project, paths};

/// How many shaders are tried as a header's context, and how many permutations of each.
const MOST_SHADERS: usize = 8;
const MOST_PERMUTATIONS: usize = 4;
/// How many entry points of a file are compiled after an edit.
const MOST_COMPILES: usize = 16;
/// How many of the shaders that include a file are offered as its context.
const MOST_OFFERED: usize = 500;

pub struct Session {
    pub project: Project,
    pub analysis: Analysis,
    contexts: FxHashMap<String, Rc<Context>>,
    /// What the user has chosen: a shader for a header, and a permutation's name for a shader.
    chosen_shaders: FxHashMap<String, String>,
    chosen_permutations: FxHashMap<String, String>,
}

pub struct Context {
    pub permutation: Permutation,
    pub unit: Unit,
    /// What is compiled for the diagnostics of the later stages: the chosen permutation, or else each entry point.
    pub compiles: Vec<Permutation>,
    pub problems: Vec<Problem>,
    /// For an *orphan*, a header that no shader was found to read: those that seemed to include it.
    failed_includers: Option<Vec<String>>,
    shape: Shape,
}

/// What a context was chosen by. When it changes, another may fit better.
#[derive(PartialEq)]
struct Shape {
    is_read: bool,
    has_tests: bool,
    entry_points: Vec<Entry>,
}

impl Session {
    pub fn new(project: Project) -> Session {
        let (analysis, contexts, chosen_shaders, chosen_permutations) = Default::default();
        Session { project, analysis, contexts, chosen_shaders, chosen_permutations }
    }

    pub fn document(&mut self, path: &str) -> Document<'_> {
        let context = self.context(path);
        self.analysis.document(&mut self.project, &context.unit, path)
    }

    /// Checks the file, if it has changed.
    pub fn context(&mut self, path: &str) -> Rc<Context> {
        path.clone_into(&mut self.project.sources.focus);
        match self.contexts.get(path).cloned() {
            Some(known) if known.shape == self.shape(&known.unit, path) => known,
            _ => {
                let context = Rc::new(self.find_context(path));
                self.contexts.insert(path.to_owned(), context.clone());
                context
            }
        }
    }

    /// Drops the contexts for which `is_stale` holds, and gives their files.
    pub fn forget(&mut self, is_stale: impl Fn(&str, &Context) -> bool) -> Vec<String> {
        self.contexts.extract_if(|path, context| is_stale(path, context)).map(|(path, _)| path).collect()
    }

    /// Drops the contexts of the orphans that some shader now names, and gives their files.
    pub fn forget_adopted(&mut self) -> Vec<String> {
        let is_adopted = |path: &String, context: &mut Rc<Context>| {
            context.failed_includers.as_ref().is_some_and(|failed| *failed != self.project.includers(path))
        };
        self.contexts.extract_if(is_adopted).map(|(path, _)| path).collect()
    }

    /// Has a shader's dialect guessed anew. Gives the files whose contexts are affected.
    pub fn guess_again(&mut self, shader: &str) -> Vec<String> {
        self.project.set_guess(shader, None);
        self.forget(|_, context| context.unit.path == shader && context.permutation.origin != Origin::Settings)
    }

    /// What to compile for a file, as of its last check.
    pub fn compiles(&self, path: &str) -> Vec<Permutation> {
        self.contexts.get(path).map(|context| context.compiles.clone()).unwrap_or_default()
    }

    /// What the file's context could be.
    pub fn choices(&mut self, path: &str) -> Vec<Permutation> {
        let current = self.context(path).permutation.clone();
        let mut shaders = self.project.includers(path);
        shaders.truncate(MOST_OFFERED);
        shaders.retain(|shader| *shader != current.shader);
        let mut choices = self.project.plan(&current.shader, Extent::All).permutations;
        if !choices.iter().any(|choice| choice.name == current.name) {
            choices = vec![current.clone()];
        }
        let own = (current.shader != path && !Role::is_header(path)).then(|| path.to_owned());
        for shader in own.iter().chain(&shaders) {
            choices.extend(self.project.plan(shader, Extent::Ends).permutations);
        }
        choices
    }

    /// How the user knows a permutation among the choices for `path`.
    pub fn label(&self, path: &str, permutation: &Permutation) -> String {
        let Permutation { shader, name, .. } = permutation;
        let relative = self.project.sources.roots.iter().find_map(|root| paths::within(root, shader));
        if shader == path { name.clone() } else { format!("{} › {name}", relative.unwrap_or(shader)) }
    }

    /// `None` goes back to the default. Gives the files whose contexts are affected.
    pub fn choose(&mut self, path: &str, choice: Option<Permutation>) -> Vec<String> {
        let shader = match choice {
            Some(Permutation { shader, name, .. }) => {
                self.chosen_shaders.insert(path.to_owned(), shader.clone());
                self.chosen_permutations.insert(shader.clone(), name);
                shader
            }
            None => {
                let shader = self.chosen_shaders.remove(path).unwrap_or_else(|| path.to_owned());
                self.chosen_permutations.remove(&shader);
                shader
            }
        };
        self.forget(|file, context| file == path || context.unit.path == shader)
    }

    fn find_context(&mut self, path: &str) -> Context {
        let chosen = self.chosen_shaders.get(path).cloned();
        if let Some(context) = chosen.and_then(|shader| self.context_in(&shader, path)) {
            return context;
        }
        let stands_alone = self.project.plan(path, Extent::Ends).stands_alone;
        let own = match (stands_alone || !Role::is_header(path)).then(|| self.own_context(path)) {
            Some(own) if stands_alone || !own.shape.entry_points.is_empty() => return own,
            own => own,
        };
        let includers = self.project.includers(path);
        if let Some(context) = includers.iter().take(MOST_SHADERS).find_map(|shader| self.context_in(shader, path)) {
            return context;
        }
        let alone = own.unwrap_or_else(|| match self.own_context(path) {
            own if !own.shape.entry_points.is_empty() => own,
            own => self.context_of(own.permutation.as_library(), Vec::new(), own.problems, path),
        });
        Context { failed_includers: Some(includers), ..alone }
    }

    fn own_context(&mut self, path: &str) -> Context {
        self.context_in(path, path).unwrap_or_else(|| {
            let permutation = self.project.fallback(path).0;
            self.context_of(permutation, Vec::new(), Vec::new(), path)
        })
    }

    /// `None` if the shader does not read the file.
    fn context_in(&mut self, shader: &str, path: &str) -> Option<Context> {
        self.guess(shader);
        let chosen = self.chosen_permutations.get(shader).cloned();
        let plan = self.project.plan(shader, if chosen.is_some() { Extent::All } else { Extent::Ends });
        let chosen = plan.permutations.iter().find(|it| Some(&it.name) == chosen.as_ref());
        let mut entries = FxHashSet::default();
        let compiles = chosen.map_or(&plan.permutations[..], std::slice::from_ref).iter();
        let compiles = compiles.filter(|it| it.origin != Origin::Tests && entries.insert(it.entry_key()));
        let compiles: Vec<_> = compiles.take(MOST_COMPILES).cloned().collect();
        let candidates = chosen.into_iter().chain(&plan.permutations).take(MOST_PERMUTATIONS);
        let context = |it: &Permutation| self.context_of(it.clone(), compiles.clone(), plan.problems.clone(), path);
        candidates.map(context).find(|context| context.shape.is_read)
    }

    fn context_of(
        &mut self,
        permutation: Permutation,
        mut compiles: Vec<Permutation>,
        mut problems: Vec<Problem>,
        path: &str,
    ) -> Context {
        let (permutation, unit) = match self.project.unit(&permutation) {
            Ok(unit) => (permutation, unit),
            Err(reason) => {
                let message = format!("the flags of '{}' do not go together: {reason}", permutation.name);
                problems.push(Problem { place: None, message });
                compiles.clear();
                self.project.fallback(&permutation.shader)
            }
        };
        let shape = self.shape(&unit, path);
        Context { permutation, unit, compiles, problems, failed_includers: None, shape }
    }

    fn shape(&mut self, unit: &Unit, path: &str) -> Shape {
        let has_tests = self.project.has_tests(path);
        let mut document = self.analysis.document(&mut self.project, unit, path);
        Shape { is_read: document.is_read(), has_tests, entry_points: entry_points(&mut document) }
    }

    /// Finds the entry points of a shader that has no `-T`. The first time, it also finds the dialect in which the shader
    /// has the fewest errors.
    fn guess(&mut self, shader: &str) {
        let dialects =
            self.project.set_guess(shader, None).map_or(0..DIALECTS.len(), |old| old.dialect..old.dialect + 1);
        let mut best: Option<(usize, Guess)> = None;
        for dialect in dialects {
            self.project.set_guess(shader, Some(Guess { dialect, entry_points: Vec::new() }));
            let plan = self.project.plan(shader, Extent::Ends);
            let library = plan.permutations.iter().find(|it| it.origin != Origin::Settings);
            let Some(Ok(unit)) = library.map(|library| self.project.unit(library)) else { continue };
            let mut document = self.analysis.document(&mut self.project, &unit, shader);
            let errors =
                document.diagnostics(Depth::Checked).iter().filter(|it| it.severity == Severity::Error).count();
            if best.as_ref().is_none_or(|best| errors < best.0) {
                best = Some((errors, Guess { dialect, entry_points: entry_points(&mut document) }));
            }
            if errors == 0 {
                break;
            }
        }
        self.project.set_guess(shader, best.map(|best| best.1));
    }
}

fn entry_points(document: &mut Document) -> Vec<Entry> {
    let entry = |found: hilsa_analysis::EntryPoint| Entry {
        name: found.name,
        stage: found.stage.profile_prefix().filter(|&prefix| prefix != "lib"),
    };
    document.entry_points().into_iter().map(entry).collect()
}
