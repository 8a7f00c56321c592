//! Reading the components that a swizzle spells.

use bumpalo::Bump;
use hilsa_base::{Error, error};

use crate::types::Shape;

/// The language lets a swizzle spell no more components than it has letters for.
const LETTERS: usize = 4;

/// Makes the error of a swizzle from its spelling and the type that it is applied to.
type Fault = fn(String, String) -> Error;

/// Indices into the leaves of a value of this shape.
pub fn components<'a>(text: &[u8], shape: Shape, arena: &'a Bump) -> Result<&'a [u16], Fault> {
    if shape.is_long_vector() {
        return Err(error::swizzle_of_long_vector);
    }
    let (components, mut count) = (arena.alloc([0; LETTERS]), 0);
    let mut push = |index: Option<u16>| -> Result<(), Fault> {
        let Some(index) = index else { return Err(error::swizzle_out_of_bounds) };
        if count == LETTERS {
            return Err(error::swizzle_too_long);
        }
        (components[count], count) = (index, count + 1);
        Ok(())
    };
    if let Shape::Matrix { rows, columns } = shape {
        // `_m00_m11` counts from zero, and `_11_22` from one.
        let (prefix, first): (&[u8], u8) = if text.starts_with(b"_m") { (b"_m", b'0') } else { (b"_", b'1') };
        for chunk in text.chunks(prefix.len() + 2) {
            let Some(&[row @ b'0'..=b'9', column @ b'0'..=b'9']) = chunk.strip_prefix(prefix) else {
                return Err(error::malformed_matrix_swizzle);
            };
            let (row, column) = (u16::from(row.wrapping_sub(first)), u16::from(column.wrapping_sub(first)));
            push((row < rows && column < columns).then_some(row * columns + column))?;
        }
    } else {
        let letters: &[u8; LETTERS] = if matches!(text, [b'r' | b'g' | b'b' | b'a', ..]) { b"rgba" } else { b"xyzw" };
        for letter in text {
            let Some(index) = letters.iter().position(|known| known == letter) else {
                return Err(error::malformed_vector_swizzle);
            };
            push(Some(index as u16).filter(|&index| index < shape.components()))?;
        }
    }
    if count == 0 { Err(error::malformed_vector_swizzle) } else { Ok(&components[..count]) }
}
