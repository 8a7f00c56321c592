//! What a library's values become, and how they are taken apart into leaves and put together again.

use hilsa_base::{Error, error};
use hilsa_dxil_format::llvm::{Cast, Constant, Operation, Type, TypeKind, Value};
use smallvec::{SmallVec, smallvec};

use super::{Frame, Inliner};
use crate::shape::{constant_parts, defined, is_leaf};

pub type Leaves = SmallVec<[Value; 4]>;

#[derive(Clone, Copy)]
pub enum Item {
    /// A value of the draft. Most are leaves.
    Whole(Value),
    /// The start and the length of a run of the inliner's leaves.
    Parts(u32, u32),
    /// One of the inliner's pointers.
    Pointer(u32),
}

impl Inliner<'_, '_> {
    /// A library's type in the joined module.
    pub(super) fn ty(&mut self, frame: &Frame, ty: Type) -> Type {
        self.joined.importers[frame.library].ty(self.draft.module, ty)
    }

    pub(super) fn operand_type(&mut self, frame: &Frame, operand: Value) -> Type {
        self.ty(frame, frame.body.type_of(&self.joined.libraries[frame.library].module, frame.parameters, operand))
    }

    #[inline]
    pub(super) fn item(&mut self, frame: &Frame, operand: Value) -> Result<Item, Error> {
        match operand {
            Value::Instruction(position) => frame.items[position as usize].ok_or_else(error::link_damaged_code),
            Value::Argument(index) => Ok(frame.arguments[index as usize]),
            _ => self.constant_item(frame, operand),
        }
    }

    fn constant_item(&mut self, frame: &Frame, operand: Value) -> Result<Item, Error> {
        let importer = &mut self.joined.importers[frame.library];
        match (operand, importer.source.as_constant(operand)) {
            (Value::Global(global), _) => self.global(frame.library, global),
            (_, Some(Constant::Expression(Operation::Cast(Cast::Bits | Cast::AddressSpace), operands))) => {
                self.constant_item(frame, operands[0])
            }
            (_, Some(Constant::Expression(Operation::GetElementPtr(_), operands))) => {
                self.element_pointer(frame, operands, false)
            }
            _ => importer.constant(self.draft.module, operand).map(Item::Whole),
        }
    }

    /// An operand as one value.
    #[inline]
    pub(super) fn leaf(&mut self, frame: &Frame, operand: Value) -> Result<Value, Error> {
        match self.item(frame, operand)? {
            Item::Whole(value) => Ok(value),
            item => {
                let ty = self.operand_type(frame, operand);
                self.whole(item, ty)
            }
        }
    }

    pub(super) fn operand_leaves(&mut self, frame: &Frame, operand: Value) -> Result<Leaves, Error> {
        let ty = self.operand_type(frame, operand);
        self.defined_leaves(frame, operand, ty)
    }

    /// As many leaves as a `ty` has, with zero for `undef`.
    pub(super) fn defined_leaves(&mut self, frame: &Frame, operand: Value, ty: Type) -> Result<Leaves, Error> {
        let item = self.item(frame, operand)?;
        if is_leaf(self.draft.module, ty) {
            return self.whole(item, ty).map(|value| smallvec![defined(self.draft.module, value)]);
        }
        self.take_apart(item, ty)
    }

    fn take_apart(&mut self, item: Item, ty: Type) -> Result<Leaves, Error> {
        let leaves = match item {
            Item::Parts(start, count) => self.leaves[start as usize..][..count as usize].into(),
            Item::Whole(value) if !is_leaf(self.draft.module, self.draft.type_of(value)) => self.unpack(value)?,
            // A resource is a struct to its library, and a handle here.
            _ => return Err(error::link_unsupported_code()),
        };
        self.draft.spend(leaves.len())?;
        let is_whole = leaves.len() as u64 == self.joined.shapes.count(self.draft.module, ty);
        if is_whole { Ok(leaves) } else { Err(error::link_damaged_code()) }
    }

    fn unpack(&mut self, whole: Value) -> Result<Leaves, Error> {
        let ty = self.draft.type_of(whole);
        let types = self.joined.shapes.leaves(self.draft.module, ty)?;
        if self.draft.module.as_constant(whole).is_some() {
            let mut leaves = Leaves::new();
            return self.unpack_constant(whole, &mut leaves).map(|()| leaves);
        }
        if let TypeKind::Vector(..) = self.draft.module.kind(ty) {
            let lane = |(lane, ty)| {
                let lane = self.draft.module.i32(lane);
                self.draft.emit(Operation::ExtractElement, ty, &[whole, lane])
            };
            return Ok((0..).zip(types).map(lane).collect());
        }
        // DXIL can read and build the struct of a matrix only through memory.
        let copy = self.draft.allocate(ty);
        self.draft.emit(Operation::Store(self.draft.access(ty)), Type::VOID, &[copy, whole]);
        self.load_leaves(Item::Whole(copy), &types, false)
    }

    fn unpack_constant(&mut self, whole: Value, leaves: &mut Leaves) -> Result<(), Error> {
        let (ty, module) = (self.draft.type_of(whole), &*self.draft.module);
        if is_leaf(module, ty) {
            leaves.push(whole);
            return Ok(());
        }
        if self.joined.shapes.count(module, ty) > 0 {
            let parts = constant_parts(self.draft.module, whole)?;
            self.draft.spend(parts.len())?;
            parts.into_iter().try_for_each(|part| self.unpack_constant(part, leaves))?;
        }
        Ok(())
    }

    /// An item as one value of a type.
    pub(super) fn whole(&mut self, item: Item, ty: Type) -> Result<Value, Error> {
        match (item, self.draft.module.kind(ty)) {
            (Item::Whole(value), _) if self.draft.type_of(value) == ty => Ok(value),
            (_, TypeKind::Pointer(..)) => self.pointer_value(item, ty),
            (_, TypeKind::Vector(..)) => {
                let (lanes, mut vector) = (self.take_apart(item, ty)?, self.draft.module.undefined(ty));
                for (index, lane) in (0..).zip(lanes) {
                    let index = self.draft.module.i32(index);
                    vector = self.draft.emit(Operation::InsertElement, ty, &[vector, lane, index]);
                }
                Ok(vector)
            }
            _ => {
                let (leaves, copy) = (self.take_apart(item, ty)?, self.draft.allocate(ty));
                self.store(Item::Whole(copy), &leaves, false)?;
                Ok(self.draft.emit(Operation::Load(self.draft.access(ty)), ty, &[copy]))
            }
        }
    }

    pub(super) fn parts(&mut self, leaves: &[Value]) -> Item {
        self.leaves.extend_from_slice(leaves);
        Item::Parts((self.leaves.len() - leaves.len()) as u32, leaves.len() as u32)
    }

    /// Takes the leaves of a `ty` from the front of a list.
    pub(super) fn take_item(&mut self, ty: Type, leaves: &mut &[Value]) -> Item {
        let own;
        (own, *leaves) = leaves.split_at(self.joined.shapes.count(self.draft.module, ty) as usize);
        if is_leaf(self.draft.module, ty) { Item::Whole(own[0]) } else { self.parts(own) }
    }
}
