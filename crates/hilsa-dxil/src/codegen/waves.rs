//! Operations across the lanes of a wave or a quad.

use hilsa_ir::{Op, Reduction, Value};
use smallvec::SmallVec;

use super::Generator;
use super::operations::Argument::{All, Byte};
use super::operations::{self as dx, Opcode, Results};
use crate::llvm::Type;

/// The operation, and the bytes that follow its operands.
fn wave_operation(op: Op, is_unsigned: bool) -> Option<(Opcode, SmallVec<[u8; 2]>)> {
    use Reduction::*;
    let among = |reduction, all: &[Reduction]| all.iter().position(|&other| other == reduction).map(|at| at as u8);
    let (opcode, bytes): (_, &[u8]) = match op {
        Op::WaveLaneIndex => (dx::WAVE_LANE_INDEX, &[]),
        Op::WaveLaneCount => (dx::WAVE_LANE_COUNT, &[]),
        Op::WaveIsFirstLane => (dx::WAVE_IS_FIRST_LANE, &[]),
        Op::WaveAnyTrue => (dx::WAVE_ANY_TRUE, &[]),
        Op::WaveAllTrue => (dx::WAVE_ALL_TRUE, &[]),
        Op::WaveAllEqual => (dx::WAVE_ALL_EQUAL, &[]),
        Op::WaveBallot => (dx::WAVE_BALLOT, &[]),
        Op::WaveCountBits => (dx::WAVE_COUNT_BITS, &[]),
        Op::WavePrefixCountBits => (dx::WAVE_PREFIX_COUNT_BITS, &[]),
        Op::WaveReadLaneAt => (dx::WAVE_READ_LANE_AT, &[]),
        Op::WaveReadLaneFirst => (dx::WAVE_READ_LANE_FIRST, &[]),
        Op::WaveReduce(kind @ (And | Or | Xor)) => (dx::WAVE_REDUCE_BITS, &[among(kind, &[And, Or, Xor])?]),
        Op::WaveReduce(kind) => (dx::WAVE_REDUCE, &[among(kind, &[Sum, Product, Min, Max])?, is_unsigned.into()]),
        Op::WavePrefix(kind) => (dx::WAVE_PREFIX, &[among(kind, &[Sum, Product])?, is_unsigned.into()]),
        Op::WaveMatch => (dx::WAVE_MATCH, &[]),
        Op::WaveMultiPrefix(kind) => {
            (dx::WAVE_MULTI_PREFIX, &[among(kind, &[Sum, And, Or, Xor, Product])?, is_unsigned.into()])
        }
        Op::WaveMultiPrefixCountBits => (dx::WAVE_MULTI_PREFIX_COUNT_BITS, &[]),
        Op::QuadReadLaneAt => (dx::QUAD_READ_LANE_AT, &[]),
        Op::QuadSwap(direction) => (dx::QUAD_SWAP, &[direction as u8]),
        Op::QuadAny => (dx::QUAD_VOTE, &[0]),
        Op::QuadAll => (dx::QUAD_VOTE, &[1]),
        _ => return None,
    };
    Some((opcode, bytes.into()))
}

pub fn is_wave_operation(op: Op) -> bool {
    wave_operation(op, false).is_some()
}

impl Generator<'_> {
    /// Translates `op` if it is a wave or quad operation.
    pub(super) fn wave(&mut self, op: Op, operands: &[Value]) -> bool {
        let scalar = operands.first().map(|&first| self.ty(first)).filter(|ty| ty.is_numeric()).map(|ty| ty.scalar());
        let Some((opcode, bytes)) = wave_operation(op, scalar.is_some_and(|scalar| scalar.is_unsigned())) else {
            return false;
        };
        let arguments: SmallVec<[_; 4]> =
            operands.iter().copied().map(All).chain(bytes.into_iter().map(Byte)).collect();
        let overload = scalar.map_or(Type::VOID, Type::of);
        if self.inst.ty.is_vector() {
            let ty = self.results_type(Results::Four(Type::I32));
            let mask = self.call_overload(opcode, overload, ty, &arguments);
            self.define_fields(mask);
        } else {
            let value = self.call_overload(opcode, overload, self.scalar_type(), &arguments);
            self.define(value);
        }
        true
    }
}
