// The mark follows an index round a loop and through a local array.
//@ only: spirv
//@ args: -T ps_6_0
//@ spirv: StorageBufferArrayNonUniformIndexing
//@ spirv: SampledImageArrayNonUniformIndexing
StructuredBuffer<uint> Links[8];
Texture2D Pictures[8];
cbuffer Choice { uint Steps, Which; }

float4 main(uint first : FIRST) : SV_Target {
  uint index = 0, sum = 0;
  for (uint step = 0; step < Steps; step++) {
    sum += Links[index][0];
    index = NonUniformResourceIndex(Which + step);
  }
  uint kept[4] = { 0, 1, 2, 3 };
  kept[Steps] = NonUniformResourceIndex(Which);
  return Pictures[kept[Which]][uint2(sum, 0)];
}
