// Memory that is indexed at run time becomes flat arrays of scalars.
//@ in t0 uint: 1 2
//@ out u1 float: 6 1 9 12
//@ dxil 0: x \[\d+ x (float|i32)\]\]
struct Cell { float3 vector; bool flags[2]; };
groupshared Cell cells[2][3];
static const float2x3 table[2] = { float2x3(1, 2, 3, 4, 5, 6), float2x3(7, 8, 9, 10, 11, 12) };
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<float> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  uint one = In[0], two = In[1];
  cells[one][two].vector = float3(4, 5, 6);
  cells[one][two].flags[one] = two;
  GroupMemoryBarrierWithGroupSync();
  Out[0] = cells[1][2].vector[two];
  Out[1] = cells[1][2].flags[1];
  Out[2] = table[one][0].z;
  Out[3] = table[one][one][two];
}
