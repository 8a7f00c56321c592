// Explicit bindings come first, then registers with their shifts, then free numbers; unused resources keep theirs.
//@ only: spirv
//@ args: -T cs_6_0 -fvk-t-shift 10 0
//@ spirv: %pinned Binding 1\n
//@ spirv: %pinned DescriptorSet 0\n
//@ spirv: %shifted Binding 12\n
//@ spirv: %other_space DescriptorSet 3\n\s*OpDecorate %other_space Binding 2\n
//@ spirv: %appended Binding 2\n
//@ spirv: %counter_var_appended Binding 3\n
//@ spirv: %_Globals Binding 4\n
//@ spirv: %counted Binding 5\n
//@ spirv: %counter_var_counted Binding 6\n
//@ spirv 0: %unused
Texture2D unused;
AppendStructuredBuffer<uint> appended;
uint global;
RWStructuredBuffer<uint> counted;
[[vk::binding(1)]] Buffer<uint> pinned : register(t7, space4);
Buffer<uint> shifted : register(t2);
Buffer<uint> other_space : register(t2, space3);

[numthreads(1, 1, 1)]
void main() {
  appended.Append(global + pinned[0] + shifted[0] + other_space[0]);
  counted[counted.IncrementCounter()] = 1;
}
