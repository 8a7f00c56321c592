// Each resource of a flattened array has a binding of its own, and an index that is not a constant chooses by a switch.
//@ only: spirv
//@ args: -T cs_6_0 -fspv-flatten-resource-arrays
//@ spirv 0: OpTypeArray
//@ in t0 uint: 10 11 12
//@ in t1 uint: 20 21 22
//@ in t2 uint: 30 31 32
//@ in u3 uint: 0 0 0 5
//@ in u4 uint: 0 0 0 7
//@ out u3 uint: 10 0 32 7
//@ out u4 uint: 0 21 0 8
StructuredBuffer<uint> In[3] : register(t0);
RWStructuredBuffer<uint> Out[2] : register(u3);

[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex) {
  RWStructuredBuffer<uint> chosen = Out[NonUniformResourceIndex(i % 2)];
  chosen[i] = In[NonUniformResourceIndex(i)][i];
  InterlockedAdd(chosen[3], 1);
}
