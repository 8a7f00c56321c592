//! The flags and pragmas that control warnings, and the warnings of the preprocessor.

use crate::{Project, WHITE};

/// The names of the warnings of a compile that succeeds.
fn warnings(project: &Project, flags: &str) -> Vec<String> {
    let output = project.run(&format!("-T ps_6_0 -Fo a.dxil {flags} a.hlsl"));
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{flags}: {message}");
    message.lines().filter_map(|line| Some(line.split_once("[-W")?.1.strip_suffix(']')?.to_owned())).collect()
}

#[test]
fn warnings_obey_the_flags() {
    let project = Project::new(&[("a.hlsl", "float2 main(float4 v : A) : SV_Target { return v; }\n")]);
    for plain in ["", "-Wno-error=conversion -Werror", "-WX -Wno-error"] {
        assert_eq!(warnings(&project, plain), ["conversion"]);
    }
    for silent in ["-no-warnings", "-Wno-conversion", "-WX -Wno-conversion", "-Wno-everything"] {
        project.succeed(&format!("-T ps_6_0 {silent} a.hlsl"));
    }
    for fatal in ["-WX", "-Wno-conversion -Werror=conversion", "-Wno-conversion -Wconversion -WX"] {
        assert!(project.fail(&format!("-T ps_6_0 {fatal} a.hlsl")).contains(": error: "));
    }
}

#[test]
fn an_unknown_name_is_a_warning_and_never_an_error() {
    let project = Project::new(&[("a.hlsl", WHITE)]);
    for flags in ["-Wfoo", "-Wno-foo -WX", "-Werror=foo"] {
        assert_eq!(warnings(&project, flags), ["unknown-warning-option"]);
    }
    assert!(warnings(&project, "-Wall -Wno-unused-variable -Wfoo -Wno-unknown-warning-option").is_empty());
}

#[test]
fn the_preprocessor_warns_where_dxcs_does_in_a_batch_too() {
    let project = Project::new(&[("a.hlsl", &format!("#include \"b.h\"\n{WHITE}"))]);
    project.write("jobs", b"-T ps_6_0 -Fo a.dxil a.hlsl");
    for (text, name) in [
        ("static\u{a0}int a;", "unicode-whitespace"),
        ("#define A 1\u{3000}+ 2", "unicode-whitespace"),
        ("/* a /* b */", "comment"),
        ("// a \\ \nb", "backslash-newline-escape"),
        ("#define A 1 \\\t\n+ 2", "backslash-newline-escape"),
        ("#define A=1", "macro-name-spacing"),
        ("#undef __LINE__", "builtin-macro-redefined"),
        ("#ifndef LIGHT_H\n#define LIGTH_H\n#endif", "header-guard"),
        ("#pragma dxc diagnostic pop", "unknown-pragmas"),
        ("#pragma dxc diagnostic ignored \"-Wfoo\"", "unknown-pragmas"),
        ("#pragma pack_matrix(row_major);", "ignored-pragmas"),
    ] {
        project.write("b.h", text.as_bytes());
        assert_eq!(warnings(&project, ""), [name], "{text}");
        assert!(String::from_utf8_lossy(&project.run("--batch jobs").stderr).contains(name), "{text}");
        project.write("b.h", format!("#if 0\n{text}\n#endif\n/*/*/\n#ifndef A\n#define B\n#endif").as_bytes());
        assert!(warnings(&project, "").is_empty(), "{text}");
    }
    project.write("a.hlsl", format!("#pragma once\n{WHITE}").as_bytes());
    assert_eq!(warnings(&project, ""), ["pragma-once-outside-header"]);
}

#[test]
fn a_macro_that_is_never_used_must_still_be_well_formed() {
    for text in ["#define A ## b", "#define A(x) #y", "#undef defined", "#pragma message(1)"] {
        Project::new(&[("a.hlsl", &format!("{text}\n{WHITE}"))]).fail("-T ps_6_0 a.hlsl");
    }
}
