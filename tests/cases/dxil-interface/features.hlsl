//@ only: dxil
//@ args: -T cs_6_6
//@ args: -T cs_6_8
//@ dxil: Double-precision extensions
//@ dxil: Typed UAV Load Additional Formats
//@ dxil: Wave level operations
//@ dxil: 64-bit Atomics on Typed Resources
//@ dxil: 64-bit Atomics on Group Shared
//@ dxil: Resource descriptor heap indexing
//@ dxil: 64 UAV slots
RWTexture2D<float4> colors[9];
RWBuffer<uint64_t> wide;
groupshared uint64_t total;

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
  RWStructuredBuffer<double> doubles = ResourceDescriptorHeap[3];
  doubles[i] /= WaveActiveSum(colors[i][uint2(0, 0)].y);
  InterlockedAdd(total, 1);
  InterlockedAdd(wide[0], total);
}
