//! `hilsa dap`, over its protocol.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::{Project, assert_in_order};

const SHADER: &str = r#"#include "lamp.h"
RWStructuredBuffer<float> Out;
groupshared uint tile[4];
static uint calls;
#define TWICE(x) ((x) * 2)
[numthreads(4, 1, 1)] void main(uint i : SV_DispatchThreadID) {
  lights::Lamp lamp = {float3(1, 2, i), lights::Warm};
  float pending, weights[2] = {0.5, i};
  tile[i % 4] = 10 * i; ++calls;
  float glow = lamp.glow(weights[1]);

  if (i == 6) printf("six");
  Out[i] = i == 7 && BROKEN ? pending : glow;
}
[test] void doubles() { uint two = TWICE(1); assert(two == 3); }
"#;

const HEADER: &str = "namespace lights {
enum Tone { Cold, Warm };
float square(float x) { return x * x; }
struct Lamp {
  float3 color; Tone tone;
  float glow(float gain) {
    float sum = square(color.z);
    return sum + gain;
  }
};
}
";

const PIPELINE: &str = "
DispatchParameters: { DispatchGroupCount: [2, 1, 1] }
Buffers: [{ Name: Out, Format: Float32, FillSize: 32 }]";

struct Debugger {
    project: Project,
    adapter: Child,
    output: BufReader<ChildStdout>,
    events: VecDeque<Value>,
    /// What has gone to the debug console.
    console: String,
    /// The one that stopped last.
    thread: Value,
}

impl Debugger {
    fn start() -> Debugger {
        let project = Project::new(&[("a.hlsl", SHADER), ("lamp.h", HEADER), ("p.yaml", PIPELINE)]);
        let mut adapter = project.command("dap").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(adapter.stdout.take().unwrap());
        let mut debugger =
            Debugger { project, adapter, output, events: VecDeque::new(), console: String::new(), thread: Value::Null };
        assert_eq!(debugger.ask("initialize", json!({}))["supportsConditionalBreakpoints"], true);
        debugger.event("initialized");
        debugger
    }

    /// Runs `a.hlsl` with these breakpoints in it.
    fn launch(flags: &str, breakpoints: Value) -> Debugger {
        let mut debugger = Debugger::start();
        debugger.ask("launch", json!({"args": ["--pipeline", "p.yaml", flags, "a.hlsl"]}));
        debugger.set_breakpoints("a.hlsl", breakpoints);
        debugger.ask("configurationDone", json!({}));
        debugger
    }

    fn set_breakpoints(&mut self, file: &str, breakpoints: Value) -> Value {
        let source = json!({"path": self.project.0.path().join(file).to_str()});
        self.ask("setBreakpoints", json!({"source": source, "breakpoints": breakpoints}))["breakpoints"].take()
    }

    fn send(&mut self, text: &str) {
        write!(self.adapter.stdin.as_ref().unwrap(), "Content-Length: {}\r\n\r\n{text}", text.len()).unwrap();
    }

    /// Gives a response, and keeps an event.
    fn receive(&mut self) -> Option<Value> {
        let mut header = String::new();
        (0..2).for_each(|_| _ = self.output.read_line(&mut header).unwrap());
        let mut body = vec![0; header.trim().strip_prefix("Content-Length: ").expect(&self.console).parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        let message: Value = serde_json::from_slice(&body).unwrap();
        match message["event"].as_str() {
            None => return Some(message),
            Some("output") => self.console += message["body"]["output"].as_str().unwrap(),
            Some(_) => self.events.push_back(message),
        }
        None
    }

    fn response(&mut self) -> Result<Value, String> {
        let mut response = std::iter::repeat_with(|| self.receive()).flatten().next().unwrap();
        if response["success"] == true {
            Ok(response["body"].take())
        } else {
            Err(response["message"].as_str().unwrap().into())
        }
    }

    fn try_ask(&mut self, command: &str, arguments: Value) -> Result<Value, String> {
        self.send(&json!({"seq": 1, "type": "request", "command": command, "arguments": arguments}).to_string());
        self.response()
    }

    fn ask(&mut self, command: &str, arguments: Value) -> Value {
        self.try_ask(command, arguments).unwrap()
    }

    /// The body of the next event, which must be of this kind.
    fn event(&mut self, kind: &str) -> Value {
        while self.events.is_empty() {
            assert_eq!(self.receive(), None);
        }
        let mut event = self.events.pop_front().unwrap();
        assert_eq!(event["event"], kind, "{event}\n{}", self.console);
        event["body"].take()
    }

    /// Waits for a stop, and gives the stack.
    fn stop(&mut self, reason: &str) -> String {
        let mut event = self.event("stopped");
        assert_eq!(event["reason"], reason, "{event}");
        self.thread = event["threadId"].take();
        let show = |frame: &Value| format!("{}:{}", frame["name"].as_str().unwrap(), frame["line"]);
        self.frames().iter().map(show).collect::<Vec<_>>().join(" ")
    }

    fn frames(&mut self) -> Vec<Value> {
        self.ask("stackTrace", json!({"threadId": self.thread}))["stackFrames"].as_array().unwrap().clone()
    }

    fn go(&mut self, command: &str) -> &mut Debugger {
        self.ask(command, json!({"threadId": self.thread}));
        self
    }

    /// The variables at a path that starts with a scope of the innermost frame.
    fn variables(&mut self, path: &[&str]) -> Vec<String> {
        let frame = self.frames()[0]["id"].clone();
        let mut list = self.ask("scopes", json!({"frameId": frame}))["scopes"].take();
        for name in path {
            let parent = list.as_array().unwrap().iter().find(|it| it["name"] == *name).unwrap();
            list =
                self.ask("variables", json!({"variablesReference": parent["variablesReference"]}))["variables"].take();
        }
        let show = |it: &Value| ["type", "name", "value"].map(|key| it[key].as_str().unwrap()).join(" ");
        list.as_array().unwrap().iter().map(show).collect()
    }

    fn evaluate(&mut self, depth: usize, expression: &str) -> String {
        let frame = self.frames()[depth]["id"].clone();
        let answer = self.try_ask("evaluate", json!({"expression": expression, "frameId": frame}));
        answer.map_or_else(|reason| format!("error: {reason}"), |body| body["result"].as_str().unwrap().to_owned())
    }

    /// Waits for the shader's end, and gives the console.
    fn finish(&mut self, status: u8) -> String {
        assert_eq!(self.event("exited")["exitCode"], status, "{}", self.console);
        self.event("terminated");
        self.ask("disconnect", json!({}));
        assert!(self.adapter.wait().unwrap().success());
        self.console.clone()
    }
}

impl Drop for Debugger {
    fn drop(&mut self) {
        _ = (self.adapter.kill(), self.adapter.wait());
    }
}

#[test]
fn steps_go_in_over_and_out_a_line_at_a_time() {
    let mut debugger = Debugger::launch("-DBROKEN=0", json!([{"line": 9}]));
    assert_eq!(debugger.stop("breakpoint"), "main:9");
    assert_eq!(debugger.go("next").stop("step"), "main:10");
    assert_eq!(debugger.go("stepIn").stop("step"), "glow:7 main:10");
    assert_eq!(debugger.go("next").stop("step"), "glow:8 main:10");
    assert_eq!(debugger.go("stepOut").stop("step"), "main:12");
    assert_eq!(debugger.go("continue").stop("breakpoint"), "main:9");
    assert_eq!(debugger.ask("threads", json!({}))["threads"][3], json!({"id": 4, "name": "thread (7, 0, 0)"}));
    assert_in_order(&debugger.go("continue").finish(0), &["six\n", "Out: float[8]\n", "7  56.0\n"]);
}

#[test]
fn a_step_stops_once_at_each_test_of_a_loop_or_a_chain() {
    let source = "[test] void t() {
        int i; for (i = 0; i < 2; ++i)
            if (i == 7) return;
            else if (i == 8) return;
        do
            ++i;
        while (i < 4);
    }";
    let mut debugger = Debugger::start();
    debugger.project.write("a.hlsl", source.as_bytes());
    debugger.ask("launch", json!({"args": ["a.hlsl"], "test": "t"}));
    debugger.set_breakpoints("a.hlsl", json!([{"line": 2}]));
    debugger.ask("configurationDone", json!({}));
    assert_eq!(debugger.stop("breakpoint"), "t:2");
    for line in [3, 4, 2, 3, 4, 2, 5, 6, 7, 6, 7] {
        assert_eq!(debugger.go("next").stop("step"), format!("t:{line}"));
    }
}

#[test]
fn a_condition_chooses_the_thread_whose_variables_are_shown() {
    let mut debugger = Debugger::launch("-DBROKEN=0", json!([{"line": 11, "condition": "TWICE(lamp.color.z) == 10"}]));
    assert_eq!(debugger.stop("breakpoint"), "main:12");
    let locals = [
        "uint i 5",
        "lights::Lamp lamp {color = (1.0, 2.0, 5.0), tone = Warm}",
        "float pending uninitialized",
        "float[2] weights {0.5, 5.0}",
        "float glow 30.0",
    ];
    assert_eq!(debugger.variables(&["Locals"]), locals);
    assert_eq!(debugger.variables(&["Locals", "lamp", "color"]), ["float x 1.0", "float y 2.0", "float z 5.0"]);
    assert_eq!(debugger.variables(&["Globals"]), ["uint[4] tile {40, 50, 60, 70}", "uint calls 1"]);
    assert_eq!(debugger.variables(&["Resources", "Out"])[2..5], ["float [2] 6.0", "float [3] 12.0", "float [4] 0.0"]);
    debugger.thread = 1.into();
    assert_eq!(debugger.variables(&["Locals"])[0], "uint i 4");
}

#[test]
fn expressions_are_hlsl_in_the_frames_scope() {
    let mut debugger = Debugger::launch("-DBROKEN=0", json!([{"line": 10, "condition": "i == 5"}]));
    debugger.stop("breakpoint");
    assert_eq!(debugger.go("stepIn").stop("step"), "glow:7 main:10");
    for (depth, expression, expected) in [
        (0, "square(gain) + color.x", "26.0"),
        (0, "this.color.zy * 2 // doubled", "(10.0, 4.0)"),
        (0, "tone", "Warm"),
        (1, "lamp.glow(1)", "26.0"),
        (1, "weights", "{0.5, 5.0}"),
        (1, "tile[i % 4] + calls + Out[3]", "63.0"),
        (1, "(Out[3] = 9, ++calls)", "2"),
        (1, "float2(Out[3], calls)", "(12.0, 1.0)"),
        (1, "Out", "{0.0, 2.0, 6.0, 12.0, 0.0, 0.0, 0.0, 0.0}"),
        (1, "7 / 2", "3"),
        (1, "pending + 1", "uninitialized"),
        (1, "weights[i]", "error: index 5 is out of bounds, since the length is 2"),
        (1, "gain", "error: undeclared identifier 'gain'"),
        (1, "i +", "error: expected an expression"),
    ] {
        let result = debugger.evaluate(depth, expression);
        assert!(result.starts_with(expected), "{expression} gives {result}");
    }
}

#[test]
fn expressions_see_hidden_names_own_statics_and_resource_parameters() {
    let source = "RWStructuredBuffer<float> Out;
        struct Flags { int low : 3; uint high : 5; };
        void put(RWStructuredBuffer<float> target, inout float2x2 m) {
            static uint puts = 10;
            Flags flags = {-2, 17};
            for (uint i = 0; i < 2; ++i) { {
                float i = 0.5; puts += 1;
                target[0] = m._12 += i;
            } }
        }
        float4 main(float4 p : SV_Position) : SV_Target { float2x2 m = {1, 2, 3, p.x}; put(Out, m); return m._12; }";
    let mut debugger = Debugger::start();
    debugger.project.write("a.hlsl", source.as_bytes());
    debugger.ask("launch", json!({"args": ["--pipeline", "p.yaml", "--size", "1x1", "a.hlsl"]}));
    debugger.set_breakpoints("a.hlsl", json!([{"line": 8, "condition": "puts == 12"}]));
    debugger.ask("configurationDone", json!({}));
    assert_eq!(debugger.stop("breakpoint"), "put:8 main:11");
    assert_eq!(debugger.ask("threads", json!({}))["threads"][0]["name"], "pixel (0, 0)");
    let values = ["i", "target[0]", "m", "transpose(m)[1]", "flags"].map(|expression| debugger.evaluate(0, expression));
    assert_eq!(values, ["0.5", "2.5", "{(1.0, 2.5), (3.0, 0.5)}", "(2.5, 0.5)", "{low = -2, high = 17}"]);
}

#[test]
fn it_stops_on_undefined_behaviour_and_failed_assertions() {
    let mut debugger = Debugger::launch("-DBROKEN=1", json!([]));
    assert_eq!((debugger.stop("exception"), debugger.evaluate(0, "i")), ("main:13".into(), "7".into()));
    assert_eq!(
        debugger.ask("exceptionInfo", json!({}))["description"],
        "an uninitialized value is stored to a resource"
    );
    assert_in_order(&debugger.go("continue").finish(1), &["a.hlsl:13:3: error: "]);

    let mut debugger = Debugger::start();
    debugger.ask("configurationDone", json!({}));
    debugger.ask("launch", json!({"test": "doubles", "args": ["a.hlsl", "-DBROKEN"], "stopOnEntry": true}));
    assert_eq!(debugger.stop("entry"), "doubles:15");
    assert_eq!(
        (debugger.go("continue").stop("exception"), debugger.evaluate(0, "two")),
        ("doubles:15".into(), "2".into())
    );
}

#[test]
fn breakpoints_move_to_statements_once_there_is_a_shader() {
    let mut debugger = Debugger::start();
    debugger.set_breakpoints("lamp.h", json!([{"line": 3, "condition": "x +"}, {"line": 6}, {"line": 10}]));
    debugger.ask("launch", json!({"args": ["--pipeline", "p.yaml", "-DBROKEN=0", "a.hlsl"]}));
    assert_eq!(debugger.event("breakpoint")["breakpoint"], json!({"id": 2, "verified": true, "line": 7}));
    assert_eq!(debugger.event("breakpoint")["breakpoint"]["verified"], false);
    debugger.ask("configurationDone", json!({}));
    assert_eq!(debugger.stop("breakpoint"), "glow:7 main:10");
    assert_eq!(debugger.go("continue").stop("breakpoint"), "square:3 glow:7 main:10");
    assert_in_order(&debugger.console, &["The condition 'x +' cannot be evaluated"]);
}

#[test]
fn a_long_run_can_be_paused_and_ends_with_its_client() {
    let mut debugger = Debugger::start();
    debugger.project.write(
        "loop.hlsl",
        b"RWBuffer<uint> Out; [numthreads(1, 1, 1)] void main() {\nwhile (Out[0] == 0) Out[1] = 1; }",
    );
    debugger.ask("launch", json!({"args": ["--pipeline", "p.yaml", "--max-steps", "1000000000000", "loop.hlsl"]}));
    debugger.ask("configurationDone", json!({}));
    assert_eq!(debugger.go("pause").stop("pause"), "main:2");
    debugger.go("continue").adapter.stdin.take();
    assert!(debugger.adapter.wait().unwrap().success());
}

#[test]
fn wrong_requests_fail_and_the_session_goes_on() {
    let mut debugger = Debugger::start();
    debugger.send("{not JSON");
    assert!(debugger.response().is_err());
    for (command, arguments, expected) in [
        ("launch", json!({}), "needs 'args'"),
        ("launch", json!({"args": ["a.hlsl"]}), "a.hlsl:13:22: error: undeclared identifier 'BROKEN'"),
        ("launch", json!({"args": ["-"]}), "cannot be used in the debugger"),
        ("next", json!({"threadId": 1}), "not stopped"),
        ("restartFrame", json!({}), "not supported"),
    ] {
        assert_in_order(&debugger.try_ask(command, arguments).unwrap_err(), &[expected]);
    }
    debugger.ask("launch", json!({"args": ["--pipeline", "p.yaml", "-DBROKEN=0", "a.hlsl"], "stopOnEntry": true}));
    debugger.ask("configurationDone", json!({}));
    debugger.stop("entry");
    for command in ["stackTrace", "scopes", "variables", "evaluate", "next"] {
        assert!(debugger.try_ask(command, json!({"threadId": 99, "frameId": 99, "variablesReference": 99})).is_err());
    }
    debugger.go("continue").finish(0);
}
