// The running totals of each block of 256 numbers, by Hillis and Steele's scan in groupshared memory.

StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<float> Out : register(u1);

static const uint BLOCK = 256;
groupshared float totals[BLOCK];

[numthreads(BLOCK, 1, 1)]
void main(uint index : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
  float total = In[index];
  for (uint reach = 1; reach < BLOCK; reach *= 2) {
    totals[lane] = total;
    GroupMemoryBarrierWithGroupSync();
    if (lane >= reach) total += totals[lane - reach];
    GroupMemoryBarrierWithGroupSync();
  }
  Out[index] = total;
}
