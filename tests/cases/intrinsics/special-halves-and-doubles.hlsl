// Some drivers lack the 16-bit operation, and there is no 64-bit one.
//@ args: -T cs_6_2 -enable-16bit-types
//@ dxil 0: isSpecialFloat
//@ in t0 half: nan -inf 0x0001 -2
//@ in t1 double: nan -inf 0x1 -2
//@ out u2 uint: 1 2 4 12  1 2 4 12
StructuredBuffer<half4> Halves : register(t0);
StructuredBuffer<double4> Doubles : register(t1);
RWStructuredBuffer<uint4> Out : register(u2);

template <typename T> uint4 classify(T x) { return isnan(x) + 2 * isinf(x) + 4 * isfinite(x) + 8 * isnormal(x); }

[numthreads(1, 1, 1)]
void main() {
  Out[0] = classify(Halves[0]);
  Out[1] = classify(Doubles[0]);
}
