RWStructuredBuffer<uint> Out;
groupshared uint sum;

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
  if (i == 0 && !WRONG)
    sum = 0;
  GroupMemoryBarrierWithGroupSync();
  InterlockedAdd(sum, i);
  GroupMemoryBarrierWithGroupSync();
  Out[i] = sum; //@ error: uninitialized value is stored
}
