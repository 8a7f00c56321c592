//@ only: spirv
//@ args: -T ps_6_0 -fspv-extension=SPV_KHR_multiview
Texture2D textures[];

float4 main(uint index : INDEX) : SV_Target {
  float4 texel = textures[index][uint2(0, 0)]; //@ error: SPV_EXT_descriptor_indexing
  return texel;
}
