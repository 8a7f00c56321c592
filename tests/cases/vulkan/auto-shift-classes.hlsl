// Counters and acceleration structures have no class of register, so nothing shifts them.
//@ only: spirv
//@ args: -T cs_6_5 -fspv-target-env=vulkan1.2 -fvk-auto-shift-bindings -fvk-u-shift 40 0 -fvk-t-shift 20 0 -fspv-preserve-bindings -fspv-reflect
//@ spirv: OpDecorate %Survivors Binding 40
//@ spirv: OpDecorate %counter_var_Survivors Binding 0
//@ spirv: OpDecorate %Scene Binding 1
AppendStructuredBuffer<uint> Survivors;
RaytracingAccelerationStructure Scene;

[numthreads(1, 1, 1)]
void main() {}
