RWStructuredBuffer<uint> Out;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  if (i % 2 == 1)
    Out[i] = WaveReadLaneAt(i, WRONG ? 2 : 3); //@ error: lane 2
}
