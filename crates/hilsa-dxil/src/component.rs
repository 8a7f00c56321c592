//! DXIL's numbers for the scalar types of signature elements, texels and annotated fields.

use hilsa_ir::{Normalization, Scalar};

pub fn component_type(scalar: Scalar, normalization: Normalization) -> u8 {
    // The plain number, and that of the `snorm` form, which the `unorm` form follows.
    let (plain, snorm) = match scalar {
        Scalar::Bool => (1, None),
        Scalar::I16 | Scalar::MinI16 => (2, None),
        Scalar::U16 | Scalar::MinU16 => (3, None),
        Scalar::I32 => (4, None),
        Scalar::U32 => (5, None),
        Scalar::I64 => (6, None),
        Scalar::U64 => (7, None),
        Scalar::F16 | Scalar::MinF16 => (8, Some(11)),
        Scalar::F32 => (9, Some(13)),
        Scalar::F64 => (10, Some(15)),
    };
    match (normalization, snorm) {
        (Normalization::Snorm, Some(snorm)) => snorm,
        (Normalization::Unorm, Some(snorm)) => snorm + 1,
        _ => plain,
    }
}
