// Neither a flag that stays false through nested loops, nor memory that nothing reads, keeps a resource alive.
//@ dxil 0: Unused
//@ spirv 0: Unused
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);
Buffer<int> Unused : register(t2);
groupshared int Scratch[4];

[numthreads(1, 1, 1)]
void main() {
  bool flag = false;
  for (int i = 0; i < In[0]; i++)
    for (int j = 0; j < In[1]; j++)
      if (In[j]) {
        Out[j] = i;
        flag = false;
      }
  if (flag) Out[0] = Unused[0];
#ifdef __spirv__
  Scratch[In[2]] = Unused[1];
#endif
}
