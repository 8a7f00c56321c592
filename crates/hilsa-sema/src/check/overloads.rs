//! Overload sets: the functions that share a name.
//!
//! The overloads that one scope declares are a *family*, which only grows. What a name stands for at some point is a
//! prefix of one family or of several, so declaring a function or joining two sets does not visit their members.

use std::hash::BuildHasher;

use bumpalo::Bump;
use cranelift_entity::entity_impl;
use hilsa_base::layered::LayeredTable;
use hilsa_syntax::lookup::ScopeId;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::tree::{FunctionId, Program};
use crate::types::{TemplateId, TypeId};

/// A family of this size gets an index, so that a call need not rank every member.
const INDEXED_SIZE: usize = 16;
/// The most parameters that one key of an index covers.
const LONGEST_KEY: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overload {
    Function(FunctionId),
    Template(TemplateId),
}

pub type Candidates = SmallVec<[Overload; 8]>;

#[derive(Clone, Copy, PartialEq, Eq)]
struct FamilyId(u32);
entity_impl!(FamilyId, "family");

#[derive(Clone)]
struct Family {
    owner: ScopeId,
    members: SmallVec<[Overload; 2]>,
    index: Option<Box<Index>>,
}

/// Lists of positions in a family, in rising order.
#[derive(Clone, Default)]
struct Index {
    /// The functions that have given types for one parameter, or for the first few, by the hash of those.
    functions: FxHashMap<u64, Vec<usize>>,
    templates: Vec<usize>,
    length: usize,
}

/// The keys for parameters that have these positions and types.
fn keys(types: &[(usize, TypeId)]) -> impl Iterator<Item = u64> {
    let leading = types.iter().enumerate().take_while(|(index, (position, _))| index == position).count();
    let starts = (2..=leading.min(LONGEST_KEY)).map(|length| &types[..length]);
    types.chunks(1).chain(starts).map(|key| FxBuildHasher.hash_one(key))
}

impl Family {
    fn push(&mut self, member: Overload, program: &Program) {
        self.members.push(member);
        if self.members.len() < INDEXED_SIZE {
            return;
        }
        let index = self.index.get_or_insert_default();
        for position in std::mem::replace(&mut index.length, self.members.len())..self.members.len() {
            let Overload::Function(id) = self.members[position] else {
                index.templates.push(position);
                continue;
            };
            let types = program.functions[id].parameters().iter().map(|parameter| parameter.ty);
            for key in keys(&types.enumerate().collect::<SmallVec<[_; 8]>>()) {
                index.functions.entry(key).or_default().push(position);
            }
        }
    }
}

/// The first `count` members of a family, and those of other families that `using` or the arguments bring in.
#[derive(Clone, Copy)]
pub struct Overloads<'a> {
    family: FamilyId,
    count: usize,
    others: Option<&'a Overloads<'a>>,
}

impl<'a> Overloads<'a> {
    fn parts(&self) -> impl Iterator<Item = &Overloads<'a>> {
        std::iter::successors(Some(self), |part| part.others)
    }

    pub fn joined(&'a self, other: &'a Overloads<'a>, arena: &'a Bump) -> &'a Overloads<'a> {
        other.parts().fold(self, |all, new| {
            if all.parts().any(|part| part.family == new.family && part.count >= new.count) {
                return all;
            }
            let kept = all.parts().filter(|part| part.family != new.family);
            let others = kept.fold(None, |others, &part| Some(&*arena.alloc(Overloads { others, ..part })));
            arena.alloc(Overloads { others, ..*new })
        })
    }

    /// Whether [`OverloadSets::members_taking`] can leave any member out.
    pub fn is_indexed(&self) -> bool {
        self.parts().any(|part| part.count >= INDEXED_SIZE)
    }
}

#[derive(Clone, Default)]
pub struct OverloadSets {
    families: LayeredTable<FamilyId, Family>,
}

impl OverloadSets {
    pub fn freeze(&mut self) {
        self.families.freeze();
    }

    /// Adds a member to `own`, the family that `owner` has so far under the name, and returns the whole family.
    pub fn add<'a>(
        &mut self,
        owner: ScopeId,
        own: Option<Overloads>,
        member: Overload,
        program: &Program,
    ) -> Overloads<'a> {
        let new = || self.families.push(Family { owner, members: SmallVec::new(), index: None });
        let family = own.map_or_else(new, |own| own.family);
        self.families[family].push(member, program);
        Overloads { family, count: self.families[family].members.len(), others: None }
    }

    /// The scope that declares the first of them.
    pub fn owner(&self, overloads: &Overloads) -> ScopeId {
        self.families[overloads.family].owner
    }

    /// Those of `overloads` that `owner` itself declares.
    pub fn declared_by<'a>(&self, overloads: &Overloads<'a>, owner: ScopeId) -> Option<Overloads<'a>> {
        overloads.parts().find(|part| self.owner(part) == owner).map(|&own| Overloads { others: None, ..own })
    }

    /// The function that is the only member, as it is for most names.
    pub fn sole_function(&self, overloads: &Overloads) -> Option<FunctionId> {
        let Overloads { family, count: 1, others: None } = *overloads else { return None };
        if let Overload::Function(id) = self.families[family].members[0] { Some(id) } else { None }
    }

    pub fn members(&self, overloads: &Overloads) -> Candidates {
        let mut candidates = Candidates::new();
        overloads.parts().for_each(|it| candidates.extend_from_slice(&self.families[it.family].members[..it.count]));
        candidates
    }

    /// At least the templates, and the functions that have each of `types` for the parameter at that position.
    pub fn members_taking(&self, overloads: &Overloads, types: &[(usize, TypeId)], program: &Program) -> Candidates {
        let may_take = |&overload: &Overload| {
            let Overload::Function(id) = overload else { return true };
            let parameters = program.functions[id].parameters();
            types.iter().all(|&(position, ty)| parameters.get(position).is_some_and(|parameter| parameter.ty == ty))
        };
        let mut candidates = Candidates::new();
        for part in overloads.parts() {
            let family = &self.families[part.family];
            let members = &family.members[..part.count];
            let Some(index) = family.index.as_ref().filter(|_| !types.is_empty()) else {
                candidates.extend_from_slice(members);
                continue;
            };
            let lists = keys(types).map(|key| index.functions.get(&key).map_or(&[][..], Vec::as_slice));
            let shortest = lists.min_by_key(|list| list.len()).unwrap_or_default();
            let listed = shortest.iter().chain(&index.templates).filter_map(|&position| members.get(position).copied());
            candidates.extend(listed.filter(may_take));
        }
        candidates
    }
}
