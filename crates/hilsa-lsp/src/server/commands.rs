//! What the protocol has no request for: permutations, listings and tests. An editor's extension calls these commands
//! itself. Any other editor gets them as code actions, after the quick fixes.

use std::io;

use gen_lsp_types::{self as lsp, CodeActionKind, MessageType, Uri};
use hilsa_analysis::{Analysis, Fix};
use lsp_server::ErrorCode;
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::output::Output;
use super::requests::{Answer, failure, parse, refusal, reply};
use super::workspace::Workspace;
use crate::project::sources::NEAREST;
use crate::project::{Extent, Origin, paths};
use crate::protocol::uri;

const PERMUTATIONS: &str = "hilsa.permutations";
const CHOOSE: &str = "hilsa.choose";
const LISTING: &str = "hilsa.listing";
const OPEN_LISTING: &str = "hilsa.openListing";
const CONTEXT: &str = "hilsa.context";
pub const NAMES: [&str; 5] = [CONTEXT, PERMUTATIONS, CHOOSE, LISTING, OPEN_LISTING];

/// How many permutations are offered as code actions.
const MOST_ACTIONS: usize = 32;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Target {
    Dxil,
    Spirv,
}

#[derive(Default)]
pub struct Commands {
    /// Holds the listings that editors are asked to open, until the server ends.
    listings: Option<TempDir>,
}

impl Commands {
    /// The first argument of each is a document's URI.
    pub fn run(&mut self, asked: lsp::ExecuteCommandParams, workspace: &mut Workspace, output: &mut Output) -> Answer {
        let mut arguments = asked.arguments.into_iter().flatten();
        let path = workspace.path(&parse::<Uri>(arguments.next().unwrap_or_default())?);
        let second = arguments.next().unwrap_or_default();
        match asked.command.as_str() {
            CONTEXT => Ok(context(workspace, &path)),
            PERMUTATIONS => reply(labels(workspace, &path)),
            CHOOSE => reply(choose(workspace, &path, parse(second)?)?),
            LISTING => reply(listing(workspace, &path, parse(second)?)?),
            OPEN_LISTING => {
                let target = parse(second)?;
                let uri = self.save(&path, target, &listing(workspace, &path, target)?).map_err(refusal)?;
                if !workspace.client.shows_documents {
                    output.show(MessageType::Info, format!("The listing is in {uri}"));
                }
                // Helix shows it without saying that it can. Without the focus, it opens beside the source.
                output.ask::<lsp::ShowDocumentRequest>(lsp::ShowDocumentParams::new(uri, None, Some(false), None));
                Ok(Value::Null)
            }
            other => Err(failure(ErrorCode::InvalidParams, format!("hilsa has no command '{other}'"))),
        }
    }

    fn save(&mut self, path: &str, target: Target, listing: &str) -> io::Result<Uri> {
        let folder = self.listings.take().map_or_else(|| TempDir::with_prefix("hilsa"), Ok)?;
        let extension = if target == Target::Dxil { "ll" } else { "spvasm" };
        let file = self.listings.insert(folder).path().join(format!("{}.{extension}", paths::name(path)));
        std::fs::write(&file, listing).map(|()| uri::of_path(&paths::spell(&file)))
    }
}

/// The permutation in use, its arguments, and the file's tests with the arguments that `hilsa test` needs for them.
fn context(workspace: &mut Workspace, path: &str) -> Value {
    let (lines, context) = (workspace.lines(path), workspace.session.context(path));
    let session = &mut workspace.session;
    let tests = session.document(path).tests().into_iter().map(|test| {
        let name = if test.container.is_empty() { test.name } else { format!("{}::{}", test.container, test.name) };
        json!({ "name": name, "range": lines.range(&test.range) })
    });
    let tests: Vec<_> = tests.collect();
    let mut permutation = context.permutation.clone();
    permutation.flags.retain(|flag| !flag.values.iter().any(|value| value.ends_with(NEAREST)));
    let searched = session.project.sources.searched_folders().into_iter().flat_map(|folder| ["-I".to_owned(), folder]);
    let arguments = [permutation.shader.clone()].into_iter().chain(permutation.words()).chain(searched);
    json!({ "permutation": session.label(path, &permutation), "args": Vec::from_iter(arguments), "tests": tests })
}

fn labels(workspace: &mut Workspace, path: &str) -> Vec<String> {
    workspace.session.choices(path).iter().map(|choice| workspace.session.label(path, choice)).collect()
}

fn choose(workspace: &mut Workspace, path: &str, label: Option<String>) -> Answer<()> {
    let session = &mut workspace.session;
    let choice = label.map(|label| {
        let found = session.choices(path).into_iter().find(|choice| session.label(path, choice) == label);
        found.ok_or_else(|| refusal(format!("'{}' has no permutation '{label}'", paths::name(path))))
    });
    let affected = session.choose(path, choice.transpose()?);
    workspace.refresh(&affected);
    Ok(())
}

fn listing(workspace: &mut Workspace, path: &str, target: Target) -> Answer<String> {
    let (context, project) = (workspace.session.context(path), &mut workspace.session.project);
    let permutation = match context.permutation.origin {
        Origin::Tests => project.plan(&context.unit.path, Extent::Ends).permutations.into_iter().nth(1),
        _ => Some(context.permutation.clone()),
    };
    let permutation = permutation.ok_or_else(|| refusal("the file has tests, but no entry point"))?;
    let unit = project.unit(&permutation.for_spirv(target == Target::Spirv)).map_err(refusal)?;
    Analysis::default().document(project, &unit, path).listing().map_err(refusal)
}

pub fn code_actions(asked: &lsp::CodeActionParams, workspace: &mut Workspace) -> Vec<lsp::CodeAction> {
    let (uri, mut actions) = (&asked.text_document.uri, Vec::new());
    let (path, lines) = workspace.file(uri);
    let wants = |kind| asked.context.only.as_ref().is_none_or(|only| only.contains(&kind));
    if wants(CodeActionKind::QuickFix) {
        let fixes = workspace.session.document(&path).fixes(lines.offsets(asked.range));
        actions.extend(fixes.into_iter().filter_map(|Fix { title, diagnostic, edits }| {
            let (edit, diagnostics) =
                (Some(workspace.edit(edits).ok()?), Some(vec![workspace.diagnostic(&path, diagnostic)]));
            Some(lsp::CodeAction {
                title,
                kind: Some(CodeActionKind::QuickFix),
                diagnostics,
                edit,
                ..Default::default()
            })
        }));
    }
    // Editors ask by themselves whenever the cursor moves, only to learn whether there is a fix.
    let is_automatic = asked.context.trigger_kind == Some(lsp::CodeActionTriggerKind::Automatic);
    if wants(CodeActionKind::Source) && !is_automatic && workspace.client.knows_action_kinds {
        let action = |title: String, command: &str, argument: &str| lsp::CodeAction {
            command: Some(lsp::Command::new(
                title.clone(),
                None,
                command.into(),
                Some(vec![json!(uri), json!(argument)]),
            )),
            title,
            kind: Some(CodeActionKind::Source),
            ..Default::default()
        };
        let targets = [("Show DXIL", "dxil"), ("Show SPIR-V", "spirv")];
        actions.extend(targets.map(|(title, target)| action(title.to_owned(), OPEN_LISTING, target)));
        let context = workspace.session.context(&path);
        let current = workspace.session.label(&path, &context.permutation);
        let others = labels(workspace, &path).into_iter().filter(|label| *label != current).take(MOST_ACTIONS);
        actions.extend(others.map(|label| action(format!("Check as {label}"), CHOOSE, &label)));
    }
    actions
}
