// A call may reuse what an earlier one with the same types resolved to, but the value of a literal also chooses a type.
//@ out u0 uint: 1 2 1 4
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  Out[0] = countbits(1);
  Out[1] = countbits(0x100000001);
  Out[2] = countbits(2);
  Out[3] = countbits(0x300000003);
}
