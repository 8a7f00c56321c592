//! Messages to the editor.

use std::io::Write;

use gen_lsp_types::{self as lsp, MessageType};
use lsp_server::{Message, Notification, Request};

pub struct Output {
    stream: Box<dyn Write>,
    request_count: i32,
}

impl Output {
    pub fn new(stream: Box<dyn Write>) -> Output {
        Output { stream, request_count: 0 }
    }

    pub fn send(&mut self, message: impl Into<Message>) {
        // If the editor has gone, the end of its input stops the server.
        let _ = message.into().write(&mut self.stream);
    }

    pub fn notify<N: lsp::Notification>(&mut self, parameters: N::Params) {
        self.send(Notification::new(N::METHOD.into(), parameters));
    }

    /// Nothing waits for the answer.
    pub fn ask<R: lsp::Request>(&mut self, parameters: R::Params) {
        self.request_count += 1;
        self.send(Request::new(self.request_count.into(), R::METHOD.into(), parameters));
    }

    pub fn show(&mut self, kind: MessageType, message: String) {
        self.notify::<lsp::ShowMessageNotification>(lsp::ShowMessageParams { kind, message });
    }

    pub fn warn(&mut self, message: String) {
        self.show(MessageType::Warning, message);
    }

    pub fn log(&mut self, message: String) {
        self.notify::<lsp::LogMessageNotification>(lsp::LogMessageParams { kind: MessageType::Error, message });
    }
}
