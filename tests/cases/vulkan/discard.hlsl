// Before Vulkan 1.3 a discarded lane ends, so what follows it in its arm is dead.
//@ only: spirv
//@ args: -T ps_6_0
//@ spirv 2: OpKill
//@ spirv 0: %never
RWStructuredBuffer<float> never;

float4 main(float4 color : COLOR) : SV_Target {
  [loop] for (float step = 0; step < color.x; ++step) {
    if (step == color.y)
      continue;
    clip(color.z - step);
  }
  [branch] if (color.w < 0) {
    discard;
    never[0] = 1;
  }
  return color;
}
