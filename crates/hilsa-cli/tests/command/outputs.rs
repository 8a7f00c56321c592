//! The texts that other programs read: depfiles, C headers and diagnostics.

use crate::{Project, WHITE};

#[test]
fn a_depfile_and_the_object_come_from_one_run() {
    let project = Project::new(&[("a.hlsl", "#include \"my $dir/#b.hlsli\"\n"), ("my $dir/#b.hlsli", WHITE)]);
    let rule = b"out.dxil: a.hlsl \\\n  my\\ $$dir/\\#b.hlsli\n";
    project.succeed("-T ps_6_0 -MD -Fo out.dxil a.hlsl");
    assert_eq!(project.read("out.d"), rule);
    assert_eq!(project.read("out.dxil")[..4], *b"DXBC");
    project.succeed("-T ps_6_0 -MF deps -Fo out.dxil a.hlsl");
    assert_eq!(project.read("deps"), rule);
    assert!(project.succeed("-T ps_6_0 -M a.hlsl").starts_with(b"a.hlsl: a.hlsl"));
    assert!(project.fail("-T ps_6_0 -MF same -Fo same a.hlsl").contains("two outputs would go to one file"));
}

#[test]
fn a_header_holds_the_object() {
    let project = Project::new(&[("a.hlsl", WHITE)]);
    project.succeed("-T ps_6_0 -Fh a.h -Vn white -Fo a.dxil a.hlsl");
    let header = String::from_utf8(project.read("a.h")).unwrap();
    let numbers = header.strip_prefix("const unsigned char white[] = {").unwrap().split("0x").skip(1);
    let bytes: Vec<_> = numbers.map(|number| u8::from_str_radix(&number[..2], 16).unwrap()).collect();
    assert_eq!(bytes, project.read("a.dxil"));
    assert!(project.succeed("-T ps_6_0 -Fh - a.hlsl").starts_with(b"const unsigned char g_main[]"));
    assert!(project.fail("-T ps_6_0 -Fh a.h -Vn a;b a.hlsl").contains("cannot be the name of a variable"));
}

#[test]
fn diagnostics_come_in_the_format_and_the_file_asked_for() {
    let project = Project::new(&[("a.hlsl", "#error say \"no\"\n")]);
    assert!(project.fail("-T ps_6_0 --diagnostics-format msvc a.hlsl").starts_with("a.hlsl(1,2): error: "));
    assert_eq!(project.fail("-T ps_6_0 --diagnostics-format json -Fe errors.json a.hlsl"), "");
    let errors = project.read("errors.json");
    let first: serde_json::Value = serde_json::Deserializer::from_slice(&errors).into_iter().next().unwrap().unwrap();
    assert_eq!(first["location"], serde_json::json!({ "file": "a.hlsl", "line": 1, "column": 2 }));
    assert_eq!(first["severity"], "error");
    assert!(first["message"].as_str().unwrap().contains("say \"no\""));
}

#[test]
fn included_files_and_times_are_listed_on_request() {
    let project = Project::new(&[("a.hlsl", "#include \"b.hlsli\"\n"), ("b.hlsli", WHITE)]);
    let message = String::from_utf8(project.run("-T ps_6_0 -H --time-passes -Fo a.dxil a.hlsl").stderr).unwrap();
    crate::assert_in_order(&message, &["Note: including file: b.hlsli", "parse", "lower", "emit", "total"]);
}

#[cfg(unix)]
#[test]
fn a_path_stays_text_in_line_directives_and_json() {
    let name = "a\"b\\n\tc é*??=.hlsl";
    let project = Project::new(&[(name, "\nfloat a = nothing;\n")]);
    let preprocessed = project.command("-P").arg(name).output().unwrap().stdout;
    project.write("again.hlsl", &preprocessed);
    let message = project.fail("-T ps_6_0 --diagnostics-format json again.hlsl");
    let first: serde_json::Value = serde_json::from_str(message.lines().next().unwrap()).unwrap();
    assert_eq!(first["location"], serde_json::json!({ "file": name, "line": 2, "column": 11 }));
}
