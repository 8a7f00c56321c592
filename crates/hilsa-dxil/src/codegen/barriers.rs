//! Barriers, and what the flags of shader model 6.8's may be.

use bitflags::bitflags;
use hilsa_base::Stages;
use hilsa_ir::{Op, Value};

use super::Generator;
use super::operations::Argument::{One, Word};
use super::operations::{self as dx};
use crate::llvm::Type;

bitflags! {
    #[derive(Clone, Copy)]
    struct Memory: u32 {
        const UNORDERED_ACCESS = 1;
        const GROUP_SHARED = 1 << 1;
        const NODE_INPUT = 1 << 2;
        const NODE_OUTPUT = 1 << 3;
    }

    #[derive(Clone, Copy)]
    struct Semantics: u32 {
        const GROUP_SYNC = 1;
        const GROUP_SCOPE = 1 << 1;
        const DEVICE_SCOPE = 1 << 2;
    }
}

impl Generator<'_> {
    pub(super) fn barrier(&mut self, operands: &[Value]) {
        if let Op::Barrier(mode) = self.inst.op {
            self.call(dx::BARRIER_BY_MODE, Type::VOID, &[Word(mode.bits().into())]);
            return;
        }
        let has_handle = self.context.types.resource(self.ty(operands[0])).is_some();
        let memory =
            if has_handle { Some(Memory::UNORDERED_ACCESS.bits()) } else { self.context.as_index(operands[0]) };
        if let Err(fault) = self.check_barrier(memory, self.context.as_index(operands[1])) {
            self.error(fault);
        }
        let opcode = if has_handle { dx::BARRIER_BY_HANDLE } else { dx::BARRIER_BY_MEMORY };
        self.call(opcode, Type::VOID, &[One(operands[0]), One(operands[1])]);
    }

    fn check_barrier(&self, memory: Option<u32>, semantics: Option<u32>) -> Result<(), &'static str> {
        let (memory, semantics) = memory.zip(semantics).ok_or("the flags of a barrier must be constants")?;
        let memory = Memory::from_bits(memory).ok_or("the barrier names an unknown kind of memory")?;
        let semantics = Semantics::from_bits(semantics).ok_or("the barrier has an unknown semantic flag")?;
        // All memory means all that the stage has, and an exported function may end up in any stage.
        let memory = if memory.is_all() { Memory::UNORDERED_ACCESS } else { memory };
        let Some(stage) = self.entry.map(|entry| entry.stage) else { return Ok(()) };
        if memory.intersects(Memory::NODE_INPUT | Memory::NODE_OUTPUT) {
            return Err("only a node shader has node memory");
        }
        let needs_group = memory.contains(Memory::GROUP_SHARED)
            || semantics.intersects(Semantics::GROUP_SYNC | Semantics::GROUP_SCOPE);
        if needs_group && !Stages::GROUPED.contains(stage) {
            return Err("the barrier needs a thread group, which this stage does not have");
        }
        Ok(())
    }
}
