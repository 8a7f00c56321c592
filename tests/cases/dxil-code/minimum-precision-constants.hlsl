// DXIL computes minimum precision in 16 bits, so constants are too, before inlining and after.
//@ needs a device: the machine computes minimum precision in 32 bits
//@ only: dxil
//@ out u0 uint: 4464 4464 0 0 0x3dccc000 0x3dccc000 2
RWStructuredBuffer<uint> Out : register(u0);

uint narrowed(uint x) { return (min16uint)x; }
uint next(min16uint x) { return x + (min16uint)1; }
float rounded(float x) { return (min16float)x; }

[numthreads(1, 1, 1)]
void main() {
  Out[0] = (min16uint)70000;
  Out[1] = narrowed(70000);
  Out[2] = (min16uint)65535 + (min16uint)1;
  Out[3] = next(65535);
  Out[4] = asuint((float)(min16float)0.1);
  Out[5] = asuint(rounded(0.1));
  Out[6] = (min16uint)1 << 17;
}
