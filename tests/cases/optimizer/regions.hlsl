// The IR's text for each kind of region: a loop with parameters, a switch with results, and an inlined early return.
//@ snapshot
RWStructuredBuffer<uint> Data : register(u0);

uint find(uint wanted) {
  for (uint i = 1; i < Data[0]; i++)
    if (Data[i] == wanted)
      return i;
  return 0;
}

[numthreads(1, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  uint found;
  switch (thread) {
  case 0: found = find(7); break;
  case 1: found = Data[1]; break;
  default: found = 0; break;
  }
  Data[thread] = found;
}
