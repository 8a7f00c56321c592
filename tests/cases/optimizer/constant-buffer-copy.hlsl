// A cbuffer's array is read in place, even after it has been copied into a struct and passed on.
//@ args: -T ps_6_0
//@ dxil 0: alloca
//@ spirv 0: OpVariable .* Function
struct Light { float3 color; float range; };
struct Lights { Light all[32]; };
struct Shading { float scale; Lights lights; };
ConstantBuffer<Lights> Scene;

float3 shade(Shading shading, uint index) { return shading.lights.all[index].color * shading.scale; }

float3 main(nointerpolation uint index : INDEX) : SV_Target {
  Shading shading = (Shading)0;
  shading.scale = 2;
  shading.lights = Scene;
  return shade(shading, index);
}
