//! The limits of `docs/limits.md`, each met by a command that has 1 MB of stack, 500 MB of memory and 2 s of processor.
//!
//! The time is for an optimised build, so the large cases run only with `--release`.

#![cfg(target_os = "linux")]

mod large;
mod nesting;
mod runaway;

use std::fs;
use std::process::Command;

const SECONDS: u32 = if cfg!(debug_assertions) { 40 } else { 2 };
const DXIL: &str = "-Fo a.dxil";
const SPIRV: &str = "-Fo a.spv -spirv -fspv-target-env=vulkan1.2";

/// A compute shader whose `body` may use an unknown `x` and the buffer `data`.
fn shader(declarations: &str, body: &str) -> String {
    let main = format!("[numthreads(1, 1, 1)] void main() {{ int x = data[0];\n{body}\ndata[1] = x; }}");
    format!("RWStructuredBuffer<int> data;\n{declarations}\n{main}\n")
}

/// `text` once for each number below `count`, which stands for `@`, while `$` is the number after it.
fn series(count: usize, text: &str) -> String {
    (0..count).map(|number| text.replace('@', &number.to_string()).replace('$', &(number + 1).to_string())).collect()
}

/// The exit status, which is `None` if a cap ended the command, and its messages.
fn compile(source: &str, flags: &str) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.hlsl"), source).unwrap();
    let script =
        format!("ulimit -s 976 && ulimit -d 488281 && ulimit -t {SECONDS} && exec $0 -T cs_6_5 {flags} a.hlsl");
    let mut shell = Command::new("sh");
    let output = shell.args(["-c", &script, env!("CARGO_BIN_EXE_hilsa")]).current_dir(&folder).output().unwrap();
    (output.status.code(), format!("{}\n{}", output.status, String::from_utf8_lossy(&output.stderr)))
}

#[track_caller]
fn compiles(source: &str, flags: &str) {
    let (status, messages) = compile(source, flags);
    assert_eq!(status, Some(0), "with {flags}: {messages:.1000}\n{source:.600}");
}

#[track_caller]
fn is_refused(source: &str, flags: &str, limit: &str) {
    let (status, messages) = compile(source, flags);
    assert!(status == Some(1) && messages.contains(limit), "with {flags}: {messages:.1000}\n{source:.600}");
}
