//! Measures words, blanks and lines with SIMD, 16 bytes at a time: a loop over bytes would mispredict its end.

use wide::u8x16;

use crate::token::Flags;

pub(super) const WINDOW: usize = 16;

/// How many bytes at the start of a window are ASCII letters, digits or `_`.
#[inline(always)]
pub(super) fn word(window: &[u8; WINDOW]) -> usize {
    let bytes = u8x16::from_array(*window);
    let letters = within(bytes | u8x16::splat(0x20), b'a', b'z');
    let word = letters | within(bytes, b'0', b'9') | equal(bytes, b'_');
    (word.to_bitmask() as u16).trailing_ones() as usize
}

/// How many bytes at the start of a window are spaces, tabs or line endings, and the flags that they give the next token.
#[inline(always)]
pub(super) fn blanks(window: &[u8; WINDOW]) -> (usize, Flags) {
    let bytes = u8x16::from_array(*window);
    let line_ends = line_ends(bytes);
    let length = (line_ends | equal(bytes, b' ') | equal(bytes, b'\t')).to_bitmask().trailing_ones();
    let ends_line = line_ends.to_bitmask().trailing_zeros() < length;
    (length as usize, if ends_line { Flags::NEW_LINE } else { Flags::AFTER_SPACE })
}

/// The offset of the first line ending from `at` on, or else the length. Lines are too short to pay for `memchr`.
#[inline(always)]
pub(super) fn line_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(window) = bytes[at..].first_chunk() {
        let found = line_ends(u8x16::from_array(*window)).to_bitmask();
        if found != 0 {
            return at + found.trailing_zeros() as usize;
        }
        at += WINDOW;
    }
    at + bytes[at..].iter().take_while(|byte| !matches!(byte, b'\n' | b'\r')).count()
}

/// The offset of the first `#` or `/*` from `at` on.
#[inline(always)]
pub(super) fn hash_or_block_comment(bytes: &[u8], mut at: usize) -> Option<usize> {
    while let Some(first) = bytes[at..].first_chunk()
        && let Some(second) = bytes[at + 1..].first_chunk()
    {
        let (first, second) = (u8x16::from_array(*first), u8x16::from_array(*second));
        let found = (equal(first, b'#') | equal(first, b'/') & equal(second, b'*')).to_bitmask();
        if found != 0 {
            return Some(at + found.trailing_zeros() as usize);
        }
        at += WINDOW;
    }
    (at..bytes.len()).find(|&at| matches!(bytes[at..], [b'#', ..] | [b'/', b'*', ..]))
}

#[inline(always)]
fn line_ends(bytes: u8x16) -> u8x16 {
    equal(bytes, b'\n') | equal(bytes, b'\r')
}

#[inline(always)]
fn equal(bytes: u8x16, wanted: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(wanted))
}

#[inline(always)]
fn within(bytes: u8x16, first: u8, last: u8) -> u8x16 {
    let above_first = bytes - u8x16::splat(first);
    above_first.min(u8x16::splat(last - first)).simd_eq(above_first)
}
