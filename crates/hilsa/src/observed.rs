//! A check that is kept for an editor, with all that the preprocessor and the checker saw on the way.
//!
//! This module is public only for `hilsa-analysis`. It may change in any release.

#![allow(missing_docs)]

use bumpalo::Bump;
use hilsa_base::{Config, Diagnostics, Names, Reported, SourceMap, Stage, error};
use hilsa_ir::Module;
use hilsa_sema::observer::{Occurrence, Role};
use hilsa_sema::tree::{Global, Program, Storage};
use hilsa_syntax::Directives;
use self_cell::self_cell;

use crate::back_end::BackEnd;
use crate::includes::Loader;
pub use crate::log::Log;
use crate::pipeline::{Job, Session};
use crate::prefix::{Prefix, State};
use crate::reflection::{Reflection, describe};
use crate::{Diagnostic, Error, ErrorCode, Includes, Options, Output, deep};

/// The stack that a thread needs for these checks.
pub const STACK_BYTES: usize = 2 * deep::OWN_ALLOWANCE;

/// Where this name stands beyond the prefix, the log has each name that could stand there instead. The check ends there.
pub const COMPLETED_NAME: &str = "__hilsa_completed";

impl Options {
    /// A prefix that is made with these keeps a [`Log`], and a missing include does not end the check.
    #[doc(hidden)]
    #[must_use]
    pub fn observed(mut self) -> Options {
        self.config.is_observed = true;
        self
    }

    #[doc(hidden)]
    #[must_use]
    pub fn for_other_target(mut self) -> Options {
        self.back_end = if self.back_end == BackEnd::Dxil { BackEnd::Spirv } else { BackEnd::Dxil };
        self.config.rules = self.back_end.rules();
        self
    }
}

self_cell!(
    pub struct Observed {
        owner: Trees,
        #[covariant]
        dependent: Results,
    }
);

pub struct Trees {
    arena: Bump,
    prefix: Option<Prefix>,
}

pub struct Results<'a> {
    names: Names,
    sources: SourceMap,
    diagnostics: Diagnostics,
    directives: Directives,
    program: Program<'a>,
    /// The same, extended by the instances with which templates were explored.
    explored: Option<Program<'a>>,
    log: Log<'a>,
}

impl Observed {
    /// Checks a job whose options are [observed](Options::observed). `None` if the prefix does not hold.
    pub fn check(prefix: Option<&Prefix>, job: Job, includes: &mut dyn Includes) -> Option<Observed> {
        let trees = Trees { arena: Bump::new(), prefix: prefix.cloned() };
        Observed::try_new(trees, |trees| Results::new(trees, job, includes)).ok()
    }

    pub fn prefix(&self) -> Option<&Prefix> {
        self.borrow_owner().prefix.as_ref()
    }

    pub fn names(&self) -> &Names {
        &self.borrow_dependent().names
    }

    pub fn sources(&self) -> &SourceMap {
        &self.borrow_dependent().sources
    }

    /// The tables that occurrences refer to.
    pub fn program(&self) -> &Program<'_> {
        let Results { explored, program, .. } = self.borrow_dependent();
        explored.as_ref().unwrap_or(program)
    }

    /// In the order in which they were written.
    pub fn logs(&self) -> Vec<&Log<'_>> {
        let prefixes = std::iter::successors(self.prefix(), |prefix| prefix.parent());
        let mut logs: Vec<_> = [&self.borrow_dependent().log].into_iter().chain(prefixes.map(Prefix::log)).collect();
        logs.reverse();
        logs
    }

    /// An estimate of what it holds beyond its prefix.
    pub fn bytes_of_memory(&self) -> usize {
        2 * self.borrow_owner().arena.allocated_bytes() + self.borrow_dependent().log.bytes_of_memory()
    }

    /// Those of the front end.
    pub fn diagnostics(&self, options: &Options) -> Vec<Diagnostic> {
        match conclude(self.session(options), Err(Reported)) {
            Err(Error::Rejected(diagnostics)) => diagnostics,
            _ => Vec::new(),
        }
    }

    /// The rest of a compile. The options may differ from the check's only in what is asked of the back end.
    pub fn compile(&self, options: &Options) -> Result<Output, Error> {
        let (mut session, Results { program, directives, .. }) = (self.session(options), self.borrow_dependent());
        let module = session.lower((Ok(program.clone()), directives.clone()));
        let output = module.and_then(|module| session.generate(module));
        conclude(session, output)
    }

    /// A module with the buffers and resources and no code, which can be had from a program with errors too.
    pub fn declarations(&self, options: &Options) -> Module {
        let (Results { program, names, .. }, mut config) = (self.borrow_dependent(), options.config.clone());
        config.profile.stage = Stage::Compute;
        let mut program = Program { entry: None, subobjects: Vec::new(), ..program.clone() };
        // Their initialisers may be broken.
        for id in program.globals.keys() {
            if let Global { storage: Storage::SpecializationConstant | Storage::StageVariable, .. } =
                program.globals[id]
            {
                program.globals[id].storage = Storage::Static;
            }
        }
        hilsa_lower::lower(&program, names, &config, &mut Diagnostics::default())
    }

    /// For Vulkan, whose bindings do not depend on which resources are used.
    pub fn declared_bindings(&self, options: &Options) -> Reflection {
        let mut config: Config = options.config.clone();
        config.spirv.preserve_bindings = true;
        describe(&self.declarations(options), options.back_end, &config, self.sources())
    }

    fn session<'j>(&self, options: &'j Options) -> Session<'j> {
        let Results { names, sources, diagnostics, directives, .. } = self.borrow_dependent();
        let mut session = Session::new(options, deep::OWN_ALLOWANCE, names.clone(), sources.clone());
        session.diagnostics.append(diagnostics.clone());
        session.directives = directives.clone();
        session
    }
}

/// A plain compile ends at a missing include, so nothing is reported after one.
fn conclude(session: Session, output: Result<Output, Reported>) -> Result<Output, Error> {
    let mut result = session.conclude(output);
    if let Err(Error::Rejected(diagnostics)) = &mut result {
        let codes = [error::include_not_found(""), error::include_in_other_case("", "")];
        let is_missing = |found: &Diagnostic| codes.iter().any(|error| found.code == Some(ErrorCode(error.code())));
        diagnostics.truncate(diagnostics.iter().position(is_missing).map_or(usize::MAX, |first| first + 1));
    }
    result
}

impl<'a> Results<'a> {
    fn new(trees: &'a Trees, job: Job, includes: &mut dyn Includes) -> Result<Results<'a>, usize> {
        let (state, mut log) = (trees.prefix.as_ref().map(Prefix::state), Log::default());
        let (mut session, loader) = (State::session(state, job), &mut Loader(includes));
        session.diagnostics.stack = hilsa_base::Stack::from_here(deep::OWN_ALLOWANCE);
        let preprocessor = State::preprocessor(state, job, session.context(loader).0)?;
        let (mut parser, mut check) = State::resume(state, &trees.arena, preprocessor);
        let mut directives = loop {
            let Some(declarations) = parser.next_declarations() else { break parser.into_directives() };
            let (known, preprocessor) = (log.occurrences.len(), parser.preprocessor());
            log.completed_name = preprocessor.context.names.find(COMPLETED_NAME);
            check.declarations(declarations, preprocessor.context.names, Some(&mut log));
            let is_answer = |found: &Occurrence| {
                matches!(found.role, Role::Completion(_) | Role::UnknownMember)
                    && preprocessor.context.sources.text(found.span) == Some(COMPLETED_NAME)
            };
            if log.completed_name.is_some() && log.occurrences[known..].iter().any(is_answer) {
                break Directives { sightings: preprocessor.take_sightings(), ..Directives::default() };
            }
        };
        let Session { mut names, sources, mut diagnostics, .. } = session;
        let (program, found, explored) =
            check.finish_and_explore(&mut names, &job.options.config, diagnostics.check(), &mut log);
        diagnostics.append(found);
        log.close(std::mem::take(&mut directives.sightings));
        Ok(Results { names, sources, diagnostics, directives, program, explored, log })
    }
}
