//@ needs a device: the machine runs no inline SPIR-V
//@ args: -T cs_6_0 -fspv-target-env=vulkan1.1
//@ only: spirv
//@ in t0 float: 16
//@ out u1 float: 4 7
//@ spirv: OpCapability GroupNonUniform
//@ spirv: OpStore .* Volatile
StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<float> Out : register(u1);

[[vk::ext_capability(61), vk::ext_instruction(31, "GLSL.std.450")]] float root(float x);
[[vk::ext_instruction(62)]] void store([[vk::ext_reference]] float to, float value, [[vk::ext_literal]] uint access);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = root(In[0]);
  float local;
  store(local, 7, 1);
  Out[1] = local;
}
