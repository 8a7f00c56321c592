//! Interning names.

use hilsa_base::{Names, Symbol, sym};

#[test]
fn well_known_spellings_are_distinct() {
    let mut names = Names::default();
    assert_eq!(names.count(), sym::COUNT);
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

#[test]
fn a_name_is_the_same_however_it_is_interned() {
    let (mut names, text) = (Names::default(), "ab\0\0".repeat(20));
    let symbols: Vec<_> = (1..60).map(|length| names.intern_within(&text, 0..length)).collect();
    for (length, symbol) in (1..).zip(symbols) {
        assert_eq!((&names[symbol], names.find(&text[..length])), (&text[..length], Some(symbol)));
    }
}

#[test]
fn clones_of_frozen_names_keep_them_and_add_their_own() {
    let mut names = Names::default();
    let mut known = Vec::new();
    for name in ["first", "a_name_too_long_for_its_key", "third"] {
        known.push((name, names.intern(name)));
        names.freeze();
    }
    let (mut left, mut right) = (names.clone(), names.clone());
    assert_eq!(left.intern("left"), right.intern("right"));
    assert_eq!((left.find("right"), names.find("left")), (None, None));
    for (name, symbol) in known {
        assert_eq!((left.intern(name), &right[symbol]), (symbol, name));
    }
}
