//! What reaches the server from its other threads: the one that reads the editor's messages, and the one that compiles.

use std::collections::VecDeque;
use std::io::{self, BufRead, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use hilsa::{FileSystem, Includes, Source};
use hilsa_analysis::{Analysis, Depth, Diagnostic, Unit};
use lsp_server::{ErrorCode, Message, Request};
use serde_json::json;

use crate::project::files::Readings;
use crate::project::sources::Sources;

pub enum Event {
    Message(Message),
    Unreadable(String),
    EndOfInput,
    Compiled(Result<(Vec<Diagnostic>, Readings), String>),
}

/// Everything that has arrived, so that a request can be seen to be stale before it is started.
pub struct Events {
    sender: Sender<Event>,
    receiver: Receiver<Event>,
    waiting: VecDeque<Event>,
}

impl Events {
    pub fn new(mut input: impl BufRead + Send + 'static) -> io::Result<Events> {
        let (sender, receiver) = channel();
        let events = Events { sender: sender.clone(), receiver, waiting: VecDeque::new() };
        thread::Builder::new().spawn(move || {
            loop {
                let event = match Message::read(&mut input) {
                    Ok(Some(message)) => Event::Message(message),
                    Err(error) if error.kind() == ErrorKind::InvalidData => Event::Unreadable(error.to_string()),
                    Ok(None) | Err(_) => return sender.send(Event::EndOfInput),
                };
                sender.send(event)?;
            }
        })?;
        Ok(events)
    }

    /// The next event, if there is one by `deadline`.
    pub fn next(&mut self, deadline: Instant) -> Option<Event> {
        if self.waiting.is_empty() {
            self.waiting.extend(self.receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())));
        }
        self.waiting.extend(self.receiver.try_iter());
        self.waiting.pop_front()
    }

    /// Why the editor no longer needs an answer, if it does not. Completions stay of use while a word is typed.
    pub fn staleness(&self, request: &Request) -> Option<ErrorCode> {
        let uri = &request.params["textDocument"]["uri"];
        let outlives_edits = uri.is_null() || request.method == "textDocument/completion";
        self.waiting.iter().find_map(|event| {
            let Event::Message(Message::Notification(later)) = event else { return None };
            match later.method.as_str() {
                "$/cancelRequest" if later.params["id"] == json!(request.id) => Some(ErrorCode::RequestCanceled),
                "textDocument/didChange" if !outlives_edits && later.params["textDocument"]["uri"] == *uri => {
                    Some(ErrorCode::ContentModified)
                }
                _ => None,
            }
        })
    }

    /// Finds the diagnostics of `path` in whole compiles, which can take too long to make a request wait for them.
    pub fn compile(&self, sources: Sources, units: Vec<Unit>, path: String) -> io::Result<()> {
        let sender = self.sender.clone();
        let compile = move || {
            let (mut snapshot, mut found) = (Snapshot(sources), Vec::new());
            for unit in units {
                found.extend(Analysis::default().document(&mut snapshot, &unit, &path).diagnostics(Depth::Compiled));
            }
            (found, snapshot.0.readings)
        };
        spawn(move || sender.send(Event::Compiled(guard(compile)))).map(drop)
    }
}

/// The files as they were when a compile began. It needs nothing else of the project.
struct Snapshot(Sources);

impl Includes for Snapshot {
    fn load(&mut self, path: &str) -> io::Result<Option<Source>> {
        self.0.load(path)
    }

    fn disk(&self) -> Option<FileSystem> {
        self.0.disk()
    }
}

impl hilsa_analysis::Project for Snapshot {
    fn files(&mut self) -> Vec<String> {
        Vec::new()
    }

    fn units(&mut self, _: &str) -> Vec<Unit> {
        Vec::new()
    }

    fn list(&mut self, folder: &str) -> Vec<String> {
        self.0.names_in(folder)
    }
}

/// Starts a thread that has the stack for analysis.
pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<JoinHandle<T>> {
    thread::Builder::new().stack_size(hilsa_analysis::STACK_BYTES).spawn(work)
}

/// Turns a panic into a message.
pub fn guard<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        format!("internal error: {}. This is a fault in hilsa; please report it", message.unwrap_or("a panic"))
    })
}
