// The descriptor heaps and 64-bit atomics come with shader model 6.6.
//@ only: dxil
//@ args: -T cs_6_5
RWStructuredBuffer<uint64_t> totals;
groupshared int64_t highest;

[numthreads(4, 1, 1)]
void main() {
  Buffer<uint> counts = ResourceDescriptorHeap[0]; //@ error: 'ResourceDescriptorHeap' needs shader model 6.6
  InterlockedAdd(totals[0], counts[0]);            //@ error: needs shader model 6.6
  InterlockedMax(highest, 1, totals[1]);           //@ error: needs shader model 6.6
}
