//! Little-endian writing, for the parts of a container.

pub trait Bytes {
    fn words(&mut self, words: impl IntoIterator<Item = u32>);

    /// Adds a string with its terminator, and gives where it starts.
    fn string(&mut self, text: &str) -> u32;

    /// Adds zeros up to a whole number of words.
    fn align(&mut self);
}

impl Bytes for Vec<u8> {
    fn words(&mut self, words: impl IntoIterator<Item = u32>) {
        words.into_iter().for_each(|word| self.extend_from_slice(&word.to_le_bytes()));
    }

    fn string(&mut self, text: &str) -> u32 {
        let start = self.len() as u32;
        self.extend_from_slice(text.as_bytes());
        self.push(0);
        start
    }

    fn align(&mut self) {
        self.resize(self.len().next_multiple_of(4), 0);
    }
}

pub fn from_words(words: impl IntoIterator<Item = u32>) -> Vec<u8> {
    let mut bytes = Vec::new();
    bytes.words(words);
    bytes
}

/// Adds a table of the parts' offsets, then each part after its kind and size. Both a container and its `RDAT` part
/// end in this way.
pub fn append_parts(bytes: &mut Vec<u8>, parts: &[(u32, Vec<u8>)]) {
    bytes.reserve(4 + parts.iter().map(|(_, part)| 12 + part.len()).sum::<usize>());
    bytes.words([parts.len() as u32]);
    let mut offset = (bytes.len() + 4 * parts.len()) as u32;
    for (_, part) in parts {
        bytes.words([offset]);
        offset += 8 + part.len() as u32;
    }
    parts.iter().for_each(|(kind, part)| append_part(bytes, *kind, part));
}

pub fn append_part(bytes: &mut Vec<u8>, kind: u32, part: &[u8]) {
    bytes.words([kind, part.len() as u32]);
    bytes.extend_from_slice(part);
}
