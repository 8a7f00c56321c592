//! Atomic operations, on places and on the bytes of raw buffers.

use hilsa_ir::Atomic::{Add, And, Exchange, Max, Min, Or, Xor};
use hilsa_ir::{Atomic, Builder, Op, Value};

use super::buffers::{ADDRESS, WRITABLE_RAW};
use super::emit::Call;
use super::row::Action::Expand;
use super::row::{Action, Builtin, Receiver, function, method};
use super::signature::Family::{Integer32, Integer64, OnlyAtomic, OnlyFloat32};
use super::signature::*;
use crate::types::Scalar;

const FOLLOWING: Pattern = Pattern::Numeric(Element::Following, Form::Scalar);
const UINT64: Pattern = scalar(Scalar::Uint64);
const DESTINATION: Slot = input("destination", chosen(Form::Scalar)).passed(Passing::Reference);
const COMPARE: Slot = input("compare", FOLLOWING);
const VALUE: Slot = input("value", FOLLOWING);
const ORIGINAL: Slot = output("original", FOLLOWING);

/// The four signatures of the operations on one kind of place and one type.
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

const PLACE: Signatures = signatures!(DESTINATION, FOLLOWING);
const WORD: Signatures = signatures!(ADDRESS, UINT);
const LONG_WORD: Signatures = signatures!(ADDRESS, UINT64);
const FLOAT_WORD: Signatures = signatures!(ADDRESS, FLOAT);
/// The value's sign decides the order.
const EXTREME: Signature = returns(VOID, &[ADDRESS, input("value", chosen(Form::Scalar)), ORIGINAL.optional()]);

const ADD: Action = Expand(|b, call| update(b, call, Add));
const AND: Action = Expand(|b, call| update(b, call, And));
const OR: Action = Expand(|b, call| update(b, call, Or));
const XOR: Action = Expand(|b, call| update(b, call, Xor));
const MIN: Action = Expand(|b, call| update(b, call, Min));
const MAX: Action = Expand(|b, call| update(b, call, Max));
const EXCHANGE: Action = Expand(|b, call| update(b, call, Exchange));
const COMPARE_EXCHANGE: Action = Expand(|b, call| perform(b, call, Op::CompareExchange, &[call[1], call[2]]));

pub(super) const FUNCTIONS: &[Builtin] = &[
    function("InterlockedAdd", OnlyAtomic, PLACE.update, ADD),
    function("InterlockedAnd", OnlyAtomic, PLACE.update, AND),
    function("InterlockedOr", OnlyAtomic, PLACE.update, OR),
    function("InterlockedXor", OnlyAtomic, PLACE.update, XOR),
    function("InterlockedMin", OnlyAtomic, PLACE.update, MIN),
    function("InterlockedMax", OnlyAtomic, PLACE.update, MAX),
    function("InterlockedExchange", OnlyAtomic, PLACE.exchange, EXCHANGE),
    function("InterlockedExchange", OnlyFloat32, PLACE.exchange, EXCHANGE),
    function("InterlockedCompareStore", OnlyAtomic, PLACE.compare_store, COMPARE_EXCHANGE),
    function("InterlockedCompareExchange", OnlyAtomic, PLACE.compare_exchange, COMPARE_EXCHANGE),
    function("InterlockedCompareStoreFloatBitwise", OnlyFloat32, PLACE.compare_store, COMPARE_EXCHANGE),
    function("InterlockedCompareExchangeFloatBitwise", OnlyFloat32, PLACE.compare_exchange, COMPARE_EXCHANGE),
];

const fn raw(name: &'static str, signature: Signature, action: Action) -> Builtin {
    method(&WRITABLE_RAW, name, signature, action)
}

const fn raw_extreme(name: &'static str, family: Family, action: Action) -> Builtin {
    function(name, family, EXTREME, action).on(Receiver::Resource(&WRITABLE_RAW))
}

pub(super) const METHODS: &[Builtin] = &[
    raw("InterlockedAdd", WORD.update, ADD),
    raw("InterlockedAnd", WORD.update, AND),
    raw("InterlockedOr", WORD.update, OR),
    raw("InterlockedXor", WORD.update, XOR),
    raw_extreme("InterlockedMin", Integer32, MIN),
    raw_extreme("InterlockedMax", Integer32, MAX),
    raw("InterlockedExchange", WORD.exchange, EXCHANGE),
    raw("InterlockedCompareStore", WORD.compare_store, COMPARE_EXCHANGE),
    raw("InterlockedCompareExchange", WORD.compare_exchange, COMPARE_EXCHANGE),
    raw("InterlockedAdd64", LONG_WORD.update, ADD).since(6),
    raw("InterlockedAnd64", LONG_WORD.update, AND).since(6),
    raw("InterlockedOr64", LONG_WORD.update, OR).since(6),
    raw("InterlockedXor64", LONG_WORD.update, XOR).since(6),
    raw_extreme("InterlockedMin64", Integer64, MIN).since(6),
    raw_extreme("InterlockedMax64", Integer64, MAX).since(6),
    raw("InterlockedExchange64", LONG_WORD.exchange, EXCHANGE).since(6),
    raw("InterlockedCompareStore64", LONG_WORD.compare_store, COMPARE_EXCHANGE).since(6),
    raw("InterlockedCompareExchange64", LONG_WORD.compare_exchange, COMPARE_EXCHANGE).since(6),
    raw("InterlockedExchangeFloat", FLOAT_WORD.exchange, EXCHANGE),
    raw("InterlockedCompareStoreFloatBitwise", FLOAT_WORD.compare_store, COMPARE_EXCHANGE),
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
