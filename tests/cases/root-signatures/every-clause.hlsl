// The validator reads the signature back, and checks the shader's bindings against it.
//@ only: dxil
//@ args: -T ps_6_0
#define ROOT \
  "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | deny_vertex_shader_root_access)," \
  "RootConstants(b1, num32BitConstants = 4), SRV(t9, space = 2, flags = DATA_STATIC)," \
  "DescriptorTable(SRV(t0, numDescriptors = unbounded), UAV(u1, offset = 0, flags = 0)," \
  "                visibility = SHADER_VISIBILITY_PIXEL)," \
  "StaticSampler(s2, filter = FILTER_MINIMUM_MIN_MAG_MIP_LINEAR, addressV = TEXTURE_ADDRESS_CLAMP, maxLOD = 4.5f)"

cbuffer Constants : register(b1) { float4 tint; }
ByteAddressBuffer raw : register(t9, space2);
Texture2D textures[] : register(t3);
RWBuffer<uint> marks : register(u1);
SamplerState linearSampler : register(s2);

[RootSignature(ROOT)]
float4 main(float2 uv : UV) : SV_Target {
  marks[0] = 1;
  return tint * textures[raw.Load(0)].Sample(linearSampler, uv);
}
