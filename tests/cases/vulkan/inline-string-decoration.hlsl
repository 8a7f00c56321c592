//@ only: spirv
//@ args: -T ps_6_0
//@ spirv: OpExtension "SPV_GOOGLE_hlsl_functionality1"
//@ spirv: UserSemantic "first"
struct Targets {
  [[vk::ext_decorate_string(5635, "first")]] float4 color : SV_Target;
};

Targets main() { return (Targets)1; }
