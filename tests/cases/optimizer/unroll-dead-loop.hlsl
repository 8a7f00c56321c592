// A loop to unroll, in a branch that is found dead only once a value has gone unchanged round another loop.
//@ args: -T cs_6_0 -Od
//@ in t0 uint: 2
//@ out u1 uint: 1 0
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  bool wanted = false;
  [loop] for (uint i = 0; i < In[0]; i++) {
    Out[0] = i;
    wanted = wanted;
  }
  if (wanted) {
    [unroll] for (uint j = 0; j < 2; j++) Out[j] = 7;
  }
}
