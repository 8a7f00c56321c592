//! The editor's side of the protocol.

use std::io::{BufReader, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lsp_server::Message;
use serde_json::{Value, json};

use crate::Project;

/// Only a failing test waits so long.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Editor<'a> {
    pub project: &'a Project,
    pub offer: Value,
    process: Child,
    input: ChildStdin,
    output: Receiver<Value>,
    unclaimed: Vec<Value>,
    /// Numbers both requests and versions.
    count: i32,
}

impl<'a> Editor<'a> {
    /// One with no capabilities.
    pub fn start(project: &'a Project) -> Editor<'a> {
        Editor::with(project, json!({}))
    }

    /// `parameters` are added to those of `initialize`.
    pub fn with(project: &'a Project, mut parameters: Value) -> Editor<'a> {
        let mut editor = Editor::uninitialized(project, "lsp");
        parameters.as_object_mut().unwrap().entry("rootUri").or_insert(editor.uri("").into());
        editor.offer = editor.request("initialize", parameters)["result"]["capabilities"].take();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uninitialized(project: &'a Project, arguments: &str) -> Editor<'a> {
        let mut command = project.command(arguments);
        // Paths must start from the root, not from the working directory.
        let mut process = command.current_dir("/").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, mut stream) = (process.stdin.take().unwrap(), BufReader::new(process.stdout.take().unwrap()));
        let (sender, output) = channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut stream).unwrap()).try_for_each(|it| sender.send(json!(it)))
        });
        Editor { project, offer: Value::Null, process, input, output, unclaimed: Vec::new(), count: 0 }
    }

    /// A name with a colon is a URI already.
    pub fn uri(&self, name: &str) -> String {
        if name.contains(':') { name.to_owned() } else { format!("file://{}/{name}", self.project.0.path().display()) }
    }

    /// Sends the bodies in one piece.
    pub fn send(&mut self, bodies: &[impl ToString]) {
        let frame = |body: String| format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.input.write_all(bodies.iter().map(|it| frame(it.to_string())).collect::<String>().as_bytes()).unwrap();
    }

    pub fn notify(&mut self, method: &str, parameters: Value) {
        self.send(&[json!({ "method": method, "params": parameters })]);
    }

    /// Takes the first message that is wanted.
    pub fn wait(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.unclaimed.iter().position(&is_wanted) {
                return self.unclaimed.remove(index);
            }
            let message = self.output.recv_timeout(PATIENCE);
            self.unclaimed.push(message.unwrap_or_else(|error| panic!("{error}, after {:#?}", self.unclaimed)));
        }
    }

    /// Gives the whole response.
    pub fn request(&mut self, method: &str, parameters: Value) -> Value {
        self.count += 1;
        let id = self.count;
        self.send(&[json!({ "id": id, "method": method, "params": parameters })]);
        self.wait(|message| message["id"] == id && message["method"].is_null())
    }

    /// The result of `textDocument/METHOD`, which must succeed.
    pub fn ask(&mut self, method: &str, name: &str, mut parameters: Value) -> Value {
        parameters["textDocument"] = json!({ "uri": self.uri(name) });
        result(self.request(&format!("textDocument/{method}"), parameters))
    }

    pub fn command(&mut self, command: &str, name: &str, argument: Value) -> Value {
        let parameters = json!({ "command": format!("hilsa.{command}"), "arguments": [self.uri(name), argument] });
        result(self.request("workspace/executeCommand", parameters))
    }

    /// Opens a file with its text on the disk, and gives its diagnostics.
    pub fn open(&mut self, name: &str) -> Vec<String> {
        summaries(&self.open_as(name, &String::from_utf8(self.project.read(name)).unwrap()))
    }

    /// Gives the diagnostics whole.
    pub fn open_as(&mut self, name: &str, text: &str) -> Value {
        self.count += 1;
        let document = json!({ "uri": self.uri(name), "languageId": "hlsl", "version": self.count, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.latest_diagnostics(name)
    }

    pub fn change(&mut self, name: &str, changes: Value) -> Vec<String> {
        self.count += 1;
        let document = json!({ "uri": self.uri(name), "version": self.count });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
        summaries(&self.latest_diagnostics(name))
    }

    pub fn replace(&mut self, name: &str, text: &str) -> Vec<String> {
        self.change(name, json!([{ "text": text }]))
    }

    pub fn close(&mut self, name: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    /// Waits for diagnostics with as many items as `parts`, each holding its part, and forgets those before them.
    pub fn expect(&mut self, name: &str, parts: &[&str]) {
        let uri = self.uri(name);
        let mut seen = Vec::new();
        while !seen.last().is_some_and(|found: &Vec<String>| matches(found, parts)) {
            seen.push(summaries(&self.wait(|message| message["params"]["uri"] == uri)["params"]["diagnostics"]));
            println!("{name}: {:?}", seen.last());
        }
    }

    /// Gives the exit status.
    pub fn exit(&mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.process.wait().unwrap().code()
    }

    fn latest_diagnostics(&mut self, name: &str) -> Value {
        let (uri, version) = (self.uri(name), self.count);
        let mut message = self.wait(|it| it["params"]["uri"] == uri && it["params"]["version"] == version);
        self.unclaimed.retain(|it| it["params"]["uri"] != uri);
        message["params"]["diagnostics"].take()
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn result(mut response: Value) -> Value {
    assert!(response["error"].is_null(), "{response}");
    response["result"].take()
}

/// Each as `LINE: MESSAGE`, with lines counted from one.
pub fn summaries(diagnostics: &Value) -> Vec<String> {
    let line = |it: &Value| it["range"]["start"]["line"].as_u64().unwrap() + 1;
    each(diagnostics).map(|it| format!("{}: {}", line(it), it["message"].as_str().unwrap())).collect()
}

pub fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap_or_else(|| panic!("{list} is no list")).iter()
}

/// The text under `key` in each item.
pub fn column<'v>(list: &'v Value, key: &str) -> Vec<&'v str> {
    each(list).map(|item| item[key].as_str().unwrap()).collect()
}

fn matches(found: &[String], parts: &[&str]) -> bool {
    found.len() == parts.len() && found.iter().zip(parts).all(|(message, part)| message.contains(part))
}

#[track_caller]
pub fn assert_has(found: Vec<String>, parts: &[&str]) {
    assert!(matches(&found, parts), "{found:#?} should be {parts:#?}");
}

pub fn at(line: usize, character: usize) -> Value {
    json!({ "position": { "line": line, "character": character } })
}

pub fn range(start: (usize, usize), end: (usize, usize)) -> Value {
    json!({ "start": at(start.0, start.1)["position"], "end": at(end.0, end.1)["position"] })
}
