// On DXIL, `ddx` is `ddx_coarse`, so the two are computed once.
//@ args: -T ps_6_0
//@ dxil 1: unary.f32\(i32 83,
//@ spirv 2: OpDPdx
float2 main(float x : X) : SV_Target {
  return float2(ddx(x), ddx_coarse(x));
}
