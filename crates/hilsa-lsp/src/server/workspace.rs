//! The editor's view of the project: its open documents, and the URI and the lines of any file.

use std::collections::HashMap;
use std::rc::Rc;

use gen_lsp_types::{self as lsp, Uri};
use hilsa::Severity;
use hilsa_analysis::{Diagnostic, Edit, Place};
use rustc_hash::FxHashMap;

use crate::project::files::{self, Readings};
use crate::project::{Problem, Project, paths};
use crate::protocol::client::Client;
use crate::protocol::lines::{Lines, Text};
use crate::protocol::uri;
use crate::session::Session;

pub struct Workspace {
    pub client: Client,
    pub session: Session,
    /// The one that was last opened or edited comes first.
    pub documents: Vec<Document>,
    /// Each root as the editor spells it, in the order of the project's.
    roots: Vec<String>,
    /// Kept for one turn.
    lines: FxHashMap<String, Rc<Lines>>,
}

pub struct Document {
    pub uri: Uri,
    pub path: String,
    pub version: i32,
    pub text: Text,
    pub progress: Progress,
    /// What its diagnostics depend on.
    pub readings: Readings,
    pub published: Vec<lsp::Diagnostic>,
}

/// How far a document's diagnostics have come.
#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    Edited,
    /// Something else that it depends on has changed.
    Stale,
    Checked,
    Compiling,
    Done,
}

impl Workspace {
    pub fn new(client: Client, arguments: Vec<String>) -> Workspace {
        let (roots, session) = (client.roots.clone(), Session::new(Project::new(arguments)));
        let mut workspace =
            Workspace { client, session, documents: Vec::new(), roots: Vec::new(), lines: <_>::default() };
        workspace.change_roots(&roots, &[]);
        workspace
    }

    pub fn change_roots(&mut self, added: &[Uri], removed: &[Uri]) {
        self.roots.retain(|root| !removed.iter().filter_map(uri::to_path).any(|gone| gone == *root));
        self.roots.extend(added.iter().filter_map(uri::to_path));
        self.session.project.sources.roots = self.roots.iter().map(|root| files::real_folder(root)).collect();
        self.start_afresh();
    }

    /// From now on, files on the disk are looked at again.
    pub fn next_turn(&mut self) {
        let sources = &mut self.session.project.sources;
        sources.files.next_turn();
        sources.readings = Readings::default();
        self.lines.clear();
    }

    pub fn open(&mut self, uri: Uri, version: i32, text: Text) {
        self.close(&uri);
        let mut path = self.path(&uri);
        if self.session.project.sources.files.is_open(&path) {
            // The editor has one file open under two names, and each has a text of its own.
            path = uri::stand_in(&uri, paths::folder(&path));
        }
        let (readings, published) = Default::default();
        self.put_first(Document { uri, path, version, text, progress: Progress::Edited, readings, published });
    }

    pub fn take(&mut self, uri: &Uri) -> Option<Document> {
        self.position(uri).map(|index| self.documents.remove(index))
    }

    pub fn put_first(&mut self, document: Document) {
        self.session.project.sources.files.set_buffer(&document.path, Some(document.text.source.clone()));
        self.refresh_dependants(&document.path);
        self.documents.insert(0, Document { progress: Progress::Edited, ..document });
    }

    pub fn close(&mut self, uri: &Uri) -> Option<Document> {
        let document = self.take(uri)?;
        self.session.project.sources.files.set_buffer(&document.path, None);
        self.session.forget(|file, _| file == document.path);
        self.refresh_dependants(&document.path);
        Some(document)
    }

    pub fn update_settings(&mut self) {
        if self.session.project.have_settings_changed() {
            self.start_afresh();
        }
    }

    fn start_afresh(&mut self) {
        self.session.project.forget_settings();
        self.session.forget(|_, _| true);
        self.documents.iter_mut().for_each(Document::make_stale);
    }

    /// Gives a context to the files that had none, if some shader has come to include them.
    pub fn adopt_orphans(&mut self) {
        let adopted = self.session.forget_adopted();
        self.refresh(&adopted);
    }

    /// Has the diagnostics of the documents at these paths made again.
    pub fn refresh(&mut self, paths: &[String]) {
        self.documents.iter_mut().filter(|it| paths.contains(&it.path)).for_each(Document::make_stale);
    }

    fn refresh_dependants(&mut self, path: &str) {
        let now = self.session.project.sources.files.read(path);
        self.documents.iter_mut().filter(|it| it.readings.differs(path, &now)).for_each(Document::make_stale);
    }

    fn position(&self, uri: &Uri) -> Option<usize> {
        self.documents.iter().position(|document| document.uri == *uri)
    }

    pub fn path(&self, uri: &Uri) -> String {
        let open = self.position(uri).map(|index| self.documents[index].path.clone());
        open.or_else(|| uri::to_path(uri).map(|path| files::real_path(&path))).unwrap_or_else(|| {
            let root = self.session.project.sources.roots.first().cloned();
            uri::stand_in(uri, &root.unwrap_or_else(|| paths::join(&files::real_folder("."), "untitled")))
        })
    }

    pub fn uri(&self, path: &str) -> Uri {
        if let Some(document) = self.documents.iter().find(|document| document.path == path) {
            return document.uri.clone();
        }
        let mut roots = self.session.project.sources.roots.iter().zip(&self.roots);
        let spelled = roots.find_map(|(real, spelled)| Some(paths::join(spelled, paths::within(real, path)?)));
        uri::of_path(spelled.as_deref().unwrap_or(path))
    }

    pub fn lines(&mut self, path: &str) -> Rc<Lines> {
        let make = || {
            let open = self.documents.iter().find(|document| document.path == path).map(|it| it.text.clone());
            let files = &mut self.session.project.sources.files;
            let text =
                open.unwrap_or_else(|| Text::on_disk(files.read(path).ok().flatten().unwrap_or_else(|| "".into())));
            Rc::new(Lines::new(text, self.client.encoding))
        };
        self.lines.entry(path.to_owned()).or_insert_with(make).clone()
    }

    /// A place in a forwarding header is the start of the file that it leads to.
    pub fn location(&mut self, place: &Place) -> lsp::Location {
        match self.session.project.sources.resolve(&place.path).filter(|real| *real != place.path) {
            Some(real) => lsp::Location { uri: self.uri(&real), range: lsp::Range::default() },
            None => lsp::Location { uri: self.uri(&place.path), range: self.lines(&place.path).range(&place.range) },
        }
    }

    /// Fails rather than change the wrong characters of a file that the editor will read in another encoding.
    pub fn edit(&mut self, edits: Vec<Edit>) -> Result<lsp::WorkspaceEdit, String> {
        let mut changes = HashMap::<_, Vec<_>>::new();
        for Edit { place: Place { path, range }, text: new_text } in edits {
            let lines = self.lines(&path);
            if !self.session.project.sources.files.is_open(&path) && lines.is_uncertain(range.start) {
                return Err(format!("'{path}' is not in UTF-8, so open it first"));
            }
            changes.entry(self.uri(&path)).or_default().push(lsp::TextEdit { range: lines.range(&range), new_text });
        }
        Ok(lsp::WorkspaceEdit { changes: Some(changes), ..Default::default() })
    }

    /// A note with no place of its own continues the message.
    pub fn diagnostic(&mut self, path: &str, found: Diagnostic) -> lsp::Diagnostic {
        let (mut message, mut related) = (found.message, Vec::new());
        for note in found.notes {
            match note.place {
                Some(place) => {
                    related.push(lsp::DiagnosticRelatedInformation::new(self.location(&place), note.message))
                }
                None => message += &format!("\nnote: {}", note.message),
            }
        }
        let is_error = found.severity == Severity::Error;
        let code = found.code.map(|code| code.to_string()).or(found.name.map(|name| format!("-W{name}")));
        lsp::Diagnostic {
            range: self.lines(path).range(&found.range),
            severity: Some(if is_error { lsp::DiagnosticSeverity::Error } else { lsp::DiagnosticSeverity::Warning }),
            code: code.map(lsp::Code::String),
            related_information: Some(related).filter(|related| !related.is_empty()),
            ..error(message)
        }
    }

    pub fn problem(&self, problem: &Problem) -> lsp::Diagnostic {
        let related = problem.place.as_ref().map(|(path, line)| {
            let start = lsp::Position::new(line.saturating_sub(1) as u32, 0);
            let location = lsp::Location { uri: self.uri(path), range: lsp::Range::new(start, start) };
            vec![lsp::DiagnosticRelatedInformation::new(location, problem.message.clone())]
        });
        lsp::Diagnostic { related_information: related, ..error(problem.to_string()) }
    }
}

impl Document {
    pub fn make_stale(&mut self) {
        if self.progress != Progress::Edited {
            self.progress = Progress::Stale;
        }
    }
}

/// At the start of the file.
pub fn error(message: String) -> lsp::Diagnostic {
    let (severity, source) = (Some(lsp::DiagnosticSeverity::Error), Some("hilsa".to_owned()));
    lsp::Diagnostic { severity, source, message: message.into(), ..Default::default() }
}
