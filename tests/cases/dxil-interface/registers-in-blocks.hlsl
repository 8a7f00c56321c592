// A resource inside a block has the register that it asks for. Of several spaces, the last counts.
//@ only: dxil
//@ args: -T ps_6_0
//@ dxil: ; Inside +texture .* t5 +1
//@ dxil: ; Spaced +texture .* t0,space2 +1
cbuffer Block { Texture2D Inside : register(t5); }
Texture2D Spaced : register(vs, space1) : register(ps, space2);

float4 main() : SV_Target { return Inside[uint2(0, 0)] + Spaced[uint2(0, 0)]; }
