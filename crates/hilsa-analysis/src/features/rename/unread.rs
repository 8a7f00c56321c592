//! The mentions that no check gives a meaning: in an `#if 0`, in a macro that is never called or an argument that it
//! drops, in a member of a template's parameter, and in a string.
//!
//! Leaving them would break the code that comes to read them. So one is renamed if nothing else of that name could be
//! meant by it, and otherwise the user is told of it.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::verify::line_of;
use super::{Refusal, Sites};
use crate::model::{Entry, Index, flattened};
use crate::search::{Subject, mentions};
use crate::tokens::Tokens;
use crate::{Access, Kind};

/// Whether a mention stands for the subject.
enum Verdict {
    Yes,
    No,
    Maybe,
}

/// Gives the lines of the doubtful mentions, which it leaves.
pub fn add_sites(subject: &Subject, indexes: &[Rc<Index>], sites: &mut Sites) -> Vec<String> {
    let name = subject.name.as_str();
    let is_rival = |entry: &Entry| {
        !entry.kind.is_local() && entry.kind.is_member() == subject.kind.is_member() && !subject.is_meant_by(entry)
    };
    let is_swizzle = ["xyzw", "rgba"].iter().any(|set| name.len() <= 4 && name.chars().all(|it| set.contains(it)));
    let has_rival =
        subject.kind.is_member() && is_swizzle || indexes.iter().any(|index| index.named(name).any(is_rival));
    let (mut visited, mut doubts) = (FxHashSet::default(), Vec::new());
    for index in indexes.iter().filter(|index| visited.insert(&index.path)) {
        let tokens = Tokens::new(index.text(), &index.inactive);
        let entries: Vec<_> = indexes.iter().filter(|it| it.path == index.path).flat_map(|it| it.named(name)).collect();
        let is_local = |entry: &&&Entry| entry.kind.is_local() && entry.access == Access::Declaration;
        let scope_of = |entry: &Entry| Some(tokens.scope(tokens.starting_at(entry.range().start)?, entry.kind));
        let locals: Vec<_> = entries.iter().filter(is_local).filter_map(|&it| Some((it, scope_of(it)?))).collect();
        let judge = |token: usize| {
            let (start, follows_dot) = (tokens.range(token).start, tokens.previous_spelling(token) == ".");
            match subject.kind {
                _ if entries.iter().any(|entry| entry.range().start == start) => Verdict::No,
                _ if !is_name(&tokens, token, subject) => Verdict::No,
                Kind::Macro => Verdict::Yes,
                kind if follows_dot && !kind.is_member() => Verdict::No,
                _ if !follows_dot && let Some(local) = local_at(&locals, &entries, start) => {
                    if subject.is_meant_by(local) { Verdict::Yes } else { Verdict::No }
                }
                kind if kind.is_local() && is_in_macro_of_scope(subject, &tokens, token) => Verdict::Maybe,
                kind if kind.is_local() => Verdict::No,
                kind if kind.is_member() && !follows_dot && !is_in_owner(subject, index, start) => Verdict::No,
                _ if has_rival => Verdict::Maybe,
                _ => Verdict::Yes,
            }
        };
        let words = index.unexplained(&tokens, name).into_iter().map(|token| (tokens.range(token).start, judge(token)));
        let strings = mentions(tokens.text, name).filter(|_| subject.kind == Kind::Function);
        for (start, verdict) in words.chain(strings.map(|start| (start, judge_string(&tokens, start, name)))) {
            match verdict {
                Verdict::Yes => drop(sites.entry(index.path.clone()).or_default().insert(start)),
                Verdict::Maybe => doubts.push(line_of(&index.path, tokens.text, start)),
                Verdict::No => {}
            }
        }
    }
    doubts.dedup();
    doubts
}

/// Refuses if both names would be in one macro, or in one function of which no check has read them both.
pub fn rule_out_capture(subject: &Subject, indexes: &[Rc<Index>], sites: &Sites, new: &str) -> Result<(), Refusal> {
    for (path, starts) in sites.iter().filter(|_| subject.kind != Kind::Macro && !subject.kind.is_member()) {
        let own = || indexes.iter().filter(|index| index.path == *path);
        let Some(index) = own().next() else { continue };
        let tokens = Tokens::new(index.text(), &index.inactive);
        let is_read = |name, start| own().any(|index| index.named(name).any(|entry| entry.range().start == start));
        let words = mentions(tokens.text, new).filter_map(|start| tokens.starting_at(start));
        for token in words.filter(|&it| tokens.previous_spelling(it) != "." && is_name(&tokens, it, subject)) {
            let start = tokens.range(token).start;
            let meets_site = match tokens.directive_around(token) {
                Some(directive) => starts.range(tokens.between(directive.start, directive.end - 1)).next().is_some(),
                None => {
                    let functions =
                        flattened(&index.outline).filter(|it| it.kind.is_function() && it.range.contains(&start));
                    let mut near = functions.flat_map(|function| starts.range(function.range.clone()));
                    near.any(|&site| !is_read(new, start) || !is_read(&subject.name, site))
                }
            };
            if meets_site {
                return Err(Refusal(format!("'{new}' is already used at {}", line_of(path, tokens.text, start))));
            }
        }
    }
    Ok(())
}

/// The local that a word at an offset would mean: the last before it whose scope it is in. It may also be the same
/// declaration in an earlier branch, unless the word means something else further out.
fn local_at<'e>(locals: &[(&'e Entry, Range<usize>)], all: &[&Entry], offset: usize) -> Option<&'e Entry> {
    let around = locals.iter().filter(|(_, scope)| scope.contains(&offset)).map(|&(local, _)| local);
    let before = around.clone().filter(|local| local.range().start < offset).max_by_key(|local| local.range().start);
    let is_only_local = all.iter().all(|entry| entry.kind.is_local() || entry.kind.is_member());
    before.or(around.min_by_key(|local| local.range().start).filter(|_| is_only_local))
}

/// Whether an offset is in the struct that declares the member.
fn is_in_owner(subject: &Subject, index: &Index, offset: usize) -> bool {
    let mut items = flattened(&index.outline);
    let holds_subject = |range: &Range<usize>| {
        subject.keys.iter().any(|key| *key.path == index.path && range.contains(&(key.offset as usize)))
    };
    items.any(|item| item.kind == Kind::Struct && item.range.contains(&offset) && holds_subject(&item.range))
}

/// False for a semantic, and for the words of a directive that cannot name the subject.
fn is_name(tokens: &Tokens, token: usize, subject: &Subject) -> bool {
    let is_macro = subject.kind == Kind::Macro;
    if let Some(directive) = tokens.directive_around(token) {
        return match tokens.directive_name(&directive) {
            "define" => token > directive.start + 1 + usize::from(!is_macro),
            "undef" | "if" | "ifdef" | "ifndef" | "elif" => is_macro && token > directive.start + 1,
            _ => false,
        };
    }
    let mut statement = tokens.before(token).take_while(|(_, spelling)| !matches!(*spelling, ";" | "{" | "}"));
    is_macro
        || tokens.previous_spelling(token) != ":"
        || statement.any(|(_, spelling)| matches!(spelling, "?" | "case" | "default" | "struct" | "class"))
}

/// Whether a word is in the definition of a macro that is named where the subject is visible.
fn is_in_macro_of_scope(subject: &Subject, tokens: &Tokens, token: usize) -> bool {
    tokens.directive_around(token).zip(subject.scope.clone()).is_some_and(|(directive, scope)| {
        mentions(&tokens.text[scope], tokens.spelling(directive.start + 2)).next().is_some()
    })
}

/// A function is named by a string in `[patchconstantfunc]`, and as an export in a subobject.
fn judge_string(tokens: &Tokens, start: usize, name: &str) -> Verdict {
    let quoted = start.checked_sub(1).and_then(|quote| tokens.starting_at(quote));
    match quoted.filter(|&it| tokens.spelling(it) == format!("\"{name}\"")).and_then(|it| tokens.before(it).nth(1)) {
        Some((_, attribute)) if attribute.eq_ignore_ascii_case("patchconstantfunc") => Verdict::Yes,
        Some((_, attribute)) if attribute != "shader" => Verdict::Maybe,
        _ => Verdict::No,
    }
}
