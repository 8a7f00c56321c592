//@ in t0 int: 3
//@ out u1 int: 3 8
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  int read = In[0] > 0 ? In[0] : read;
  int written = In[0] > 0 ? (written = 4) * 2 : 0;
  Out[0] = read;
  Out[1] = written;
}
