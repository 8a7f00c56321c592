// The type in which an operator computes.
//@ args: -T cs_6_0 -Wno-conversion
#define GIVES(type, expression) _Static_assert(__is_same(__decltype(expression), type), #expression)

enum Flags { A = 1, B = 2 };
half h; min16float m; int i; uint u; bool b; int64_t wide; float3 f3; int2 i2; float2x2 square; float4 f4;

GIVES(half, h * 2.0);
GIVES(half, h * 2);
GIVES(float, h * i);
GIVES(min16float, m * i);
GIVES(float, m * h);
GIVES(uint, i + u);
GIVES(int64_t, i + wide);
GIVES(int, b + b);
GIVES(int, i << u);
GIVES(uint, 1 << u);
GIVES(float2, f3 + i2);
GIVES(bool3, f3 < 1);
GIVES(float4, f4 + square);
GIVES(float2x2, square + f4);
GIVES(Flags, A | ~B);

struct Padded { float a; double b; float3 c; };
_Static_assert(sizeof(Padded) == 32, "");

[numthreads(1, 1, 1)]
void main() {}
