// The picture in docs/running.md:
// hilsa run -T ps_6_0 --image picture.png --size 384x128 examples/tested/picture.hlsl
//@ args: -T ps_6_0
#include "color.hlsli"
#include "shapes.hlsli"

float3 main(float2 uv : TEXCOORD) : SV_Target {
  float2 p = (uv - 0.5) * float2(6, 2);
  float d = shapes::blend(shapes::circle(p - float2(-1.7, 0.1), 0.55), shapes::box(p, float2(0.9, 0.25)) - 0.1, 0.7);
  d = shapes::blend(d, shapes::circle(p - float2(1.75, -0.2), 0.45), 0.9);

  // The derivatives say how wide a pixel is, which smooths the edge and the contours.
  float pixel = fwidth(d);
  float contour = saturate(1 - abs(frac(d * 6 + 0.5) - 0.5) / (6 * pixel));
  float3 outside = 0.012 + contour * color::from_hsv(uv.x, 0.8, 0.5) * exp(-2.5 * d);
  float3 inside = color::from_hsv(uv.x, 0.8, 1);
  return color::to_srgb(lerp(inside, outside, saturate(0.5 + d / pixel)));
}
