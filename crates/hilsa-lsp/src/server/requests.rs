//! A handler for each request about code.

use std::rc::Rc;

use gen_lsp_types::{self as lsp, TextDocumentPositionParams, Uri};
use hilsa_analysis::{Access, Call, Item, Kind, Place, Renaming};
use lsp_server::{ErrorCode, ResponseError};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::output::Output;
use super::workspace::Workspace;
use crate::protocol::answers;
use crate::protocol::lines::Lines;

pub type Answer<T = Value> = Result<T, ResponseError>;

pub fn failure(code: ErrorCode, reason: impl ToString) -> ResponseError {
    ResponseError { code: code as i32, message: reason.to_string(), data: None }
}

pub fn refusal(reason: impl ToString) -> ResponseError {
    failure(ErrorCode::RequestFailed, reason)
}

pub fn parse<T: DeserializeOwned>(parameters: Value) -> Answer<T> {
    serde_json::from_value(parameters).map_err(|error| failure(ErrorCode::InvalidParams, error))
}

pub fn reply(result: impl Serialize) -> Answer {
    serde_json::to_value(result).map_err(|error| failure(ErrorCode::InternalError, error))
}

/// What every request about a whole document has.
#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct DocumentParams {
    text_document: lsp::TextDocumentIdentifier,
}

impl Workspace {
    pub fn answer(&mut self, method: &str, parameters: Value, output: &mut Output) -> Answer {
        use lsp::LspRequestMethod as Method;
        match method.into() {
            Method::TextDocumentCompletion => reply(self.completion(&parse(parameters)?)),
            Method::TextDocumentSignatureHelp => reply(self.signature_help(&parse(parameters)?)),
            Method::TextDocumentHover => reply(self.hover(&parse(parameters)?)),
            Method::TextDocumentDefinition => reply(self.definition(&parse(parameters)?)),
            Method::TextDocumentReferences => reply(self.references(&parse(parameters)?)),
            Method::TextDocumentDocumentHighlight => reply(self.highlights(&parse(parameters)?)),
            Method::TextDocumentPrepareRename => reply(self.prepare_rename(&parse(parameters)?)?),
            Method::TextDocumentRename => reply(self.rename(&parse(parameters)?, output)?),
            Method::TextDocumentPrepareCallHierarchy => reply(self.callable(&parse(parameters)?)),
            Method::CallHierarchyIncomingCalls => reply(self.incoming_calls(&parse(parameters)?)),
            Method::CallHierarchyOutgoingCalls => reply(self.outgoing_calls(&parse(parameters)?)),
            Method::TextDocumentDocumentSymbol => reply(self.outline(&parse(parameters)?)),
            Method::WorkspaceSymbol => reply(self.workspace_symbols(&parse(parameters)?)),
            Method::TextDocumentSemanticTokensFull => reply(self.semantic_tokens(&parse(parameters)?)),
            Method::TextDocumentFoldingRange => reply(self.folds(&parse(parameters)?)),
            Method::TextDocumentInlayHint => reply(self.inlay_hints(&parse(parameters)?)),
            _ => Err(failure(ErrorCode::MethodNotFound, format!("hilsa has no '{method}'"))),
        }
    }

    pub fn file(&mut self, uri: &Uri) -> (String, Rc<Lines>) {
        let path = self.path(uri);
        let lines = self.lines(&path);
        (path, lines)
    }

    fn cursor(&mut self, at: &TextDocumentPositionParams) -> (String, Rc<Lines>, usize) {
        let (path, lines) = self.file(&at.text_document.uri);
        let offset = lines.offset(at.position);
        (path, lines, offset)
    }

    fn completion(&mut self, asked: &lsp::CompletionParams) -> lsp::CompletionList {
        let (path, lines, offset) = self.cursor(&asked.text_document_position_params);
        let mut found = self.session.document(&path).at(offset).completions(offset);
        // These characters are operators too, and then no list should open by itself.
        let trigger = asked.context.as_ref().and_then(|context| context.trigger_character.as_deref());
        found.items.retain(|item| match trigger {
            Some("\"" | "<" | "/") => matches!(item.kind, Kind::File | Kind::Folder),
            Some("[") => item.kind == Kind::Attribute,
            Some(":") => item.kind == Kind::Semantic || lines.text()[..offset].ends_with("::"),
            _ => true,
        });
        answers::completions(&self.client, &lines, offset, found)
    }

    fn signature_help(&mut self, at: &TextDocumentPositionParams) -> Option<lsp::SignatureHelp> {
        let (path, _, offset) = self.cursor(at);
        let help = self.session.document(&path).at(offset).signature_help(offset)?;
        Some(answers::signature_help(&self.client, help))
    }

    fn hover(&mut self, at: &TextDocumentPositionParams) -> Option<lsp::Hover> {
        let (path, lines, offset) = self.cursor(at);
        let hover = self.session.document(&path).at(offset).hover(offset)?;
        let contents = answers::markup(&self.client, hover.markdown).into();
        Some(lsp::Hover { contents, range: Some(lines.range(&hover.range)) })
    }

    fn definition(&mut self, at: &TextDocumentPositionParams) -> Vec<lsp::Location> {
        let (path, _, offset) = self.cursor(at);
        let places = self.session.document(&path).at(offset).definitions(offset);
        places.iter().map(|place| self.location(place)).collect()
    }

    fn references(&mut self, asked: &lsp::ReferenceParams) -> Vec<lsp::Location> {
        let (path, _, offset) = self.cursor(&asked.text_document_position_params);
        let mut references = self.session.document(&path).at(offset).references(offset);
        references.retain(|it| asked.context.include_declaration || !matches!(it.access, Access::Declaration));
        references.iter().map(|reference| self.location(&reference.place)).collect()
    }

    fn highlights(&mut self, at: &TextDocumentPositionParams) -> Vec<lsp::DocumentHighlight> {
        let (path, lines, offset) = self.cursor(at);
        let references = self.session.document(&path).at(offset).highlights(offset);
        references.into_iter().map(|it| answers::highlight(&lines, &it.place.range, it.access)).collect()
    }

    fn prepare_rename(&mut self, at: &TextDocumentPositionParams) -> Answer<lsp::Range> {
        let (path, lines, offset) = self.cursor(at);
        Ok(lines.range(&self.session.document(&path).at(offset).prepare_rename(offset).map_err(refusal)?))
    }

    fn rename(&mut self, asked: &lsp::RenameParams, output: &mut Output) -> Answer<lsp::WorkspaceEdit> {
        let (path, _, offset) = self.cursor(&asked.text_document_position_params);
        let Renaming { edits, doubts } =
            self.session.document(&path).at(offset).rename(offset, &asked.new_name).map_err(refusal)?;
        let edit = self.edit(edits).map_err(refusal)?;
        if !doubts.is_empty() {
            let places = doubts.join(", ");
            output.warn(format!("The old name is left where no compile shows what it means. Look at {places}."));
        }
        Ok(edit)
    }

    fn callable(&mut self, at: &TextDocumentPositionParams) -> Option<[lsp::CallHierarchyItem; 1]> {
        let (path, _, offset) = self.cursor(at);
        let item = self.session.document(&path).at(offset).callable(offset)?;
        Some([self.call_item(item)])
    }

    fn incoming_calls(&mut self, asked: &lsp::CallHierarchyIncomingCallsParams) -> Vec<lsp::CallHierarchyIncomingCall> {
        let (path, lines) = self.file(&asked.item.uri);
        let calls = self.session.document(&path).incoming_calls(lines.offset(asked.item.selection_range.start));
        let convert = |Call { item, sites }| {
            let lines = self.lines(&item.path);
            lsp::CallHierarchyIncomingCall::new(self.call_item(item), sites.iter().map(|it| lines.range(it)).collect())
        };
        calls.into_iter().map(convert).collect()
    }

    fn outgoing_calls(&mut self, asked: &lsp::CallHierarchyOutgoingCallsParams) -> Vec<lsp::CallHierarchyOutgoingCall> {
        let (path, lines) = self.file(&asked.item.uri);
        let calls = self.session.document(&path).outgoing_calls(lines.offset(asked.item.selection_range.start));
        let convert = |Call { item, sites }| {
            lsp::CallHierarchyOutgoingCall::new(self.call_item(item), sites.iter().map(|it| lines.range(it)).collect())
        };
        calls.into_iter().map(convert).collect()
    }

    fn call_item(&mut self, item: Item) -> lsp::CallHierarchyItem {
        let (range, selection_range) = answers::item_ranges(&self.lines(&item.path), &item);
        let (kind, detail, uri) =
            (answers::symbol_kind(item.kind), answers::some_text(item.detail), self.uri(&item.path));
        lsp::CallHierarchyItem { name: item.name, kind, detail, uri, range, selection_range, tags: None, data: None }
    }

    fn outline(&mut self, asked: &DocumentParams) -> lsp::DocumentSymbolResponse {
        let (path, lines) = self.file(&asked.text_document.uri);
        let mut items = self.session.document(&path).outline();
        if self.client.nests_symbols {
            return Vec::from_iter(items.into_iter().map(|item| answers::nested_symbol(&lines, item))).into();
        }
        let mut symbols = Vec::new();
        items.reverse();
        while let Some(mut item) = items.pop() {
            items.extend(item.children.drain(..).rev());
            let location = lsp::Location { uri: self.uri(&path), range: answers::item_ranges(&lines, &item).0 };
            symbols.push(answers::flat_symbol(item, location));
        }
        symbols.into()
    }

    fn workspace_symbols(&mut self, asked: &lsp::WorkspaceSymbolParams) -> Vec<lsp::SymbolInformation> {
        let items = self.session.analysis.workspace_symbols(&mut self.session.project, &asked.query);
        let convert = |item: Item| {
            let location = self.location(&Place { path: item.path.clone(), range: item.name_range.clone() });
            answers::flat_symbol(item, location)
        };
        items.into_iter().map(convert).collect()
    }

    fn semantic_tokens(&mut self, asked: &DocumentParams) -> lsp::SemanticTokens {
        let (path, lines) = self.file(&asked.text_document.uri);
        let mut document = self.session.document(&path);
        let inactive = if self.client.dims { Vec::new() } else { document.inactive_ranges() };
        answers::semantic_tokens(&lines, document.semantic_tokens(), inactive)
    }

    fn folds(&mut self, asked: &DocumentParams) -> Vec<lsp::FoldingRange> {
        let (path, lines) = self.file(&asked.text_document.uri);
        self.session.document(&path).folds().into_iter().map(|fold| answers::fold(&lines, fold)).collect()
    }

    fn inlay_hints(&mut self, asked: &lsp::InlayHintParams) -> Vec<lsp::InlayHint> {
        let (path, lines) = self.file(&asked.text_document.uri);
        let hints = self.session.document(&path).inlay_hints(lines.offsets(asked.range));
        hints.into_iter().map(|hint| answers::inlay_hint(&lines, hint)).collect()
    }
}
