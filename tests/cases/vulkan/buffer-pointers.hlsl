//@ only: spirv
//@ args: -T cs_6_0
//@ args: -T cs_6_0 -Od
//@ args: -T cs_6_0 -fspv-target-env=vulkan1.3
//@ spirv: OpTypePointer PhysicalStorageBuffer
//@ spirv 2: OpTypeForwardPointer
//@ spirv 0: OpCapability Int64
//@ spirv: OpDecorate \S+ AliasedPointer
// A pointer is declared as one wherever it lies, and moving it needs no 64-bit integers.
#if !__has_feature(hlsl_vk_buffer_pointer) || !__has_extension(hlsl_vk_buffer_pointer) || __has_feature(blocks)
#error Shaders ask for this feature by its name.
#endif
struct Node;
struct Leaf { float4 color; bool is_lit; };
struct Owner { vk::BufferPointer<Node> first; };
typedef vk::BufferPointer<Node, 32> Link;
struct Node {
  uint count;
  Link next;
  vk::BufferPointer<Owner> owner;
  vk::BufferPointer<Leaf> leaves[2];
};
struct Roots { Link head; vk::BufferPointer<vk::BufferPointer<uint> > counter; };

[[vk::push_constant]] Roots roots;
cbuffer Constants { float scale; Link other; };
RWStructuredBuffer<Link> links;
RWByteAddressBuffer bytes;
groupshared Link shared_link;
static Link unset[3];

[noinline] Link after(Link link, inout Link last) {
  last = link;
  return link.Get().next;
}

[numthreads(4, 1, 1)]
void main(uint index : SV_GroupIndex) {
  Link link = index < 2 ? roots.head : other, last = unset[index];
  Link local[2] = { link, links[index] };
  for (uint turn = 0; turn < link.Get().count; turn++)
    link = after(local[turn & 1], last);
  link = Owner(link).first.Get().next;
  shared_link = link.Get().owner.Get().first.Get().next;
  GroupMemoryBarrierWithGroupSync();
  Node node = shared_link.Get();
  node.leaves[index & 1].Get().color *= scale;
  vk::reinterpret_pointer_cast<Leaf, 16>(last).Get().is_lit = true;
  InterlockedAdd(roots.counter.Get().Get(), 1);
  links[index] = bytes.Load<Roots>(16).head;
  bytes.Store<Roots>(32, roots);
  link.Get() = (Node)0;
}
