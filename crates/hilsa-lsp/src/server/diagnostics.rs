//! Keeping diagnostics current, in steps that are short enough to let requests in between.
//!
//! An edited document is checked at once. When typing pauses it is compiled, on another thread, for what only the later
//! stages find, and the documents that depend on it follow one by one. The disk is looked at every second.

use std::time::{Duration, Instant};

use gen_lsp_types::{self as lsp, DiagnosticSeverity};
use hilsa::Includes;
use hilsa_analysis::{Depth, Diagnostic};

use super::events::Events;
use super::output::Output;
use super::workspace::{Document, Progress, Workspace, error};
use crate::project::files::Readings;
use crate::project::listing::MOST_ENTRIES;

const PAUSE: Duration = Duration::from_millis(100);
const LOOK_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub enum Chore {
    Check(usize),
    Compile(usize),
    /// Asks the editor for what it shows of stale documents again.
    Refresh,
    LookAtDisk,
}

pub struct Schedule {
    last_edit: Instant,
    last_look: Instant,
    is_compiling: bool,
    needs_refresh: bool,
    has_warned_of_size: bool,
}

impl Schedule {
    pub fn new() -> Schedule {
        let now = Instant::now();
        Schedule {
            last_edit: now,
            last_look: now,
            is_compiling: false,
            needs_refresh: false,
            has_warned_of_size: false,
        }
    }

    pub fn note_edit(&mut self) {
        self.last_edit = Instant::now();
    }

    /// What to do next if no message comes first, and when.
    pub fn next(&self, documents: &[Document]) -> (Chore, Instant) {
        let first = |progress| documents.iter().position(|document| document.progress == progress);
        let compile = first(Progress::Checked).filter(|_| !self.is_compiling).map(Chore::Compile);
        let after_pause = compile.or(first(Progress::Stale).map(Chore::Check));
        match (first(Progress::Edited), after_pause.or(self.needs_refresh.then_some(Chore::Refresh))) {
            (Some(edited), _) => (Chore::Check(edited), self.last_edit),
            (None, Some(chore)) => (chore, self.last_edit + PAUSE),
            (None, None) => (Chore::LookAtDisk, self.last_look + LOOK_INTERVAL),
        }
    }

    /// Each chore first marks itself as done, so that one that panics is not repeated.
    pub fn run(&mut self, chore: Chore, workspace: &mut Workspace, events: &Events, output: &mut Output) {
        match chore {
            Chore::Check(index) => {
                self.needs_refresh |= workspace.documents[index].progress == Progress::Stale;
                check(workspace, index, output);
            }
            Chore::Compile(index) => self.is_compiling = start_compile(workspace, index, events),
            Chore::Refresh => {
                self.needs_refresh = false;
                if workspace.client.refreshes_tokens {
                    output.ask::<lsp::SemanticTokensRefreshRequest>(());
                }
                if workspace.client.refreshes_hints {
                    output.ask::<lsp::InlayHintRefreshRequest>(());
                }
            }
            Chore::LookAtDisk => self.look_at_disk(workspace, output),
        }
    }

    pub fn look_at_disk(&mut self, workspace: &mut Workspace, output: &mut Output) {
        let has_been_edited = self.last_edit > std::mem::replace(&mut self.last_look, Instant::now());
        workspace.update_settings();
        let sources = &mut workspace.session.project.sources;
        let old = sources.known_listing().filter(|listing| listing.has_expired());
        let have_files_moved = old.is_some_and(|old| old.files != sources.list_again().files);
        for document in workspace.documents.iter_mut().filter(|it| it.readings.have_changed(|path| sources.load(path)))
        {
            document.make_stale();
        }
        sources.files.forget_misses();
        if sources.known_listing().is_some_and(|it| it.is_partial)
            && !std::mem::replace(&mut self.has_warned_of_size, true)
        {
            output.warn(format!(
                "The workspace has more than {MOST_ENTRIES} files, so references and renames reach only those near the \
                 open ones. Open the folder of the shaders instead."
            ));
        }
        if have_files_moved || has_been_edited {
            workspace.adopt_orphans();
        }
    }

    pub fn finish_compile(
        &mut self,
        outcome: Result<(Vec<Diagnostic>, Readings), String>,
        workspace: &mut Workspace,
        output: &mut Output,
    ) {
        self.is_compiling = false;
        // A document that has changed meanwhile is no longer in this state.
        let Some(index) = workspace.documents.iter().position(|it| it.progress == Progress::Compiling) else { return };
        let document = &mut workspace.documents[index];
        document.progress = Progress::Done;
        let (path, mut all) = (document.path.clone(), document.published.clone());
        let found = match outcome {
            Ok((found, readings)) => {
                document.readings.extend(readings);
                found.into_iter().map(|diagnostic| workspace.diagnostic(&path, diagnostic)).collect()
            }
            Err(fault) => vec![error(fault)],
        };
        for diagnostic in found {
            if !all.iter().any(|old| old.range == diagnostic.range && old.message == diagnostic.message) {
                all.push(diagnostic);
            }
        }
        if all.len() > workspace.documents[index].published.len() {
            publish(&mut workspace.documents[index], all, output);
        }
    }
}

fn check(workspace: &mut Workspace, index: usize, output: &mut Output) {
    workspace.documents[index].progress = Progress::Done;
    let path = workspace.documents[index].path.clone();
    let (lines, context) = (workspace.lines(&path), workspace.session.context(&path));
    let mut document = workspace.session.document(&path);
    let found = document.diagnostics(Depth::Checked);
    let inactive = if workspace.client.dims { document.inactive_ranges() } else { Vec::new() };

    let mut all: Vec<_> = context.problems.iter().map(|problem| workspace.problem(problem)).collect();
    all.extend(found.into_iter().map(|diagnostic| workspace.diagnostic(&path, diagnostic)));
    let has_errors = all.iter().any(|diagnostic| diagnostic.severity == Some(DiagnosticSeverity::Error));
    all.extend(inactive.iter().map(|range| lsp::Diagnostic {
        range: lines.range(range),
        severity: Some(DiagnosticSeverity::Hint),
        tags: Some(vec![lsp::DiagnosticTag::Unnecessary]),
        ..error("inactive in this permutation".to_owned())
    }));
    let document = &mut workspace.documents[index];
    document.readings = std::mem::take(&mut workspace.session.project.sources.readings);
    document.progress = if has_errors || context.compiles.is_empty() { Progress::Done } else { Progress::Checked };
    publish(document, all, output);
}

/// Says whether a compile has begun.
fn start_compile(workspace: &mut Workspace, index: usize, events: &Events) -> bool {
    let (document, session) = (&mut workspace.documents[index], &mut workspace.session);
    document.progress = Progress::Done;
    let compiles = session.compiles(&document.path);
    let units = compiles.iter().filter_map(|permutation| session.project.unit(permutation).ok()).collect();
    let has_begun = events.compile(session.project.sources.clone(), units, document.path.clone()).is_ok();
    if has_begun {
        document.progress = Progress::Compiling;
    }
    has_begun
}

pub fn publish(document: &mut Document, diagnostics: Vec<lsp::Diagnostic>, output: &mut Output) {
    document.published = diagnostics.clone();
    let (uri, version) = (document.uri.clone(), Some(document.version));
    output.notify::<lsp::PublishDiagnosticsNotification>(lsp::PublishDiagnosticsParams { uri, version, diagnostics });
}
