// A plain step is never merged with the precise one before it, and `mad` is never split.
//@ in t0 float: 2.25 3
//@ out u1 float: 2 -2 6
//@ ir 1: mad
StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<float> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  precise float lifted = In[0] + 12582912.0f;
  Out[0] = lifted - 12582912.0f;
  Out[1] = 12582912.0f - lifted;
  Out[2] = mad(In[1], 2, 0);
}
