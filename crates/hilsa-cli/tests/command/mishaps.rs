//! Writing outputs to what is not a file, and when the writing is cut short.

#![cfg(target_os = "linux")]

use std::os::unix::fs::FileTypeExt;
use std::process::{Command, Output, Stdio};
use std::{fs, io, thread};

use crate::{Project, WHITE};

/// Compiles over `a.dxil` where no file may pass 512 bytes, after the shell has run `prelude`.
fn write_too_much(project: &Project, prelude: &str) -> Output {
    let script = format!("{prelude}; ulimit -c 0; ulimit -f 1; exec $0 -T ps_6_0 -Fo a.dxil a.hlsl");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_hilsa")]).current_dir(&project.0).output().unwrap()
}

#[test]
fn a_full_disk_leaves_the_old_output_and_nothing_else() {
    let project = Project::new(&[("a.hlsl", WHITE), ("a.dxil", "old")]);
    let output = write_too_much(&project, "trap '' XFSZ");
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stderr.starts_with(b"hilsa: error: cannot write 'a.dxil'"));
    assert_eq!(project.read("a.dxil"), b"old");
    assert_eq!(fs::read_dir(&project.0).unwrap().count(), 2);
    assert!(project.fail("-T ps_6_0 -Fo /dev/full a.hlsl").contains("cannot write '/dev/full'"));
}

#[test]
fn being_killed_half_way_leaves_the_old_output_or_none() {
    let project = Project::new(&[("a.hlsl", WHITE)]);
    assert_eq!(write_too_much(&project, "true").status.code(), None);
    assert!(!project.0.path().join("a.dxil").exists());
    project.write("a.dxil", b"old");
    assert_eq!(write_too_much(&project, "true").status.code(), None);
    assert_eq!(project.read("a.dxil"), b"old");
}

#[test]
fn a_named_pipe_and_the_null_device_take_outputs() {
    let project = Project::new(&[("a.hlsl", WHITE)]);
    let pipe = project.0.path().join("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = thread::spawn({
        let pipe = pipe.clone();
        || fs::read(pipe).unwrap()
    });
    project.succeed("-T ps_6_0 -Fo pipe -Fc /dev/null -Fh /dev/null a.hlsl");
    assert!(fs::metadata(pipe).unwrap().file_type().is_fifo());
    assert_eq!(reader.join().unwrap(), project.succeed("-T ps_6_0 -Fo - a.hlsl"));
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let project = Project::new(&[("a.hlsl", WHITE), ("bad.hlsl", "x"), ("jobs", "-T ps_6_0 -Fo b.dxil bad.hlsl")]);
    let closed = || Stdio::from(io::pipe().unwrap().1);
    for arguments in ["-T ps_6_0 -Fo - a.hlsl", "-P a.hlsl", "--help", "-T ps_6_0 bad.hlsl", "--batch jobs"] {
        // A child of another test can hold the other end for a moment, and then the write succeeds.
        let status = project.command(arguments).stdout(closed()).stderr(closed()).status().unwrap();
        assert!(matches!(status.code(), Some(0 | 1)), "{arguments}: {status}");
    }
}
