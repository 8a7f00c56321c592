// `wide` is shorter here than in a structured buffer, so `after` does not overlap it.
//@ only: dxil
//@ args: -T vs_6_0
//@ dxil: float after; +; Offset: +68
struct Wide { half3 a; double4 b; float c[1]; };
cbuffer Block { min16float3 narrow[1]; Wide wide[1]; float after; }

float main() : OUT { return after; }
