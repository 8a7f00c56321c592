//@ args: -T ps_6_0
//@ only: dxil
//@ dxil: material.color +texture +f32 +2d +T\d +t3
//@ dxil: material.normal +texture +f32 +2d +T\d +t4
//@ dxil: material.filter +sampler +NA +NA +S0 +s1
struct Material {
  Texture2D color;
  float4 tint;
  SamplerState filter;
  Texture2D normal;

  float4 shade(float2 at) { return color.Sample(filter, at) * tint + normal.Sample(filter, at); }
};
Material material : register(t3) : register(s1);

float4 main(float2 at : UV) : SV_Target { return material.shade(at); }
