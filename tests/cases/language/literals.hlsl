// Numbers with no suffix are computed in 64 bits, and take their type from their use.
//@ in t0 uint: 1
//@ out u1 uint: 2 2147483648 268435455 3 3 4294967295 1
//@ out u2 float: 0.5 1.5 0
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Integers : register(u1);
RWStructuredBuffer<float> Floats : register(u2);

[numthreads(1, 1, 1)]
void main() {
  bool yes = In[0];
  Integers[0] = (1 << 33) >> 32;
  Integers[1] = 0x7fffffff + 1;
  Integers[2] = (yes ? 0xffffffff : 0) >> 4;
  Integers[3] = (yes ? 7 : 9) / 2;
  Integers[4] = (yes ? 1.5 : 2.5) * 2;
  Integers[5] = yes ? -1 : 1;
  Integers[6] = (yes ? -1 : 1) < 0;
  Floats[0] = 1 / 2.0;
  Floats[1] = (yes ? 3 : 4) * 0.5;
  Floats[2] = (yes ? 1 : 3) / 2;
}
