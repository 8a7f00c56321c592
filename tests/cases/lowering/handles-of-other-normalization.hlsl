// A variable may hold a resource that differs from it in `unorm`, which stays the resource's own.
//@ args: -T ps_6_0
//@ dxil: unorm_f32
RWTexture2D<float4> Plain;
RWTexture2D<unorm float4> Normal;
struct Holder { RWTexture2D<unorm float4> image; };

RWTexture2D<float4> widened() { return Normal; }

float4 main(uint2 at : AT) : SV_Target {
  Holder assigned, listed = { Plain };
  assigned.image = Plain;
  return assigned.image[at] + listed.image[at + 1] + widened()[at];
}
