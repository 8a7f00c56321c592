//@ only: dxil
groupshared float4 tile[2049]; //@ error: take 32784 bytes
RWBuffer<float4> result;

[numthreads(1, 1, 1)]
void main(uint2 i : SV_GroupID) {
  tile[i.x] = result[0];
  result[1] = tile[i.y];
}
