// What DXC refuses of a call even where no shader reaches it.
//@ args: -T cs_6_6
Texture2D<uint> Ids;
SamplerState Near;
SamplerComparisonState Less;

void unused() {
  uint id = Ids.SampleLevel(Near, 0.5, 0);      //@ error: needs shader model 6.7
  id = Ids.SampleCmpLevelZero(Less, 0.5, 0);    //@ error: cannot compare texels
  Barrier(0x10, 0);                             //@ error: expects memory flags
  Barrier(UAV_MEMORY, 0x10);                    //@ error: expects semantics
}

[numthreads(1, 1, 1)]
void main() {}
