//! Cuts text of any quality into the pieces that a mutation may exchange. It shares no code with the compiler.

use std::ops::Range;

/// A piece is only ever replaced by another of its kind, so that most mutants still parse.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Line,
    /// What lies between spaces.
    Word,
    Name,
    /// A name that is being declared.
    Declared,
    Type,
    Callee,
    Member,
    Number,
    Operator,
    /// A name, number or bracket, with the calls, subscripts and members that follow it.
    Operand,
    Statement,
    /// A statement outside all braces.
    Declaration,
}

pub struct Pieces<'t> {
    pub text: &'t str,
    by_kind: [Vec<Range<usize>>; Kind::Declaration as usize + 1],
}

const OPERATORS: &str = "+-*/%&|^<>=!~";
const LEADING_KEYWORDS: [&str; 7] = ["return", "else", "case", "do", "if", "while", "switch"];

impl<'t> Pieces<'t> {
    pub fn of(text: &'t str) -> Pieces<'t> {
        let mut pieces = Pieces { text, by_kind: Default::default() };
        let place = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
        let range = |part: &str| place(part)..place(part) + part.len();
        pieces.by_kind[Kind::Line as usize].extend(text.split_inclusive('\n').map(range));
        pieces.by_kind[Kind::Word as usize].extend(text.split_whitespace().map(range));
        let tokens: Vec<_> = tokens(text).collect();
        let mut add = |kind: Kind, first: usize, last: usize| {
            pieces.by_kind[kind as usize].push(place(tokens[first])..range(tokens[last]).end);
        };
        let closers = closers(&tokens);
        let token = |index: usize| tokens.get(index).copied().unwrap_or_default();
        // Where the current statement began, within each brace that is open.
        let mut starts = vec![0];
        for (index, &current) in tokens.iter().enumerate() {
            let (previous, next) = (token(index.wrapping_sub(1)), token(index + 1));
            if let Some(kind) = classify(previous, current, next) {
                add(kind, index, index);
            }
            if starts_operand(previous, current, next) {
                let mut last = closers[index];
                while matches!(token(last + 1), "(" | "[" | ".") && last + 2 < tokens.len() {
                    last = closers[last + 1].max(last + 2);
                }
                add(Kind::Operand, index, last);
            }
            if current == "{" {
                starts.push(index + 1);
            } else if current == "}" && starts.len() > 1 {
                starts.pop();
            }
            if current == ";" || current == "}" && !matches!(next, ";" | "," | "else") {
                let depth = starts.len() - 1;
                let first = std::mem::replace(&mut starts[depth], index + 1);
                add(if depth == 0 { Kind::Declaration } else { Kind::Statement }, first, index);
            }
        }
        pieces
    }

    pub fn all(&self, kind: Kind) -> &[Range<usize>] {
        &self.by_kind[kind as usize]
    }

    pub fn texts(&self, kind: Kind) -> impl ExactSizeIterator<Item = &'t str> {
        self.all(kind).iter().map(|range| &self.text[range.clone()])
    }
}

fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_') && !LEADING_KEYWORDS.contains(&token)
}

fn is_number(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_digit())
}

fn classify(previous: &str, token: &str, next: &str) -> Option<Kind> {
    Some(match token {
        _ if is_number(token) => Kind::Number,
        _ if token.starts_with(|first| OPERATORS.contains(first)) => Kind::Operator,
        _ if !is_name(token) => return None,
        _ if previous == "." => Kind::Member,
        _ if is_name(next) || matches!(next, "<" | ">") => Kind::Type,
        _ if is_name(previous) || previous == ">" => Kind::Declared,
        _ if next == "(" => Kind::Callee,
        _ => Kind::Name,
    })
}

fn starts_operand(previous: &str, token: &str, next: &str) -> bool {
    match classify(previous, token, next) {
        None => token == "$" || token == "(" && !is_name(previous) && !LEADING_KEYWORDS.contains(&previous),
        Some(kind) => matches!(kind, Kind::Number | Kind::Callee | Kind::Name),
    }
}

/// For each opening bracket the index of its partner, and for any other token its own.
fn closers(tokens: &[&str]) -> Vec<usize> {
    let (mut closers, mut open) = (Vec::from_iter(0..tokens.len()), Vec::new());
    for (index, &token) in tokens.iter().enumerate() {
        match token {
            "(" | "[" | "{" => open.push(index),
            ")" | "]" | "}" => open.pop().into_iter().for_each(|opener| closers[opener] = index),
            _ => {}
        }
    }
    closers
}

pub fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let first = rest.chars().next()?;
        let continues = |letter: char| match first {
            '0'..='9' => is_in_word(letter) || letter == '.',
            _ if is_in_word(first) => is_in_word(letter),
            _ => OPERATORS.contains(first) && OPERATORS.contains(letter),
        };
        let token;
        (token, rest) =
            rest.split_at(rest.find(|letter| !continues(letter)).unwrap_or(rest.len()).max(first.len_utf8()));
        Some(token)
    })
}
