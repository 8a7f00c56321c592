// On Vulkan a large nest keeps its hint for the driver, and a small one is unrolled.
//@ in t0 uint: 1 2 3 4 5 6 7 8
//@ out u1 uint: 1440 12
//@ spirv 1: OpLoopMerge .* Unroll
//@ dxil 0: phi
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  uint large = 0;
  [unroll] for (uint i = 0; i < 40; i++)
    [unroll] for (uint j = 0; j < 8; j++)
      large += In[(i + j) & 7];
  Out[0] = large;

  uint small = 0;
  [unroll] for (uint y = 0; y < 2; y++)
    [unroll] for (uint x = 0; x < 2; x++)
      small += In[y * 3 + x];
  Out[1] = small;
}
