//! SPIR-V's physical form: instructions as words, gathered in sections.
//!
//! <https://registry.khronos.org/SPIR-V/specs/unified1/SPIRV.html#_physical_layout_of_a_spir_v_module_and_instruction>

use smallvec::SmallVec;
use spirv::Op;

pub type Id = u32;
pub type Words = SmallVec<[u32; 8]>;

/// The name under which a module imports the extended instructions for mathematics.
pub const GLSL_SET: &str = "GLSL.std.450";

/// And those for debuggers.
pub const DEBUG_SET: &str = "NonSemantic.Shader.DebugInfo.100";

/// The most operands that one instruction can hold.
pub const MAX_OPERANDS: usize = u16::MAX as usize - 1;

#[derive(Default)]
pub struct Section {
    pub words: Vec<u32>,
    /// Whether some instruction had more than [`MAX_OPERANDS`].
    pub overflowed: bool,
}

impl Section {
    #[inline]
    pub fn add(&mut self, op: Op, operands: &[u32]) {
        self.add_joined(op as u32, &[], operands);
    }

    /// An instruction whose operands are `first` and then `rest`.
    #[inline]
    pub fn add_joined(&mut self, opcode: u32, first: &[u32], rest: &[u32]) {
        let count = first.len() + rest.len();
        self.overflowed |= count > MAX_OPERANDS;
        self.words.push((count as u32 + 1) << 16 | opcode);
        self.words.extend_from_slice(first);
        self.words.extend_from_slice(rest);
    }

    /// An instruction whose last operand is a string.
    pub fn add_text(&mut self, op: Op, first: &[u32], text: &str) {
        self.add_joined(op as u32, first, &text_words(text));
    }
}

/// A string literal: its bytes, then zeros to the end of a word.
pub fn text_words(text: &str) -> Words {
    let (whole, rest) = text.as_bytes().as_chunks();
    let last = rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    whole.iter().copied().map(u32::from_le_bytes).chain([last]).collect()
}

/// Takes a string from the front of `words`.
pub fn take_text(words: &mut &[u32]) -> String {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
    *words = words.get(bytes.len() / 4 + 1..).unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}

#[test]
fn strings_always_end_with_a_zero() {
    assert_eq!(text_words("main")[..], [0x6e69_616d, 0]);
    assert_eq!(text_words("ab")[..], [0x6261]);
}
