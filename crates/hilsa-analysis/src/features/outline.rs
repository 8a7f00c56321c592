//! The declarations of a file as a tree, and a search among those of all files.

use std::ops::Range;

use hilsa_sema::observer::{Detail, Role};

use crate::model::{Describer, Name, View};
use crate::{Analysis, Document, Kind, Project};

/// The most that a search of the workspace gives.
const MOST_SYMBOLS: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    pub name: String,
    pub kind: Kind,
    pub detail: String,
    /// The names of the items around it, joined by `::`.
    pub container: String,
    pub path: String,
    /// The whole declaration.
    pub range: Range<usize>,
    pub name_range: Range<usize>,
    pub children: Vec<Item>,
}

impl Item {
    pub(super) fn without_children(&self) -> Item {
        let Item { name, detail, container, path, range, name_range, .. } = self;
        let [name, detail, container, path] = [name, detail, container, path].map(String::clone);
        let [range, name_range] = [range, name_range].map(Range::clone);
        Item { name, kind: self.kind, detail, container, path, range, name_range, children: Vec::new() }
    }
}

/// Each item, followed by those within it.
pub(super) fn flattened(items: &[Item]) -> impl Iterator<Item = &Item> {
    let mut unvisited: Vec<_> = items.iter().rev().collect();
    std::iter::from_fn(move || unvisited.pop().inspect(|item| unvisited.extend(item.children.iter().rev())))
}

impl Document<'_> {
    pub fn outline(&mut self) -> Vec<Item> {
        self.index(&self.path.clone()).outline.clone()
    }
}

impl Analysis {
    /// The items whose names have the letters of `query` in order, in either case. Closer matches come first.
    ///
    /// A file is checked only if some word in it matches, and not again until its own text changes.
    pub fn workspace_symbols(&mut self, project: &mut dyn Project, query: &str) -> Vec<Item> {
        let (query, mut indexes, mut count) = (query.to_ascii_lowercase(), Vec::new(), 0);
        for path in project.files() {
            let Ok(Some(source)) = project.load(&path) else { continue };
            let index = self.latest_index(&path, source.text()).or_else(|| {
                let mut words = source.text().split(|it: char| !it.is_alphanumeric() && it != '_');
                words.find(|word| word.len() >= query.len() && distance(word, &query).is_some())?;
                let unit = project.units(&path).into_iter().next()?;
                Some(self.index(project, &unit, &path))
            });
            count += index.as_ref().map_or(0, |index| index.outline.len());
            indexes.extend(index);
            // Editors ask this before anything is typed, and any items will do.
            if query.is_empty() && count >= MOST_SYMBOLS {
                break;
            }
        }
        let items = indexes.iter().flat_map(|index| flattened(&index.outline));
        let mut found: Vec<_> = items.filter_map(|item| Some((distance(&item.name, &query)?, item))).collect();
        found.sort_by_key(|&(distance, item)| (distance, item.name.len()));
        found.into_iter().take(MOST_SYMBOLS).map(|(_, item)| item.without_children()).collect()
    }
}

/// How many of a name's letters lie among those that match, and how many before them.
fn distance(name: &str, query: &str) -> Option<(usize, usize)> {
    let (mut letters, mut gaps) = (name.bytes().map(|letter| letter.to_ascii_lowercase()), (0, None));
    for wanted in query.bytes() {
        let skipped = letters.position(|letter| letter == wanted)?;
        gaps = if gaps.1.is_none() { (0, Some(skipped)) } else { (gaps.0 + skipped, gaps.1) };
    }
    Some((gaps.0, gaps.1.unwrap_or(0)))
}

pub(crate) fn outline_of(view: &View) -> Vec<Item> {
    // The body of a macro declares things only where the macro is called.
    let is_listed = |name: &&Name| {
        name.role == Role::Declaration
            && !name.kind.is_local()
            && (name.kind == Kind::Macro || view.tokens.is_code(name.token))
    };
    let mut names: Vec<_> = view.names.iter().filter(is_listed).collect();
    names.dedup_by_key(|name| name.token);
    // The items that are still open, outermost first.
    let (mut outline, mut open) = (Vec::new(), Vec::<Item>::new());
    let mut close = |open: &mut Vec<Item>| {
        let Some(item) = open.pop() else { return };
        open.last_mut().map_or(&mut outline, |parent| &mut parent.children).push(item);
    };
    for name in names {
        let mut item = item_of(view, name);
        while let Some(last) = open.last_mut().filter(|last| !holds(last, &item)) {
            // A function that lacks a `}` ends where the next one starts.
            if last.kind.is_function() && item.range.start >= last.name_range.end {
                last.range.end = last.range.end.min(item.range.start);
            }
            close(&mut open);
        }
        if let Some(parent) = open.last() {
            item.range = item.range.start.max(parent.range.start)..item.range.end.min(parent.range.end);
        }
        item.container = open.iter().map(|outer| outer.name.as_str()).collect::<Vec<_>>().join("::");
        open.push(item);
    }
    while !open.is_empty() {
        close(&mut open);
    }
    outline
}

fn holds(outer: &Item, inner: &Item) -> bool {
    let may_hold = match outer.kind {
        Kind::Function => inner.kind != Kind::Function,
        Kind::Method => !inner.kind.is_function(),
        kind => matches!(kind, Kind::Struct | Kind::Enum | Kind::Namespace | Kind::Buffer),
    };
    may_hold && inner.name_range.end <= outer.range.end
}

fn item_of(view: &View, name: &Name) -> Item {
    let (tokens, check) = (&view.tokens, view.check);
    let (first, last) = tokens.declaration(name.token, name.kind);
    let spelling = match name.detail {
        Detail::Function(id) => &check.observed.names()[check.observed.program().functions[id].name],
        _ => view.spelling(name),
    };
    let is_generic = tokens.spelling(first) == "template";
    Item {
        name: spelling.to_owned(),
        kind: name.kind,
        detail: if is_generic { String::new() } else { Describer::new(check).detail(name) },
        container: String::new(),
        path: view.path.clone(),
        range: tokens.between(first, last),
        name_range: name.range.clone(),
        children: Vec::new(),
    }
}
