//@ only: spirv
//@ spirv: OpConstant %u?int 536870912
RWByteAddressBuffer raw;

[numthreads(1, 1, 1)]
void main() { raw.Store(0x80000000, 1); }
