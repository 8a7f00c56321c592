//! Reads `stock.txt`, whose header gives its notation, and expands its rules.

use std::collections::HashMap;
use std::sync::LazyLock;

use fastrand::Rng;

pub static STOCK: LazyLock<Stock> = LazyLock::new(|| Stock::read(include_str!("stock.txt")));

#[derive(Default)]
pub struct Stock {
    rules: HashMap<&'static str, Vec<&'static str>>,
    /// For each word, the others of every choice that it is in.
    relatives: HashMap<&'static str, Vec<&'static str>>,
}

impl Stock {
    fn read(text: &'static str) -> Stock {
        let (mut stock, mut name) = (Stock::default(), "");
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
            let Some(alternative) = line.strip_prefix("  ") else {
                name = line.trim_end_matches(':');
                continue;
            };
            stock.rules.entry(name).or_default().push(alternative);
            let is_word = |word: &str| {
                word.starts_with(char::is_alphabetic) && word.chars().all(|next| next.is_alphanumeric() || next == '_')
            };
            let choices = alternative.split('`').skip(1).step_by(2).map(|choice| choice.split('|'));
            for words in choices.filter(|words| words.clone().all(is_word)) {
                for word in words.clone() {
                    stock.relatives.entry(word).or_default().extend(words.clone().filter(|&other| other != word));
                }
            }
        }
        stock
    }

    pub fn relatives(&self, word: &str) -> &[&'static str] {
        self.relatives.get(word).map_or(&[], Vec::as_slice)
    }

    pub fn expand(&self, rule: &str, random: &mut Rng) -> String {
        let alternatives = self.rules.get(rule).unwrap_or_else(|| panic!("the stock has no rule {rule}"));
        let parts = alternatives[random.usize(..alternatives.len())].split('`');
        let choose = |(index, part): (usize, &'static str)| match index % 2 {
            0 => part,
            _ => random.choice(Vec::from_iter(part.split('|'))).unwrap_or(part),
        };
        let chosen: String = parts.enumerate().map(choose).collect();
        let (mut references, mut kept) = (chosen.split('$'), HashMap::new());
        let mut text = references.next().unwrap_or_default().to_owned();
        for reference in references {
            let rest = reference.trim_start_matches(char::is_alphabetic);
            let name = &reference[..reference.len() - rest.len()];
            if name.starts_with(char::is_uppercase) {
                text += kept.entry(name).or_insert_with(|| self.expand(&name.to_lowercase(), random));
            } else {
                text += &self.expand(name, random);
            }
            text += rest;
        }
        text
    }
}
