//! `--batch`.

use crate::{Project, WHITE};

const SOURCE: &str = "#include \"gain.hlsli\"\nfloat4 main() : SV_Target { return GAIN * A + B; }\n";

fn project(jobs: &str) -> Project {
    Project::new(&[("my shaders/a.hlsl", SOURCE), ("my shaders/gain.hlsli", "#define GAIN 2\n"), ("jobs.txt", jobs)])
}

#[test]
fn permutations_give_the_bytes_of_single_runs_on_any_number_of_threads() {
    let project = project("# A comment\n\n-T ps_6_0 -D A={1,2,3} -DB={4,5} -Fo {A}_{B}.dxil \"my shaders/a.hlsl\"\r\n");
    for threads in [1, 4] {
        let output = project.run(&format!("--batch jobs.txt -j {threads}"));
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() && message.starts_with("hilsa: 6 compiled and 0 failed"), "{message}");
        for (a, b) in [(1, 4), (1, 5), (2, 4), (3, 5)] {
            project.write("one.rsp", format!("-T ps_6_0 -DA={a}\n-DB={b} \"my shaders/a.hlsl\"").as_bytes());
            assert_eq!(project.read(&format!("{a}_{b}.dxil")), project.succeed("@one.rsp -Fo -"));
        }
    }
}

#[test]
fn failures_are_reported_in_order_and_once_and_the_rest_is_compiled() {
    let jobs = "-T ps_6_0 -DA=first -DB={1,2,3} -Fo {B}.dxil \"my shaders/a.hlsl\"\n\
                -T ps_6_0 \"unclosed\n\
                -T ps_6_0 -DA=1 -DB=0 -Fo good.dxil \"my shaders/a.hlsl\"\n";
    let project = project(jobs);
    let message = project.fail("--batch jobs.txt");
    assert_eq!(message.matches("a.hlsl:2:43: error").count(), 1, "{message}");
    crate::assert_in_order(
        &message,
        &[
            "'first'",
            "jobs.txt:1: failed: -T ps_6_0 -DA=first -DB=3",
            "jobs.txt:2: a quote is not closed",
            "1 compiled and 4 failed",
        ],
    );
    assert_eq!(project.read("good.dxil")[..4], *b"DXBC");
}

#[test]
fn other_flags_do_not_go_beside_a_batch() {
    assert!(project("").fail("--batch jobs.txt -spirv").contains("'-spirv' belongs in the lines of the batch"));
}

#[test]
fn a_clash_of_outputs_or_sources_is_refused_before_any_compile() {
    for (jobs, reason) in [
        ("-DA={1,2} -Fo same a.hlsl", "two outputs would go to one file: 'same' of line 2 and 'same' of line 2"),
        ("-Fh ./first a.hlsl", "'first' of line 1 and './first' of line 2"),
        ("-MD -Fo b.spv a.hlsl\n-T ps_6_0 -MD -Fo b.dxil a.hlsl", "'b.d' of line 2 and 'b.d' of line 3"),
        ("-Fo b.hlsl a.hlsl\n-T ps_6_0 -Fo b b.hlsl", "the output 'b.hlsl' of line 2 would replace the source"),
        ("-Fo b.hlsl a.hlsl\n-T mistake -Fo b b.hlsl", "would replace the source"),
        ("-Fo b first", "would replace the source 'first'"),
        ("-Fo jobs a.hlsl", "would replace the source 'jobs'"),
        ("-Fo b @flags\n-T ps_6_0 -Fe flags -Fo c a.hlsl", "would replace the source 'flags'"),
    ] {
        let jobs = format!("-T ps_6_0 -Fo first a.hlsl\n-T ps_6_0 {jobs}");
        let project = Project::new(&[("a.hlsl", WHITE), ("b.hlsl", WHITE), ("flags", "a.hlsl"), ("jobs", &jobs)]);
        let message = project.fail("--batch jobs");
        assert!(message.contains(reason), "{message}");
        assert_eq!(std::fs::read_dir(&project.0).unwrap().count(), 4);
    }
}

#[test]
fn text_is_replaced_only_once_no_job_has_included_it() {
    let jobs = "-T ps_6_0 -Fh b.h -Fo a.dxil a.hlsl\n-T ps_6_0 -Fc c.txt b.hlsl";
    let files = [("a.hlsl", WHITE), ("b.hlsl", "#include \"b.h\""), ("b.h", WHITE), ("c.txt", "old"), ("jobs", jobs)];
    let project = Project::new(&files);
    assert!(project.fail("--batch jobs -j 1").contains("the output 'b.h' of line 1 would replace it"));
    assert!(project.holds("b.h", WHITE) && !project.0.path().join("a.dxil").exists());

    project.write("b.hlsl", WHITE.as_bytes());
    assert!(project.run("--batch jobs").status.success());
    for (file, flag) in [("b.h", "-Fh"), ("a.dxil", "-Fo"), ("c.txt", "-Fc")] {
        assert_eq!(project.read(file), project.succeed(&format!("-T ps_6_0 {flag} - a.hlsl")));
    }
}
