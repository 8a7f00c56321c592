//! A function's body while a pass writes it.

use hilsa_base::{Error, error};
use hilsa_dxil_format::llvm::{Access, Alignment, Body, Constant, Label, Module, Operation, Type, TypeKind, Value};

/// How many more steps a link may take. Inlining can multiply code without bound.
pub struct Budget(usize);

impl Default for Budget {
    fn default() -> Budget {
        Budget(Budget::WHOLE)
    }
}

impl Budget {
    const WHOLE: usize = 1 << 25;
    /// The most instructions in one function, which bounds the memory too.
    const INSTRUCTIONS: usize = 1 << 20;
}

pub struct Draft<'d> {
    pub module: &'d mut Module,
    pub body: Body,
    /// The block that is being written.
    pub block: Label,
    /// The function's type.
    pub ty: Type,
    budget: &'d mut Budget,
}

impl<'d> Draft<'d> {
    pub fn new(module: &'d mut Module, ty: Type, budget: &'d mut Budget) -> Draft<'d> {
        let mut body = Body::default();
        Draft { module, block: body.begin_block(), body, ty, budget }
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Error> {
        let rest = self.budget.0.checked_sub(steps).filter(|_| self.body.instructions().len() < Budget::INSTRUCTIONS);
        self.budget.0 = rest.ok_or_else(|| error::link_too_large(Budget::INSTRUCTIONS, Budget::WHOLE))?;
        Ok(())
    }

    pub fn emit(&mut self, operation: Operation, ty: Type, operands: &[Value]) -> Value {
        self.body.push(operation, ty, operands)
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.body.type_of(self.module, self.module.signature(self.ty).1, value)
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        self.module.constant(ty, Constant::Null)
    }

    /// A pointer to new memory.
    pub fn allocate(&mut self, ty: Type) -> Value {
        let (pointer, one) = (self.module.pointer(ty, Default::default()), self.module.i32(1));
        let bytes = self.bytes(self.module.innermost(ty).0);
        self.emit(Operation::Alloca(Alignment::of(bytes)), pointer, &[one])
    }

    pub fn access(&self, ty: Type) -> Access {
        Access::aligned(self.bytes(ty))
    }

    /// The size of a scalar in memory, and so its alignment.
    pub fn bytes(&self, ty: Type) -> u8 {
        match self.module.kind(ty) {
            TypeKind::Half | TypeKind::Integer(16) => 2,
            TypeKind::Double | TypeKind::Integer(64) => 8,
            _ => 4,
        }
    }
}
