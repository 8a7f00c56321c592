//! Headers, unsaved buffers, and changes on the disk.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use super::client::{Editor, assert_has, at, column, range, summaries};
use crate::Project;

const USES_TINT: &str = "#include \"tint.hlsli\"\nfloat4 main() : SV_Target { return TINT; }\n";
const TINT: &str = "#pragma once\nstatic const float TINT = 1;\n";

#[test]
fn an_unsaved_header_counts_until_it_is_closed() {
    let project = Project::new(&[("a.hlsl", USES_TINT), ("b.hlsl", USES_TINT), ("tint.hlsli", TINT)]);
    let mut editor = Editor::start(&project);
    for name in ["a.hlsl", "b.hlsl", "tint.hlsli"] {
        assert_has(editor.open(name), &[]);
    }
    editor.replace("tint.hlsli", "static const float SHADE = 1;");
    editor.expect("a.hlsl", &["2: undeclared identifier 'TINT'"]);
    editor.expect("b.hlsl", &["2: undeclared identifier 'TINT'"]);
    editor.close("tint.hlsli");
    editor.expect("a.hlsl", &[]);
}

#[test]
fn changes_on_the_disk_are_seen_with_no_word_from_the_editor() {
    let project = Project::new(&[("shaders/a.hlsl", USES_TINT)]);
    let mut editor = Editor::start(&project);
    assert_has(editor.open("shaders/a.hlsl"), &["1: cannot find the included file"]);
    project.write("far/away/tint.hlsli", TINT.as_bytes());
    editor.expect("shaders/a.hlsl", &[]);
    // The length stays the same.
    project.write("far/away/tint.hlsli", TINT.replace("TINT", "TONE").as_bytes());
    editor.expect("shaders/a.hlsl", &["'TINT'"]);
    fs::remove_dir_all(project.0.path().join("far")).unwrap();
    editor.expect("shaders/a.hlsl", &["cannot find"]);
    editor.open_as("shaders/tint.hlsli", TINT);
    editor.expect("shaders/a.hlsl", &[]);
}

#[test]
fn a_header_is_checked_in_a_shader_that_includes_it() {
    let shader = |scalar| format!("#define SCALAR {scalar}\n#include \"../lib/outer.h\"\n{}", crate::WHITE);
    let project = Project::new(&[
        ("lib/outer.h", "#include \"half.hlsl\""),
        ("lib/half.hlsl", "SCALAR halve(SCALAR x) { return x >> 1; }"),
        ("lib/alone.hlsli", "#pragma once\nstatic float y = SCALAR;"),
        ("shaders/a.hlsl", &format!("#if 0\n#include \"../lib/outer.h\"\n#endif\n{}", crate::WHITE)),
        ("shaders/b.hlsl", &shader("uint")),
        ("shaders/c.hlsl", &shader("float")),
    ]);
    let mut editor = Editor::with(&project, json!({ "initializationOptions": { "args": ["-T", "ps_6_0"] } }));
    assert_has(editor.open("lib/half.hlsl"), &[]);
    assert_eq!(editor.command("context", "lib/half.hlsl", json!(null))["permutation"], "shaders/b.hlsl › ps_6_0 main");
    editor.command("choose", "lib/half.hlsl", json!("shaders/c.hlsl › ps_6_0 main"));
    editor.expect("lib/half.hlsl", &["1: "]);

    assert_has(editor.open("lib/alone.hlsli"), &["2: undeclared identifier 'SCALAR'"]);
    editor.open_as("new.hlsl", "");
    editor.replace("new.hlsl", &format!("#define SCALAR 1\n#include \"lib/alone.hlsli\"\n{}", crate::WHITE));
    editor.expect("lib/alone.hlsli", &[]);
}

#[test]
fn a_rename_reaches_files_that_are_not_open_in_any_encoding() {
    let utf16 = format!("\u{feff}/*😀*/{TINT}").replace("#pragma once\n", "").replace('\n', "\r\n");
    let project = Project::new(&[("a.hlsl", USES_TINT), ("other/tint.hlsli", TINT), ("other/a.hlsl", USES_TINT)]);
    project.write("tint.hlsli", &Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes)));
    project.write("deep/b.hlsl", &[b"// caf\xe9\n", USES_TINT.replace("\"t", "\"../t").as_bytes()].concat());
    project.write("c.hlsl", "\u{feff}#define H \"tint.hlsli\"\n#include H\nstatic float x = TINT;".as_bytes());
    let mut editor = Editor::start(&project);
    editor.open("a.hlsl");
    let mut rename = at(1, 36);
    rename["newName"] = json!("TONE");
    let edit = |line, column| json!([{ "range": range((line, column), (line, column + 4)), "newText": "TONE" }]);
    let expected = [("a.hlsl", 1, 35), ("tint.hlsli", 0, 25), ("deep/b.hlsl", 2, 35), ("c.hlsl", 2, 17)];
    let expected =
        serde_json::Map::from_iter(expected.map(|(name, line, column)| (editor.uri(name), edit(line, column))));
    assert_eq!(editor.ask("rename", "a.hlsl", rename.clone())["changes"], json!(expected));

    // An editor that reads this as Shift JIS counts other columns.
    project.write("c.hlsl", b"#include \"tint.hlsli\"\n/* \x90\x46 */ static float x = TINT;");
    rename["textDocument"] = json!({ "uri": editor.uri("a.hlsl") });
    let refusal = editor.request("textDocument/rename", rename)["error"]["message"].to_string();
    assert!(refusal.contains("c.hlsl' is not in UTF-8"), "{refusal}");
}

#[test]
fn a_file_is_one_file_under_every_name() {
    let shader =
        format!("#include \"link/tint.hlsli\"\n#include \"lib/tint.hlsli\"\n{}", USES_TINT.lines().nth(1).unwrap());
    let project = Project::new(&[("real/a.hlsl", &shader), ("real/lib/tint.hlsli", TINT)]);
    symlink("real", project.0.path().join("root")).unwrap();
    symlink("lib", project.0.path().join("real/link")).unwrap();
    let root = format!("file://{}/root", project.0.path().display());
    let mut editor = Editor::with(&project, json!({ "workspaceFolders": [{ "uri": root, "name": "root" }] }));
    assert_has(editor.open("root/a.hlsl"), &[]);
    for (line, character) in [(0, 12), (2, 36)] {
        let found = editor.ask("definition", "root/a.hlsl", at(line, character));
        assert_eq!(column(&found, "uri"), [editor.uri("root/lib/tint.hlsli")]);
    }
    assert_has(summaries(&editor.open_as("root/link/tint.hlsli", "")), &[]);
    editor.expect("root/a.hlsl", &["'TINT'"]);
}

#[test]
fn the_search_leaves_out_what_is_hidden_fetched_or_not_hlsl() {
    let names = ["a.hlsl", "b.frag", ".git/c.hlsl", "node_modules/d.hlsl", "target/e.hlsl", "f.h"];
    let project = Project::new(&[("target/CACHEDIR.TAG", ""), ("g.frag", "#version 450\nvoid marked() {}")]);
    names.iter().for_each(|name| project.write(name, b"void marked() {}"));
    symlink(".", project.0.path().join("loop")).unwrap();
    let mut editor = Editor::start(&project);
    let found = editor.request("workspace/symbol", json!({ "query": "marked" }));
    let mut uris: Vec<_> =
        super::client::each(&found["result"]).map(|it| it["location"]["uri"].as_str().unwrap()).collect();
    uris.sort_unstable();
    assert_eq!(uris, [editor.uri("a.hlsl"), editor.uri("b.frag")]);
}
