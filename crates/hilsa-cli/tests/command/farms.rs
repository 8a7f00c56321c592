//! What a build farm relies on: the same bytes from any machine, and from preprocessed text.

use std::fs::File;
use std::time::SystemTime;

use crate::Project;

const SHADER: &str = r#"#include "lib/common.hlsli"
#pragma pack_matrix(ORDER)
#undef tint
cbuffer Frame : register(b0) { float4x3 world; float4 tint; };
static const int gain = 2;
float4 main(float3 p : P) : SV_Target { return mul(world, p) * tint * gain; }
"#;

const HEADER: &str = r#"#pragma once
#define ORDER row_major
#define FRAME "CBV(b0)"
#define LAYOUT "RootFlags(0), " \
  FRAME
"#;

const FLAGS: &str = "-T ps_6_0 -rootsig-define LAYOUT -D tint=0";

fn project() -> Project {
    Project::new(&[("a.hlsl", SHADER), ("lib/common.hlsli", HEADER)])
}

#[test]
fn the_directory_the_time_and_the_host_leave_no_trace() {
    let (here, there) = (project(), project());
    File::options()
        .write(true)
        .open(there.0.path().join("a.hlsl"))
        .unwrap()
        .set_modified(SystemTime::UNIX_EPOCH)
        .unwrap();
    let elsewhere = [("TZ", "Asia/Tokyo"), ("LC_ALL", "tr_TR.UTF-8"), ("HOSTNAME", "farm"), ("USER", "builder")];
    for outputs in ["-Fo a", "-Zi -Fo a", "-Zi -Zss -Fd a -Fo b", "-spirv -Zi -Fo a", "-P -Fi a", "-MF a -Fo b"] {
        let arguments = format!("{FLAGS} {outputs} a.hlsl");
        here.succeed(&arguments);
        assert!(there.command(&arguments).envs(elsewhere).status().unwrap().success());
        assert_eq!(here.read("a"), there.read("a"), "{outputs}");
    }
}

#[test]
fn preprocessed_text_needs_no_other_file_and_gives_the_same_bytes() {
    let (client, worker) = (project(), Project::new(&[]));
    for flags in [FLAGS, &format!("{FLAGS} -spirv"), "-T rootsig_1_1 -E LAYOUT", "-D gain=gain -T ps_6_6"] {
        worker.write("job.i", &client.succeed(&format!("{flags} -P a.hlsl")));
        let compiled = worker.succeed(&format!("{flags} -Fo - job.i"));
        assert_eq!(compiled, client.succeed(&format!("{flags} -Fo - a.hlsl")), "{flags}");
    }
}
