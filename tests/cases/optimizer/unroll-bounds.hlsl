// A count may be one lane of a vector, or be known only by its greatest value.
//@ in t0 int: 1 0 3
//@ out u1 int: 6 1
//@ dxil 0: llvm.loop
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  int2 p = 0;
  [unroll] for (p.x = 0; p.x < 3; p.x++)
    if (In[p.x]) p.y += In[2];
  Out[0] = p.y;

  int limit = In[0] ? 1 : 2, sum = 0;
  [unroll] for (int i = 0; i < limit; i++) sum += In[i];
  Out[1] = sum;
}
