//@ args: -T ps_6_0
Texture2D First, Second;

float4 main(nointerpolation uint kind : KIND) : SV_Target {
  Texture2D image = First;
  if (kind) image = Second; //@ error dxil: one of several resources
  return image[uint2(0, 0)];
}
