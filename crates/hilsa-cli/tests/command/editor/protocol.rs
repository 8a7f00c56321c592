//! Positions, URIs, edits, and messages that are stale, early, late or wrong.

use serde_json::{Value, json};

use super::client::{Editor, assert_has, at, each, range, summaries};
use crate::{Project, WHITE};

#[test]
fn columns_count_what_was_agreed_whatever_ends_the_lines() {
    let project = Project::new(&[]);
    // The comment has 9 characters, 10 units of UTF-16 and 15 bytes. A byte-order mark has 1 unit and 3 bytes.
    for (offered, agreed, comment, mark) in [("utf-32", "utf-16", 10, 1), ("utf-8", "utf-8", 15, 3)] {
        let capabilities = json!({ "general": { "positionEncodings": [offered, "utf-16"] } });
        let mut editor = Editor::with(&project, json!({ "capabilities": capabilities }));
        assert_eq!(editor.offer["positionEncoding"], agreed);
        for (start, end) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
            let text = format!("{start}/*é€😀 */ static int a;{end}{end}/*é€😀 */ static int b = a + c;{end}");
            let found = editor.open_as("a.hlsl", &text);
            assert_eq!(found[0]["range"], range((2, comment + 19), (2, comment + 20)), "{found}");
            let column = comment + 11 + if start.is_empty() { 0 } else { mark };
            let definition = editor.ask("definition", "a.hlsl", at(2, comment + 15));
            assert_eq!(definition[0]["range"], range((0, column), (0, column + 1)));

            let edit = |range, text| json!({ "range": range, "text": text });
            let renamed = edit(range((0, column), (0, column + 1)), "c");
            let deleted = edit(range((2, comment + 15), (2, comment + 19)), "");
            assert_has(editor.change("a.hlsl", json!([renamed, deleted])), &[]);
            // These are past the end of a line and of the text.
            let added = [edit(range((1, 9), (1, 99)), "static int d = e;"), edit(range((9, 0), (9, 9)), "int f = g;")];
            assert_has(editor.change("a.hlsl", json!(added)), &["2: undeclared identifier 'e'", "4: "]);
        }
    }
}

#[test]
fn any_spelling_of_a_uri_finds_the_file_and_is_kept() {
    let project = Project::new(&[("a b+é#%/tint.hlsli", "static const float TINT = 1;")]);
    let mut editor = Editor::start(&project);
    let text = "#include \"tint.hlsli\"\nfloat4 main() : SV_Target { return TINT; }";
    let (folder, root) = ("a%20b%2B%C3%A9%23%25", project.0.path().display());
    let uris = [
        format!("file://{root}/{folder}/a.hlsl"),
        format!("file://{root}/a%20b+%c3%a9%23%25/b.hlsl"),
        format!("FILE://localhost{root}/{folder}/../{folder}/c.hlsl"),
        format!("file:{root}/{folder}/a.hlsl"),
        "untitled:Untitled-1".to_owned(),
        format!("git:{root}/{folder}/a.hlsl?%7B%22ref%22%3A%22HEAD%22%7D"),
        format!("file://{root}/%FF.hlsl"),
    ];
    for uri in uris {
        assert_has(summaries(&editor.open_as(&uri, text)), &[]);
        assert_eq!(editor.ask("definition", &uri, at(1, 36))[0]["uri"], editor.uri(&format!("{folder}/tint.hlsli")));
        assert_eq!(editor.ask("definition", &uri, at(1, 8))[0]["uri"], uri);
    }
}

#[test]
fn stale_requests_are_cancelled() {
    let project = Project::new(&[("a.hlsl", WHITE)]);
    let mut editor = Editor::start(&project);
    editor.open("a.hlsl");
    let document = json!({ "uri": editor.uri("a.hlsl"), "version": 9 });
    let request = |id: &str, method: &str, document: &Value| {
        let parameters = json!({ "textDocument": document, "position": at(0, 8)["position"] });
        json!({ "id": id, "method": format!("textDocument/{method}"), "params": parameters })
    };
    // While the server reads this, the other messages arrive.
    project
        .write("long.hlsl", String::from_iter((0..5000).map(|n| format!("int f{n}() {{ return {n}; }}\n"))).as_bytes());
    editor.send(&[
        request("long", "hover", &json!({ "uri": editor.uri("long.hlsl") })),
        request("cancelled", "hover", &document),
        json!({ "method": "$/cancelRequest", "params": { "id": "cancelled" } }),
        request("overtaken", "hover", &document),
        request("completion", "completion", &document),
        json!({ "method": "textDocument/didChange", "params": { "textDocument": document, "contentChanges": [] } }),
        request("fresh", "hover", &document),
    ]);
    let codes = ["long", "cancelled", "overtaken", "completion", "fresh"];
    let codes = codes.map(|id| editor.wait(|message| message["id"] == id)["error"]["code"].as_i64());
    assert_eq!(codes, [None, Some(-32800), Some(-32801), None, None]);
}

#[test]
fn wrong_messages_get_errors_and_end_nothing() {
    let project = Project::new(&[("a.hlsl", &super::requiring("A"))]);
    let mut editor = Editor::uninitialized(&project, "lsp --stdio -T ps_6_0 -DA");
    let code = |editor: &mut Editor, method, parameters| editor.request(method, parameters)["error"]["code"].as_i64();
    assert_eq!(code(&mut editor, "textDocument/hover", json!({})), Some(-32002));
    assert_eq!(code(&mut editor, "initialize", json!({ "initializationOptions": { "args": "-DB" } })), None);
    editor.wait(|it| it["params"]["message"].as_str().is_some_and(|text| text.contains("list of strings")));

    editor.send(&["{ not JSON"]);
    editor.notify("textDocument/didChange", json!({ "textDocument": 1 }));
    editor.notify("hilsa/unknown", Value::Null);
    editor.close("never opened.hlsl");
    assert_eq!(code(&mut editor, "hilsa/unknown", Value::Null), Some(-32601));
    assert_eq!(code(&mut editor, "textDocument/hover", json!({ "position": "here" })), Some(-32602));
    assert_eq!(editor.ask("hover", "missing.hlsl", at(7, 7)), Value::Null);
    assert_has(editor.open("a.hlsl"), &[]);

    assert_eq!(code(&mut editor, "shutdown", Value::Null), None);
    assert_eq!(code(&mut editor, "workspace/symbol", json!({ "query": "" })), Some(-32600));
    assert_eq!(editor.exit(), Some(0));
    assert_eq!(Editor::start(&project).exit(), Some(1));
}

#[test]
fn every_request_is_answered_while_a_shader_is_damaged() {
    const AT_A_POSITION: &str =
        "completion signatureHelp hover definition references documentHighlight prepareCallHierarchy";
    const OF_A_RANGE: &str = "documentSymbol semanticTokens/full foldingRange inlayHint codeAction";
    const INSERTED: [&str; 10] = ["", "😀", "\r", "\n", "/*", "\"", "{", "(", ".", "\n#if 0\n"];
    let project = Project::new(&[("a.hlsl", include_str!("../../../../../examples/lit.hlsl"))]);
    let (mut editor, mut random) = (Editor::start(&project), fastrand::Rng::with_seed(17));
    for _ in 0..8 {
        editor.open("a.hlsl");
        for _ in 0..8 {
            let (line, column) = (random.usize(..40), random.usize(..40));
            let range = range((line, column), (line + random.usize(..2), random.usize(..40)));
            editor.change("a.hlsl", json!([{ "range": range, "text": random.choice(INSERTED) }]));
            let mut parameters = at(line, column);
            parameters["range"] = range;
            parameters["context"] = json!({ "includeDeclaration": true, "diagnostics": [], "triggerKind": 1 });
            for method in AT_A_POSITION.split(' ').chain(OF_A_RANGE.split(' ')) {
                editor.ask(method, "a.hlsl", parameters.clone());
            }
        }
    }
    let found = editor.open_as("a.hlsl", WHITE);
    assert_eq!(each(&found).count(), 0, "{found}");
}
