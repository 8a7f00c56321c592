StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  [unroll] for (int i = 0; i < In[0]; i++) Out[i] = i; //@ error dxil: cannot unroll
}
