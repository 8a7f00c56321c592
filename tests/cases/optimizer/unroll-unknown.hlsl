StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  int count = In[0];
  [unroll] for (int i = 0; i < count; i++)
    Out[i] = i; //@ error dxil: cannot unroll
}
