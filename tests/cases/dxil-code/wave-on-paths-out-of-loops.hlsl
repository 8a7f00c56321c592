// Whatever lies between a wave operation and the way out of its loops, it sees only the lanes of its own iteration.
//@ only: dxil
//@ in t0 uint: 0 0 0 1 1 2 2 2 2
//@ out u1 uint: 6 6 6 4 4 6 6 6  3 3 3 2 2 3 3 3  3 3 3 2 2 3 3 3  6 6 6 4 4 6 6 6
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

uint inInnerLoop(uint turn) {
  uint count = 0;
  for (uint round = 0;; round++) {
    if (round == turn) {
      for (uint k = 0; k < In[8]; k++) count += WaveActiveCountBits(true);
      break;
    }
  }
  return count;
}

uint beforeBranch(uint turn, uint lane) {
  uint count = 0;
  for (uint round = 0;; round++) {
    if (round == turn) {
      count = WaveActiveCountBits(true);
      [branch] if (lane > 8) Out[32] = 1;
      break;
    }
  }
  return count;
}

uint beforeReturnFromTwoLoops(uint turn) {
  for (uint round = 0; round < 9; round++) {
    for (uint k = 0; k < In[8]; k++) {
      if (round * 2 + k == turn) return WaveActiveCountBits(true);
    }
  }
  return 0;
}

uint inLoopThatOnlyReturns(uint turn) {
  for (uint round = 0; round < 9; round++) {
    if (round != turn) continue;
    uint count = 0;
    for (uint k = 1;; k++) {
      count += WaveActiveCountBits(true);
      if (k == In[8]) return count;
    }
  }
  return 0;
}

[numthreads(8, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  Out[lane] = inInnerLoop(In[lane]);
  Out[8 + lane] = beforeBranch(In[lane], lane);
  Out[16 + lane] = beforeReturnFromTwoLoops(In[lane]);
  Out[24 + lane] = inLoopThatOnlyReturns(In[lane]);
}
