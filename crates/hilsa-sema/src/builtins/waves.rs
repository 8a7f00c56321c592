//! Operations across the lanes of a wave or a quad.
//!
//! <https://github.com/microsoft/DirectXShaderCompiler/wiki/Wave-Intrinsics>

use hilsa_base::{Stage, Stages};
use hilsa_ir::Reduction::{And, Max, Min, Or, Product, Sum, Xor};
use hilsa_ir::{Builder, Op, QuadDirection, Reduction, Value, Values};

use super::call::Call;
use super::row::Action::{Expand, Lanes, Whole};
use super::row::{Builtin, Rows, function, plain, rows};
use super::signature::ScalarSet::{Any, Integer, Numeric, OnlyUnsigned};
use super::signature::*;
use crate::types::Scalar;

const MASK: Pattern = vector(Scalar::Uint, 4);
const CONDITION: Slot = input("condition", BOOL);
const VOTE: Signature = returns(BOOL, &[CONDITION]);
const COUNT: Signature = returns(UINT, &[CONDITION]);
const READ: Signature = returns(T, &[X, input("lane", UINT)]);
const PARTITIONED: Signature = returns(T, &[X, input("mask", MASK)]);
const QUADS: Stages = Stages::GROUPED.union(Stages::of(&[Stage::Pixel]));

const fn reduction(name: &'static str, scalars: ScalarSet, reduction: Reduction) -> Builtin {
    function(name, scalars, UNARY, Lanes(Op::WaveReduce(reduction)))
}

const fn multi_prefix(name: &'static str, scalars: ScalarSet, reduction: Reduction) -> Builtin {
    function(name, scalars, PARTITIONED, Lanes(Op::WaveMultiPrefix(reduction))).since(5)
}

const fn swap(name: &'static str, direction: QuadDirection) -> Builtin {
    function(name, Any, UNARY, Lanes(Op::QuadSwap(direction))).within(QUADS)
}

pub(super) const FUNCTIONS: Rows = rows![
    /// The position of this lane in its wave.
    plain("WaveGetLaneIndex", returns(UINT, &[]), Whole(Op::WaveLaneIndex)),
    /// How many lanes a wave has, active or not.
    plain("WaveGetLaneCount", returns(UINT, &[]), Whole(Op::WaveLaneCount)),
    /// Whether this is the active lane with the lowest index.
    plain("WaveIsFirstLane", returns(BOOL, &[]), Whole(Op::WaveIsFirstLane)),
    /// Whether the condition holds in any active lane.
    plain("WaveActiveAnyTrue", VOTE, Whole(Op::WaveAnyTrue)),
    /// Whether the condition holds in every active lane.
    plain("WaveActiveAllTrue", VOTE, Whole(Op::WaveAllTrue)),
    /// Whether each component is the same in every active lane.
    function("WaveActiveAllEqual", Any, TEST, Lanes(Op::WaveAllEqual)),
    /// A mask of 128 bits, with one set for each active lane in which the condition holds.
    plain("WaveActiveBallot", returns(MASK, &[CONDITION]), Whole(Op::WaveBallot)),
    /// In how many active lanes the condition holds.
    plain("WaveActiveCountBits", COUNT, Whole(Op::WaveCountBits)),
    /// The same as `WaveActiveCountBits`.
    plain("__builtin_hlsl_wave_active_count_bits", COUNT, Whole(Op::WaveCountBits)),
    /// The value in the lane with a given index, which must be active.
    function("WaveReadLaneAt", Any, READ, Lanes(Op::WaveReadLaneAt)),
    /// The value in the active lane with the lowest index.
    function("WaveReadLaneFirst", Any, UNARY, Lanes(Op::WaveReadLaneFirst)),
    /// The sum of the values in all active lanes.
    reduction("WaveActiveSum", Numeric, Sum),
    /// The product of the values in all active lanes.
    reduction("WaveActiveProduct", Numeric, Product),
    /// The least of the values in all active lanes.
    reduction("WaveActiveMin", Numeric, Min),
    /// The greatest of the values in all active lanes.
    reduction("WaveActiveMax", Numeric, Max),
    /// The bits that are set in every active lane.
    reduction("WaveActiveBitAnd", OnlyUnsigned, And),
    /// The bits that are set in any active lane.
    reduction("WaveActiveBitOr", OnlyUnsigned, Or),
    /// The bits that are set in an odd number of active lanes.
    reduction("WaveActiveBitXor", OnlyUnsigned, Xor),
    /// In how many active lanes before this one the condition holds.
    plain("WavePrefixCountBits", COUNT, Whole(Op::WavePrefixCountBits)),
    /// The sum of the values in the active lanes before this one.
    function("WavePrefixSum", Numeric, UNARY, Lanes(Op::WavePrefix(Sum))),
    /// The product of the values in the active lanes before this one.
    function("WavePrefixProduct", Numeric, UNARY, Lanes(Op::WavePrefix(Product))),
    /// A mask of the active lanes that have the same value as this one.
    function("WaveMatch", Numeric, returns(MASK, &[X]), Expand(matching_lanes)).since(5),
    /// The sum of the values in the lanes of a mask that come before this one.
    multi_prefix("WaveMultiPrefixSum", Numeric, Sum),
    /// The product of the values in the lanes of a mask that come before this one.
    multi_prefix("WaveMultiPrefixProduct", Numeric, Product),
    /// The bits that are set in every lane of a mask that comes before this one.
    multi_prefix("WaveMultiPrefixBitAnd", Integer, And),
    /// The bits that are set in any lane of a mask that comes before this one.
    multi_prefix("WaveMultiPrefixBitOr", Integer, Or),
    /// The bits that are set in an odd number of the lanes of a mask that come before this one.
    multi_prefix("WaveMultiPrefixBitXor", Integer, Xor),
    /// In how many lanes of a mask that come before this one the condition holds.
    plain(
        "WaveMultiPrefixCountBits",
        returns(UINT, &[CONDITION, input("mask", MASK)]),
        Whole(Op::WaveMultiPrefixCountBits),
    )
    .since(5),
    /// The value in one of the four lanes of this quad.
    function("QuadReadLaneAt", Any, READ, Lanes(Op::QuadReadLaneAt)).within(QUADS),
    /// The value in the other lane of this row of the quad.
    swap("QuadReadAcrossX", QuadDirection::X),
    /// The value in the other lane of this column of the quad.
    swap("QuadReadAcrossY", QuadDirection::Y),
    /// The value in the opposite corner of the quad.
    swap("QuadReadAcrossDiagonal", QuadDirection::Diagonal),
    /// Whether the condition holds in any lane of this quad.
    plain("QuadAny", VOTE, Whole(Op::QuadAny)).within(QUADS),
    /// Whether the condition holds in all four lanes of this quad.
    plain("QuadAll", VOTE, Whole(Op::QuadAll)).within(QUADS),
];

/// `WaveMatch`: the mask of the lanes whose value equals this lane's in every component.
fn matching_lanes(builder: &mut Builder, call: &Call) -> Value {
    let elements = builder.leaves(call[0]);
    let masks: Values = elements.iter().map(|&element| builder.emit(Op::WaveMatch, call.result, &[element])).collect();
    builder.reduce(Op::And, &masks)
}
