//! The declarations of a file, as a tree.

use std::ops::Range;

use hilsa_sema::observer::{Detail, Role};

use super::describe::Describer;
use super::view::{Name, View};
use crate::Kind;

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
    pub(crate) fn without_children(&self) -> Item {
        let Item { name, detail, container, path, range, name_range, .. } = self;
        let [name, detail, container, path] = [name, detail, container, path].map(String::clone);
        let [range, name_range] = [range, name_range].map(Range::clone);
        Item { name, kind: self.kind, detail, container, path, range, name_range, children: Vec::new() }
    }
}

/// Each item, followed by those within it.
pub fn flattened(items: &[Item]) -> impl Iterator<Item = &Item> {
    let mut unvisited: Vec<_> = items.iter().rev().collect();
    std::iter::from_fn(move || unvisited.pop().inspect(|item| unvisited.extend(item.children.iter().rev())))
}

pub fn outline_of(view: &View) -> Vec<Item> {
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
