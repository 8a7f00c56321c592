// Undefined values and a division by zero still give valid code.
//@ only: dxil
//@ dxil 0: udiv
RWStructuredBuffer<uint2> Out;

[numthreads(1, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  uint2 partial;
  partial.x = lane;
  Out[0] = partial;
  uint zero = 0;
  Out[1] = lane / zero;
}
