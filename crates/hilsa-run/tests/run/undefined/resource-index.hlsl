RWStructuredBuffer<uint> Out;
StructuredBuffer<uint> Tables[2];

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
#if WRONG
  Out[i] = Tables[i % 2][0]; //@ error: NonUniformResourceIndex
#else
  Out[i] = Tables[NonUniformResourceIndex(i % 2)][0];
#endif
}
