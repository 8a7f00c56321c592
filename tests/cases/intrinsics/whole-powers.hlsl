// HLSL 2016 multiplies out a small whole power, so a negative base is no NaN.
//@ args: -T cs_6_0 -HV 2016
//@ in t0 float: -2
//@ out u1 float: -8 16 0.25 1 -32 -32
StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<float> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = pow(In[0], 3);
  Out[1] = pow(In[0], 4);
  Out[2] = pow(In[0], -2);
  Out[3] = pow(In[0], 0);
  float2 pair = pow(In[0].xx, 5);
  Out[4] = pair.x;
  Out[5] = pair.y;
}
