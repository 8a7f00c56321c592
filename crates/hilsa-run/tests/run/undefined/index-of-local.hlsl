RWStructuredBuffer<uint> Out;

[numthreads(5, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint squares[4] = {i, 1, 4, 9};
  // Direct3D defines what lies past the end of a buffer.
  uint beyond = Out[1000 + i];
  if (i < 4 + WRONG)
    Out[i] = beyond + squares[i]; //@ error: index 4 is out of bounds
}
