//! Operations on constants, which have the values that the compiler gives them, and identities such as `x & 0`.

use std::cmp::Ordering;

use hilsa_dxil_format::llvm::{Binary, Cast, MathFlags, Module, Operation, Predicate, Type, TypeKind, Value};
use hilsa_dxil_format::opcode::Opcode;
use hilsa_ir::{Op, Scalar};

use crate::draft::Draft;
use crate::shape::{constant_bits, number};

impl Draft<'_> {
    pub fn emit_folded(&mut self, operation: Operation, ty: Type, operands: &[Value]) -> Value {
        fold(self, operation, ty, operands).unwrap_or_else(|| self.emit(operation, ty, operands))
    }
}

/// A value that is already there, or a constant, in place of an instruction.
pub fn fold(draft: &mut Draft, operation: Operation, ty: Type, operands: &[Value]) -> Option<Value> {
    if !operands.iter().any(|operand| matches!(operand, Value::Constant(_))) {
        return (operation == Operation::Select && operands[0] == operands[1]).then(|| operands[0]);
    }
    match (operation, operands) {
        (Operation::Binary(operator, flags), &[a, b]) => binary(draft.module, operator, flags, ty, [a, b]),
        (Operation::Compare(predicate, _), &[a, b]) => compare(draft, predicate, [a, b]),
        (Operation::Cast(kind), &[value]) => cast(draft.module, kind, ty, value),
        (Operation::Select, &[a, b, condition]) => match [a, b, condition].map(|it| constant_bits(draft.module, it)) {
            [.., Some(truth)] => Some(if truth != 0 { a } else { b }),
            [Some(u64::MAX), Some(0), _] if ty == Type::I1 => Some(condition),
            _ => (a == b).then_some(a),
        },
        (Operation::Call(_), &[Value::Function(callee), opcode, ref arguments @ ..]) => {
            let opcode = Opcode::from_number(draft.module.bits(opcode));
            call(draft.module, opcode.filter(|_| !draft.module.functions[callee].is_import())?, ty, arguments)
        }
        _ => None,
    }
}

/// Where a branch or a switch on a constant goes.
pub fn known_target(module: &Module, operation: Operation, operands: &[Value]) -> Option<Value> {
    let bits = |value| constant_bits(module, value);
    match (operation, operands) {
        (Operation::Branch, &[if_true, if_false, condition]) => {
            bits(condition).map(|truth| if truth != 0 { if_true } else { if_false })
        }
        (Operation::Switch, &[selector, default, ref cases @ ..]) => {
            let selector = Some(bits(selector)?);
            let chosen = cases.as_chunks().0.iter().find(|&&[case, _]| bits(case) == selector);
            Some(chosen.map_or(default, |case| case[1]))
        }
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sign {
    Signed,
    Unsigned,
}
use Sign::*;

fn scalar(ty: Type, sign: Sign) -> Option<Scalar> {
    let unsigned = match ty {
        Type::I1 => return (sign == Unsigned).then_some(Scalar::Bool),
        Type::HALF => return Some(Scalar::F16),
        Type::FLOAT => return Some(Scalar::F32),
        Type::DOUBLE => return Some(Scalar::F64),
        Type::I16 => Scalar::U16,
        Type::I32 => Scalar::U32,
        Type::I64 => Scalar::U64,
        _ => return None,
    };
    Some(if sign == Signed { unsigned.to_signed() } else { unsigned })
}

/// One of the IR's operations, if all the operands are constants.
fn evaluate(module: &mut Module, (op, sign): (Op, Sign), ty: Type, operands: &[Value]) -> Option<Value> {
    let mut bits = [0; 3];
    for (bits, &operand) in bits.iter_mut().zip(operands) {
        *bits = constant_bits(module, operand)?;
    }
    let from = scalar(module.type_of(*operands.first()?), sign)?;
    let to = scalar(ty, if ty == Type::I1 { Unsigned } else { sign })?;
    let result = op.evaluate(from, to, bits.map(|bits| bits & from.mask()))?;
    Some(number(module, ty, result))
}

fn binary(module: &mut Module, operator: Binary, flags: MathFlags, ty: Type, [a, b]: [Value; 2]) -> Option<Value> {
    use Binary::*;
    let meaning @ (op, _) = match operator {
        Add => (Op::Add, Unsigned),
        Sub => (Op::Sub, Unsigned),
        Mul => (Op::Mul, Unsigned),
        UnsignedDiv => (Op::Div, Unsigned),
        SignedDiv => (Op::Div, Signed),
        UnsignedRem => (Op::Rem, Unsigned),
        SignedRem => (Op::Rem, Signed),
        ShiftLeft => (Op::Shl, Unsigned),
        LogicalShiftRight => (Op::Shr, Unsigned),
        ArithmeticShiftRight => (Op::Shr, Signed),
        And => (Op::And, Unsigned),
        Or => (Op::Or, Unsigned),
        Xor => (Op::Xor, Unsigned),
    };
    if let Some(value) = evaluate(module, meaning, ty, &[a, b]) {
        return Some(value);
    }
    let (a, b) = if op.is_commutative() && constant_bits(module, a).is_some() { (b, a) } else { (a, b) };
    let (bits, scalar) = (constant_bits(module, b)?, scalar(ty, Unsigned)?);
    if scalar.is_float() {
        return match (op, scalar.decode(bits & scalar.mask())) {
            _ if flags != MathFlags::FAST => None,
            (Op::Add | Op::Sub, 0.0) | (Op::Mul | Op::Div, 1.0) => Some(a),
            (Op::Mul, 0.0) => Some(b),
            _ => None,
        };
    }
    match (op, bits) {
        (Op::Add | Op::Sub | Op::Or | Op::Xor | Op::Shl | Op::Shr, 0)
        | (Op::Mul | Op::Div, 1)
        | (Op::And, u64::MAX) => Some(a),
        (Op::Mul | Op::And, 0) | (Op::Or, u64::MAX) => Some(b),
        // The validator refuses a constant zero divisor, so this is what Direct3D would give at run time.
        (Op::Div | Op::Rem, 0) => Some(module.integer(ty, u64::MAX)),
        _ => None,
    }
}

fn compare(draft: &mut Draft, predicate: Predicate, [a, b]: [Value; 2]) -> Option<Value> {
    use Predicate::*;
    // A `bool` that went through memory.
    if let Some(widened) = draft.body.definition(a).filter(|it| it.operation == Operation::Cast(Cast::ZeroExtend)) {
        let narrow = draft.body.operands(widened)[0];
        let is_test = predicate == NotEqual && constant_bits(draft.module, b) == Some(0);
        return (is_test && draft.type_of(narrow) == Type::I1).then_some(narrow);
    }
    let module = &mut *draft.module;
    let (meaning, operands) = match predicate {
        Equal => ((Op::Eq, Unsigned), [a, b]),
        NotEqual => ((Op::Ne, Unsigned), [a, b]),
        UnsignedLess => ((Op::Lt, Unsigned), [a, b]),
        UnsignedLessOrEqual => ((Op::Le, Unsigned), [a, b]),
        UnsignedGreater => ((Op::Lt, Unsigned), [b, a]),
        UnsignedGreaterOrEqual => ((Op::Le, Unsigned), [b, a]),
        SignedLess => ((Op::Lt, Signed), [a, b]),
        SignedLessOrEqual => ((Op::Le, Signed), [a, b]),
        SignedGreater => ((Op::Lt, Signed), [b, a]),
        SignedGreaterOrEqual => ((Op::Le, Signed), [b, a]),
        _ => {
            let bits = [constant_bits(module, a)?, constant_bits(module, b)?];
            let scalar = scalar(module.type_of(a), Unsigned)?;
            let [a, b] = bits.map(|bits| scalar.decode(bits & scalar.mask()));
            // A predicate on floats has a bit for each outcome that makes it true.
            let outcomes = [Some(Ordering::Equal), Some(Ordering::Greater), Some(Ordering::Less), None];
            let outcome = outcomes.iter().position(|&outcome| outcome == a.partial_cmp(&b))?;
            return Some(module.i1(predicate as u8 >> outcome & 1 != 0));
        }
    };
    evaluate(module, meaning, Type::I1, &operands)
}

fn cast(module: &mut Module, kind: Cast, ty: Type, value: Value) -> Option<Value> {
    use Cast::*;
    let meaning = match kind {
        // Converting to `bool` would test for zero, and this keeps the lowest bit.
        Truncate | SignExtend if matches!(module.kind(ty), TypeKind::Integer(_)) => {
            return constant_bits(module, value).map(|bits| module.integer(ty, bits));
        }
        Bits => (Op::Bitcast, Unsigned),
        ZeroExtend | FloatToUnsigned | UnsignedToFloat | FloatTruncate | FloatExtend => (Op::Convert, Unsigned),
        FloatToSigned | SignedToFloat => (Op::Convert, Signed),
        _ => return None,
    };
    evaluate(module, meaning, ty, &[value])
}

fn call(module: &mut Module, opcode: Opcode, ty: Type, arguments: &[Value]) -> Option<Value> {
    use Opcode::*;
    let op = match opcode {
        FAbs => Op::Abs,
        Saturate => Op::Saturate,
        FMin | IMin | UMin => Op::Min,
        FMax | IMax | UMax => Op::Max,
        FMad | IMad | UMad => Op::Mad,
        RoundNe => Op::Round,
        RoundNi => Op::Floor,
        RoundPi => Op::Ceil,
        RoundZ => Op::Trunc,
        Frc => Op::Frac,
        Sqrt => Op::Sqrt,
        Rsqrt => Op::Rsqrt,
        Exp => Op::Exp2,
        Log => Op::Log2,
        Sin => Op::Sin,
        Cos => Op::Cos,
        Asin => Op::Asin,
        Acos => Op::Acos,
        Countbits => Op::CountBits,
        FirstbitLo => Op::FirstBitLow,
        DerivCoarseX | DerivCoarseY | DerivFineX | DerivFineY => {
            return constant_bits(module, *arguments.first()?).map(|_| number(module, ty, 0));
        }
        _ => return None,
    };
    evaluate(module, (op, if matches!(opcode, IMin | IMax) { Signed } else { Unsigned }), ty, arguments)
}
