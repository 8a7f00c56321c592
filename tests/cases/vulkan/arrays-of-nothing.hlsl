// SPIR-V has no array of length zero. In a buffer one takes no room, and elsewhere it gets an element.
//@ only: spirv
//@ spirv: OpMemberDecorate %Entry 2 Offset 4
struct Entry { uint index; uint nothing[0]; uint value; };
RWStructuredBuffer<Entry> Entries;
groupshared uint Shared[0];

[numthreads(1, 1, 1)]
void main() { Entries[0].value = Shared[Entries[0].index]; }
