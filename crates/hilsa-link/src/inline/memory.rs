//! Pointers, as a variable and a number of leaves into it, so that casts and the steps between need no instructions.

use hilsa_base::{Error, error};
use hilsa_dxil_format::llvm::{Access, Binary, Cast, GlobalId, MathFlags, Operation, Type, TypeKind, Value};
use smallvec::{SmallVec, smallvec};

use super::values::{Item, Leaves};
use super::{Frame, Inliner};
use crate::shape::{constant_bits, is_leaf, sequence};

#[derive(Clone)]
pub struct Pointer {
    base: Base,
    /// It lies this many leaves into its base, and as many more as its terms add up to.
    offset: u64,
    terms: SmallVec<[Term; 2]>,
    is_non_uniform: bool,
}

#[derive(Clone, Copy)]
enum Base {
    Memory(Value),
    /// Its position among the used resources, and the leaves that one element has in its library's type.
    Resource(usize, u64),
}

/// An index into `length` elements, each of `stride` leaves.
#[derive(Clone, Copy)]
struct Term {
    index: Value,
    stride: u64,
    length: u64,
}

impl Pointer {
    fn to(base: Base) -> Pointer {
        Pointer { base, offset: 0, terms: SmallVec::new(), is_non_uniform: false }
    }

    /// The memory and the offset of the leaf that lies some leaves after it, if that is fixed.
    fn fixed_leaf(&self, after: u64) -> Option<(Value, u64)> {
        let Base::Memory(base) = self.base else { return None };
        self.terms.is_empty().then_some((base, self.offset.saturating_add(after)))
    }

    fn is_at_start(&self) -> bool {
        self.offset == 0 && self.terms.is_empty()
    }
}

impl Inliner<'_, '_> {
    fn pointer(&self, item: Item) -> Result<Pointer, Error> {
        let is_pointer = |value| matches!(self.draft.module.kind(self.draft.type_of(value)), TypeKind::Pointer(..));
        match item {
            Item::Pointer(index) => Ok(self.pointers[index as usize].clone()),
            Item::Whole(value) if is_pointer(value) => Ok(Pointer::to(Base::Memory(value))),
            _ => Err(error::link_damaged_code()),
        }
    }

    fn keep(&mut self, pointer: Pointer) -> Result<Item, Error> {
        self.draft.spend(8 + pointer.terms.len())?;
        self.pointers.push(pointer);
        Ok(Item::Pointer(self.pointers.len() as u32 - 1))
    }

    pub(super) fn variable(&mut self, ty: Type) -> Result<Item, Error> {
        let variable = self.draft.allocate(ty);
        self.constants.declare(variable);
        self.keep(Pointer::to(Base::Memory(variable)))
    }

    pub(super) fn global(&mut self, library: usize, global: GlobalId) -> Result<Item, Error> {
        let (joined, module) = (&mut *self.joined, &mut *self.draft.module);
        let importer = &mut joined.importers[library];
        let Some(resource) = joined.resources.find((library, global), importer, &mut joined.shapes, module)? else {
            return joined.global(module, library, global).map(Item::Whole);
        };
        let element = importer.source.innermost(importer.source.carried_type(Some(Value::Global(global)))).0;
        let element = importer.ty(module, element);
        let leaves = joined.shapes.count(module, element).max(1);
        self.keep(Pointer::to(Base::Resource(resource, leaves)))
    }

    /// `getelementptr`.
    pub(super) fn element_pointer(
        &mut self,
        frame: &Frame,
        operands: &[Value],
        is_marked: bool,
    ) -> Result<Item, Error> {
        let mut pointer = self.item(frame, operands[0]).and_then(|item| self.pointer(item))?;
        pointer.is_non_uniform |= is_marked;
        let mut ty = self.operand_type(frame, operands[0]);
        for (step, &index) in operands[1..].iter().enumerate() {
            self.draft.spend(self.draft.module.kind(ty).parts().len() / 16)?;
            let (index, module) = (self.leaf(frame, index)?, &*self.draft.module);
            let known = constant_bits(module, index);
            // The first index steps over whole values, as in an array of one.
            let elements = if step == 0 { Some((module.pointee(ty).0, 1)) } else { sequence(module, ty) };
            let before;
            (before, ty) = match (elements, known) {
                (None, _) => self.joined.shapes.part(module, ty, known.ok_or_else(error::link_damaged_code)?)?,
                (Some((element, length)), Some(known)) if known < length => {
                    (known * self.joined.shapes.count(module, element), element)
                }
                (Some((element, length)), _) => {
                    let stride = self.joined.shapes.count(module, element);
                    pointer.terms.push(Term { index: self.as_i32(index), stride, length });
                    (0, element)
                }
            };
            pointer.offset = pointer.offset.saturating_add(before);
        }
        self.keep(pointer)
    }

    fn as_i32(&mut self, index: Value) -> Value {
        match self.draft.type_of(index) {
            Type::I32 => index,
            Type::I64 => self.draft.emit(Operation::Cast(Cast::Truncate), Type::I32, &[index]),
            _ => self.draft.emit(Operation::Cast(Cast::SignExtend), Type::I32, &[index]),
        }
    }

    fn by_constant(&mut self, operator: Binary, value: Value, number: u64) -> Value {
        let number = self.draft.module.i32(number as u32);
        self.draft.emit(Operation::Binary(operator, MathFlags::NONE), Type::I32, &[value, number])
    }

    /// Takes from a pointer the whole elements of `stride` leaves that it has passed, and gives their number.
    fn take_index(&mut self, pointer: &mut Pointer, stride: u64) -> Value {
        let (passed, mut sum) = (pointer.offset / stride, None);
        pointer.offset %= stride;
        let own: SmallVec<[Term; 2]>;
        (own, pointer.terms) = pointer.terms.iter().copied().partition(|term| term.stride.is_multiple_of(stride));
        for term in own {
            let factor = term.stride / stride;
            let scaled = if factor == 1 { term.index } else { self.by_constant(Binary::Mul, term.index, factor) };
            let add = Operation::Binary(Binary::Add, MathFlags::NONE);
            sum = Some(sum.map_or(scaled, |sum| self.draft.emit(add, Type::I32, &[sum, scaled])));
        }
        let reach = pointer.terms.iter().map(|term| term.stride.saturating_mul(term.length.saturating_sub(1)));
        if reach.fold(pointer.offset, u64::saturating_add) >= stride {
            // The rest may lead into later elements, as when a matrix is indexed through a cast to a vector.
            let rest = self.take_index(pointer, 1);
            let (more, index) =
                [Binary::UnsignedDiv, Binary::UnsignedRem].map(|it| self.by_constant(it, rest, stride)).into();
            pointer.terms.push(Term { index, stride: 1, length: stride });
            let add = Operation::Binary(Binary::Add, MathFlags::NONE);
            sum = Some(sum.map_or(more, |sum| self.draft.emit(add, Type::I32, &[sum, more])));
        }
        match sum {
            Some(sum) if passed == 0 => sum,
            Some(sum) => self.by_constant(Binary::Add, sum, passed),
            None => self.draft.module.i32(passed as u32),
        }
    }

    /// The address of the part of a variable that starts at a pointer and best stands for a `wanted`, and its type.
    fn address(&mut self, mut pointer: Pointer, wanted: Type) -> Result<(Value, Type), Error> {
        let Base::Memory(base) = pointer.base else { return Err(error::link_unsupported_code()) };
        let (mut ty, space) = self.draft.module.pointee(self.draft.type_of(base));
        let mut operands: Leaves = smallvec![base, self.draft.module.i32(0)];
        loop {
            let (module, shapes) = (&*self.draft.module, &mut self.joined.shapes);
            let is_alike = !is_leaf(module, wanted)
                && shapes.count(module, ty) == shapes.count(module, wanted)
                && module.part(ty, 0) != Some(wanted);
            if is_leaf(module, ty) || pointer.is_at_start() && (ty == wanted || is_alike) {
                break;
            }
            let index;
            (index, ty) = if let Some((element, _)) = sequence(module, ty) {
                let stride = shapes.count(module, element).max(1);
                (self.take_index(&mut pointer, stride), element)
            } else {
                let holds = |&(_, &field): &(u32, &Type)| {
                    pointer.offset.checked_sub(shapes.count(module, field)).map(|rest| pointer.offset = rest).is_none()
                };
                let (index, &field) =
                    (0..).zip(module.as_struct(ty).1).find(holds).ok_or_else(error::link_unsupported_code)?;
                self.draft.spend(index as usize / 16)?;
                (self.draft.module.i32(index), field)
            };
            operands.push(index);
        }
        self.draft.spend(operands.len())?;
        if !pointer.is_at_start() {
            return Err(error::link_unsupported_code());
        }
        let result = self.draft.module.pointer(ty, space);
        Ok((if operands.len() == 2 { base } else { self.draft.emit(Operation::IN_BOUNDS_GEP, result, &operands) }, ty))
    }

    /// A pointer as a value of a pointer type, for what is not taken apart.
    pub(super) fn pointer_value(&mut self, item: Item, ty: Type) -> Result<Value, Error> {
        let (wanted, space) = self.draft.module.pointee(ty);
        let pointer = self.pointer(item)?;
        if let Base::Memory(base) = pointer.base {
            self.constants.forget(base);
        }
        let (address, found) = self.address(pointer, wanted)?;
        match self.draft.module.pointee(self.draft.type_of(address)).1 == space {
            true if found == wanted => Ok(address),
            true => Ok(self.draft.emit(Operation::Cast(Cast::Bits), ty, &[address])),
            false => Err(error::link_unsupported_code()),
        }
    }

    /// The address of a leaf that lies some leaves after a pointer, and the type that it is stored as.
    fn leaf_address(&mut self, pointer: Item, after: u64, ty: Type) -> Result<(Value, Type), Error> {
        const SAME_SIZES: [[Type; 2]; 3] =
            [[Type::I16, Type::HALF], [Type::I32, Type::FLOAT], [Type::I64, Type::DOUBLE]];
        let pointer = self.pointer(pointer)?;
        let (address, stored) =
            self.address(Pointer { offset: pointer.offset.saturating_add(after), ..pointer }, ty)?;
        let fits = stored == ty || SAME_SIZES.contains(&[stored, ty]) || SAME_SIZES.contains(&[ty, stored]);
        if fits { Ok((address, stored)) } else { Err(error::link_unsupported_code()) }
    }

    fn bits_as(&mut self, value: Value, ty: Type) -> Value {
        if self.draft.type_of(value) == ty { value } else { self.draft.emit(Operation::Cast(Cast::Bits), ty, &[value]) }
    }

    pub(super) fn load(&mut self, item: Item, ty: Type, is_volatile: bool, library: usize) -> Result<Item, Error> {
        let mut pointer = self.pointer(item)?;
        if let Base::Resource(resource, stride) = pointer.base {
            let index = self.take_index(&mut pointer, stride);
            return Ok(Item::Whole(self.handle(resource, index, pointer.is_non_uniform, library)));
        }
        let types = self.joined.shapes.leaves(self.draft.module, ty)?;
        let leaves = self.load_leaves(item, &types, is_volatile)?;
        Ok(self.take_item(ty, &mut &leaves[..]))
    }

    pub(super) fn load_leaves(&mut self, pointer: Item, types: &[Type], is_volatile: bool) -> Result<Leaves, Error> {
        let load = |(after, &ty): (u64, &Type)| {
            let place = self.pointer(pointer)?.fixed_leaf(after).filter(|_| !is_volatile && !self.is_in_loop);
            let known = place.and_then(|(base, offset)| self.constants.load(base, offset));
            if let Some(constant) = known.filter(|&constant| self.draft.type_of(constant) == ty) {
                return Ok(constant);
            }
            let (address, stored) = self.leaf_address(pointer, after, ty)?;
            let access = Access { is_volatile, ..self.draft.access(stored) };
            let value = self.draft.emit(Operation::Load(access), stored, &[address]);
            Ok(self.bits_as(value, ty))
        };
        (0..).zip(types).map(load).collect()
    }

    pub(super) fn store(&mut self, pointer: Item, leaves: &[Value], is_volatile: bool) -> Result<(), Error> {
        let start = self.pointer(pointer)?;
        for (after, &leaf) in (0..).zip(leaves) {
            match (start.fixed_leaf(after), start.base) {
                (Some((base, offset)), _) => self.constants.store(base, offset, leaf),
                (None, Base::Memory(base)) => self.constants.forget(base),
                (None, Base::Resource(..)) => {}
            }
            let (address, stored) = self.leaf_address(pointer, after, self.draft.type_of(leaf))?;
            let (access, value) = (Access { is_volatile, ..self.draft.access(stored) }, self.bits_as(leaf, stored));
            self.draft.emit(Operation::Store(access), Type::VOID, &[address, value]);
        }
        Ok(())
    }
}
