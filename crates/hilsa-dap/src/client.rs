//! The protocol's messages: JSON, each after a header with its length.

use std::io::{BufRead, Read, Write};
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use serde_json::{Value, json};

pub struct Request {
    sequence: Value,
    pub command: String,
    pub arguments: Value,
}

impl Request {
    /// What the end of the input stands for.
    fn disconnection() -> Request {
        Request { sequence: Value::Null, command: "disconnect".to_owned(), arguments: Value::Null }
    }

    pub fn number(&self, key: &str) -> Option<usize> {
        self.arguments[key].as_u64().and_then(|number| number.try_into().ok())
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.arguments[key].as_str()
    }
}

/// The body of a response, or why the request failed.
pub type Answer = Result<Value, String>;

pub struct Client<'o> {
    /// A thread of its own reads them, so that a running shader can be paused.
    requests: Receiver<Request>,
    output: &'o mut dyn Write,
    sent: u64,
    /// The numbers that the client gives the first line and the first column.
    pub first: [u32; 2],
}

/// `None` at the end of the input, or where it has no length to go on by.
fn read(input: &mut impl BufRead) -> Option<Request> {
    const LONGEST_HEADER: u64 = 1024;
    let mut length = None;
    loop {
        let mut line = String::new();
        input.take(LONGEST_HEADER).read_line(&mut line).ok().filter(|&count| count > 0)?;
        match line.split_once(':') {
            Some((key, value)) if key.eq_ignore_ascii_case("Content-Length") => length = value.trim().parse().ok(),
            None if line.trim().is_empty() => break,
            _ => {}
        }
    }
    let mut body = Vec::new();
    input.take(length?).read_to_end(&mut body).ok()?;
    let message: Value = serde_json::from_slice(&body).unwrap_or_default();
    let command = message["command"].as_str().unwrap_or_default().to_owned();
    Some(Request {
        sequence: message["seq"].as_i64().unwrap_or(0).into(),
        command,
        arguments: message["arguments"].clone(),
    })
}

impl<'o> Client<'o> {
    pub fn new(mut input: impl BufRead + Send + 'static, output: &'o mut dyn Write) -> Client<'o> {
        let (sender, requests) = channel();
        std::thread::spawn(move || std::iter::from_fn(|| read(&mut input)).try_for_each(|it| sender.send(it).ok()));
        Client { requests, output, sent: 0, first: [1, 1] }
    }

    pub fn wait(&self) -> Request {
        self.requests.recv().unwrap_or_else(|_| Request::disconnection())
    }

    pub fn poll(&self) -> Option<Request> {
        match self.requests.try_recv() {
            Err(TryRecvError::Empty) => None,
            request => Some(request.unwrap_or_else(|_| Request::disconnection())),
        }
    }

    pub fn respond(&mut self, request: &Request, answer: Answer) {
        let mut response = match answer {
            Ok(body) => json!({"success": true, "body": body}),
            Err(text) => {
                // Braces in a format would name variables.
                let error = json!({"id": 1, "format": "{text}", "variables": {"text": text}, "showUser": request.command == "launch"});
                json!({"success": false, "message": text, "body": {"error": error}})
            }
        };
        (response["request_seq"], response["command"]) = (request.sequence.clone(), request.command.clone().into());
        if !request.sequence.is_null() {
            self.send("response", response);
        }
    }

    pub fn event(&mut self, event: &str, body: Value) {
        self.send("event", json!({"event": event, "body": body}));
    }

    /// Adds text to the debug console.
    pub fn print(&mut self, category: &str, text: &str) {
        if !text.is_empty() {
            self.event("output", json!({"category": category, "output": text}));
        }
    }

    fn send(&mut self, kind: &str, mut message: Value) {
        self.sent += 1;
        (message["type"], message["seq"]) = (kind.into(), self.sent.into());
        let text = message.to_string();
        // If the client has gone, its input ends too.
        let _ = write!(self.output, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| self.output.flush());
    }
}
