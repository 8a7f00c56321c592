// A wave operation before a `break` sees only the lanes that leave in the same iteration.
//@ only: dxil
//@ in t0 uint: 5 7 5 5 7 9 5 7
//@ out u1 uint: 20 21 20 20 21 9 20 21
//@ dxil: load .*@dx.break.cond
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

[numthreads(8, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  uint key = In[lane];
  for (;;) {
    if (WaveReadLaneFirst(key) == key) {
      Out[lane] = WaveActiveSum(key);
      break;
    }
  }
}
