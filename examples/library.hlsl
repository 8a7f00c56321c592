// A library that exports one function, and imports another for the linker to supply.
//@ args: -T lib_6_3
//@ only: dxil

float exposure();

export float3 toneMap(float3 color) {
  color *= exposure();
  return color / (1 + color);
}
