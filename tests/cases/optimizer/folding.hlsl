// Folding gives what execution gives, at the edges of each type. Each result counts the pairs on which they differ.
//@ in t0 uint: 0
//@ out u1 uint: 0 0 0
StructuredBuffer<uint> Zero : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

static const uint Words[6] = { 0, 1, 7, 0x7fffffff, 0x80000000, 0xfffffffe };
static const float Floats[6] = { 0.0, -0.5, 2.5, -3.5, 1e9, 16777215.0 };

uint mix(uint hash, uint4 words) { return dot(words, uint4(3, 5, 7, 11)) + hash * 31; }

template <typename T> uint integers(T a, T b) {
  uint hash = mix(0, uint4(a + b, a - b, a * b, -a));
  hash = mix(hash, uint4(a / (b | 2), a << b, a >> b, abs(a)));
  hash = mix(hash, uint4(a < b, a <= b, min(a, b), max(a, b)));
  return mix(hash, uint4(countbits(a), firstbitlow(a), firstbithigh(a), reversebits(a)));
}

// Fast math may change the sign of zero.
uint4 bits(float4 numbers) { return select(asuint(numbers) == 0x80000000, 0, asuint(numbers)); }

uint floats(float a, float b) {
  uint hash = mix(0, bits(float4(a + b, a - b, min(a, b), max(a, b))));
  hash = mix(hash, bits(float4(floor(a), ceil(a), round(a), trunc(a))));
  hash = mix(hash, bits(float4(frac(a), saturate(a), step(a, b), abs(a))));
  return mix(hash, uint4(int(a), sign(a), a < b, a != b));
}

[numthreads(1, 1, 1)]
void main() {
  uint zero = Zero[0];
  uint3 differences = 0;
  [unroll] for (uint pair = 0; pair < 36; pair++) {
    uint2 words = uint2(Words[pair / 6], Words[pair % 6]), hidden = words ^ zero;
    float2 numbers = float2(Floats[pair / 6], Floats[pair % 6]), unknown = asfloat(asuint(numbers) ^ zero);
    differences.x += integers<uint>(words.x, words.y) != integers<uint>(hidden.x, hidden.y);
    differences.y += integers<int>(words.x, words.y) != integers<int>(hidden.x, hidden.y);
    differences.z += floats(numbers.x, numbers.y) != floats(unknown.x, unknown.y);
  }
  Out[0] = differences.x;
  Out[1] = differences.y;
  Out[2] = differences.z;
}
