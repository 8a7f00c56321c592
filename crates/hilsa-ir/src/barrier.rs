//! The flags of shader model 6.8's `Barrier`, which may become constants only once its caller is inlined.

use bitflags::bitflags;
use hilsa_base::{Stage, Stages};

use crate::{Body, Context, Value};

bitflags! {
    #[derive(Clone, Copy)]
    pub struct BarrierMemory: u32 {
        const UNORDERED_ACCESS = 1;
        const GROUP_SHARED = 1 << 1;
        const NODE_INPUT = 1 << 2;
        const NODE_OUTPUT = 1 << 3;
    }

    #[derive(Clone, Copy)]
    pub struct BarrierSemantics: u32 {
        const GROUP_SYNC = 1;
        const GROUP_SCOPE = 1 << 1;
        const DEVICE_SCOPE = 1 << 2;
    }
}

/// What the operands of [`Op::ScopedBarrier`](crate::Op::ScopedBarrier) ask for.
#[derive(Clone, Copy)]
pub struct BarrierFlags {
    pub memory: BarrierMemory,
    pub semantics: BarrierSemantics,
}

impl BarrierFlags {
    /// `stage` is `None` in an exported function, which may end up in any stage.
    pub fn read(
        context: &Context,
        body: &Body,
        [memory, semantics]: [Value; 2],
        stage: Option<Stage>,
    ) -> Result<Self, &'static str> {
        let constant = |flags| context.as_index(flags).ok_or("the flags of a barrier must be constants");
        let memory = match context.types.resource(body.ty(context, memory)) {
            Some(_) => BarrierMemory::UNORDERED_ACCESS,
            None => BarrierMemory::from_bits(constant(memory)?).ok_or("the barrier names an unknown kind of memory")?,
        };
        let semantics =
            BarrierSemantics::from_bits(constant(semantics)?).ok_or("the barrier has an unknown semantic flag")?;
        let flags = Self { memory, semantics };
        if stage.is_some_and(|stage| !flags.stages().contains(stage)) {
            return Err("the barrier needs a thread group, which this stage does not have");
        }
        Ok(flags)
    }

    /// Whether the stage must have some of `memory`. All memory means all that the stage has.
    pub fn needs(self, memory: BarrierMemory) -> bool {
        !self.memory.is_all() && self.memory.intersects(memory)
    }

    pub fn stages(self) -> Stages {
        let needs_group = self.needs(BarrierMemory::GROUP_SHARED)
            || self.semantics.intersects(BarrierSemantics::GROUP_SYNC | BarrierSemantics::GROUP_SCOPE);
        if needs_group { Stages::GROUPED } else { Stages::ALL }
    }
}
