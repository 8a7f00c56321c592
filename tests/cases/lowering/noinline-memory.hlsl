// A kept call copies what is `inout`, and shares statics and groupshared memory with its caller.
//@ in t0 uint: 3
//@ out u1 uint: 3 4 13 7 26
//@ dxil 1: define internal .*\?count@@
//@ spirv 3: OpFunction %\S+ DontInline
//@ spirv: OpName %advance "advance"
//@ spirv: OpName %\S+ "Pair.sum"
//@ spirv 0: OpFunctionParameter %uint
StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);
static uint calls;
groupshared uint last[2];

struct Pair {
  uint v[2];
  [noinline] uint sum() { return v[0] + v[1]; }
};

[noinline] uint count() {
  last[1] = 7;
  return calls++;
}

[noinline] uint advance(inout uint total, uint amount) {
  total += amount;
  return count();
}

[numthreads(1, 1, 1)]
void main() {
  calls = In[0];
  uint total = 10;
  Out[0] = advance(total, In[0]);
  Out[1] = calls;
  Out[2] = total;
  Out[3] = last[1];
  Pair pair = { total, total };
  Out[4] = pair.sum();
}
