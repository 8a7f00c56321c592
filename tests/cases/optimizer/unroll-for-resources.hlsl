// A loop is unrolled unasked to tell resources apart, but not into an index that is out of range.
//@ args: -T cs_6_0
//@ args: -T cs_6_0 -Od
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);
Buffer<int> First, Second, Several[4];

[numthreads(1, 1, 1)]
void main() {
  Buffer<int> next = First;
  for (int i = 0; i < 2; i++) {
    Out[i] = next[0];
    next = Second;
  }
  for (int j = 0; j < 5; j++)
    if (In[j]) Out[2] = Several[j][0];
}
