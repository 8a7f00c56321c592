//! The functions of `namespace vk`.
//!
//! <https://github.com/microsoft/DirectXShaderCompiler/blob/main/docs/SPIR-V.rst#rawbufferload-and-rawbufferstore>

use hilsa_base::{Error, error};
use hilsa_ir::{Builder, Op, SpirvOp, Type, Value};

use super::call::Call;
use super::row::Action::{self, Checked, Whole};
use super::row::{Rows, Special, plain, rows};
use super::signature::*;
use crate::types::Scalar;

const ADDRESS: Slot = input("address", scalar(Scalar::Uint64));
const ALIGNMENT: Slot = input("alignment", UINT).optional();
const MODE: Signature = returns(VOID, &[input("mode", UINT), input("operands", Pattern::Rest).optional()]);

pub(super) const FUNCTIONS: Rows = rows![
    /// Reads the 64-bit clock of the device or of the subgroup.
    plain("ReadClock", returns(ADDRESS.pattern, &[input("scope", UINT)]), Whole(Op::Spirv(SpirvOp::ReadClock))),
    /// Reads a value at a 64-bit device address.
    plain("RawBufferLoad", returns(Pattern::Templated, &[ADDRESS, ALIGNMENT]), Checked(load)),
    /// Writes a value at a 64-bit device address.
    plain("RawBufferStore", returns(VOID, &[ADDRESS, input("value", Pattern::Templated), ALIGNMENT]), Checked(store)),
    /// Gives the entry point a SPIR-V execution mode whose operands are literals.
    plain("ext_execution_mode", MODE, Action::Special(Special::ExecutionMode)),
    /// Gives the entry point a SPIR-V execution mode whose operands are the ids of constants.
    plain("ext_execution_mode_id", MODE, Action::Special(Special::ExecutionModeId)),
];

fn pointer(builder: &mut Builder, call: &Call, pointee: Type) -> Result<Value, Error> {
    let alignment = call.find(ALIGNMENT).map_or(Some(4), |value| builder.context.as_index(value)?.try_into().ok());
    let alignment = alignment.filter(|bytes: &u16| bytes.is_power_of_two());
    let alignment = alignment.ok_or_else(|| error::invalid_alignment(call.name))?;
    let ty = builder.context.types.pointer(pointee);
    Ok(builder.emit(Op::Spirv(SpirvOp::BufferAddress { alignment }), ty, &[call[0]]))
}

fn load(builder: &mut Builder, call: &Call) -> Result<Value, Error> {
    let pointer = pointer(builder, call, call.result)?;
    Ok(builder.load(pointer))
}

fn store(builder: &mut Builder, call: &Call) -> Result<Value, Error> {
    let pointer = pointer(builder, call, builder.ty(call[1]))?;
    builder.store(pointer, call[1]);
    Ok(Value::ABSENT)
}
