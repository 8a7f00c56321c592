//! The barriers that synchronize threads and memory.

use hilsa_base::{Error, Stages};
use hilsa_ir::{Barrier, BarrierFlags, Builder, Op, Type, Value};

use super::call::Call;

use super::row::Action::{Checked, Whole};
use super::row::{Builtin, Precondition, Rows, plain, rows};
use super::signature::*;

const fn barrier(name: &'static str, mode: Barrier) -> Builtin {
    let stages = if mode.bits() == Barrier::DEVICE_MEMORY.bits() { Stages::ALL } else { Stages::GROUPED };
    plain(name, COMMAND, Whole(Op::Barrier(mode))).within(stages)
}

const BOTH_MEMORIES: Barrier = Barrier::DEVICE_MEMORY.union(Barrier::GROUP_MEMORY);
const SEMANTICS: Slot = input("semantics", UINT);

pub(super) const FUNCTIONS: Rows = rows![
    /// Finishes this thread's accesses to groupshared memory before any later ones, and waits for no other thread.
    barrier("GroupMemoryBarrier", Barrier::GROUP_MEMORY),
    /// Waits until every thread of the group has come here and finished its accesses to groupshared memory.
    barrier("GroupMemoryBarrierWithGroupSync", Barrier::GROUP_MEMORY.union(Barrier::SYNC_GROUP)),
    /// Finishes this thread's accesses to UAVs before any later ones, and waits for no other thread.
    barrier("DeviceMemoryBarrier", Barrier::DEVICE_MEMORY),
    /// Waits until every thread of the group has come here and finished its accesses to UAVs.
    barrier("DeviceMemoryBarrierWithGroupSync", Barrier::DEVICE_MEMORY.union(Barrier::SYNC_GROUP)),
    /// Finishes this thread's accesses to UAVs and groupshared memory, and waits for no other thread.
    barrier("AllMemoryBarrier", BOTH_MEMORIES),
    /// Waits until every thread of the group has come here and finished all its accesses to memory.
    barrier("AllMemoryBarrierWithGroupSync", BOTH_MEMORIES.union(Barrier::SYNC_GROUP)),
    /// Orders the accesses to some kinds of memory or to one UAV, in the scope that its flags name.
    plain("Barrier", returns(VOID, &[input("memory", UINT), SEMANTICS]), Checked(scoped_barrier))
        .since(8)
        .within_stages_of(barrier_stages)
        .requiring(KNOWN_FLAGS),
    plain(
        "Barrier",
        returns(VOID, &[input("resource", Pattern::Object(ObjectPattern::UnorderedAccessView)), SEMANTICS]),
        Checked(scoped_barrier),
    )
    .since(8)
    .within_stages_of(barrier_stages)
    .requiring(KNOWN_FLAGS),
];

/// Flags that are not constants yet count as none.
fn flags(arguments: &[ArgumentType]) -> Result<BarrierFlags, Error> {
    let [memory, semantics] = [0, 1].map(|index| arguments[index].constant.unwrap_or(0) as u32);
    BarrierFlags::new(memory, semantics)
}

fn barrier_stages(arguments: &[ArgumentType]) -> Stages {
    flags(arguments).map_or(Stages::ALL, BarrierFlags::stages)
}

const KNOWN_FLAGS: Precondition = |_, _, _, arguments| flags(arguments).map(drop);

fn scoped_barrier(builder: &mut Builder, call: &Call) -> Result<Value, Error> {
    let [memory, semantics] = [0, 1].map(|index| builder.context.as_index(call[index]).unwrap_or(0));
    BarrierFlags::new(memory, semantics)?;
    Ok(builder.emit(Op::ScopedBarrier, Type::VOID, &[call[0], call[1]]))
}
