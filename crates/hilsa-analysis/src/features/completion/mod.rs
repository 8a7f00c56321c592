//! What could be written at a cursor. The checker says what is visible there, and the tables what is built in.

mod built_in;
mod directives;

use std::ops::Range;

use hilsa::observed::COMPLETED_NAME;
use hilsa_sema::builtins::Namespace;
use hilsa_sema::observer::Role;
use hilsa_syntax::Lexeme;
use rustc_hash::FxHashSet;

use crate::check::Check;
use crate::model::{Describer, Name, View};
use crate::tokens::Tokens;
use crate::{Document, Kind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completions {
    /// The word or the file name that the cursor is in.
    pub range: Range<usize>,
    /// The likeliest kinds come first. They are not filtered by what has been typed.
    pub items: Vec<Completion>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub label: String,
    pub kind: Kind,
    pub detail: String,
    /// As Markdown.
    pub help: Option<&'static str>,
}

impl Completion {
    fn new(label: impl Into<String>, kind: Kind) -> Completion {
        Completion { label: label.into(), kind, detail: String::new(), help: None }
    }
}

impl Document<'_> {
    pub fn completions(&mut self, offset: usize) -> Completions {
        let source = self.source();
        let (tokens, offset) = (Tokens::new(source.text(), &[]), source.text().floor_char_boundary(offset));
        if let Some(paths) = self.include_paths(&tokens, offset) {
            return paths;
        }
        let range = tokens.word_at(offset).map_or(offset..offset, |word| tokens.range(word));
        let mut items = if is_in_prose(&tokens, offset) { Vec::new() } else { self.words(&tokens, range.clone()) };
        items.sort_by_key(|item| item.kind);
        let mut seen = FxHashSet::default();
        let is_first: Vec<_> = items.iter().map(|item| seen.insert(item.label.as_str())).collect();
        let items = items.into_iter().zip(is_first).filter_map(|(item, is_first)| is_first.then_some(item)).collect();
        Completions { range, items }
    }

    fn words(&mut self, tokens: &Tokens, word: Range<usize>) -> Vec<Completion> {
        let directive = directives::around(tokens, word.start);
        if directive.as_ref().is_some_and(|directive| tokens.count_before(word.start) == directive.start + 1) {
            return directives::names();
        }
        let check = self.check_with_placeholder(tokens, word.clone());
        if directive.as_ref().is_some_and(|directive| tokens.directive_name(directive) != "define") {
            let mut items = directives::macros(&check, &self.path, word.start);
            items.push(Completion::new("defined", Kind::Keyword));
            return items;
        }
        let earlier = (0..tokens.count_before(word.start)).rev().map(|token| tokens.spelling(token));
        let mut items = visible(&check);
        match *earlier.take(4).collect::<Vec<_>>() {
            [".", ..] => {
                let is_placeholder = |span| check.spells(span, COMPLETED_NAME);
                let unknown =
                    check.occurrences().filter(|it| it.role == Role::UnknownMember && is_placeholder(it.span));
                items.retain(|item| !matches!(item.kind, Kind::Struct | Kind::Enum | Kind::Alias));
                items.extend(
                    unknown.flat_map(|it| built_in::members(&check, it.referent.ty, &tokens.text[word.clone()])),
                );
            }
            ["::", "vk", "[", "["] => items = built_in::attributes(true),
            ["::", qualifier, ..] => items.extend(built_in::qualified(qualifier)),
            [":", _, "struct" | "class", ..] => items.extend(globals(&check)),
            [":", ..] if items.is_empty() => items = built_in::semantics(),
            ["["] => items = built_in::attributes(false),
            ["[", before, ..] if items.is_empty() && !before.ends_with(char::is_alphanumeric) || before == "else" => {
                items = built_in::attributes(false);
            }
            _ if items.is_empty() && declares_placeholder(&check) => {}
            _ => {
                // Nothing checks an `#if 0`, an argument that a macro drops, or the parameters of a macro.
                let is_unchecked = items.is_empty();
                if is_unchecked || directive.is_some() {
                    let view = View::new(&check, &self.path);
                    let locals = view.locals_at(word.start, |_| true);
                    items.extend(locals.filter_map(|local| completion(&check, view.spelling(local), local)));
                }
                if is_unchecked {
                    items.extend(globals(&check));
                }
                items.extend(built_in::functions(Namespace::Global).chain(built_in::words(&check)));
                items.extend(directives::macros(&check, &self.path, word.start));
            }
        }
        items
    }
}

/// Whether a cursor is in a comment, a string or a number.
fn is_in_prose(tokens: &Tokens, offset: usize) -> bool {
    let comment = tokens.comments[..tokens.comments.partition_point(|comment| comment.start < offset)].last();
    let is_in_comment =
        comment.is_some_and(|it| offset < it.end || offset == it.end && !tokens.text[..offset].ends_with("*/"));
    is_in_comment
        || tokens.count_before(offset).checked_sub(1).is_some_and(|token| match tokens.lexeme(token) {
            Lexeme::Quoted => offset < tokens.range(token).end,
            Lexeme::Number => offset <= tokens.range(token).end,
            _ => false,
        })
}

/// Whether a new name is being written, which no known one should replace.
fn declares_placeholder(check: &Check) -> bool {
    check.occurrences().any(|it| it.role == Role::Declaration && check.spells(it.span, COMPLETED_NAME))
}

fn completion(check: &Check, label: &str, name: &Name) -> Option<Completion> {
    let is_word = !label.is_empty() && label != "operator" && label.chars().all(|it| it.is_alphanumeric() || it == '_');
    (is_word && label != COMPLETED_NAME)
        .then(|| Completion { detail: Describer::new(check).detail(name), ..Completion::new(label, name.kind) })
}

fn visible(check: &Check) -> Vec<Completion> {
    let offered = check.occurrences().filter_map(|occurrence| match occurrence.role {
        Role::Completion(symbol) => {
            completion(check, &check.observed.names()[symbol], &Name::of(occurrence, check.observed.program()))
        }
        _ => None,
    });
    offered.collect()
}

fn globals(check: &Check) -> Vec<Completion> {
    let global = check
        .declarations()
        .filter(|(_, name)| !name.kind.is_member() && !matches!(name.kind, Kind::Macro | Kind::Buffer));
    global.filter_map(|(span, name)| completion(check, check.observed.sources().text(span)?, &name)).collect()
}
