// Parentheses around a function's name keep the arguments from bringing in others.
//@ out u0 int: 1
RWStructuredBuffer<int> Out : register(u0);
int pick(float2 x) { return 2; }
namespace inner {
  int pick(float2 x) { return 1; }
  int run(float2 x) { return (pick)(x); }
}

[numthreads(1, 1, 1)]
void main() { Out[0] = inner::run(0); }
