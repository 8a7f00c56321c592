RWStructuredBuffer<uint> Out;
groupshared uint tile[64];

[numthreads(64, 1, 1)]
void main(uint i : SV_GroupIndex) {
  tile[i] = i; //@ noted
  if (!WRONG)
    GroupMemoryBarrierWithGroupSync();
  Out[i] = tile[63 - i]; //@ error: data race on 'tile'
}
