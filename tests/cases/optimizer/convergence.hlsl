// What depends on the active lanes stays in its arm, even where both arms do the same, and so does a read that it feeds.
//@ in t0 uint: 10 20
//@ out u1 uint: 10 21 10 21 10 21 10 21
//@ dxil 2: waveReadLaneFirst.i32\(i32 118
//@ spirv 2: OpGroupNonUniformBroadcastFirst
//@ args: -T cs_6_0 -fspv-target-env=vulkan1.1
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

[numthreads(8, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  if (lane & 1) Out[lane] = In[WaveReadLaneFirst(lane)] + 1;
  else Out[lane] = In[WaveReadLaneFirst(lane)];
}
