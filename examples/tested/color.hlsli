// Colour: the sRGB curve, hues, and packing.
// To run its tests: hilsa test examples/tested/color.hlsli
#pragma once

namespace color {

float3 to_linear(float3 encoded) {
  return select(encoded <= 0.04045, encoded / 12.92, pow((encoded + 0.055) / 1.055, 2.4));
}

float3 to_srgb(float3 light) {
  light = saturate(light);
  return select(light <= 0.0031308, light * 12.92, 1.055 * pow(light, 1 / 2.4) - 0.055);
}

// Each of the three is from 0 to 1.
float3 from_hsv(float hue, float saturation, float value) {
  float3 pure = saturate(abs(frac(hue + float3(3, 2, 1) / 3) * 6 - 3) - 1);
  return value * lerp(1, pure, saturation);
}

// Red is the lowest byte.
uint pack(float4 color) {
  uint4 bytes = uint4(round(saturate(color) * 255));
  return bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24;
}

float4 unpack(uint packed) {
  return (packed >> uint4(0, 8, 16, 24) & 255) / 255.0;
}

#ifdef __HILSA_TEST__

bool near(float3 actual, float3 expected) {
  return all(abs(actual - expected) < 1e-5);
}

[test] void srgb_has_known_values() {
  assert(near(to_linear(float3(0, 1, 0.5)), float3(0, 1, 0.214041)));
}

[test] [numthreads(256, 1, 1)]
void srgb_round_trips_every_byte(uint byte : SV_GroupIndex) {
  uint packed = byte * 0x010101;
  assert(pack(float4(to_srgb(to_linear(unpack(packed).rgb)), 0)) == packed);
}

[test] void packing_clamps() {
  assert(pack(float4(2, -1, 0.5, 1)) == 0xFF8000FF);
}

[test] void hues_go_from_red_through_green_to_blue() {
  assert(near(from_hsv(0, 1, 1), float3(1, 0, 0)));
  assert(near(from_hsv(1.0 / 3, 1, 1), float3(0, 1, 0)));
  assert(near(from_hsv(2.0 / 3, 0.5, 0.5), float3(0.25, 0.25, 0.5)));
}

#endif

}
