//! Tests of what the checker gives its callers besides a program to lower.

mod broken_code;
mod frozen;
mod names;
mod test_shaders;
mod vectors;

use hilsa_base::{Config, Diagnostics, Names, SourceMap, Span, Stack, Stage, Symbol};
use hilsa_sema::observer::{Observer, Occurrence};
use hilsa_sema::tree::{Function, Program};
use hilsa_sema::{Check, Settings};
use hilsa_syntax::ast::Declaration;
use hilsa_syntax::{Bump, Context, IncludeSource, Parser, Preprocessor, Text};

struct NoFiles;

impl IncludeSource for NoFiles {
    fn load(&mut self, _path: &str) -> Result<Option<Text>, String> {
        Ok(None)
    }
}

/// A library needs no entry point.
fn library() -> Config {
    let mut config = Config::default();
    config.profile.stage = Stage::Library;
    config
}

struct Parsed<'a> {
    declarations: &'a [Declaration<'a>],
    names: Names,
    sources: SourceMap,
    diagnostics: Diagnostics,
}

fn parse<'a>(arena: &'a Bump, source: &str, config: &Config) -> Parsed<'a> {
    let (mut names, mut sources, mut diagnostics) = Default::default();
    let context = Context {
        config,
        includes: &mut NoFiles,
        sources: &mut sources,
        names: &mut names,
        diagnostics: &mut diagnostics,
    };
    let mut parser = Parser::new(arena, Preprocessor::new("main.hlsl", source.into(), context));
    let declarations: Vec<_> = std::iter::from_fn(|| parser.next_declarations()).flatten().copied().collect();
    parser.into_directives();
    Parsed { declarations: arena.alloc_slice_copy(&declarations), names, sources, diagnostics }
}

#[derive(Default)]
struct Recorder<'a> {
    occurrences: Vec<Occurrence<'a>>,
    completed_name: Option<Symbol>,
}

impl<'a> Observer<'a> for Recorder<'a> {
    fn observe(&mut self, occurrence: Occurrence<'a>) {
        self.occurrences.push(occurrence);
    }

    fn completed_name(&self) -> Option<Symbol> {
        self.completed_name
    }
}

struct Analysis<'a> {
    parsed: Parsed<'a>,
    program: Program<'a>,
    occurrences: Vec<Occurrence<'a>>,
    /// The checker's own.
    errors: Vec<String>,
}

/// The name `$` is the one to complete.
fn analyze<'a>(arena: &'a Bump, source: &str) -> Analysis<'a> {
    let parsed = parse(arena, source, &library());
    let recorder = Recorder { completed_name: parsed.names.find("$"), ..Recorder::default() };
    analyze_with(arena, parsed, &library(), Settings::of(&library()), recorder)
}

fn analyze_with<'a>(
    arena: &'a Bump,
    mut parsed: Parsed<'a>,
    config: &Config,
    settings: Settings,
    mut recorder: Recorder<'a>,
) -> Analysis<'a> {
    let mut check = Check::new(arena, settings, Stack::default());
    check.declarations(parsed.declarations, &mut parsed.names, Some(&mut recorder));
    let (program, diagnostics) =
        check.finish(&mut parsed.names, config, parsed.diagnostics.check(), Some(&mut recorder));
    let errors = diagnostics.as_slice().iter().filter(|it| it.is_error()).map(|it| it.message.to_string()).collect();
    Analysis { parsed, program: program.expect("it was not abandoned"), occurrences: recorder.occurrences, errors }
}

impl<'a> Analysis<'a> {
    fn function(&self, name: &str) -> &Function<'a> {
        self.program.functions.values().find(|it| &self.parsed.names[it.name] == name).expect("it is declared")
    }

    fn text(&self, span: Span) -> &str {
        self.parsed.sources.text(span).unwrap_or_default()
    }

    fn line(&self, span: Span) -> Option<u32> {
        self.parsed.sources.locate(span).map(|location| location.line)
    }

    /// What was reported of `name` on a line, each as `Role Kind type @line`. The line is its declaration's.
    fn at(&self, line: u32, name: &str) -> Vec<String> {
        let found = self.occurrences.iter().filter(|it| self.line(it.span) == Some(line) && self.text(it.span) == name);
        let mut descriptions: Vec<_> = found
            .map(|&Occurrence { role, referent, .. }| {
                let ty = self.program.types.display(referent.ty, &self.parsed.names);
                let line = self.line(referent.declaration).map_or(String::new(), |line| format!(" @{line}"));
                format!("{role:?} {:?} {ty}{line}", referent.kind)
            })
            .collect();
        descriptions.sort();
        descriptions.dedup();
        descriptions
    }
}
