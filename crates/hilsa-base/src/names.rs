//! Interned names. After the lexer, a name is a [`Symbol`]: a small dense index that suits side tables.

use std::hash::Hasher;
use std::ops::Index;

use cranelift_entity::entity_impl;
use hashbrown::HashTable;
use rustc_hash::FxHasher;

use crate::sym;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(pub(crate) u32);
entity_impl!(Symbol, "name");

/// The names of one compile. It starts with the constants of [`sym`].
pub struct Names {
    text: String,
    /// Symbol `n` is the text between bounds `n` and `n + 1`.
    bounds: Vec<u32>,
    table: HashTable<Symbol>,
}

/// Room for a typical shader's names, so that the table seldom grows.
const INITIAL_CAPACITY: usize = 1700;

impl Default for Names {
    fn default() -> Names {
        let mut names = Names {
            text: String::with_capacity(INITIAL_CAPACITY * 16),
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
    pub fn intern(&mut self, name: &str) -> Symbol {
        let hash = hash(name.as_bytes());
        if let Some(symbol) = self.find_hashed(hash, name) {
            return symbol;
        }
        let Names { text, bounds, table } = self;
        let symbol = Symbol(bounds.len() as u32 - 1);
        text.push_str(name);
        bounds.push(text.len() as u32);
        table.insert_unique(hash, symbol, |&other| self::hash(bytes(text, bounds, other)));
        symbol
    }

    /// The symbol of a name that has been interned.
    pub fn find(&self, name: &str) -> Option<Symbol> {
        self.find_hashed(hash(name.as_bytes()), name)
    }

    pub fn get(&self, symbol: Symbol) -> &str {
        let index = symbol.0 as usize;
        &self.text[self.bounds[index] as usize..self.bounds[index + 1] as usize]
    }

    /// How many symbols there are: every symbol's index is below this.
    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    fn find_hashed(&self, hash: u64, name: &str) -> Option<Symbol> {
        self.table.find(hash, |&symbol| bytes(&self.text, &self.bounds, symbol) == name.as_bytes()).copied()
    }
}

impl Index<Symbol> for Names {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        self.get(symbol)
    }
}

#[inline]
fn bytes<'t>(text: &'t str, bounds: &[u32], symbol: Symbol) -> &'t [u8] {
    let index = symbol.0 as usize;
    &text.as_bytes()[bounds[index] as usize..bounds[index + 1] as usize]
}

#[inline]
fn hash(name: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(name);
    hasher.finish()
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
    }
}
