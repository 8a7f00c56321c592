// As in DXC, resources in structs and buffers get their registers after the others, and mostly backwards.
//@ only: dxil
//@ args: -T ps_6_0
//@ dxil: ; plain .* t0 +1
//@ dxil: ; loose\.second .* t1 +1
//@ dxil: ; loose\.first .* t2 +1
//@ dxil: ; late .* t3 +1
//@ dxil: ; early .* t4 +1
struct Pair { Buffer<float> first; Buffer<float> second; };
cbuffer Block { Buffer<float> early; Buffer<float> late; }
Pair loose;
Buffer<float> plain;

float main() : SV_Target { return early[0] + late[0] + loose.first[0] + loose.second[0] + plain[0]; }
