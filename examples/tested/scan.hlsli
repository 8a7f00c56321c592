// A prefix sum over a thread group, for waves of any size.
// To run its tests: hilsa test examples/tested/scan.hlsli --wave-size all
#pragma once

namespace scan {

static const uint THREADS = 64;
groupshared uint wave_totals[THREADS / 4];

// The sum of the values of the threads before this one. Every thread of the group must call it.
uint exclusive_sum(uint value, uint thread) {
  uint wave = thread / WaveGetLaneCount();
  uint sum = WavePrefixSum(value), total = WaveActiveSum(value);
  if (WaveIsFirstLane())
    wave_totals[wave] = total;
  GroupMemoryBarrierWithGroupSync();
  for (uint earlier = 0; earlier < wave; ++earlier)
    sum += wave_totals[earlier];
  // The next call must not overwrite a total that is still being read.
  GroupMemoryBarrierWithGroupSync();
  return sum;
}

#ifdef __HILSA_TEST__

[test] [numthreads(THREADS, 1, 1)]
void sums_the_threads_before(uint thread : SV_GroupIndex) {
  assert(exclusive_sum(1, thread) == thread);
  assert(exclusive_sum(thread + 1, thread) == thread * (thread + 1) / 2);
}

#endif

}
