//! `[test]`, `assert`, and the reports.

use std::time::Duration;

use hilsa::NoIncludes;
use hilsa_run::{Coverage, Error, Pipeline, Settings, Suite, Verdict, junit};

use crate::{assert_contains, options, run};

fn compile(source: &str) -> Result<Suite, Error> {
    Suite::compile("a.hlsl", &source.into(), &options(""), &mut NoIncludes)
}

fn verdicts(source: &str, coverage: &mut Coverage) -> Vec<Verdict> {
    let mut suite = compile(source).unwrap_or_else(|error| panic!("{error}"));
    coverage.add_lines(&suite);
    let names = suite.names();
    let verdict = |name: &String| {
        let result = suite.run(name, &Pipeline::default(), &Settings::default(), Some(coverage));
        Verdict::new("a.hlsl", name, result, Duration::from_millis(5))
    };
    names.iter().map(verdict).collect()
}

#[test]
fn a_failed_assertion_shows_what_it_compares() {
    for (condition, expected) in [
        ("i > 2", "with 0 and 2"),
        ("1 + 1 == 3", "with 2 and 3"),
        ("1 < 2 && saturate(2.0) > 1.5 && 3 < 4", "with 1.0 and 1.5"),
        ("all(int2(1, 2) == 1)", "with (1, 2) and 1"),
        ("Side::Left == Side::Right", "with 0 and 1"),
        ("i > 2, v", "with 0, 2 and (1.0, 2.0)"),
        ("i == 0 && v.y < 1.5", "with 2.0 and 1.5"),
        ("v == float2(1, 3)", "with (1.0, 2.0) and (1.0, 3.0)"),
        ("!any(v == 2)", "with (1.0, 2.0) and (2.0, 2.0)"),
        ("near(v.x, 1.5)", "with 1.0 and 1.5"),
        ("i", "assertion failed"),
    ] {
        let source = format!(
            "enum class Side {{ Left, Right }}; bool near(float a, float b) {{ return abs(a - b) < 0.1; }}
            [test] void t(uint i : SV_GroupIndex) {{ float2 v = float2(1, 2 + i);\nassert({condition}); }}"
        );
        let failure = verdicts(&source, &mut Coverage::default()).remove(0).failure.expect(condition).to_string();
        assert!(failure.starts_with("a.hlsl:3:"), "{failure}");
        assert_contains(&failure, expected);
    }
}

#[test]
fn a_test_has_the_pipelines_resources_afresh() {
    let source =
        "RWStructuredBuffer<uint> Out; [test] void t() { assert(Out.IncrementCounter() == 0 && Out[0]++ == 7); }";
    let (mut suite, pipeline) = (compile(source).unwrap(), Pipeline::default().with_buffer("Out", &[7u32]));
    let mut run = |pipeline: &Pipeline| {
        suite.run("t", pipeline, &Settings::default(), None).map(drop).map_err(|it| it.to_string())
    };
    assert_eq!([run(&pipeline), run(&pipeline)], [Ok(()), Ok(())]);
    assert_contains(&run(&Pipeline::default()).unwrap_err(), "nothing is bound to 'Out'");
}

#[test]
fn the_names_of_the_dialect_are_free_for_programs() {
    let source = "
        RWBuffer<uint> Out;
        void assert(bool condition) { Out[0] = condition ? 1 : 2; }
        [numthreads(1, 1, 1)] void main() { uint test = Out[0]; assert(test == 7); }";
    assert_eq!(run(source, "", &Pipeline::default().with_buffer("Out", &[0u32])).buffers()[0].numbers::<u32>(), [2]);
    hilsa::compile("a.hlsl", &source.into(), &options("-WX"), &mut NoIncludes).unwrap();

    let source = "[test] void t() {}\n[numthreads(1, 1, 1)] void main() { assert(true); }".into();
    let refusal = hilsa::compile("a.hlsl", &source, &options(""), &mut NoIncludes).unwrap_err().to_string();
    assert_contains(&refusal, "[-Wunknown-attributes]");
    assert_contains(&refusal, "undeclared identifier 'assert' [");
}

#[test]
fn what_cannot_be_a_test_is_refused() {
    for (source, expected) in [
        ("struct S { [test] void t() {} };", "does not apply to a method"),
        ("[test] void t();", "function with no body"),
        ("template<typename T> [test] void t() {}", "does not apply to a template"),
        ("[test] int t() { return 1; }", "a.hlsl:1:"),
        ("[test] void t(int x) {}", "a.hlsl:1:"),
        ("[test] void t() {} [test] void t(uint i : SV_GroupIndex) {}", "two tests"),
    ] {
        assert_contains(&compile(source).err().expect(source).to_string(), expected);
    }
}

#[test]
fn reports_have_every_test_and_every_line() {
    let source = r#"uint twice(uint x) {
            if (x > 100)
                return 0;
            return 2 * x;
        }
        void uncalled() { twice(1); }
        #ifdef __HILSA_TEST__
        namespace inner { [test] [numthreads(4, 1, 1)] void passes(uint i : SV_GroupIndex) { assert(twice(i) == i + i); } }
        [test] void fails() { printf("<%c&>", 1); assert(twice(1) < 2); }
        #endif"#;
    let mut coverage = Coverage::default();
    let report = junit(&verdicts(source, &mut coverage));
    assert_eq!(
        coverage.to_string(),
        "SF:a.hlsl\nDA:2,5\nDA:3,0\nDA:4,5\nDA:6,0\nDA:8,4\nDA:9,1\nLF:6\nLH:4\nend_of_record\n"
    );
    assert_contains(&report, r#"<testsuite name="a.hlsl" tests="2" failures="1" time="0.010">"#);
    assert_contains(&report, r#"<testcase name="inner::passes" classname="a.hlsl" time="0.005">"#);
    assert_contains(&report, r#"<failure message="a.hlsl:9:"#);
    assert_contains(&report, "<system-out>&lt;\u{fffd}&amp;&gt;\n</system-out>");
}
