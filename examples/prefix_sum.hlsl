// A compute shader: the running totals of a group's numbers, through groupshared memory.
//@ args: -T cs_6_0 -E main
//@ in t0 uint: 3 1 4 1 5 9 2 6 5 3 5 8 9 7 9 3
//@ out u1 uint: 3 4 8 9 14 23 25 31 36 39 44 52 61 68 77 80

static const uint THREADS = 16;

StructuredBuffer<uint> numbers : register(t0);
RWStructuredBuffer<uint> totals : register(u1);

groupshared uint partial[THREADS];

[numthreads(THREADS, 1, 1)]
void main(uint thread : SV_GroupIndex, uint3 id : SV_DispatchThreadID) {
  uint total = numbers[id.x];
  [unroll]
  for (uint reach = 1; reach < THREADS; reach *= 2) {
    partial[thread] = total;
    GroupMemoryBarrierWithGroupSync();
    if (thread >= reach)
      total += partial[thread - reach];
    GroupMemoryBarrierWithGroupSync();
  }
  totals[id.x] = total;
}
