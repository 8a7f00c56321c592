//@ only: dxil
//@ args: -T cs_6_2 -enable-16bit-types
//@ dxil 0: store i16
//@ dxil 1: store float
// A constant that nothing reads asks for no feature. What is computed stays, as do the resources behind it in DXC.
groupshared uint16_t flag;
groupshared float copy;
float source;

[numthreads(1, 1, 1)]
void main() {
  flag = 1;
  copy = source;
}
