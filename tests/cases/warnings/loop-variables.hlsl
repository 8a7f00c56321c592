// Before HLSL 2021 the variable of a `for` outlives it, and may hide another.
//@ args: -T cs_6_0 -HV 2018
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  for (uint i = 0; i < 2; i++) Out[i] = 0;
  for (uint i = 2; i < 4; i++) Out[i] = 1; //@ warning: hides an earlier 'i'
  { for (uint i = 4; i < 6; i++) Out[i] = 2; }
}
