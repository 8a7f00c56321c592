// SPIR-V has an instruction for each of these, and DXIL expands them.
//@ spirv 1: FMix
//@ spirv 1: Length
//@ spirv 1: Normalize
//@ spirv 1: Step
//@ spirv 1: Exp %
//@ spirv 1: OpFDiv
//@ spirv 1: OpAny
//@ spirv 1: OpAll
//@ dxil 2: call float @dx.op.unary.f32\(i32 21,
//@ in t0 float: 3 4  0 2  0.5 0.25
//@ out u1 ~float: 1.5 3.5  5 5  0.6 0.8  0 1  1 7.389  2 4  1 0
StructuredBuffer<float2> In : register(t0);
RWStructuredBuffer<float2> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = lerp(In[0], In[1], In[2]);
  Out[1] = length(In[0]);
  Out[2] = normalize(In[0]);
  Out[3] = step(In[2], In[1]);
  Out[4] = exp(In[1]);
  Out[5] = rcp(In[2]);
  Out[6] = float2(any(In[1]), all(In[1]));
}
