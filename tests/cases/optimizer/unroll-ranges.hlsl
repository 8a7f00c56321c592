// A mask, a remainder, a quotient or a choice made by branches can bound a count.
//@ in t0 uint: 101 1 0
//@ out u1 uint: 37 1 0 2
//@ dxil 0: llvm.loop
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  uint n = In[0], taps = 0;
  uint4 turns = 0;
  [unroll] for (uint i = 0; i < (n & 63); i++) turns.x++;
  [unroll] for (uint i = 0; i < n % 5; i++) turns.y++;
  [unroll] for (uint i = 0; i < n / 1000000000; i++) turns.z++;
  if (In[1]) {
    if (In[2]) return;
    taps = 2;
  } else {
    taps = In[2] ? 1 : 3;
  }
  [unroll] for (uint i = 0; i < taps; i++) turns.w++;
  [unroll] for (uint i = 0; i < 4; i++) Out[i] = turns[i];
}
