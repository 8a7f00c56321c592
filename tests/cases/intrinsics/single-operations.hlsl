// Each of these is one instruction on both targets.
//@ dxil 10: = call float @dx.op.unary
//@ spirv 10: OpExtInst %
//@ dxil 1: unary.f32\(i32 24,
//@ spirv 1: \bSqrt %
//@ dxil 1: unary.f32\(i32 25,
//@ spirv 1: \bInverseSqrt %
//@ dxil 1: unary.f32\(i32 22,
//@ spirv 1: \bFract %
//@ dxil 1: unary.f32\(i32 26,
//@ spirv 1: \bRoundEven %
//@ dxil 1: unary.f32\(i32 27,
//@ spirv 1: \bFloor %
//@ dxil 1: unary.f32\(i32 28,
//@ spirv 1: \bCeil %
//@ dxil 1: unary.f32\(i32 13,
//@ spirv 1: \bSin %
//@ dxil 1: unary.f32\(i32 12,
//@ spirv 1: \bCos %
//@ dxil 1: unary.f32\(i32 21,
//@ spirv 1: \bExp2 %
//@ dxil 1: unary.f32\(i32 6,
//@ spirv 1: \bFAbs %
//@ in t0 float: 2.25 4 -1.25 2.5 -1.5 -1.5 1 1 3 -3
//@ out u1 ~float: 1.5 0.5 0.75 2 -2 -1 0.8415 0.5403 8 3
StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<float> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = sqrt(In[0]);
  Out[1] = rsqrt(In[1]);
  Out[2] = frac(In[2]);
  Out[3] = round(In[3]);
  Out[4] = floor(In[4]);
  Out[5] = ceil(In[5]);
  Out[6] = sin(In[6]);
  Out[7] = cos(In[7]);
  Out[8] = exp2(In[8]);
  Out[9] = abs(In[9]);
}
