//! Folding: what the builder tries before it appends an instruction.

use crate::{Builder, Constant, Op, Type, Value};

/// A value that can stand for the instruction, perhaps after emitting simpler ones.
pub(crate) fn fold(builder: &mut Builder, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
    match op {
        Op::Extract(index) => match (operands[0].as_constant(), builder.definition(operands[0])) {
            (Some(constant), _) => Some(builder.context.constant_element(constant, index)),
            (_, Some((Op::Construct, parts))) => Some(parts[index as usize]),
            _ => None,
        },
        Op::Construct if operands.iter().all(|part| part.is_constant()) => {
            Some(builder.context.intern(ty, Constant::Composite(operands.into())))
        }
        _ => None,
    }
}
