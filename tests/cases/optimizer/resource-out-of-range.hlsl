//@ args: -T cs_6_0
//@ args: -T cs_6_6 -fspv-flatten-resource-arrays
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);
Buffer<int> Several[4];

[numthreads(1, 1, 1)]
void main() {
  [unroll] for (int i = 0; i < 5; i++)
    if (i < In[0]) Out[i] = Several[i][0]; //@ warning: out of bounds
}
