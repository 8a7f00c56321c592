// An `inout` parameter that reaches an atomic is the caller's own memory.
//@ out u0 uint: 16 16
RWStructuredBuffer<uint> Out : register(u0);
groupshared uint total;

void add(inout uint sum) { InterlockedAdd(sum, 2); }
void forward(inout uint sum) { add(sum); }

[numthreads(8, 1, 1)]
void main(uint index : SV_GroupIndex) {
  if (index == 0) {
    total = 0;
    Out[1] = 0;
  }
  AllMemoryBarrierWithGroupSync();
  forward(total);
  forward(Out[1]);
  GroupMemoryBarrierWithGroupSync();
  Out[0] = total;
}
