//! The functions that a source marks `[test]`.

mod coverage;
mod junit;

use hilsa::{Diagnostic, Includes, Options, Source};

pub use self::coverage::Coverage;
pub use self::junit::{Verdict, junit};
use crate::{Error, Pipeline, Problem, Run, Settings, Shader};

/// The tests of one source, which is compiled with `__HILSA_TEST__` defined.
///
/// ```
/// use hilsa::{NoIncludes, Options};
/// use hilsa_run::{Pipeline, Settings, Suite};
///
/// let source = "[test] void halves() { assert(7 / 2 == 3); }".into();
/// let mut suite = Suite::compile("a.hlsl", &source, &Options::parse(["-Tcs_6_0"])?, &mut NoIncludes)?;
/// for name in suite.names() {
///     suite.run(&name, &Pipeline::default(), &Settings::default(), None)?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Suite(Shader);

impl Suite {
    /// Takes what [`hilsa::compile`] takes. Whatever the options' stage, each test is run as a compute shader.
    pub fn compile(
        path: &str,
        source: &Source,
        options: &Options,
        includes: &mut dyn Includes,
    ) -> Result<Suite, Error> {
        let suite = Suite(Shader::lower(
            path,
            source,
            options.clone().with_test_macro().with_tests_as_entry_points(),
            includes,
        )?);
        let mut names = suite.names();
        names.sort();
        match names.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(Problem::new(format!("two tests in '{path}' are named '{}'", pair[0])).into()),
            None => Ok(suite),
        }
    }

    /// The compiler's warnings.
    pub fn warnings(&self) -> &[Diagnostic] {
        self.0.warnings()
    }

    /// The path of each file that was included.
    pub fn included(&self) -> &[String] {
        self.0.included()
    }

    /// The tests' names with their namespaces, in the order of the source.
    pub fn names(&self) -> Vec<String> {
        self.0.lowered.module.entry_points.iter().map(|entry| entry.name.clone()).collect()
    }

    /// Runs one test. The lines that it runs are added to `coverage`, even if it fails.
    pub fn run(
        &mut self,
        name: &str,
        pipeline: &Pipeline,
        settings: &Settings,
        coverage: Option<&mut Coverage>,
    ) -> Result<Run, Error> {
        self.select(name)?;
        let mut counts = Vec::new();
        let result = self.0.run_and_count(pipeline, settings, coverage.is_some().then_some(&mut counts));
        coverage.into_iter().for_each(|coverage| coverage.add_counts(&self.0.lowered.places.sources, &counts));
        result
    }

    /// One test as a shader.
    pub fn into_shader(mut self, name: &str) -> Result<Shader, Error> {
        self.select(name).map(|()| self.0)
    }

    fn select(&mut self, name: &str) -> Result<(), Error> {
        let index = self.0.lowered.module.entry_points.iter().position(|entry| entry.name == name);
        self.0.entry =
            index.ok_or_else(|| Problem::new(format!("'{}' has no test named '{name}'", self.0.origin.path)))?;
        Ok(())
    }
}
