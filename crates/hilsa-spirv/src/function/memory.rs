//! Pointers, loads and stores.

use cranelift_entity::EntityRef;
use hilsa_base::config::MatrixOrder;
use hilsa_base::error;
use hilsa_ir::{GlobalKind, Op, ResourceShape, Root, Scalar, SpirvOp, Type, TypeKind, Value};
use spirv::{MemoryAccess, Op as Sp, StorageClass};

use super::Writer;
use super::handles::Handle;
use crate::module::{Descriptor, MatrixForm, Storage, Variable, View};
use crate::words::{Id, Words};

/// A variable, and an access chain into it that has not been written yet.
#[derive(Clone)]
struct Place {
    /// The variable, then the indices.
    chain: Words,
    class: StorageClass,
    storage: Storage,
    ty: Type,
    order: MatrixOrder,
    is_non_uniform: bool,
    /// Whether its lanes or rows are not declared as one value, so that each is loaded and stored on its own.
    is_split: bool,
    /// In a matrix that is stored by columns, the row's index, which joins the chain after the lane's.
    row: Option<Id>,
}

impl Place {
    fn new(variable: Variable, ty: Type) -> Place {
        let Variable { id, class, storage } = variable;
        let (chain, order) = (Words::from_slice(&[id]), MatrixOrder::default());
        Place { chain, class, storage, ty, order, is_non_uniform: false, is_split: false, row: None }
    }

    fn in_buffer(descriptor: Descriptor, handle: Handle, ty: Type) -> Place {
        let mut place = Place { is_non_uniform: handle.is_non_uniform, ..Place::new(descriptor.variable, ty) };
        place.chain.extend(handle.index);
        place
    }

    /// The type that is loaded and stored.
    fn stored_type(&self) -> Type {
        let is_widened = self.ty.scalar() == Scalar::Bool && self.storage != Storage::Plain;
        if is_widened { self.ty.with_scalar(Scalar::U32) } else { self.ty }
    }
}

impl Writer<'_, '_> {
    pub(super) fn variable(&mut self, variable: Value) -> Id {
        match self.analysis.payload_class(self.body, variable) {
            Some(class) => self.module.outgoing_variable(class, self.pointee(variable)).0.id,
            None => self.local_variable(self.pointee(variable)),
        }
    }

    pub(super) fn pointer(&mut self, pointer: Value) -> Id {
        let place = self.place(pointer);
        self.access_chain(&place)
    }

    pub(super) fn pointee(&self, pointer: Value) -> Type {
        self.body.pointee(self.context, pointer)
    }

    pub(super) fn buffer_address(&mut self, pointer: Value, address: Value) -> Id {
        let ty = self.module.address_type(self.pointee(pointer));
        self.cast_address(address, ty)
    }

    /// The same bits as another type, where either may be an address.
    pub(super) fn reinterpret(&mut self, ty: Type, value: Value) -> Id {
        let (types, from) = (&self.context.types, self.ty(value));
        if types.is_address(ty) {
            let ty = self.module.ty(ty);
            return self.cast_address(value, ty);
        }
        self.apply(
            if types.is_address(from) && ty == Type::U64 { Sp::ConvertPtrToU } else { Sp::Bitcast },
            ty,
            &[value],
        )
    }

    /// A pointer of type `ty`, from another, from a `uint64_t` or from a `uint2`.
    fn cast_address(&mut self, address: Value, ty: Id) -> Id {
        let (from, address) = (self.ty(address), self.value(address));
        if self.module.ty(from) == ty {
            return address;
        }
        self.typed(if from == Type::U64 { Sp::ConvertUToPtr } else { Sp::Bitcast }, ty, &[address])
    }

    fn place(&mut self, pointer: Value) -> Place {
        let path = self.body.path(self.context, pointer);
        let ty = self.pointee(path.base);
        let mut place = match (path.root, self.body.definition(path.base)) {
            (Root::Global(global), _) => Place::new(self.module.variable(global), ty),
            (_, Some((Op::Element | Op::Spirv(SpirvOp::Word), &[handle, index]))) => self.element(handle, index, ty),
            (_, Some((Op::Spirv(SpirvOp::BufferAddress { .. }), _))) => {
                let (class, storage) = (StorageClass::PhysicalStorageBuffer, self.module.addressed_storage());
                Place::new(Variable { id: self.value(path.base), class, storage }, ty)
            }
            (_, definition) => {
                let id = match definition {
                    Some((Op::Variable | Op::Argument(_), _)) => self.value(path.base),
                    _ => self.module.error_id(error::spirv_unknown_variable()),
                };
                let class = self.analysis.payload_class(self.body, path.base).unwrap_or(StorageClass::Function);
                Place::new(Variable { id, class, storage: Storage::Plain }, ty)
            }
        };
        for index in path.indices {
            if place.storage.rule().is_some() && self.context.types.count(place.ty) == Some(0) {
                self.module.error(error::spirv_empty_array_indexed());
            }
            let id = self.index(index);
            self.enter(&mut place, id, self.context.as_index(index).unwrap_or(0));
        }
        place
    }

    /// An index may be out of bounds, but a constant one may not be negative.
    pub(super) fn index(&mut self, index: Value) -> Id {
        match self.context.as_index(index) {
            Some(number) => self.module.uint(number),
            None => self.signless(index),
        }
    }

    fn element(&mut self, handle: Value, index: Value, ty: Type) -> Place {
        let (resource, resolved) = (self.resource(handle), self.handle(handle));
        let is_raw = resource.kind.shape == ResourceShape::RawBuffer;
        let (descriptor, ty) = match is_raw.then(|| ty.scalar().bytes()) {
            Some(8) => (self.module.descriptor(resolved.source, View::Wide), Type::U64),
            _ => (self.module.descriptor(resolved.source, View::Declared), if is_raw { Type::U32 } else { ty }),
        };
        let mut place = Place { order: resource.order, ..Place::in_buffer(descriptor, resolved, ty) };
        if let Some(index) = index.present() {
            place.chain.extend([self.module.uint(0), self.index(index)]);
        }
        place
    }

    /// Extends a place by one index. If the place is a struct, `field` is the value of that index.
    fn enter(&self, place: &mut Place, index: Id, field: u32) {
        let whole = place.ty;
        place.ty = self.context.types.element(whole, field);
        let was_split = std::mem::take(&mut place.is_split);
        match self.context.types.kind(whole) {
            TypeKind::Struct(id) => {
                place.order = self.context.types.structs[id].fields[field as usize].order;
                place.storage = self.module.field_storage(whole, place.storage, field);
                place.is_split = place.storage.splits_field(place.ty);
            }
            TypeKind::Matrix(_, rows, _) => {
                let form = MatrixForm::of(whole, place.storage, place.order);
                if form == MatrixForm::Columns || rows == 1 {
                    place.is_split = !place.ty.is_scalar() && (form != MatrixForm::Vector || was_split);
                    place.row = (form == MatrixForm::Columns).then_some(index);
                    return;
                }
            }
            _ => {}
        }
        place.is_split |=
            place.ty.is_native_matrix() && MatrixForm::of(place.ty, place.storage, place.order) != MatrixForm::Native;
        place.chain.push(index);
        place.chain.extend(place.row.take());
    }

    fn access_chain(&mut self, place: &Place) -> Id {
        if let [variable] = place.chain[..] {
            return variable;
        }
        let pointee = self.module.stored_type(place.ty, place.storage, place.order);
        let ty = self.module.pointer_type(place.class, pointee);
        let pointer = self.typed(Sp::AccessChain, ty, &place.chain);
        self.mark_non_uniform(pointer, place.is_non_uniform)
    }

    /// The place of a pointer whose memory has another type than its values: `bool`s, and split vectors or matrices.
    fn converted_place(&mut self, pointer: Value, ty: Type) -> Option<Place> {
        if ty.is_numeric() && ty.scalar() == Scalar::Bool {
            return Some(self.place(pointer));
        }
        let access = pointer.as_inst().filter(|_| matches!(self.deferred(pointer), Some((Op::Access, _))))?;
        let place = self.place(pointer);
        if place.is_split {
            return Some(place);
        }
        self.ids[access.index()] = self.access_chain(&place);
        self.written_late.push(access);
        None
    }

    /// The pointer to each lane or row of a split place, or else the one pointer to the whole.
    fn pieces(&mut self, place: &Place) -> Words {
        if !place.is_split {
            return Words::from_slice(&[self.access_chain(place)]);
        }
        let count = self.context.types.count(place.ty).unwrap_or(1);
        let piece = |index| {
            let (mut piece, index) = (place.clone(), self.module.uint(index));
            self.enter(&mut piece, index, 0);
            self.access_chain(&piece)
        };
        (0..count).map(piece).collect()
    }

    /// What a load or store through a buffer address must state.
    fn alignment(&self, pointer: Value, ty: Type) -> Option<u32> {
        let Root::Other(base) = self.body.root(self.context, pointer) else { return None };
        let (Op::Spirv(SpirvOp::BufferAddress { alignment }), _) = self.body.definition(base)? else { return None };
        let promised = if base == pointer { alignment.into() } else { 1 };
        let least = if ty.is_numeric() { ty.scalar() } else { Scalar::U64 };
        Some(least.bytes().max(promised))
    }

    fn memory_operands(&mut self, pointer: Value, ty: Type, making: MemoryAccess) -> Words {
        let (mut mask, scope) = self.sharing_of_pointer(pointer).memory_operands(making);
        let alignment = self.alignment(pointer, ty);
        mask.set(MemoryAccess::ALIGNED, alignment.is_some());
        [(!mask.is_empty()).then_some(mask.bits()), alignment, scope].into_iter().flatten().collect()
    }

    pub(super) fn load(&mut self, ty: Type, pointer: Value) -> Id {
        let kind = self.context.as_global(pointer).map(|global| &self.context.globals[global].kind);
        if let Some(GlobalKind::SpecializationConstant { .. }) = kind {
            return self.module.constant(pointer);
        }
        let mut operands = self.memory_operands(pointer, ty, MemoryAccess::MAKE_POINTER_VISIBLE);
        operands.insert(0, 0);
        let Some(place) = self.converted_place(pointer, ty) else {
            operands[0] = self.value(pointer);
            return self.op(Sp::Load, ty, &operands);
        };
        let stored = place.stored_type();
        let piece_type = if place.is_split { self.context.types.element(stored, 0) } else { stored };
        let mut pieces = self.pieces(&place);
        for piece in &mut pieces {
            operands[0] = *piece;
            *piece = self.op(Sp::Load, piece_type, &operands);
        }
        let whole = if place.is_split { self.op(Sp::CompositeConstruct, stored, &pieces) } else { pieces[0] };
        if stored == ty {
            return whole;
        }
        let zero = self.module.number(stored, 0.0);
        self.op(Sp::INotEqual, ty, &[whole, zero])
    }

    pub(super) fn store(&mut self, pointer: Value, value: Value) {
        let (ty, mut whole) = (self.ty(value), self.value(value));
        let operands = self.memory_operands(pointer, ty, MemoryAccess::MAKE_POINTER_AVAILABLE);
        let Some(place) = self.converted_place(pointer, ty) else {
            let pointer = self.value(pointer);
            return self.code.add_joined(Sp::Store as u32, &[pointer, whole], &operands);
        };
        let stored = place.stored_type();
        if stored != ty {
            whole = self.zero_or_one(whole, stored);
        }
        let piece_type = place.is_split.then(|| self.context.types.element(stored, 0));
        for (index, pointer) in (0..).zip(self.pieces(&place)) {
            let piece = piece_type.map_or(whole, |ty| self.op(Sp::CompositeExtract, ty, &[whole, index]));
            self.code.add_joined(Sp::Store as u32, &[pointer, piece], &operands);
        }
    }

    pub(super) fn copy(&mut self, ty: Type, target: Id, source: Id) {
        if target != source {
            let whole = self.op(Sp::Load, ty, &[source]);
            self.code.add(Sp::Store, &[target, whole]);
        }
    }

    pub(super) fn update_counter(&mut self, ty: Type, handle: Value, step: i8) -> Id {
        let handle = self.handle(handle);
        let mut place = Place::in_buffer(self.module.descriptor(handle.source, View::Counter), handle, Type::I32);
        let [zero, device] = [0, self.module.dialect.device_scope() as u32].map(|number| self.module.uint(number));
        place.chain.push(zero);
        let (pointer, amount) = (self.access_chain(&place), self.module.number(Type::I32, step.into()));
        let before = self.op(Sp::AtomicIAdd, Type::I32, &[pointer, device, zero, amount]);
        match step {
            ..0 => self.op(Sp::IAdd, ty, &[before, amount]),
            _ if ty == Type::I32 => before,
            _ => self.op(Sp::Bitcast, ty, &[before]),
        }
    }
}
