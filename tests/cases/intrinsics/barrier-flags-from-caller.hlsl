//@ args: -T cs_6_8
//@ args: -T cs_6_8 -Od
//@ dxil 1: barrierByMemoryType\(i32 244, i32 2, i32 3\)
//@ dxil 1: barrierByMemoryHandle\(i32 245, %dx.types.Handle %\w+, i32 4\)
//@ spirv 1: OpControlBarrier
//@ spirv 1: OpMemoryBarrier
RWByteAddressBuffer Data : register(u0);

void fence(uint memory, uint semantics) {
  Barrier(memory, semantics);
}

void publish(RWByteAddressBuffer buffer, uint semantics) {
  Barrier(buffer, semantics);
}

[numthreads(8, 1, 1)]
void main() {
  fence(GROUP_SHARED_MEMORY, GROUP_SYNC | GROUP_SCOPE);
  publish(Data, DEVICE_SCOPE);
}
