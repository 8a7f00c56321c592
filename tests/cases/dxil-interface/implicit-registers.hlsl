// Registers are given after optimisation, in the lowest gap that is large enough.
//@ only: dxil
//@ args: -T ps_6_0
//@ args: -T ps_6_6
//@ dxil: ; \$Globals .* cb0 +1
//@ dxil: ; Block .* cb1 +1
//@ dxil: ; pinned .* t1 +1
//@ dxil: ; pair .* t2 +2
//@ dxil: ; single .* t0 +1
//@ dxil: ; endless .* t4 *unbounded
//@ dxil: ; elsewhere .* t0,space3 +1
//@ dxil 0: ; unused
cbuffer Block { float4 tint; }
float scale;
Buffer<float4> unused : register(t0);
Buffer<float4> pinned : register(t1);
Buffer<float4> pair[2];
Buffer<float4> single;
Buffer<float4> endless[];
Buffer<float4> elsewhere : register(space3);

float4 main(uint i : INDEX) : SV_Target {
  return tint * scale + pinned[0] + pair[i][0] + single[0] + endless[i][0] + elsewhere[0];
}
