RWStructuredBuffer<uint> Out;

[numthreads(64, 1, 1)]
void main(uint i : SV_GroupIndex) {
  Out[i] = i + 1; //@ noted
  if (WRONG)
    GroupMemoryBarrierWithGroupSync();
  else
    AllMemoryBarrierWithGroupSync();
  Out[64 + i] = Out[63 - i]; //@ error: data race on 'Out' //@ note: both access Out[63]
}
