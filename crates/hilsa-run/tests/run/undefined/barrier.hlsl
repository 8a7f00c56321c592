RWStructuredBuffer<uint> Out;

[numthreads(64, 1, 1)]
void main(uint i : SV_GroupIndex, uint group : SV_GroupID) {
  if ((WRONG ? i : group) >= 48)
    return;
  GroupMemoryBarrierWithGroupSync(); //@ error: only 48 of the group's 64 threads
  Out[i] = i;
}
