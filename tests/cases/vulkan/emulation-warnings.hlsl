//@ only: spirv
//@ args: -T cs_6_6
RWStructuredBuffer<uint4> Out;
[noinline] uint driverRead(RWStructuredBuffer<uint4> from) { return 0; }

[WaveSize(32)] [numthreads(32, 1, 1)]
void main() { //@ warning: a wave's size
  Out[0] = msad4(Out[1].x, Out[1].yz, Out[2]); //@ warning: takes many instructions
  Out[1] = driverRead(Out); //@ warning: inlined in spite of [noinline]
}
