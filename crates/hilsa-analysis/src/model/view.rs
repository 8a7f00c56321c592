//! One file of a check: its tokens, and what the preprocessor and the checker took each of its names to mean.

use std::ops::Range;
use std::rc::Rc;

use hilsa_base::{FileId, Span};
use hilsa_sema::observer::{self, Detail, Occurrence, Role};
use hilsa_sema::tree::{Program, Storage};
use hilsa_sema::types::{Modifiers, TypeId};
use hilsa_syntax::{MacroRole, Sight};
use rustc_hash::FxHashMap;

use crate::Kind;
use crate::check::Check;
use crate::tokens::{Tokens, line_start};

/// A local in a macro's body has a meaning for each call, and comparing all of those would take quadratic time.
const MOST_COMPARED: usize = 64;
/// Finding each one's scope takes a walk through its block.
const MOST_LOCALS: usize = 200;

/// One meaning of a name in the text.
#[derive(Clone)]
pub struct Name<'c> {
    pub range: Range<usize>,
    pub token: usize,
    pub kind: Kind,
    pub role: Role,
    /// The name in its first declaration, or all of a macro's definition from its name on.
    pub declaration: Span,
    pub ty: TypeId,
    pub detail: Detail<'c>,
}

impl<'c> Name<'c> {
    /// It has no place yet.
    pub fn of(&Occurrence { role, referent, .. }: &Occurrence<'c>, program: &Program) -> Name<'c> {
        let is_constant = match referent.detail {
            Detail::Global(id) => {
                let global = &program.globals[id];
                global.storage == Storage::Static && global.variable.modifiers.contains(Modifiers::CONST)
            }
            other => matches!(other, Detail::Value(_)),
        };
        let kind = match referent.kind {
            observer::Kind::Local => Kind::Local,
            observer::Kind::Parameter => Kind::Parameter,
            observer::Kind::Global if is_constant => Kind::Constant,
            observer::Kind::Global => Kind::Global,
            observer::Kind::Field => Kind::Field,
            observer::Kind::Function => Kind::Function,
            observer::Kind::Method | observer::Kind::BuiltinMethod => Kind::Method,
            observer::Kind::Intrinsic => Kind::Intrinsic,
            observer::Kind::Swizzle => Kind::Swizzle,
            observer::Kind::Enumerator => Kind::Enumerator,
            observer::Kind::Struct | observer::Kind::Template => Kind::Struct,
            observer::Kind::Enum => Kind::Enum,
            observer::Kind::Alias => Kind::Alias,
            observer::Kind::BuiltinType => Kind::BuiltinType,
            observer::Kind::Namespace => Kind::Namespace,
            observer::Kind::Buffer => Kind::Buffer,
            observer::Kind::TemplateParameter => Kind::TemplateParameter,
            observer::Kind::Attribute => Kind::Attribute,
        };
        Name { ty: referent.ty, detail: referent.detail, ..Name::untyped(kind, role, referent.declaration) }
    }

    pub fn untyped(kind: Kind, role: Role, declaration: Span) -> Name<'c> {
        Name { range: 0..0, token: 0, kind, role, declaration, ty: TypeId::VOID, detail: Detail::None }
    }

    fn at(self, tokens: &Tokens, token: usize) -> Name<'c> {
        Name { range: tokens.range(token), token, ..self }
    }
}

/// Where a declaration's name is written, by which every unit knows it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub offset: u32,
    pub path: Rc<str>,
}

/// Finds keys, and lets them share their paths.
pub struct Keys<'c> {
    check: &'c Check,
    paths: FxHashMap<&'c str, Rc<str>>,
    known: FxHashMap<u32, Option<Key>>,
}

impl<'c> Keys<'c> {
    pub fn new(check: &'c Check) -> Keys<'c> {
        Keys { check, paths: FxHashMap::default(), known: FxHashMap::default() }
    }

    pub fn of(&mut self, span: Span) -> Option<Key> {
        let find = || {
            let extent = self.check.written(span)?;
            let path = self.paths.entry(&extent.file.path).or_insert_with_key(|&path| path.into());
            Some(Key { offset: extent.range.start as u32, path: path.clone() })
        };
        self.known.entry(span.start).or_insert_with(find).clone()
    }
}

pub struct View<'c> {
    pub check: &'c Check,
    pub path: String,
    pub tokens: Tokens<'c>,
    /// In the order of the text. Those in a macro's body are here, and not where the macro is called.
    pub names: Vec<Name<'c>>,
    /// The whole lines of each skipped branch.
    pub inactive: Vec<Range<usize>>,
    /// The offset of the file name in each `#include`.
    pub includes: Vec<(usize, FileId)>,
}

impl<'c> View<'c> {
    pub fn new(check: &'c Check, path: &str) -> View<'c> {
        let (text, offset_of) = (check.inputs.text(path).unwrap_or_default(), check.offsets_in(path));
        let (mut found, mut skipped, mut includes) = (Vec::new(), Vec::new(), Vec::new());
        for (start, sighting) in check.sightings().filter_map(|it| Some((offset_of(it.span.start)?, it))) {
            let end = start + sighting.span.end.saturating_sub(sighting.span.start) as usize;
            match sighting.sight {
                Sight::Macro { role, definition } => {
                    let role = if role == MacroRole::Defined { Role::Declaration } else { Role::Use };
                    found.push(Name { range: start..end, ..Name::untyped(Kind::Macro, role, definition) });
                }
                Sight::Include(file) => includes.push((start, file)),
                Sight::Skipped => skipped.extend(lines_between(text, start..end)),
            }
        }
        for (start, occurrence) in check.occurrences().filter_map(|it| Some((offset_of(it.span.start)?, it))) {
            if matches!(occurrence.role, Role::Declaration | Role::Use | Role::Candidate) {
                let end = start + occurrence.span.end.saturating_sub(occurrence.span.start) as usize;
                found.push(Name { range: start..end, ..Name::of(occurrence, check.observed.program()) });
            }
        }
        found.sort_by_key(|name| name.range.start);

        // A file that is included twice may skip a branch only once.
        skipped.retain(|branch| {
            let next = found.get(found.partition_point(|name| name.range.start < branch.start));
            next.is_none_or(|name| name.range.start >= branch.end)
        });
        skipped.sort_by_key(|branch| (branch.start, usize::MAX - branch.end));
        skipped.dedup_by(|inner, outer| inner.start < outer.end);

        let tokens = Tokens::new(text, &skipped);
        let mut names = distinct_names(&found, &tokens);
        let definitions = names.iter().filter(|name| name.kind == Kind::Macro && name.role == Role::Declaration);
        let parameters: Vec<_> = definitions.flat_map(|name| macro_parameters(name, &tokens)).collect();
        names.extend(parameters);
        names.sort_by_key(|name| name.token);
        View { check, path: path.to_owned(), tokens, names, inactive: skipped, includes }
    }

    pub fn spelling(&self, name: &Name) -> &'c str {
        &self.tokens.text[name.range.clone()]
    }

    pub fn meanings(&self, token: usize) -> &[Name<'c>] {
        let rest = &self.names[self.names.partition_point(|name| name.token < token)..];
        &rest[..rest.partition_point(|name| name.token == token)]
    }

    /// The meanings of the word at a cursor. Where nothing has read it, those of the declarations with its name.
    pub fn meanings_at(&self, offset: usize) -> Vec<Name<'c>> {
        let Some(token) = self.tokens.word_at(offset) else { return Vec::new() };
        match self.meanings(token) {
            [] if !self.tokens.is_code(token) || self.tokens.is_in_template(token) => self.guess(token),
            known => known.to_vec(),
        }
    }

    /// The locals and parameters whose scopes an offset is in, by their brackets alone. The latest comes first.
    pub fn locals_at(&self, offset: usize, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = &Name<'c>> {
        let earlier = self.names[..self.names.partition_point(|name| name.range.end < offset)].iter().rev();
        let locals = earlier
            .filter(move |it| it.role == Role::Declaration && it.kind.is_local() && is_wanted(self.spelling(it)));
        locals.take(MOST_LOCALS).filter(move |local| self.tokens.scope(local.token, local.kind).contains(&offset))
    }

    fn guess(&self, token: usize) -> Vec<Name<'c>> {
        let (word, is_member) = (self.tokens.spelling(token), self.tokens.previous_spelling(token) == ".");
        let mut namesakes = self.locals_at(self.tokens.range(token).start, |name| !is_member && name == word);
        let found: Vec<_> = match namesakes.next() {
            Some(local) => vec![local.clone()],
            None => self.check.declarations_named(word).filter(|name| name.kind.is_member() == is_member).collect(),
        };
        found.into_iter().map(|name| Name { role: Role::Use, ..name.at(&self.tokens, token) }).collect()
    }
}

impl Check {
    /// All but the local ones, each with the span of its own name. Macros come first.
    pub fn declarations(&self) -> impl Iterator<Item = (Span, Name<'_>)> {
        let macros = self.sightings().filter_map(|sighting| match sighting.sight {
            Sight::Macro { role: MacroRole::Defined, definition } => {
                Some((sighting.span, Name::untyped(Kind::Macro, Role::Declaration, definition)))
            }
            _ => None,
        });
        let declared = self.occurrences().filter(|occurrence| occurrence.role == Role::Declaration);
        let names = declared.map(|occurrence| (occurrence.span, Name::of(occurrence, self.observed.program())));
        macros.chain(names.filter(|(_, name)| !name.kind.is_local()))
    }

    fn declarations_named<'c>(&'c self, word: &str) -> impl Iterator<Item = Name<'c>> {
        self.declarations().filter(move |&(span, _)| self.spells(span, word)).map(|(_, name)| name)
    }

    pub fn spells(&self, span: Span, word: &str) -> bool {
        span.end.wrapping_sub(span.start) as usize == word.len() && self.observed.sources().text(span) == Some(word)
    }
}

/// The whole lines after that of one offset and before that of another.
fn lines_between(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let start = range.start + text.get(range.clone())?.find('\n')? + 1;
    Some(start..line_start(text, range.end)).filter(|lines| !lines.is_empty())
}

/// Drops repeats, the candidates of a call that some instance has resolved, and operators, whose spans are no names.
fn distinct_names<'c>(found: &[Name<'c>], tokens: &Tokens) -> Vec<Name<'c>> {
    let mut names: Vec<Name> = Vec::with_capacity(found.len());
    for group in found.chunk_by(|first, second| first.range.start == second.range.start) {
        let Some(token) = tokens.starting_at(group[0].range.start).filter(|&it| tokens.is_word(it)) else { continue };
        let is_whole = |name: &&Name| {
            name.range == tokens.range(token) || name.kind == Kind::BuiltinType || tokens.spelling(token) == "operator"
        };
        let (first, is_resolved) = (names.len(), group.iter().filter(is_whole).any(|name| name.role == Role::Use));
        for name in group.iter().filter(is_whole).filter(|name| !is_resolved || name.role != Role::Candidate) {
            let is_same = |known: &Name| match (known.detail, name.detail) {
                (Detail::Builtin(known), Detail::Builtin(new)) => std::ptr::eq(known, new),
                _ => (known.declaration, known.role) == (name.declaration, name.role),
            };
            if !names[first..].iter().rev().take(MOST_COMPARED).any(is_same) {
                names.push(name.clone().at(tokens, token));
            }
        }
    }
    names
}

/// The parameters in a `#define`, and their uses.
fn macro_parameters<'c>(name: &Name, tokens: &Tokens) -> Vec<Name<'c>> {
    let Some(opener) = tokens.starting_at(name.range.end).filter(|&next| tokens.spelling(next) == "(") else {
        return Vec::new();
    };
    let (list_end, mut declared) = (tokens.closer(opener).unwrap_or(opener), FxHashMap::default());
    let words = tokens.after(opener).filter(|&(token, _)| tokens.is_word(token));
    let parameter = |(token, word): (usize, &str)| {
        let role = if token < list_end { Role::Declaration } else { Role::Use };
        if role == Role::Declaration {
            let start = name.declaration.start + (tokens.range(token).start - name.range.start) as u32;
            declared.insert(word.to_owned(), Span::new(start, start + word.len() as u32));
        }
        Some(Name::untyped(Kind::Parameter, role, *declared.get(word)?).at(tokens, token))
    };
    words.filter_map(parameter).collect()
}
