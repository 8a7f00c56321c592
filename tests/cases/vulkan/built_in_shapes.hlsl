// Distances share one array, and each option adjusts its built-in.
//@ only: spirv
//@ args: -T vs_6_0 -fvk-invert-y -fvk-support-nonzero-base-instance
//@ spirv 1: BuiltIn ClipDistance
//@ spirv: OpTypeArray %float %uint_3
//@ spirv: BuiltIn BaseInstance
//@ spirv 1: OpFNegate
//@ spirv: %in_var_B Location 4\n
//@ spirv: %out_var_INDEX Flat
struct Vertex {
  float4 position : SV_Position;
  float2 near : SV_ClipDistance1;
  float far : SV_ClipDistance0;
  uint index : INDEX;
};

Vertex main(float4x4 unused : A, float4 b : B, uint instance : SV_InstanceID) {
  Vertex vertex = {b, b.xy, b.z, instance};
  return vertex;
}
