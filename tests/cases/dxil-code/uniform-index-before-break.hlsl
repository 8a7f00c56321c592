// An index that is uniform within an iteration stays in its loop, whether or not a wave operation gives it.
//@ only: dxil
//@ dxil 2: load .*@dx.break.cond
Buffer<uint> Tables[3] : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

[numthreads(8, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  uint wanted = Out[lane];
  for (;;) {
    uint first = WaveReadLaneFirst(wanted);
    Buffer<uint> table = Tables[first];
    if (first == wanted) { Out[lane] = table[lane]; break; }
  }
  [loop] for (uint i = 0; i < 3; i++) {
    if (Out[i] == wanted) { Out[8 + lane] = Tables[i][lane]; break; }
  }
  [loop] for (uint j = 0; j < 3; j++) {
    if (Out[j] == wanted) { Out[16 + lane] = Tables[NonUniformResourceIndex(j)][lane]; break; }
  }
}
