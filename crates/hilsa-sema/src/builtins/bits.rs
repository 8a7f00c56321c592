//! Reinterpreting, counting and packing bits.

use hilsa_base::{Error, error};
use hilsa_ir::{Builder, Op, PackMode, Type, Value, Values};

use super::call::Call;
use super::row::Action::{Checked, Expand, Lanes, Whole};
use super::row::{Action, Builtin, Rows, function, plain, rows};
use super::signature::ScalarSet::{Integer, Integer16Or32, Only16Bit, Only32Bit, OnlySigned16Or32};
use super::signature::*;
use super::values::{from_leaves, with_number};
use crate::types::Scalar::{self, Double, Float, Float16, Int, Int8x4Packed, Int16, Uint, Uint8x4Packed, Uint16};

const UINTS: Pattern = shaped(Uint);
const WORDS: Pattern = Pattern::Numeric(Element::Fixed(Uint), Form::SharedVector);
const COUNT: Signature = returns(UINTS, &[X]);
const SPLIT: Signature = returns(VOID, &[input("x", shaped(Double)), output("low", UINTS), output("high", UINTS)]);
const SUMS: Slot = input("sums", vector(Uint, 4));
const MSAD: Signature = returns(SUMS.pattern, &[input("reference", UINT), input("source", vector(Uint, 2)), SUMS]);
const PACKED_X: Slot = input("x", UINT);
const PACKED_Y: Slot = input("y", UINT);
const HALVES: Pattern = vector(Float16, 2);
const DOT2: Signature = returns(FLOAT, &[input("x", HALVES), input("y", HALVES), input("sum", FLOAT)]);
const REINTERPRET: Action = Expand(|builder, call| builder.bitcast(call[0], call.result.scalar()));

const fn reinterpret(name: &'static str, from: ScalarSet, to: Scalar) -> Builtin {
    function(name, from, returns(shaped(to), &[X]), REINTERPRET)
}

const fn pack(name: &'static str, from: ScalarSet, to: Scalar, mode: PackMode) -> Builtin {
    const SLOTS: &[Slot] = &[input("x", deduced(Form::Vector(4)))];
    function(name, from, returns(scalar(to), SLOTS), Whole(Op::Pack4x8(mode))).since(6)
}

const fn unpack(name: &'static str, from: &'static [Slot], to: Scalar) -> Builtin {
    plain(name, returns(vector(to, 4), from), Whole(Op::Unpack4x8)).since(6)
}

const SIGNED_BYTES: &[Slot] = &[input("x", scalar(Int8x4Packed))];
const UNSIGNED_BYTES: &[Slot] = &[input("x", scalar(Uint8x4Packed))];

pub(super) const FUNCTIONS: Rows = rows![
    /// Reads the same 32 bits as a float.
    reinterpret("asfloat", Only32Bit, Float),
    /// Reads the same 32 bits as a signed integer.
    reinterpret("asint", Only32Bit, Int),
    /// Reads the same 32 bits as an unsigned integer.
    reinterpret("asuint", Only32Bit, Uint),
    /// Splits a double into its low and its high 32 bits.
    plain("asuint", SPLIT, Expand(split_doubles)),
    /// Makes a double from its low and its high 32 bits.
    plain("asdouble", returns(shaped(Double), &[input("low", UINTS), input("high", UINTS)]), Lanes(Op::MakeDouble)),
    /// Reads the same 16 bits as a float.
    reinterpret("asfloat16", Only16Bit, Float16),
    /// Reads the same 16 bits as a signed integer.
    reinterpret("asint16", Only16Bit, Int16),
    /// Reads the same 16 bits as an unsigned integer.
    reinterpret("asuint16", Only16Bit, Uint16),
    /// The float that the low 16 bits encode in half precision.
    plain("f16tof32", returns(shaped(Float), &[input("x", UINTS)]), Lanes(Op::UnpackHalf)),
    /// Encodes a float in half precision, in the low 16 bits of the result.
    plain("f32tof16", returns(UINTS, &[input("x", shaped(Float))]), Lanes(Op::PackHalf)),
    /// How many bits are set.
    function("countbits", Integer, COUNT, Lanes(Op::CountBits)),
    /// The position of the lowest set bit, or all ones if there is none.
    function("firstbitlow", Integer, COUNT, Lanes(Op::FirstBitLow)),
    /// The position of the highest set bit (clear bit, in a negative number), or all ones if there is none.
    function("firstbithigh", Integer, COUNT, Lanes(Op::FirstBitHigh)),
    /// The same bits in the opposite order.
    function("reversebits", Integer, UNARY, Lanes(Op::ReverseBits)),
    /// Adds 64-bit numbers that are held as pairs of words, the low one first.
    plain("AddUint64", returns(WORDS, &[input("x", WORDS), input("y", WORDS)]), Checked(add_pairs)),
    /// Scales a colour to integers from 0 to 255, and swaps its red and blue.
    plain("D3DCOLORtoUBYTE4", returns(vector(Int, 4), &[input("color", vector(Float, 4))]), Expand(color_to_bytes)),
    /// Adds to four sums the absolute differences between a reference's nonzero bytes and four windows of a source.
    plain("msad4", MSAD, Expand(sums_of_differences)),
    /// Adds to a sum the dot product of two words, each read as four unsigned bytes.
    plain("dot4add_u8packed", returns(UINT, &[PACKED_X, PACKED_Y, input("sum", UINT)]), Whole(Op::Dot4Add)).since(4),
    /// Adds to a sum the dot product of two words, each read as four signed bytes.
    plain("dot4add_i8packed", returns(INT, &[PACKED_X, PACKED_Y, input("sum", INT)]), Whole(Op::Dot4Add)).since(4),
    /// Adds to a float the dot product of two vectors of two halves.
    plain("dot2add", DOT2, Whole(Op::Dot2Add)).since(4),
    /// Packs the low byte of each of four integers into a word of signed bytes.
    pack("pack_s8", Integer16Or32, Int8x4Packed, PackMode::Truncate),
    /// Packs the low byte of each of four integers into a word of unsigned bytes.
    pack("pack_u8", Integer16Or32, Uint8x4Packed, PackMode::Truncate),
    /// Clamps four integers to the range from -128 to 127, and packs them into a word.
    pack("pack_clamp_s8", OnlySigned16Or32, Int8x4Packed, PackMode::ClampSigned),
    /// Clamps four integers to the range from 0 to 255, and packs them into a word.
    pack("pack_clamp_u8", OnlySigned16Or32, Uint8x4Packed, PackMode::ClampUnsigned),
    /// Extends four packed signed bytes to 16 bits each.
    unpack("unpack_s8s16", SIGNED_BYTES, Int16),
    /// Extends four packed signed bytes to 32 bits each.
    unpack("unpack_s8s32", SIGNED_BYTES, Int),
    /// Extends four packed unsigned bytes to 16 bits each.
    unpack("unpack_u8u16", UNSIGNED_BYTES, Uint16),
    /// Extends four packed unsigned bytes to 32 bits each.
    unpack("unpack_u8u32", UNSIGNED_BYTES, Uint),
];

fn split_doubles(builder: &mut Builder, call: &Call) -> Value {
    let pair = Type::vector(hilsa_ir::Scalar::U32, 2);
    let doubles = builder.leaves(call[0]);
    let pairs: Values = doubles.iter().map(|&double| builder.emit(Op::SplitDouble, pair, &[double])).collect();
    for (half, pointer) in [(0, call[1]), (1, call[2])] {
        let words: Values = pairs.iter().map(|&pair| builder.extract(pair, half)).collect();
        let words = from_leaves(builder, builder.pointee(pointer), &words);
        builder.store(pointer, words);
    }
    Value::ABSENT
}

/// Adds 64-bit numbers that are held as pairs of words, the low one first.
fn add_pairs(builder: &mut Builder, call: &Call) -> Result<Value, Error> {
    if !matches!(call.result.lanes(), 2 | 4) {
        return Err(error::add_uint64_operand(format_args!("{:?}", call.result)));
    }
    let sums = builder.add(call[0], call[1]);
    let (mut sums, addends) = (builder.parts(sums), builder.parts(call[0]));
    for low in (0..sums.len()).step_by(2) {
        let wrapped = builder.lt(sums[low], addends[low]);
        let carry = builder.convert(wrapped, hilsa_ir::Scalar::U32);
        sums[low + 1] = builder.add(sums[low + 1], carry);
    }
    Ok(builder.vector(&sums))
}

fn color_to_bytes(builder: &mut Builder, call: &Call) -> Value {
    // A little over 255, so that a byte's own value survives the truncation.
    const SCALE: f64 = 255.0 + 1.0 / 512.0;
    let reordered = builder.swizzle(call[0], [2, 1, 0, 3]);
    let scaled = with_number(builder, Op::Mul, reordered, SCALE);
    builder.convert(scaled, hilsa_ir::Scalar::I32)
}

/// `msad4`: compares the reference with the four words that start at bytes 0, 1, 2 and 3 of the source.
fn sums_of_differences(builder: &mut Builder, call: &Call) -> Value {
    let source = builder.parts(call[1]);
    let windows = builder.build(call.result, |builder, byte| {
        if byte == 0 {
            return source[0];
        }
        let low = with_number(builder, Op::Shr, source[0], (8 * byte).into());
        let high = with_number(builder, Op::Shl, source[1], (32 - 8 * byte).into());
        builder.or(low, high)
    });
    let reference = builder.splat(call.result, call[0]);
    builder.apply(Op::Msad, &[reference, windows, call[2]])
}
