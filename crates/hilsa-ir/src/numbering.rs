//! Value numbering: a scoped hash table of the values in scope, keyed by what they compute.
//!
//! Scopes end in the reverse of the order in which they begin, so the table is a stack whose entries are chained into
//! buckets, and ending a scope pops it.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::{InstId, Op, Value};

/// It must be [`reset`](Self::reset) before it is used.
#[derive(Default)]
pub(crate) struct Numbering {
    /// One more than the place of each bucket's latest entry. The length is a power of two.
    buckets: Vec<u32>,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    id: InstId,
    hash: u32,
    /// What its bucket held before.
    older: u32,
}

/// It leaves out the type, which the operation and its operands nearly always imply.
#[inline(always)]
pub(crate) fn hash(op: Op, operands: &[Value]) -> u32 {
    let mut hasher = FxHasher::default();
    op.hash(&mut hasher);
    operands.iter().for_each(|operand| operand.hash(&mut hasher));
    hasher.finish() as u32
}

impl Numbering {
    /// Empties it, with room for so many entries.
    pub fn reset(&mut self, entries: usize) {
        self.buckets.clear();
        self.buckets.resize(entries.max(16).next_power_of_two(), 0);
        self.entries.clear();
        self.entries.reserve(entries / 2);
    }

    #[inline(always)]
    pub fn find(&self, hash: u32, is_equal: impl Fn(InstId) -> bool) -> Option<InstId> {
        let mut next = self.buckets[self.bucket(hash)];
        while let Some(entry) = self.entries.get((next as usize).wrapping_sub(1)) {
            if entry.hash == hash && is_equal(entry.id) {
                return Some(entry.id);
            }
            next = entry.older;
        }
        None
    }

    #[inline(always)]
    pub fn insert(&mut self, hash: u32, id: InstId) {
        if self.entries.len() == self.buckets.len() {
            self.grow();
        }
        let bucket = self.bucket(hash);
        self.entries.push(Entry { id, hash, older: self.buckets[bucket] });
        self.buckets[bucket] = self.entries.len() as u32;
    }

    /// Forgets the instructions from `start` on.
    #[inline]
    pub fn leave_scope(&mut self, start: InstId) {
        while let Some(entry) = self.entries.pop_if(|entry| entry.id >= start) {
            let bucket = self.bucket(entry.hash);
            self.buckets[bucket] = entry.older;
        }
    }

    #[inline(always)]
    fn bucket(&self, hash: u32) -> usize {
        hash as usize & (self.buckets.len() - 1)
    }

    #[cold]
    fn grow(&mut self) {
        let entries = std::mem::take(&mut self.entries);
        self.reset(4 * entries.len());
        entries.into_iter().for_each(|entry| self.insert(entry.hash, entry.id));
    }
}
