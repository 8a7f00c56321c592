// A vertex shader that feeds lit.hlsl.
//@ args: -T vs_6_0 -E main

struct Object {
  float4x4 toWorld;
  float4x4 toScreen;
};

ConstantBuffer<Object> object : register(b3);

struct Surface {
  float4 screen : SV_Position;
  float3 position : POSITION;
  float3 normal : NORMAL;
  float2 uv : TEXCOORD;
};

Surface main(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD) {
  Surface surface;
  surface.screen = mul(object.toScreen, float4(position, 1));
  surface.position = mul(object.toWorld, float4(position, 1)).xyz;
  surface.normal = mul((float3x3)object.toWorld, normal);
  surface.uv = uv;
  return surface;
}
