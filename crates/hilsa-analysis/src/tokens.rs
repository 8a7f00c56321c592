//! A file's tokens as they are written, and what their brackets and punctuation show.
//!
//! The checker says what each name means. This says only where things begin and end, which it must do for text that
//! does not parse, that is in a macro's definition, or that the preprocessor skips.

use std::ops::Range;

use hilsa_syntax::{Lexeme, lexemes};

use crate::Kind;

/// A walk through the tokens stays in one zone: the code that is read, one skipped branch, or one directive.
#[derive(Clone)]
struct Zone {
    tokens: Range<usize>,
    is_directive: bool,
}

const CODE: u32 = 0;

#[derive(Clone)]
struct Token {
    lexeme: Lexeme,
    zone: u32,
    range: Range<u32>,
}

pub struct Tokens<'t> {
    pub text: &'t str,
    tokens: Vec<Token>,
    zones: Vec<Zone>,
    pub comments: Vec<Range<usize>>,
}

pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind(['\n', '\r']).map_or(0, |end| end + 1)
}

impl<'t> Tokens<'t> {
    /// `inactive` are the skipped branches, in order.
    pub fn new(text: &'t str, inactive: &[Range<usize>]) -> Tokens<'t> {
        let mut zones = vec![Zone { tokens: 0..0, is_directive: false }; 1 + inactive.len()];
        let (mut tokens, mut comments, mut branch) = (Vec::with_capacity(text.len() / 5), Vec::new(), 0);
        let mut zone_of_line = None;
        for (lexeme, range) in lexemes(text) {
            match lexeme {
                Lexeme::Comment => comments.push(range),
                Lexeme::LineEnd => zone_of_line = None,
                _ => {
                    let zone = *zone_of_line.get_or_insert_with(|| {
                        if &text[range.clone()] == "#" {
                            zones.push(Zone { tokens: 0..0, is_directive: true });
                            return zones.len() - 1;
                        }
                        branch += inactive[branch..].partition_point(|branch| branch.end <= range.start);
                        inactive.get(branch).filter(|it| it.start <= range.start).map_or(0, |_| branch + 1)
                    });
                    let held = &mut zones[zone].tokens;
                    *held = if held.end == 0 { tokens.len() } else { held.start }..tokens.len() + 1;
                    tokens.push(Token { lexeme, zone: zone as u32, range: range.start as u32..range.end as u32 });
                }
            }
        }
        Tokens { text, tokens, zones, comments }
    }

    pub fn all(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    pub fn range(&self, token: usize) -> Range<usize> {
        self.tokens[token].range.start as usize..self.tokens[token].range.end as usize
    }

    /// The bytes from one token to another.
    pub fn between(&self, first: usize, last: usize) -> Range<usize> {
        self.range(first).start..self.range(last).end
    }

    pub fn spelling(&self, token: usize) -> &'t str {
        &self.text[self.range(token)]
    }

    pub fn lexeme(&self, token: usize) -> Lexeme {
        self.tokens[token].lexeme
    }

    pub fn is_word(&self, token: usize) -> bool {
        self.lexeme(token) == Lexeme::Word
    }

    /// Whether it is neither skipped nor in a directive.
    pub fn is_code(&self, token: usize) -> bool {
        self.tokens[token].zone == CODE
    }

    /// How many tokens start before an offset.
    pub fn count_before(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| (token.range.start as usize) < offset)
    }

    pub fn starting_at(&self, offset: usize) -> Option<usize> {
        Some(self.count_before(offset)).filter(|&token| token < self.tokens.len() && self.range(token).start == offset)
    }

    /// The word that a cursor is in or at the end of.
    pub fn word_at(&self, offset: usize) -> Option<usize> {
        let touching = (0..self.count_before(offset + 1)).rev().take_while(|&token| self.range(token).end >= offset);
        touching.into_iter().find(|&token| self.is_word(token))
    }

    /// The tokens of each directive, from its `#`.
    pub fn directives(&self) -> impl Iterator<Item = Range<usize>> {
        self.zones.iter().filter(|zone| zone.is_directive).map(|zone| zone.tokens.clone())
    }

    pub fn directive_around(&self, token: usize) -> Option<Range<usize>> {
        Some(self.zone(token)).filter(|zone| zone.is_directive).map(|zone| zone.tokens.clone())
    }

    /// The word after the `#`.
    pub fn directive_name(&self, directive: &Range<usize>) -> &'t str {
        self.next_spelling(directive.start)
    }

    fn zone(&self, token: usize) -> &Zone {
        &self.zones[self.tokens[token].zone as usize]
    }

    pub fn after(&self, token: usize) -> impl Iterator<Item = (usize, &'t str)> {
        self.in_zone_of(token, token + 1..self.zone(token).tokens.end)
    }

    /// The nearest first.
    pub fn before(&self, token: usize) -> impl Iterator<Item = (usize, &'t str)> {
        self.in_zone_of(token, (self.zone(token).tokens.start..token).rev())
    }

    fn in_zone_of(&self, token: usize, others: impl Iterator<Item = usize>) -> impl Iterator<Item = (usize, &'t str)> {
        let zone = self.tokens[token].zone;
        others.filter(move |&other| self.tokens[other].zone == zone).map(|other| (other, self.spelling(other)))
    }

    pub fn previous(&self, token: usize) -> Option<usize> {
        self.before(token).next().map(|(previous, _)| previous)
    }

    pub fn next_spelling(&self, token: usize) -> &'t str {
        self.after(token).next().map_or("", |(_, spelling)| spelling)
    }

    pub fn previous_spelling(&self, token: usize) -> &'t str {
        self.before(token).next().map_or("", |(_, spelling)| spelling)
    }

    /// The tokens after one, to the end of its statement, each with how many more `(` and `[` are open before it.
    fn rest_of_statement(&self, token: usize) -> impl Iterator<Item = (usize, &'t str, i32)> {
        let rest = self.after(token).take_while(|(_, spelling)| !matches!(*spelling, ";" | "{" | "}"));
        rest.scan(0, |depth, (token, spelling)| {
            Some((token, spelling, std::mem::replace(depth, *depth + nesting(spelling))))
        })
    }

    /// Each `(` and `[` of its statement that is open at a token or opened by it, innermost first.
    pub fn open_brackets(&self, token: usize) -> impl Iterator<Item = usize> {
        let earlier = [(token, self.spelling(token))].into_iter().chain(self.before(token));
        let mut closed = 0;
        earlier.take_while(|(_, spelling)| !matches!(*spelling, ";" | "{" | "}")).filter_map(
            move |(token, spelling)| {
                closed -= nesting(spelling);
                (closed < 0).then(|| {
                    closed = 0;
                    token
                })
            },
        )
    }

    /// The `)` or `]` for a `(` or `[`, if it comes within the statement.
    pub fn closer(&self, opener: usize) -> Option<usize> {
        self.rest_of_statement(opener).find(|&(_, spelling, depth)| depth + nesting(spelling) < 0).map(|found| found.0)
    }

    /// The `(` that follows a callee's name and its template arguments.
    pub fn parenthesis_after(&self, name: usize) -> Option<usize> {
        let last = if self.next_spelling(name) == "<" { self.template_end(name)? } else { name };
        self.after(last).next().filter(|(_, spelling)| *spelling == "(").map(|(token, _)| token)
    }

    /// The reverse of [`Self::parenthesis_after`].
    pub fn name_before(&self, parenthesis: usize) -> Option<usize> {
        let earlier = self.before(parenthesis).take_while(|(_, spelling)| !matches!(*spelling, ";" | "{" | "}" | "("));
        let mut words = earlier.map(|(token, _)| token).filter(|&token| self.is_word(token));
        words.find(|&word| self.parenthesis_after(word) == Some(parenthesis))
    }

    /// The `>` that closes the `<` after a name, if what lies between could be template arguments.
    fn template_end(&self, name: usize) -> Option<usize> {
        let mut open = 0;
        for (token, spelling) in self.after(name) {
            open += match spelling {
                "<" => 1,
                ">" | ">>" => -(spelling.len() as i32),
                "," | "::" => 0,
                _ if self.lexeme(token) == Lexeme::Mark => return None,
                _ => 0,
            };
            if open <= 0 {
                return Some(token);
            }
        }
        None
    }

    /// A `(`, and then each comma between its arguments.
    pub fn separators(&self, parenthesis: usize) -> Vec<usize> {
        let (mut separators, mut template_end) = (vec![parenthesis], 0);
        for (token, spelling, depth) in self.rest_of_statement(parenthesis).take_while(|&(.., depth)| depth >= 0) {
            if spelling == "," && depth == 0 && token > template_end {
                separators.push(token);
            } else if self.is_word(token) && self.next_spelling(token) == "<" {
                template_end = template_end.max(self.template_end(token).unwrap_or(0));
            }
        }
        separators
    }

    /// The `}` for a `{`, or else the last token of its zone.
    fn block_end(&self, brace: usize) -> usize {
        let mut open = 1;
        let closes = |&(_, spelling): &(usize, &str)| {
            open += i32::from(spelling == "{") - i32::from(spelling == "}");
            open == 0
        };
        self.after(brace).find(closes).map_or(self.zone(brace).tokens.end - 1, |(token, _)| token)
    }

    /// Each `{` around a token, innermost first.
    fn open_braces(&self, token: usize) -> impl Iterator<Item = usize> {
        let mut closed = 0;
        self.before(token).filter_map(move |(token, spelling)| {
            let is_open = spelling == "{" && closed == 0;
            closed += i32::from(spelling == "}") - i32::from(spelling == "{" && !is_open);
            is_open.then_some(token)
        })
    }

    /// The first and the last token of the declaration of a name.
    pub fn declaration(&self, name: usize, kind: Kind) -> (usize, usize) {
        match (kind, self.directive_around(name)) {
            (Kind::Macro, Some(directive)) => (directive.start, directive.end - 1),
            (Kind::Parameter | Kind::TemplateParameter, _) => {
                (self.declaration_start(name, kind), self.head_end(name, kind))
            }
            _ => (self.declaration_start(name, kind), self.declaration_end(name, kind)),
        }
    }

    /// The first token of the declaration of a name. A comment or an empty line ends the search, since a macro's call
    /// before it may have no `;`.
    pub fn declaration_start(&self, name: usize, kind: Kind) -> usize {
        let is_listed = matches!(kind, Kind::Parameter | Kind::TemplateParameter | Kind::Enumerator);
        let (mut first, mut depth) = (name, 0);
        for (token, spelling) in self.before(name) {
            let gap = &self.text[self.range(token).end..self.range(first).start];
            depth -= nesting(spelling) + i32::from(spelling == "<") - i32::from(spelling == ">");
            let ends_list = is_listed && (depth < 0 || depth == 0 && spelling == ",");
            let is_apart = depth <= 0 && (gap.contains(['/', '#']) || gap.matches('\n').count() > 1);
            if matches!(spelling, ";" | "{" | "}") || ends_list || is_apart {
                break;
            }
            first = token;
        }
        first
    }

    /// The last token before the initialiser or the body.
    pub fn head_end(&self, name: usize, kind: Kind) -> usize {
        let is_beyond = |&(_, spelling, depth): &(usize, &str, i32)| match spelling {
            "=" => depth == 0,
            "," => depth == 0 && kind != Kind::Struct,
            ")" | ">" => depth == 0 && kind.is_local(),
            _ => false,
        };
        self.rest_of_statement(name).take_while(|next| !is_beyond(next)).last().map_or(name, |last| last.0)
    }

    /// The `;` or the body's `}`, or for an enumerator or one of several variables, the token before the comma.
    pub fn declaration_end(&self, name: usize, kind: Kind) -> usize {
        let is_listed = matches!(kind, Kind::Global | Kind::Constant | Kind::Field | Kind::Enumerator);
        let is_within = |&(_, spelling, depth): &(usize, &str, i32)| !(is_listed && spelling == "," && depth == 0);
        let last = self.rest_of_statement(name).take_while(is_within).last().map_or(name, |last| last.0);
        match self.after(last).next() {
            Some((brace, "{")) => self.block_end(brace),
            Some((semicolon, ";")) => semicolon,
            _ => last,
        }
    }

    /// The bytes in which a local or a parameter may be named, or a few more.
    pub fn scope(&self, name: usize, kind: Kind) -> Range<usize> {
        match (kind, self.directive_around(name)) {
            (Kind::Local, _) if let Some(brace) = self.open_braces(name).next() => {
                self.between(brace, self.block_end(brace))
            }
            (_, Some(directive)) => self.between(name, directive.end - 1),
            _ => self.between(name, self.declaration_end(name, kind)),
        }
    }

    pub fn is_in_template(&self, token: usize) -> bool {
        let mut heads = [token].into_iter().chain(self.open_braces(token));
        heads.any(|head| self.spelling(self.declaration_start(head, Kind::Function)) == "template")
    }

    /// Whether a name, or a part of it, is the target of an assignment or an increment.
    pub fn is_assigned(&self, name: usize) -> bool {
        let is_part = |&(token, spelling, depth): &(usize, &str, i32)| {
            depth > 0 || matches!(spelling, "." | "[") || self.is_word(token) && self.previous_spelling(token) == "."
        };
        let next = self.rest_of_statement(name).find(|next| !is_part(next)).map_or("", |next| next.1);
        let assigns = next.ends_with('=') && !matches!(next, "==" | "!=" | "<=" | ">=");
        assigns || [next, self.previous_spelling(name)].iter().any(|side| matches!(*side, "++" | "--"))
    }

    /// The comments on the lines just above a declaration's first token, or else the one after its last.
    pub fn comments_on(&self, first: usize, last: usize) -> Vec<&'t str> {
        let (mut start, end) = (self.range(first).start, self.range(last).end);
        let earlier = self.comments[..self.comments.partition_point(|comment| comment.end <= start)].iter().rev();
        let is_above = |comment: &&Range<usize>| {
            let gap = &self.text[comment.end..std::mem::replace(&mut start, comment.start)];
            let is_alone = self.text[line_start(self.text, start)..start].trim().is_empty();
            is_alone && gap.trim().is_empty() && gap.matches('\n').count() <= 1
        };
        let mut above: Vec<_> = earlier.take_while(is_above).collect();
        above.reverse();
        let next = self.comments.get(self.comments.partition_point(|comment| comment.start < end));
        let is_beside = |next: &&Range<usize>| self.text[end..next.start].trim_matches([' ', '\t', ',']).is_empty();
        above.extend(next.filter(|next| above.is_empty() && is_beside(next)));
        above.into_iter().map(|comment| &self.text[comment.clone()]).collect()
    }
}

fn nesting(spelling: &str) -> i32 {
    i32::from(matches!(spelling, "(" | "[")) - i32::from(matches!(spelling, ")" | "]"))
}
