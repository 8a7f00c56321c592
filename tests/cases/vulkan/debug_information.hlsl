//@ only: spirv
//@ args: -T ps_6_0 -Zi -fspv-target-env=vulkan1.1
//@ args: -T ps_6_0 -fspv-debug=line -fspv-debug=tool -fspv-target-env=vulkan1.1
//@ spirv: OpString ".*debug_information.hlsl"
//@ spirv: OpSource HLSL 600 %\w+ "//. only
//@ spirv: \nOpLine %\w+ 9 \d+\n%\w+ = OpExtInst %float %\w+ Sqrt
//@ spirv: \nOpModuleProcessed "hilsa .* -T ps_6_0
float main(float x : X) : SV_Target {
  return sqrt(x);
}
