RWStructuredBuffer<uint> Out;
groupshared uint tile[8];

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
  tile[WRONG ? i + 1 : (i + 1) % 8] = i; //@ error: index 8 is out of bounds
  GroupMemoryBarrierWithGroupSync();
  Out[i] = tile[i];
}
