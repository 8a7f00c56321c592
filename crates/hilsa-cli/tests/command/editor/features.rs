//! Each feature's answer in the protocol's terms, for an editor that can take everything and for one that can take nothing.

use serde_json::{Value, json};

use super::client::{Editor, assert_has, at, column, each, range};
use crate::Project;

const SHADER: &str = "\
cbuffer Frame { float3 eye; float time; };
// Halves it.
float halve(float value) {
  return value / 2;
}
#if 0
inactive
#endif
float4 main() : SV_Target {
  float shade = halve(time);
  return shade;
}
";

fn capable(project: &Project) -> Editor<'_> {
    let capabilities = json!({
        "textDocument": {
            "hover": { "contentFormat": ["markdown"] },
            "completion": { "completionItem": { "insertReplaceSupport": true } },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
            "signatureHelp": { "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } } },
            "codeAction": { "codeActionLiteralSupport": {} },
            "publishDiagnostics": { "tagSupport": { "valueSet": [1, 2] } },
        },
        "window": { "showDocument": { "support": true } },
    });
    Editor::with(project, json!({ "capabilities": capabilities }))
}

/// Each token's line, column, length and type.
fn tokens(editor: &mut Editor) -> Vec<(u64, u64, u64, String)> {
    let data = editor.ask("semanticTokens/full", "a.hlsl", json!({}));
    let data: Vec<_> = each(&data["data"]).map(|number| number.as_u64().unwrap()).collect();
    let (types, mut line, mut start) = (&editor.offer["semanticTokensProvider"]["legend"]["tokenTypes"], 0, 0);
    let decode = |token: &[u64]| {
        (line, start) = (line + token[0], token[1] + if token[0] == 0 { start } else { 0 });
        (line, start, token[2], types[token[3] as usize].as_str().unwrap().to_owned())
    };
    data.chunks(5).map(decode).collect()
}

#[test]
fn answers_take_the_forms_that_the_editor_knows() {
    let project = Project::new(&[("a.hlsl", SHADER)]);
    let (mut plain, mut rich) = (Editor::start(&project), capable(&project));
    assert_has(plain.open("a.hlsl"), &[]);
    let dimmed = rich.open_as("a.hlsl", SHADER);
    assert_eq!((&dimmed[0]["tags"], &dimmed[0]["severity"]), (&json!([1]), &json!(4)));
    let comment = (6, 0, 8, "comment".to_owned());
    assert!(tokens(&mut plain).contains(&comment) && !tokens(&mut rich).contains(&comment));
    assert!(tokens(&mut rich).contains(&(9, 16, 5, "function".to_owned())));

    for (editor, kind) in [(&mut plain, "plaintext"), (&mut rich, "markdown")] {
        let hover = editor.ask("hover", "a.hlsl", at(9, 17));
        assert_eq!((&hover["contents"]["kind"], &hover["range"]), (&json!(kind), &range((9, 16), (9, 21))));
        let text = hover["contents"]["value"].as_str().unwrap();
        assert!(text.contains("Halves it.") && text.contains("```") == (kind == "markdown"), "{text}");
    }
    let edit = |editor: &mut Editor| editor.ask("completion", "a.hlsl", at(10, 11))["items"][0]["textEdit"].take();
    let (typed, whole) = (range((10, 9), (10, 11)), range((10, 9), (10, 14)));
    assert_eq!(edit(&mut plain), json!({ "range": typed, "newText": "shade" }));
    assert_eq!(edit(&mut rich), json!({ "insert": typed, "replace": whole, "newText": "shade" }));
    let parameter = |editor: &mut Editor| {
        editor.ask("signatureHelp", "a.hlsl", at(9, 22))["signatures"][0]["parameters"][0]["label"].take()
    };
    assert_eq!((parameter(&mut plain), parameter(&mut rich)), (json!("float value"), json!([12, 23])));
    let (flat, nested) =
        (plain.ask("documentSymbol", "a.hlsl", json!({})), rich.ask("documentSymbol", "a.hlsl", json!({})));
    assert_eq!(column(&flat, "name"), ["Frame", "eye", "time", "halve", "main"]);
    assert_eq!(column(&nested[0]["children"], "name"), ["eye", "time"]);
}

#[test]
fn finds_uses_callers_folds_and_hints() {
    let project = Project::new(&[("a.hlsl", SHADER)]);
    let mut editor = Editor::start(&project);
    editor.open("a.hlsl");
    for (with_declaration, count) in [(true, 2), (false, 1)] {
        let mut parameters = at(2, 7);
        parameters["context"] = json!({ "includeDeclaration": with_declaration });
        assert_eq!(each(&editor.ask("references", "a.hlsl", parameters)).count(), count);
    }
    assert_eq!(
        editor.ask("documentHighlight", "a.hlsl", at(9, 9))[1],
        json!({ "range": range((10, 9), (10, 14)), "kind": 2 })
    );
    assert_eq!(editor.ask("prepareRename", "a.hlsl", at(9, 9)), range((9, 8), (9, 13)));

    let item = editor.ask("prepareCallHierarchy", "a.hlsl", at(9, 17))[0].take();
    let call = editor.request("callHierarchy/incomingCalls", json!({ "item": item }))["result"][0].take();
    assert_eq!((&call["from"]["name"], &call["fromRanges"]), (&json!("main"), &json!([range((9, 16), (9, 21))])));
    let calls = editor.request("callHierarchy/outgoingCalls", json!({ "item": call["from"] }));
    assert_eq!(calls["result"][0]["to"], item);

    assert!(
        each(&editor.ask("foldingRange", "a.hlsl", json!({}))).any(|it| it["startLine"] == 8 && it["endLine"] == 10)
    );
    let hints = editor.ask("inlayHint", "a.hlsl", json!({ "range": range((9, 0), (10, 0)) }));
    assert_eq!((&hints[0]["position"], &hints[0]["kind"]), (&at(9, 22)["position"], &json!(2)));
}

#[test]
fn completes_and_fixes_what_is_half_typed() {
    let project = Project::new(&[("a.hlsl", SHADER), ("lib/tint.hlsli", "")]);
    let mut editor = Editor::start(&project);
    editor.open("a.hlsl");
    editor.replace("a.hlsl", &SHADER.replace("return shade;", "return max(1, sh"));
    let list = editor.ask("completion", "a.hlsl", at(10, 18));
    assert_eq!(list["items"][0]["textEdit"], json!({ "range": range((10, 16), (10, 18)), "newText": "shade" }));
    assert!(
        column(&list["items"], "label").contains(&"smoothstep") && !column(&list["items"], "label").contains(&"max")
    );
    for (text, expected) in [("#include \"lib/", &["tint.hlsli"][..]), ("static float x = 1 /", &[])] {
        editor.replace("a.hlsl", text);
        let mut after_slash = at(0, text.len());
        after_slash["context"] = json!({ "triggerKind": 2, "triggerCharacter": "/" });
        assert_eq!(column(&editor.ask("completion", "a.hlsl", after_slash)["items"], "label"), expected);
    }

    editor.replace("a.hlsl", &SHADER.replace("return shade", "return shadr"));
    let wrong = range((10, 9), (10, 14));
    let actions = editor.ask("codeAction", "a.hlsl", json!({ "range": wrong, "context": { "diagnostics": [] } }));
    assert_eq!(actions[0]["edit"]["changes"][editor.uri("a.hlsl")], json!([{ "range": wrong, "newText": "shade" }]));
}

#[test]
fn a_rename_warns_of_the_mentions_that_it_leaves() {
    let project = Project::new(&[("a.hlsl", "struct A { int n; }; struct B { int n; };\n#define N(x) x.n")]);
    let (mut editor, mut asked) = (Editor::start(&project), at(0, 15));
    asked["newName"] = "m".into();
    editor.ask("rename", "a.hlsl", asked);
    let warning = editor.wait(|message| message["method"] == "window/showMessage");
    assert!(warning["params"]["message"].as_str().unwrap().ends_with("Look at a.hlsl:2."), "{warning}");
}

#[test]
fn a_code_action_opens_the_commands_listing() {
    let project = Project::new(&[("a.hlsl", SHADER), ("hilsa.toml", "args = ['-T', 'ps_6_0']")]);
    let mut editor = capable(&project);
    editor.open("a.hlsl");
    let asked = json!({ "range": range((0, 0), (0, 0)), "context": { "diagnostics": [] } });
    let actions = editor.ask("codeAction", "a.hlsl", asked);
    assert_eq!(column(&actions, "title"), ["Show DXIL", "Show SPIR-V"]);
    editor.request("workspace/executeCommand", actions[0]["command"].clone());
    let shown = editor.wait(|message| message["method"] == "window/showDocument");
    let path = shown["params"]["uri"].as_str().unwrap().strip_prefix("file://").unwrap();
    assert_eq!(std::fs::read(path).unwrap(), project.succeed("-T ps_6_0 a.hlsl"));
    editor.request("shutdown", Value::Null);
    assert!(!std::fs::exists(path).unwrap());
}

#[test]
fn tests_are_seen_as_the_test_runner_sees_them() {
    let tests = "#ifdef __HILSA_TEST__\nnamespace math {\n[test] void halves() { assert(halve(2) == 1); }\n}\n#endif\n";
    let project = Project::new(&[("a.hlsl", &format!("{SHADER}{tests}"))]);
    let mut editor = Editor::start(&project);
    assert_has(editor.open("a.hlsl"), &[]);
    let context = editor.command("context", "a.hlsl", Value::Null);
    assert_eq!(column(&context["tests"], "name"), ["math::halves"]);
    assert_eq!(context["tests"][0]["range"]["start"]["line"], 14);
    assert_eq!(editor.command("permutations", "a.hlsl", Value::Null), json!(["tests", "ps_6_8 main"]));
    assert!(editor.command("listing", "a.hlsl", json!("dxil")).as_str().unwrap().contains("@main()"));
}
