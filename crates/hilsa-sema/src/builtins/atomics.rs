//! Atomic operations: the `Interlocked…` functions, and the methods of raw buffers that have the same names.

use hilsa_ir::Atomic::{Add, And, Exchange, Max, Min, Or, Xor};
use hilsa_ir::{Atomic, Builder, Op, Value};

use super::buffers::ADDRESS;
use super::call::Call;
use super::receivers::WRITABLE_RAW;
use super::row::Action::Expand;
use super::row::{Action, Builtin, Rows, function, method, rows};
use super::signature::ScalarSet::{Integer32, Integer64, OnlyAtomic, OnlyFloat32};
use super::signature::*;
use crate::types::Scalar;

const NON_DEDUCED: Pattern = Pattern::Numeric(Element::NonDeduced, Form::Scalar);
const UINT64: Pattern = scalar(Scalar::Uint64);
const DESTINATION: Slot = input("destination", deduced(Form::Scalar)).passed(Passing::Reference);
const COMPARE: Slot = input("compare", NON_DEDUCED);
const VALUE: Slot = input("value", NON_DEDUCED);
const ORIGINAL: Slot = output("original", NON_DEDUCED);

/// The signatures of the atomic operations, for one kind of destination and one type of value.
struct Signatures {
    update: Signature,
    exchange: Signature,
    compare_store: Signature,
    compare_exchange: Signature,
}

macro_rules! signatures {
    ($place:expr, $pattern:expr) => {{
        const TYPED: [Slot; 3] = [
            Slot { pattern: $pattern, ..COMPARE },
            Slot { pattern: $pattern, ..VALUE },
            Slot { pattern: $pattern, ..ORIGINAL },
        ];
        Signatures {
            update: returns(VOID, &[$place, TYPED[1], TYPED[2].optional()]),
            exchange: returns(VOID, &[$place, TYPED[1], TYPED[2]]),
            compare_store: returns(VOID, &[$place, TYPED[0], TYPED[1]]),
            compare_exchange: returns(VOID, &[$place, TYPED[0], TYPED[1], TYPED[2]]),
        }
    }};
}

const PLACE: Signatures = signatures!(DESTINATION, NON_DEDUCED);
const WORD: Signatures = signatures!(ADDRESS, UINT);
const LONG_WORD: Signatures = signatures!(ADDRESS, UINT64);
const FLOAT_WORD: Signatures = signatures!(ADDRESS, FLOAT);
/// For a raw buffer's minimum and maximum, where the value's type decides between a signed and an unsigned comparison.
const MIN_MAX: Signature = returns(VOID, &[ADDRESS, input("value", deduced(Form::Scalar)), ORIGINAL.optional()]);

const ADD: Action = Expand(|b, call| update(b, call, Add));
const AND: Action = Expand(|b, call| update(b, call, And));
const OR: Action = Expand(|b, call| update(b, call, Or));
const XOR: Action = Expand(|b, call| update(b, call, Xor));
const MIN: Action = Expand(|b, call| update(b, call, Min));
const MAX: Action = Expand(|b, call| update(b, call, Max));
const EXCHANGE: Action = Expand(|b, call| update(b, call, Exchange));
const COMPARE_EXCHANGE: Action = Expand(|b, call| perform(b, call, Op::CompareExchange, &[call[1], call[2]]));

pub(super) const FUNCTIONS: Rows = rows![
    /// Adds a value to a shared variable or an element of a UAV in one step, and can give what it held before.
    function("InterlockedAdd", OnlyAtomic, PLACE.update, ADD),
    /// Atomically keeps only those bits of the destination that are set in a value.
    function("InterlockedAnd", OnlyAtomic, PLACE.update, AND),
    /// Atomically sets the bits of a value in the destination.
    function("InterlockedOr", OnlyAtomic, PLACE.update, OR),
    /// Atomically flips the bits of a value in the destination.
    function("InterlockedXor", OnlyAtomic, PLACE.update, XOR),
    /// Atomically lowers the destination to a value, if that is less.
    function("InterlockedMin", OnlyAtomic, PLACE.update, MIN),
    /// Atomically raises the destination to a value, if that is greater.
    function("InterlockedMax", OnlyAtomic, PLACE.update, MAX),
    /// Atomically stores a value, and gives what the destination held before.
    function("InterlockedExchange", OnlyAtomic, PLACE.exchange, EXCHANGE),
    function("InterlockedExchange", OnlyFloat32, PLACE.exchange, EXCHANGE),
    /// Atomically stores a value, but only if the destination equals the one compared.
    function("InterlockedCompareStore", OnlyAtomic, PLACE.compare_store, COMPARE_EXCHANGE),
    /// Atomically stores a value if the destination equals the one compared, and gives what it held before.
    function("InterlockedCompareExchange", OnlyAtomic, PLACE.compare_exchange, COMPARE_EXCHANGE),
    /// Atomically stores a float, but only if the destination has the same bits as the one compared.
    function("InterlockedCompareStoreFloatBitwise", OnlyFloat32, PLACE.compare_store, COMPARE_EXCHANGE),
    /// Atomically stores a float if the destination has the bits of the one compared, and gives what it held.
    function("InterlockedCompareExchangeFloatBitwise", OnlyFloat32, PLACE.compare_exchange, COMPARE_EXCHANGE),
];

const fn raw(name: &'static str, signature: Signature, action: Action) -> Builtin {
    method(WRITABLE_RAW, name, signature, action)
}

const fn raw_min_max(name: &'static str, scalars: ScalarSet, action: Action) -> Builtin {
    function(name, scalars, MIN_MAX, action).on(WRITABLE_RAW)
}

pub(super) const METHODS: Rows = rows![
    /// Atomically adds a value to the word at a byte address, and can give what it held before.
    raw("InterlockedAdd", WORD.update, ADD),
    /// Atomically keeps only those bits of the word at a byte address that are set in a value.
    raw("InterlockedAnd", WORD.update, AND),
    /// Atomically sets the bits of a value in the word at a byte address.
    raw("InterlockedOr", WORD.update, OR),
    /// Atomically flips the bits of a value in the word at a byte address.
    raw("InterlockedXor", WORD.update, XOR),
    /// Atomically lowers the word at a byte address to a value, if that is less.
    raw_min_max("InterlockedMin", Integer32, MIN),
    /// Atomically raises the word at a byte address to a value, if that is greater.
    raw_min_max("InterlockedMax", Integer32, MAX),
    /// Atomically stores a word at a byte address, and gives what was there.
    raw("InterlockedExchange", WORD.exchange, EXCHANGE),
    /// Atomically stores a word at a byte address, but only if the one there equals the one compared.
    raw("InterlockedCompareStore", WORD.compare_store, COMPARE_EXCHANGE),
    /// Atomically stores a word if the one there equals the one compared, and gives what was there.
    raw("InterlockedCompareExchange", WORD.compare_exchange, COMPARE_EXCHANGE),
    /// Atomically adds a value to the 64 bits at a byte address, and can give what they held before.
    raw("InterlockedAdd64", LONG_WORD.update, ADD).since(6),
    /// Atomically keeps only those of the 64 bits at a byte address that are set in a value.
    raw("InterlockedAnd64", LONG_WORD.update, AND).since(6),
    /// Atomically sets the bits of a value in the 64 bits at a byte address.
    raw("InterlockedOr64", LONG_WORD.update, OR).since(6),
    /// Atomically flips the bits of a value in the 64 bits at a byte address.
    raw("InterlockedXor64", LONG_WORD.update, XOR).since(6),
    /// Atomically lowers the 64-bit integer at a byte address to a value, if that is less.
    raw_min_max("InterlockedMin64", Integer64, MIN).since(6),
    /// Atomically raises the 64-bit integer at a byte address to a value, if that is greater.
    raw_min_max("InterlockedMax64", Integer64, MAX).since(6),
    /// Atomically stores 64 bits at a byte address, and gives what was there.
    raw("InterlockedExchange64", LONG_WORD.exchange, EXCHANGE).since(6),
    /// Atomically stores 64 bits at a byte address, but only if those there equal the ones compared.
    raw("InterlockedCompareStore64", LONG_WORD.compare_store, COMPARE_EXCHANGE).since(6),
    /// Atomically stores 64 bits if those there equal the ones compared, and gives what was there.
    raw("InterlockedCompareExchange64", LONG_WORD.compare_exchange, COMPARE_EXCHANGE).since(6),
    /// Atomically stores a float at a byte address, and gives what was there.
    raw("InterlockedExchangeFloat", FLOAT_WORD.exchange, EXCHANGE),
    /// Atomically stores a float, but only if the one there has the same bits as the one compared.
    raw("InterlockedCompareStoreFloatBitwise", FLOAT_WORD.compare_store, COMPARE_EXCHANGE),
    /// Atomically stores a float if the one there has the bits of the one compared, and gives what was there.
    raw("InterlockedCompareExchangeFloatBitwise", FLOAT_WORD.compare_exchange, COMPARE_EXCHANGE),
];

fn update(builder: &mut Builder, call: &Call, operation: Atomic) -> Value {
    perform(builder, call, Op::Atomic(operation), &[call[1]])
}

fn perform(builder: &mut Builder, call: &Call, op: Op, values: &[Value]) -> Value {
    let ty = builder.ty(values[0]);
    let pointer = call.find(DESTINATION).unwrap_or_else(|| builder.element(call.object, call[0], ty));
    let original = builder.emit(op, ty, &[&[pointer], values].concat());
    call.write(builder, ORIGINAL, |_| original);
    Value::ABSENT
}
