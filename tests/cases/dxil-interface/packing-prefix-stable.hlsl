// Elements share a register only if they interpolate alike, and distances have registers of their own.
//@ only: dxil
//@ args: -T vs_6_0
//@ dxil: ; A +0 +xy +0 +NONE +float
//@ dxil: ; B +0 +x +1 +NONE +uint
//@ dxil: ; SV_ClipDistance +0 +x +2 +CLIPDST
//@ dxil: ; C +0 +z +0 +NONE
//@ dxil: ; SV_CullDistance +0 +yz +2 +CULLDST
//@ dxil: ; SV_Position +0 +xyzw +3 +POS
//@ dxil: ; SV_RenderTargetArrayIndex +0 +y +1 +RTINDEX
struct Out {
  float2 a : A;
  uint b : B;
  float clip : SV_ClipDistance;
  float c : C;
  float2 cull : SV_CullDistance;
  float4 position : SV_Position;
  uint layer : SV_RenderTargetArrayIndex;
};

Out main() { return (Out)1; }
