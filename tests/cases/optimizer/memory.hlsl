// A value that is known is not loaded again, and one that may have changed is.
//@ in t0 int: 1 1
//@ out u1 int: 4 9 9 3
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);
groupshared int Shared[4];

[numthreads(1, 1, 1)]
void main() {
  int i = In[0], j = In[1];
  Shared[i] = 4;
  Shared[i + 1] = 5;
  Out[0] = Shared[i];
  Shared[j] = 9;
  Out[1] = Shared[i];
  Out[3] = 9;
  int before = Out[3];
  Out[j + 2] = 3;
  Out[2] = before;
  Out[3] = Out[3];
}
