// An address is a `uint`, so the bits that a product pushes out of it are lost.
//@ only: spirv
//@ in t0 uint: 0x40000001 11 12
//@ out u1 uint: 12
//@ spirv: OpShiftRightLogical|OpBitwiseAnd
ByteAddressBuffer In : register(t0);
RWStructuredBuffer<uint> Out : register(u1);

[numthreads(1, 1, 1)]
void main() { Out[0] = In.Load(In.Load(0) * 4 + 4); }
