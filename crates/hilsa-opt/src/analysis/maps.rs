//! The containers in which analyses keep their facts.

use std::ops::{Index, IndexMut, Range};

use hilsa_ir::{Body, InstId, Value};
use smallvec::SmallVec;

/// One item for each instruction of a body, and one that all constants share.
#[derive(Default)]
pub(crate) struct PerInst<T>(Vec<T>);

impl<T: Clone> PerInst<T> {
    pub fn new(body: &Body, first: T) -> PerInst<T> {
        PerInst(vec![first; body.len() + 1])
    }

    pub fn fill(&mut self, ids: Range<InstId>, item: T) {
        self.0[ids.start.as_u32() as usize..ids.end.as_u32() as usize].fill(item);
    }
}

impl<T> Index<InstId> for PerInst<T> {
    type Output = T;

    fn index(&self, id: InstId) -> &T {
        &self.0[id.as_u32() as usize]
    }
}

impl<T> IndexMut<InstId> for PerInst<T> {
    fn index_mut(&mut self, id: InstId) -> &mut T {
        &mut self.0[id.as_u32() as usize]
    }
}

impl<T> Index<Value> for PerInst<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, value: Value) -> &T {
        &self.0[value.slot(self.0.len())]
    }
}

impl<T> IndexMut<Value> for PerInst<T> {
    #[inline(always)]
    fn index_mut(&mut self, value: Value) -> &mut T {
        let slot = value.slot(self.0.len());
        &mut self.0[slot]
    }
}

/// One fact for each lane of a vector, or a single fact that holds for all of a value.
#[derive(Clone, PartialEq)]
pub(crate) struct PerComponent<T>(SmallVec<[T; 4]>);

impl<T: Copy> PerComponent<T> {
    pub fn all(fact: T) -> PerComponent<T> {
        PerComponent::from_iter([fact])
    }

    pub fn get(&self, lane: usize) -> T {
        self.0[lane.min(self.len() - 1)]
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = T> {
        self.0.iter().copied()
    }

    pub fn map<U>(&self, change: impl FnMut(T) -> U) -> PerComponent<U> {
        self.iter().map(change).collect()
    }

    pub fn zip_with<U>(&self, other: &PerComponent<T>, mut combine: impl FnMut(T, T) -> U) -> PerComponent<U> {
        (0..self.len().max(other.len())).map(|lane| combine(self.get(lane), other.get(lane))).collect()
    }
}

impl<T: Copy + Default> Default for PerComponent<T> {
    fn default() -> PerComponent<T> {
        PerComponent::all(T::default())
    }
}

impl<T> FromIterator<T> for PerComponent<T> {
    fn from_iter<I: IntoIterator<Item = T>>(facts: I) -> PerComponent<T> {
        PerComponent(facts.into_iter().collect())
    }
}
