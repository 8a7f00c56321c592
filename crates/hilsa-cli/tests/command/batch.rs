//! `--batch`.

use crate::Project;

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
                -T ps_6_0 -DA={1,2} -DB=0 -Fo same.dxil \"my shaders/a.hlsl\"\n\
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
            "jobs.txt:3: several permutations would write 'same.dxil'; put {A} in its name",
            "1 compiled and 5 failed",
        ],
    );
    assert_eq!(project.read("good.dxil")[..4], *b"DXBC");
}

#[test]
fn other_flags_do_not_go_beside_a_batch() {
    assert!(project("").fail("--batch jobs.txt -spirv").contains("'-spirv' belongs in the lines of the batch"));
}
