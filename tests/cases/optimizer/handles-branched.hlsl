// A choice among separate resources becomes a branch at each use. On DXIL, a later branch must bear on the choice.
//@ in t0 uint: 1 0
//@ in t1 uint: 10 11
//@ in t2 uint: 20 21
//@ out u3 uint: 21 0 5
//@ out u4 uint: 0 20 0
StructuredBuffer<uint> In : register(t0);
StructuredBuffer<uint> First : register(t1);
StructuredBuffer<uint> Second : register(t2);
RWStructuredBuffer<uint> Left : register(u3);
RWStructuredBuffer<uint> Right : register(u4);

[numthreads(2, 1, 1)]
void main(uint lane : SV_GroupIndex) {
  uint kind = In[lane];
  StructuredBuffer<uint> source = First;
  RWStructuredBuffer<uint> target = Right;
  bool is_ready = false;
  if (kind) {
    source = Second;
    target = Left;
    is_ready = true;
    Left[2] = 5;
  }
  if (is_ready)
    target[lane] = source[1];
  else
    InterlockedAdd(target[lane], 2 * source[0]);
}
