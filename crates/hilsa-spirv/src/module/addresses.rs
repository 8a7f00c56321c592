//! The types of pointers into physical storage buffers, which `vk::BufferPointer` and `vk::RawBufferLoad` use.
//!
//! <https://github.com/microsoft/hlsl-specs/blob/main/proposals/0010-vk-buffer-ref.md>

use hilsa_base::config::MatrixOrder;
use hilsa_ir::layout::Rule;
use hilsa_ir::{ResourceShape, Type};
use rustc_hash::FxHashMap;
use spirv::{Capability, Decoration, Op, StorageClass};

use super::{Emitter, Storage};
use crate::words::Id;

const CLASS: StorageClass = StorageClass::PhysicalStorageBuffer;

#[derive(Default)]
pub struct Cache {
    /// The pointers that were announced by an `OpTypeForwardPointer`, by their pointees.
    announced: FxHashMap<Type, Id>,
    /// The pointees of those that have yet to be defined.
    pending: Vec<Type>,
    /// How many structs are being declared. A pending pointer may lead back to any of them.
    open_structs: u32,
}

impl Emitter<'_> {
    /// How whatever an address points to is stored.
    pub fn addressed_storage(&self) -> Storage {
        Storage::Buffer(Rule::of(self.config, ResourceShape::StructuredBuffer))
    }

    pub fn address_type(&mut self, pointee: Type) -> Id {
        self.require(Capability::PhysicalStorageBufferAddresses);
        let types = &self.context.types;
        if types.as_struct(pointee).is_none() || !types.holds_addresses(pointee) {
            let pointee = self.stored_type(pointee, self.addressed_storage(), MatrixOrder::default());
            return self.pointer_type(CLASS, pointee);
        }
        if let Some(&known) = self.addresses.announced.get(&pointee) {
            return known;
        }
        self.deferring_pointers(|emitter| {
            let id = emitter.fresh();
            emitter.sections.declarations.add(Op::TypeForwardPointer, &[id, CLASS as u32]);
            emitter.addresses.announced.insert(pointee, id);
            emitter.addresses.pending.push(pointee);
            id
        })
    }

    /// Declares a type, and then the pointers that it announced, unless it lies within another that is being declared.
    pub(super) fn deferring_pointers(&mut self, declare: impl FnOnce(&mut Self) -> Id) -> Id {
        self.addresses.open_structs += 1;
        let id = declare(self);
        while self.addresses.open_structs == 1
            && let Some(pointee) = self.addresses.pending.pop()
        {
            let stored = self.stored_type(pointee, self.addressed_storage(), MatrixOrder::default());
            self.sections
                .declarations
                .add(Op::TypePointer, &[self.addresses.announced[&pointee], CLASS as u32, stored]);
        }
        self.addresses.open_structs -= 1;
        id
    }

    /// A variable that holds addresses must say whether they may overlap others. Ours always may.
    pub fn allow_aliasing(&mut self, variable: Id, ty: Type) {
        let types = &self.context.types;
        if !types.inline.is_empty() && types.is_address(types.flatten_arrays(ty).0) {
            self.decorate(variable, Decoration::AliasedPointer, &[]);
        }
    }
}
