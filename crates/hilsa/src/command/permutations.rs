//! A line of a batch, in which `-D NAME={a,b,c}` stands for one job for each value, and `{NAME}` for the value.

use std::ops::Range;

pub struct Line {
    words: Vec<String>,
    axes: Vec<Axis>,
}

struct Axis {
    /// The name in braces.
    placeholder: String,
    values: Vec<String>,
}

impl Line {
    pub fn new(mut words: Vec<String>) -> Line {
        let mut axes = Vec::new();
        for index in 0..words.len() {
            let is_flag = |word: &str| word == "-D" || word == "/D";
            let start = match words[index].get(..2) {
                _ if index > 0 && is_flag(&words[index - 1]) => 0,
                Some(prefix) if is_flag(prefix) => prefix.len(),
                _ => continue,
            };
            if let Some((axis, list)) = Axis::parse(&words[index], start) {
                words[index].replace_range(list, &axis.placeholder);
                axes.push(axis);
            }
        }
        Line { words, axes }
    }

    /// How many jobs it stands for, unless there are too many to count.
    pub fn count(&self) -> Option<u64> {
        self.axes.iter().try_fold(1u64, |count, axis| count.checked_mul(axis.values.len() as u64))
    }

    /// The arguments of one job. The last axis varies fastest.
    pub fn permutation(&self, mut number: u64) -> Vec<String> {
        let mut words = self.words.clone();
        for Axis { placeholder, values } in self.axes.iter().rev() {
            let value = &values[(number % values.len() as u64) as usize];
            number /= values.len() as u64;
            for word in words.iter_mut().filter(|word| word.contains(placeholder)) {
                *word = word.replace(placeholder, value);
            }
        }
        words
    }
}

impl Axis {
    /// Reads `NAME={a,b}` from `start` on, and gives the place of the list too.
    fn parse(word: &str, start: usize) -> Option<(Axis, Range<usize>)> {
        let (name, list) = word[start..].split_once('=')?;
        let values = list.strip_prefix('{')?.strip_suffix('}')?.split(',').map(str::to_owned).collect();
        Some((Axis { placeholder: format!("{{{}}}", name.trim_start()), values }, word.len() - list.len()..word.len()))
    }
}
