//! The registers of a batch.
//!
//! A register that has one value in every lane is *uniform*. It is then kept in a single chunk, and what is computed from
//! such registers alone is computed once. Which registers those are is found as the program runs, so it needs no analysis.
//!
//! Two more planes hold the bits that are undefined and where they came from, as in MemorySanitizer. They mean something
//! only for the registers that are marked as *doubtful*, so defined values cost one test for each instruction.

use std::array::from_fn;

use cranelift_entity::{EntityRef, entity_impl};

use crate::lanes::{CHUNK, Chunk, LANE_BITS, Mask, ones};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Register(u32);
entity_impl!(Register);

impl Register {
    /// The constant.
    pub const ZERO: Register = Register(0);

    pub fn plus(self, words: u32) -> Register {
        Register(self.0 + words)
    }
}

/// A value, and which of its bits are undefined.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Word {
    pub value: u32,
    pub unknown: u32,
    /// Where they came from, as `OriginId::in_lane` gives it.
    pub origin: u32,
}

/// A word for each lane of each register.
pub struct Plane {
    /// A chunk for each register while it is uniform, and then `stride` chunks for each while it is not.
    words: Vec<u32>,
    varies: Vec<bool>,
    chunks: usize,
    /// Odd, so that registers do not compete for the same sets of the processor's cache.
    stride: usize,
}

/// The chunks of a register that is being read.
#[derive(Clone, Copy)]
struct Source<'a> {
    chunks: &'a [Chunk],
    /// Zero if there is one chunk for all, and else all ones.
    step: usize,
}

impl Plane {
    fn new(registers: usize, chunks: usize) -> Plane {
        let stride = chunks | 1;
        Plane { words: vec![0; registers * (1 + stride) * CHUNK], varies: vec![false; registers], chunks, stride }
    }

    #[inline]
    fn first_varying(&self, register: Register) -> usize {
        self.varies.len() + register.index() * self.stride
    }

    #[inline]
    pub fn uniform(&self, register: Register) -> Option<u32> {
        (!self.varies[register.index()]).then(|| self.words[register.index() * CHUNK])
    }

    #[inline]
    pub fn chunk(&self, register: Register, chunk: usize) -> &Chunk {
        let varies = self.varies[register.index()];
        &self.words.as_chunks().0[if varies { self.first_varying(register) + chunk } else { register.index() }]
    }

    #[inline]
    pub fn get(&self, register: Register, lane: usize) -> u32 {
        self.chunk(register, lane / CHUNK)[lane % CHUNK]
    }

    #[inline]
    pub fn fill(&mut self, register: Register, value: u32) {
        self.varies[register.index()] = false;
        self.words.as_chunks_mut::<CHUNK>().0[register.index()] = [value; CHUNK];
    }

    /// Every lane of a register, holding anything. The caller sets those that matter.
    #[inline]
    pub fn overwrite(&mut self, register: Register) -> &mut [u32] {
        self.varies[register.index()] = true;
        let first = self.first_varying(register) * CHUNK;
        &mut self.words[first..][..self.chunks * CHUNK]
    }

    /// Every lane of a register, with its value.
    #[inline]
    pub fn edit(&mut self, register: Register) -> &mut [u32] {
        let uniform = self.uniform(register);
        let lanes = self.overwrite(register);
        if let Some(value) = uniform {
            lanes.fill(value);
        }
        lanes
    }

    /// The chunks of `output`, which varies, and those of the `inputs`, which are other registers.
    #[inline(always)]
    fn split<const N: usize>(&mut self, output: Register, inputs: &[Register; N]) -> (&mut [Chunk], [Source<'_>; N]) {
        let (start, count) = (self.first_varying(output), self.varies.len());
        let (before, rest) = self.words.as_chunks_mut().0.split_at_mut(start);
        let (output, after) = rest.split_at_mut(self.stride);
        let mut sources = [Source { chunks: &[], step: 0 }; N];
        for (source, input) in sources.iter_mut().zip(inputs) {
            let step = usize::from(self.varies[input.index()]).wrapping_neg();
            let first = if step == 0 { input.index() } else { count + input.index() * self.stride };
            let chunks = if first < start { &before[first..] } else { &after[first - start - self.stride..] };
            *source = Source { chunks, step };
        }
        (output, sources)
    }

    /// Computes every lane of some chunks, or one chunk for all if the inputs are uniform.
    #[inline(always)]
    pub fn map<const N: usize>(
        &mut self,
        output: Register,
        inputs: &[Register],
        chunks: u32,
        compute: impl Fn([u32; N]) -> u32,
    ) {
        let inputs: [Register; N] = from_fn(|index| inputs[index]);
        let varies = inputs.iter().fold(false, |varies, input| varies | self.varies[input.index()]);
        if !varies {
            return self.fill(output, compute(from_fn(|index| self.words[inputs[index].index() * CHUNK])));
        }
        self.varies[output.index()] = true;
        let (output, inputs) = self.split(output, &inputs);
        sweep(output, inputs, chunks, compute);
    }

    fn copy(&mut self, output: Register, input: Register, chunks: u32) {
        self.map(output, &[input], chunks, |[word]| word);
    }

    /// Copies some lanes, and leaves the others as they are.
    fn blend(&mut self, output: Register, input: Register, lanes: &Mask) {
        if self.uniform(output).is_some_and(|value| self.uniform(input) == Some(value)) {
            return;
        }
        self.edit(output);
        let (output, [input]) = self.split(output, &[input]);
        blend(output, input, lanes);
    }

    /// Whether any lane of some chunks passes a test. It is quicker than finding which.
    #[inline]
    pub fn any(&self, register: Register, chunks: u32, test: impl Fn(u32) -> bool) -> bool {
        ones(chunks).any(|chunk| self.chunk(register, chunk).iter().fold(false, |any, &word| any | test(word)))
    }

    /// Those of `lanes` in which a register is not zero.
    #[inline]
    pub fn nonzero(&self, register: Register, lanes: &Mask) -> Mask {
        self.find(register, lanes, |word| word != 0)
    }

    /// Those of `lanes` in which a register passes a test.
    #[inline]
    pub fn find(&self, register: Register, lanes: &Mask, test: impl Fn(u32) -> bool) -> Mask {
        if let Some(word) = self.uniform(register) {
            return if test(word) { *lanes } else { Mask::default() };
        }
        let mut found = *lanes;
        found.retain(|chunk, _| {
            let words = self.chunk(register, chunk);
            (0..CHUNK).fold(0, |bits, lane| bits | u32::from(test(words[lane])).wrapping_neg() & LANE_BITS[lane])
        });
        found
    }
}

/// Not inlined, so that the compiler knows that the output overlaps no input.
#[inline(never)]
fn sweep<const N: usize>(output: &mut [Chunk], inputs: [Source; N], chunks: u32, compute: impl Fn([u32; N]) -> u32) {
    for chunk in ones(chunks) {
        let inputs: [_; N] = from_fn(|index| &inputs[index].chunks[chunk & inputs[index].step]);
        for (lane, word) in output[chunk].iter_mut().enumerate() {
            *word = compute(from_fn(|index| inputs[index][lane]));
        }
    }
}

#[inline(never)]
fn blend(output: &mut [Chunk], input: Source, lanes: &Mask) {
    for (chunk, bits) in lanes.words() {
        let (output, input) = (&mut output[chunk], &input.chunks[chunk & input.step]);
        if bits == u32::MAX {
            *output = *input;
            continue;
        }
        for lane in 0..CHUNK {
            let keeps = u32::from(bits & LANE_BITS[lane] == 0).wrapping_neg();
            output[lane] = output[lane] & keeps | input[lane] & !keeps;
        }
    }
}

/// One lane of a scalar: as [`Word`], but of up to 64 bits.
#[derive(Clone, Copy, Default)]
pub struct Datum {
    pub bits: u64,
    pub unknown: u64,
    pub origin: u32,
}

impl Datum {
    pub fn undefined(origin: u32) -> Datum {
        Datum { bits: 0, unknown: u64::MAX, origin }
    }

    #[inline]
    pub fn word(self, index: usize) -> Word {
        let half = |both: u64| (both >> (32 * index)) as u32;
        Word { value: half(self.bits), unknown: half(self.unknown), origin: self.origin }
    }

    /// The same value, but wholly undefined if any of `other` is.
    pub fn depending_on(self, other: Datum) -> Datum {
        if other.unknown == 0 { self } else { Datum { unknown: u64::MAX, origin: other.origin, ..self } }
    }
}

impl From<u64> for Datum {
    fn from(bits: u64) -> Datum {
        Datum { bits, ..Datum::default() }
    }
}

/// From the low word up.
impl FromIterator<Word> for Datum {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Word>>(words: I) -> Datum {
        words.into_iter().enumerate().fold(Datum::default(), |low, (index, word)| Datum {
            bits: low.bits | u64::from(word.value) << (32 * index),
            unknown: low.unknown | u64::from(word.unknown) << (32 * index),
            origin: if low.unknown == 0 { word.origin } else { low.origin },
        })
    }
}

pub struct Registers {
    pub values: Plane,
    unknown: Plane,
    origins: Plane,
    is_doubtful: Vec<bool>,
}

impl Registers {
    pub fn new(count: usize, chunks: usize, constants: &[(Register, Word)]) -> Registers {
        let [values, unknown, origins] = from_fn(|_| Plane::new(count, chunks));
        let mut registers = Registers { values, unknown, origins, is_doubtful: vec![false; count] };
        for &(register, word) in constants {
            registers.values.fill(register, word.value);
            if word.unknown != 0 {
                registers.is_doubtful[register.index()] = true;
                registers.unknown.fill(register, word.unknown);
                registers.origins.fill(register, word.origin);
            }
        }
        registers
    }

    /// Whether any lane of these registers may be undefined.
    #[inline]
    pub fn are_doubtful(&self, registers: &[Register]) -> bool {
        registers.iter().any(|register| self.is_doubtful[register.index()])
    }

    /// Those of `lanes` in which any of these registers has an undefined bit.
    pub fn undefined(&self, registers: &[Register], lanes: &Mask) -> Mask {
        let mut found = Mask::default();
        for &register in registers.iter().filter(|register| self.is_doubtful[register.index()]) {
            found.add(&self.unknown.nonzero(register, lanes));
        }
        found
    }

    /// Marks registers that are being given new values as wholly defined.
    #[inline]
    pub fn define(&mut self, registers: &[Register]) {
        registers.iter().for_each(|register| self.is_doubtful[register.index()] = false);
    }

    #[inline(always)]
    pub fn word(&self, register: Register, lane: usize) -> Word {
        let value = self.values.get(register, lane);
        match self.is_doubtful[register.index()] {
            true => Word { value, unknown: self.unknown.get(register, lane), origin: self.origins.get(register, lane) },
            false => Word { value, ..Word::default() },
        }
    }

    #[inline]
    pub fn read(&self, words: &[Register], lane: usize) -> Datum {
        words.iter().map(|&register| self.word(register, lane)).collect()
    }

    /// Sets one lane, and leaves the others as they are.
    #[inline]
    pub fn set(&mut self, register: Register, lane: usize, word: Word) {
        self.values.edit(register)[lane] = word.value;
        if word.unknown != 0 || self.is_doubtful[register.index()] {
            self.doubt(register, lane, word);
        }
    }

    #[inline]
    pub fn write(&mut self, words: &[Register], lane: usize, datum: Datum) {
        words.iter().enumerate().for_each(|(index, &register)| self.set(register, lane, datum.word(index)));
    }

    /// Says which bits of one lane are undefined, and leaves its value.
    pub fn doubt(&mut self, register: Register, lane: usize, word: Word) {
        self.make_doubtful(register);
        self.unknown.edit(register)[lane] = word.unknown;
        self.origins.edit(register)[lane] = word.origin;
    }

    fn make_doubtful(&mut self, register: Register) {
        if !std::mem::replace(&mut self.is_doubtful[register.index()], true) {
            self.unknown.fill(register, 0);
        }
    }

    /// Copies some chunks, and leaves anything in the others.
    #[inline]
    pub fn copy(&mut self, output: Register, input: Register, chunks: u32) {
        if output == input {
            return;
        }
        self.values.copy(output, input, chunks);
        self.is_doubtful[output.index()] = self.is_doubtful[input.index()];
        if self.is_doubtful[input.index()] {
            self.unknown.copy(output, input, chunks);
            self.origins.copy(output, input, chunks);
        }
    }

    /// Copies `lanes`, and leaves the rest of `all` as they are.
    #[inline]
    pub fn assign(&mut self, output: Register, input: Register, lanes: &Mask, all: &Mask) {
        if output == input || lanes == all {
            return self.copy(output, input, lanes.chunks());
        }
        self.values.blend(output, input, lanes);
        if self.is_doubtful[input.index()] {
            self.make_doubtful(output);
            self.unknown.blend(output, input, lanes);
            self.origins.blend(output, input, lanes);
        } else if self.is_doubtful[output.index()] {
            self.unknown.blend(output, Register::ZERO, lanes);
            self.is_doubtful[output.index()] = !self.unknown.nonzero(output, all).is_empty();
        }
    }
}
