//! Arithmetic on scalar constants. The values come from [`Op::evaluate`], as the optimiser's do.

use hilsa_ir::Op;

use crate::Settings;
use crate::tree::{BinaryOp, Constant, UnaryOp};
use crate::types::Scalar;

/// Every type of number holds the integers up to this one exactly.
const EXACT_IN_ALL: i64 = 2048;

#[derive(Clone, Copy)]
pub struct Evaluator {
    /// Whether minimum precision is computed in 16 bits, not 32.
    has_16bit_types: bool,
}

impl Evaluator {
    pub fn new(settings: &Settings) -> Evaluator {
        Evaluator { has_16bit_types: settings.native_16bit_types | settings.rules.language.narrows_min_precision }
    }

    /// Applies `op` to at most three operands of type `from`, for a result of type `to`.
    #[inline]
    pub fn evaluate(self, op: Op, from: Scalar, to: Scalar, operands: &[Constant]) -> Option<Constant> {
        let (from, to) = (from.stored(self.has_16bit_types), to.stored(self.has_16bit_types));
        let bits = std::array::from_fn(|index| operands.get(index).map_or(0, |operand| operand.bits(from)));
        let result = op.evaluate(from, to, bits)?;
        Some(if to.is_float() { Constant::Float(to.decode(result)) } else { Constant::Int(to.extend(result) as i64) })
    }

    /// Nearly every conversion is of a literal, which is a small integer or becomes a `float`.
    #[inline(always)]
    pub fn convert(self, value: Constant, from: Scalar, to: Scalar) -> Constant {
        match (value, to) {
            _ if from == to => value,
            (Constant::Int(small @ 0..=EXACT_IN_ALL), _) if to.is_float() => Constant::Float(small as f64),
            (Constant::Int(0..=EXACT_IN_ALL), _) if to != Scalar::Bool => value,
            (Constant::Float(number), Scalar::Float | Scalar::Half) if !number.is_nan() => {
                Constant::Float((number as f32).into())
            }
            _ => self.convert_any(value, from, to),
        }
    }

    #[inline(never)]
    fn convert_any(self, value: Constant, from: Scalar, to: Scalar) -> Constant {
        self.evaluate(Op::Convert, from, to, &[value]).expect("every scalar converts to every other")
    }

    pub fn unary(self, op: UnaryOp, operand: Constant, scalar: Scalar) -> Option<Constant> {
        self.evaluate(if op == UnaryOp::Negate { Op::Neg } else { Op::Not }, scalar, scalar, &[operand])
    }

    /// `None` for an integer division by zero, which is not a constant expression.
    pub fn binary(self, op: BinaryOp, operands: [Constant; 2], scalar: Scalar) -> Option<Constant> {
        if matches!((op, operands[1]), (BinaryOp::Divide | BinaryOp::Remainder, Constant::Int(0))) {
            return None;
        }
        let (operation, operands) = op.applied_to(operands);
        self.evaluate(operation, scalar, if op.is_comparison() { Scalar::Bool } else { scalar }, &operands)
    }
}

#[test]
fn the_quick_conversions_agree_with_the_ir() {
    let integers =
        [0, 1, 2, EXACT_IN_ALL, EXACT_IN_ALL + 1, -1].map(|value| (Constant::Int(value), Scalar::LiteralInt));
    let floats = [0.1, -0.0, 1e-42, 1e39].map(|value| (Constant::Float(value), Scalar::LiteralFloat));
    for evaluator in [false, true].map(|has_16bit_types| Evaluator { has_16bit_types }) {
        for ((value, from), to) in
            integers.into_iter().chain(floats).flat_map(|it| Scalar::all().map(move |to| (it, to)))
        {
            assert_eq!(
                evaluator.convert(value, from, to),
                evaluator.convert_any(value, from, to),
                "{value:?} to {to:?}"
            );
        }
    }
}
