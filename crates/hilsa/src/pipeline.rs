//! The steps from text to an object, in order.

use bumpalo::Bump;
use hilsa_base::{Config, Diagnostics, Names, Reported, SourceMap, Span, Stack, error};
use hilsa_ir::Module;
use hilsa_opt::lint;
use hilsa_syntax::{Context, Directives, Parser, Preprocessor};

use crate::back_end::defined_root_signature;
use crate::front_end::{self, Checked};
use crate::includes::Loader;
use crate::options::{Product, Step};
use crate::reflection::describe;
use crate::report::Reporter;
use crate::stopwatch::Stopwatch;
use crate::{Error, Includes, Options, Output, Severity, Source, deep};

/// What one compile is asked to do: the arguments of [`compile`](crate::compile) that are data.
#[derive(Clone, Copy)]
pub struct Job<'j> {
    /// The name of the main file.
    pub path: &'j str,
    /// The text of the main file.
    pub source: &'j Source,
    /// The flags.
    pub options: &'j Options,
}

pub(crate) fn run(job: Job, includes: &mut dyn Includes) -> Result<Output, Error> {
    let attempt = |includes: &mut dyn Includes, allowance| {
        let mut session = Session::new(job.options, allowance, Names::default(), SourceMap::default());
        let output = session.translate(job, includes);
        (session, output)
    };
    let (session, output) = attempt(includes, deep::CALLERS_ALLOWANCE);
    if !session.has_run_out_of_stack() {
        return session.conclude(output);
    }
    let again = deep::run(&session.sources, includes, |includes| {
        let (session, output) = attempt(includes, deep::OWN_ALLOWANCE);
        session.conclude(output)
    });
    // Where no thread can be started, as in a browser, the caller's stack is the limit.
    again.unwrap_or_else(|_| session.conclude(output))
}

/// What the steps of one compile build up, and what reporting needs afterwards.
pub(crate) struct Session<'j> {
    pub options: &'j Options,
    stack_allowance: usize,
    pub names: Names,
    pub sources: SourceMap,
    pub diagnostics: Diagnostics,
    pub directives: Directives,
    stopwatch: Stopwatch,
}

type Pass = fn(&mut Module, &Config, &mut Diagnostics);

impl<'j> Session<'j> {
    pub fn new(options: &'j Options, stack_allowance: usize, names: Names, sources: SourceMap) -> Session<'j> {
        let (mut diagnostics, stopwatch) = (Diagnostics::default(), Stopwatch::new(options.times_steps));
        diagnostics.stack = Stack::from_here(stack_allowance);
        Session { options, stack_allowance, names, sources, diagnostics, directives: Directives::default(), stopwatch }
    }

    /// Lends the front end what it needs.
    pub fn context<'c>(&'c mut self, includes: &'c mut Loader) -> (Context<'c>, &'c mut Stopwatch) {
        let Session { options, sources, names, diagnostics, stopwatch, .. } = self;
        (Context { config: &options.config, includes, sources, names, diagnostics }, stopwatch)
    }

    pub fn has_run_out_of_stack(&self) -> bool {
        self.diagnostics.stack.ran_out_at().is_some()
    }

    fn translate(&mut self, job: Job, includes: &mut dyn Includes) -> Result<Output, Reported> {
        let loader = &mut Loader(includes);
        let (context, stopwatch) = self.context(loader);
        let mut preprocessor = Preprocessor::new(job.path, job.source.0.clone(), context);
        if !job.options.product.needs_parsing() {
            let text = preprocessor.print();
            self.directives = preprocessor.finish();
            self.diagnostics.check()?;
            if job.options.product == Product::Preprocessed {
                return Ok(Output::of(text));
            }
            let signature = defined_root_signature(&self.directives, &job.options.config, &mut self.diagnostics)?;
            return Ok(Output::of(hilsa_dxil::root_signature_container(&signature)));
        }
        // The arena is freed before the back end runs, so that it can use its memory.
        let module = {
            let arena = Bump::new();
            let checked = front_end::check(Parser::new(&arena, preprocessor), stopwatch);
            self.lower(checked)?
        };
        self.generate(module)
    }

    pub fn lower(&mut self, (program, directives): Checked) -> Result<Module, Reported> {
        self.directives = directives;
        let Session { options: Options { config, warnings, .. }, names, diagnostics, directives, .. } = self;
        let program = diagnostics.check().and(program)?;
        let module = hilsa_lower::lower(&program, names, config, diagnostics);
        if warnings.may_show(lint::UNWRITTEN, &directives.warnings) && diagnostics.check().is_ok() {
            // The lint rewrites its module, so it is given a second one.
            let reported = diagnostics.as_slice().len();
            let copy = hilsa_lower::lower(&program, names, config, diagnostics);
            diagnostics.truncate(reported);
            lint::unwritten(copy, config, diagnostics);
        }
        Ok(module)
    }

    pub fn looks_for_divergence(&self) -> bool {
        lint::DIVERGENCE.iter().any(|&warning| self.options.warnings.may_show(warning, &self.directives.warnings))
    }

    /// Optimises a module that has just been lowered, and emits it.
    pub fn generate(&mut self, mut module: Module) -> Result<Output, Reported> {
        let looks_for_divergence = self.looks_for_divergence();
        let Session { options, sources, diagnostics, directives, stopwatch, .. } = self;
        let (config, back_end) = (&options.config, options.back_end);
        back_end.bind(&mut module, config, directives, diagnostics);
        let passes: [(Step, Pass); 4] = [
            (Step::Lower, |_, _, _| {}),
            (Step::Prepare, hilsa_opt::prepare),
            (Step::Legalize, back_end.legalize()),
            (Step::Finish, hilsa_opt::finish),
        ];
        for (step, pass) in passes {
            pass(&mut module, config, diagnostics);
            stopwatch.lap(step.name());
            diagnostics.check()?;
            if step == Step::Prepare && looks_for_divergence {
                lint::divergence(&module, diagnostics);
            }
            if options.product == Product::Ir(step) {
                return Ok(Output::of(module.to_string()));
            }
            if cfg!(debug_assertions) {
                hilsa_ir::verify(&module).unwrap_or_else(|fault| panic!("after {step:?}: {fault}"));
            }
        }

        hilsa_lower::check_restrictions(&module, diagnostics);
        diagnostics.check()?;
        let reflection = options.reflects.then(|| describe(&module, back_end, config, sources));
        let mut output = Output { reflection, ..back_end.emit(&module, config, sources, directives, diagnostics)? };
        if config.listing {
            let listing = crate::disassemble(&output.object);
            output.listing = listing.map_err(|_| diagnostics.error(Span::NONE, error::listing_too_long()))?;
        }
        Ok(output)
    }

    /// Reports the diagnostics. A warning that the flags make an error fails the compile only here.
    pub fn conclude(self, output: Result<Output, Reported>) -> Result<Output, Error> {
        let Session { options, stack_allowance, sources, names, mut diagnostics, directives, mut stopwatch } = self;
        stopwatch.lap("emit");
        if let Some(span) = diagnostics.stack.ran_out_at() {
            // Any other diagnostics may be only its consequences.
            diagnostics.truncate(0);
            diagnostics.error(span, error::stack_exhausted(stack_allowance >> 10));
        }
        let reporter =
            Reporter { sources: &sources, names: &names, flags: &options.warnings, pragmas: &directives.warnings };
        let diagnostics = reporter.report(&diagnostics);
        match output {
            Ok(output) if diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error) => {
                let included = directives.included.iter().map(|&file| sources.file(file).path.clone()).collect();
                Ok(Output { warnings: diagnostics, included, times: stopwatch.laps, ..output })
            }
            _ => Err(Error::Rejected(diagnostics)),
        }
    }
}

impl Product {
    pub(crate) fn needs_parsing(self) -> bool {
        !matches!(self, Product::Preprocessed | Product::RootSignature)
    }
}
