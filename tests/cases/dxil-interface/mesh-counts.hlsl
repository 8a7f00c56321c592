//@ only: dxil
//@ args: -T ms_6_5
[outputtopology("triangle")] [numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex, out indices uint3 triangles[4]) {
  if (i == 0) SetMeshOutputCounts(0, 4);
  triangles[i] = i; //@ error: SetMeshOutputCounts must be called on every path
}
