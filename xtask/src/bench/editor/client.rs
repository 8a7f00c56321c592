//! The language server's process, and the time of each exchange with it.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Instant;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::Outcome;

pub struct Client {
    process: Child,
    input: ChildStdin,
    output: Receiver<Message>,
    /// Numbers both requests and versions.
    count: i32,
    /// In milliseconds, by what was waited for.
    pub times: BTreeMap<&'static str, Vec<f64>>,
}

pub fn uri(path: &Path) -> String {
    format!("file://{}", path.display().to_string().replace('%', "%25"))
}

impl Client {
    pub fn start(hilsa: &Path, root: &Path, arguments: &[String]) -> Outcome<Client> {
        let mut process = Command::new(hilsa).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, stream) = process.stdin.take().zip(process.stdout.take()).ok_or("the server has pipes")?;
        let ((sender, output), mut stream) = (channel(), BufReader::new(stream));
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut stream).ok()?).try_for_each(|it| sender.send(it))
        });
        let mut client = Client { process, input, output, count: 0, times: BTreeMap::new() };
        client.ask("initialize", json!({ "rootUri": uri(root), "initializationOptions": { "args": arguments } }))?;
        client.times.clear();
        Ok(client)
    }

    /// Sends a notification about a document, and gives how many errors its new version has.
    pub fn tell(&mut self, method: &'static str, mut parameters: Value) -> Outcome<usize> {
        self.count += 1;
        parameters["textDocument"]["version"] = json!(self.count);
        let started = Instant::now();
        Message::from(Notification::new(method.into(), parameters)).write(&mut self.input)?;
        loop {
            if let Message::Notification(Notification { params, .. }) = self.output.recv()?
                && params["version"] == self.count
            {
                self.record(method, started);
                return Ok(params["diagnostics"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter(|it| it["severity"] == 1)
                    .count());
            }
        }
    }

    /// A refusal is an answer too, but a fault is not.
    pub fn ask(&mut self, method: &'static str, parameters: Value) -> Outcome {
        const REFUSED: i32 = lsp_server::ErrorCode::RequestFailed as i32;
        self.count += 1;
        let started = Instant::now();
        Message::from(Request::new(self.count.into(), method.into(), parameters)).write(&mut self.input)?;
        loop {
            if let Message::Response(response) = self.output.recv()? {
                self.record(method, started);
                let fault = response.response_result.err().filter(|error| error.code != REFUSED);
                return fault.map_or(Ok(()), |error| Err(format!("{method}: {}", error.message).into()));
            }
        }
    }

    /// A line of Linux's account of the process: `VmRSS` for the present, or `VmHWM` for the peak.
    pub fn megabytes(&self, name: &str) -> Outcome<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let line = status.lines().find(|line| line.starts_with(name)).and_then(|line| line.split_whitespace().nth(1));
        Ok(line.ok_or("the status has no such line")?.parse::<f64>()? / 1e3)
    }

    fn record(&mut self, method: &'static str, started: Instant) {
        self.times.entry(method).or_default().push(1e3 * started.elapsed().as_secs_f64());
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
