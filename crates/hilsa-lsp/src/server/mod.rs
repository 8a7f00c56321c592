//! The server's loop. One thread answers every message in order, and does its chores when none is waiting.

mod commands;
mod diagnostics;
mod events;
mod output;
mod requests;
mod workspace;

use std::io::{self, BufRead, Write};
use std::time::{Duration, Instant};

use gen_lsp_types::{self as lsp, TextDocumentContentChangeEvent as Change};
use hilsa_analysis::Analysis;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::Value;

use self::commands::Commands;
use self::diagnostics::{Chore, Schedule};
pub use self::events::spawn;
use self::events::{Event, Events};
use self::output::Output;
use self::requests::{Answer, failure, parse, reply};
use self::workspace::Workspace;
use crate::protocol::client::Client;
use crate::protocol::lines::Text;

struct Server {
    events: Events,
    output: Output,
    workspace: Workspace,
    schedule: Schedule,
    commands: Commands,
    is_shut_down: bool,
}

/// Fails, as the protocol asks, if the editor leaves without a `shutdown`.
pub fn run(input: impl BufRead + Send + 'static, output: Box<dyn Write>, arguments: Vec<String>) -> io::Result<()> {
    let server = Server::initialize(Events::new(input)?, Output::new(output), arguments);
    if server.is_some_and(Server::serve) { Ok(()) } else { Err(io::Error::other("the editor left without a shutdown")) }
}

fn is_last(event: &Event) -> bool {
    matches!(event, Event::EndOfInput)
        || matches!(event, Event::Message(Message::Notification(it)) if it.method == "exit")
}

impl Server {
    fn initialize(mut events: Events, mut output: Output, mut arguments: Vec<String>) -> Option<Server> {
        let request = loop {
            match events.next(Instant::now() + Duration::from_secs(60)) {
                Some(event) if is_last(&event) => return None,
                Some(Event::Message(Message::Request(request))) if request.method == "initialize" => break request,
                Some(Event::Message(Message::Request(Request { id, .. }))) => {
                    let error = failure(ErrorCode::ServerNotInitialized, "'initialize' must come first");
                    output.send(Response { id, response_result: Err(error) });
                }
                _ => {}
            }
        };
        let client = Client::new(&request.params);
        output.send(Response::new_ok(request.id, client.offer(&commands::NAMES)));
        match parse::<Option<Vec<String>>>(client.arguments.clone()) {
            Ok(more) => arguments.extend(more.into_iter().flatten()),
            Err(_) => {
                output.warn("hilsa ignores initializationOptions.args, which must be a list of strings.".to_owned())
            }
        }
        let (workspace, schedule) = (Workspace::new(client, arguments), Schedule::new());
        Some(Server { events, output, workspace, schedule, commands: Commands::default(), is_shut_down: false })
    }

    /// Says whether it was shut down.
    fn serve(mut self) -> bool {
        loop {
            let (chore, time) = self.schedule.next(&self.workspace.documents);
            match self.events.next(time) {
                Some(event) if is_last(&event) => return self.is_shut_down,
                Some(Event::Message(Message::Request(request))) => {
                    let id = request.id.clone();
                    let answer = self.turn(|server| server.answer(request));
                    let response_result = answer.unwrap_or_else(|fault| Err(failure(ErrorCode::InternalError, fault)));
                    self.output.send(Response { id, response_result });
                }
                Some(event) => self.turn(|server| server.hear(event)).unwrap_or_else(|fault| self.output.log(fault)),
                None => self.do_chore(chore),
            }
        }
    }

    /// Does one piece of work. A panic ends only that.
    fn turn<T>(&mut self, work: impl FnOnce(&mut Server) -> T) -> Result<T, String> {
        self.workspace.next_turn();
        events::guard(|| work(self)).inspect_err(|_| self.workspace.session.analysis = Analysis::default())
    }

    fn do_chore(&mut self, chore: Chore) {
        let outcome = self.turn(|it| it.schedule.run(chore, &mut it.workspace, &it.events, &mut it.output));
        match (outcome, chore) {
            (Ok(()), _) => {}
            (Err(fault), Chore::Check(index)) => {
                diagnostics::publish(
                    &mut self.workspace.documents[index],
                    vec![workspace::error(fault)],
                    &mut self.output,
                );
            }
            (Err(fault), _) => self.output.log(fault),
        }
    }

    fn answer(&mut self, request: Request) -> Answer {
        use lsp::LspRequestMethod as Method;
        if let Some(code) = self.events.staleness(&request) {
            return Err(failure(code, "the answer is no longer wanted"));
        }
        let (workspace, parameters) = (&mut self.workspace, request.params);
        match request.method.as_str().into() {
            _ if self.is_shut_down => Err(failure(ErrorCode::InvalidRequest, "the server has been shut down")),
            Method::Initialize => Err(failure(ErrorCode::InvalidRequest, "the server is initialized already")),
            Method::Shutdown => {
                self.is_shut_down = true;
                workspace.documents.clear();
                // Some editors kill the server rather than wait for it to exit.
                self.commands = Commands::default();
                Ok(Value::Null)
            }
            Method::TextDocumentCodeAction => reply(commands::code_actions(&parse(parameters)?, workspace)),
            Method::WorkspaceExecuteCommand => self.commands.run(parse(parameters)?, workspace, &mut self.output),
            _ => workspace.answer(&request.method, parameters, &mut self.output),
        }
    }

    fn hear(&mut self, event: Event) {
        match event {
            Event::Message(Message::Notification(Notification { method, params })) => {
                if let Err(error) = self.notice(&method, params) {
                    self.output.log(format!("hilsa ignored '{method}': {}", error.message));
                }
            }
            Event::Unreadable(reason) => self.output.warn(format!("hilsa could not read a message: {reason:.200}")),
            Event::Compiled(outcome) => self.schedule.finish_compile(outcome, &mut self.workspace, &mut self.output),
            Event::Message(_) | Event::EndOfInput => {}
        }
    }

    fn notice(&mut self, method: &str, parameters: Value) -> Answer<()> {
        use lsp::LspNotificationMethod as Method;
        let workspace = &mut self.workspace;
        match method.into() {
            Method::TextDocumentDidOpen => {
                let opened = parse::<lsp::DidOpenTextDocumentParams>(parameters)?.text_document;
                workspace.update_settings();
                workspace.open(opened.uri, opened.version, Text::sent(&opened.text));
                workspace.adopt_orphans();
            }
            Method::TextDocumentDidChange => {
                let lsp::DidChangeTextDocumentParams { text_document: edited, content_changes } = parse(parameters)?;
                let document = workspace.take(&edited.text_document_identifier.uri);
                let mut document = document.ok_or_else(|| requests::refusal("the document is not open"))?;
                for change in content_changes {
                    document.text = match change {
                        Change::TextDocumentContentChangeWholeDocument(whole) => Text::sent(&whole.text),
                        Change::TextDocumentContentChangePartial(part) => {
                            document.text.edited(part.range, &part.text, workspace.client.encoding)
                        }
                    };
                }
                document.version = edited.version;
                workspace.put_first(document);
                self.schedule.note_edit();
            }
            Method::TextDocumentDidClose => {
                let uri = parse::<lsp::DidCloseTextDocumentParams>(parameters)?.text_document.uri;
                if let Some(mut document) = workspace.close(&uri) {
                    diagnostics::publish(&mut document, Vec::new(), &mut self.output);
                }
            }
            Method::TextDocumentDidSave => {
                let path = workspace.path(&parse::<lsp::DidSaveTextDocumentParams>(parameters)?.text_document.uri);
                let affected = workspace.session.guess_again(&path);
                workspace.refresh(&affected);
                workspace.adopt_orphans();
                self.schedule.look_at_disk(workspace, &mut self.output);
            }
            Method::WorkspaceDidChangeWatchedFiles => self.schedule.look_at_disk(workspace, &mut self.output),
            Method::WorkspaceDidChangeWorkspaceFolders => {
                let event = parse::<lsp::DidChangeWorkspaceFoldersParams>(parameters)?.event;
                let uris = |folders: Vec<lsp::WorkspaceFolder>| Vec::from_iter(folders.into_iter().map(|it| it.uri));
                workspace.change_roots(&uris(event.added), &uris(event.removed));
            }
            _ => {}
        }
        Ok(())
    }
}

/// No input is known to cause a panic, so one is planted.
#[test]
fn a_panic_ends_only_its_own_turn() {
    use serde_json::json;
    let mut input = Vec::new();
    Message::from(Request::new(1.into(), "initialize".into(), json!({}))).write(&mut input).unwrap();
    let (events, output) = (Events::new(io::Cursor::new(input)).unwrap(), Output::new(Box::new(io::sink())));
    let mut server = Server::initialize(events, output, Vec::new()).unwrap();
    server.workspace.open("untitled:a".into(), 1, Text::sent("static const int A = 1;"));

    let fault = server.turn(|_| panic!("planted")).unwrap_err();
    assert!(fault.contains("planted") && fault.contains("report"), "{fault}");
    let outline = json!({ "textDocument": { "uri": "untitled:a" } });
    let answer =
        server.turn(|server| server.workspace.answer("textDocument/documentSymbol", outline, &mut server.output));
    assert_eq!(answer.unwrap().unwrap()[0]["name"], "A");
}
