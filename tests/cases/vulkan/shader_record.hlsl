//@ only: spirv
//@ args: -T lib_6_3 -fspv-target-env=vulkan1.2
//@ spirv: %Record = OpVariable %\w+ ShaderRecordBuffer
//@ spirv 0: Binding
[[vk::shader_record_ext]] cbuffer Record {
  float4 background;
}
struct Payload {
  float4 color;
};

[shader("miss")]
void miss(inout Payload payload) {
  payload.color = background;
}
