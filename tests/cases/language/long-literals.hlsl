// Before HLSL 202x a `long` has 32 bits, and is unsigned unless it is written in decimal.
//@ out u0 uint: 0x00ffffff 0xffffffff 0
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = 0xFFFFFFFFL >> 8;
  Out[1] = 4294967295L >> 8;
  Out[2] = 0x1L - 2 < 0;
}
