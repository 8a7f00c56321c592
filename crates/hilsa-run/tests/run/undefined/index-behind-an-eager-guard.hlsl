//@ hlsl-2018
RWStructuredBuffer<uint> Out;
groupshared uint tile[4];

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  tile[i] = i;
  GroupMemoryBarrierWithGroupSync();
  if (i == 3 || tile[i + 1] > 0)
    Out[i] = i + WRONG > 0 ? max(tile[i - 1], 1) : 0; //@ error: out of bounds
}
