RWStructuredBuffer<uint> Out;
StructuredBuffer<uint> Tables[2];

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint index = NonUniformResourceIndex(i % 2);
  index = Tables[index][0] - 1;
#if !WRONG
  index = NonUniformResourceIndex(index);
#endif
  Out[i] = Tables[index][0]; //@ error: NonUniformResourceIndex
}
