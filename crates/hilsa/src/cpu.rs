//! The CPU as a target: a module that is true to the source, and what running it needs to know beside.
//!
//! The CPU stands in for the back end that the options name. So it has that one's dialect, layouts and bindings.
//!
//! This module is public only for `hilsa-run`. It may change in any release.

#![allow(missing_docs)]

use bumpalo::Bump;
use hilsa_base::config::IrDetail;
use hilsa_base::root_signature::RootSignature;
use hilsa_base::{Config, Diagnostics, Names, Reported, SourceMap, Span, error};
use hilsa_ir::Module;
use hilsa_ir::interface::Placements;
use hilsa_sema::tree::{Program, Stmt, StmtKind};
use hilsa_sema::types::PathSegment;
use hilsa_syntax::{Parser, Preprocessor, WarningPragmas};

use crate::back_end::{BackEnd, root_signatures};
use crate::includes::Loader;
use crate::options::WarningFlags;
use crate::pipeline::{Job, Session};
use crate::report::Reporter;
use crate::{Diagnostic, Error, Includes, Options, Severity, Source, catch_panic, deep, front_end};

impl Options {
    /// Adds `printf`, `assert` and `[test]` to the language, and computes minimum precision in 32 bits.
    #[doc(hidden)]
    #[must_use]
    pub fn for_cpu(mut self) -> Options {
        let language = &mut self.config.rules.language;
        (language.has_printf, language.has_assertions, language.narrows_min_precision) = (true, true, false);
        self
    }

    /// Defines `__HILSA_TEST__`.
    #[doc(hidden)]
    #[must_use]
    pub fn with_test_macro(mut self) -> Options {
        self.config.defines.push(("__HILSA_TEST__".to_owned(), "1".to_owned()));
        self
    }

    /// Switches every warning off, so that none is an error either.
    #[doc(hidden)]
    #[must_use]
    pub fn without_warnings(self) -> Options {
        Options { warnings: WarningFlags { silent: true, ..WarningFlags::default() }, ..self }
    }

    /// Makes the entry points the functions that are marked `[test]`.
    #[doc(hidden)]
    #[must_use]
    pub fn with_tests_as_entry_points(mut self) -> Options {
        self.config.runs_tests = true;
        self
    }
}

pub struct Lowered {
    /// As lowering leaves it, with `IrDetail::Source`.
    pub module: Module,
    pub config: Config,
    /// Empty for tests, which no back end compiles.
    pub bindings: Bindings,
    /// Every function with a body, reached or not.
    pub functions: Vec<Outline>,
    pub warnings: Vec<Diagnostic>,
    /// The path of each file that was included.
    pub included: Vec<String>,
    pub places: Places,
}

/// What an application that loaded the compiled shader would bind by.
#[derive(Default)]
pub struct Bindings {
    /// It lacks the resources that the optimiser finds no use for.
    pub placements: Placements,
    pub root_signature: Option<RootSignature>,
}

pub struct Outline {
    pub name: String,
    /// Those around it, from the outermost.
    pub namespaces: Vec<String>,
    pub span: Span,
    /// With the conditions of `else if` and of `do`, at which a debugger stops too.
    pub statements: Vec<Span>,
}

/// What turns spans into places in files.
pub struct Places {
    pub sources: SourceMap,
    names: Names,
}

impl Places {
    /// Puts the errors of a run into the form that those of a compile have.
    pub fn report(&self, diagnostics: &Diagnostics) -> Vec<Diagnostic> {
        let (flags, pragmas) = (&WarningFlags::default(), &WarningPragmas::default());
        Reporter { sources: &self.sources, names: &self.names, flags, pragmas }.report(diagnostics)
    }
}

/// Checks and lowers a source for the CPU.
pub fn lower(path: &str, source: &Source, options: &Options, includes: &mut dyn Includes) -> Result<Lowered, Error> {
    let job = Job { path, source, options: &options.clone().for_cpu() };
    catch_panic(|| {
        let on_thread = deep::run(&SourceMap::default(), includes, |it| attempt(job, it, deep::OWN_ALLOWANCE));
        on_thread.unwrap_or_else(|_| attempt(job, includes, deep::CALLERS_ALLOWANCE))
    })?
}

fn attempt(job: Job, includes: &mut dyn Includes, allowance: usize) -> Result<Lowered, Error> {
    let config = Config { ir_detail: IrDetail::Source, ..job.options.config.clone() };
    let mut session = Session::new(job.options, allowance, Names::default(), SourceMap::default());
    let translated = translate(&mut session, job, includes, &config);
    let Session { sources, names, mut diagnostics, directives, .. } = session;
    if let Some(span) = diagnostics.stack.ran_out_at() {
        diagnostics.truncate(0);
        diagnostics.error(span, error::stack_exhausted(allowance >> 10));
    }
    let (flags, pragmas) = (&job.options.warnings, &directives.warnings);
    let warnings = Reporter { sources: &sources, names: &names, flags, pragmas }.report(&diagnostics);
    match translated {
        Ok((module, bindings, functions)) if warnings.iter().all(|it| it.severity != Severity::Error) => {
            let included = directives.included.iter().map(|&file| sources.file(file).path.clone()).collect();
            Ok(Lowered { module, config, bindings, functions, warnings, included, places: Places { sources, names } })
        }
        _ => Err(Error::Rejected(warnings)),
    }
}

fn translate(
    session: &mut Session,
    job: Job,
    includes: &mut dyn Includes,
    config: &Config,
) -> Result<(Module, Bindings, Vec<Outline>), Reported> {
    let (loader, arena) = (&mut Loader(includes), Bump::new());
    let (context, stopwatch) = session.context(loader);
    let parser = Parser::new(&arena, Preprocessor::new(job.path, job.source.0.clone(), context));
    let (program, directives) = front_end::check(parser, stopwatch);
    session.directives = directives;
    let program = session.diagnostics.check().and(program)?;
    let module = hilsa_lower::lower(&program, &session.names, config, &mut session.diagnostics);
    session.diagnostics.check()?;
    let bindings = if config.runs_tests { Bindings::default() } else { bind(session, &program)? };
    Ok((module, bindings, outlines(&program, &session.names)))
}

/// Implicit registers depend on what survives the optimiser, so a second module is taken that far. Its resources have
/// the ids that they have in the first, since they are declared before any code is lowered.
fn bind(session: &mut Session, program: &Program) -> Result<Bindings, Reported> {
    let Session { options, sources, names, diagnostics, directives, .. } = session;
    let (config, back_end) = (&options.config, options.back_end);
    let mut module = hilsa_lower::lower(program, names, config, diagnostics);
    back_end.bind(&mut module, config, directives, diagnostics);
    for pass in [hilsa_opt::prepare, back_end.legalize(), hilsa_opt::finish] {
        diagnostics.check()?;
        pass(&mut module, config, diagnostics);
    }
    hilsa_lower::check_restrictions(&module, diagnostics);
    diagnostics.check()?;
    let root_signature = match back_end {
        BackEnd::Dxil => root_signatures(&module, directives, config, diagnostics)?.pop().flatten(),
        BackEnd::Spirv => None,
    };
    Ok(Bindings { placements: back_end.placements(&module, config, sources), root_signature })
}

fn outlines(program: &Program, names: &Names) -> Vec<Outline> {
    let outline = |function: &hilsa_sema::tree::Function| {
        let name = program.types.display_instance(function.path, function.name, function.template_arguments, names);
        let namespace = |segment: &PathSegment| match *segment {
            PathSegment::Namespace(name) => Some(names[name].to_owned()),
            PathSegment::Struct(_) => None,
        };
        let namespaces = function.path.iter().filter_map(namespace).collect();
        Some(Outline {
            statements: statements(function.body?),
            name: name.to_string(),
            namespaces,
            span: function.span,
        })
    };
    program.functions.values().filter_map(outline).collect()
}

fn statements(body: &[Stmt]) -> Vec<Span> {
    let (mut spans, mut unvisited) = (Vec::new(), vec![body]);
    while let Some(list) = unvisited.pop() {
        for statement in list {
            spans.push(statement.span);
            match statement.kind {
                StmtKind::If(arms, otherwise) => {
                    spans.extend(arms.iter().skip(1).map(|arm| arm.condition.span));
                    unvisited.extend(arms.iter().map(|arm| arm.body).chain([otherwise]));
                }
                StmtKind::Loop(repeated) => {
                    spans.extend(repeated.condition.filter(|_| !repeated.tests_first).map(|condition| condition.span));
                    unvisited.push(repeated.body);
                }
                StmtKind::Switch(switch) => unvisited.extend(switch.cases.iter().map(|case| case.body)),
                _ => {}
            }
        }
    }
    spans
}
