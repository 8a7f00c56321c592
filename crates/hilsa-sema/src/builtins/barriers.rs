//! Barriers.

use hilsa_base::Stages;
use hilsa_ir::{Barrier, BarrierFlags, BarrierMemory, BarrierSemantics, Builder, Op, Type, Value};

use super::emit::Call;
use super::resolve::ArgumentType;
use super::row::Action::{Checked, Whole};
use super::row::{Builtin, plain};
use super::signature::*;

const fn barrier(name: &'static str, mode: Barrier) -> Builtin {
    let stages = if mode.bits() == Barrier::DEVICE_MEMORY.bits() { Stages::ALL } else { Stages::GROUPED };
    plain(name, COMMAND, Whole(Op::Barrier(mode))).within(stages)
}

const BOTH_MEMORIES: Barrier = Barrier::DEVICE_MEMORY.union(Barrier::GROUP_MEMORY);
const SEMANTICS: Slot = input("semantics", UINT);

pub(super) const FUNCTIONS: &[Builtin] = &[
    barrier("GroupMemoryBarrier", Barrier::GROUP_MEMORY),
    barrier("GroupMemoryBarrierWithGroupSync", Barrier::GROUP_MEMORY.union(Barrier::SYNC_GROUP)),
    barrier("DeviceMemoryBarrier", Barrier::DEVICE_MEMORY),
    barrier("DeviceMemoryBarrierWithGroupSync", Barrier::DEVICE_MEMORY.union(Barrier::SYNC_GROUP)),
    barrier("AllMemoryBarrier", BOTH_MEMORIES),
    barrier("AllMemoryBarrierWithGroupSync", BOTH_MEMORIES.union(Barrier::SYNC_GROUP)),
    plain("Barrier", returns(VOID, &[input("memory", UINT), SEMANTICS]), Checked(scoped_barrier))
        .since(8)
        .within_what(barrier_stages),
    plain(
        "Barrier",
        returns(VOID, &[input("resource", Pattern::Object(ObjectPattern::UnorderedAccessView)), SEMANTICS]),
        Checked(scoped_barrier),
    )
    .since(8)
    .within_what(barrier_stages),
];

fn barrier_stages(arguments: &[ArgumentType]) -> Stages {
    let [memory, semantics] = [0, 1].map(|index| arguments[index].constant.unwrap_or(0) as u32);
    BarrierFlags {
        memory: BarrierMemory::from_bits_retain(memory),
        semantics: BarrierSemantics::from_bits_retain(semantics),
    }
    .stages()
}

fn scoped_barrier(builder: &mut Builder, call: &Call) -> Result<Value, String> {
    let strays = |flags, known: u32| builder.context.as_index(flags).is_some_and(|bits| bits & !known != 0);
    if strays(call[0], BarrierMemory::all().bits()) {
        return Err("expects memory flags such as UAV_MEMORY, GROUP_SHARED_MEMORY or ALL_MEMORY".to_owned());
    }
    if strays(call[1], BarrierSemantics::all().bits()) {
        return Err("expects semantics made of GROUP_SYNC, GROUP_SCOPE and DEVICE_SCOPE".to_owned());
    }
    Ok(builder.emit(Op::ScopedBarrier, Type::VOID, &[call[0], call[1]]))
}
