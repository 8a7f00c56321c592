// With no other flag, the validator would expect the one that says that views do not alias.
//@ only: dxil
//@ args: -T cs_6_7 -res-may-alias
//@ dxil: i32 0, i64 2,
RWBuffer<float> Out;

[numthreads(1, 1, 1)]
void main() { Out[0] = 1; }
