//@ only: dxil
//@ args: -T ps_6_0 -flegacy-resource-reservation
//@ dxil: ; used .* t1 +1
Buffer<float4> unused : register(t0);
Buffer<float4> used;

float4 main() : SV_Target { return used[0]; }
