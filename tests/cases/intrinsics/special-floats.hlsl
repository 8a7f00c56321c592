//@ dxil 1: call i1 @dx.op.isSpecialFloat.f32\(i32 8,
//@ dxil 1: call i1 @dx.op.isSpecialFloat.f32\(i32 9,
//@ dxil 1: call i1 @dx.op.isSpecialFloat.f32\(i32 10,
//@ spirv: OpIsNan
//@ spirv: OpIsInf
//@ in t0 float: nan inf -inf 0 1.5
//@ out u1 uint: 1 2 2 4 4
StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

[numthreads(5, 1, 1)]
void main(uint i : SV_GroupIndex) {
  Out[i] = isnan(In[i]) + 2 * isinf(In[i]) + 4 * isfinite(In[i]);
}
