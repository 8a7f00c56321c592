//@ only: spirv
//@ args: -T ps_6_0 -pack-optimized
//@ spirv: %in_var_B Location 1\n
//@ spirv: %in_var_C Location 0\n
//@ spirv: %in_var_C Component 2\n
float4 main(float2 a : A, float3 b : B, float2 c : C) : SV_Target {
  return float4(a + c, b.xy);
}
