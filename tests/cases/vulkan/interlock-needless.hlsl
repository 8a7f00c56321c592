// The mode is part of the interface, so it stays when the access goes.
//@ only: spirv
//@ args: -T ps_6_6
//@ spirv: PixelInterlockOrderedEXT
//@ spirv 0: OpBeginInvocationInterlockEXT
RasterizerOrderedBuffer<uint> Order : register(u0);

void main() { uint unused = Order[0]; }
