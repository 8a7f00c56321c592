//@ args: -T ps_6_6 -Wextra -fspv-target-env=vulkan1.1
Texture2D Images[16];
StructuredBuffer<uint> Materials;
uint Draw;

float4 main(uint material : MATERIAL) : SV_Target {
  float4 color = Images[Materials[Draw]].Load(0) + Images[NonUniformResourceIndex(material) + 1].Load(0);
  color += Images[Materials[material]].Load(0); //@ warning: has no 'NonUniformResourceIndex'
  Texture2D chosen = ResourceDescriptorHeap[material]; //@ warning: has no 'NonUniformResourceIndex'
  while (true) {
    uint first = WaveReadLaneFirst(material);
    if (first == material) {
      color += Images[first].Load(0);
      break;
    }
  }
  return color + chosen.Load(0);
}
