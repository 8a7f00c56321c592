//! The tools that build scripts use on containers, binding tables, and `-ftime-trace`.

use crate::Project;

const LIT: &str = r#"
#include "../common/gain.hlsli"
#define FITS "DescriptorTable(SRV(t0, numDescriptors = 8)), CBV(b0)"
#define NO_TEXTURE "CBV(b0)"
#define ADDRESS "SRV(t0), CBV(b0)"
#define TABLE "ResourceName, Binding, Space\n" "Image, t5, 2\n"
Texture2D Image;
float4 main() : SV_Target { return Image[uint2(0, 0)] * Gain * SCALE; }
"#;
const COMPILE: &str = "-T ps_6_0 -D SCALE=2 shaders/lit.hlsl";

/// With a shader in `plain`, and each root signature in the file of its macro's name.
fn project() -> Project {
    let project = Project::new(&[("shaders/lit.hlsl", LIT), ("common/gain.hlsli", "float Gain;"), ("secret", "odd")]);
    project.succeed(&format!("{COMPILE} -Fo plain"));
    for name in ["FITS", "NO_TEXTURE", "ADDRESS"] {
        project.succeed(&format!("-T rootsig_1_1 -E {name} -Fo {name} shaders/lit.hlsl"));
    }
    project
}

#[test]
fn a_root_signature_is_set_extracted_and_stripped() {
    let project = project();
    let compiled = project.succeed(&format!("{COMPILE} -rootsig-define FITS -Fo -"));
    assert_eq!(project.succeed(&format!("{COMPILE} -rootsig-define ADDRESS -setrootsignature FITS -Fo -")), compiled);
    assert_eq!(
        project.succeed(&format!("{COMPILE} -rootsig-define FITS -extractrootsignature -Fo -")),
        project.read("FITS")
    );

    project.succeed("-dumpbin plain /setrootsignature FITS -Fo rooted");
    assert_eq!(project.succeed("-dumpbin rooted -extractrootsignature -Fo -"), project.read("FITS"));
    assert_eq!(project.succeed("-dumpbin rooted -Qstrip_rootsignature -Fo -"), project.read("plain"));
    assert!(project.fail("-dumpbin plain -extractrootsignature -Fo -").contains("need a shader with a root signature"));
    assert!(project.fail("-dumpbin rooted -extractrootsignature").contains("needs '-Fo'"));
}

#[test]
fn a_root_signature_must_suit_the_shader() {
    let project = project();
    assert_eq!(
        project.succeed("-dumpbin plain -verifyrootsignature FITS"),
        b"root signature verification succeeded.\n"
    );
    for (file, reason) in [
        ("NO_TEXTURE", "'Image' (t0, space0) is not wholly in any range"),
        ("ADDRESS", "must hold it in a descriptor table"),
        ("plain", "cannot use 'plain': it has no root signature"),
        ("secret", "it is not a whole container"),
        ("absent", "cannot read 'absent'"),
    ] {
        for input in ["-dumpbin plain", COMPILE] {
            for flag in ["-verifyrootsignature", "-setrootsignature"] {
                let message = project.fail(&format!("{input} {flag} {file} -Fo -"));
                assert!(message.contains(reason), "{message}");
            }
        }
    }
}

#[test]
fn private_data_is_set_got_and_stripped() {
    let project = project();
    project.succeed("-dumpbin plain -setprivate secret -Fo private");
    assert_eq!(project.succeed(&format!("{COMPILE} -setprivate secret -Fo -")), project.read("private"));
    assert_eq!(project.succeed("-dumpbin private -getprivate - -Qstrip_priv -Fo stripped"), b"odd");
    assert_eq!(project.read("stripped"), project.read("plain"));
    project.succeed("-dumpbin stripped -setprivate secret -Fo stripped");
    assert_eq!(project.read("stripped"), project.read("private"));
    assert!(project.fail("-dumpbin private -getprivate private -Fo private").contains("two outputs"));
    assert!(project.fail("-dumpbin plain -getprivate -").contains("needs a container with private data"));
    assert!(project.fail("-dumpbin plain -setprivate secret -Qstrip_priv -Fo -").contains("give only one"));

    assert_eq!(
        project.succeed(&format!("{COMPILE} -Zs -Fd a.pdb -Qpdb_in_private -getprivate -")),
        project.read("a.pdb")
    );
    assert_eq!(project.succeed(&format!("{COMPILE} -Qpdb_in_private -Fo -")), project.read("plain"));
}

#[test]
fn a_file_that_goes_into_a_container_is_a_source() {
    let project = project();
    let rule = String::from_utf8(project.succeed(&format!("{COMPILE} -setprivate secret -M"))).unwrap();
    assert!(rule.contains("secret"), "{rule}");
    project.write("jobs", format!("{COMPILE} -setprivate secret -Fo other\n{COMPILE} -Fo secret").as_bytes());
    for arguments in
        [&format!("{COMPILE} -setprivate secret -Fo secret"), "-dumpbin plain -getprivate plain", "--batch jobs"]
    {
        project.fail(arguments);
        assert!(project.read("secret") == b"odd" && project.read("plain").starts_with(b"DXBC"));
    }
}

#[test]
fn a_shader_is_compiled_again_with_no_file_but_its_debug_information() {
    let project = project();
    project.succeed(&format!("{COMPILE} -Zi -fvk-t-shift 1 0 -Fd a.pdb -Fo a.dxil"));
    project.succeed(&format!("{COMPILE} -Zi -Fo embedded"));
    project.succeed(&format!("{COMPILE} -Zi -setprivate secret -Fo private"));
    let unoptimized = project.succeed(&format!("{COMPILE} -Zi -Qstrip_debug -Od -Fo -"));
    project.write("shaders/lit.hlsl", b"");
    project.write("common/gain.hlsli", b"");

    assert_eq!(project.succeed("-recompile embedded -Fo -"), project.read("embedded"));
    assert_eq!(project.succeed("-recompile embedded -Qstrip_debug -Od -Fo -"), unoptimized);
    project.write("b.pdb", &project.read("a.pdb"));
    assert_eq!(project.succeed("-recompile b.pdb -Fd a.pdb -Fo -"), project.read("a.dxil"));
    assert!(project.fail("-recompile plain").contains("not a PDB, or a container with debug information"));
    assert!(project.fail("-recompile private").contains("'-setprivate secret'; give that flag again"));
    assert_eq!(project.succeed("-recompile private -setprivate secret -getprivate -"), b"odd");
}

#[test]
fn a_binding_table_binds_what_the_source_does_not() {
    let source = "Texture2D A; Texture2D B : register(t1); Texture2D C[2] : register(space4); float Gain;
                  float4 main() : SV_Target { return A[0..xx] + B[0..xx] + C[1][0..xx] + Gain; }";
    let table = "\u{feff}space, Note, BINDING, ResourceName,\r\n\r\n0x10, \"a, b\", t7, A\r\n3,, t9, B\r\n0,, u3, A\r\n\
                 5,, t010, \"C\"\r\n1,, b2, $Globals";
    let project = Project::new(&[("a.hlsl", source), ("table", table)]);
    let listing = String::from_utf8(project.succeed("-T ps_6_0 -import-binding-table table a.hlsl")).unwrap();
    crate::assert_in_order(&listing, &["Resource Bindings", "cb2,space1", "t7,space16", " t1 ", "t8,space5"]);

    for (rows, reason) in [("A, t0", "line 2 has 2 cells"), ("A, x0, 0", "not 'x0'"), ("A, t0, -1", "not '-1'")] {
        project.write("table", format!("ResourceName, Binding, Space\n{rows}").as_bytes());
        assert!(project.fail("-T ps_6_0 -import-binding-table table a.hlsl").contains(reason), "{rows}");
    }
}

#[test]
fn a_binding_table_in_a_macro_outlasts_preprocessing() {
    let project = project();
    let listing = project.succeed(&format!("{COMPILE} -binding-table-define TABLE"));
    assert!(String::from_utf8_lossy(&listing).contains("t5,space2"));
    project.succeed(&format!("{COMPILE} -binding-table-define TABLE -P -Fi text"));
    assert_eq!(project.succeed("-T ps_6_0 -binding-table-define TABLE text"), listing);
    assert!(project.fail(&format!("{COMPILE} -binding-table-define ABSENT")).contains("'ABSENT' is not defined"));
}

#[test]
fn a_trace_has_each_step_within_the_whole() {
    let project = project();
    project.succeed(&format!("{COMPILE} -ftime-trace=trace -Fo a.dxil"));
    for text in [project.read("trace"), project.succeed(&format!("{COMPILE} -ftime-trace"))] {
        let trace: serde_json::Value = serde_json::from_slice(&text).unwrap();
        let (whole, steps) = trace["traceEvents"].as_array().unwrap().split_last().unwrap();
        assert!(whole["name"] == "Compile" && steps.iter().any(|step| step["name"] == "lower"));
        assert_eq!(whole["dur"].as_u64(), steps.iter().map(|step| step["dur"].as_u64()).sum());
    }
}

#[test]
fn libraries_are_linked_from_files_that_are_sources() {
    let user = "float gain(); [shader(\"pixel\")] float4 shade() : SV_Target { return gain(); }";
    let project = Project::new(&[("a.hlsl", user), ("b.hlsl", "export float gain() { return 2; }"), ("secret", "odd")]);
    project.succeed("-T lib_6_3 -Fo a.dxil a.hlsl");
    project.succeed("-T lib_6_3 -Fo b.dxil b.hlsl");
    let link = "-T ps_6_3 -E shade -link";
    let listing = project.succeed(&format!("{link} a.dxil;b.dxil"));
    assert!(String::from_utf8_lossy(&listing).contains("float 2.0"));
    assert_eq!(project.succeed(&format!("{link} a.dxil;b.dxil -setprivate secret -getprivate -")), b"odd");
    let debugged = project.run(&format!("{link} a.dxil;b.dxil -Zi -WX -Fd linked.pdb -Fo linked.dxil"));
    assert!(debugged.status.success() && String::from_utf8_lossy(&debugged.stderr).contains("keeps no lines"));
    assert!(project.read("linked.pdb").starts_with(b"Microsoft C/C++ MSF"));
    for (rest, reason) in [
        ("a.dxil", "gain"),
        ("a.dxil;absent", "cannot read 'absent'"),
        ("a.dxil;secret", "secret"),
        ("a.dxil;b.dxil -Fo b.dxil", "would replace the source"),
        ("a.dxil;b.dxil -spirv", "-spirv"),
    ] {
        assert!(project.fail(&format!("{link} {rest}")).contains(reason), "{rest}");
    }
}
