// What folds away needs no 64-bit hardware and no binding.
//@ in t0 uint: 4000000000 3
//@ out u1 uint: 3410065408 1333333333 2 2
//@ ir 0: int64
//@ dxil 0: fptoui|; Unused
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);
StructuredBuffer<uint> Unused : register(t2);

[numthreads(1, 1, 1)]
void main() {
  uint64_t a = In[0], b = In[1];
  Out[0] = uint(a * b);
  Out[1] = uint(a / b);
  Out[2] = (In[1] | (Unused[0] > 5)) & 6;
  float d = In[1];
  if (d == 2.5) Out[3] = uint(d); else Out[3] = 2;
}
