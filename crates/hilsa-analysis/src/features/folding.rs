//! The stretches of a file that an editor may hide: blocks, branches, regions, comments and runs of includes.

use std::ops::Range;

use crate::Document;
use crate::model::View;
use crate::tokens::{Tokens, line_start};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fold {
    /// It starts on the line that stays, and ends on the last line to hide.
    pub range: Range<usize>,
    pub kind: FoldKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldKind {
    Code,
    Comment,
    Includes,
    Region,
}

impl Document<'_> {
    /// In the order of their starts.
    pub fn folds(&mut self) -> Vec<Fold> {
        let check = self.check();
        let tokens = View::new(&check, &self.path).tokens;
        let includes = tokens.directives().filter(|it| tokens.directive_name(it) == "include");
        let includes = includes.map(|directive| tokens.between(directive.start, directive.end - 1));
        let is_alone = |it: &&Range<usize>| tokens.text[line_start(tokens.text, it.start)..it.start].trim().is_empty();
        let mut folds = blocks(&tokens);
        folds.extend(directives(&tokens));
        folds.extend(runs(tokens.text, includes, FoldKind::Includes));
        folds.extend(runs(tokens.text, tokens.comments.iter().filter(is_alone).cloned(), FoldKind::Comment));
        folds.retain(|fold| tokens.text.get(fold.range.clone()).is_some_and(|text| text.contains(['\n', '\r'])));
        folds.sort_by_key(|fold| fold.range.start);
        folds
    }
}

/// From one token to the line before another, which stays in view.
fn up_to(tokens: &Tokens, first: usize, closer: usize, kind: FoldKind) -> Fold {
    let before = &tokens.text[..line_start(tokens.text, tokens.range(closer).start)];
    let before = before.strip_suffix('\n').unwrap_or(before);
    Fold { range: tokens.range(first).start..before.strip_suffix('\r').unwrap_or(before).len(), kind }
}

fn blocks(tokens: &Tokens) -> Vec<Fold> {
    // Skipped branches have a stack of their own, since each may repeat a brace of the code.
    let (mut folds, mut stacks) = (Vec::new(), [Vec::new(), Vec::new()]);
    for token in tokens.all().filter(|&token| tokens.directive_around(token).is_none()) {
        let open = &mut stacks[usize::from(tokens.is_code(token))];
        match tokens.spelling(token) {
            // A brace on a line of its own is hidden with its block.
            "{" if matches!(tokens.previous_spelling(token), "" | ";" | "{" | "}" | ",") => open.push(token),
            "{" => open.push(tokens.previous(token).filter(|&head| head + 1 == token).unwrap_or(token)),
            "}" => folds.extend(open.pop().map(|first| up_to(tokens, first, token, FoldKind::Code))),
            _ => {}
        }
    }
    folds
}

fn directives(tokens: &Tokens) -> Vec<Fold> {
    let (mut folds, mut branches, mut regions) = (Vec::new(), Vec::new(), Vec::new());
    for directive in tokens.directives() {
        let (hash, name) = (directive.start, tokens.directive_name(&directive));
        if matches!(name, "elif" | "else" | "endif") {
            folds.extend(branches.pop().map(|first| up_to(tokens, first, hash, FoldKind::Code)));
        }
        match name {
            "if" | "ifdef" | "ifndef" | "elif" | "else" => branches.push(hash),
            "define" => folds.push(Fold { range: tokens.between(hash, directive.end - 1), kind: FoldKind::Code }),
            "pragma" if tokens.next_spelling(hash + 1) == "region" => regions.push(hash),
            "pragma" if tokens.next_spelling(hash + 1) == "endregion" => {
                folds.extend(
                    regions.pop().map(|first| Fold { range: tokens.between(first, hash), kind: FoldKind::Region }),
                );
            }
            _ => {}
        }
    }
    folds
}

/// Joins those that are on adjacent lines.
fn runs(text: &str, ranges: impl Iterator<Item = Range<usize>>, kind: FoldKind) -> Vec<Fold> {
    let mut folds: Vec<_> = ranges.map(|range| Fold { range, kind }).collect();
    folds.dedup_by(|next, run| {
        let gap = &text[run.range.end..next.range.start];
        let is_adjacent = gap.trim().is_empty() && gap.matches('\n').count() <= 1;
        run.range.end = if is_adjacent { next.range.end } else { run.range.end };
        is_adjacent
    });
    folds
}
