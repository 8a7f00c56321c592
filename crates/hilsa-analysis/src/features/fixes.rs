//! Quick fixes: for a misspelt name, a missing or misplaced include, and an implicit truncation.

use std::ops::Range;

use hilsa_base::{Stage, error};
use hilsa_syntax::ast::{NumericType, Shape};
use hilsa_syntax::{Lexeme, lexemes};

use super::diagnostics::{is_missing_include, is_one_of};
use crate::model::{View, flattened};
use crate::search::mentions;
use crate::tokens::Tokens;
use crate::{Depth, Diagnostic, Document, Edit, Kind};

/// The most files that are offered for one diagnostic.
const MOST_FILES: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    pub diagnostic: Diagnostic,
    pub edits: Vec<Edit>,
}

/// A title, and the new text of some ranges of this file.
type Change = (String, Vec<(Range<usize>, String)>);

impl Document<'_> {
    /// For the diagnostics that touch a range.
    pub fn fixes(&mut self, range: Range<usize>) -> Vec<Fix> {
        let mut diagnostics = self.diagnostics(Depth::Checked);
        diagnostics.retain(|it| it.range.start <= range.end && range.start <= it.range.end);
        let (check, mut fixes) = (self.check(), Vec::new());
        let view = std::cell::LazyCell::new({
            let (check, path) = (&check, self.path.clone());
            move || View::new(check, &path)
        });
        for diagnostic in diagnostics {
            let truncation = truncation(&view, &diagnostic).filter(|change| {
                self.diagnostics_after(&view, change).len() < check.observed.diagnostics(&check.options).len()
            });
            let mut changes = Vec::from_iter(respelling(&view, &diagnostic).or(truncation));
            if is_one_of(diagnostic.code, [error::undeclared_identifier(""), error::undeclared_type("")]) {
                changes.extend(self.missing_includes(&view, &diagnostic));
            } else if is_missing_include(diagnostic.code) {
                changes.extend(self.other_paths(&view, &diagnostic));
            }
            fixes.extend(changes.into_iter().map(|(title, edits)| Fix {
                title,
                diagnostic: diagnostic.clone(),
                edits: edits.into_iter().map(|(range, text)| Edit { place: self.place(range), text }).collect(),
            }));
        }
        fixes
    }

    /// Those of the whole unit.
    fn diagnostics_after(&mut self, view: &View, (_, edits): &Change) -> Vec<hilsa::Diagnostic> {
        let mut text = view.tokens.text.to_owned();
        edits.iter().rev().for_each(|(range, new)| text.replace_range(range.clone(), new));
        let check = self.check_text(&text);
        check.observed.diagnostics(&check.options)
    }

    /// Includes each header that makes the name known.
    fn missing_includes(&mut self, view: &View, diagnostic: &Diagnostic) -> Vec<Change> {
        let Some(name) = diagnostic.message.split('\'').nth(1) else { return Vec::new() };
        let (at, mut changes) = (place_for_include(&view.tokens, diagnostic.range.start), Vec::new());
        let line_end = if view.tokens.text.contains("\r\n") { "\r\n" } else { "\n" };
        for path in self.project.files() {
            if changes.len() < MOST_FILES && view.check.inputs.text(&path).is_none() && self.is_header_of(&path, name) {
                let directive = format!("#include \"{}\"", self.spelling_of(&path));
                changes.push((format!("Add '{directive}'"), vec![(at..at, directive + line_end)]));
            }
        }
        let is_same =
            |it: &hilsa::Diagnostic| it.code == diagnostic.code && it.message.split('\'').nth(1) == Some(name);
        let count = view.check.observed.diagnostics(&view.check.options).into_iter().filter(is_same).count();
        changes.retain(|change| self.diagnostics_after(view, change).into_iter().filter(is_same).count() < count);
        changes
    }

    fn is_header_of(&mut self, path: &str, name: &str) -> bool {
        // Checking every file that merely uses the name would take too long.
        let follows_type = |text: &str, start: usize| {
            let before = text[..start].trim_end_matches([' ', '\t']);
            before.len() < start
                && before.ends_with(|last: char| last.is_alphanumeric() || last == '>')
                && !before.ends_with("return")
        };
        let source = self.project.load(path).ok().flatten();
        if !source.is_some_and(|source| mentions(source.text(), name).any(|start| follows_type(source.text(), start))) {
            return false;
        }
        let is_shader = |unit: &crate::Unit| unit.path == path && unit.options.config().profile.stage != Stage::Library;
        let Some(unit) = self.project.units(path).into_iter().next().filter(|unit| !is_shader(unit)) else {
            return false;
        };
        let index = self.analysis.index(self.project, &unit, path);
        flattened(&index.outline).any(|item| item.name == name && !item.kind.is_member() && item.kind != Kind::Buffer)
    }

    /// Names each file of the project that has the same name, in any folder and any case.
    fn other_paths(&mut self, view: &View, diagnostic: &Diagnostic) -> Vec<Change> {
        let written = &view.tokens.text[diagnostic.range.clone()];
        let name = written.trim_matches(['"', '<', '>']).rsplit(['/', '\\']).next().unwrap_or_default();
        let is_named = |path: &String| path.rsplit('/').next().is_some_and(|own| own.eq_ignore_ascii_case(name));
        let paths = self.project.files().into_iter().filter(|path| is_named(path) && *path != self.path);
        let quoted = paths.take(MOST_FILES).map(|path| format!("\"{}\"", self.spelling_of(&path)));
        quoted.map(|text| (format!("Include {text}"), vec![(diagnostic.range.clone(), text)])).collect()
    }

    /// The shortest by which this file can include another.
    fn spelling_of(&self, path: &str) -> String {
        let parts: Vec<_> = path.split('/').collect();
        let from = |root: &String| {
            let root: Vec<_> = root.split('/').filter(|_| !root.is_empty()).collect();
            let shared = root.iter().zip(&parts).take_while(|(first, second)| first == second).count();
            (root.len() - shared, parts[shared..].join("/"))
        };
        let best = self.include_roots().iter().map(from).min_by_key(|(ascents, rest)| (*ascents, rest.len()));
        best.map_or_else(|| path.to_owned(), |(ascents, rest)| "../".repeat(ascents) + &rest)
    }
}

/// The start of a line that is read whenever `needed` is. It follows the directives that open the file, which may be its
/// guard or may configure the header, or else its opening comment.
fn place_for_include(tokens: &Tokens, needed: usize) -> usize {
    let first_code = tokens.all().find(|&token| tokens.is_code(token)).map_or(0, |token| tokens.range(token).start);
    let line_ends = lexemes(&tokens.text[..first_code]).filter(|(lexeme, _)| *lexeme == Lexeme::LineEnd);
    let line_ends: Vec<_> = line_ends.map(|(_, range)| range).collect();
    let empty_line = line_ends.array_windows().find(|[first, second]| first.end == second.start).map(|it| &it[1]);
    let end_of = |hash| line_ends.get(line_ends.partition_point(|end| end.start < tokens.range(hash).start));
    let ends: Vec<_> = empty_line.into_iter().chain(tokens.directives().map_while(|it| end_of(it.start))).collect();
    let around = tokens.conditionals_around(needed);
    ends.into_iter().rfind(|it| around.starts_with(&tokens.conditionals_around(it.end))).map_or(0, |it| it.end)
}

/// Whether the diagnostic is about the text of a macro's body, and so is only shown here.
fn is_from_macro(diagnostic: &Diagnostic) -> bool {
    diagnostic.notes.first().is_some_and(|note| note.place.is_some() && !note.message.starts_with("in '"))
}

fn respelling(view: &View, diagnostic: &Diagnostic) -> Option<Change> {
    let message = Some(&diagnostic.message).filter(|_| !is_from_macro(diagnostic))?;
    let (_, meant) = message.strip_suffix("'?")?.rsplit_once("; did you mean '")?;
    let word = view.tokens.range(view.tokens.starting_at(diagnostic.range.start)?);
    Some((format!("Change to '{meant}'"), vec![(word, meant.to_owned())]))
}

/// Takes the components that the conversion would: by a swizzle of a vector, or by a cast of a matrix.
fn truncation(view: &View, diagnostic: &Diagnostic) -> Option<Change> {
    let [_, from, _, to, " drops components"] = *diagnostic.message.split('\'').collect::<Vec<_>>() else {
        return None;
    };
    let tokens = &view.tokens;
    let (first, last) = operand(tokens, &diagnostic.range).filter(|_| !is_from_macro(diagnostic))?;
    // A template's other instances, or a macro's other uses of its argument, may need all the components.
    let is_macro = |callee| view.meanings(callee).iter().any(|name| name.kind == Kind::Macro);
    if tokens.is_in_template(first) || tokens.open_brackets(first).filter_map(|it| tokens.name_before(it)).any(is_macro)
    {
        return None;
    }
    let shape = |name| NumericType::from_name(name).map(|ty| ty.shape);
    let (before, after, title) = match (shape(from), shape(to)) {
        (Some(Shape::Vector(_)), Some(to @ (Shape::Scalar | Shape::Vector(_)))) => {
            let swizzle = &".xyzw"[..=if let Shape::Vector(length) = to { length.into() } else { 1 }];
            (String::new(), swizzle, format!("Take '{swizzle}'"))
        }
        _ => (format!("({to})"), "", format!("Cast to '{to}'")),
    };
    let (open, close) = if is_postfix(tokens, first, last) { ("", "") } else { ("(", ")") };
    let Range { start, end } = tokens.between(first, last);
    let edits = [(start..start, before + open), (end..end, close.to_owned() + after)];
    Some((title, edits.into_iter().filter(|(_, text)| !text.is_empty()).collect()))
}

/// The tokens of an expression. The span of a checked one leaves out the parentheses at its ends, and a cast before it.
fn operand(tokens: &Tokens, range: &Range<usize>) -> Option<(usize, usize)> {
    let (mut first, mut last) = (tokens.starting_at(range.start)?, tokens.count_before(range.end).checked_sub(1)?);
    let opener = |closer| tokens.open_brackets(tokens.previous(closer)?).next();
    let cast_before = |token| {
        let cast = opener(tokens.previous(token).filter(|&closer| tokens.spelling(closer) == ")")?)?;
        (!matches!(tokens.previous_spelling(cast), "if" | "while" | "for")).then_some(cast)
    };
    loop {
        let brackets = (first..=last).filter_map(|token| match tokens.spelling(token) {
            "(" | "[" => Some((token, tokens.closer(token)?)),
            ")" | "]" => Some((opener(token)?, token)),
            _ => None,
        });
        let around = tokens
            .previous(first)
            .filter(|&open| tokens.spelling(open) == "(" && tokens.closer(open) == Some(last + 1));
        let casts = [cast_before(first).zip(Some(last)), around.and_then(cast_before).zip(Some(last + 1))];
        match brackets.chain(casts.into_iter().flatten()).find(|&(open, close)| open < first || close > last) {
            Some((open, close)) => (first, last) = (first.min(open), last.max(close)),
            None => return (first <= last).then_some((first, last)),
        }
    }
}

/// Whether it is a name or is in parentheses, followed only by members, subscripts and arguments.
fn is_postfix(tokens: &Tokens, first: usize, last: usize) -> bool {
    let mut token = first;
    while token <= last {
        token = match tokens.spelling(token) {
            "(" if token == first && tokens.closer(token) != Some(last) => return false,
            "(" | "[" => tokens.closer(token).unwrap_or(last),
            "." | "::" => token,
            _ if tokens.is_word(token) => token,
            _ => return false,
        } + 1;
    }
    true
}
