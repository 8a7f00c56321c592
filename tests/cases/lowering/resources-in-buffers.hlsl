// A constant buffer's resources are bound apart from its data.
//@ args: -T ps_6_0
//@ only: dxil
//@ dxil: surface +cbuffer +NA +NA +CB0 +cb2
//@ dxil: surface.color +texture +f32 +2d +T0 +t0
struct Surface {
  Texture2D color;
  float brightness;
};
ConstantBuffer<Surface> surface : register(b2);

float4 main() : SV_Target { return surface.color.Load(0) * surface.brightness; }
