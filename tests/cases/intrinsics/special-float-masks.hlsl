// The four masks that DXIL has an operation for use it, as the named tests do. Negative zero is one comparison.
//@ only: dxil
//@ dxil 1: call i1 @dx.op.isSpecialFloat.f32\(i32 8,
//@ dxil 1: call i1 @dx.op.isSpecialFloat.f32\(i32 9,
//@ dxil 1: call i1 @dx.op.isSpecialFloat.f32\(i32 10,
//@ dxil 2: call i1 @dx.op.isSpecialFloat.f32\(i32 11,
//@ dxil 1: icmp
//@ dxil 1: icmp eq i32 %\w+, -2147483648
StructuredBuffer<float> In;
RWStructuredBuffer<uint> Out;

[numthreads(1, 1, 1)]
void main() {
  Out[0] = __builtin_isfpclass(In[0], 3);
  Out[1] = __builtin_isfpclass(In[1], 516);
  Out[2] = __builtin_isfpclass(In[2], 504);
  Out[3] = __builtin_isfpclass(In[3], 264);
  Out[4] = isnormal(In[4]);
  Out[5] = __builtin_isfpclass(In[5], 32);
}
