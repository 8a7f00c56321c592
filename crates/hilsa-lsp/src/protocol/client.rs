//! The handshake: what the editor can take, and what the server offers. Whatever an editor leaves out, it lacks.

use gen_lsp_types::Uri;
use serde_json::{Value, json};

use super::lines::Encoding;

pub const TOKEN_TYPES: [&str; 16] = [
    "variable",
    "parameter",
    "property",
    "function",
    "method",
    "enumMember",
    "struct",
    "enum",
    "type",
    "namespace",
    "typeParameter",
    "decorator",
    "macro",
    "keyword",
    "string",
    "comment",
];
pub const TOKEN_MODIFIERS: [&str; 3] = ["declaration", "readonly", "defaultLibrary"];

pub struct Client {
    pub encoding: Encoding,
    pub roots: Vec<Uri>,
    /// `initializationOptions.args`, which should be strings.
    pub arguments: Value,
    pub takes_markdown: bool,
    pub takes_label_offsets: bool,
    /// Whether a completion may have one range to insert in and another to replace.
    pub takes_two_ranges: bool,
    pub nests_symbols: bool,
    /// Whether it dims the range of a diagnostic that is tagged as unnecessary.
    pub dims: bool,
    pub knows_action_kinds: bool,
    pub shows_documents: bool,
    pub refreshes_tokens: bool,
    pub refreshes_hints: bool,
}

impl Client {
    /// Reads the parameters of `initialize`.
    pub fn new(parameters: &Value) -> Client {
        let at = |path: &str| parameters["capabilities"].pointer(path).unwrap_or(&Value::Null);
        let list = |path| at(path).as_array().into_iter().flatten();
        let encoding = list("/general/positionEncodings").find(|&name| name == "utf-8" || name == "utf-16");
        let folders = parameters["workspaceFolders"].as_array().filter(|folders| !folders.is_empty());
        let roots = folders.map_or(vec![&parameters["rootUri"]], |all| all.iter().map(|it| &it["uri"]).collect());
        let signatures = "/textDocument/signatureHelp/signatureInformation";
        Client {
            encoding: if encoding.is_some_and(|name| name == "utf-8") { Encoding::Utf8 } else { Encoding::Utf16 },
            roots: roots.into_iter().filter_map(Value::as_str).map(Uri::from).collect(),
            arguments: parameters["initializationOptions"]["args"].clone(),
            takes_markdown: list("/textDocument/hover/contentFormat").any(|kind| kind == "markdown"),
            takes_label_offsets: at(&format!("{signatures}/parameterInformation/labelOffsetSupport")) == true,
            takes_two_ranges: at("/textDocument/completion/completionItem/insertReplaceSupport") == true,
            nests_symbols: at("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport") == true,
            dims: list("/textDocument/publishDiagnostics/tagSupport/valueSet").any(|tag| tag == 1),
            knows_action_kinds: at("/textDocument/codeAction/codeActionLiteralSupport").is_object(),
            shows_documents: at("/window/showDocument/support") == true,
            refreshes_tokens: at("/workspace/semanticTokens/refreshSupport") == true,
            refreshes_hints: at("/workspace/inlayHint/refreshSupport") == true,
        }
    }

    /// The result of `initialize`.
    pub fn offer(&self, commands: &[&str]) -> Value {
        const INCREMENTAL: u8 = 2;
        json!({
            "serverInfo": { "name": "hilsa", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": if self.encoding == Encoding::Utf8 { "utf-8" } else { "utf-16" },
                "textDocumentSync": { "openClose": true, "change": INCREMENTAL, "save": {} },
                "completionProvider": { "triggerCharacters": [".", ":", "\"", "<", "/", "[", "#"] },
                "signatureHelpProvider": { "triggerCharacters": ["(", ","], "retriggerCharacters": [")"] },
                "hoverProvider": true,
                "definitionProvider": true,
                "referencesProvider": true,
                "documentHighlightProvider": true,
                "callHierarchyProvider": true,
                "documentSymbolProvider": true,
                "workspaceSymbolProvider": true,
                "renameProvider": { "prepareProvider": true },
                "codeActionProvider": { "codeActionKinds": ["quickfix", "source"] },
                "foldingRangeProvider": true,
                "inlayHintProvider": true,
                "semanticTokensProvider": {
                    "legend": { "tokenTypes": TOKEN_TYPES, "tokenModifiers": TOKEN_MODIFIERS },
                    "full": true,
                },
                "executeCommandProvider": { "commands": commands },
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }
}
