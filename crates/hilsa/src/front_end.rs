//! Parsing and checking together: in turns on one thread, or side by side on two.
//!
//! Either way the checker is given the same declarations, and keeps its diagnostics apart from the parser's. So the
//! result is the same.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, channel};
use std::{panic, thread};

use bumpalo::Bump;
use hilsa_base::{Config, Diagnostics, Names, NewNames, Reported, Stack, sym};
use hilsa_sema::tree::Program;
use hilsa_sema::{Check, Settings};
use hilsa_syntax::ast::Declaration;
use hilsa_syntax::{Context, Directives, Parser, Progress};

use crate::deep;
use crate::stopwatch::Stopwatch;

#[derive(Clone, Copy, Debug, Hash)]
pub(crate) enum Checking {
    InTurns,
    /// On a second thread, if the source turns out to be long.
    BesideParser(ThreadSetup),
}

/// Called just before a thread is started. It returns what that thread is to do first.
pub type ThreadSetup = fn() -> Box<dyn FnOnce() + Send>;

/// Starting a thread pays only for a source of so many bytes, of which a quarter are still to be read.
const WORTH_A_THREAD: usize = 64 << 10;

/// The front end's result. There is no program if parsing has halted.
pub(crate) type Checked<'a> = (Result<Program<'a>, Reported>, Directives);

/// The checker's part of that, with its diagnostics.
type Outcome<'a> = (Result<Program<'a>, Reported>, Diagnostics);

enum Request<'a> {
    Check(&'a [Declaration<'a>]),
    /// With whether parsing found an error.
    Finish(Result<(), Reported>),
}

pub(crate) struct FrontEnd<'a, 'c> {
    parser: Parser<'a, 'c>,
    stopwatch: &'c mut Stopwatch,
    /// What was parsed before the number of threads was chosen.
    held_back: VecDeque<&'a [Declaration<'a>]>,
}

impl<'a, 'c> FrontEnd<'a, 'c> {
    pub fn new(parser: Parser<'a, 'c>, stopwatch: &'c mut Stopwatch) -> Self {
        FrontEnd { parser, stopwatch, held_back: VecDeque::new() }
    }

    /// Only one thread can allocate in an arena, so a second thread has one of its own.
    pub fn run(mut self, checking: Checking, second_arena: &'a mut Bump) -> Checked<'a> {
        let (config, stack) = (self.context().config, self.context().diagnostics.stack);
        if let Checking::BesideParser(setup) = checking
            && self.is_worth_a_thread()
            && let Some(outcome) = self.side_by_side(setup, second_arena, config, stack)
        {
            return self.finish(outcome);
        }
        let check = Check::new(self.parser.arena(), Settings::of(config), stack);
        self.in_turns(check)
    }

    pub fn in_turns(mut self, mut check: Check<'a>) -> Checked<'a> {
        let outcome = loop {
            let request = self.next_request();
            self.stopwatch.lap("parse");
            match request {
                Some(Request::Check(declarations)) => check.declarations(declarations, self.context().names, None),
                Some(Request::Finish(parsing)) => {
                    let context = self.context();
                    break check.finish(context.names, context.config, parsing, None);
                }
                None => break check.abandon(),
            }
            self.stopwatch.lap("check");
        };
        self.stopwatch.lap("check");
        self.finish(outcome)
    }

    fn context(&mut self) -> &mut Context<'c> {
        &mut self.parser.preprocessor().context
    }

    /// Parses until enough files have been opened to tell.
    fn is_worth_a_thread(&mut self) -> bool {
        loop {
            let Progress { opened, unread } = self.parser.preprocessor().progress();
            if opened >= WORTH_A_THREAD && unread >= WORTH_A_THREAD / 4 {
                return true;
            }
            let Some(declarations) = self.parser.next_declarations() else { return false };
            self.held_back.push_back(declarations);
        }
    }

    /// `None` if parsing has halted.
    fn next_request(&mut self) -> Option<Request<'a>> {
        match self.held_back.pop_front().or_else(|| self.parser.next_declarations()) {
            Some(declarations) => Some(Request::Check(declarations)),
            None if self.parser.preprocessor().has_halted() => None,
            None => Some(Request::Finish(self.context().diagnostics.check())),
        }
    }

    /// `None` if no thread can be started.
    fn side_by_side(
        &mut self,
        setup: ThreadSetup,
        arena: &'a mut Bump,
        config: &Config,
        stack: Stack,
    ) -> Option<Outcome<'a>> {
        let ((sender, requests), (reply, answer), set_up) = (channel(), channel(), setup());
        let work = move || {
            set_up();
            let _ = reply.send(serve(requests, arena, config, stack));
        };
        thread::scope(|scope| {
            let checker =
                thread::Builder::new().stack_size(4 * deep::CALLERS_ALLOWANCE).spawn_scoped(scope, work).ok()?;
            // The scheduler may have queued the new thread behind this one.
            thread::yield_now();
            let mut sent_names = sym::COUNT;
            while let Some(request) = self.next_request() {
                let (is_last, names) = (matches!(request, Request::Finish(_)), &*self.context().names);
                let new_names = names.since(std::mem::replace(&mut sent_names, names.count()));
                if sender.send((request, new_names)).is_err() || is_last {
                    break;
                }
            }
            drop(sender);
            // The answer comes by a channel, since `join` would also wait for the system to take the thread down.
            answer.recv().ok().or_else(|| panic::resume_unwind(checker.join().expect_err("it did not answer")))
        })
    }

    fn finish(mut self, (program, diagnostics): Outcome<'a>) -> Checked<'a> {
        self.context().diagnostics.append(diagnostics);
        (program, self.parser.into_directives())
    }
}

/// The second thread's work. It keeps a copy of the parser's names.
fn serve<'a>(
    requests: Receiver<(Request<'a>, NewNames)>,
    arena: &'a Bump,
    config: &Config,
    stack: Stack,
) -> Outcome<'a> {
    let (mut names, mut check) = (Names::default(), Check::new(arena, Settings::of(config), stack.renewed()));
    for (request, new_names) in requests {
        names.catch_up(&new_names);
        match request {
            Request::Check(declarations) => check.declarations(declarations, &mut names, None),
            Request::Finish(parsing) => return check.finish(&mut names, config, parsing, None),
        }
    }
    check.abandon()
}
