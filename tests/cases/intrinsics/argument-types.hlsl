// The types that a call chooses, told apart by overloads.
//@ args: -T cs_6_2 -enable-16bit-types -fspv-target-env=vulkan1.1
//@ out u0 uint: 1 1 2 3 4 5 1 6 3 2 1 3
RWStructuredBuffer<uint> Out : register(u0);

uint kind(float) { return 1; }
uint kind(int) { return 2; }
uint kind(uint) { return 3; }
uint kind(int16_t) { return 4; }
uint kind(half) { return 5; }
uint kind(float2) { return 6; }

[numthreads(1, 1, 1)]
void main() {
  int i = 1;
  int16_t narrow = 1;
  half h = 1;
  Out[0] = kind(sqrt(i));
  Out[1] = kind(max(i, 0.5));
  Out[2] = kind(max(i, 2));
  Out[3] = kind(max(i, 2u));
  Out[4] = kind(clamp(narrow, 0, narrow));
  Out[5] = kind(lerp(h, 1.0, 0.5));
  Out[6] = kind(sin(1.0L));
  Out[7] = kind(min(float2(1, 2), float3(1, 2, 3)));
  Out[8] = kind(countbits(narrow));
  Out[9] = kind(sign(h));
  Out[10] = kind(mul(float2(1, 2), int2(3, 4)));
  Out[11] = kind(WaveActiveBitOr(1));
}
