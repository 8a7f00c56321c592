// Signed constants that wrap around.
RWStructuredBuffer<int> Out : register(u0);
static const int Most = 0x7fffffff;
static const int Least = Most + 1;         //@ warning: wraps around

int doubled() { return Most * 2; }         //@ warning: wraps around

[numthreads(1, 1, 1)]
void main(uint n : SV_GroupIndex) {
  Out[0] = n + (uint)(-Most - 2);          //@ warning: wraps around
  if (Most + 1 > Out[1]) Out[1] = Least;   //@ warning: wraps around
  Out[2] = -Most - 1;
  Out[3] = Most + 1u;
  Out[4] = 0x7fffffff + 1;
  static const int2 Pair = Most;
  Out[6] = Pair.x + 1;
  int2 spread = int2(n, n) * (Most + 1);
  int listed[1] = { Most + 1 };
  int called = abs(Most * 3);
  Out[5] = listed[0] + called + doubled();
}
