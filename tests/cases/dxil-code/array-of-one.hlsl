// An array of one at the end of a buffer is indexed as any other is: applications put more behind it.
//@ only: dxil
//@ in b0 uint: 0*4 10 0*3 20 0*3 30 0*3
//@ in t1 uint: 2 7 8 9
//@ out u2 uint: 30 9 5
cbuffer Palette : register(b0) { uint4 header; uint4 rows[1]; };
struct List { uint count; uint items[1]; };
StructuredBuffer<List> In : register(t1);
RWStructuredBuffer<uint> Out : register(u2);

[numthreads(1, 1, 1)]
void main() {
  uint last = In[0].count, local[1];
  Out[0] = rows[last].x;
  Out[1] = In[0].items[last];
  local[last - 2] = 5;
  Out[2] = local[last - 2];
}
