// A struct's resources take one run of bindings, and with such a struct each element of any array takes its own.
//@ only: spirv
//@ args: -T ps_6_0
//@ spirv: OpDecorate %Surface_layers_1_ Binding 3
//@ spirv: OpDecorate %Surface_weights Binding 4
//@ spirv: OpDecorate %Others_1_ Binding 6
//@ spirv: OpDecorate %_Globals Binding 0
struct Material { Texture2D layers[2]; float2 tiling; StructuredBuffer<float> weights; bool isOn : 1; };
Texture2D Pinned : register(t1);
Material Surface;
Texture2D Others[2];

float tiling(Material material) { return material.tiling.x * material.isOn; }

float4 main(uint2 at : AT) : SV_Target {
  uint status;
  float4 other = Others[at.x].Load(int3(at, 0), int2(0, 0), status);
  return Surface.layers[1][at * tiling(Surface)] * Surface.weights[0] + other * CheckAccessFullyMapped(status);
}
