//! A checked prefix: the front end's state after the first declarations of a job, from which other jobs continue.
//!
//! This is not part of the public interface; the [cache](crate::cache) makes and finds prefixes. The preprocessor
//! decides whether a prefix holds for a job (see its module `frozen`). The parser's and the checker's tables are
//! [layered](hilsa_base::layered), so continuing copies none of their entries.
//!
//! A prefix's length counts the boundaries between top-level declarations that it has passed. To share what two jobs
//! have in common, make a prefix of all of one, ask for its [agreement](Prefix::agreement) with the other, and make a
//! prefix of that length.

use std::ops::Range;
use std::sync::Arc;

use bumpalo::Bump;
use hilsa_base::{Config, FrozenSourceMap, Names, Reported};
use hilsa_ir::Module;
use hilsa_sema::{Check, FrozenCheck, Settings};
use hilsa_syntax::{Context, FrozenParser, FrozenPreprocessor, Parser, Preprocessor, Upcoming};
use self_cell::{MutBorrow, self_cell};

use crate::includes::Loader;
use crate::log::Log;
pub use crate::pipeline::Job;
use crate::pipeline::Session;
use crate::{Error, Includes, Output, deep, front_end};

/// Any number of threads may continue from it at once. A clone is another handle, and the last one frees the prefix.
#[derive(Clone)]
pub struct Prefix(Arc<Link>);

self_cell!(
    struct Link {
        owner: Trees,
        #[covariant]
        dependent: State,
    }
);

/// What a state borrows from.
struct Trees {
    arena: MutBorrow<Bump>,
    parent: Option<Prefix>,
}

pub(crate) struct State<'a> {
    names: Names,
    sources: FrozenSourceMap,
    preprocessor: FrozenPreprocessor,
    parser: FrozenParser,
    check: FrozenCheck<'a>,
    /// Empty unless the job that made it was observed.
    log: Log<'a>,
    bytes_of_memory: usize,
}

/// Where a new prefix ends. It ends sooner if it must, as it does before a syntax error.
#[derive(Clone, Copy)]
pub enum Until {
    /// At this length.
    Length(usize),
    /// At the next token that is not in a header.
    MainFile,
    /// At the end of the input.
    End,
}

/// The same result as [`compile`](crate::compile) gives, or `None` if the job must start afresh: it only preprocesses,
/// or it ends early, at a missing file or a limit. What is reported before such an end depends on how far ahead of the
/// checker the parser was.
pub type Continued = Option<Result<Output, Error>>;

impl Prefix {
    /// A prefix of a job, which shares `parent` and checks only what follows it. `None` if the parent does not hold, or
    /// nothing can be added to it.
    pub fn new(parent: Option<&Prefix>, job: Job, includes: &mut dyn Includes, until: Until) -> Option<Prefix> {
        let mut attempt = |until| {
            let trees = Trees { arena: MutBorrow::new(Bump::new()), parent: parent.cloned() };
            Link::try_new(trees, |trees| {
                State::record(trees.parent.as_ref().map(Prefix::state), job, includes, trees.arena.borrow_mut(), until)
            })
        };
        let link = attempt(until).or_else(|shorter| attempt(Until::Length(shorter)));
        Some(Prefix(Arc::new(link.ok()?)))
    }

    pub fn length(&self) -> usize {
        self.state().preprocessor.length()
    }

    /// The prefix that this one extends.
    pub fn parent(&self) -> Option<&Prefix> {
        self.0.borrow_owner().parent.as_ref()
    }

    /// The bytes of text that it has passed between two lengths.
    pub fn bytes_of_text(&self, lengths: Range<usize>) -> usize {
        self.state().preprocessor.bytes_of_text(lengths)
    }

    /// An estimate of what it holds beyond its parent.
    pub fn bytes_of_memory(&self) -> usize {
        self.state().bytes_of_memory
    }

    /// How much of this prefix holds for a job: all of it if this is its length. The job's files are loaded to see.
    pub fn agreement(&self, job: Job, includes: &mut dyn Includes) -> usize {
        let state = self.state();
        if !state.is_valid_for(&job.options.config) {
            return self.parent().map_or(0, |parent| parent.agreement(job, includes));
        }
        let (mut session, loader) = (State::session(Some(state), job), &mut Loader(includes));
        State::preprocessor(Some(state), job, session.context(loader).0).err().unwrap_or(self.length())
    }

    /// Also `None` if the prefix does not hold.
    pub fn compile(&self, job: Job, includes: &mut dyn Includes) -> Continued {
        continue_job(Some(self), job, includes, Session::generate, |_| None).ok()?
    }

    /// What an observer was told beyond the parent.
    pub fn log(&self) -> &Log<'_> {
        &self.state().log
    }

    pub(crate) fn state(&self) -> &State<'_> {
        self.0.borrow_dependent()
    }
}

/// Compiles a job from the end of a prefix, or fails with the length that holds. Once it is known to hold, `divert` may
/// give the result instead, from a longer one.
pub(crate) fn continue_job<'j>(
    prefix: Option<&Prefix>,
    job: Job<'j>,
    includes: &mut dyn Includes,
    generate: impl FnOnce(&mut Session<'j>, Module) -> Result<Output, Reported>,
    divert: impl FnOnce(Option<Upcoming>) -> Option<Continued>,
) -> Result<Continued, usize> {
    if !job.options.product.needs_parsing() {
        return Ok(None);
    }
    let state = prefix.map(Prefix::state);
    let (mut session, loader) = (State::session(state, job), &mut Loader(includes));
    let (context, stopwatch) = session.context(loader);
    let mut preprocessor = State::preprocessor(state, job, context)?;
    if let Some(result) = divert(preprocessor.upcoming()) {
        return Ok(result);
    }
    let module = {
        let arena = Bump::new();
        let (parser, check) = State::resume(state, &arena, preprocessor);
        let checked = front_end::check_rest(parser, check, stopwatch);
        if checked.1.halted {
            return Ok(None);
        }
        session.lower(checked)
    };
    let output = module.and_then(|module| generate(&mut session, module));
    Ok((!session.has_run_out_of_stack()).then(|| session.conclude(output)))
}

/// With `None` for a state, these start a job from nothing.
impl<'a> State<'a> {
    fn is_valid_for(&self, config: &Config) -> bool {
        self.parser.is_valid_for(config) && self.check.is_valid_for(Settings::of(config))
    }

    pub fn session<'j>(state: Option<&State>, job: Job<'j>) -> Session<'j> {
        let (names, sources) = state.map(|state| (state.names.clone(), state.sources.resume())).unwrap_or_default();
        Session::new(job.options, deep::CALLERS_ALLOWANCE, names, sources)
    }

    /// A job's preprocessor at the end of the prefix, or else the length that holds.
    pub fn preprocessor<'c>(state: Option<&State>, job: Job, context: Context<'c>) -> Result<Preprocessor<'c>, usize> {
        match state {
            None => Ok(Preprocessor::new(job.path, job.source.0.clone(), context)),
            Some(state) if !state.is_valid_for(context.config) => Err(0),
            Some(state) => state.preprocessor.resume(job.path, job.source.0.clone(), context),
        }
    }

    pub fn resume<'c>(
        state: Option<&State<'a>>,
        arena: &'a Bump,
        preprocessor: Preprocessor<'c>,
    ) -> (Parser<'a, 'c>, Check<'a>) {
        let (settings, stack) = (Settings::of(preprocessor.context.config), preprocessor.context.diagnostics.stack);
        match state {
            None => (Parser::new(arena, preprocessor), Check::new(arena, settings, stack)),
            Some(State { parser, check, .. }) => {
                (Parser::resume(arena, preprocessor, parser.clone()), check.resume(arena, settings, stack))
            }
        }
    }

    /// Parsing and checking cannot be undone. So if they have gone past the last boundary that a prefix can end at,
    /// this fails with the length to try instead.
    fn record(
        parent: Option<&State<'a>>,
        job: Job,
        includes: &mut dyn Includes,
        arena: &'a Bump,
        until: Until,
    ) -> Result<State<'a>, usize> {
        let no_parent = FrozenPreprocessor::default();
        let inherited = parent.map_or(&no_parent, |parent| &parent.preprocessor);
        let (mut session, loader) = (State::session(parent, job), &mut Loader(includes));
        let preprocessor = State::preprocessor(parent, job, session.context(loader).0)?.recording();
        let (mut parser, mut check) = State::resume(parent, arena, preprocessor);
        let (mut length, mut is_at_boundary, mut log) = (inherited.length(), false, Log::default());
        let is_done = |parser: &mut Parser, length| match (until, parser.tokens_passed()) {
            (Until::Length(wanted), _) => length >= wanted,
            (Until::MainFile, tokens) => parser.preprocessor().has_come_to_main_file(tokens),
            (Until::End, _) => false,
        };
        while !is_done(&mut parser, length)
            && let Some(declarations) = parser.next_declaration()
        {
            let (tokens, preprocessor) = (parser.tokens_passed(), parser.preprocessor());
            let observer = job.options.config.is_observed.then_some(&mut log as _);
            check.declarations(declarations, preprocessor.context.names, observer);
            if preprocessor.context.diagnostics.check().is_err() || check.has_run_out_of_stack() {
                return Err(length);
            }
            is_at_boundary = preprocessor.mark_boundary(tokens);
            length += usize::from(is_at_boundary);
        }
        if !is_at_boundary || parser.preprocessor().has_halted() {
            return Err(length);
        }
        log.close(parser.preprocessor().take_sightings());
        let (parser, preprocessor) = parser.freeze();
        let preprocessor = preprocessor.freeze(inherited);
        let Session { mut names, sources, .. } = session;
        names.freeze();
        // The tables grow with the trees, and each prefix has its own index of all names.
        let bytes_of_memory = 2 * arena.allocated_bytes() - arena.chunk_capacity()
            + 16 * names.count()
            + log.bytes_of_memory()
            + preprocessor.bytes_of_memory(inherited);
        Ok(State {
            names,
            sources: sources.freeze(),
            preprocessor,
            parser,
            check: check.freeze(),
            log,
            bytes_of_memory,
        })
    }
}
