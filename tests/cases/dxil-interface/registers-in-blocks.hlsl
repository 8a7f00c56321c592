// DXC ignores the register of a resource inside a block, and root signatures are written for what it does.
//@ only: dxil
//@ args: -T ps_6_0
//@ dxil: ; Inside +texture .* t0 +1
cbuffer Block { Texture2D Inside : register(t5, space2); }

float4 main() : SV_Target { return Inside[uint2(0, 0)]; }
