// `sizeof` is the size in a buffer, where a number of minimum precision takes four bytes, unless it stands alone.
//@ in t0 uint: 10 11 12 13
ByteAddressBuffer Raw : register(t0);
RWStructuredBuffer<uint> Out : register(u1);
struct Pair { min16uint a, b; };

[numthreads(1, 1, 1)]
void main() {
  Out[0] = sizeof(Pair);                    //@ out u1 uint: 8
  Out[1] = Raw.Load<Pair>(sizeof(Pair)).b;  //@ out u1 uint: 13
  Out[2] = sizeof(min16float3[2]);          //@ out u1 uint: 24
  Out[3] = sizeof(min16float);              //@ out u1 uint: 2
}
