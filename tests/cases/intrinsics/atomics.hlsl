// The destination's sign orders a place's minimum; the value's sign orders a raw buffer's.
//@ in u0 int: 5 5 5 5
//@ in u1 int: 5 5 5 5
//@ out u0 int: -1 8 9 5
//@ out u1 int: -1 5 7 5
RWStructuredBuffer<int> Places : register(u0);
RWByteAddressBuffer Bytes : register(u1);

[numthreads(1, 1, 1)]
void main() {
  int before;
  InterlockedMin(Places[0], 0xffffffffu);
  InterlockedAdd(Places[1], 3, before);
  InterlockedCompareStore(Places[2], before, 9);
  InterlockedCompareExchange(Places[3], 6, 9, before);
  Bytes.InterlockedMin(0, -1);
  Bytes.InterlockedMin(4, 0xffffffffu);
  Bytes.InterlockedCompareExchange(8, before, 7, before);
  Bytes.InterlockedExchange(12, before, before);
}
