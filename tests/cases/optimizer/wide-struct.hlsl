// A wide struct is put together once for many reads, and again when a part of it may have changed.
//@ in t0 int: 1
//@ out u1 int: 1 1 5 6 6 7
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

struct Wide { int m[20]; };
int last(Wide wide) { return wide.m[19]; }

[numthreads(1, 1, 1)]
void main() {
  Wide wide = (Wide)0;
  wide.m[19] = In[0];
  Out[0] = last(wide);
  Out[1] = last(wide);
  wide.m[19] = 5;
  Out[2] = last(wide);
  if (In[0]) wide.m[19]++;
  Out[3] = last(wide);
  for (int i = 0; i <= In[0]; i++) {
    Out[4 + i] = last(wide);
    wide.m[19]++;
  }
}
