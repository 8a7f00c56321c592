//! The layered tables that ids index.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use cranelift_entity::EntityRef;

/// How many entries are copied when a frozen one is changed.
const PAGE: usize = 32;

/// What the tables keep their entries in.
#[derive(Clone, Debug)]
pub(super) struct Entries<V> {
    top: Vec<V>,
    base_len: usize,
    /// The base. Only the last page may be short.
    pages: Arc<[Arc<[V]>]>,
    /// This table's own copy of each page that it has changed. Writing to it needs no atomic operation.
    copies: Vec<Option<Box<[V]>>>,
}

impl<V> Default for Entries<V> {
    fn default() -> Self {
        Entries { top: Vec::new(), base_len: 0, pages: Arc::default(), copies: Vec::new() }
    }
}

impl<V> Entries<V> {
    #[inline]
    pub fn len(&self) -> usize {
        self.base_len + self.top.len()
    }

    #[inline]
    pub fn push(&mut self, value: V) -> usize {
        self.top.push(value);
        self.len() - 1
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Option<&V> {
        let own = self.top.get(index.wrapping_sub(self.base_len));
        own.or_else(|| (index < self.base_len).then(|| self.frozen(index)))
    }

    #[inline(always)]
    pub fn at(&self, index: usize) -> &V {
        self.top.get(index.wrapping_sub(self.base_len)).unwrap_or_else(|| self.frozen(index))
    }

    #[cold]
    #[inline(never)]
    fn frozen(&self, index: usize) -> &V {
        match self.copies.get(index / PAGE) {
            Some(Some(copy)) => &copy[index % PAGE],
            _ => &self.pages[index / PAGE][index % PAGE],
        }
    }
}

impl<V: Clone> Entries<V> {
    #[inline(always)]
    pub fn at_mut(&mut self, index: usize) -> &mut V {
        let own = index.wrapping_sub(self.base_len);
        if own < self.top.len() { &mut self.top[own] } else { self.frozen_mut(index) }
    }

    #[cold]
    #[inline(never)]
    fn frozen_mut(&mut self, index: usize) -> &mut V {
        self.copies.resize(self.pages.len(), None);
        &mut self.copies[index / PAGE].get_or_insert_with(|| self.pages[index / PAGE][..].into())[index % PAGE]
    }

    pub fn freeze(&mut self) {
        let (base_len, Entries { top, pages, copies, .. }) = (self.len(), std::mem::take(self));
        let mut pages = pages.to_vec();
        for (page, copy) in pages.iter_mut().zip(copies) {
            *page = copy.map_or_else(|| page.clone(), Arc::from);
        }
        let unfinished = pages.pop_if(|page| page.len() < PAGE).unwrap_or_default();
        let mut rest = unfinished.iter().cloned().chain(top).peekable();
        while rest.peek().is_some() {
            pages.push(rest.by_ref().take(PAGE).collect());
        }
        (self.base_len, self.pages) = (base_len, pages.into());
    }
}

/// A table that gives out the ids of its entries, as a [`cranelift_entity::PrimaryMap`] does.
#[derive(Clone, Debug)]
pub struct LayeredTable<K, V>(Entries<V>, PhantomData<K>);

impl<K, V> Default for LayeredTable<K, V> {
    fn default() -> Self {
        LayeredTable(Entries::default(), PhantomData)
    }
}

impl<K: EntityRef, V> LayeredTable<K, V> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn next_key(&self) -> K {
        K::new(self.len())
    }

    #[inline]
    pub fn push(&mut self, value: V) -> K {
        K::new(self.0.push(value))
    }

    pub fn reserve(&mut self, additional: usize) {
        self.0.top.reserve(additional);
    }

    /// Removes the last entry, unless it is frozen.
    pub fn pop(&mut self) -> Option<V> {
        self.0.top.pop()
    }

    #[inline]
    pub fn get(&self, key: K) -> Option<&V> {
        self.0.get(key.index())
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = K> + Clone + use<K, V> {
        (0..self.len()).map(K::new)
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &V> + Clone {
        self.keys().map(|key| &self[key])
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (K, &V)> + Clone {
        self.keys().map(|key| (key, &self[key]))
    }

    pub fn freeze(&mut self)
    where
        V: Clone,
    {
        self.0.freeze();
    }
}

impl<K: EntityRef, V> Index<K> for LayeredTable<K, V> {
    type Output = V;

    #[inline(always)]
    fn index(&self, key: K) -> &V {
        self.0.at(key.index())
    }
}

impl<K: EntityRef, V: Clone> IndexMut<K> for LayeredTable<K, V> {
    #[inline(always)]
    fn index_mut(&mut self, key: K) -> &mut V {
        self.0.at_mut(key.index())
    }
}

/// A value for each id of another table, as in a [`cranelift_entity::SecondaryMap`]. It is the default until it is set.
#[derive(Clone, Debug)]
pub struct SideTable<K, V>(Entries<V>, PhantomData<K>);

impl<K, V> Default for SideTable<K, V> {
    fn default() -> Self {
        SideTable(Entries::default(), PhantomData)
    }
}

impl<K: EntityRef, V: Copy + Default> SideTable<K, V> {
    #[inline(always)]
    pub fn get(&self, key: K) -> V {
        self.0.get(key.index()).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub fn get_mut(&mut self, key: K) -> &mut V {
        let own = key.index().wrapping_sub(self.0.base_len);
        if own < self.0.top.len() { &mut self.0.top[own] } else { self.outside_top(key) }
    }

    #[cold]
    #[inline(never)]
    fn outside_top(&mut self, key: K) -> &mut V {
        self.grow_to(key.index() + 1);
        self.0.at_mut(key.index())
    }

    /// Every id that may have been set.
    pub fn keys(&self) -> impl Iterator<Item = K> + use<K, V> {
        (0..self.0.len()).map(K::new)
    }

    /// Makes room for `count` ids at once, which is quicker than growing for each.
    pub fn grow_to(&mut self, count: usize) {
        if count > self.0.len() {
            self.0.top.resize(count - self.0.base_len, V::default());
        }
    }

    pub fn freeze(&mut self) {
        self.0.freeze();
    }
}
