//! The analysis's answers about one file, in the protocol's types.

use std::ops::Range;

use gen_lsp_types as lsp;
use hilsa_analysis::{
    Access, Completions, Fold, FoldKind, HintKind, InlayHint, Item, Kind, SemanticToken, SignatureHelp,
};

use super::client::{Client, TOKEN_TYPES};
use super::lines::Lines;

/// A long list costs more to send than to make, and the editor asks again as more is typed.
const MOST_COMPLETIONS: usize = 500;

/// What a kind of name is as a completion, as a symbol, and as a semantic token.
fn kinds(kind: Kind) -> (lsp::CompletionItemKind, lsp::SymbolKind, &'static str) {
    use lsp::{CompletionItemKind as Item, SymbolKind as Symbol};
    match kind {
        Kind::Local | Kind::Global => (Item::Variable, Symbol::Variable, "variable"),
        Kind::Parameter => (Item::Variable, Symbol::Variable, "parameter"),
        Kind::Constant => (Item::Constant, Symbol::Constant, "variable"),
        Kind::Field => (Item::Field, Symbol::Field, "property"),
        Kind::Swizzle => (Item::Property, Symbol::Property, "property"),
        Kind::Function | Kind::Intrinsic => (Item::Function, Symbol::Function, "function"),
        Kind::Method => (Item::Method, Symbol::Method, "method"),
        Kind::Enumerator => (Item::EnumMember, Symbol::EnumMember, "enumMember"),
        Kind::Struct | Kind::Buffer => (Item::Struct, Symbol::Struct, "struct"),
        Kind::Enum => (Item::Enum, Symbol::Enum, "enum"),
        Kind::Alias | Kind::BuiltinType => (Item::Class, Symbol::Class, "type"),
        Kind::Namespace => (Item::Module, Symbol::Namespace, "namespace"),
        Kind::TemplateParameter => (Item::TypeParameter, Symbol::TypeParameter, "typeParameter"),
        Kind::Attribute | Kind::Semantic => (Item::Property, Symbol::Property, "decorator"),
        Kind::Macro => (Item::Constant, Symbol::Constant, "macro"),
        Kind::Keyword => (Item::Keyword, Symbol::Key, "keyword"),
        Kind::File => (Item::File, Symbol::File, "string"),
        Kind::Folder => (Item::Folder, Symbol::Package, "string"),
    }
}

pub fn symbol_kind(kind: Kind) -> lsp::SymbolKind {
    kinds(kind).1
}

pub fn some_text(text: String) -> Option<String> {
    Some(text).filter(|text| !text.is_empty())
}

pub fn markup(client: &Client, markdown: String) -> lsp::MarkupContent {
    match client.takes_markdown {
        true => lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value: markdown },
        false => lsp::MarkupContent { kind: lsp::MarkupKind::PlainText, value: plain_text(&markdown) },
    }
}

/// Without the fences of code, and the escapes of prose.
fn plain_text(markdown: &str) -> String {
    let (mut lines, mut is_code) = (Vec::new(), false);
    for line in markdown.lines() {
        if line.starts_with("```") {
            is_code = !is_code;
        } else if is_code {
            lines.push(line.to_owned());
        } else {
            lines.push(Vec::from_iter(line.split(r"\\").map(|part| part.replace('\\', ""))).join("\\"));
        }
    }
    lines.join("\n")
}

/// Keeps the names that have the typed letters in their order, first those that start with them.
pub fn completions(client: &Client, lines: &Lines, cursor: usize, found: Completions) -> lsp::CompletionList {
    let Completions { range, mut items } = found;
    let (typed, count) = (lines.text().get(range.start..cursor).unwrap_or_default(), items.len());
    items.retain(|item| {
        let mut letters = item.label.bytes();
        typed.bytes().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
    });
    items.sort_by_key(|item| !item.label.get(..typed.len()).is_some_and(|start| start.eq_ignore_ascii_case(typed)));
    items.truncate(MOST_COMPLETIONS);
    let is_incomplete = items.len() < count;
    // What follows the cursor may be a word of its own, so only the user may have it replaced.
    let (insert, replace) = (lines.range(&(range.start..cursor)), lines.range(&range));
    let edit = |new_text| match client.takes_two_ranges {
        true => lsp::InsertReplaceEdit { new_text, insert, replace }.into(),
        false => lsp::TextEdit { range: insert, new_text }.into(),
    };
    let items = items.into_iter().enumerate().map(|(rank, item)| lsp::CompletionItem {
        text_edit: Some(edit(item.label.clone())),
        label: item.label,
        kind: Some(kinds(item.kind).0),
        detail: some_text(item.detail),
        documentation: item.help.map(|help| markup(client, help.to_owned()).into()),
        sort_text: Some(format!("{rank:03}")),
        ..Default::default()
    });
    lsp::CompletionList { is_incomplete, items: items.collect(), ..Default::default() }
}

pub fn signature_help(client: &Client, help: SignatureHelp) -> lsp::SignatureHelp {
    let signatures = help.signatures.into_iter().map(|signature| {
        // Whatever columns count, these count UTF-16.
        let units = |offset| signature.label[..offset].encode_utf16().count() as u32;
        let parameter = |range: Range<usize>| {
            let label = match client.takes_label_offsets {
                true => lsp::ParameterInformationLabel::Tuple((units(range.start), units(range.end))),
                false => lsp::ParameterInformationLabel::String(signature.label[range].to_owned()),
            };
            lsp::ParameterInformation { label, documentation: None }
        };
        lsp::SignatureInformation {
            parameters: Some(signature.parameters.into_iter().map(parameter).collect()),
            label: signature.label,
            documentation: some_text(signature.help).map(|help| markup(client, help).into()),
            active_parameter: None,
        }
    });
    lsp::SignatureHelp {
        signatures: signatures.collect(),
        active_signature: Some(help.active_signature as u32),
        active_parameter: Some(lsp::ActiveParameter::Int(help.active_parameter as u32)),
    }
}

pub fn highlight(lines: &Lines, range: &Range<usize>, access: Access) -> lsp::DocumentHighlight {
    let kind = match access {
        Access::Declaration => lsp::DocumentHighlightKind::Text,
        Access::Read => lsp::DocumentHighlightKind::Read,
        Access::Write => lsp::DocumentHighlightKind::Write,
    };
    lsp::DocumentHighlight { range: lines.range(range), kind: Some(kind) }
}

/// The range of the whole, and that of its name. Editors refuse a name that lies outside, as a macro can put it.
pub fn item_ranges(lines: &Lines, item: &Item) -> (lsp::Range, lsp::Range) {
    let whole = item.range.start.min(item.name_range.start)..item.range.end.max(item.name_range.end);
    (lines.range(&whole), lines.range(&item.name_range))
}

#[expect(deprecated, reason = "the protocol's type has such a field")]
pub fn nested_symbol(lines: &Lines, item: Item) -> lsp::DocumentSymbol {
    let (range, selection_range) = item_ranges(lines, &item);
    lsp::DocumentSymbol {
        name: item.name,
        detail: some_text(item.detail),
        kind: symbol_kind(item.kind),
        range,
        selection_range,
        children: Some(item.children.into_iter().map(|child| nested_symbol(lines, child)).collect()),
        tags: None,
        deprecated: None,
    }
}

#[expect(deprecated, reason = "the protocol's type has such a field")]
pub fn flat_symbol(item: Item, location: lsp::Location) -> lsp::SymbolInformation {
    let (name, kind, container_name) = (item.name, symbol_kind(item.kind), some_text(item.container));
    let base_symbol_information = lsp::BaseSymbolInformation { name, kind, tags: None, container_name };
    lsp::SymbolInformation { location, base_symbol_information, deprecated: None }
}

/// The ranges of `comments` are shown as comments, whatever they hold.
pub fn semantic_tokens(lines: &Lines, tokens: Vec<SemanticToken>, comments: Vec<Range<usize>>) -> lsp::SemanticTokens {
    let names = tokens.into_iter().map(|token| {
        let modifiers = [token.is_declaration, token.is_read_only, token.is_built_in];
        (token.range, kinds(token.kind).2, (0..).zip(modifiers).map(|(bit, is_set)| u32::from(is_set) << bit).sum())
    });
    let comments = comments.into_iter().flat_map(|range| lines.split(range)).map(|range| (range, "comment", 0));
    let mut all: Vec<_> = comments.chain(names).collect();
    all.sort_by_key(|token| token.0.start);
    let (mut data, mut previous) = (Vec::with_capacity(all.len()), lsp::Range::default());
    for (range, name, token_modifiers_bitset) in all {
        let range @ lsp::Range { start, end } = lines.range(&range);
        if start >= previous.end && start.line == end.line {
            let delta_line = start.line - previous.start.line;
            data.push(lsp::SemanticToken {
                delta_line,
                delta_start: start.character - if delta_line == 0 { previous.start.character } else { 0 },
                length: end.character - start.character,
                token_type: TOKEN_TYPES.iter().position(|&known| known == name).expect("it is in the legend") as u32,
                token_modifiers_bitset,
            });
            previous = range;
        }
    }
    lsp::SemanticTokens { result_id: None, data }
}

pub fn fold(lines: &Lines, fold: Fold) -> lsp::FoldingRange {
    let kind = match fold.kind {
        FoldKind::Code => None,
        FoldKind::Comment => Some(lsp::FoldingRangeKind::Comment),
        FoldKind::Includes => Some(lsp::FoldingRangeKind::Imports),
        FoldKind::Region => Some(lsp::FoldingRangeKind::Region),
    };
    let range = lines.range(&fold.range);
    lsp::FoldingRange { start_line: range.start.line, end_line: range.end.line, kind, ..Default::default() }
}

pub fn inlay_hint(lines: &Lines, hint: InlayHint) -> lsp::InlayHint {
    let is_parameter = matches!(hint.kind, HintKind::Parameter);
    lsp::InlayHint {
        position: lines.position(hint.offset),
        label: hint.label.into(),
        kind: is_parameter.then_some(lsp::InlayHintKind::Parameter),
        padding_left: Some(!is_parameter),
        padding_right: Some(is_parameter),
        text_edits: None,
        tooltip: None,
        data: None,
    }
}
