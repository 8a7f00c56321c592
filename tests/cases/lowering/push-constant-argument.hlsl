// Push constants have no handle, yet may be passed as the buffer that they are declared as.
//@ args: -T ps_6_0
//@ only: spirv
//@ spirv 1: OpVariable .* PushConstant
struct Look { float4 tint; };
[[vk::push_constant]] ConstantBuffer<Look> look;

float4 tintOf(ConstantBuffer<Look> from) { return from.tint; }

float4 main() : SV_Target { return tintOf(look); }
