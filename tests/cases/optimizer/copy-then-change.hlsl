// A copy keeps its values when the original changes afterwards.
//@ in t0 int: 1 2
//@ out u1 int: 2 9 2 3
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  int original[2] = { In[0], In[1] };
  int copy[2] = original;
  original[In[0]] = 9;
  Out[0] = copy[In[0]];
  Out[1] = original[In[0]];

  int before[2];
  int now[2] = { In[0], In[1] };
  for (int i = 0; i < In[1]; i++) {
    now[In[0]] = 2 + i;
    if (i == 0) before = now;
  }
  Out[2] = before[In[0]];
  Out[3] = now[In[0]];
}
