//! Interned names. After the lexer, a name is a [`Symbol`]: a small dense index that suits side tables.

use std::ops::{Index, Range};

use cranelift_entity::{EntityRef, entity_impl};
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
    keys: Vec<Key>,
    table: HashTable<Symbol>,
}

/// Names in the order of their symbols, on their way from one table to its copy.
pub struct NewNames {
    text: String,
    lengths: Vec<u32>,
}

/// A short name's bytes and then its length, which identify it with no look at its text; or a longer name's hash.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key([u64; 2]);

const KEY_BYTES: usize = size_of::<Key>();

/// For each length of a short name, the bits of its bytes.
static NAME_BITS: [u128; KEY_BYTES] = {
    let (mut masks, mut length) = ([0; KEY_BYTES], 0);
    while length < KEY_BYTES {
        masks[length] = (1 << (8 * length)) - 1;
        length += 1;
    }
    masks
};

impl Key {
    fn of(name: &[u8]) -> Key {
        let Some(last) = name.last_chunk::<KEY_BYTES>() else {
            let mut padded = [0; KEY_BYTES];
            padded[..name.len()].copy_from_slice(name);
            return Key::short(&padded, name.len());
        };
        let chunks = name.as_chunks().0.iter().chain([last]);
        let hash = chunks.fold(name.len() as u64, |hash, &chunk| Key::split(u128::from_le_bytes(chunk)).mixed(hash));
        Key([hash, u64::MAX])
    }

    /// For the name in the first `length` of `bytes`.
    #[inline(always)]
    fn short(bytes: &[u8; KEY_BYTES], length: usize) -> Key {
        Key::split(u128::from_le_bytes(*bytes) & NAME_BITS[length] | (length as u128) << 120)
    }

    #[inline(always)]
    fn split(bits: u128) -> Key {
        Key([bits as u64, (bits >> 64) as u64])
    }

    /// A folded multiplication, which spreads every bit over all of the result. The constants are digits of pi.
    #[inline(always)]
    fn mixed(self, seed: u64) -> u64 {
        let product =
            u128::from(self.0[0] ^ 0x243f_6a88_85a3_08d3 ^ seed) * u128::from(self.0[1] ^ 0x1319_8a2e_0370_7344);
        product as u64 ^ (product >> 64) as u64
    }

    #[inline(always)]
    fn hash(self) -> u64 {
        self.mixed(0)
    }
}

/// Room for a small shader's names. A larger table would cost it a page fault for every 800 more.
const INITIAL_CAPACITY: usize = 850;

impl Default for Names {
    fn default() -> Names {
        let mut names = Names {
            text: String::with_capacity(INITIAL_CAPACITY * 10),
            bounds: Vec::with_capacity(INITIAL_CAPACITY),
            keys: Vec::with_capacity(INITIAL_CAPACITY),
            table: HashTable::with_capacity(INITIAL_CAPACITY),
        };
        names.bounds.push(0);
        sym::SPELLINGS.iter().for_each(|spelling| names.add(spelling));
        names
    }
}

impl Names {
    /// Holds the place of names that another stage has at present. Nothing can be looked up in it.
    pub fn stand_in() -> Names {
        Names { text: String::new(), bounds: Vec::new(), keys: Vec::new(), table: HashTable::new() }
    }

    pub fn intern(&mut self, name: &str) -> Symbol {
        let key = Key::of(name.as_bytes());
        self.find_keyed(key, name).unwrap_or_else(|| self.insert(key, name))
    }

    /// Interns a part of a longer text. That is quicker, since a short name can be read in one load.
    #[inline(always)]
    pub fn intern_within(&mut self, text: &str, range: Range<usize>) -> Symbol {
        let length = range.end - range.start;
        match text.as_bytes()[range.start..].first_chunk() {
            Some(bytes) if length < KEY_BYTES => {
                let key = Key::short(bytes, length);
                let known = self.table.find(key.hash(), |symbol| self.keys[symbol.index()] == key);
                known.copied().unwrap_or_else(|| self.insert(key, &text[range]))
            }
            _ => self.intern(&text[range]),
        }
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
        self.keys.len()
    }

    /// The names that a copy of this table lacks, if it has `count`.
    pub fn since(&self, count: usize) -> NewNames {
        let bounds = &self.bounds[count..];
        let lengths = bounds.windows(2).map(|bounds| bounds[1] - bounds[0]).collect();
        NewNames { text: self.text[bounds[0] as usize..].to_owned(), lengths }
    }

    /// Brings a copy up to date. It must have interned nothing by itself.
    pub fn catch_up(&mut self, new: &NewNames) {
        let mut rest = new.text.as_str();
        for &length in &new.lengths {
            let name;
            (name, rest) = rest.split_at(length as usize);
            self.add(name);
        }
    }

    #[inline(always)]
    fn range(&self, symbol: Symbol) -> Range<usize> {
        self.bounds[symbol.index()] as usize..self.bounds[symbol.index() + 1] as usize
    }

    #[inline(always)]
    fn find_keyed(&self, key: Key, name: &str) -> Option<Symbol> {
        let is_spelled = |symbol| self.text.as_bytes()[self.range(symbol)] == *name.as_bytes();
        self.table.find(key.hash(), |&symbol| self.keys[symbol.index()] == key && is_spelled(symbol)).copied()
    }

    /// For a name that is known to be new.
    fn add(&mut self, name: &str) {
        self.insert(Key::of(name.as_bytes()), name);
    }

    #[inline(never)]
    fn insert(&mut self, key: Key, name: &str) -> Symbol {
        let symbol = Symbol::new(self.count());
        self.text.push_str(name);
        self.bounds.push(self.text.len() as u32);
        self.keys.push(key);
        let hash = |symbol: &Symbol| self.keys[symbol.index()].hash();
        if self.table.len() == self.table.capacity() {
            // Real shaders have hundreds of names or thousands, so doubling would rehash most of them several times.
            self.table.reserve(3 * self.table.len(), hash);
        }
        self.table.insert_unique(key.hash(), symbol, hash);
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
    fn a_copy_catches_up() {
        let (mut names, mut copy) = (Names::default(), Names::default());
        for batch in [&["a", "a_long_name", "größe"][..], &[], &["a", "b"]] {
            let symbols: Vec<_> = batch.iter().map(|name| Some(names.intern(name))).collect();
            copy.catch_up(&names.since(copy.count()));
            assert_eq!(batch.iter().map(|name| copy.find(name)).collect::<Vec<_>>(), symbols);
        }
        assert_eq!(copy.count(), names.count());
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

    #[test]
    fn a_name_is_the_same_however_it_is_interned() {
        let (mut names, text) = (Names::default(), "ab\0\0".repeat(20));
        let symbols: Vec<_> = (1..60).map(|length| names.intern_within(&text, 0..length)).collect();
        for (length, symbol) in (1..).zip(symbols) {
            assert_eq!((&names[symbol], names.find(&text[..length])), (&text[..length], Some(symbol)));
        }
    }
}
