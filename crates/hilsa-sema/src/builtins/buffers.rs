//! The methods of raw and structured buffers.

use hilsa_base::config::MatrixOrder;
use hilsa_base::{Error, error};
use hilsa_ir::layout::Rule;
use hilsa_ir::{Builder, Op, Scalar, SpirvOp, Type, TypeKind, Value, Values};

use super::call::Call;
use super::receivers::*;
use super::row::Action::{Checked, Expand, Whole};
use super::row::{Builtin, Rows, method, rows};
use super::signature::*;
use super::texels::stored;
use super::values::{from_leaves, with_number};
use crate::types::Scalar::Uint;

pub(super) const ADDRESS: Slot = input("address", UINT);
const COUNT: Slot = output("count", UNSIGNED);
const STRIDE: Slot = output("stride", UNSIGNED);

const fn raw_load(name: &'static str, result: Pattern) -> Builtin {
    method(RAW, name, returns(result, &[ADDRESS, STATUS]), Checked(load_bytes))
}

const fn raw_store(name: &'static str, slots: &'static [Slot]) -> Builtin {
    method(WRITABLE_RAW, name, returns(VOID, slots), Checked(store_bytes))
}

pub(super) const METHODS: Rows = rows![
    /// Reads a word, or a value of the template argument's type, at a byte address.
    raw_load("Load", Pattern::Templated),
    /// Reads two words at a byte address.
    raw_load("Load2", vector(Uint, 2)),
    /// Reads three words at a byte address.
    raw_load("Load3", vector(Uint, 3)),
    /// Reads four words at a byte address.
    raw_load("Load4", vector(Uint, 4)),
    /// Writes a value at a byte address.
    raw_store("Store", &[ADDRESS, input("value", Pattern::Templated)]),
    /// Writes two words at a byte address.
    raw_store("Store2", &[ADDRESS, input("value", vector(Uint, 2))]),
    /// Writes three words at a byte address.
    raw_store("Store3", &[ADDRESS, input("value", vector(Uint, 3))]),
    /// Writes four words at a byte address.
    raw_store("Store4", &[ADDRESS, input("value", vector(Uint, 4))]),
    /// Gives the number of elements of a typed buffer, or of bytes of a byte-address buffer.
    method(TYPED_OR_RAW, "GetDimensions", returns(VOID, &[COUNT]), Expand(dimensions)),
    /// Gives the number of elements, and the bytes from one to the next.
    method(STRUCTURED, "GetDimensions", returns(VOID, &[COUNT, STRIDE]), Expand(dimensions)),
    /// Reads the element at an index.
    method(INDEXED, "Load", returns(Pattern::Contents, &[input("index", INT), STATUS]), Expand(load_element)),
    /// Atomically adds one to the buffer's counter, and gives its value before that.
    method(COUNTED, "IncrementCounter", returns(UINT, &[]), Whole(Op::UpdateCounter(1))),
    /// Atomically takes one from the buffer's counter, and gives its value after that.
    method(COUNTED, "DecrementCounter", returns(UINT, &[]), Whole(Op::UpdateCounter(-1))),
    /// Writes a value at the buffer's counter, which it atomically raises by one.
    method(APPEND, "Append", returns(VOID, &[input("value", Pattern::Contents)]), Expand(append)),
    /// Atomically lowers the buffer's counter by one, and reads the element there.
    method(CONSUME, "Consume", returns(Pattern::Contents, &[]), Expand(consume)),
];

fn dimensions(builder: &mut Builder, call: &Call) -> Value {
    call.write(builder, COUNT, |builder| builder.emit(Op::Size, Type::U32, &[call.object, Value::ABSENT]));
    call.write(builder, STRIDE, |builder| {
        let buffer = builder.resource(call.object);
        let rule = Rule::of(call.config, buffer.kind.shape);
        builder.context.uint(rule.stride(&builder.context.types, buffer.element, buffer.order))
    });
    Value::ABSENT
}

fn load_element(builder: &mut Builder, call: &Call) -> Value {
    let pointer = builder.element(call.object, call[0], call.result);
    call.write_status(builder, pointer);
    let element = builder.load(pointer);
    // Where the element is itself a matrix, DXC's `Load` reads it by rows on DXIL, though `[]` reads the same bytes in
    // the buffer's order. Shaders rely on that, so the components are rearranged to match.
    let is_by_columns = builder.resource(call.object).order == MatrixOrder::ColumnMajor;
    if !(call.result.is_matrix() && is_by_columns && call.config.rules.resources.ignores_bare_matrix_order) {
        return element;
    }
    let scalars = builder.leaves(element);
    let in_memory: Values =
        positions(call.result, MatrixOrder::ColumnMajor).map(|position| scalars[position]).collect();
    from_leaves(builder, call.result, &in_memory)
}

/// For each component of a scalar, vector or matrix, in the order of memory, its index in row-major order.
fn positions(ty: Type, order: MatrixOrder) -> impl Iterator<Item = usize> {
    let (rows, columns) = (usize::from(ty.rows().max(1)), usize::from(ty.lanes()));
    (0..rows * columns).map(move |at| if order == MatrixOrder::RowMajor { at } else { at % rows * columns + at / rows })
}

fn counted_element(builder: &mut Builder, buffer: Value, step: i8) -> Value {
    let index = builder.emit(Op::UpdateCounter(step), Type::U32, &[buffer]);
    builder.element(buffer, index, builder.resource(buffer).element)
}

fn append(builder: &mut Builder, call: &Call) -> Value {
    let pointer = counted_element(builder, call.object, 1);
    builder.store(pointer, call[0]);
    Value::ABSENT
}

fn consume(builder: &mut Builder, call: &Call) -> Value {
    let pointer = counted_element(builder, call.object, -1);
    builder.load(pointer)
}

fn load_bytes(builder: &mut Builder, call: &Call) -> Result<Value, Error> {
    let access = RawAccess::new(builder, call, call.result)?;
    if call.find(STATUS).is_some() {
        let first = access.runs(builder, 0, if call.result.is_numeric() { call.result } else { Type::U32 })[0];
        call.write_status(builder, first);
    }
    // On DXIL, DXC reads a matrix that is not inside a struct by rows, whatever the default order. Shaders rely on it.
    let is_by_rows = call.result.is_matrix() && call.config.rules.resources.ignores_bare_matrix_order;
    let default = if is_by_rows { MatrixOrder::RowMajor } else { call.config.matrix_order };
    Ok(access.load(builder, 0, call.result, call.order.unwrap_or(default)))
}

fn store_bytes(builder: &mut Builder, call: &Call) -> Result<Value, Error> {
    let order = call.order.unwrap_or(call.config.matrix_order);
    RawAccess::new(builder, call, builder.ty(call[1]))?.store(builder, 0, call[1], order);
    Ok(Value::ABSENT)
}

/// A load or store of any type at an address in a raw buffer, which is split into accesses of scalars and vectors.
struct RawAccess {
    buffer: Value,
    address: Value,
    /// `-fspv-use-legacy-buffer-matrix-order`, which lays every matrix out by rows.
    is_always_by_rows: bool,
}

impl RawAccess {
    const RULE: Rule = Rule::Structured;
    /// The most bytes in one call, which bounds the number of instructions that it expands to.
    const MOST_BYTES: u32 = 1 << 20;
    const ADDRESS_WORDS: Type = Type::vector(Scalar::U32, 2);

    fn new(builder: &Builder, call: &Call, ty: Type) -> Result<RawAccess, Error> {
        if RawAccess::RULE.layout(&builder.context.types, ty, MatrixOrder::default()).size > RawAccess::MOST_BYTES {
            return Err(error::raw_access_too_large(call.name, RawAccess::MOST_BYTES));
        }
        let is_always_by_rows =
            call.config.rules.resources.flags_choose_layout && call.config.spirv.legacy_buffer_matrix_order;
        Ok(RawAccess { buffer: call.object, address: call[0], is_always_by_rows })
    }

    fn pointer(&self, builder: &mut Builder, offset: u32, ty: Type) -> Value {
        let address = with_number(builder, Op::Add, self.address, offset.into());
        builder.element(self.buffer, address, ty.with_scalar(stored(ty.scalar()).full_precision()))
    }

    /// The offset and order of each element or field of an array or struct.
    fn members(builder: &Builder, ty: Type, order: MatrixOrder) -> Vec<(u32, MatrixOrder)> {
        let types = &builder.context.types;
        if let TypeKind::Array(element, length) = types.kind(ty) {
            let stride = RawAccess::RULE.stride(types, element, order);
            return (0..length.unwrap_or(0)).map(|index| (index * stride, order)).collect();
        }
        let fields = types.as_struct(ty).map_or(&[][..], |definition| &definition.fields);
        RawAccess::RULE.offsets(types, fields).into_iter().zip(fields.iter().map(|field| field.order)).collect()
    }

    fn positions(&self, ty: Type, order: MatrixOrder) -> impl Iterator<Item = usize> {
        positions(ty, if self.is_always_by_rows { MatrixOrder::RowMajor } else { order })
    }

    /// How many components one instruction reads or writes: a whole vector, or four of a matrix.
    fn run_length(ty: Type) -> u16 {
        ty.lanes().max(Type::SHORT_LANES)
    }

    /// Splits a scalar, vector or matrix into runs of components, and gives a pointer to each.
    fn runs(&self, builder: &mut Builder, offset: u32, ty: Type) -> Values {
        let (count, length) = (ty.components(), RawAccess::run_length(ty));
        let run = |start: u16| {
            let offset = offset + u32::from(start) * ty.scalar().bytes();
            self.pointer(builder, offset, Type::vector(ty.scalar(), (count - start).min(length)))
        };
        (0..count).step_by(length.into()).map(run).collect()
    }

    fn load(&self, builder: &mut Builder, offset: u32, ty: Type, order: MatrixOrder) -> Value {
        if builder.context.types.is_address(ty) {
            let words = self.load(builder, offset, RawAccess::ADDRESS_WORDS, order);
            return builder.emit(Op::Spirv(SpirvOp::Reinterpret), ty, &[words]);
        }
        if !ty.is_numeric() {
            let members = RawAccess::members(builder, ty, order);
            return builder.build(ty, |builder, index| {
                let (start, order) = members[index as usize];
                self.load(builder, offset + start, builder.context.types.element(ty, index), order)
            });
        }
        let runs: Values = self.runs(builder, offset, ty).into_iter().map(|pointer| builder.load(pointer)).collect();
        if runs.len() == 1 && !ty.is_matrix() {
            return builder.convert(runs[0], ty.scalar());
        }
        let in_memory: Values = runs.into_iter().flat_map(|run| builder.parts(run)).collect();
        let mut scalars = in_memory.clone();
        self.positions(ty, order).zip(in_memory).for_each(|(position, scalar)| scalars[position] = scalar);
        from_leaves(builder, ty, &scalars)
    }

    fn store(&self, builder: &mut Builder, offset: u32, value: Value, order: MatrixOrder) {
        let ty = builder.ty(value);
        if builder.context.types.is_address(ty) {
            let words = builder.emit(Op::Spirv(SpirvOp::Reinterpret), RawAccess::ADDRESS_WORDS, &[value]);
            return self.store(builder, offset, words, order);
        }
        if !ty.is_numeric() {
            for (index, (start, order)) in (0..).zip(RawAccess::members(builder, ty, order)) {
                let member = builder.extract(value, index);
                let ty = builder.ty(member);
                // A `bool` field is not converted to 0 or 1 here, so that a struct that is copied from another buffer
                // keeps its bits, as it does with DXC.
                if ty.is_numeric() && !ty.is_matrix() && ty.scalar() == Scalar::Bool {
                    let address = with_number(builder, Op::Add, self.address, (offset + start).into());
                    let pointer = builder.element(self.buffer, address, ty);
                    builder.store(pointer, member);
                } else {
                    self.store(builder, offset + start, member, order);
                }
            }
            return;
        }
        let scalars = builder.leaves(value);
        let in_memory: Values = self.positions(ty, order).map(|position| scalars[position]).collect();
        for (pointer, run) in
            self.runs(builder, offset, ty).into_iter().zip(in_memory.chunks(RawAccess::run_length(ty).into()))
        {
            let run = builder.vector(run);
            let run = builder.convert(run, builder.pointee(pointer).scalar());
            builder.store(pointer, run);
        }
    }
}
