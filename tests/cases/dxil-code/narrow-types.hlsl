// Minimum precision is 32 bits wide in buffers and 16 in arithmetic, tables and variables.
//@ args: -T cs_6_0
//@ args: -T cs_6_2
//@ only: dxil
//@ in t0 float: 1.5 2
//@ out u1 float: 5.25 -3
StructuredBuffer<min16float> In : register(t0);
RWStructuredBuffer<min16float> Out : register(u1);
static const min16float scales[3] = { 1, 2.5, 3.5 };
static const min16int steps[3] = { -1, 2, -3 };

[numthreads(1, 1, 1)]
void main() {
  uint index = In[1];
  precise min16float product = sqrt(In[0] * In[0]) * scales[index];
  Out[0] = product;
  Out[1] = steps[index];
}
