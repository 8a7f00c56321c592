//! Loads, stores and atomics. Each pointer is resolved to the scalars behind it, and to the kind of memory it is in.
//! A long vector is moved whole, so it counts as one scalar here.

use hilsa_base::config::MatrixOrder;
use hilsa_base::{Stage, error};
use hilsa_ir::{Builder, Context, GlobalId, Op, ResourceShape, Root, Scalar, Type, TypeKind, Value, Values};
use smallvec::SmallVec;

use super::Legalizer;

/// One index of an access chain, in the order in which memory is laid out.
#[derive(Clone, Copy)]
pub struct Step {
    pub kind: StepKind,
    /// The type that is indexed.
    pub whole: Type,
    /// The order of `whole`, if it is a matrix or an array of matrices.
    pub order: MatrixOrder,
    /// A `uint`.
    pub index: Value,
    /// How many parts the index chooses among.
    pub count: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StepKind {
    Field(u32),
    /// To an element of an array, or to one of the vectors in which a matrix is stored.
    Element,
    Lane,
}

pub type Steps = SmallVec<[Step; 4]>;

/// How matrices lie in some memory.
#[derive(Clone, Copy)]
pub enum Matrices {
    /// As their fields declare, and in this order outside any struct.
    Declared(MatrixOrder),
    ByRows,
}

/// The kinds of memory.
#[derive(Clone, Copy)]
enum Memory {
    Handles,
    Stage(GlobalId),
    Constants(Value),
    /// A handle, and the index of [`Op::Element`].
    Buffer(Value, Value),
    /// A variable that keeps its type, because a pointer to it is passed on.
    Whole,
    /// A variable that is split into arrays of scalars.
    Split,
}

impl Legalizer<'_> {
    fn memory(&self, root: Root) -> Memory {
        let context = &*self.builder.context;
        match root {
            Root::Element { handle, index } => {
                let (handle, index) = (self.copier.value(handle), self.copier.value(index));
                match self.builder.resource(handle).kind.shape {
                    ResourceShape::ConstantBuffer | ResourceShape::TextureBuffer => Memory::Constants(handle),
                    _ => Memory::Buffer(handle, index),
                }
            }
            Root::Global(global) if context.globals[global].kind.binding().is_some() => Memory::Handles,
            Root::Global(global) if context.globals[global].kind.stage_variable().is_some() => Memory::Stage(global),
            _ if self.shared.variables.is_whole(self.function, root) => Memory::Whole,
            _ => Memory::Split,
        }
    }

    /// The type that a pointer of the old body points to.
    pub(super) fn pointee(&self, pointer: Value) -> Type {
        self.source.pointee(self.builder.context, pointer)
    }

    /// The type at the root of a pointer of the old body, and the indices from there.
    pub(super) fn root_and_indices(&mut self, pointer: Value) -> (Type, Values) {
        let path = self.source.path(self.builder.context, pointer);
        let index = |&index: &Value| self.builder.convert(self.copier.value(index), Scalar::U32);
        let indices = path.indices.iter().map(index).collect();
        (self.pointee(path.base), indices)
    }

    /// The steps to each scalar behind a pointer of the old body, in the order of [`flatten`].
    pub(super) fn scalars(&mut self, pointer: Value, matrices: Matrices) -> SmallVec<[Steps; 4]> {
        let ((root, mut indices), ty) = (self.root_and_indices(pointer), self.pointee(pointer));
        let mut scalars = SmallVec::new();
        visit_scalars(self.builder.context, ty, &mut indices, &mut |context, indices| {
            scalars.push(walk(context, root, matrices, indices));
        });
        scalars
    }

    pub(super) fn load(&mut self, pointer: Value, ty: Type) -> Value {
        let root = self.root(pointer);
        let scalars = match self.memory(root) {
            Memory::Handles => {
                let base = self.source.path(self.builder.context, pointer).base;
                let indices = self.root_and_indices(pointer).1;
                let element = self.builder.access_chain(base, &indices);
                return self.builder.load(element);
            }
            Memory::Stage(global) => self.load_stage_variable(global, pointer, None),
            Memory::Constants(handle) => self.load_constants(handle, pointer),
            Memory::Buffer(handle, index) => self.load_buffer(handle, index, pointer),
            Memory::Whole if let Some(vector) = self.vector_pointer(pointer) => {
                let stored = self.builder.load(vector);
                flatten(&mut self.builder, stored)
            }
            Memory::Whole | Memory::Split => {
                self.scalar_pointers(root, pointer).iter().map(|&scalar| self.builder.load(scalar)).collect()
            }
        };
        assemble(&mut self.builder, ty, &mut scalars.into_iter())
    }

    pub(super) fn store(&mut self, pointer: Value, value: Value) -> Value {
        let (root, scalars) = (self.root(pointer), flatten(&mut self.builder, value));
        match self.memory(root) {
            Memory::Handles | Memory::Constants(_) => return self.error(Type::VOID, error::dxil_read_only_memory()),
            // Every load of a handle has been traced to its resource, so nothing reads this one.
            _ if self.builder.context.types.resource(self.builder.ty(value)).is_some() => {}
            Memory::Stage(global) => self.store_stage_variable(global, pointer, &scalars),
            Memory::Buffer(handle, index) => self.store_buffer(handle, index, pointer, &scalars),
            Memory::Whole if let Some(vector) = self.vector_pointer(pointer) => {
                let stored = self.builder.convert(value, self.builder.pointee(vector).scalar());
                self.builder.store(vector, stored);
            }
            Memory::Whole | Memory::Split => {
                let pointers = self.scalar_pointers(root, pointer);
                self.store_scalars(&pointers, &scalars);
            }
        }
        Value::ABSENT
    }

    pub(super) fn store_scalars(&mut self, pointers: &[Value], scalars: &[Value]) {
        for (&pointer, &scalar) in pointers.iter().zip(scalars) {
            if self.builder.context.is_undefined(scalar) {
                continue;
            }
            let ty = self.builder.pointee(pointer);
            let stored = convert_scalar(&mut self.builder, scalar, ty);
            self.builder.store(pointer, stored);
        }
    }

    pub(super) fn atomic(&mut self, op: Op, ty: Type, pointer: Value, values: &[Value]) -> Value {
        let root = self.root(pointer);
        match self.memory(root) {
            Memory::Buffer(handle, index) => self.buffer_atomic(op, handle, index, pointer, values),
            Memory::Whole | Memory::Split if ty != Type::BOOL => {
                let mut operands = self.scalar_pointers(root, pointer);
                operands.extend_from_slice(values);
                self.builder.emit(op, ty, &operands)
            }
            _ => self.error(ty, error::dxil_atomic_target()),
        }
    }

    pub(super) fn status(&mut self, read: Value) -> Value {
        let read = match self.root(read) {
            Root::Element { handle, index } => {
                self.first_buffer_load(self.copier.value(handle), self.copier.value(index), read)
            }
            _ => read.as_inst().and_then(|id| self.reads.get(&id).copied()).unwrap_or(self.copier.value(read)),
        };
        self.builder.emit(Op::Status, Type::U32, &[read])
    }

    fn scalar_pointers(&mut self, root: Root, pointer: Value) -> Values {
        if !matches!(self.memory(root), Memory::Whole) {
            let scalars = self.scalars(pointer, Matrices::ByRows);
            return scalars.iter().map(|steps| self.piece_pointer(root, steps)).collect();
        }
        let base = self.whole_root(pointer);
        let scalars = self.scalars(pointer, Matrices::Declared(MatrixOrder::default()));
        scalars.iter().map(|steps| self.descend(base, steps)).collect()
    }

    /// Only in a library can a short vector be loaded or stored at once.
    fn vector_pointer(&mut self, pointer: Value) -> Option<Value> {
        let is_possible = self.config.profile.stage == Stage::Library && self.pointee(pointer).is_vector();
        if is_possible { self.whole_pointer(pointer) } else { None }
    }

    /// A pointer of the old body as the operand of an operation that takes the memory as a whole.
    pub(super) fn whole_pointer(&mut self, pointer: Value) -> Option<Value> {
        if !matches!(self.memory(self.root(pointer)), Memory::Whole) {
            return None;
        }
        let (base, (root, indices)) = (self.whole_root(pointer), self.root_and_indices(pointer));
        let steps = walk(self.builder.context, root, Matrices::Declared(MatrixOrder::default()), &indices);
        let (reached, pointee) = (self.descend(base, &steps), self.pointee(pointer));
        let expected = self.shared.storage.of(&mut self.builder.context.types, pointee, MatrixOrder::default());
        (self.builder.pointee(reached) == expected).then_some(reached)
    }
}

/// How many parts a value is moved in, unless it is moved whole.
pub fn part_count(context: &Context, ty: Type) -> Option<u32> {
    context.types.count(ty).filter(|_| !ty.is_long_vector())
}

/// Calls `visit` with `indices` extended to each scalar of a `ty`.
pub fn visit_scalars(
    context: &mut Context,
    ty: Type,
    indices: &mut Values,
    visit: &mut impl FnMut(&mut Context, &[Value]),
) {
    let Some(count) = part_count(context, ty) else { return visit(context, indices) };
    for index in 0..count {
        indices.push(context.uint(index));
        visit_scalars(context, context.types.element(ty, index), indices, visit);
        indices.pop();
    }
}

/// The steps that `indices` take from a `ty`. They stop before a matrix unless they reach a scalar of it.
pub fn walk(context: &mut Context, mut ty: Type, matrices: Matrices, mut indices: &[Value]) -> Steps {
    let zero = context.uint(0);
    let mut order = if let Matrices::Declared(order) = matrices { order } else { MatrixOrder::RowMajor };
    let mut steps = Steps::new();
    while let Some(&index) = indices.split_off_first() {
        let mut step = |kind, index, count| {
            // An index into an array of one is kept, since at the end of a buffer such an array may really be longer.
            let is_fixed = count == 1 && ty.is_numeric();
            steps.push(Step { kind, whole: ty, order, index: if is_fixed { zero } else { index }, count });
        };
        let position = context.as_index(index).unwrap_or(0);
        match context.types.kind(ty) {
            TypeKind::Matrix(_, rows, columns) => {
                let column = if columns == 1 { Some(&zero) } else { indices.split_off_first() };
                let Some(&column) = column else { break };
                let (row, column) = ((index, rows), (column, columns));
                let (major, minor) = if order == MatrixOrder::RowMajor { (row, column) } else { (column, row) };
                step(StepKind::Element, major.0, major.1.into());
                if minor.1 > 1 {
                    step(StepKind::Lane, minor.0, minor.1.into());
                }
                break;
            }
            TypeKind::Struct(id) => {
                let fields = &context.types.structs[id].fields;
                step(StepKind::Field(position), index, fields.len() as u32);
                if let Matrices::Declared(_) = matrices {
                    order = fields[position as usize].order;
                }
            }
            TypeKind::Vector(_, lanes) => step(StepKind::Lane, index, lanes.into()),
            _ => step(StepKind::Element, index, context.types.count(ty).unwrap_or(0)),
        }
        ty = context.types.element(ty, position);
    }
    steps
}

/// The index that `steps` reach when the nested arrays that they index are flattened into one.
pub fn flat_index<'s>(builder: &mut Builder, steps: impl DoubleEndedIterator<Item = &'s Step>) -> Value {
    let (mut sum, mut stride) = (LinearIndex::default(), 1u32);
    for step in steps.rev().filter(|step| step.count != 1) {
        sum.add(builder, step.index, stride);
        stride = stride.wrapping_mul(step.count);
    }
    sum.total(builder)
}

/// A sum of multiples of indices, whose constant part is added last, so that neighbouring accesses share the rest.
#[derive(Clone, Copy, Default)]
pub struct LinearIndex {
    pub variable: Option<Value>,
    pub fixed: u32,
}

impl LinearIndex {
    pub fn add(&mut self, builder: &mut Builder, index: Value, factor: u32) {
        if let Some(bits) = builder.context.as_bits(index) {
            self.fixed = self.fixed.wrapping_add((bits as u32).wrapping_mul(factor));
            return;
        }
        let factor = builder.context.uint(factor);
        let term = builder.mul(index, factor);
        self.variable = Some(self.variable.map_or(term, |sum| builder.add(sum, term)));
    }

    pub fn total(self, builder: &mut Builder) -> Value {
        let fixed = builder.context.uint(self.fixed);
        self.variable.map_or(fixed, |variable| builder.add(variable, fixed))
    }
}

/// The scalars of a value, with those of a matrix row by row.
pub fn flatten(builder: &mut Builder, value: Value) -> Values {
    if part_count(builder.context, builder.ty(value)).is_none() {
        return Values::from_elem(value, 1);
    }
    builder.parts(value).into_iter().flat_map(|part| flatten(builder, part)).collect()
}

/// Builds a `ty` from the next of `scalars`, each converted to the type that it has there.
pub fn assemble(builder: &mut Builder, ty: Type, scalars: &mut impl Iterator<Item = Value>) -> Value {
    if part_count(builder.context, ty).is_some() {
        return builder
            .build(ty, |builder, index| assemble(builder, builder.context.types.element(ty, index), scalars));
    }
    match scalars.next() {
        Some(scalar) => convert_scalar(builder, scalar, ty),
        None => builder.context.undefined(ty),
    }
}

/// A ray query or a hit object lies in memory as a scalar does, and needs no conversion.
fn convert_scalar(builder: &mut Builder, value: Value, ty: Type) -> Value {
    if ty.is_numeric() { builder.convert(value, ty.scalar()) } else { value }
}
