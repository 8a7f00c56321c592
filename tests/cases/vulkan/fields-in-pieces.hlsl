// Wherever the inner struct lands, its vector keeps DXC's offset, though it then crosses a row.
//@ only: spirv
//@ in t0 uint: 0 1 2 3 4 5 6 7 8 9 10 11
//@ out u1 uint: 0 _ 2 3 4 _ 6 21 8 _ 10 11
struct Tap { uint weight; uint2 texel; };
struct Empty {};
struct Kernel { uint count; Tap taps[2]; Empty nothing[3]; uint2 last; };
StructuredBuffer<Kernel> In : register(t0);
RWStructuredBuffer<Kernel> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = In[0];
  Out[0].taps[1].texel[In[0].count] = In[0].taps[0].texel.x * 7;
}
