// A pixel shader's attributes mean nothing elsewhere, and lanes cannot meet again after a call of another shader.
//@ only: spirv
//@ args: -T lib_6_5 -fspv-target-env=vulkan1.2 -fspv-enable-maximal-reconvergence
//@ spirv 0: OpExecutionMode
struct Data { uint value; };

[shader("raygeneration")] [[vk::post_depth_coverage]] [[vk::stencil_ref_unchanged_back]]
void main() {
  Data data = { 1 };
  CallShader(0, data);
}
