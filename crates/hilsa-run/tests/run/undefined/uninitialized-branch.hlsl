RWStructuredBuffer<uint> Out;

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint mode;
  if (i < 4 - WRONG)
    mode = i;
  if (mode == 1) //@ error: uninitialized value decides this condition //@ note: thread (3, 0, 0)
    Out[0] = 1;
}
