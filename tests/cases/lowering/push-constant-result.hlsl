//@ args: -T ps_6_0
//@ only: spirv
struct Look { float4 tint; };
[[vk::push_constant]] ConstantBuffer<Look> look;

ConstantBuffer<Look> current() { return look; } //@ error: cannot be returned or assigned

float4 main() : SV_Target {
  ConstantBuffer<Look> kept;
  kept = look; //@ error: cannot be returned or assigned
  return current().tint + kept.tint;
}
