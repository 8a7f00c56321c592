// A cast between a scalar and a struct of bit-fields packs or unpacks the whole word; a list fills field by field.
//@ in t0 uint: 17
//@ out u1 uint: 1 2 17 9
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

struct Pair {
  uint low : 3;
  uint high : 3;
};
static const Pair Ones = { 1, 1 };

[numthreads(1, 1, 1)]
void main() {
  Pair pair = (Pair)In[0];
  Out[0] = pair.low;
  Out[1] = pair.high;
  Out[2] = (uint)pair;
  Out[3] = (uint)Ones;
}
