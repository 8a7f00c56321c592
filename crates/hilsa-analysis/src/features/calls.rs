//! The call hierarchy. A macro with parameters counts as a function, so the calls in its body are its own.

use std::ops::Range;

use hilsa_sema::observer::Role;

use super::definition::definitions_of;
use super::references::references_in;
use crate::model::{Name, View, flattened};
use crate::search::Effort;
use crate::{Access, Document, Item, Kind, Place};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    /// The caller of an incoming call, or the callee of an outgoing one.
    pub item: Item,
    /// In the caller's file.
    pub sites: Vec<Range<usize>>,
}

fn is_callable(view: &View, name: &Name) -> bool {
    matches!(name.kind, Kind::Function | Kind::Method)
        || name.kind == Kind::Macro && view.tokens.next_spelling(name.token) == "("
}

fn add(calls: &mut Vec<Call>, item: &Item, site: Range<usize>) {
    match calls.iter_mut().find(|call| call.item.name_range == item.name_range && call.item.path == item.path) {
        Some(call) => call.sites.extend((!call.sites.contains(&site)).then_some(site)),
        None => calls.push(Call { item: item.without_children(), sites: vec![site] }),
    }
}

impl Document<'_> {
    /// The definition of the function that is named at a cursor.
    pub fn callable(&mut self, offset: usize) -> Option<Item> {
        let check = self.check();
        let view = View::new(&check, &self.path);
        let name = view.meanings_at(offset).into_iter().find(|name| is_callable(&view, name))?;
        self.item_at(definitions_of(&check, &name).first()?)
    }

    /// `offset` is that of an item's name.
    pub fn incoming_calls(&mut self, offset: usize) -> Vec<Call> {
        let Some(mut subject) = self.subject(offset) else { return Vec::new() };
        let (indexes, mut calls) = (self.search(&subject, &subject.name, Effort::Quick), Vec::new());
        subject.follow_declarations(&indexes);
        for index in &indexes {
            for site in references_in(index, &subject).into_iter().filter(|it| it.access != Access::Declaration) {
                let around = flattened(&index.outline).filter(|item| item.range.contains(&site.place.range.start));
                if let Some(caller) = around.last() {
                    add(&mut calls, caller, site.place.range);
                }
            }
        }
        calls
    }

    pub fn outgoing_calls(&mut self, offset: usize) -> Vec<Call> {
        let check = self.check();
        let (view, mut calls) = (View::new(&check, &self.path), Vec::new());
        let caller = view.tokens.word_at(offset).and_then(|token| self.item_at(&self.place(view.tokens.range(token))));
        let Some(caller) = caller else { return calls };
        let within = view.names.iter().filter(|name| caller.range.contains(&name.range.start));
        let mut sites: Vec<_> = within.filter(|it| it.role != Role::Declaration && is_callable(&view, it)).collect();
        sites.sort_by_key(|name| name.declaration);
        for group in sites.chunk_by(|first, second| first.declaration == second.declaration) {
            if let Some(callee) = definitions_of(&check, group[0]).first().and_then(|place| self.item_at(place)) {
                group.iter().for_each(|site| add(&mut calls, &callee, site.range.clone()));
            }
        }
        calls.sort_by_key(|call| call.sites[0].start);
        calls
    }

    fn item_at(&mut self, place: &Place) -> Option<Item> {
        flattened(&self.index(&place.path).outline).find(|it| it.name_range == place.range).map(Item::without_children)
    }
}
