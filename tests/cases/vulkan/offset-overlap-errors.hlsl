//@ only: spirv
struct Pinned {
  float4 color;
  [[vk::offset(8)]] float alpha; //@ error: 'alpha' overlaps 'color'
};
StructuredBuffer<Pinned> In;
RWBuffer<float> Out;

[numthreads(1, 1, 1)]
void main() { Out[0] = In[0].alpha; }
