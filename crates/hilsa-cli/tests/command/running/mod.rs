//! `hilsa run` and `hilsa test`.

mod debugger;

use std::fs;

use crate::{Project, WHITE, assert_in_order};

const DOUBLE: &str = r#"#include "factor.h"
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);
[numthreads(1, 1, 1)] void twice(uint i : SV_DispatchThreadID) {
  printf("thread %u", i);
  Out[i * STRIDE] = In[i] * FACTOR;
}
"#;

const PIPELINE: &str = "
Shaders: [{ Stage: Compute, Entry: twice }]
DispatchParameters: { DispatchGroupCount: [2, 1, 1] }
Buffers:
  - { Name: In, Format: UInt32, File: In.bin }
  - { Name: Out, Format: UInt32, FillSize: 8 }
  - { Name: Doubled, Format: UInt32, Data: [6, 8] }
Results: [{ Result: Doubles, Rule: BufferExact, Actual: Out, Expected: Doubled }]
";

fn project() -> Project {
    let files =
        [("a.hlsl", DOUBLE), ("factor.h", "#define FACTOR 2"), ("data/p.yaml", PIPELINE), ("white.hlsl", WHITE)];
    let project = Project::new(&files);
    project.write("data/In.bin", &[3, 0, 0, 0, 4, 0, 0, 0]);
    project
}

/// The status, and standard output followed by standard error.
fn outcome(project: &Project, arguments: &str) -> (i32, String) {
    let output = project.run(arguments);
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn refusal(project: &Project, arguments: &str) -> String {
    let (status, text) = outcome(project, arguments);
    assert_eq!(status, 1, "{arguments}: {text}");
    text
}

#[test]
fn run_prints_tables_or_saves_every_buffer() {
    let project = project();
    let printed = project.succeed("run --pipeline data/p.yaml -DSTRIDE=1 a.hlsl");
    assert_eq!(String::from_utf8(printed).unwrap(), "thread 0\nthread 1\nOut: uint[2]\n  0  6\n  1  8\n");
    let printed =
        project.succeed("run --pipeline=data/p.yaml --save new/folder --wave-size all -spirv -DSTRIDE=1 a.hlsl");
    assert_in_order(&String::from_utf8(printed).unwrap(), &["thread 1\nThe result does not depend on the wave's size"]);
    assert_eq!(project.read("new/folder/Out.bin"), [6, 0, 0, 0, 8, 0, 0, 0]);
    assert_eq!(project.read("new/folder/In.bin"), project.read("data/In.bin"));
}

#[test]
fn a_fault_or_a_wrong_result_has_status_1() {
    let project = project();
    let race = refusal(&project, "run --pipeline data/p.yaml --save out -DSTRIDE=0 a.hlsl");
    assert_in_order(&race, &["thread 0\n", "a.hlsl:6:3: error: data race on 'Out'"]);
    assert!(!project.0.path().join("out").exists());
    let wrong = refusal(&project, "run --pipeline data/p.yaml --save out --unchecked -DSTRIDE=0 a.hlsl");
    assert_in_order(&wrong, &["data/p.yaml:8:11: error: the result 'Doubles' is wrong"]);
    assert_eq!(project.read("out/Out.bin").len(), 8);
}

#[test]
fn no_output_replaces_an_input_or_leaves_its_folder() {
    let project = project();
    project.write("up.yaml", b"Buffers: [{ Name: ../up, Format: Int32, Data: [1] }]");
    project.write("t.hlsl", b"#include \"factor.h\"\n[test] void t() { assert(FACTOR == 2); }");
    for arguments in [
        "run --pipeline data/p.yaml --save data -DSTRIDE=1 a.hlsl",
        "run --image white.hlsl --size 1x1 white.hlsl",
        "test --lcov factor.h t.hlsl",
        "test --junit data/p.yaml --pipeline data/p.yaml t.hlsl",
    ] {
        assert_in_order(&refusal(&project, arguments), &["would replace the source"]);
    }
    assert!(project.read("white.hlsl") == WHITE.as_bytes() && !project.0.path().join("data/Out.bin").exists());
    assert_in_order(&refusal(&project, "run --pipeline up.yaml --save out --size 1x1 white.hlsl"), &["buffer '../up'"]);
    assert!(!project.0.path().join("up.bin").exists());
}

#[test]
fn wrong_arguments_are_named() {
    let project = project();
    for (arguments, expected) in [
        ("run", "no input file"),
        ("run a.hlsl white.hlsl", "more than one input file"),
        ("run --size 4 white.hlsl", "'--size WIDTHxHEIGHT': '4' is not valid"),
        ("run white.hlsl --save", "'--save' needs a value"),
        ("run --junit a.xml white.hlsl", "this command has no '--junit'"),
        ("run --pipeline gone.yaml a.hlsl", "cannot read 'gone.yaml'"),
        ("run -T vs_6_0 white.hlsl", "only compute and pixel shaders"),
        ("test --exact gone white.hlsl", "no test is named 'gone'"),
        ("dap a.hlsl", "takes no arguments"),
    ] {
        assert_in_order(&refusal(&project, arguments), &["hilsa: error: ", expected]);
    }
    assert!(project.succeed("test --help").starts_with(b"Usage: hilsa test"));
}

#[test]
fn a_source_may_be_named_like_a_command() {
    let project = Project::new(&[("run", WHITE), ("test", WHITE), ("dap", WHITE)]);
    for name in ["run", "test", "dap"] {
        assert_eq!(project.succeed(&format!("{name} -T ps_6_0 -Fo -"))[..4], *b"DXBC");
    }
    assert_eq!(project.succeed("run --size 1x1 --image - run")[1..4], *b"PNG");
}

#[test]
fn test_reports_as_cargo_does() {
    let tests = "[test] void adds() { printf(\"quiet\"); assert(1 + 1 == 2); }
[test] void compares(uint i : SV_GroupIndex) { printf(\"loud\"); assert(i > 3); }";
    let project = Project::new(&[("a.hlsl", tests), ("broken.hlsl", "[test] void t() { gone(); }")]);
    let report = refusal(&project, "test broken.hlsl a.hlsl --junit a.xml --lcov a.info");
    assert_in_order(
        &report,
        &[
            "running 2 tests\ntest adds ... ok\ntest compares ... FAILED\n\nfailures:\n\n---- compares stdout ----\nloud\n",
            "a.hlsl:2:71: error: assertion failed, with 0 and 3",
            "failures:\n    compares\n\ntest result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in ",
            "broken.hlsl:1:19: error: ",
        ],
    );
    assert!(!report.contains("quiet") && project.holds("a.xml", r#"tests="3" failures="2""#));
    assert!(project.holds("a.info", "SF:a.hlsl\nDA:1,1\nDA:2,1\n"));
    let (status, report) = outcome(&project, "test a.hlsl --filter add --nocapture");
    assert_in_order(
        &report,
        &["running 1 test\nquiet\n", "test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 1 filtered out"],
    );
    assert_eq!((status, &project.succeed("test --list a.hlsl")[..]), (0, &b"adds: test\ncompares: test\n"[..]));
}

#[test]
fn the_example_library_passes_its_tests_and_draws_the_manuals_picture() {
    let (project, root) = (Project::new(&[]), concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    for entry in fs::read_dir(format!("{root}/examples/tested")).unwrap().map(Result::unwrap) {
        project.write(entry.file_name().to_str().unwrap(), &fs::read(entry.path()).unwrap());
    }
    project.succeed("test color.hlsli scan.hlsli shapes.hlsli --wave-size all --lcov a.info");
    assert!(project.holds("a.info", "SF:scan.hlsli") && !project.holds("a.info", ",0\n"));
    let picture = project.succeed("run -T ps_6_0 --image - --size 384x128 picture.hlsl");
    assert!(picture == fs::read(format!("{root}/docs/running.png")).unwrap(), "docs/running.png is out of date");
}
