//! Numbers in buffers: their formats, and their bits.

use hilsa_cpu::texture::Channel;
use hilsa_ir::Scalar;

use super::spelling::integer;
use super::yaml::Node;
use crate::Problem;

pub fn format(node: Node) -> Result<Channel, Problem> {
    use {Channel::*, Scalar::*};
    node.choice(&[
        ("Float16", Number(F16)),
        ("Float32", Number(F32)),
        ("Float64", Number(F64)),
        ("Int16", Number(I16)),
        ("Int32", Number(I32)),
        ("Int64", Number(I64)),
        ("UInt16", Number(U16)),
        ("UInt32", Number(U32)),
        ("UInt64", Number(U64)),
        ("Hex8", Uint8),
        ("Hex16", Number(U16)),
        ("Hex32", Number(U32)),
        ("Hex64", Number(U64)),
        ("Bool", Number(U32)),
        ("Depth32", Number(F32)),
        ("UNorm8", Unorm8),
        ("UNorm16", Unorm16),
    ])
}

/// The bits of one number. An integer may be spelled with either sign, and a half or a normalised number is its bits.
pub fn bits(node: Node, channel: Channel) -> Result<u64, Problem> {
    if let Channel::Number(scalar @ (Scalar::F32 | Scalar::F64)) = channel {
        return Ok(scalar.encode(node.float()?));
    }
    let (text, width) = (node.text()?, 8 * channel.bytes());
    let number = text.parse::<bool>().map(i128::from).ok().or_else(|| integer(text));
    match number.filter(|number| (-1 << (width - 1)..1 << width).contains(number)) {
        Some(number) => Ok(number as u64 & u64::MAX >> (64 - width)),
        None if channel == Channel::Number(Scalar::F16) => {
            Err(node.problem(format_args!("a Float16 is written as its bits, such as 0x3C00, not as '{text}'")))
        }
        None => Err(node.problem(format_args!("expected an integer of {width} bits, not '{text}'"))),
    }
}

pub fn push(bytes: &mut Vec<u8>, bits: u64, channel: Channel) {
    bytes.extend_from_slice(&bits.to_le_bytes()[..channel.bytes()]);
}

pub fn list(node: Node, channel: Channel) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    node.list()?.try_for_each(|item| bits(item, channel).map(|bits| push(&mut bytes, bits, channel)))?;
    Ok(bytes)
}
