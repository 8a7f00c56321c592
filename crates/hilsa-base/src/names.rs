//! Interned names. After the lexer, a name is a [`Symbol`]: a small dense index that suits side tables.

use std::ops::{Index, Range};

use cranelift_entity::entity_impl;
use hashbrown::HashTable;

use crate::sym;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(pub(crate) u32);
entity_impl!(Symbol, "name");

/// The names of one compile. It starts with the constants of [`sym`].
pub struct Names {
    text: String,
    /// Symbol `n` is the text between bounds `n` and `n + 1`.
    bounds: Vec<u32>,
    table: HashTable<(Key, Symbol)>,
}

/// A short name's length and bytes, which identify it with no look at its text; or a longer name's hash.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(Rust, packed(4))]
struct Key(u64);

const WORD: usize = size_of::<u64>();

impl Key {
    fn of(name: &[u8]) -> Key {
        let Some(last) = name.last_chunk::<WORD>() else {
            return Key::short(name.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)), name.len());
        };
        let words = name.as_chunks::<WORD>().0.iter();
        let hash = words.fold(name.len() as u64, |hash, word| mix(hash ^ u64::from_le_bytes(*word)));
        Key(mix(hash ^ u64::from_le_bytes(*last)) | 1 << 63)
    }

    /// For the name in the low `length` bytes of `word`.
    #[inline(always)]
    fn short(word: u64, length: usize) -> Key {
        let end_mark = 1 << (8 * length);
        Key(word & (end_mark - 1) | end_mark)
    }

    #[inline(always)]
    fn hash(self) -> u64 {
        mix(self.0)
    }
}

/// A folded multiplication by the golden ratio, which spreads every bit of a word over all of the result.
#[inline(always)]
fn mix(word: u64) -> u64 {
    let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// Room for a small shader's names. A larger table would cost it a page fault for every 300 more.
const INITIAL_CAPACITY: usize = 850;

impl Default for Names {
    fn default() -> Names {
        let mut names = Names {
            text: String::with_capacity(INITIAL_CAPACITY * 10),
            bounds: Vec::with_capacity(INITIAL_CAPACITY),
            table: HashTable::with_capacity(INITIAL_CAPACITY),
        };
        names.bounds.push(0);
        for spelling in sym::SPELLINGS {
            names.intern(spelling);
        }
        names
    }
}

impl Names {
    /// Holds the place of names that another stage has at present. Nothing can be looked up in it.
    pub fn stand_in() -> Names {
        Names { text: String::new(), bounds: Vec::new(), table: HashTable::new() }
    }

    pub fn intern(&mut self, name: &str) -> Symbol {
        let key = Key::of(name.as_bytes());
        self.find_keyed(key, name).unwrap_or_else(|| self.insert(key, name))
    }

    /// Interns a part of a longer text. That is quicker, since a short name can be read in one load.
    #[inline(always)]
    pub fn intern_within(&mut self, text: &str, range: Range<usize>) -> Symbol {
        let length = range.end - range.start;
        if length < WORD
            && let Some(word) = text.as_bytes()[range.start..].first_chunk::<WORD>()
            && let key = Key::short(u64::from_le_bytes(*word), length)
            && let Some(&(_, symbol)) = self.table.find(key.hash(), |&(other, _)| other == key)
        {
            return symbol;
        }
        self.intern(&text[range])
    }

    /// The symbol of a name that has been interned.
    pub fn find(&self, name: &str) -> Option<Symbol> {
        self.find_keyed(Key::of(name.as_bytes()), name)
    }

    #[inline]
    pub fn get(&self, symbol: Symbol) -> &str {
        &self.text[self.range(symbol)]
    }

    /// How many symbols there are: every symbol's index is below this.
    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline(always)]
    fn range(&self, symbol: Symbol) -> Range<usize> {
        let index = symbol.0 as usize;
        self.bounds[index] as usize..self.bounds[index + 1] as usize
    }

    #[inline(always)]
    fn find_keyed(&self, key: Key, name: &str) -> Option<Symbol> {
        let is_spelled = |symbol| self.text.as_bytes()[self.range(symbol)] == *name.as_bytes();
        self.table.find(key.hash(), |&(other, symbol)| other == key && is_spelled(symbol)).map(|&(_, symbol)| symbol)
    }

    #[inline(never)]
    fn insert(&mut self, key: Key, name: &str) -> Symbol {
        let symbol = Symbol(self.count() as u32);
        self.text.push_str(name);
        self.bounds.push(self.text.len() as u32);
        if self.table.len() == self.table.capacity() {
            // Real shaders have hundreds of names or thousands, so doubling would rehash most of them several times.
            self.table.reserve(3 * self.table.len(), |&(other, _)| other.hash());
        }
        self.table.insert_unique(key.hash(), (key, symbol), |&(other, _)| other.hash());
        symbol
    }
}

impl Index<Symbol> for Names {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        self.get(symbol)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn well_known_spellings_are_distinct() {
        let mut names = Names::default();
        assert_eq!(names.count(), sym::SPELLINGS.len());
        assert_eq!(names.intern("while"), sym::WHILE);
        assert_eq!(&names[sym::VK], "vk");
    }

    #[test]
    fn symbols_survive_growth() {
        let mut names = Names::default();
        let symbols: Vec<Symbol> = (0..10_000).map(|number| names.intern(&format!("v{number}"))).collect();
        for (number, &symbol) in symbols.iter().enumerate() {
            assert_eq!(names.find(&format!("v{number}")), Some(symbol));
        }
        assert_eq!(names.find("absent"), None);
        assert_eq!(names.intern_within("a+v12*(b - c)", 2..5), symbols[12]);
    }
}
