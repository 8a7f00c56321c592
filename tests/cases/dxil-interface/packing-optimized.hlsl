//@ only: dxil
//@ args: -T vs_6_0 -pack-optimized
//@ dxil: ; SV_Position +0 +xyzw +0 +POS
//@ dxil: ; B +0 +xyz +1 +NONE
//@ dxil: ; A +0 +w +1 +NONE
//@ dxil: ; C +0 +xy +2 +NONE
//@ dxil: ; SV_ClipDistance +0 +z +2 +CLIPDST
struct Out {
  float a : A;
  float clip : SV_ClipDistance;
  float2 c : C;
  float3 b : B;
  float4 position : SV_Position;
};

Out main() { return (Out)1; }
