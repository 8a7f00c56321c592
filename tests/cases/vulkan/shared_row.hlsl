//@ only: spirv
//@ args: -T ps_6_0 -fvk-use-dx-layout
cbuffer Constants {
  row_major float2x2 matrix_;
  float2 after; //@ error: does not let 'after' share a row
}

float2 main() : SV_Target {
  return after;
}
