//! Sets of the lanes of a batch.

use std::ops::Range;

/// Lanes are computed so many at a time, and a chunk with no active lane is skipped.
pub const CHUNK: usize = 32;
pub const MOST_LANES: usize = CHUNK * 32;

pub type Chunk = [u32; CHUNK];

/// A table, since SSE2 cannot shift each lane by a count of its own.
pub const LANE_BITS: Chunk = {
    let (mut bits, mut lane) = ([0; CHUNK], 0);
    while lane < CHUNK {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

/// The positions of the set bits, from the lowest.
#[inline]
pub fn ones(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize % CHUNK)?;
        bits &= bits - 1;
        Some(position)
    })
}

#[derive(Clone, Copy, Default)]
pub struct Mask {
    /// A bit for each word that is not zero.
    chunks: u32,
    words: [u32; MOST_LANES / CHUNK],
}

impl PartialEq for Mask {
    fn eq(&self, other: &Mask) -> bool {
        self.chunks == other.chunks && self.words().all(|(chunk, word)| word == other.words[chunk])
    }
}

impl Mask {
    pub fn is_empty(&self) -> bool {
        self.chunks == 0
    }

    /// A bit for each chunk that has a lane here.
    pub fn chunks(&self) -> u32 {
        self.chunks
    }

    /// Each such chunk, with a bit for each of its lanes.
    #[inline]
    pub fn words(&self) -> impl Iterator<Item = (usize, u32)> {
        ones(self.chunks).map(|chunk| (chunk, self.words[chunk]))
    }

    #[inline]
    pub fn lanes(&self) -> impl Iterator<Item = usize> {
        let (mut chunks, mut chunk, mut bits) = (ones(self.chunks), 0, 0);
        std::iter::from_fn(move || {
            if bits == 0 {
                chunk = chunks.next()?;
                bits = self.words[chunk];
            }
            let lane = chunk * CHUNK + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(lane)
        })
    }

    pub fn lanes_in(&self, range: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        range.filter(|&lane| self.contains(lane))
    }

    #[inline]
    pub fn first(&self) -> Option<usize> {
        self.lanes().next()
    }

    pub fn count(&self) -> u32 {
        self.words().map(|(_, word)| word.count_ones()).sum()
    }

    #[inline]
    pub fn contains(&self, lane: usize) -> bool {
        self.words[lane / CHUNK] >> (lane % CHUNK) & 1 != 0
    }

    pub fn insert(&mut self, lane: usize) {
        self.chunks |= 1 << (lane / CHUNK);
        self.words[lane / CHUNK] |= 1 << (lane % CHUNK);
    }

    pub fn insert_range(&mut self, mut lanes: Range<usize>) {
        while !lanes.is_empty() {
            let (chunk, first) = (lanes.start / CHUNK, lanes.start % CHUNK);
            let count = lanes.len().min(CHUNK - first);
            self.chunks |= 1 << chunk;
            self.words[chunk] |= u32::MAX >> (CHUNK - count) << first;
            lanes.start += count;
        }
    }

    #[inline]
    pub fn add(&mut self, other: &Mask) {
        self.chunks |= other.chunks;
        other.words().for_each(|(chunk, word)| self.words[chunk] |= word);
    }

    #[inline]
    pub fn remove(&mut self, other: &Mask) {
        if self.chunks & other.chunks != 0 {
            self.retain(|chunk, _| !other.words[chunk]);
        }
    }

    #[inline]
    pub fn without(mut self, other: &Mask) -> Mask {
        self.remove(other);
        self
    }

    /// Keeps the lanes whose bits `keep` gives, from the chunk and its present bits.
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(usize, u32) -> u32) {
        for chunk in ones(self.chunks) {
            self.words[chunk] &= keep(chunk, self.words[chunk]);
            self.chunks &= !(u32::from(self.words[chunk] == 0) << chunk);
        }
    }
}
