//! A session: configuring, running from stop to stop, and ending.

use std::ops::ControlFlow::{self, Break, Continue};

use hilsa_run::Error;
use hilsa_run::debug::{FrameId, Stop};
use serde_json::{Value, json};

use crate::breakpoints::Breakpoints;
use crate::client::{Answer, Client, Request};
use crate::inspect::{self, Inspection};
use crate::stepping::{Goal, Trail};
use crate::{Debuggee, Launch};

pub struct Session<'o> {
    client: Client<'o>,
    breakpoints: Breakpoints,
    goal: Goal,
    trail: Trail,
    /// How many of the shader's printed texts the client has.
    printed: usize,
    is_configured: bool,
    /// With `noDebug`, nothing stops the shader.
    may_stop: bool,
    farewell: Option<Farewell>,
}

/// How the client has ended the run.
#[derive(Clone, Copy, PartialEq)]
enum Farewell {
    Terminate,
    Disconnect,
}

impl<'o> Session<'o> {
    pub fn new(client: Client<'o>) -> Session<'o> {
        let (breakpoints, trail) = Default::default();
        Session {
            client,
            breakpoints,
            goal: Goal::End,
            trail,
            printed: 0,
            is_configured: false,
            may_stop: true,
            farewell: None,
        }
    }

    pub fn serve(mut self, load: &dyn Fn(Launch) -> Result<Debuggee, String>) {
        let (mut waiting, mut has_launched) = (None, false);
        while self.farewell != Some(Farewell::Disconnect) {
            let request = self.client.wait();
            if request.command == "launch" && !has_launched {
                waiting = self.launch(&request, load);
                has_launched = waiting.is_some();
            } else {
                self.answer(&request, None);
            }
            if let Some(debuggee) = waiting.take_if(|_| self.is_configured && self.farewell.is_none()) {
                self.run(debuggee);
            }
        }
    }

    fn launch(&mut self, request: &Request, load: &dyn Fn(Launch) -> Result<Debuggee, String>) -> Option<Debuggee> {
        let words = request.arguments["args"]
            .as_array()
            .and_then(|words| words.iter().map(|it| it.as_str().map(str::to_owned)).collect());
        let [test, directory] = ["test", "cwd"].map(|key| request.text(key).map(str::to_owned));
        let arguments = words.ok_or_else(|| "'launch' needs 'args', a list of strings".to_owned());
        let loaded = arguments.and_then(|arguments| load(Launch { arguments, test, directory }));
        self.client.respond(request, loaded.as_ref().map(|_| json!({})).map_err(String::clone));
        let debuggee = loaded.inspect_err(|reason| self.client.print("stderr", reason)).ok()?;
        debuggee.shader.warnings().iter().for_each(|warning| self.client.print("stderr", &format!("{warning}\n")));
        for moved in self.breakpoints.attach(debuggee.shader.statement_lines()) {
            self.client
                .event("breakpoint", json!({"reason": "changed", "breakpoint": moved.describe(self.client.first[0])}));
        }
        self.may_stop = request.arguments["noDebug"] != true;
        if request.arguments["stopOnEntry"] == true {
            self.goal = Goal::Anywhere("entry");
        }
        Some(debuggee)
    }

    fn run(&mut self, Debuggee { mut shader, pipeline, settings, finish }: Debuggee) {
        let result = shader.debug(&pipeline, &settings, &mut |stop| self.before_statement(stop));
        if self.farewell.is_some() {
            return;
        }
        match &result {
            Ok(run) => self.print_news(run.printed()),
            Err(Error::Fault(fault)) => self.print_news(&fault.printed),
            Err(_) => {}
        }
        let ending = finish(result);
        self.client.print("stdout", &ending.output);
        self.client.print("stderr", &ending.errors);
        self.client.event("exited", json!({"exitCode": ending.status}));
        self.client.event("terminated", json!({}));
    }

    fn print_news(&mut self, printed: &[String]) {
        self.client.print("stdout", &hilsa_run::lines(printed.get(self.printed..).unwrap_or_default()));
        self.printed = printed.len();
    }

    fn before_statement(&mut self, stop: &mut Stop) -> ControlFlow<()> {
        self.print_news(stop.printed());
        while self.farewell.is_none()
            && let Some(request) = self.client.poll()
        {
            self.answer(&request, Some(stop));
        }
        if self.may_stop
            && self.farewell.is_none()
            && let Some((lane, mut event)) = self.cause_to_stop(stop)
        {
            (event["threadId"], event["allThreadsStopped"]) = ((lane + 1).into(), true.into());
            self.client.event("stopped", event);
            self.stay(stop, lane);
        }
        if self.farewell.is_some() { Break(()) } else { Continue(()) }
    }

    /// The thread that stops here, and the body of the event.
    fn cause_to_stop(&mut self, stop: &mut Stop) -> Option<(usize, Value)> {
        if let Some((fault, lane)) = stop.fault() {
            return Some((lane, json!({"reason": "exception", "description": fault.message, "text": fault.message})));
        }
        let begins_line = self.trail.begins_line(stop);
        let reached = self.goal.reached(stop, begins_line).map(|(lane, reason)| (lane, json!({"reason": reason})));
        // A step stays with its thread, even if it ends on a breakpoint.
        reached.or_else(|| if begins_line { self.breakpoint_hit(stop) } else { None })
    }

    /// A condition that cannot be evaluated stops the shader too, and says why.
    fn breakpoint_hit(&mut self, stop: &mut Stop) -> Option<(usize, Value)> {
        for breakpoint in self.breakpoints.at(stop.place()?) {
            let active: Vec<_> = stop.lanes().filter(|&lane| stop.is_active(lane)).collect();
            let mut is_hit = |&lane: &usize| {
                let Some(condition) = &breakpoint.condition else { return true };
                stop.holds(FrameId { lane, depth: 0 }, condition).unwrap_or_else(|reason| {
                    self.client
                        .print("stderr", &format!("The condition '{condition}' cannot be evaluated: {reason}\n"));
                    true
                })
            };
            if let Some(lane) = active.into_iter().find(&mut is_hit) {
                return Some((lane, json!({"reason": "breakpoint", "hitBreakpointIds": [breakpoint.id]})));
            }
        }
        None
    }

    /// Answers requests until one lets the shader go on.
    fn stay(&mut self, stop: &mut Stop, lane: usize) {
        let mut inspection = Inspection::new(lane);
        while self.farewell.is_none() {
            let request = self.client.wait();
            let step = |deepest: fn(usize) -> usize| {
                let lane = inspect::lane(stop, &request)?;
                Ok(Goal::Step { group: stop.group(), lane, deepest: deepest(stop.stack(lane).len()) })
            };
            let goal = match request.command.as_str() {
                "continue" => Ok(Goal::End),
                "stepIn" => step(|_| usize::MAX),
                "next" => step(|depth| depth),
                "stepOut" => step(|depth| depth.saturating_sub(1)),
                command => {
                    let answer = match command {
                        "stackTrace" => inspection.stack_trace(stop, &request, self.client.first),
                        "scopes" => inspection.scopes(&request),
                        "variables" => inspection.variables(stop, &request),
                        "evaluate" => inspection.evaluate(stop, &request),
                        "exceptionInfo" => exception(stop),
                        _ => {
                            self.answer(&request, Some(stop));
                            continue;
                        }
                    };
                    self.client.respond(&request, answer);
                    continue;
                }
            };
            self.client.respond(&request, goal.clone().map(|_| json!({"allThreadsContinued": true})));
            if let Ok(goal) = goal {
                return self.goal = goal;
            }
        }
    }

    /// The requests that may come at any time.
    fn answer(&mut self, request: &Request, stop: Option<&Stop>) {
        let answer = match request.command.as_str() {
            "initialize" => Ok(self.initialize(request)),
            "setBreakpoints" => self.set_breakpoints(request),
            "threads" => stop.map_or(Ok(json!({"threads": []})), inspect::threads),
            "setExceptionBreakpoints" | "configurationDone" | "pause" | "terminate" | "disconnect" => Ok(json!({})),
            "stackTrace" | "scopes" | "variables" | "evaluate" | "exceptionInfo" | "continue" | "next" | "stepIn"
            | "stepOut" => Err("the shader is not stopped".to_owned()),
            "launch" => Err("a shader has been launched already".to_owned()),
            command => Err(format!("the request '{command}' is not supported")),
        };
        self.client.respond(request, answer);
        match request.command.as_str() {
            "initialize" => self.client.event("initialized", json!({})),
            "configurationDone" => self.is_configured = true,
            "pause" => self.goal = Goal::Anywhere("pause"),
            "disconnect" => self.farewell = Some(Farewell::Disconnect),
            "terminate" => {
                self.farewell = Some(Farewell::Terminate);
                self.client.event("terminated", json!({}));
            }
            _ => {}
        }
    }

    fn initialize(&mut self, request: &Request) -> Value {
        self.client.first = ["linesStartAt1", "columnsStartAt1"].map(|key| u32::from(request.arguments[key] != false));
        json!({
            "supportsConfigurationDoneRequest": true,
            "supportsConditionalBreakpoints": true,
            "supportsEvaluateForHovers": true,
            "supportsExceptionInfoRequest": true,
            "supportsTerminateRequest": true,
        })
    }

    fn set_breakpoints(&mut self, request: &Request) -> Answer {
        let (path, first) =
            (request.arguments["source"]["path"].as_str().ok_or("the source has no path")?, self.client.first[0]);
        let read = |asked: &Value| {
            let line =
                asked["line"].as_u64().and_then(|line| u32::try_from(line).ok()?.checked_sub(first)?.checked_add(1));
            (line, asked["condition"].as_str().filter(|text| !text.trim().is_empty()).map(str::to_owned))
        };
        let set =
            self.breakpoints.set(path, request.arguments["breakpoints"].as_array().into_iter().flatten().map(read));
        Ok(json!({"breakpoints": set.iter().map(|breakpoint| breakpoint.describe(first)).collect::<Vec<_>>()}))
    }
}

fn exception(stop: &Stop) -> Answer {
    let (fault, _) = stop.fault().ok_or("the shader has met no fault")?;
    let (code, details) = (fault.code.map(|code| code.to_string()), json!({"stackTrace": fault.to_string()}));
    Ok(json!({"exceptionId": code, "description": fault.message, "breakMode": "always", "details": details}))
}
