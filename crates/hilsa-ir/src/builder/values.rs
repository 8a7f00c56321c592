//! Shorthands that work out an operation's type from its operands.

use super::Builder;
use crate::{Op, ResourceType, Scalar, Type, Value, Values};

macro_rules! binary {
    ($method:ident: $($name:ident $op:ident),*) => {
        $(pub fn $name(&mut self, a: Value, b: Value) -> Value {
            self.$method(Op::$op, &[a, b])
        })*
    };
}

impl Builder<'_> {
    binary!(apply: add Add, sub Sub, mul Mul, div Div, rem Rem, and And, or Or, xor Xor, shl Shl, shr Shr);
    binary!(apply: min Min, max Max);
    binary!(test: eq Eq, ne Ne, lt Lt, le Le);

    /// An operation whose result has the type of its first operand. Matrices are taken row by row.
    pub fn apply(&mut self, op: Op, operands: &[Value]) -> Value {
        self.lanewise(op, self.ty(operands[0]), operands)
    }

    /// An operation that gives a `bool` for each lane of its first operand. Matrices are taken row by row.
    pub fn test(&mut self, op: Op, operands: &[Value]) -> Value {
        self.lanewise(op, self.ty(operands[0]).with_scalar(Scalar::Bool), operands)
    }

    /// Emits `op`, or, if `ty` is a matrix, emits it for each row of the operands that are matrices.
    pub fn lanewise(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        if !ty.is_matrix() {
            return self.emit(op, ty, operands);
        }
        self.build(ty, |builder, row| {
            let row_of =
                |&whole: &Value| if builder.ty(whole).is_matrix() { builder.extract(whole, row) } else { whole };
            let operands: Values = operands.iter().map(row_of).collect();
            builder.emit(op, Type::vector(ty.scalar(), ty.lanes()), &operands)
        })
    }

    /// Emits a lane-wise `op` once for each lane of its operands.
    pub fn by_lanes(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.build(ty, |builder, lane| {
            let lanes: Values = operands.iter().map(|&operand| builder.extract(operand, lane)).collect();
            builder.emit(op, Type::of(ty.scalar()), &lanes)
        })
    }

    pub fn neg(&mut self, a: Value) -> Value {
        self.apply(Op::Neg, &[a])
    }

    pub fn not(&mut self, a: Value) -> Value {
        self.apply(Op::Not, &[a])
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.lanewise(Op::Select, self.ty(if_true), &[condition, if_true, if_false])
    }

    /// The option at `index`, or the first if there is no such option.
    pub fn choose(&mut self, index: Value, options: &[Value]) -> Value {
        (1..).zip(&options[1..]).fold(options[0], |chosen, (position, &option)| {
            let is_here = self.is_index(index, position);
            self.emit(Op::Select, self.ty(option), &[is_here, option, chosen])
        })
    }

    /// Whether the integer `index` is `position`.
    pub fn is_index(&mut self, index: Value, position: u32) -> Value {
        let position = self.context.bits(self.ty(index), position.into());
        self.eq(index, position)
    }

    pub fn convert(&mut self, value: Value, to: Scalar) -> Value {
        let from = self.ty(value);
        if from.scalar() == to { value } else { self.lanewise(Op::Convert, from.with_scalar(to), &[value]) }
    }

    pub fn bitcast(&mut self, value: Value, to: Scalar) -> Value {
        let from = self.ty(value);
        if from.scalar().is_float() == to.is_float() {
            return self.convert(value, to);
        }
        self.lanewise(Op::Bitcast, from.with_scalar(to), &[value])
    }

    /// `number` in every lane of the type that `like` has.
    pub fn number_like(&mut self, like: Value, number: f64) -> Value {
        self.context.number(self.ty(like), number)
    }

    /// A composite of `parts`. A scalar is made of itself.
    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        if ty.is_scalar() { parts[0] } else { self.emit(Op::Construct, ty, parts) }
    }

    /// A composite of what `part` gives for each index. A scalar has one.
    pub fn build(&mut self, ty: Type, mut part: impl FnMut(&mut Self, u32) -> Value) -> Value {
        if ty.is_scalar() {
            return part(self, 0);
        }
        let parts: Values = (0..self.context.types.count(ty).unwrap_or(1)).map(|index| part(self, index)).collect();
        self.construct(ty, &parts)
    }

    /// A vector of scalars.
    pub fn vector(&mut self, lanes: &[Value]) -> Value {
        self.construct(Type::vector(self.ty(lanes[0]).scalar(), lanes.len() as u16), lanes)
    }

    /// `scalar` in every lane of a numeric type.
    pub fn splat(&mut self, ty: Type, scalar: Value) -> Value {
        let part = if ty.is_matrix() { self.splat(Type::vector(ty.scalar(), ty.lanes()), scalar) } else { scalar };
        self.build(ty, |_, _| part)
    }

    /// A lane, row, element or field. A scalar is its own first lane.
    pub fn extract(&mut self, composite: Value, index: u32) -> Value {
        let ty = self.ty(composite);
        if ty.is_scalar() {
            return composite;
        }
        let part = if ty.is_vector() { Type::of(ty.scalar()) } else { self.context.types.element(ty, index) };
        self.emit(Op::Extract(index), part, &[composite])
    }

    /// Every lane, row, element or field. A scalar is its own only lane.
    pub fn parts(&mut self, composite: Value) -> Values {
        let count = self.context.types.count(self.ty(composite)).unwrap_or(1);
        (0..count).map(|index| self.extract(composite, index)).collect()
    }

    /// The scalars and objects of a value of any type, in order. Those of a matrix come row by row.
    pub fn leaves(&mut self, value: Value) -> Values {
        if self.context.types.count(self.ty(value)).is_none() {
            return Values::from_elem(value, 1);
        }
        self.parts(value).into_iter().flat_map(|part| self.leaves(part)).collect()
    }

    /// Combines `values`, of which there is at least one, from the left.
    pub fn reduce(&mut self, op: Op, values: &[Value]) -> Value {
        values[1..].iter().fold(values[0], |total, &value| self.apply(op, &[total, value]))
    }

    pub fn swizzle(&mut self, vector: Value, lanes: impl IntoIterator<Item = u16>) -> Value {
        let lanes: Values = lanes.into_iter().map(|lane| self.extract(vector, lane.into())).collect();
        self.vector(&lanes)
    }

    /// `composite` with one part replaced.
    pub fn insert(&mut self, composite: Value, index: u32, part: Value) -> Value {
        self.build(self.ty(composite), |builder, at| if at == index { part } else { builder.extract(composite, at) })
    }

    pub fn variable(&mut self, ty: Type) -> Value {
        let pointer = self.context.types.pointer(ty);
        self.emit(Op::Variable, pointer, &[])
    }

    /// The type that `pointer` points to.
    pub fn pointee(&self, pointer: Value) -> Type {
        self.body.pointee(self.context, pointer)
    }

    pub fn resource(&self, handle: Value) -> ResourceType {
        self.body.resource(self.context, handle)
    }

    /// A pointer to a lane, row, element or field. A scalar is its own only lane.
    pub fn access(&mut self, pointer: Value, index: Value) -> Value {
        let whole = self.pointee(pointer);
        if whole.is_scalar() {
            return pointer;
        }
        let part = self.context.types.element(whole, self.context.as_index(index).unwrap_or(0));
        let ty = self.context.types.pointer(part);
        self.emit(Op::Access, ty, &[pointer, index])
    }

    pub fn access_chain(&mut self, pointer: Value, indices: &[Value]) -> Value {
        indices.iter().fold(pointer, |whole, &index| self.access(whole, index))
    }

    /// [`access`](Self::access) with a constant index.
    pub fn field(&mut self, pointer: Value, index: u32) -> Value {
        let index = self.context.uint(index);
        self.access(pointer, index)
    }

    /// A pointer to a `pointee` in a resource: see [`Op::Element`].
    pub fn element(&mut self, handle: Value, index: Value, pointee: Type) -> Value {
        let ty = self.context.types.pointer(pointee);
        self.emit(Op::Element, ty, &[handle, index])
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.emit(Op::Load, self.pointee(pointer), &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.emit(Op::Store, Type::VOID, &[pointer, value]);
    }
}
