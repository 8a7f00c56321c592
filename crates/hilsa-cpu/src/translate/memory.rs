//! Pointers, and the loads, stores and atomics that go through them.

use hilsa_base::Span;
use hilsa_base::config::MatrixOrder;
use hilsa_ir::layout::Rule;
use hilsa_ir::{Atomic, InstId, Op, ResourceShape, ResourceType, Scalar, TextureOperands, Type, TypeKind, Value};

use super::{Activation, Translator};
use crate::program::{Access, Action, Home, Kind, Origin, OriginId, Space, TableId, Update, Words, words};
use crate::registers::Register;
use crate::{Fault, MOST_BYTES};

/// A variable of which each thread has its own, in consecutive registers.
#[derive(Clone, Copy)]
pub struct Variable {
    first: Register,
    words: u32,
    /// How many regions are around its declaration.
    depth: u32,
    origin: Option<OriginId>,
    is_pinned: bool,
}

#[derive(Clone, Copy)]
pub enum Root {
    /// The index of a [`Variable`]. Offsets count words.
    Private(usize),
    /// Likewise, for one of the program's groupshared variables.
    Shared(u32),
    /// Offsets count bytes.
    Buffer { handle: Register, space: Space, rule: Rule },
    /// Offsets count descriptors.
    Descriptors(TableId),
}

#[derive(Clone, Copy)]
pub struct Pointer {
    root: Root,
    ty: Type,
    /// The offset is the sum of these two. In a buffer, each stops at [`MOST_BYTES`], which is past any end.
    fixed: u32,
    varying: Register,
    /// Of the matrices that it points to, in a buffer.
    order: MatrixOrder,
    /// The bytes between the lanes of a vector that is a matrix's row.
    lane_stride: Option<u32>,
}

impl Pointer {
    pub fn new(root: Root, ty: Type) -> Pointer {
        Pointer { root, ty, fixed: 0, varying: Register::ZERO, order: MatrixOrder::default(), lane_stride: None }
    }
}

impl Translator<'_> {
    /// A variable whose registers have just been made, and have their first values.
    pub(super) fn variable(&mut self, ty: Type, words: &[Register], origin: Option<OriginId>) -> Pointer {
        let first = words.first().copied().unwrap_or(Register::ZERO);
        self.variables.push(Variable { first, words: words.len() as u32, depth: self.depth, origin, is_pinned: false });
        Pointer::new(Root::Private(self.variables.len() - 1), ty)
    }

    pub(super) fn uninitialized_variable(
        &mut self,
        ty: Type,
        name: Option<String>,
        span: Span,
    ) -> Result<Pointer, Fault> {
        let origin = self.origin(name, span);
        let undefined = self.undefined_words(ty, origin)?;
        let words = self.copies(&undefined);
        Ok(self.variable(ty, &words, Some(origin)))
    }

    /// Learns what the source calls the memory behind a pointer. An `out` parameter loses what its argument held.
    pub(super) fn name_variable(
        &mut self,
        pointer: Pointer,
        name: String,
        span: Span,
        is_output: bool,
    ) -> Result<(), Fault> {
        let Root::Private(variable) = pointer.root else { return Ok(()) };
        if is_output && self.options.checks {
            let origin = self.origin(Some(name), span);
            let undefined = self.undefined_words(pointer.ty, origin)?;
            self.store(pointer, &undefined);
        } else if let Some(origin) = self.variables[variable].origin.take() {
            self.program.origins[origin] = Origin::Variable { name: Some(name), span };
        }
        Ok(())
    }

    pub(super) fn home(&mut self, pointer: Pointer) -> Home {
        self.facts[pointer.varying].is_pinned = true;
        match pointer.root {
            Root::Private(variable) => {
                Home::Private { first: self.pin(variable).plus(pointer.fixed), offset: pointer.varying }
            }
            Root::Shared(variable) => {
                let first = self.program.shared_variables[variable as usize].first + pointer.fixed;
                Home::Shared { first, offset: pointer.varying }
            }
            Root::Buffer { .. } | Root::Descriptors(_) => Home::Elsewhere,
        }
    }

    /// Gives the variable's first register.
    fn pin(&mut self, variable: usize) -> Register {
        let Variable { first, words, ref mut is_pinned, .. } = self.variables[variable];
        if !std::mem::replace(is_pinned, true) {
            (0..words).for_each(|word| self.facts[first.plus(word)].is_pinned = true);
        }
        first
    }

    /// An index into something private or groupshared, which is checked to be within it.
    pub(super) fn index(&mut self, activation: &Activation, index: Value, length: u32) -> Result<Register, Fault> {
        let is_signed = self.ty(activation, index).scalar().is_signed();
        let index = self.converted(activation, index, Scalar::U32)?[0];
        if self.options.checks && self.as_uint(index).is_none_or(|index| index >= length) {
            self.push(Action::CheckIndex { length, is_signed }, &[], &[index]);
        }
        Ok(index)
    }

    pub(super) fn access(&mut self, activation: &Activation, whole: Value, index: Value) -> Result<Pointer, Fault> {
        let whole = self.pointer(activation, whole)?;
        let (index, last) = match (whole.root, self.context.types.count(whole.ty)) {
            (Root::Private(_) | Root::Shared(_), Some(length)) => {
                (self.index(activation, index, length)?, length.saturating_sub(1))
            }
            _ => (self.converted(activation, index, Scalar::U32)?[0], u32::MAX),
        };
        if let Some(index) = self.as_uint(index) {
            return Ok(self.part(whole, index.min(last)));
        }
        if let Root::Descriptors(table) = whole.root {
            self.check_uniform(table, index);
        }
        let [first, second] = [0, 1].map(|index| self.part(Pointer { fixed: 0, ..whole }, index));
        Ok(self.advance(Pointer { fixed: whole.fixed, ..first }, index, second.fixed, last))
    }

    pub(super) fn check_uniform(&mut self, table: TableId, index: Register) {
        if self.options.checks && !self.facts[index].is_marked {
            self.push(Action::CheckUniform(table), &[], &[index]);
        }
    }

    /// Moves a pointer by `index` strides, but at most `last`.
    fn advance(&mut self, pointer: Pointer, index: Register, stride: u32, last: u32) -> Pointer {
        let last = last.min(MOST_BYTES.div_ceil(stride.max(1)));
        if let Some(index) = self.as_uint(index) {
            return Pointer {
                fixed: pointer.fixed.saturating_add(index.min(last) * stride).min(MOST_BYTES),
                ..pointer
            };
        }
        let [last, factor, most] = [last, stride, MOST_BYTES].map(|number| self.uint(number));
        let index = self.binary(Op::Min, Scalar::U32, index, last);
        let step = if stride == 1 { index } else { self.binary(Op::Mul, Scalar::U32, index, factor) };
        let varying = match pointer.root {
            _ if pointer.varying == Register::ZERO => step,
            Root::Private(_) | Root::Shared(_) => self.binary(Op::Add, Scalar::U32, pointer.varying, step),
            Root::Buffer { .. } | Root::Descriptors(_) => {
                let sum = self.binary(Op::Add, Scalar::U32, pointer.varying, step);
                self.binary(Op::Min, Scalar::U32, sum, most)
            }
        };
        Pointer { varying, ..pointer }
    }

    /// A pointer to a lane, row, element or field.
    fn part(&mut self, whole: Pointer, index: u32) -> Pointer {
        let mut part = Pointer { ty: self.context.types.element(whole.ty, index), lane_stride: None, ..whole };
        let types = &self.context.types;
        let offset = match (whole.root, types.kind(whole.ty)) {
            (Root::Buffer { rule, .. }, TypeKind::Struct(id)) => {
                let fields = &types.structs[id].fields;
                part.order = fields[index as usize].order;
                self.field_offsets.entry((id, rule)).or_insert_with(|| rule.offsets(types, fields))[index as usize]
            }
            (Root::Buffer { rule, .. }, TypeKind::Matrix(scalar, _, columns)) => {
                let (layout, bytes) = (rule.layout(types, whole.ty, whole.order), scalar.bytes());
                let (row_stride, lane_stride) = match whole.order {
                    _ if layout.is_vector => (u32::from(columns) * bytes, bytes),
                    MatrixOrder::RowMajor => (layout.stride, bytes),
                    MatrixOrder::ColumnMajor => (bytes, layout.stride),
                };
                part.lane_stride = Some(lane_stride);
                row_stride.saturating_mul(index)
            }
            (Root::Buffer { rule, .. }, _) => whole
                .lane_stride
                .unwrap_or_else(|| rule.layout(types, whole.ty, whole.order).stride)
                .saturating_mul(index),
            _ => self.offset_of(whole.ty, index),
        };
        Pointer { fixed: whole.fixed.saturating_add(offset).min(MOST_BYTES), ..part }
    }

    pub(super) fn element(&mut self, activation: &Activation, id: InstId) -> Result<Pointer, Fault> {
        let (body, operands) = (activation.body, activation.body.operands(id));
        let (resource, ty) = (body.resource(self.context, operands[0]), body.pointee(self.context, id.into()));
        let (handle, shape) = (self.words(activation, operands[0])?[0], resource.kind.shape);
        let (space, rule) = (Space::of(resource), Rule::of(self.config, shape));
        let start = Pointer { order: resource.order, ..Pointer::new(Root::Buffer { handle, space, rule }, ty) };
        if shape.is_typed() {
            let texel = TextureOperands { texture: operands[0], coordinate: operands[1], ..Default::default() };
            return Ok(Pointer { varying: self.texel(activation, texel)?[1], ..start });
        }
        let Some(&index) = self.converted(activation, operands[1], Scalar::U32)?.first() else { return Ok(start) };
        Ok(self.advance(start, index, self.stride(resource).min(MOST_BYTES), u32::MAX))
    }

    /// The bytes from one index of a buffer to the next.
    pub(super) fn stride(&self, resource: ResourceType) -> u32 {
        match resource.kind.shape {
            ResourceShape::RawBuffer => 1,
            shape => Rule::of(self.config, shape).stride(&self.context.types, resource.element, resource.order),
        }
    }

    /// Each word of memory behind a pointer: its access, and the scalar that it belongs to if that is in a buffer.
    fn accesses(&mut self, pointer: Pointer, kind: Kind, all: &mut Vec<(Access, Scalar)>) {
        match (pointer.root, self.context.types.count(pointer.ty)) {
            (Root::Shared(variable), _) => {
                let (space, first) = (Space::Shared(variable), self.program.shared_variables[variable as usize].first);
                let access =
                    |word| (Access { space, offset: first + pointer.fixed + word, bytes: 4, kind }, Scalar::U32);
                all.extend((0..self.size(pointer.ty)).map(access));
            }
            (_, Some(count)) => (0..count).for_each(|index| {
                let part = self.part(pointer, index);
                self.accesses(part, kind, all);
            }),
            (Root::Buffer { space, .. }, None) => {
                // A handle in a buffer's struct takes no room, and is bound apart.
                let scalar = if pointer.ty.is_numeric() { pointer.ty.scalar() } else { Scalar::U32 };
                let bytes = scalar.bytes().min(4) as u8;
                self.program.traits.has_16_bit_accesses |= bytes == 2;
                let access = |word| (Access { space, offset: pointer.fixed + 4 * word, bytes, kind }, scalar);
                all.extend((0..words(scalar) as u32).map(access));
            }
            (Root::Private(_) | Root::Descriptors(_), None) => {}
        }
    }

    pub(super) fn load(&mut self, pointer: Pointer) -> Result<Words, Fault> {
        let (size, Pointer { fixed, varying, .. }) = (self.checked_size(pointer.ty)? as u32, pointer);
        Ok(match pointer.root {
            Root::Private(variable) if varying == Register::ZERO => {
                let first = self.variables[variable].first.plus(fixed);
                (0..size).map(|word| self.read_variable(first.plus(word))).collect()
            }
            Root::Private(variable) => {
                let first = self.pin(variable).plus(fixed);
                (0..size).map(|word| self.emit_one(Action::LoadIndexed, &[first.plus(word), varying])).collect()
            }
            Root::Descriptors(table) => (0..size).map(|index| self.handle(table, fixed + index, varying)).collect(),
            Root::Shared(_) | Root::Buffer { .. } => {
                let (mut accesses, handle) = (Vec::new(), pointer.handle());
                self.accesses(pointer, Kind::Read, &mut accesses);
                let load = |(access, scalar): (Access, Scalar)| {
                    let word = self.emit_one(Action::Load(access), &[handle, varying]);
                    if scalar == Scalar::Bool {
                        self.scalar(Op::Convert, Scalar::U32, scalar, &[word])[0]
                    } else {
                        word
                    }
                };
                accesses.into_iter().map(load).collect()
            }
        })
    }

    /// A copy, since the variable may be assigned while the value is still needed.
    fn read_variable(&mut self, word: Register) -> Register {
        if self.facts[word].constant.is_some() { word } else { self.emit_one(Action::Copy, &[word]) }
    }

    pub(super) fn handle(&mut self, table: TableId, fixed: u32, varying: Register) -> Register {
        let first = self.uint(table.handle(fixed));
        if varying == Register::ZERO {
            return first;
        }
        let most = self.uint(TableId::LAST_INDEX.saturating_sub(fixed));
        let index = self.binary(Op::Min, Scalar::U32, varying, most);
        self.binary(Op::Add, Scalar::U32, first, index)
    }

    pub(super) fn store(&mut self, pointer: Pointer, value: &[Register]) {
        let Root::Private(index) = pointer.root else {
            let mut accesses = Vec::new();
            self.accesses(pointer, Kind::Write, &mut accesses);
            for ((access, _), &word) in accesses.into_iter().zip(value) {
                self.push(Action::Store(access), &[], &[pointer.handle(), pointer.varying, word]);
            }
            return;
        };
        let Variable { first, depth, .. } = self.variables[index];
        for (offset, &word) in (pointer.fixed..).zip(value) {
            if pointer.varying != Register::ZERO {
                self.pin(index);
                self.push(Action::StoreIndexed, &[first.plus(offset)], &[pointer.varying, word]);
            } else {
                // In the arm that declares a variable, a lane that is not active has left its scope.
                self.push(
                    if depth == self.depth { Action::Copy } else { Action::Assign },
                    &[first.plus(offset)],
                    &[word],
                );
            }
        }
    }

    /// `values` are the new value, and then the expected one.
    pub(super) fn atomic(
        &mut self,
        activation: &Activation,
        operation: Option<Atomic>,
        pointer: Value,
        values: &[Value],
    ) -> Result<Words, Fault> {
        let (pointer, mut accesses) = (self.pointer(activation, pointer)?, Vec::new());
        self.accesses(pointer, Kind::Atomic, &mut accesses);
        let Some(&(access, _)) = accesses.first() else {
            return Err(self.unsupported("an atomic on a private variable"));
        };
        self.program.traits.is_ordered |= access.space == Space::Writable && self.loops > 0;
        let (scalar, mut inputs) = (pointer.ty.scalar(), self.all_words(activation, values)?);
        inputs.insert_many(0, [pointer.handle(), pointer.varying]);
        let access = Access { bytes: scalar.bytes() as u8, ..access };
        Ok(self.emit(Action::Atomic(access, Update { operation, scalar }), words(scalar), &inputs))
    }
}

impl Pointer {
    fn handle(self) -> Register {
        if let Root::Buffer { handle, .. } = self.root { handle } else { Register::ZERO }
    }
}
