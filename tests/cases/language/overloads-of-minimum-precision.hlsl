// Minimum-precision types stay types of their own when they are stored in 16 bits.
//@ args: -T cs_6_2 -enable-16bit-types
//@ out u0 int: 1 2 3 4
RWStructuredBuffer<int> Out : register(u0);

int pick(half x) { return 1; }
int pick(min16float x) { return 2; }
int pick(int16_t x) { return 3; }
int pick(min16int x) { return 4; }

[numthreads(1, 1, 1)]
void main() {
  Out[0] = pick(half(1));
  Out[1] = pick(min16float(1));
  Out[2] = pick(int16_t(1));
  Out[3] = pick(min16int(1));
}
