//! Properties of the observer's reports on the shaders under `tests/cases`.

use std::collections::HashSet;
use std::path::Path;

use hilsa_base::config::HlslVersion;
use hilsa_base::{Config, ShaderModel, Span};
use hilsa_sema::Settings;
use hilsa_sema::observer::{Kind, Role};
use hilsa_syntax::Bump;
use hilsa_syntax::ast::{self, Declaration};

use crate::{Analysis, Recorder, analyze_with, library, parse};

/// Runs `test` on each test shader, with settings that suit most of its runs. Some nest deeply, and need a large stack.
pub fn for_each_shader(mut test: impl FnMut(&Path, &str, &Config) + Send) {
    let entries = |folder: &Path| std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let work = || {
        let folders = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases"));
        for path in folders.flat_map(|it| entries(&it)).filter(|path| path.extension() == Some("hlsl".as_ref())) {
            let (source, mut config) =
                (String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned(), library());
            config.profile.model = ShaderModel::LATEST;
            config.native_16bit_types = source.contains("-enable-16bit-types");
            config.rules.language.vulkan_dialect = source.contains("vk::");
            config.version = if source.contains("-HV 201") { HlslVersion::V2016 } else { HlslVersion::V2021 };
            test(&path, &source, &config);
        }
    };
    std::thread::scope(|scope| {
        drop(std::thread::Builder::new().stack_size(128 << 20).spawn_scoped(scope, work).unwrap())
    });
}

fn for_each_valid_shader(mut test: impl FnMut(&Path, &Analysis) + Send) {
    let mut count = 0;
    for_each_shader(|path, source, config| {
        let arena = Bump::new();
        let analysis =
            analyze_with(&arena, parse(&arena, source, config), config, Settings::of(config), Recorder::default());
        if analysis.errors.is_empty() && analysis.parsed.diagnostics.check().is_ok() {
            test(path, &analysis);
            count += 1;
        }
    });
    assert!(count > 200, "only {count} shaders were valid");
}

#[test]
fn damaged_shaders_are_observed_without_a_panic() {
    let (mut random, mut observed) = (fastrand::Rng::with_seed(14), 0);
    for_each_shader(|_, source, config| {
        for _ in 0..if source.len() < 8000 { 4 } else { 0 } {
            let mut words: Vec<&str> = source.split_inclusive([' ', '(', ')', '.', '<', '>', ',', ';']).collect();
            for _ in 0..3.min(words.len()) {
                let (from, to) = (random.usize(..words.len()), random.usize(..words.len()));
                words[to] = ["", " $", words[from]][random.usize(..3)];
            }
            let arena = Bump::new();
            let parsed = parse(&arena, &words.concat(), config);
            let recorder = Recorder { completed_name: parsed.names.find("$"), ..Recorder::default() };
            observed += analyze_with(&arena, parsed, config, Settings::of(config), recorder).occurrences.len();
        }
    });
    assert!(observed > 20_000, "only {observed} names were reported");
}

fn functions<'a>(declarations: &[Declaration<'a>], found: &mut Vec<&'a ast::Function<'a>>) {
    for &declaration in declarations {
        match declaration {
            Declaration::Function(function) => found.push(function),
            Declaration::Record(record) => functions(record.members.unwrap_or_default(), found),
            Declaration::Namespace(namespace) => functions(namespace.members, found),
            Declaration::Template(template) => functions(&[template.declaration], found),
            _ => {}
        }
    }
}

/// Reads the names from the tree's `Debug` text, which no new kind of node can be missing from.
fn identifiers(body: ast::Body) -> Vec<Span> {
    let text = format!("{body:?}").replace("Semantic(Identifier", "Semantic(");
    let span = |after: &str| {
        let (start, rest) = after.split_once("start: ")?.1.split_once(", end: ")?;
        Some(Span::new(start.parse().ok()?, rest.split_once(' ')?.0.parse().ok()?))
    };
    let names = text.split("Identifier {").skip(1).chain(text.split("kind: Name(").skip(1));
    names.map(|after| span(after).expect("a name has a span")).collect()
}

#[test]
fn every_identifier_in_a_checked_body_is_reported() {
    let mut count = 0;
    for_each_valid_shader(|path, analysis| {
        let reported: HashSet<Span> = analysis.occurrences.iter().map(|occurrence| occurrence.span).collect();
        let is_checked = |span| analysis.program.functions.values().any(|it| it.span == span && it.body.is_some());
        let mut written = Vec::new();
        functions(analysis.parsed.declarations, &mut written);
        let bodies = written.into_iter().filter(|it| is_checked(it.name.last.name.span)).filter_map(|it| it.body);
        let is_name =
            |&span: &Span| analysis.text(span).starts_with(|first: char| first.is_alphabetic() || first == '_');
        for span in bodies.flat_map(identifiers).filter(is_name) {
            count += 1;
            let (text, line) = (analysis.text(span), analysis.line(span));
            assert!(reported.contains(&span), "'{text}' at {}:{line:?} is not reported", path.display());
        }
    });
    assert!(count > 4000, "only {count} identifiers were found");
}

#[test]
fn every_use_leads_to_a_reported_declaration_of_the_same_kind() {
    for_each_valid_shader(|path, analysis| {
        let declarations = analysis.occurrences.iter().filter(|it| it.role == Role::Declaration);
        let declared: Vec<(Span, Kind)> = declarations.map(|it| (it.span, it.referent.kind)).collect();
        for used in analysis.occurrences.iter().filter(|it| !it.referent.declaration.is_none()) {
            let (text, line) = (analysis.text(used.span), analysis.line(used.span));
            let is_declared = declared.contains(&(used.referent.declaration, used.referent.kind));
            assert!(is_declared, "'{text}' at {}:{line:?} leads nowhere", path.display());
        }
    });
}
