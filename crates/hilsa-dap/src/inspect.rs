//! The requests that look at a shader which has stopped.

use std::path::{self, Path};

use hilsa_run::debug::{FrameId, Stop, Value};
use serde_json::json;

use crate::client::{Answer, Request};

/// About the most characters of a value that are shown before it is opened.
const PREVIEW: usize = 120;
/// The most elements that are sent to a client which asks for a whole array.
const MOST_ELEMENTS: usize = 10_000;

/// Something that has variables in it.
enum Container {
    Locals(FrameId),
    Statics { lane: usize },
    Resources,
    Value(Value),
}

/// What the client has been given numbers for, since the shader stopped. Each number is an index plus one, as is
/// that of a thread.
pub struct Inspection {
    /// The thread that stopped.
    lane: usize,
    frames: Vec<FrameId>,
    containers: Vec<Container>,
}

pub fn lane(stop: &Stop, request: &Request) -> Result<usize, String> {
    let lane = stop.lanes().find(|lane| Some(lane + 1) == request.number("threadId"));
    lane.ok_or_else(|| "there is no such thread".to_owned())
}

pub fn threads(stop: &Stop) -> Answer {
    let threads: Vec<_> = stop.lanes().map(|lane| json!({"id": lane + 1, "name": stop.thread_name(lane)})).collect();
    Ok(json!({"threads": threads}))
}

/// The part of a list that a request asks for. A count of zero asks for all.
fn page(request: &Request, [start, count]: [&str; 2], length: usize) -> std::ops::Range<usize> {
    let start = request.number(start).unwrap_or(0).min(length);
    let count = request.number(count).filter(|&count| count > 0).unwrap_or(usize::MAX).min(MOST_ELEMENTS);
    start..length.min(start + count)
}

impl Inspection {
    pub fn new(lane: usize) -> Inspection {
        Inspection { lane, frames: Vec::new(), containers: Vec::new() }
    }

    /// `first` has the client's numbers for the first line and column.
    pub fn stack_trace(&mut self, stop: &Stop, request: &Request, first: [u32; 2]) -> Answer {
        let lane = lane(stop, request)?;
        let stack = stop.stack(lane);
        let describe = |depth: usize| {
            self.frames.push(FrameId { lane, depth });
            let (name, place) = &stack[depth];
            let Some(place) = place else {
                return json!({"id": self.frames.len(), "name": name, "line": 0, "column": 0});
            };
            let path = path::absolute(place.path).unwrap_or_else(|_| place.path.into());
            let source = json!({"name": Path::new(place.path).file_name().map(|it| it.to_string_lossy()), "path": path.to_string_lossy()});
            let (line, column) = (place.line.saturating_sub(1) + first[0], place.column - 1 + first[1]);
            json!({"id": self.frames.len(), "name": name, "source": source, "line": line, "column": column})
        };
        let frames: Vec<_> = page(request, ["startFrame", "levels"], stack.len()).map(describe).collect();
        Ok(json!({"stackFrames": frames, "totalFrames": stack.len()}))
    }

    /// With none named, the innermost of the thread that stopped.
    fn frame(&self, request: &Request) -> Result<FrameId, String> {
        let Some(number) = request.number("frameId") else { return Ok(FrameId { lane: self.lane, depth: 0 }) };
        self.frames.get(number.wrapping_sub(1)).copied().ok_or_else(|| "there is no such frame".to_owned())
    }

    fn add(&mut self, container: Container) -> usize {
        self.containers.push(container);
        self.containers.len()
    }

    pub fn scopes(&mut self, request: &Request) -> Answer {
        let frame = self.frame(request)?;
        Ok(json!({"scopes": [
            {"name": "Locals", "presentationHint": "locals", "variablesReference": self.add(Container::Locals(frame)), "expensive": false},
            {"name": "Globals", "variablesReference": self.add(Container::Statics { lane: frame.lane }), "expensive": false},
            {"name": "Resources", "variablesReference": self.add(Container::Resources), "expensive": true},
        ]}))
    }

    pub fn variables(&mut self, stop: &Stop, request: &Request) -> Answer {
        let number = request.number("variablesReference").unwrap_or(0);
        let container = self.containers.get(number.wrapping_sub(1)).ok_or("there is no such variable")?;
        let is_indexed = matches!(container, Container::Value(value) if value.is_array());
        let variables = match container {
            _ if request.text("filter").is_some_and(|filter| (filter == "indexed") != is_indexed) => Vec::new(),
            &Container::Locals(frame) => stop.locals(frame),
            &Container::Statics { lane } => stop.statics(lane),
            Container::Resources => stop.resources(),
            Container::Value(value) => {
                page(request, ["start", "count"], value.count()).filter_map(|it| value.part(it)).collect()
            }
        };
        let describe = |(name, value): (String, Value)| {
            let mut variable = self.describe("value", value);
            variable["name"] = name.into();
            variable
        };
        Ok(json!({"variables": variables.into_iter().map(describe).collect::<Vec<_>>()}))
    }

    pub fn evaluate(&mut self, stop: &mut Stop, request: &Request) -> Answer {
        let value = stop.evaluate(self.frame(request)?, request.text("expression").ok_or("there is no expression")?)?;
        Ok(self.describe("result", value))
    }

    /// `key` is the one that holds its text.
    fn describe(&mut self, key: &str, value: Value) -> serde_json::Value {
        let mut described = json!({key: format!("{value:.PREVIEW$}"), "type": value.type_name()});
        if value.is_array() {
            described["indexedVariables"] = value.count().into();
        }
        described["variablesReference"] = if value.count() == 0 { 0 } else { self.add(Container::Value(value)) }.into();
        described
    }
}
