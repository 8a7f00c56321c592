// Two reads are seen to be equal though their index takes many steps to compute.
//@ in t0 uint: 1 7 7 7 7 7 7 7
//@ out u1 uint: 7 0
//@ dxil 2: bufferLoad.i32\(i32 68
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

uint stir(uint x) { return (x ^ x >> 3) * 37; }
uint lookUp(uint key) { return In[stir(stir(stir(stir(key)))) % 7 + 1]; }

[numthreads(1, 1, 1)]
void main() {
  uint key = In[0];
  [branch] if (key < 5) Out[0] = lookUp(key); else Out[1] = lookUp(key);
}
