//! Where a file's flags come from.

use serde_json::{Value, json};

use super::client::{Editor, assert_has, at, summaries};
use super::requiring;
use crate::{Project, WHITE};

/// It is wrong only as a compute shader, which the front end does not see.
const DISCARDS: &str = "[numthreads(1, 1, 1)] void cs() {\n  discard;\n}\n";

#[test]
fn with_no_settings_entry_points_dialect_and_includes_are_guessed() {
    let stages = "#include \"math/pi.h\"\nfloat4 vs(float4 p : POSITION) : SV_Position { return p * PI; }\n";
    let project = Project::new(&[
        ("engine/shaders/a.hlsl", &format!("{stages}{DISCARDS}")),
        ("engine/include/math/pi.h", "#include \"../three.h\"\n#define PI THREE"),
        ("engine/include/three.h", "#define THREE 3"),
        ("other/math/pi.h", "#error further away"),
        ("narrow.hlsl", "float4 main(float16_t x : X) : SV_Target { return x; }"),
        ("old.hlsl", "float4 main(float4 x : X) : SV_Target { return x > 0 ? x : 0; }"),
    ]);
    let mut editor = Editor::start(&project);
    let name = "engine/shaders/a.hlsl";
    assert_has(editor.open(name), &[]);
    editor.expect(name, &["4: "]);
    assert_eq!(editor.command("permutations", name, Value::Null), json!(["vs_6_8 vs", "cs_6_8 cs"]));
    let renamed = stages.replace(" vs(", " renamed(");
    assert_has(editor.replace(name, &renamed), &[]);
    project.write(name, renamed.as_bytes());
    let context = editor.command("context", name, Value::Null);
    assert_eq!(context["permutation"], "vs_6_8 renamed");
    let arguments: Vec<_> = super::client::each(&context["args"]).map(|it| it.as_str().unwrap()).collect();
    project.succeed(&arguments.join(" "));

    assert_has(editor.open("narrow.hlsl"), &[]);
    assert_has(editor.open("old.hlsl"), &[]);
}

#[test]
fn the_editors_arguments_start_from_the_root_and_end_all_guessing() {
    let project = Project::new(&[
        ("shaders/a.hlsl", &format!("#include <one.h>\n{}", requiring("ONE == 1 && TWO == 2"))),
        ("shaders/b.hlsl", &format!("#include \"far.h\"\n{WHITE}")),
        ("inc/one.h", "#define ONE 1"),
        ("far/far.h", ""),
        ("flags.rsp", "-D TWO=2"),
    ]);
    let arguments = ["/Tps_6_0", "-I inc", "@flags.rsp", "-Fo", "out.dxil", "-Zi", "-Fd", "out.pdb"];
    let mut editor = Editor::with(&project, json!({ "initializationOptions": { "args": arguments } }));
    assert_has(editor.open("shaders/a.hlsl"), &[]);
    assert_has(editor.open("shaders/b.hlsl"), &["cannot find the included file 'far.h'"]);
    assert!(
        editor.command("listing", "shaders/a.hlsl", json!("spirv")).as_str().unwrap().contains("OpEntryPoint Fragment")
    );
    assert!(!project.0.path().join("out.dxil").exists());
}

#[test]
fn hilsa_toml_gives_flags_by_glob_virtual_folders_and_permutations() {
    let settings = r#"
        args = ["-T", "ps_6_0", "-D", "LEVEL=1"]
        virtual-folders = { "/Engine" = "engine/shaders", "Packages/fog" = "fetched/fog-1.0" }
        rule = [{ files = ["post/**"], args = ["-DLEVEL=2"] }, { files = ["*_{x,y}.hlsl"], args = ["-DLEVEL=3"] }]
        permutation = [
            { name = "low", files = ["q.hlsl"], args = ["-DQUALITY=0"] },
            { name = "high", files = ["q.hlsl"], args = ["-DQUALITY=1"] },
        ]"#;
    let includes = "#include \"/Engine/lib/once.h\"\n#include \"lib/once.h\"\n#include \"Packages/fog/fog.h\"\n";
    let project = Project::new(&[
        ("hilsa.toml", &format!("\u{feff}{}", settings.replace('\n', "\r\n"))),
        ("a.hlsl", &requiring("LEVEL == 1")),
        ("post/blur/a.hlsl", &requiring("LEVEL == 2")),
        ("post/a_x.hlsl", &requiring("LEVEL == 3")),
        ("q.hlsl", &requiring("!QUALITY")),
        ("engine/shaders/a.hlsl", &format!("{includes}float4 main() : SV_Target {{ return ONCE * FOG; }}")),
        ("engine/shaders/lib/once.h", "#pragma once\nstatic const int ONCE = 1;"),
        ("fetched/fog-1.0/fog.h", "#define FOG 1"),
    ]);
    let mut editor = Editor::start(&project);
    for name in ["a.hlsl", "post/blur/a.hlsl", "post/a_x.hlsl", "q.hlsl", "engine/shaders/a.hlsl"] {
        assert_has(editor.open(name), &[]);
    }
    let found = editor.ask("definition", "engine/shaders/a.hlsl", at(3, 36));
    assert_eq!(found[0]["uri"], editor.uri("engine/shaders/lib/once.h"));

    assert_eq!(editor.command("permutations", "q.hlsl", Value::Null), json!(["low: ps_6_0 main", "high: ps_6_0 main"]));
    editor.command("choose", "q.hlsl", json!("high: ps_6_0 main"));
    editor.expect("q.hlsl", &["unmet"]);
    editor.command("choose", "q.hlsl", Value::Null);
    editor.expect("q.hlsl", &[]);

    project.write("hilsa.toml", b"args = ['-DLEVEL=4']");
    editor.expect("a.hlsl", &["unmet"]);
}

#[test]
fn a_batch_gives_each_shader_its_jobs() {
    let batch = "# all of them\n\
        -T ps_6_0 -D A={0,1} -D B={x,y} @common.rsp -Fo out/{A}{B}.dxil shaders/a.hlsl\n\
        -T cs_6_0 -E cs @common.rsp -D A -Fo out/cs.dxil shaders/a.hlsl\n\
        -T ps_6_0 -D KIND={b,c} -D B -Fo out/{KIND}.dxil shaders/{KIND}.h\n";
    let project = Project::new(&[
        ("hilsa.toml", "batch = 'build/shaders.txt'"),
        ("build/shaders.txt", batch),
        ("common.rsp", "-I inc"),
        ("inc/x.h", ""),
        ("shaders/a.hlsl", &format!("#include \"x.h\"\n{WHITE}{DISCARDS}")),
        ("shaders/c.h", &requiring("B")),
    ]);
    let mut editor = Editor::start(&project);
    assert_has(editor.open("shaders/a.hlsl"), &[]);
    editor.expect("shaders/a.hlsl", &["4: "]);
    let pixel = ["A=0 B=x", "A=0 B=y", "A=1 B=x", "A=1 B=y"].map(|switches| format!("ps_6_0 main {switches}"));
    let expected = [&pixel[..], &["cs_6_0 cs A".to_owned()]].concat();
    assert_eq!(editor.command("permutations", "shaders/a.hlsl", Value::Null), json!(expected));
    editor.command("choose", "shaders/a.hlsl", json!(pixel[2]));
    editor.expect("shaders/a.hlsl", &[]);
    assert_eq!(editor.command("context", "shaders/a.hlsl", Value::Null)["permutation"], pixel[2]);
    assert_has(editor.open("shaders/c.h"), &[]);
}

#[test]
fn shadertoolsconfig_cascades_up_to_its_root() {
    let outer = r#"{
        // As HLSL Tools takes it.
        "root": true,
        "hlsl.preprocessorDefinitions": { "FAR": 1, "BOTH": "1", "ON": true, },
        "hlsl.additionalIncludeDirectories": ["far"], /* searched second */
        "hlsl.virtualDirectoryMappings": { "/Project": ".\\far" },
        "another.tool": []
    }"#;
    let inner =
        r#"{ "hlsl.preprocessorDefinitions": { "BOTH": 2 }, "hlsl.additionalIncludeDirectories": ["..\\near"] }"#;
    let condition = "FAR == 1 && BOTH == 2 && ON && NEAR && VIRTUAL && !defined(OUTSIDE)";
    let project = Project::new(&[
        ("shadertoolsconfig.json", r#"{ "hlsl.preprocessorDefinitions": { "OUTSIDE": 1 } }"#),
        ("game/shadertoolsconfig.json", &format!("\u{feff}{outer}")),
        ("game/shaders/shadertoolsconfig.json", inner),
        ("game/shaders/a.hlsl", &format!("#include <x.h>\n#include \"/Project/y.h\"\n{}", requiring(condition))),
        ("game/near/x.h", "#define NEAR 1"),
        ("game/far/x.h", ""),
        ("game/far/y.h", "#define VIRTUAL 1"),
    ]);
    assert_has(Editor::start(&project).open("game/shaders/a.hlsl"), &[]);
}

#[test]
fn bad_settings_are_named_and_the_file_is_still_checked() {
    let cases = [
        ("hilsa.toml", "\nargs = [", "hilsa.toml:2: "),
        ("hilsa.toml", "\n\narg = []", "hilsa.toml:3: unknown field `arg`, expected one of `args`"),
        ("hilsa.toml", "args = '-Od'", "hilsa.toml:1: invalid type"),
        ("hilsa.toml", "\nargs = ['-Zpz']", "hilsa.toml:2: unknown flag '-Zpz'"),
        ("hilsa.toml", "args = ['a.hlsl']", "hilsa.toml:1: 'a.hlsl' is neither a flag"),
        ("hilsa.toml", "[[rule]]\nfiles = ['{a']\nargs = []", "hilsa.toml:2: '{a' is not a glob"),
        ("hilsa.toml", "batch = 'none.txt'", "hilsa.toml:1: cannot find"),
        ("hilsa.toml", "batch = 'bad.txt'", "bad.txt:2: '-T PROFILE'"),
        ("hilsa.toml", "args = ['-Tps_6_0', '-enable-16bit-types']", "needs shader model 6.2"),
        ("shadertoolsconfig.json", "{\n\"root\": 1 }", "shadertoolsconfig.json:2: invalid type"),
    ];
    for (name, text, message) in cases {
        let project = Project::new(&[(name, text), ("bad.txt", "\n-T ps_9_9 a.hlsl")]);
        assert_has(summaries(&Editor::start(&project).open_as("a.hlsl", "\nint a = b;")), &[message, "2: undeclared"]);
    }
    let project = Project::new(&[("a.hlsl", WHITE)]);
    let mut editor = Editor::with(&project, json!({ "initializationOptions": { "args": ["-T"] } }));
    assert_has(editor.open("a.hlsl"), &["the editor's arguments: '-T' needs a value"]);
}
