//@ args: -T cs_6_8 -Wextra -fspv-target-env=vulkan1.1
RWStructuredBuffer<uint> Data : register(u0);
uint Count, Mode;
groupshared uint Total;

void Finish(uint index) {
  if (index >= Count) return;
  Data[index] = 0;
}

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID, uint index : SV_GroupIndex) {
  if (id.x < Count) GroupMemoryBarrierWithGroupSync(); //@ warning: every thread of the group
  if (id.x < Count) GroupMemoryBarrier();
  if (id.y < Count && group.x < Mode) GroupMemoryBarrierWithGroupSync();
  if (WaveActiveAnyTrue(Data[id.x] == 3)) Barrier(GROUP_SHARED_MEMORY, GROUP_SYNC | GROUP_SCOPE); //@ warning: every thread

  // Lanes meet again after a call, a branch, a loop and a turn of a loop.
  Finish(id.x);
  GroupMemoryBarrierWithGroupSync();
  for (uint turn = 0; turn < Total; turn++) {
    if (Data[turn] == 7) break;
    GroupMemoryBarrierWithGroupSync();
    if (index > turn) continue;
    Data[index]++;
  }

  // Every thread of a group lies on one side of a multiple of its size.
  if (id.x / 128 == Mode) GroupMemoryBarrierWithGroupSync();
  for (uint whole = index; whole < Count * 64; whole += 64) GroupMemoryBarrierWithGroupSync();
  for (uint any = index; any < Count; any += 64) GroupMemoryBarrierWithGroupSync(); //@ warning: every thread
  if (index / 32 == Mode) GroupMemoryBarrierWithGroupSync(); //@ warning: every thread

  // The lanes that leave on one turn miss the barrier of the next, and have counted differently.
  uint step = 0;
  for (; step < Count; step++) {
    GroupMemoryBarrierWithGroupSync(); //@ warning: every thread
    if (Data[id.x] == step) break;
  }
  GroupMemoryBarrierWithGroupSync();
  if (step == 2) GroupMemoryBarrierWithGroupSync(); //@ warning: every thread

  uint2 mixed = uint2(Count, index);
  uint kept[4] = {Count, Mode, 1, 2};
  [loop] for (uint i = 0; i < Mode; i++) mixed += kept[i & 3];
  if (mixed.x == 1) GroupMemoryBarrierWithGroupSync();
  if (mixed.y == 1) GroupMemoryBarrierWithGroupSync(); //@ warning: every thread

  if (Mode == 5) {
    if (index > 3) return;
    Data[index] = 5;
    return;
  }
  if (Mode == 6) {
    if (index > 3) return;
  } else {
    GroupMemoryBarrierWithGroupSync();
  }
  GroupMemoryBarrierWithGroupSync(); //@ warning: every thread
}
