// Floats in group-shared memory are exchanged by their bits.
//@ args: -T cs_6_6
//@ only: dxil
//@ out u0 float: 1 2 2 5
groupshared float cells[4];
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  cells[lane] = 1;
  InterlockedExchange(cells[lane], 2.0, Out[0]);
  Out[1] = cells[0];
  InterlockedCompareExchangeFloatBitwise(cells[lane], 2.0, 5.0, Out[2]);
  Out[3] = cells[0];
}
