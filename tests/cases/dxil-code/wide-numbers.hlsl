// Before shader model 6.3, 64-bit numbers move as pairs of words.
//@ args: -T cs_6_0
//@ args: -T cs_6_2
//@ args: -T cs_6_6
//@ only: dxil
//@ in t0 double: 1.5 2.5 3.5
//@ in t1 uint64: 0x100000002
//@ out u2 double: 7 5 3
//@ out u3 uint64: 0x300000006
StructuredBuffer<double3> Doubles : register(t0);
StructuredBuffer<uint64_t> Integers : register(t1);
RWStructuredBuffer<double3> OutDoubles : register(u2);
RWStructuredBuffer<uint64_t> OutIntegers : register(u3);

[numthreads(1, 1, 1)]
void main() {
  OutDoubles[0] = Doubles[0].zyx * 2;
  OutIntegers[0] = Integers[0] * 3;
}
