//! The layered hash tables. Entries are kept in the order of insertion, and a hash index finds their positions.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::table::Entries;

/// The positions of another table's entries, by hash. Freezing copies it, which takes five bytes for each entry.
#[derive(Clone, Debug, Default)]
pub(crate) struct HashIndex {
    pub top: HashTable<u32>,
    base: Option<Arc<HashTable<u32>>>,
}

impl HashIndex {
    #[inline(always)]
    pub fn find(&self, hash: u64, is_wanted: impl Fn(u32) -> bool) -> Option<u32> {
        let own = self.top.find(hash, |&position| is_wanted(position));
        own.copied().or_else(|| self.base.is_some().then(|| self.find_in_base(hash, is_wanted))?)
    }

    #[inline(never)]
    pub fn find_in_base(&self, hash: u64, is_wanted: impl Fn(u32) -> bool) -> Option<u32> {
        self.base.as_ref()?.find(hash, |&position| is_wanted(position)).copied()
    }

    pub fn freeze(&mut self, hash: impl Fn(&u32) -> u64) {
        for position in std::mem::take(&mut self.top) {
            Arc::make_mut(self.base.get_or_insert_default()).insert_unique(hash(&position), position, &hash);
        }
    }
}

#[derive(Clone, Debug)]
pub struct LayeredMap<K, V> {
    entries: Entries<(K, V)>,
    index: HashIndex,
}

impl<K, V> Default for LayeredMap<K, V> {
    fn default() -> Self {
        LayeredMap { entries: Entries::default(), index: HashIndex::default() }
    }
}

impl<K: Clone + Eq + Hash, V: Clone> LayeredMap<K, V> {
    #[inline]
    fn position(&self, key: &K) -> Option<usize> {
        let is_wanted = |position| self.entries.at(position as usize).0 == *key;
        self.index.find(FxBuildHasher.hash_one(key), is_wanted).map(|position| position as usize)
    }

    fn hasher(entries: &Entries<(K, V)>) -> impl Fn(&u32) -> u64 {
        |&position| FxBuildHasher.hash_one(&entries.at(position as usize).0)
    }

    /// For a key that is known to be new.
    fn push(&mut self, key: K, value: V) -> usize {
        let (hash, position) = (FxBuildHasher.hash_one(&key), self.entries.push((key, value)));
        self.index.top.insert_unique(hash, position as u32, Self::hasher(&self.entries));
        position
    }

    pub fn contains_key(&self, key: &K) -> bool {
        self.position(key).is_some()
    }

    #[inline]
    pub fn get(&self, key: &K) -> Option<&V> {
        Some(&self.entries.at(self.position(key)?).1)
    }

    /// Returns the value that it replaces.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        let Some(position) = self.position(&key) else {
            self.push(key, value);
            return None;
        };
        Some(std::mem::replace(&mut self.entries.at_mut(position).1, value))
    }

    pub fn get_or_insert_with(&mut self, key: K, value: impl FnOnce() -> V) -> &mut V {
        let position = self.position(&key).unwrap_or_else(|| self.push(key, value()));
        &mut self.entries.at_mut(position).1
    }

    pub fn freeze(&mut self) {
        self.index.freeze(Self::hasher(&self.entries));
        self.entries.freeze();
    }
}

/// A set that numbers its members from zero, so it can intern them.
#[derive(Clone, Debug)]
pub struct LayeredSet<K>(LayeredMap<K, ()>);

impl<K> Default for LayeredSet<K> {
    fn default() -> Self {
        LayeredSet(LayeredMap::default())
    }
}

impl<K: Clone + Eq + Hash> LayeredSet<K> {
    /// Returns the member's number, whether it is new or not.
    pub fn insert(&mut self, member: K) -> usize {
        self.index_of(&member).unwrap_or_else(|| self.0.push(member, ()))
    }

    pub fn index_of(&self, member: &K) -> Option<usize> {
        self.0.position(member)
    }

    pub fn contains(&self, member: &K) -> bool {
        self.0.contains_key(member)
    }

    pub fn freeze(&mut self) {
        self.0.freeze();
    }
}

impl<K> std::ops::Index<usize> for LayeredSet<K> {
    type Output = K;

    #[inline(always)]
    fn index(&self, index: usize) -> &K {
        &self.0.entries.at(index).0
    }
}
