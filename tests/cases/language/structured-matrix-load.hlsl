// On DXIL, `Load` reads a matrix that is itself the element of a structured buffer by rows, unlike `[]`.
//@ only: dxil
//@ in t0 float: 1 2 3 4 5 6
//@ out u1 float: 4 5 6  2 4 6
StructuredBuffer<float2x3> In : register(t0);
RWStructuredBuffer<float3> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = In.Load(0)[1];
  Out[1] = In[0][1];
}
