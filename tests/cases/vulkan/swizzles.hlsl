// Swizzles, insertions, concatenations and scalings are one instruction each.
//@ only: spirv
//@ in t0 float: 1 2 3 4  5 6 7 8
//@ in t1 float: 10
//@ out u2 float: 4 1 6 6  1 10 3 4  2 3 0 1  10 20 30 40
//@ spirv 2: OpVectorShuffle
//@ spirv 1: OpCompositeInsert
//@ spirv 1: OpVectorTimesScalar
//@ spirv 0: OpCompositeExtract|OpCompositeConstruct
StructuredBuffer<float4> In : register(t0);
StructuredBuffer<float> Scalar : register(t1);
RWStructuredBuffer<float4> Out : register(u2);

[numthreads(1, 1, 1)]
void main() {
  float4 a = In[0], b = In[1];
  float s = Scalar[0];
  Out[0] = float4(a.wx, b.yy);
  Out[1] = float4(a.x, s, a.zw);
  Out[2] = float4(a.yz, 0, 1);
  Out[3] = a * s;
}
