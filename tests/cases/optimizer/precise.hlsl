// `precise` reaches back into callees, and keeps fast math from what it reaches.
//@ args: -T ps_6_0
//@ dxil 2: fadd float
//@ dxil 1: fadd fast float
//@ spirv 2: NoContraction
float nudge(float x) { return x + 1e8 - 1e7; }

float2 main(float a : A, float b : B) : SV_Target {
  precise float exact = nudge(a);
  return float2(exact, nudge(b));
}
