//! Interned names. After the lexer, a name is a [`Symbol`]: a small dense index that suits side tables.

use std::ops::{Index, Range};
use std::sync::Arc;

use crate::layered::{HashIndex, LayeredTable};
use crate::sym::{self, Symbol};

/// The names of one compile, as a [layered](crate::layered) table. It starts with the constants of [`sym`].
#[derive(Clone)]
pub struct Names {
    /// The text of each frozen layer's names, end to end.
    frozen_texts: Vec<Arc<str>>,
    text: String,
    spellings: LayeredTable<Symbol, Spelling>,
    keys: LayeredTable<Symbol, Key>,
    index: HashIndex,
}

#[derive(Clone)]
struct Spelling {
    layer: u32,
    range: Range<u32>,
}

/// For a short name, its bytes and its length, so that equal keys mean equal names. For a longer name, its hash.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key([u64; 2]);

const KEY_BYTES: usize = size_of::<Key>();

/// For each length of a short name, the mask that keeps that many bytes.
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
        let mut names = Names::stand_in();
        names.text.reserve(INITIAL_CAPACITY * 10);
        names.spellings.reserve(INITIAL_CAPACITY);
        names.keys.reserve(INITIAL_CAPACITY);
        names.index.top = hashbrown::HashTable::with_capacity(INITIAL_CAPACITY);
        sym::SPELLINGS.iter().for_each(|spelling| names.add(spelling));
        names
    }
}

impl Names {
    /// An empty table, to leave behind while the real one is lent to another stage.
    pub fn stand_in() -> Names {
        let (frozen_texts, text, spellings, keys, index) = Default::default();
        Names { frozen_texts, text, spellings, keys, index }
    }

    pub fn intern(&mut self, name: &str) -> Symbol {
        let key = Key::of(name.as_bytes());
        self.find_keyed(key, name).unwrap_or_else(|| self.insert(key, name))
    }

    /// Interns a part of a longer text. That is quicker than [`Self::intern`], since a short name can be read in one load.
    #[inline(always)]
    pub fn intern_within(&mut self, text: &str, range: Range<usize>) -> Symbol {
        let length = range.end - range.start;
        match text.as_bytes()[range.start..].first_chunk() {
            Some(bytes) if length < KEY_BYTES => {
                let key = Key::short(bytes, length);
                let known = self.index.top.find(key.hash(), |&symbol| self.keys[Symbol(symbol)] == key).copied();
                known.map_or_else(|| self.intern_frozen_or_new(key, text, range), Symbol)
            }
            _ => self.intern(&text[range]),
        }
    }

    #[cold]
    #[inline(never)]
    fn intern_frozen_or_new(&mut self, key: Key, text: &str, range: Range<usize>) -> Symbol {
        let known = self.index.find_in_base(key.hash(), |symbol| self.keys[Symbol(symbol)] == key);
        known.map_or_else(|| self.insert(key, &text[range]), Symbol)
    }

    /// The symbol of a name that has been interned.
    pub fn find(&self, name: &str) -> Option<Symbol> {
        self.find_keyed(Key::of(name.as_bytes()), name)
    }

    #[inline]
    pub fn get(&self, symbol: Symbol) -> &str {
        let Spelling { layer, range } = &self.spellings[symbol];
        let text = self.frozen_texts.get(*layer as usize).map_or(self.text.as_str(), |frozen| frozen);
        &text[range.start as usize..range.end as usize]
    }

    /// How many symbols there are: every symbol's index is below this.
    pub fn count(&self) -> usize {
        self.keys.len()
    }

    pub fn freeze(&mut self) {
        self.index.freeze(|&symbol| self.keys[Symbol(symbol)].hash());
        self.keys.freeze();
        self.spellings.freeze();
        self.frozen_texts.push(std::mem::take(&mut self.text).into());
    }

    #[inline(always)]
    fn find_keyed(&self, key: Key, name: &str) -> Option<Symbol> {
        let is_wanted = |symbol| self.keys[Symbol(symbol)] == key && self.get(Symbol(symbol)) == name;
        self.index.find(key.hash(), is_wanted).map(Symbol)
    }

    /// For a name that is known to be new.
    fn add(&mut self, name: &str) {
        self.insert(Key::of(name.as_bytes()), name);
    }

    #[inline(never)]
    fn insert(&mut self, key: Key, name: &str) -> Symbol {
        let start = self.text.len() as u32;
        self.text.push_str(name);
        self.spellings.push(Spelling { layer: self.frozen_texts.len() as u32, range: start..self.text.len() as u32 });
        let (symbol, table) = (self.keys.push(key), &mut self.index.top);
        let hash = |&symbol: &u32| self.keys[Symbol(symbol)].hash();
        if table.len() == table.capacity() {
            // Real shaders have hundreds of names or thousands, so doubling would rehash most of them several times.
            table.reserve(3 * table.len(), hash);
        }
        table.insert_unique(key.hash(), symbol.0, hash);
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
